//! Telling a picture's title or note from one of its rows.
//!
//! A row with a stray symbol, or with words beside it, must be refused and not dropped.

use std::collections::HashSet;

use super::{Symbols, lines::Outer};

pub(super) fn is_remark(line: &Outer, symbols: &Symbols) -> bool {
    let indent = |text: &str| text.chars().take_while(|symbol| symbol.is_whitespace()).count();
    let (foreign, cells): (Vec<char>, Vec<char>) =
        words(line.text).flat_map(str::chars).partition(|&symbol| symbols.of_character(symbol).is_none());
    // `T` or `Ex` could as well be a short row in other symbols, so its place must show that it is none.
    let is_out_of_place = indent(line.text) < indent(line.inner)
        && foreign.len() >= cells.len()
        && foreign.iter().any(|&symbol| symbol.is_alphanumeric() && !is_round(symbol));
    is_prose(line.text, symbols)
        || (foreign.iter().any(|symbol| symbol.is_alphanumeric())
            && foreign.len() >= cells.len().min(2)
            && !has_cells(line.text, symbols)
            && (line.is_set_apart || is_out_of_place || is_rule(line.inner, symbols)))
}

/// Whether the line is no row, wherever it stands.
fn is_prose(line: &str, symbols: &Symbols) -> bool {
    if has_cells(line, symbols) {
        return false;
    }
    let foreign = || line.chars().filter(|&symbol| symbols.of_character(symbol).is_none());
    let letters: HashSet<char> = foreign().filter(|symbol| symbol.is_alphabetic()).collect();
    let has_number = foreign().any(|symbol| symbol.is_ascii_digit() && symbol != '0')
        && (!line.contains('0') || letters.iter().any(|&letter| !is_round(letter)));
    let is_label = !letters.is_empty() && foreign().next_back() == Some(':');
    letters.len() >= 3
        || is_rule(line, symbols)
        || words(line).eq(["a", "b"])
        || words(line).any(|word| is_word(word, symbols))
        || ((has_number || is_label) && !words(line).any(|word| is_cells(word, symbols)))
}

fn is_rule(line: &str, symbols: &Symbols) -> bool {
    !line.is_empty()
        && line.chars().all(|symbol| symbols.of_character(symbol).is_none() && "-=_`+ ".contains(symbol))
}

/// `Box`, `hex` or `SIX`: two letters that are no symbols, in the capitals of a word.
fn is_word(word: &str, symbols: &Symbols) -> bool {
    let letters = || word.chars().filter(|symbol| symbol.is_alphabetic());
    let foreign = || letters().filter(|&letter| symbols.of_character(letter).is_none());
    foreign().flat_map(char::to_lowercase).collect::<HashSet<_>>().len() >= 2
        && 2 * foreign().count() > letters().count()
        && (!letters().skip(1).any(char::is_uppercase) || !letters().any(char::is_lowercase))
}

fn has_cells(line: &str, symbols: &Symbols) -> bool {
    let words: Vec<&str> = words(line).collect();
    let starts_with_cells = words.first().is_some_and(|word| is_cells(word, symbols));
    (starts_with_cells && words.get(1) != Some(&"="))
        || words.split(|word| !is_cells(word, symbols)).any(|run| run.concat().chars().count() >= 3)
}

fn is_cells(word: &str, symbols: &Symbols) -> bool {
    word.chars().all(|symbol| symbols.of_character(symbol).is_some_and(|value| value >= 0))
}

/// What books draw for a peg or a hole.
fn is_round(symbol: char) -> bool {
    "oO0".contains(symbol)
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|symbol: char| symbol.is_whitespace() || ",;".contains(symbol)).filter(|word| !word.is_empty())
}
