//! A board drawn in characters.

use super::{
    Symbols,
    lines::{Line, without_remarks},
    marks::{Grid, Mark, close_up},
    remarks::is_remark,
};

const DELIMITERS: [char; 3] = [',', ';', '\t'];

pub(super) fn parse(lines: &[Line], symbols: &Symbols) -> Result<Grid, String> {
    let lines = without_remarks(lines, |line| is_remark(&line, symbols));
    let gaps: Vec<(usize, usize)> =
        lines.array_windows().map(|[above, below]| (below.0 - above.0, above.0 + 1)).collect();
    // A picture may be double-spaced throughout.
    if let Some((_, blank)) = gaps.iter().max().filter(|widest| gaps.iter().any(|gap| gap.0 < widest.0)) {
        return Err(format!("line {blank} is blank; a file holds one picture, with no gap between its rows"));
    }
    let mut marks = marks(lines, symbols)?;
    let layout = close_up(&mut marks)
        .map_err(|row| format!("line {} is not lined up with the others", lines[row].0))?;
    Grid::new(&marks, lines.len(), layout)
}

fn marks(lines: &[Line], symbols: &Symbols) -> Result<Vec<Mark>, String> {
    // Our own drawings number their rows.
    let label = |row: usize| (row + 1).to_string();
    let is_numbered = symbols.of_character('1').is_none()
        && lines.iter().enumerate().all(|(row, (_, line))| line.trim_start().starts_with(&label(row)));
    let is_delimiter = |symbol: char| DELIMITERS.contains(&symbol) && symbols.of_character(symbol).is_none();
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
                let value = cell.parse().ok().and_then(|symbol| symbols.of_character(symbol));
                let value = value.ok_or_else(|| {
                    let advice =
                        if row == 0 { ". If that line is a title, leave a blank line below it" } else { "" };
                    format!("line {number} has {}{advice}", symbols.refuse_character(cell))
                })?;
                marks.push(Mark { row, place: column, value });
            }
        }
    }
    Ok(marks)
}
