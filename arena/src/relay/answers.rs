//! What a `stdio:` program's lines mean, and what to tell its author if they are no moves.

use boneyard_proto::agent::v1::{Decision, decision::Answer};

const QUOTED_CHARS: usize = 80;
const INDEX: &str = "print the move's index in move_tiles, counted from 0";
const STANDARD_ERROR: &str = "standard output is for one index a line; print anything else to standard error, as print(..., file=sys.stderr) does in Python";

pub(super) fn index_in(line: &str) -> Option<u32> {
    line.trim().parse().ok()
}

/// `move_tiles` are those of the observation that it answers.
pub(super) fn decision(line: &str, move_tiles: &[u32]) -> Decision {
    let answer = match index_in(line) {
        Some(index) if (index as usize) < move_tiles.len() || !is_tile(line, move_tiles) => {
            Answer::MoveIndex(index)
        }
        _ => Answer::Error(problem(line, move_tiles)),
    };
    Decision { answer: Some(answer) }
}

/// For a line that is no index.
pub(super) fn problem(line: &str, move_tiles: &[u32]) -> String {
    match quoted(line) {
        text if is_tile(line, move_tiles) => format!("it printed the tile {text}; {INDEX}"),
        text if line.contains(char::is_alphabetic) => {
            format!("it printed {text} for a move; {STANDARD_ERROR}")
        }
        text => format!("it printed {text} for a move; {INDEX}, as a whole number"),
    }
}

fn is_tile(line: &str, move_tiles: &[u32]) -> bool {
    let digits: String = line.matches(|symbol: char| symbol.is_ascii_digit()).collect();
    let has_them =
        |tile: &u32| [format!("{tile:02}"), format!("{}{}", tile % 10, tile / 10)].contains(&digits);
    !line.contains(|symbol: char| symbol.is_alphabetic() || symbol == '.') && move_tiles.iter().any(has_them)
}

/// For a program that has printed more lines than it was sent.
pub(super) fn surplus(text: &str) -> String {
    let odd = text.lines().find(|line| index_in(line).is_none());
    let example = odd.map(|line| format!(", such as {}", quoted(line))).unwrap_or_default();
    let prompt = if text.ends_with('\n') { "" } else { ". A prompt counts too, so call input() without one" };
    format!("it printed more lines than it was sent{example}; {STANDARD_ERROR}{prompt}")
}

pub(super) fn quoted(line: &str) -> String {
    let start: String = line.trim().chars().take(QUOTED_CHARS).collect();
    format!("{start:?}{}", if start.len() < line.trim().len() { "..." } else { "" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_is_an_index_or_gets_advice() {
        let answer = |line| decision(line, &[61, 10, 0]).answer.unwrap();
        for (line, index) in [("1", 1), (" 2 \r", 2), ("\t0", 0), ("01", 1), ("7", 7)] {
            assert_eq!(answer(line), Answer::MoveIndex(index));
        }
        for (lines, advice) in [
            (&["61", "6-1", "[1, 6]", "6|1", "10"][..], "it printed the tile"),
            (&["-1", "1.0", "", "[1]", "99999999999"], "as a whole number"),
            (&["None", "playing 61"], "to standard error"),
        ] {
            for line in lines {
                assert!(matches!(answer(line), Answer::Error(text) if text.contains(advice)), "{line}");
            }
        }
    }
}
