//! The options that pose a problem: its board, its start, its jumps and its finish.

use std::path::{Path, PathBuf};

use anyhow::{anyhow, bail, ensure};
use boneyard_solver::{BadHole, BadPosition, Hole, Lattice, Problem, Symbols};
use clap::{ArgGroup, ValueEnum};

use super::{
    drawing,
    notation::{Notation, NotationArgs},
};
use crate::{exit::wrong_usage, input, output};

#[derive(clap::Args)]
#[command(next_help_heading = "Problem", group(ArgGroup::new("position").args(["empty", "pegs"])))]
pub struct ProblemArgs {
    /// A board or puzzle from `pegs boards`
    #[arg(long, value_name = "NAME", default_value = "english", conflicts_with = "file")]
    board: String,
    /// The empty holes, such as d4, c1,e7 or 17; all others have a peg [default: the board's own start]
    #[arg(long, value_name = "HOLES")]
    empty: Option<String>,
    /// The holes with a peg; all others are empty
    #[arg(long, value_name = "HOLES")]
    pegs: Option<String>,
    /// A matrix of -1 (off the board), 0 (empty) and 1 (peg), a picture of x (peg) and . (empty), or a
    /// game id of Simon Tatham's Pegs. With --empty or --pegs, only its board counts
    #[arg(long)]
    file: Option<PathBuf>,
    /// The directions of the file's jumps. Needed for a triangle or a hexagon, unless its rows are staggered
    #[arg(long, requires = "file", conflicts_with = "board", ignore_case = true)]
    lattice: Option<LatticeArg>,
    #[command(flatten)]
    pub terms: Terms,
}

/// What may be asked of any start.
#[derive(clap::Args)]
pub struct Terms {
    /// What the files have for a peg, an empty hole, then any for off the board, such as 'o.#' or 2,1,0
    #[arg(long, value_name = "SYMBOLS", allow_hyphen_values = true)]
    symbols: Option<Symbols>,
    /// Let pegs jump along the diagonals of a square board too
    #[arg(long)]
    diagonal: bool,
    /// The holes where the last pegs must end, such as d4 or c1,e7, or "anywhere" for one peg, or a file as
    /// for --finish-file [default: anywhere, but d4 in a named puzzle]
    #[arg(long, value_name = "HOLES")]
    finish: Option<String>,
    /// A picture or matrix of the same board, with the pegs that must be left
    #[arg(long, value_name = "FILE", conflicts_with = "finish")]
    finish_file: Option<PathBuf>,
    #[command(flatten)]
    notation: NotationArgs,
}

#[derive(Clone, Copy, ValueEnum)]
enum LatticeArg {
    Square,
    Triangular,
}

/// A problem as it was asked, and how to write about it.
pub struct Posed {
    pub problem: Problem,
    pub notation: Notation,
    is_from_a_file: bool,
}

impl Posed {
    /// The paragraphs that open an answer.
    pub fn paragraphs(&self) -> Vec<String> {
        let Self { problem, notation, is_from_a_file } = self;
        let mut paragraphs = vec![drawing::position(problem)];
        // A staggered drawing has no column letters, and a file's rows may have been moved.
        if notation.is_numbered() || (*is_from_a_file && problem.lattice() == Lattice::Triangular) {
            paragraphs.push(drawing::key(problem, notation));
        }
        if problem.lattice() == Lattice::Diagonal {
            paragraphs.push("Pegs also jump diagonally.".to_owned());
        }
        paragraphs
            .extend(problem.pattern().map(|pegs| format!("Finish:\n{}", drawing::pegs(problem, &pegs))));
        paragraphs
    }
}

impl ProblemArgs {
    pub fn pose(&self) -> anyhow::Result<Posed> {
        let mut problem = match &self.file {
            Some(path) => self.read(path)?,
            None => Problem::named(&self.board).map_err(wrong_usage)?,
        };
        if let Some(text) = &self.empty {
            problem = in_option("--empty", || Ok(problem.clone().with_empty(&holes(text, &problem)?)?))?;
        }
        if let Some(text) = &self.pegs {
            problem = in_option("--pegs", || Ok(problem.clone().with_pegs(&holes(text, &problem)?)?))?;
        }
        self.terms.pose(problem, self.file.is_some())
    }

    fn read(&self, path: &Path) -> anyhow::Result<Problem> {
        let text = input::read_text(path)?;
        let lattice = self.lattice.map(|lattice| match lattice {
            LatticeArg::Square => Lattice::Square,
            LatticeArg::Triangular => Lattice::Triangular,
        });
        let position = Problem::parse(&text, lattice, self.terms.symbols.clone());
        let board = Problem::parse_board(&text, lattice, self.terms.symbols.clone());
        let is_full = |problem: &Problem| problem.pegs() == problem.holes();
        let problem = match (position, board, self.empty.is_some() || self.pegs.is_some()) {
            (_, Err(error), true) | (Err(error), Err(_), false) => return Err(unreadable(path, &error)),
            (Err(_), Ok(_), false) => {
                return Err(wrong_usage(format_args!("{path:?} has no pegs; say --empty or --pegs")));
            }
            (position, Ok(board), true) => {
                if position.is_ok_and(|position| !is_full(&position)) {
                    output::note("note: only the file's board is used, and not its pegs");
                }
                board
            }
            (Ok(position), _, false) => {
                if is_full(&position) {
                    output::note("note: no hole is empty; name one with --empty");
                }
                position
            }
        };
        if lattice == Some(Lattice::Triangular) && leans_left(&problem) {
            output::note(
                "note: pegs jump along the file's diagonals that run down to the right, though its outline \
                 suggests the others; to mean those, draw its rows staggered",
            );
        }
        Ok(problem)
    }
}

