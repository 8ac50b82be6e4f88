//! Tiles and moves as people type them.

use crate::{Rules, Tile};

/// Far more than any round takes.
const MAX_BYTES: usize = 4096;
const BETWEEN_HALVES: [char; 8] = ['-', '|', ':', '/', '–', '—', '−', '_'];
const BETWEEN_MOVES: [char; 11] = [',', ';', '.', '[', ']', '(', ')', '"', '\'', '>', '\u{feff}'];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Typed {
    Play(Tile, Option<On>),
    /// So many tiles.
    Draw(usize),
    Pass,
}

/// Which end a tile joined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum On {
    Number(u8),
    Tile(Tile),
}

struct Reader<'a> {
    rules: &'a Rules,
    rest: &'a str,
}

pub(super) fn hand(rules: &Rules, text: &str) -> Result<Vec<Tile>, String> {
    let (mut reader, mut hand) = (Reader::new(rules, text, "the hand")?, Vec::new());
    while reader.has_more() {
        let tile = reader.tile().map_err(|problem| format!("in the hand, {problem}"))?;
        if hand.contains(&tile) {
            return Err(format!("the hand has {tile} twice"));
        }
        hand.push(tile);
    }
    if hand.is_empty() { Err("the hand has no tile".to_owned()) } else { Ok(hand) }
}

pub(super) fn moves(rules: &Rules, text: &str) -> Result<Vec<Typed>, String> {
    let (mut reader, mut moves) = (Reader::new(rules, text, "the list of moves")?, Vec::new());
    while reader.has_more() {
        moves.push(reader.one_move().map_err(|problem| format!("move {}: {problem}", moves.len() + 1))?);
    }
    Ok(moves)
}

impl<'a> Reader<'a> {
    fn new(rules: &'a Rules, rest: &'a str, what: &str) -> Result<Self, String> {
        if rest.len() > MAX_BYTES {
            return Err(format!("{what} is longer than {MAX_BYTES} bytes"));
        }
        Ok(Self { rules, rest })
    }

    /// Passes over what parts two moves.
    fn has_more(&mut self) -> bool {
        let parts = |c: char| c.is_whitespace() || BETWEEN_MOVES.contains(&c) || BETWEEN_HALVES.contains(&c);
        self.rest = self.rest.trim_start_matches(parts);
        !self.rest.is_empty()
    }

    fn take_while(&mut self, test: fn(&char) -> bool) -> &'a str {
        let (taken, rest) = self.rest.split_at(self.rest.find(|c| !test(&c)).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    /// Takes what `read` does, if it finds something.
    fn maybe<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let before = self.rest;
        self.has_more();
        read(self).or_else(|| {
            self.rest = before;
            None
        })
    }

    fn one_move(&mut self) -> Result<Typed, String> {
        let word = self.take_while(|c| c.is_alphabetic());
        match word.to_lowercase().as_str() {
            "" => Ok(Typed::Play(self.tile()?, self.on()?)),
            "p" | "pass" | "passes" | "passed" | "knock" | "knocks" => Ok(Typed::Pass),
            "d" | "draw" | "draws" | "drew" => match self.maybe(Self::times).unwrap_or(1) {
                0 => Err("a draw is of at least one tile".to_owned()),
                tiles => Ok(Typed::Draw(tiles)),
            },
            _ => Err(format!("{word:?} is not a move; write a tile such as 6-1, pass or draw")),
        }
    }

    /// `x12`, or one digit that starts no tile.
    fn times(&mut self) -> Option<usize> {
        let Some(rest) = self.rest.strip_prefix(['x', 'X', '×', '*']) else {
            return self.number().map(usize::from);
        };
        self.rest = rest.trim_start();
        self.take_while(char::is_ascii_digit).parse::<u8>().ok().map(usize::from)
    }

    fn number(&mut self) -> Option<u8> {
        if self.maybe(Self::halves).is_some() {
            return None;
        }
        Some(self.take_while(char::is_ascii_digit)).filter(|digits| digits.len() == 1)?.parse().ok()
    }

    fn on(&mut self) -> Result<Option<On>, String> {
        let is_on = |word: &str| word == "@" || word.eq_ignore_ascii_case("on");
        if self
            .maybe(|this| is_on(this.take_while(|&c| c.is_alphabetic() || c == '@')).then_some(()))
            .is_none()
        {
            return Ok(None);
        }
        match self.maybe(Self::number) {
            Some(number) => Ok(Some(On::Number(number))),
            None if self.has_more() => Ok(Some(On::Tile(self.tile()?))),
            None => Err("\"on\" needs the number or the tile that was joined".to_owned()),
        }
    }

    fn halves(&mut self) -> Option<[u8; 2]> {
        let mut digits = self.take_while(char::is_ascii_digit).as_bytes().to_vec();
        if digits.len() == 1 {
            self.rest = self.rest.trim_start().strip_prefix(BETWEEN_HALVES)?.trim_start();
            digits.extend(self.take_while(char::is_ascii_digit).bytes());
        }
        Some(<[u8; 2]>::try_from(digits).ok()?.map(|digit| digit - b'0'))
    }

    fn tile(&mut self) -> Result<Tile, String> {
        let Some([a, b]) = self.maybe(Self::halves) else {
            let word: String =
                self.rest.chars().take_while(|&c| !c.is_whitespace() && c != ',').take(20).collect();
            return Err(format!("{word:?} is not a tile; write one as 6-1, 61 or 6|1"));
        };
        let (name, highest) = (self.rules.name(), self.rules.highest_number());
        self.rules
            .tile(a, b)
            .ok_or_else(|| format!("{a}-{b} is not a tile of {name}, whose numbers go up to {highest}"))
    }
}
