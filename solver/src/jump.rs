//! Jumps and moves, and how they are written.

use std::fmt;

use crate::{BadHole, Hole};

/// One peg's jump, written `d2-d4`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Jump {
    /// Where the peg stands.
    pub from: Hole,
    /// Where it lands.
    pub to: Hole,
}

/// Text that is not a list of moves.
#[derive(Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum BadMoves {
    /// A part of a move is no hole.
    #[error(transparent)]
    Hole(#[from] BadHole),
    /// A hole stands alone.
    #[error("{0} leads nowhere; write a jump as d2-d4, and a run of them as g5-g3-e3")]
    Lone(Hole),
    /// A number stands alone.
    #[doc(hidden)]
    #[error("{0} leads nowhere; write a jump as 4-1, and put a full stop after a move's own number")]
    LoneNumber(usize),
}

impl Jump {
    /// Reads moves such as `d2-d4, g5-g3-e3`. They may be numbered, or pasted from JSON.
    pub fn parse_moves(text: &str) -> Result<Vec<Self>, BadMoves> {
        parse_moves(text, str::parse)
    }

    /// The same, where a hole may also be its number, as [`Hole::parse_among`] reads it: `4-1, 6-4`.
    #[doc(hidden)]
    pub fn parse_moves_among(text: &str, holes: &[Hole]) -> Result<Vec<Self>, BadMoves> {
        parse_moves(text, |word| Hole::parse_among(word, holes))
    }

    /// Splits jumps into moves: runs of jumps by one peg.
    pub fn moves(jumps: &[Self]) -> impl Iterator<Item = &[Self]> {
        jumps.chunk_by(|jump, next| jump.to == next.from)
    }
}

fn parse_moves(text: &str, hole: impl Fn(&str) -> Result<Hole, BadHole>) -> Result<Vec<Jump>, BadMoves> {
    let dashed = text.replace("->", "-").replace(" to ", "-").replace(['–', '—', '→'], "-");
    let joined = dashed.split('-').map(str::trim).collect::<Vec<_>>().join("-");
    let words = joined.split(|symbol: char| symbol.is_whitespace() || ",;[]\"'".contains(symbol));
    let mut jumps = Vec::new();
    for word in words.map(without_label).filter(|word| !word.is_empty()) {
        let holes: Vec<Hole> = word.trim_end_matches('.').split('-').map(&hole).collect::<Result<_, _>>()?;
        if let [lone] = holes[..] {
            return Err(word.parse().map_or(BadMoves::Lone(lone), BadMoves::LoneNumber));
        }
        jumps.extend(holes.array_windows().map(|&[from, to]| Jump { from, to }));
    }
    Ok(jumps)
}

/// Without the `1.`, `1)` or `1:` of a numbered list.
fn without_label(word: &str) -> &str {
    let labelled = word.split_once(['.', ')', ':']).filter(|(label, _)| label.parse::<u32>().is_ok());
    labelled.map_or(word, |(_, rest)| rest)
}

impl fmt::Display for Jump {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}", self.from, self.to)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn moves_read_the_same_however_they_are_typed() {
        for text in [
            "d2-d4 g5-g3-e3",
            "D2-D4,G5-G3;G3-E3",
            "1. d2 - d4\r\n2. g5 – g3 – e3\r\n",
            "d2->d4, g5→g3→e3,",
            r#"["d2-d4", "g5-g3", "g3-e3"]"#,
        ] {
            let jumps = Jump::parse_moves(text).unwrap();
            assert_eq!(jumps.iter().map(Jump::to_string).collect::<Vec<_>>(), ["d2-d4", "g5-g3", "g3-e3"]);
            assert_eq!(Jump::moves(&jumps).count(), 2);
        }
    }

    #[test]
    fn numbered_holes_are_told_from_the_numbers_of_a_list() {
        let triangle = crate::Problem::named("triangle15").unwrap();
        let read = |text| Jump::parse_moves_among(text, triangle.holes());
        for text in [
            "4-1 6-4",
            "1. 4-1\n2. 6 - 4",
            "1) 4->1, 2) 6->4.",
            "1:4-1 2:6-4",
            "4 to 1; 6 to 4",
            "a3-1 6-A3",
            r#"["4-1", "6-4"]"#,
        ] {
            assert_eq!(read(text), Jump::parse_moves("a3-a1 c3-a3"), "{text}");
        }
        assert_eq!(read("1 4-1"), Err(BadMoves::LoneNumber(1)));
        assert!(read("4-16").unwrap_err().to_string().ends_with("from 1 to 15"));
    }

    #[test]
    fn a_broken_move_is_named() {
        let error = |text| Jump::parse_moves(text).unwrap_err().to_string();
        assert!(error("d2-d4 f3").starts_with("f3 leads nowhere"));
        assert!(error("d2-d4 f3-33").starts_with("\"33\" is not a hole"));
    }
}