impl Terms {
    /// Whether a finish other than `anywhere` was asked for.
    pub fn has_finish(&self) -> bool {
        self.finish_file.is_some() || self.finish.as_deref().is_some_and(|text| !is_anywhere(text))
    }

    pub fn pose(&self, mut problem: Problem, is_from_a_file: bool) -> anyhow::Result<Posed> {
        let is_path = |text: &&str| {
            !is_anywhere(text)
                && words(text).any(|word| hole(word, &problem).is_err())
                && Path::new(text).exists()
        };
        let finish_file =
            self.finish_file.as_deref().or(self.finish.as_deref().filter(is_path).map(Path::new));
        if self.symbols.is_some() && !is_from_a_file && finish_file.is_none() {
            return Err(wrong_usage("--symbols cannot be used without --file or --finish-file"));
        }
        let notation = self.notation.of(&problem);
        if let Some(path) = finish_file {
            let pattern = self.read_finish(path, &problem)?;
            problem = in_option("--finish-file", || Ok(problem.with_pattern(&pattern)?))?;
        } else if let Some(text) = &self.finish {
            problem = in_option("--finish", || with_finish(problem, text, &notation))?;
        }
        if self.diagonal {
            problem = in_option("--diagonal", || Ok(problem.with_diagonals()?))?;
        }
        Ok(Posed { problem, notation, is_from_a_file })
    }

    /// The holes of `problem` on which the file has pegs. Its board may have other margins.
    fn read_finish(&self, path: &Path, problem: &Problem) -> anyhow::Result<Vec<Hole>> {
        let finish = Problem::parse(&input::read_text(path)?, Some(problem.lattice()), self.symbols.clone())
            .map_err(|error| unreadable(path, &error))?;
        if outline(&finish) != outline(problem) {
            return Err(wrong_usage(format_args!(
                "the finish in {path:?} is not on the start's board. It shows\n{}\nand the board is\n{}",
                drawing::position(&finish),
                drawing::position(problem)
            )));
        }
        let pegs = finish.pegs();
        let pairs = finish.holes().iter().zip(problem.holes());
        Ok(pairs.filter(|(drawn, _)| pegs.contains(drawn)).map(|(_, &hole)| hole).collect())
    }
}

fn with_finish(problem: Problem, text: &str, notation: &Notation) -> anyhow::Result<Problem> {
    if is_anywhere(text) {
        return Ok(problem.with_finish(None)?);
    }
    let pattern = match holes(text, &problem) {
        Err(error) if text.contains(['.', '/']) => bail!("there is no file {text:?}, and {error}"),
        holes => holes?,
    };
    problem.with_pattern(&pattern).map_err(|error| anyhow!(notation.sentence(&error.to_string())))
}

fn is_anywhere(text: &str) -> bool {
    text.eq_ignore_ascii_case("anywhere")
}

fn unreadable(path: &Path, error: &BadPosition) -> anyhow::Error {
    wrong_usage(format_args!("cannot read a position from {path:?}: {error}"))
}

fn in_option(name: &str, apply: impl FnOnce() -> anyhow::Result<Problem>) -> anyhow::Result<Problem> {
    apply().map_err(|error| wrong_usage(format_args!("{name}: {error}")))
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|symbol: char| symbol.is_whitespace() || ",;".contains(symbol)).filter(|word| !word.is_empty())
}

fn hole(word: &str, problem: &Problem) -> Result<Hole, BadHole> {
    Hole::parse_among(word, problem.holes())
}

fn holes(text: &str, problem: &Problem) -> anyhow::Result<Vec<Hole>> {
    let words: Vec<&str> = words(text).collect();
    // Whoever types `3,3` means a row and a column.
    if let [first, second] = words[..] {
        let is_pair = first == second && first.parse::<u32>().is_ok();
        ensure!(
            !is_pair,
            "{text:?} has a hole twice; a number counts holes in reading order, not rows or columns"
        );
    }
    Ok(words.iter().map(|word| hole(word, problem)).collect::<Result<_, _>>()?)
}

/// Where each hole lies from the first.
fn outline(problem: &Problem) -> Vec<[i64; 2]> {
    let place = |hole: Hole| [hole.row, hole.column].map(i64::from);
    let from_first = |&hole: &Hole| [0, 1].map(|axis| place(hole)[axis] - place(problem.holes()[0])[axis]);
    problem.holes().iter().map(from_first).collect()
}

/// Whether more holes touch along the diagonals that run down to the left than along the others.
fn leans_left(problem: &Problem) -> bool {
    let holes = outline(problem);
    let touching =
        |side: i64| holes.iter().filter(|[row, column]| holes.contains(&[row + 1, column + side])).count();
    touching(-1) > touching(1)
}
