//! A game id of Simon Tatham's Pegs, such as `4x1:PPHP`: the width, the height, and the cells row by row.

use super::{
    lines::Line,
    marks::{Grid, Layout},
};
use crate::problem::check_size;

struct GameId<'a> {
    width: usize,
    height: usize,
    /// `None` where a random seed stands in their place, or nothing does.
    cells: Option<&'a str>,
}

/// `None` if the text has no id.
pub(super) fn parse(lines: &[Line]) -> Option<Result<Grid, String>> {
    let words = lines.iter().flat_map(|&(number, line)| {
        line.split(|symbol: char| symbol.is_whitespace() || ",;\"'`<>()".contains(symbol))
            .filter_map(move |word| Some((number, GameId::find(word)?)))
    });
    // A title such as `7x7:English` has the same form, so among other lines an id must show its cells.
    let (full, bare): (Vec<_>, Vec<_>) = words.partition(|(_, id)| id.has_cells());
    match (&full[..], bare.first()) {
        ([(_, id)], _) => Some(id.grid()),
        ([_, (second, _), ..], _) => Some(Err(format!("line {second} has a second game id; keep one"))),
        ([], Some((_, id))) if lines.len() == 1 => Some(id.grid()),
        ([], _) => None,
    }
}

impl<'a> GameId<'a> {
    /// The word may be the address of the game's web page, which ends in the id.
    fn find(word: &'a str) -> Option<Self> {
        let id = word.rsplit_once(".html#").map_or(word, |(_, id)| id).trim_end_matches('.');
        let (width, rest) = leading_number(id)?;
        let (height, rest) = rest.strip_prefix('x').and_then(leading_number).unwrap_or((width, rest));
        let kind = ["cross", "octagon", "random"].iter().find_map(|kind| rest.strip_prefix(kind));
        let rest = kind.unwrap_or(rest);
        let cells = rest.strip_prefix(':').or(rest.strip_prefix("%3A"));
        let has_seed = rest.starts_with('#') || rest.starts_with("%23");
        (cells.is_some() || has_seed || kind == Some("")).then_some(Self { width, height, cells })
    }

    fn has_cells(&self) -> bool {
        self.cells.is_some_and(|cells| 2 * cells.matches(['P', 'H', 'O']).count() > cells.len())
    }

    fn grid(&self) -> Result<Grid, String> {
        let Self { width, height, cells } = *self;
        let cells = cells.ok_or(
            "it has a board's size, perhaps with a random seed, from which only the game can make the board. \
             Copy the id from the game's \"Specific\" or \"Game ID\" box instead; it looks like 4x1:PPHP",
        )?;
        check_size(height, width).map_err(|error| error.to_string())?;
        let cell = |letter: char| match letter {
            'P' => Ok(1),
            'H' => Ok(0),
            'O' => Ok(-1),
            _ => Err(format!(
                "its game id has {letter:?}; a cell is P (peg), H (empty hole) or O (off the board)"
            )),
        };
        let cells: Vec<i32> = cells.chars().map(cell).collect::<Result<_, _>>()?;
        if cells.len() != width * height {
            let (found, expected) = (cells.len(), width * height);
            return Err(format!("its game id has {found} cells, but {width}x{height} needs {expected}"));
        }
        Ok(Grid { rows: cells.chunks(width.max(1)).map(Vec::from).collect(), layout: Layout::Square })
    }
}

fn leading_number(text: &str) -> Option<(usize, &str)> {
    let rest = text.trim_start_matches(|symbol: char| symbol.is_ascii_digit());
    Some((text[..text.len() - rest.len()].parse().ok()?, rest))
}
