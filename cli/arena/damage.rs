//! Saying what an arena has left out because its store is damaged.

use std::ops::RangeInclusive;

use anyhow::bail;

/// What was left out of one command's answer.
#[derive(Default)]
pub struct Damage {
    tournaments: Numbers,
    /// By tournament.
    matches: Vec<(u64, Numbers)>,
}

impl Damage {
    pub fn add_tournament(&mut self, id: u64) {
        self.tournaments.add(id);
    }

    pub fn add_match(&mut self, tournament: u64, number: u64) {
        match self.matches.last_mut() {
            Some((last, numbers)) if *last == tournament => numbers.add(number),
            _ => self.matches.push((tournament, Numbers(vec![number..=number]))),
        }
    }

    /// An error that names all of it, if there is any.
    pub fn check(&self) -> anyhow::Result<()> {
        let tournaments = self.tournaments.named("tournament", "tournaments");
        let matches = self.matches.iter().filter_map(|(id, numbers)| {
            numbers.named("match", "matches").map(|matches| format!("{matches} of tournament {id}"))
        });
        let parts: Vec<String> = tournaments.into_iter().chain(matches).collect();
        if !parts.is_empty() {
            bail!("damaged in the store, and left out: {}", parts.join("; "));
        }
        Ok(())
    }
}

/// Numbers that come in order, upwards or downwards. Neighbours are kept as one range.
#[derive(Default)]
struct Numbers(Vec<RangeInclusive<u64>>);

impl Numbers {
    fn add(&mut self, number: u64) {
        match self.0.last_mut() {
            Some(last) if last.end().checked_add(1) == Some(number) => *last = *last.start()..=number,
            Some(last) if last.start().checked_sub(1) == Some(number) => *last = number..=*last.end(),
            _ => self.0.push(number..=number),
        }
    }

    /// Such as `matches 3, 7-9`.
    fn named(&self, one: &str, several: &str) -> Option<String> {
        let text = |range: &RangeInclusive<u64>| match (range.start(), range.end()) {
            (first, last) if first == last => first.to_string(),
            (first, last) => format!("{first}-{last}"),
        };
        let noun = match &self.0[..] {
            [] => return None,
            [only] if only.start() == only.end() => one,
            _ => several,
        };
        Some(format!("{noun} {}", self.0.iter().map(text).collect::<Vec<_>>().join(", ")))
    }
}
