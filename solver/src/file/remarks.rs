//! Telling a picture's title or note from one of its rows.
//!
//! A row with a stray symbol, or with words beside it, must be refused and not dropped.

use std::collections::HashSet;

use super::{Symbols, lines::Outer};

pub(super) fn is_remark(line: &Outer, symbols: &Symbols) -> bool {
    let text = line.text;
    if has_cells(text, symbols) || stands_as_a_row(line, symbols) {
        return false;
    }
    let (foreign, known): (Vec<char>, Vec<char>) =
        words(text).flat_map(str::chars).partition(|&symbol| symbols.of_character(symbol).is_none());
    let letters: HashSet<char> = foreign.iter().copied().filter(|symbol| symbol.is_alphabetic()).collect();
    if letters.len() >= 3 || is_rule(text, symbols) {
        return true;
    }
    if words(text).any(|word| is_cells(word, symbols)) {
        return false;
    }
    let has_number = foreign.iter().any(|symbol| ('1'..='9').contains(symbol));
    let is_short_text = foreign.len() >= known.len() && foreign.iter().any(|symbol| symbol.is_alphanumeric());
    (has_number && !text.contains('0'))
        || (is_short_text && (reads_as_a_title(text, symbols) || stands_as_a_title(line, symbols)))
}

/// `Box`, `No. 10` or `A:`, or the letters of two columns.
fn reads_as_a_title(line: &str, symbols: &Symbols) -> bool {
    let is_number = |word: &str| !word.starts_with('0') && word.parse::<u32>().is_ok();
    let starts_with_a_letter = line.trim_start().starts_with(char::is_alphabetic);
    words(line).any(|word| is_word(word, symbols))
        || (starts_with_a_letter
            && words(line).last().is_some_and(|last| is_number(last) || last.ends_with(':')))
        || words(line).eq(["a", "b"])
}

/// `T` or `Ex` could as well be a short row in other symbols, so its place must show that it is none.
fn stands_as_a_title(line: &Outer, symbols: &Symbols) -> bool {
    let is_foreign = |symbol: char| symbols.of_character(symbol).is_none();
    let is_to_the_left = indent(line.text) < indent(line.inner)
        && words(line.text).count() == 1
        && line
            .text
            .contains(|symbol: char| is_foreign(symbol) && symbol.is_alphanumeric() && !is_round(symbol));
    line.is_set_apart || is_rule(line.inner, symbols) || is_to_the_left
}

/// A lone symbol where a triangle has its tip, or a rule that could as well be a row of `_`, `-` or `+`.
fn stands_as_a_row(line: &Outer, symbols: &Symbols) -> bool {
    let (text, inner) = (line.text.trim(), line.inner.trim());
    let is_tip = text.chars().count() == 1 && indent(line.text) > indent(line.inner);
    let is_lined_up = indent(line.text) >= indent(line.inner) && text.len() <= inner.len();
    let is_row = is_rule(text, symbols)
        && !text.contains(['=', '`'])
        && (text.len() < 3 || (is_lined_up && (indent(line.text) > 0 || text.contains([' ', '_']))));
    !line.is_set_apart && (is_tip || is_row) && words(inner).any(|word| is_cells(word, symbols))
}

fn indent(text: &str) -> usize {
    text.chars().take_while(|symbol| symbol.is_whitespace()).count()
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
