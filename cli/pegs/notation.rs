//! How holes and moves are written: as `d4`, or by number.

use boneyard_solver::{Hole, Jump, Problem};

#[derive(clap::Args)]
pub struct NotationArgs {
    /// Print holes as numbers, from 1 in reading order. They can always be typed so
    #[arg(long)]
    numbered: bool,
}

impl NotationArgs {
    pub fn of(&self, problem: &Problem) -> Notation {
        Notation { numbered: self.numbered.then(|| problem.holes().to_vec()) }
    }
}

pub struct Notation {
    /// The board's holes, if they go by number.
    numbered: Option<Vec<Hole>>,
}

impl Notation {
    pub fn is_numbered(&self) -> bool {
        self.numbered.is_some()
    }

    /// A cell off the board has no number, and keeps its name.
    pub fn hole(&self, hole: impl Into<Hole>) -> String {
        let hole = hole.into();
        let index = self.numbered.as_ref().and_then(|holes| holes.binary_search(&hole).ok());
        index.map_or_else(|| hole.to_string(), |index| (index + 1).to_string())
    }

    pub fn holes(&self, holes: &[impl Into<Hole> + Copy]) -> Vec<String> {
        holes.iter().map(|&hole| self.hole(hole)).collect()
    }

    pub fn jump(&self, jump: Jump) -> String {
        self.moves(&[jump])
    }

    pub fn jumps(&self, jumps: &[Jump]) -> Vec<String> {
        jumps.iter().map(|&jump| self.jump(jump)).collect()
    }

    /// Moves such as `d2-d4 g5-g3-e3`, as `verify --moves` takes them.
    pub fn moves(&self, jumps: &[Jump]) -> String {
        let run = |run: &[Jump]| {
            run.iter().fold(self.hole(run[0].from), |text, jump| format!("{text}-{}", self.hole(jump.to)))
        };
        Jump::moves(jumps).map(run).collect::<Vec<_>>().join(" ")
    }

    /// A sentence of the solver's, which knows holes only by name.
    pub fn sentence(&self, text: &str) -> String {
        let is_break = |symbol: char| !symbol.is_alphanumeric();
        let piece = |piece: &str| {
            let word = piece.trim_end_matches(is_break);
            word.parse().map_or(piece.to_owned(), |hole: Hole| self.hole(hole) + &piece[word.len()..])
        };
        if self.is_numbered() { text.split_inclusive(is_break).map(piece).collect() } else { text.to_owned() }
    }
}
