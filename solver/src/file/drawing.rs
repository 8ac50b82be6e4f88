//! A board as the commands draw it, with numbers for its rows and, if it is square, letters for its columns.
//!
//! These show what the cells alone cannot: a row without holes, and the columns of holes that are far apart.

use super::{
    Symbols,
    lines::{Line, without_remarks},
    marks::{Grid, Layout, Mark, close_up},
    remarks::is_remark,
};

/// `None` if the text is no such drawing.
pub(super) fn parse(lines: &[Line]) -> Option<Grid> {
    let symbols = Symbols::default();
    let is_label = |text: &str| text.trim().parse::<u8>().is_ok() || places_of_letters(text).is_some();
    let lines = without_remarks(lines, |line| is_remark(&line, &symbols) && !is_label(line.text));
    let letters = places_of_letters(lines.first()?.1);
    let rows = &lines[usize::from(letters.is_some())..];

    let mut marks = Vec::new();
    for (row, (_, line)) in rows.iter().enumerate() {
        let cells = line.trim_start_matches(' ').strip_prefix(&(row + 1).to_string())?;
        for (at, symbol) in cells.char_indices().filter(|&(_, symbol)| symbol != ' ') {
            let place = line.len() - cells.len() + at;
            marks.push(Mark { row, place, value: symbols.of_character(symbol)? });
        }
    }
    marks.first()?;
    let (marks, layout) = match letters.and_then(|places| under(&places, &marks)) {
        Some(lettered) => (lettered, Layout::Aligned),
        None => close_up(&mut marks).map(|layout| (marks, layout)).ok()?,
    };
    Grid::new(&marks, rows.len(), layout).ok()
}

/// `None` unless the line is `a b c`, to any length.
fn places_of_letters(line: &str) -> Option<Vec<usize>> {
    let letters = line.char_indices().filter(|&(_, symbol)| symbol != ' ');
    letters.zip('a'..).map(|((place, found), letter)| (found == letter).then_some(place)).collect()
}

/// The marks in the columns of their letters, if each stands under one.
fn under(places: &[usize], marks: &[Mark]) -> Option<Vec<Mark>> {
    // The first column stays even without a hole, so that the holes keep their names.
    let corner = Mark { row: 0, place: 0, value: -1 };
    let lettered =
        marks.iter().map(|mark| Some(Mark { place: places.binary_search(&mark.place).ok()?, ..*mark }));
    [Some(corner)].into_iter().chain(lettered).collect()
}
