//! Writing results: tables, JSON, and other people's text.

use std::io::{self, Write};

use comfy_table::{CellAlignment, ColumnConstraint, ContentLineStyle, LineStyle, Table, TableStyle, Width};
use serde::Serialize;

const TERMINAL_COLUMNS: u16 = 80;
/// A column of names is made no narrower than this.
const NAME_COLUMNS: u16 = 16;

const STYLE: TableStyle = TableStyle::new()
    .header_lines(ContentLineStyle::none())
    .header_separator(LineStyle::none().fill('─'))
    .content_lines(ContentLineStyle::none());

/// Text from a user or an agent, with whatever could steer a terminal spelt out as an escape.
pub fn plain(text: &str) -> String {
    let reorders = |symbol| matches!(symbol, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let mut safe = String::with_capacity(text.len());
    for symbol in text.chars() {
        if symbol.is_control() || reorders(symbol) {
            safe.extend(symbol.escape_default());
        } else {
            safe.push(symbol);
        }
    }
    safe
}

/// The same for text of several lines, of which all but the first are indented.
pub fn indented(text: &str) -> String {
    text.lines().map(plain).collect::<Vec<_>>().join("\n    ")
}

/// Lays out a table. The columns listed in `numeric` align right.
pub fn table(
    header: impl IntoIterator<Item = impl ToString>,
    numeric: impl IntoIterator<Item = usize>,
    rows: impl IntoIterator<Item = Vec<String>>,
) -> String {
    filled(header, numeric, rows).trim_fmt()
}

/// The same, where the column `names` wraps if the table would be wider than a terminal.
pub fn fitted_table(
    header: impl IntoIterator<Item = impl ToString>,
    numeric: impl IntoIterator<Item = usize>,
    rows: impl IntoIterator<Item = Vec<String>>,
    names: usize,
) -> String {
    let mut table = filled(header, numeric, rows);
    let widths = table.column_max_content_widths();
    let others = widths.iter().enumerate().filter(|&(index, _)| index != names);
    // Each column has a space on either side.
    let room = others
        .fold(TERMINAL_COLUMNS, |room, (_, &width)| room.saturating_sub(width.max(1)).saturating_sub(2));
    if let Some((column, width)) = table.column_mut(names).zip(widths.get(names)) {
        let width = width.saturating_add(2).min(room.max(NAME_COLUMNS));
        column.set_constraint(ColumnConstraint::Absolute(Width::Fixed(width)));
    }
    table.trim_fmt()
}

fn filled(
    header: impl IntoIterator<Item = impl ToString>,
    numeric: impl IntoIterator<Item = usize>,
    rows: impl IntoIterator<Item = Vec<String>>,
) -> Table {
    let mut table = Table::new();
    table.load_style(STYLE).set_header(header.into_iter().map(|name| name.to_string())).add_rows(rows);
    for index in numeric {
        if let Some(column) = table.column_mut(index) {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    table
}

/// Writes paragraphs to standard output. Unlike `println!`, it reports a closed pipe as an error.
pub fn print(paragraphs: &[String]) -> io::Result<()> {
    writeln!(io::stdout(), "{}", paragraphs.join("\n\n"))
}

/// Writes a value as one line of JSON.
pub fn write_json(mut out: impl Write, value: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut out, value)?;
    writeln!(out)
}

/// Says that something was done: as `value` on standard output, or else as a remark.
pub fn confirm(json: bool, value: &impl Serialize, remark: &str) -> io::Result<()> {
    if json {
        return write_json(io::stdout(), value);
    }
    note(remark);
    Ok(())
}

/// The last word of an enum's name in a contract, such as `open` for `LEAGUE_STATE_OPEN`.
pub fn word_for(name: &str) -> String {
    name.rsplit('_').next().unwrap_or_default().to_lowercase()
}

/// Writes a remark to standard error, where it stays out of the results.
pub fn note(text: &str) {
    if crate::logs::are_json() {
        return tracing::warn!("{text}");
    }
    // A remark that nobody can read is no reason to fail.
    let _ = writeln!(io::stderr(), "{text}");
}
