//! A board drawn in characters.

use std::{collections::HashSet, str::FromStr};

use super::lines::{Line, without_remarks};

const DELIMITERS: [char; 3] = [',', ';', '\t'];

/// The characters of a picture. They are written together: a peg, an empty hole, and any that
/// stand off the board, as blanks do. The default is `x.`.
#[derive(Clone, Debug, PartialEq)]
pub struct Symbols(Vec<char>);

impl Default for Symbols {
    fn default() -> Self {
        Self(vec!['x', '.'])
    }
}

impl FromStr for Symbols {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, &'static str> {
        let symbols: Vec<char> =
            text.chars().filter(|&symbol| symbol != ',' && !symbol.is_whitespace()).collect();
        if symbols.len() < 2 || symbols.iter().collect::<HashSet<_>>().len() < symbols.len() {
            return Err(
                "give different characters for a peg, an empty hole and, if you like, off the board, as in 'o.#'",
            );
        }
        Ok(Self(symbols))
    }
}

impl Symbols {
    fn value(&self, symbol: char) -> Option<i32> {
        let exact = self.0.iter().position(|&known| known == symbol);
        let position =
            exact.or_else(|| self.0.iter().position(|known| known.eq_ignore_ascii_case(&symbol)))?;
        Some([1, 0].get(position).copied().unwrap_or(-1))
    }

    /// A row with a stray symbol, or with words beside it, must be refused and not dropped. So a
    /// remark needs real words, and no cells of its own.
    fn is_remark(&self, line: &str) -> bool {
        let words: Vec<&str> = line
            .split(|symbol: char| symbol.is_whitespace() || DELIMITERS.contains(&symbol))
            .filter(|word| !word.is_empty())
            .collect();
        let is_cells =
            |word: &&str| word.chars().all(|symbol| self.value(symbol).is_some_and(|value| value >= 0));
        let starts_with_cells = words.first().is_some_and(is_cells) && words.get(1) != Some(&"=");
        if starts_with_cells
            || words.split(|word| !is_cells(word)).any(|run| run.concat().chars().count() >= 3)
        {
            return false;
        }
        let is_foreign = |symbol: &char| self.value(*symbol).is_none();
        let letters: HashSet<char> =
            line.chars().filter(is_foreign).filter(|symbol| symbol.is_alphabetic()).collect();
        let has_number = line.chars().filter(is_foreign).any(|symbol| symbol.is_ascii_digit());
        let is_rule = line.chars().all(|symbol| is_foreign(&symbol) && "-=_`+ ".contains(symbol));
        letters.len() >= 3 || is_rule || (has_number && !words.iter().any(is_cells) && !line.contains('0'))
    }
}

/// A symbol's place in the text, and its value in a matrix.
struct Mark {
    row: usize,
    place: usize,
    value: i32,
}

/// The matrix, and whether its rows were drawn staggered, as a triangle's are.
pub(super) fn parse(lines: &[Line], symbols: Symbols) -> Result<(Vec<Vec<i32>>, bool), String> {
    let lines = without_remarks(lines, |line| symbols.is_remark(line));
    let gaps: Vec<(usize, usize)> =
        lines.array_windows().map(|[above, below]| (below.0 - above.0, above.0 + 1)).collect();
    // A picture may be double-spaced throughout.
    if let Some((_, blank)) = gaps.iter().max().filter(|widest| gaps.iter().any(|gap| gap.0 < widest.0)) {
        return Err(format!("line {blank} is blank; a file holds one picture, with no gap between its rows"));
    }
    let mut marks = marks(lines, &symbols)?;
    let is_staggered = close_up(&mut marks)
        .map_err(|row| format!("line {} is not lined up with the others", lines[row].0))?;

    let places = marks.iter().map(|mark| mark.place);
    let (left, right) = places.clone().min().zip(places.max()).ok_or("it has no pegs or holes")?;
    // Checked here, since a few far-flung symbols would otherwise make a huge matrix.
    crate::problem::check_size(lines.len(), right - left + 1).map_err(|error| error.to_string())?;
    let mut rows = vec![vec![-1; right - left + 1]; lines.len()];
    marks.iter().for_each(|mark| rows[mark.row][mark.place - left] = mark.value);
    Ok((rows, is_staggered))
}

/// Turns places in the text into columns, whatever the space between cells. Returns whether the rows
/// were staggered by half a cell, or the first row that fits neither way.
fn close_up(marks: &mut [Mark]) -> Result<bool, usize> {
    let neighbours = marks.array_windows().filter(|[left, right]| left.row == right.row);
    let pitch = neighbours.map(|[left, right]| right.place - left.place).min().unwrap_or(1);
    let misfit = |shift: usize| {
        let offset = |mark: &Mark| (mark.place + shift * mark.row) % pitch;
        marks.iter().find(|mark| offset(mark) != offset(&marks[0])).map(|mark| mark.row)
    };
    let shift = match misfit(0) {
        None => 0,
        Some(_) if pitch.is_multiple_of(2) && misfit(pitch / 2).is_none() => pitch / 2,
        Some(row) => return Err(row),
    };
    marks.iter_mut().for_each(|mark| mark.place = (mark.place + shift * mark.row) / pitch);
    Ok(shift > 0)
}

fn marks(lines: &[Line], symbols: &Symbols) -> Result<Vec<Mark>, String> {
    // Our own drawings number their rows.
    let label = |row: usize| (row + 1).to_string();
    let is_numbered = symbols.value('1').is_none()
        && lines.iter().enumerate().all(|(row, (_, line))| line.trim_start().starts_with(&label(row)));
    let is_delimiter = |symbol: char| DELIMITERS.contains(&symbol) && symbols.value(symbol).is_none();
    let is_delimited = lines.iter().any(|(_, line)| line.trim().contains(is_delimiter));
    let indent = |line: &str| line.chars().take_while(|&symbol| symbol == '\t').count();

    let mut marks = Vec::new();
    for (row, &(number, line)) in lines.iter().enumerate() {
        if !is_delimited && indent(line) != indent(lines[0].1) {
            return Err(format!("line {number} is indented by tabs, whose width is unknown; use spaces"));
        }
        let line = if is_numbered {
            line.replacen(&label(row), &" ".repeat(label(row).len()), 1)
        } else {
            line.to_owned()
        };
        let cells: Vec<&str> = match is_delimited {
            true => line.split(is_delimiter).collect(),
            false => line.split_inclusive(|_| true).collect(),
        };
        for (column, cell) in cells.into_iter().enumerate() {
            let cell =
                cell.trim_matches(|symbol: char| symbol.is_whitespace() || (is_delimited && symbol == '"'));
            if !cell.is_empty() {
                let value = cell.parse().ok().and_then(|symbol| symbols.value(symbol));
                let value = value.ok_or_else(|| unknown(number, cell, symbols))?;
                marks.push(Mark { row, place: column, value });
            }
        }
    }
    Ok(marks)
}

fn unknown(line: usize, cell: &str, Symbols(symbols): &Symbols) -> String {
    format!(
        "line {line} has {cell:?}, but a peg is {:?} and an empty hole {:?}. Books use other symbols in \
         different ways, so name yours with --symbols: the peg, the empty hole, then any for off the board, \
         as in --symbols 'o.#'",
        symbols[0], symbols[1]
    )
}
