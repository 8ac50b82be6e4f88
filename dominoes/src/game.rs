//! A match: rounds until a side reaches the target.

use std::{array, time::Duration};

use rand_chacha::{ChaCha8Rng, rand_core::Rng};

use crate::{Deal, MatchKey, Observation, Round, Rules, round::Options};

/// A match in play. It makes forced moves, draws and passes itself, and stops at each choice.
///
/// Its rules, its key and its [`choices`](Self::choices) determine all the rest, so they are all
/// that needs storing.
#[derive(Clone, Debug)]
pub struct Match {
    rules: Rules,
    key: MatchKey,
    scores: [u32; 2],
    round: Round,
    round_number: u64,
    /// The moves to choose from; none once the match is over.
    options: Options,
    choices: Vec<u8>,
    agent_stream: ChaCha8Rng,
    /// The agent's random number for the present choice.
    random: u64,
}

/// A choice that is not the index of a legal move.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("chose move {index}, but there are {moves} legal moves, counted from 0")]
pub struct IllegalChoice {
    index: usize,
    moves: usize,
}

impl Match {
    /// Deals, and plays up to the first choice.
    pub fn new(rules: Rules, key: MatchKey) -> Self {
        let mut game = Self::dealt(rules, key);
        game.advance(&mut |_| {});
        game
    }

    /// Plays a match again from its choices. Also returns all its rounds, of which the last is
    /// unfinished if the choices end before the match does.
    pub fn replay(rules: Rules, key: MatchKey, choices: &[u8]) -> Result<(Self, Vec<Round>), IllegalChoice> {
        let mut rounds = Vec::new();
        let mut keep = |round: &Round| rounds.push(round.clone());
        let mut game = Self::dealt(rules, key);
        game.advance(&mut keep);
        for &choice in choices {
            game.play(choice.into())?;
            game.advance(&mut keep);
        }
        rounds.push(game.round.clone());
        Ok((game, rounds))
    }

    /// Makes the move at `index` in the observation's list, and plays on to the next choice.
    /// An illegal choice changes nothing.
    pub fn choose(&mut self, index: usize) -> Result<(), IllegalChoice> {
        self.play(index)?;
        self.advance(&mut |_| {});
        Ok(())
    }

    /// The seat that must choose; `None` once the match is over.
    pub fn turn(&self) -> Option<usize> {
        self.options.is_a_choice().then(|| self.round.turn())
    }

    /// How many moves that seat chooses from; 0 once the match is over.
    pub fn move_count(&self) -> usize {
        self.options.len()
    }

    /// What the seat that must choose may know; `None` once the match is over. The time limit is
    /// passed on to the agent, and not enforced here.
    pub fn observe(&self, move_time: Duration) -> Option<Observation> {
        let (round, seat) = (&self.round, self.turn()?);
        Some(Observation {
            rules: self.rules,
            seat,
            hand: round.hand(seat).collect(),
            drawn: round.drawn(seat).collect(),
            ends: round.ends(),
            moves: round.moves(),
            is_opening_free: round.free_opener().is_some(),
            history: round.events().to_vec(),
            hand_sizes: array::from_fn(|seat| round.hand(seat).len()),
            stock_size: round.stock().len(),
            scores: self.scores,
            move_time,
            random: self.random,
        })
    }

    /// The side that won; `None` while the match goes on.
    pub fn winner(&self) -> Option<usize> {
        self.scores.iter().position(|&score| score >= self.rules.target())
    }

    /// The score of each side.
    pub fn scores(&self) -> [u32; 2] {
        self.scores
    }

    /// The round in play, counted from 0.
    pub fn round_number(&self) -> u64 {
        self.round_number
    }

    /// The key that it was dealt from.
    pub fn key(&self) -> MatchKey {
        self.key
    }

    /// The index of each move chosen so far.
    pub fn choices(&self) -> &[u8] {
        &self.choices
    }

    fn dealt(rules: Rules, key: MatchKey) -> Self {
        Self {
            rules,
            key,
            scores: [0, 0],
            round: Round::new(rules, Deal::shuffled(key, 0, rules.hand_sizes([0, 0])), None),
            round_number: 0,
            options: Options::default(),
            choices: Vec::new(),
            agent_stream: key.agent_stream(),
            random: 0,
        }
    }

    fn play(&mut self, index: usize) -> Result<(), IllegalChoice> {
        let mut options = self.options;
        let option = options.nth(index).ok_or_else(|| IllegalChoice { index, moves: self.move_count() })?;
        self.choices.push(index as u8);
        self.round.take(option);
        Ok(())
    }

    /// Does all that is forced. `replaced` sees each round that gives way to a new deal.
    fn advance(&mut self, replaced: &mut impl FnMut(&Round)) {
        loop {
            if let Some(ending) = self.round.ending() {
                if let Some(side) = ending.winner() {
                    self.scores[side] += self.round.points();
                }
                if self.winner().is_some() {
                    return self.options = Options::default();
                }
                replaced(&self.round);
                self.round_number += 1;
                let hand_sizes = self.rules.hand_sizes(self.scores);
                self.round.deal_again(Deal::shuffled(self.key, self.round_number, hand_sizes));
            }
            let mut options = self.round.options();
            if options.is_a_choice() {
                self.options = options;
                // 53 bits, so that JavaScript and JSON hold it exactly.
                return self.random = self.agent_stream.next_u64() >> 11;
            }
            match options.next() {
                Some(only) => self.round.take(only),
                None => self.round.get_unstuck(),
            }
        }
    }
}

#[cfg(test)]
mod tests;
