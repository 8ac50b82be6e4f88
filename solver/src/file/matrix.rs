//! A matrix of numbers, as it is typed, saved by a spreadsheet, or written in a program.

use super::{
    Symbols,
    lines::{Line, Outer, without_remarks},
    marks::{Grid, Layout},
};

const OPENING: [char; 3] = ['[', '{', '('];
const CLOSING: [char; 3] = [']', '}', ')'];
const DELIMITERS: [char; 4] = [',', ';', '\t', '|'];

/// Whether the text has a line of numbers, and is no picture under a number for a title.
pub(super) fn is_in(lines: &[Line]) -> bool {
    let is_drawn =
        |line: &str| line.chars().all(|symbol| "xX.,;\"".contains(symbol) || symbol.is_whitespace());
    lines.iter().any(|(_, line)| has_only_numbers(line)) && !lines.iter().any(|(_, line)| is_drawn(line))
}

/// Whether some cell takes more than one character, as none of a picture does.
pub(super) fn has_long_numbers(lines: &[Line], symbols: &Symbols) -> bool {
    lines
        .iter()
        .flat_map(|(_, line)| words(line))
        .any(|word| word.len() > 1 && value(word, symbols).is_some())
}

pub(super) fn has_cells_apart(lines: &[Line]) -> bool {
    lines.iter().any(|(_, line)| has_only_numbers(line) && words(line).count() > 1)
}

pub(super) fn parse(lines: &[Line], symbols: &Symbols) -> Result<Grid, String> {
    let lines = without_remarks(lines, |line| is_remark(&line, symbols));
    check_is_one(lines)?;
    let (mut texts, mut depth, mut is_nested) = (Vec::<(usize, String)>::new(), 0, false);
    for (number, line) in lines.iter().map(|&(number, line)| (number, unwrapped(line))) {
        if is_nested && depth <= 0 && words(line).next().is_some() {
            return Err(format!("line {number} comes after the bracket that closes the matrix"));
        }
        match texts.last_mut() {
            // Within nested brackets a row may run over several lines, as formatted JSON does.
            Some((_, open)) if depth >= 2 => *open += &format!(" {line}"),
            _ => texts.push((number, line.to_owned())),
        }
        for symbol in line.chars() {
            depth += i32::from(OPENING.contains(&symbol)) - i32::from(CLOSING.contains(&symbol));
            is_nested |= depth >= 2;
        }
    }
    let rows: Vec<_> =
        texts.iter().flat_map(|(number, text)| rows_in(text).map(|row| (*number, cells(row)))).collect();
    // A spreadsheet may save empty columns to the left of the matrix.
    let blanks = |cells: &Vec<&str>| cells.iter().take_while(|cell| cell.is_empty()).count();
    let margin = rows.iter().map(|(_, cells)| blanks(cells)).min().unwrap_or(0);
    let row = |(number, cells): &(usize, Vec<&str>)| {
        let cell = |text: &&str| {
            value(text, symbols).ok_or_else(|| {
                let what = if text.is_empty() { "an empty cell".to_owned() } else { format!("{text:?}") };
                format!("line {number} has {}", symbols.refuse_number(&what))
            })
        };
        cells[margin..].iter().map(cell).collect()
    };
    Ok(Grid { rows: rows.iter().map(row).collect::<Result<_, _>>()?, layout: Layout::Aligned })
}

fn is_remark(line: &Outer, symbols: &Symbols) -> bool {
    let mut own = words(unwrapped(line.text));
    match (own.next(), own.next()) {
        (None, _) => false,
        (Some(word), None) if value(word, symbols).is_some() => false,
        (Some(_), None) if line.is_set_apart => true,
        // Beside a row of two, it could be the tip of a triangle with a slip in it.
        (Some(word), None)
            if (number(word).is_some() || "lIoO".contains(word)) && is_row_of_two(line.inner) =>
        {
            false
        }
        // The number of a puzzle, unless it is a row of a picture in digits.
        (Some(word), None) if number(word).is_some() => {
            has_cells_apart(&[(0, line.inner)]) && !is_drawn_in_digits(word, symbols)
        }
        _ => !has_only_numbers(line.text) && !has_cells(line.text, symbols),
    }
}

