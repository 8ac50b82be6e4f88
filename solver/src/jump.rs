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
}

impl Jump {
    /// Reads moves such as `d2-d4, g5-g3-e3`. They may be numbered, or pasted from JSON.
    pub fn parse_moves(text: &str) -> Result<Vec<Self>, BadMoves> {
        let dashed = text.replace("->", "-").replace(['–', '—', '→'], "-");
        let joined = dashed.split('-').map(str::trim).collect::<Vec<_>>().join("-");
        let words = joined.split(|symbol: char| symbol.is_whitespace() || ",;[]\"'".contains(symbol));
        let is_number = |word: &str| word.strip_suffix(['.', ')']).is_some_and(|n| n.parse::<u32>().is_ok());
        let mut jumps = Vec::new();
        for word in words.filter(|word| !word.is_empty() && !is_number(word)) {
            let holes: Vec<Hole> = word.split('-').map(str::parse).collect::<Result<_, _>>()?;
            if let [lone] = holes[..] {
                return Err(BadMoves::Lone(lone));
            }
            jumps.extend(holes.array_windows().map(|&[from, to]| Self { from, to }));
        }
        Ok(jumps)
    }

    /// Splits jumps into moves: runs of jumps by one peg.
    pub fn moves(jumps: &[Self]) -> impl Iterator<Item = &[Self]> {
        jumps.chunk_by(|jump, next| jump.to == next.from)
    }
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
    fn a_broken_move_is_named() {
        let error = |text| Jump::parse_moves(text).unwrap_err().to_string();
        assert!(error("d2-d4 f3").starts_with("f3 leads nowhere"));
        assert!(error("d2-d4 f3-33").starts_with("\"33\" is not a hole"));
    }
}
