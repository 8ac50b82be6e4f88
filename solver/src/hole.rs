//! Places on a board, and how they are written.

use std::{fmt, str::FromStr};

/// A cell of a board's matrix, counted from 0 at the top left. Row 3, column 3 is written `d4`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Hole {
    /// From the top.
    pub row: u32,
    /// From the left.
    pub column: u32,
}

/// Text that is not a [`Hole`].
#[derive(Debug, PartialEq, thiserror::Error)]
#[error("{text:?} is not a hole; write a column letter and a row number, such as d4{}", numbers(*.holes))]
pub struct BadHole {
    text: String,
    /// How many the board has, where a number would have done.
    holes: Option<usize>,
}

fn numbers(holes: Option<usize>) -> String {
    holes.map(|holes| format!(", or a number from 1 to {holes}")).unwrap_or_default()
}

impl Hole {
    /// Reads a name such as `d4`, or a number that counts from 1 along `holes`. Those are a board's, as
    /// [`Problem::holes`](crate::Problem::holes) lists them.
    #[doc(hidden)]
    pub fn parse_among(text: &str, holes: &[Self]) -> Result<Self, BadHole> {
        let numbered = || holes.get(text.trim().parse::<usize>().ok()?.checked_sub(1)?).copied();
        text.parse().or_else(|error| numbered().ok_or(BadHole { holes: Some(holes.len()), ..error }))
    }

    /// The cell so many rows down and columns to the right, unless that is above or left of the matrix.
    pub(crate) fn moved(self, (down, right): (i32, i32)) -> Option<Self> {
        Some(Self { row: self.row.checked_add_signed(down)?, column: self.column.checked_add_signed(right)? })
    }
}

impl FromStr for Hole {
    type Err = BadHole;

    fn from_str(text: &str) -> Result<Self, BadHole> {
        let parse = || {
            let (letter, number) = text.trim().split_at_checked(1)?;
            let column = letter.chars().next()?.to_digit(36)?.checked_sub(10)?;
            Some(Self { row: number.parse::<u32>().ok()?.checked_sub(1)?, column })
        };
        parse().ok_or_else(|| BadHole { text: text.to_owned(), holes: None })
    }
}

impl fmt::Display for Hole {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match ('a'..='z').nth(self.column as usize) {
            Some(letter) => write!(f, "{letter}{}", u64::from(self.row) + 1),
            None => write!(f, "(row {}, column {})", self.row, self.column),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hole_is_a_letter_and_a_number() {
        for (text, row, column) in [("d4", 3, 3), (" A1 ", 0, 0), ("z128", 127, 25)] {
            assert_eq!(text.parse(), Ok(Hole { row, column }));
            assert_eq!(Hole { row, column }.to_string(), text.trim().to_lowercase());
        }
        for bad in ["", "d", "4", "44", "d0", "4d", "dd4", "é4", "d-1", "d99999999999"] {
            assert!(bad.parse::<Hole>().is_err(), "{bad}");
        }
    }

    #[test]
    fn on_a_board_a_hole_is_also_its_number_in_reading_order() {
        let english = crate::Problem::named("english").unwrap();
        let read = |text| Hole::parse_among(text, english.holes());
        for (text, name) in [("1", "c1"), (" 17 ", "d4"), ("33", "e7"), ("D4", "d4")] {
            assert_eq!(read(text), name.parse());
        }
        for bad in ["0", "34", "-1", "1.0", "99999999999999999999999"] {
            assert!(read(bad).unwrap_err().to_string().ends_with("or a number from 1 to 33"), "{bad}");
        }
    }
}
