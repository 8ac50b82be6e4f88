//! What stands for a peg, for an empty hole and for a cell off the board.

use std::{collections::HashSet, hash::Hash, str::FromStr};

/// The characters of a picture, or the numbers of a matrix: a peg, an empty hole, and any that stand
/// off the board. Characters are written together, as in `o.#`, and numbers with commas, as in `1,2,0`.
/// The default is `x.` for a picture and `1,0,-1` for a matrix.
#[derive(Clone, Debug, PartialEq)]
pub struct Symbols {
    /// Each list is empty, or has two or more that differ.
    characters: Vec<char>,
    numbers: Vec<i32>,
}

impl Default for Symbols {
    fn default() -> Self {
        Self { characters: vec!['x', '.'], numbers: vec![1, 0, -1] }
    }
}

impl FromStr for Symbols {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, &'static str> {
        let characters = if_distinct(text.chars().filter(|&symbol| !is_separator(symbol)).collect());
        let numbers = if_distinct(numbers(text).unwrap_or_default());
        if characters.is_empty() && numbers.is_empty() {
            return Err(
                "give different characters for a peg, an empty hole and, if you like, off the board, \
                        as in 'o.#', or different numbers, as in 2,1,0",
            );
        }
        Ok(Self { characters, numbers })
    }
}

impl Symbols {
    pub(super) fn has_characters(&self) -> bool {
        !self.characters.is_empty()
    }

    pub(super) fn has_numbers(&self) -> bool {
        !self.numbers.is_empty()
    }

    /// What a picture's character is in a matrix of -1, 0 and 1.
    pub(super) fn of_character(&self, symbol: char) -> Option<i32> {
        let exact = self.characters.iter().position(|&known| known == symbol);
        exact
            .or_else(|| self.characters.iter().position(|known| known.eq_ignore_ascii_case(&symbol)))
            .map(cell)
    }

    /// The same for a number.
    pub(super) fn of_number(&self, number: f64) -> Option<i32> {
        self.numbers.iter().position(|&known| f64::from(known) == number).map(cell)
    }

    /// Why a picture cannot have this cell.
    pub(super) fn refuse_character(&self, cell: &str) -> String {
        let [peg, hole, ..] = self.characters[..] else { return self.refuse_number(&format!("{cell:?}")) };
        format!(
            "{cell:?}, but a peg is {peg:?} and an empty hole {hole:?}. Books use other symbols in different \
             ways, so name yours with --symbols: the peg, the empty hole, then any for off the board, as in \
             --symbols 'o.#'"
        )
    }

    /// Why a matrix cannot have what is described.
    pub(super) fn refuse_number(&self, what: &str) -> String {
        let [peg, hole, ref outside @ ..] = self.numbers[..] else { return what.to_owned() };
        let outside = outside.first().map(|number| format!("{number} off the board, ")).unwrap_or_default();
        format!(
            "{what}. A matrix has {outside}{hole} for an empty hole and {peg} for a peg. For other numbers, or \
             a picture drawn in digits, name them with --symbols: the peg, the empty hole, then any for off \
             the board, as in --symbols 2,1,0"
        )
    }
}

fn cell(position: usize) -> i32 {
    [1, 0].get(position).copied().unwrap_or(-1)
}

fn is_separator(symbol: char) -> bool {
    symbol == ',' || symbol.is_whitespace()
}

/// Without separators, each number has one digit.
fn numbers(text: &str) -> Option<Vec<i32>> {
    let text = text.trim().replace(['−', '–'], "-");
    let words: Vec<&str> = match text.contains(is_separator) {
        true => text.split(is_separator).filter(|word| !word.is_empty()).collect(),
        false => text.split_inclusive(|symbol| symbol != '-').collect(),
    };
    words.iter().map(|word| word.parse().ok()).collect()
}

fn if_distinct<T: Eq + Hash>(list: Vec<T>) -> Vec<T> {
    let is_distinct = list.len() >= 2 && list.iter().collect::<HashSet<_>>().len() == list.len();
    if is_distinct { list } else { Vec::new() }
}
