//! A match: rounds until a side reaches the target.

use std::{hint::black_box, time::Duration};

use rand_chacha::{ChaCha8Rng, rand_core::Rng};

use crate::{Deal, MatchKey, Observation, Round, Rules};

/// A match in play. It makes forced moves, draws and passes itself, and stops at each choice.
///
/// Its rules, its key and its [`choices`](Self::choices) determine all the rest, so they are all
/// that needs storing.
#[derive(Clone, Debug)]
pub struct Match {
    key: MatchKey,
    round: Round,
    round_number: u64,
    /// The moves to choose from; 0 once the match is over.
    move_count: usize,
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
        (self.move_count > 0).then(|| self.round.turn())
    }

    /// How many moves that seat chooses from; 0 once the match is over.
    pub fn move_count(&self) -> usize {
        self.move_count
    }

    /// What the seat that must choose may know; `None` once the match is over. The time limit is
    /// passed on to the agent, and not enforced here.
    pub fn observe(&self, move_time: Duration) -> Option<Observation> {
        self.turn().map(|_| self.round.observe(move_time, self.random))
    }

    #[inline]
    pub(crate) fn observe_into(&self, seen: &mut Observation, move_time: Duration) -> Option<()> {
        self.turn().map(|_| self.round.observe_into(seen, move_time, self.random))
    }

    /// Reads a little of each part that the next choice needs. Thousands of matches do not fit the processor's cache, and
    /// this, done for several in a row, fetches their memory at once instead of piece by piece.
    #[doc(hidden)]
    pub fn prefetch(&self) {
        black_box((
            self.move_count,
            self.random,
            self.choices.last().copied(),
            self.agent_stream.get_word_pos(),
        ));
        self.round.prefetch();
    }

    /// The side that won; `None` while the match goes on.
    pub fn winner(&self) -> Option<usize> {
        self.round.match_winner()
    }

    /// The score of each side.
    pub fn scores(&self) -> [u32; 2] {
        self.round.scores()
    }

    /// The round in play, counted from 0.
    pub fn round_number(&self) -> u64 {
        self.round_number
    }

    /// The round in play, or the last one, with nothing hidden.
    pub fn round(&self) -> &Round {
        &self.round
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
            key,
            round: Round::new(rules, Deal::shuffled(&rules, key, 0, [0, 0]), None, [0, 0]),
            round_number: 0,
            move_count: 0,
            choices: Vec::new(),
            agent_stream: key.agent_stream(),
            random: 0,
        }
    }

    #[inline(always)]
    fn play(&mut self, index: usize) -> Result<(), IllegalChoice> {
        if index >= self.move_count {
            return Err(IllegalChoice { index, moves: self.move_count });
        }
        self.choices.push(index as u8);
        self.round.choose(index);
        Ok(())
    }

    /// Does all that is forced. `replaced` sees each round that gives way to a new deal.
    fn advance(&mut self, replaced: &mut impl FnMut(&Round)) {
        loop {
            self.move_count = self.round.play_forced();
            if self.move_count > 0 {
                // 53 bits, so that JavaScript and JSON hold it exactly.
                return self.random = self.agent_stream.next_u64() >> 11;
            } else if self.winner().is_some() {
                return;
            }
            replaced(&self.round);
            self.round_number += 1;
            self.round.deal_again(Deal::shuffled(
                self.round.rules(),
                self.key,
                self.round_number,
                self.scores(),
            ));
        }
    }
}

#[cfg(test)]
mod tests;
