//! Writing results: tables, JSON, and other people's text.

use std::io::{self, Write};

use comfy_table::{CellAlignment, ContentLineStyle, LineStyle, Table, TableStyle};
use serde::Serialize;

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
    let mut table = Table::new();
    table.load_style(STYLE).set_header(header.into_iter().map(|name| name.to_string())).add_rows(rows);
    for index in numeric {
        if let Some(column) = table.column_mut(index) {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    table.trim_fmt()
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