fn is_row_of_two(line: &str) -> bool {
    has_only_numbers(line) && words(unwrapped(line)).count() == 2
}

fn is_drawn_in_digits(word: &str, symbols: &Symbols) -> bool {
    word.split_inclusive(|symbol| symbol != '-').all(|digit| value(digit, symbols).is_some())
}

/// Blank lines are skipped, unless they part blocks of one height, as a start and its goal would be.
fn check_is_one(lines: &[Line]) -> Result<(), String> {
    let blocks: Vec<_> = lines.chunk_by(|above, below| above.0 + 1 == below.0).collect();
    match blocks[..] {
        [first, second, ..] if first.len() > 1 && blocks.iter().all(|block| block.len() == first.len()) => {
            Err(format!(
                "line {} seems to start a second matrix; keep one, with no blank line inside it",
                second[0].0
            ))
        }
        _ => Ok(()),
    }
}

fn has_only_numbers(line: &str) -> bool {
    let mut words = words(unwrapped(line)).peekable();
    words.peek().is_some() && words.all(|word| number(word).is_some())
}

/// A first or last row with a slip in it, or words beside it, must be refused and not dropped as a remark.
fn has_cells(line: &str, symbols: &Symbols) -> bool {
    let line = uncommented(line);
    let is_cell: Vec<bool> = words(line).map(|word| value(word, symbols).is_some()).collect();
    let is_heading = words(line).next().is_some_and(|word| word.ends_with('.'));
    let cells = is_cell.iter().filter(|&&is_cell| is_cell).count();
    2 * cells > is_cell.len()
        || (is_cell.len() == 2 && is_cell[0] && !is_heading)
        || is_cell.array_windows().any(|pair| *pair == [true, true])
}

fn uncommented(line: &str) -> &str {
    &line[..["//", "# "].iter().filter_map(|marker| line.find(marker)).min().unwrap_or(line.len())]
}

/// What is inside the brackets of `board = np.array([[1, 1, 0],`.
fn unwrapped(line: &str) -> &str {
    let code = uncommented(line);
    let value =
        code.split_once('=').map(|(_, value)| value).filter(|value| value.contains(OPENING)).unwrap_or(code);
    match value.find('[').or(value.find('{')) {
        Some(start) if words(&value[..start]).all(|word| number(word).is_none()) => &value[start..],
        _ => value,
    }
}

/// A closing bracket ends a row. So does a semicolon, where something else parts the cells.
fn rows_in(line: &str) -> impl Iterator<Item = &str> {
    let semicolons_end_rows = line.contains(';') && line.split(';').any(|part| words(part).count() > 1);
    let rows = line.split(move |symbol| CLOSING.contains(&symbol) || (semicolons_end_rows && symbol == ';'));
    rows.filter_map(|row| row.rsplit(OPENING).next()).filter(|row| words(row).next().is_some())
}

/// An empty cell is kept, since dropping it would move the rest of its row.
fn cells(row: &str) -> Vec<&str> {
    let filled = row.trim_end_matches(|symbol: char| is_filler(symbol) || DELIMITERS.contains(&symbol));
    let parts = filled.split(DELIMITERS);
    if parts.clone().any(|part| words(part).count() > 1) {
        return words(row).collect();
    }
    parts.map(|cell| cell.trim_matches(is_filler)).collect()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    let parts = |symbol: char| {
        is_filler(symbol)
            || DELIMITERS.contains(&symbol)
            || OPENING.contains(&symbol)
            || CLOSING.contains(&symbol)
    };
    text.split(parts).filter(|word| !word.is_empty())
}

fn is_filler(symbol: char) -> bool {
    symbol.is_whitespace() || "\"'".contains(symbol)
}

fn number(word: &str) -> Option<f64> {
    word.replace(['−', '–'], "-").parse().ok().filter(|value: &f64| value.is_finite())
}

fn value(cell: &str, symbols: &Symbols) -> Option<i32> {
    symbols.of_number(number(cell)?).filter(|_| !is_run_together(cell))
}

/// `001` is three cells of a picture, not the number 1.
fn is_run_together(cell: &str) -> bool {
    cell.len() > 1 && cell.starts_with('0') && cell.chars().all(|symbol| symbol.is_ascii_digit())
}
