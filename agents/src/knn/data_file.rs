//! Reading a data file of either format.

use std::{fs, io, path::Path};

use super::{data_csv, data_json, row::Row};

/// About ten million rows of CSV, or 35,000 matches.
const MAX_BYTES: u64 = 256 << 20;

/// Reads the CSV of `boneyard agent train`, also as a spreadsheet saves it, or the JSON of the
/// paper's authors. The content decides which, not the file's name.
pub(crate) fn read_file(path: &Path) -> Result<Vec<Row>, String> {
    let rows = bytes(path).map_err(|error| error.to_string()).and_then(|bytes| parse(&bytes));
    rows.map_err(|problem| format!("cannot use the data file {path:?}: {problem}"))
}

fn bytes(path: &Path) -> io::Result<Vec<u8>> {
    let metadata = fs::metadata(path)?;
    // A pipe would be empty by the time that the agent's own process, or a restart, read it.
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    if metadata.len() > MAX_BYTES {
        return Err(io::Error::other(format!("it is larger than the limit of {} MiB", MAX_BYTES >> 20)));
    }
    fs::read(path)
}

fn parse(bytes: &[u8]) -> Result<Vec<Row>, String> {
    let (text, _, _) = encoding_rs::UTF_8.decode(bytes);
    let first_symbols: String = text.chars().filter(|symbol| !symbol.is_whitespace()).take(2).collect();
    let rows = match first_symbols.as_str() {
        "" => return Err("it is empty".to_owned()),
        "[{" | "[]" | "[[" | "{\"" => data_json::parse(&text)?,
        _ => data_csv::parse(&text)?,
    };
    if rows.is_empty() {
        return Err("it has no rows of data".to_owned());
    }
    Ok(rows)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::knn::{CsvWriter, Features, default_rows};

    const HEADER: &str = "hand,table,opponent,rank1,rank2,rank3,rank4,rank5,rank6,rank7,playable_ends,won";
    const WON: &str = "3,5,4,6,1,3,0,5,4,2,2,1";
    const LOST: &str = "1,2,9,2,1,6,5,4,3,0,1,0";

    fn expected() -> Vec<Row> {
        let row = |values, won| Row { features: Features::checked(values).unwrap(), won };
        vec![row([3, 5, 4, 6, 1, 3, 0, 5, 4, 2, 2], true), row([1, 2, 9, 2, 1, 6, 5, 4, 3, 0, 1], false)]
    }

    #[test]
    fn what_is_written_reads_back() {
        let mut bytes = Vec::new();
        let mut writer = CsvWriter::new(&mut bytes).unwrap();
        writer.write(&default_rows()).unwrap();
        writer.finish().unwrap();
        assert!(bytes.starts_with(HEADER.as_bytes()));
        assert_eq!(parse(&bytes).unwrap(), default_rows());
    }

    #[test]
    fn a_csv_reads_the_same_however_a_spreadsheet_saved_it() {
        let clean = format!("{HEADER}\n{WON}\n{LOST}\n");
        let each_line =
            |change: &dyn Fn(&str) -> String| clean.lines().map(|line| change(line) + "\n").collect();
        let variants: Vec<String> = vec![
            clean.trim_end().to_owned(),
            clean.replace('\n', "\r\n"),
            clean.replace('\n', "\r"),
            clean.replace(',', ";"),
            clean.replace(',', "\t"),
            clean.replace(',', " , "),
            clean.to_uppercase().replace('_', " "),
            format!("\u{feff}{clean}"),
            format!("sep=;\n{}", clean.replace(',', ";")),
            format!("[My \"games, 2021\n\n,,,\n{HEADER}\n\n{WON}\n,,,,,,,,,,,\n{LOST}\n\n"),
            format!("{HEADER}\n{WON}\n{HEADER}\n{LOST}\n"),
            format!("{HEADER}\n3.0,5.00,4E+00,6,1,3,0,5,4,2,2,TRUE\n1,2,9,2,1,6,5,4,3,0,1,false\n"),
            format!(
                "{}\n3,0;5,00;4;6;1;3;0;5;4;2;2;1\n{}\n",
                HEADER.replace(',', ";"),
                LOST.replace(',', ";")
            ),
            each_line(&|line| format!("\"{}\"", line.replace(',', "\",\""))),
            each_line(&|line| format!("note,{line},,")),
            each_line(&|line| line.rsplit(',').collect::<Vec<_>>().join(",")),
        ];
        for text in variants {
            assert_eq!(parse(text.as_bytes()), Ok(expected()), "{text}");
        }
        let utf16: Vec<u8> = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(parse(&utf16), Ok(expected()));
    }

    #[test]
    fn the_authors_json_has_its_own_column_order() {
        let text = r#" [{"Dado": [5, 4, 3, 2, 6, 1, 3, 0, 5, 4, 2], "Resultado": 2},
                        {"Dado": [2.0, 9, 1, 1, 2, 1, 6, 5, 4, 3, 0], "Resultado": 1}]"#;
        assert_eq!(parse(text.as_bytes()), Ok(expected()));
    }

    #[test]
    fn a_broken_file_is_refused_with_the_place_and_the_cause() {
        for (text, cause) in [
            (" \n".to_owned(), "it is empty"),
            (format!("{HEADER}\n"), "no rows"),
            (format!("{WON}\n{LOST}\n"), "no header"),
            (format!("{}\n", HEADER.replace(",won", "")), "line 1: the header lacks won"),
            (format!("{HEADER},hand\n{WON},1\n"), "line 1: the header has hand twice"),
            (format!("title\r\n{HEADER}\r\n\r\n{WON}\r\n3,5\r\n"), "line 5: opponent has no value"),
            (format!("{HEADER}\r{WON}\r\rx{LOST}\r"), "line 4: hand is \"x1\""),
            (format!("{HEADER}\n3.5{}\n", &WON[1..]), "line 2: hand is \"3.5\""),
            (format!("{HEADER}\n-{WON}\n"), "line 2: hand is \"-3\""),
            (format!("{HEADER}\n9{WON}\n"), "line 2: hand is 93, but can be at most 28"),
            (format!("{HEADER}\n{WON}2\n"), "line 2: won is \"12\""),
            (format!("{HEADER}\n{WON},1\n"), "line 2: it has more values than the header has names"),
            (format!("{HEADER}\n3,5,4,6,6,3,0,5,4,2,2,1\n"), "but 1 is missing"),
            ("[]".to_owned(), "no rows"),
            (r#"[{"Dado": [1, 2], "Resultado": 2}]"#.to_owned(), "length 11 at line 1"),
            (r#"[{"Dado": [5,4,3,2,6,1,3,0,5,4,2], "Resultado": 7}]"#.to_owned(), "entry 1: Resultado is 7"),
            (r#"[{"Dado": [5,4,3,2,6,1"#.to_owned(), "EOF"),
        ] {
            let message = parse(text.as_bytes()).unwrap_err();
            assert!(message.contains(cause), "{text}: {message}");
        }
    }
}
