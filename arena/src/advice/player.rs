//! Who made a match's decisions, and what each of them lost.

use boneyard_dominoes::Rules;

use super::decision::Judged;

/// How many of a player's mistakes count as the costliest.
const COSTLIEST: usize = 3;
/// A smaller loss may be no more than the error of an adviser's sampling.
const LEAST_MISTAKE: f64 = 0.005;

/// A side; or in a person's game of four seats, the person, their partner or the other side.
pub struct Player {
    /// The agent's or the person's.
    pub name: String,
    /// In order, and never empty.
    pub seats: Vec<usize>,
}

impl Player {
    /// Those of a match between these two sides, in the order of their seats. A person has one seat, and their
    /// opponent's agent plays all the others.
    pub fn all(rules: &Rules, sides: &[String; 2], person: Option<&str>) -> Vec<Self> {
        let of_side = |side: usize| Self {
            name: sides[side].clone(),
            seats: (side..rules.seats()).step_by(2).collect(),
        };
        let mut players = vec![of_side(0), of_side(1)];
        if let Some(side) = sides.iter().position(|name| Some(name.as_str()) == person)
            && players[side].seats.len() > 1
        {
            let seats = players[side].seats.split_off(1);
            players.push(Self { name: sides[1 - side].clone(), seats });
        }
        players
    }

    /// Its own among a match's decisions, less those that the adviser declined.
    pub fn decisions<'a>(&self, all: &'a [Judged]) -> impl Iterator<Item = &'a Judged> {
        all.iter().filter(|one| self.seats.contains(&one.decision.seen.seat()) && one.chances.is_ok())
    }

    /// The sum of their losses.
    pub fn loss(&self, all: &[Judged]) -> f64 {
        self.decisions(all).filter_map(Judged::loss).fold(0.0, |sum, loss| sum + loss)
    }

    /// Its few worst mistakes, the worst first.
    pub fn costliest<'a>(&self, all: &'a [Judged]) -> Vec<&'a Judged> {
        let mut mistakes: Vec<_> =
            self.decisions(all).filter(|one| one.loss() >= Some(LEAST_MISTAKE)).collect();
        mistakes.sort_by(|a, b| a.costlier_first(b));
        mistakes.truncate(COSTLIEST);
        mistakes
    }
}
