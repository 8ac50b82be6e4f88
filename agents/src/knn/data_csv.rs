//! Rows as CSV: written one way, and read as spreadsheets save them.

use std::io::{self, Write};

use csv::{ReaderBuilder, StringRecord, Trim};

use super::row::{Features, Row, whole};

const LABEL: &str = "won";
const SEPARATORS: [u8; 4] = *b",;\t|";

/// The header is looked for among this many lines, and no line longer than `MAX_HEADER_BYTES` is it.
const MAX_TITLE_LINES: usize = 100;
const MAX_HEADER_BYTES: usize = 64 * 1024;

fn column_names() -> impl Iterator<Item = &'static str> {
    Features::NAMES.into_iter().chain([LABEL])
}

/// Writes rows as the CSV that `knn:data=FILE` reads.
#[derive(Debug)]
pub struct CsvWriter<W: Write>(W);

impl<W: Write> CsvWriter<W> {
    /// Writes the header. `out` should be buffered.
    pub fn new(mut out: W) -> io::Result<Self> {
        writeln!(out, "{}", column_names().collect::<Vec<_>>().join(","))?;
        Ok(Self(out))
    }

    /// Writes one line for each row.
    pub fn write(&mut self, rows: &[Row]) -> io::Result<()> {
        for row in rows {
            row.features.values().iter().try_for_each(|value| write!(self.0, "{value},"))?;
            writeln!(self.0, "{}", u8::from(row.won))?;
        }
        Ok(())
    }

    /// Flushes the output.
    pub fn finish(mut self) -> io::Result<()> {
        self.0.flush()
    }
}

pub(super) fn parse(text: &str) -> Result<Vec<Row>, String> {
    let at = |offset: usize, problem: String| format!("line {}: {problem}", line_number(text, offset));
    let (start, separator, names) = find_header(text).ok_or_else(|| {
        format!(
            "it has no header; the data must follow the line {}",
            column_names().collect::<Vec<_>>().join(",")
        )
    })?;
    let columns = columns(&names).map_err(|problem| at(start, problem))?;

    let mut rows = Vec::new();
    for record in reader(&text[start..], separator).records() {
        let record = record.map_err(|error| error.to_string())?;
        // The header comes again where files were joined.
        let is_header =
            record.get(columns[0]).is_some_and(|cell| cell.eq_ignore_ascii_case(Features::NAMES[0]));
        if is_header && self::columns(&record).as_ref() == Ok(&columns) || record.iter().all(str::is_empty) {
            continue;
        }
        let offset = start + record.position().map_or(0, |position| position.byte() as usize);
        rows.push(row(&record, &columns, names.len()).map_err(|problem| at(offset, problem))?);
    }
    Ok(rows)
}

fn reader(text: &str, separator: u8) -> csv::Reader<&[u8]> {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(separator).has_headers(false).flexible(true).trim(Trim::All);
    builder.from_reader(text.as_bytes())
}

/// The offset, separator and cells of the line that names the most columns, the earliest among equals.
fn find_header(text: &str) -> Option<(usize, u8, StringRecord)> {
    let mut best = (1, None);
    let mut offset = 0;
    for line in text.split_inclusive(['\n', '\r']).take(2 * MAX_TITLE_LINES) {
        for separator in SEPARATORS.into_iter().filter(|_| line.len() <= MAX_HEADER_BYTES) {
            let cells = reader(line, separator).records().next().and_then(Result::ok).unwrap_or_default();
            let named = column_names().filter(|name| cells.iter().any(|cell| is_named(cell, name))).count();
            if named > best.0 {
                best = (named, Some((offset, separator, cells)));
            }
        }
        offset += line.len();
    }
    best.1
}

/// Whether a cell spells `name`, in any letter case and with any spacing or punctuation.
fn is_named(cell: &str, name: &str) -> bool {
    let letters = |text: &str| text.chars().filter(|symbol| symbol.is_alphanumeric()).collect::<String>();
    letters(cell).eq_ignore_ascii_case(&letters(name))
}

/// Where each feature is, and last the label.
fn columns(header: &StringRecord) -> Result<Vec<usize>, String> {
    let find = |name| {
        let mut places = header.iter().enumerate().filter(|(_, cell)| is_named(cell, name));
        match (places.next(), places.next()) {
            (Some((place, _)), None) => Ok(place),
            (Some(_), Some(_)) => Err(format!("the header has {name} twice")),
            (None, _) => Err(format!("the header lacks {name}")),
        }
    };
    column_names().map(find).collect()
}

fn row(record: &StringRecord, columns: &[usize], width: usize) -> Result<Row, String> {
    if record.iter().skip(width).any(|cell| !cell.is_empty()) {
        return Err("it has more values than the header has names".to_owned());
    }
    let cell = |name: &str, column: usize| {
        record.get(column).filter(|cell| !cell.is_empty()).ok_or_else(|| format!("{name} has no value"))
    };
    let mut values = [0; Features::COUNT];
    for ((value, name), &column) in values.iter_mut().zip(Features::NAMES).zip(columns) {
        let text = cell(name, column)?;
        *value = whole_number(text)
            .ok_or_else(|| format!("{name} is {}, but must be a whole number", quoted(text)))?;
    }
    let label = cell(LABEL, columns[Features::COUNT])?;
    let won = match whole_number(label) {
        Some(number @ (0 | 1)) => Some(number == 1),
        _ => label.to_ascii_lowercase().parse().ok(),
    };
    let won = won.ok_or_else(|| format!("{LABEL} is {}, but must be 1 or 0", quoted(label)))?;
    Ok(Row { features: Features::checked(values)?, won })
}

/// Also reads `3.0`, `3,00` and `3E+00`, as a formatted column is saved.
fn whole_number(text: &str) -> Option<u32> {
    text.parse().ok().or_else(|| whole(text.replace(',', ".").parse().ok()?))
}

/// The start of a cell, since an unclosed quote makes the rest of the file one cell.
fn quoted(cell: &str) -> String {
    format!("{:?}", &cell[..cell.floor_char_boundary(40)])
}

/// The line of the first text at or after `offset`, under any kind of line end.
fn line_number(text: &str, offset: usize) -> usize {
    let before = &text[..text.len() - text[offset..].trim_start_matches(['\r', '\n']).len()];
    1 + before.matches(['\r', '\n']).count() - before.matches("\r\n").count()
}
