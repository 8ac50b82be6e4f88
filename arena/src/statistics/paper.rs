//! The domino paper's results, and whether a tournament bears out its conclusions.
//!
//! Silva, Silva and Silva (IFPB), "Avaliação de Desempenho de Métodos Heurísticos e K-NN no Dominó".

use boneyard_proto::arena::v1::Tournament;

pub use super::interval::Estimate;
use super::interval::{difference, win_rate};

/// The paper's players. Its random player is `first` in its section 3.2 and in its authors'
/// program, and `random` in its section 4, so both take part.
pub const AGENTS: [&str; 5] = ["h1", "h2", "knn", "first", "random"];

/// The matches in each of its pairings.
pub const MATCHES: u32 = 1000;

/// Its Table 1: the wins of each row against each column, in the order H1, H2, K-NN, random.
/// Three of its pairings do not add up to 1,000.
const TABLE: [[u32; 4]; 4] = [[0, 496, 717, 683], [504, 0, 752, 740], [284, 249, 0, 502], [317, 260, 496, 0]];

/// The matches that `a` won against `b` in the paper, if they met there.
pub fn wins(a: &str, b: &str) -> Option<u32> {
    let position = |name| AGENTS.iter().position(|&player| player == name).map(|position| position.min(3));
    let (row, column) = (position(a)?, position(b)?);
    (row != column).then(|| TABLE[row][column])
}

/// One of the paper's conclusions, put to the test.
#[derive(Debug)]
pub struct Conclusion {
    /// What the paper concludes.
    pub claim: String,
    /// What the claim says is above `threshold`: a win rate, or a difference of two. `None`
    /// until its matches have been played.
    pub measured: Option<Estimate>,
    /// One half for a win rate, and 0 for a difference.
    pub threshold: f64,
}

/// What the 95% interval says of a conclusion.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// It lies wholly on the paper's side.
    Holds,
    /// It lies wholly on the other side.
    Fails,
    /// It allows both.
    Undecided,
}

impl Conclusion {
    /// Whether it holds.
    pub fn verdict(&self) -> Verdict {
        match self.measured {
            Some(measured) if measured.low > self.threshold => Verdict::Holds,
            Some(measured) if measured.high < self.threshold => Verdict::Fails,
            _ => Verdict::Undecided,
        }
    }
}

/// Tests each conclusion on a tournament of [`AGENTS`], under both readings of the random player.
pub fn conclusions(tournament: &Tournament) -> Vec<Conclusion> {
    let rate = |a: &str, b: &str| {
        tournament.pairings.iter().find_map(|pairing| match (pairing.a.as_str(), pairing.b.as_str()) {
            names if names == (a, b) => win_rate(pairing.wins_a, pairing.wins_b),
            names if names == (b, a) => win_rate(pairing.wins_b, pairing.wins_a),
            _ => None,
        })
    };
    let beats = |(a, b)| Conclusion { claim: format!("{a} beats {b}"), measured: rate(a, b), threshold: 0.5 };
    let gains_more = |baseline| Conclusion {
        claim: format!("h2 wins more against {baseline} than h1 does"),
        measured: rate("h2", baseline).zip(rate("h1", baseline)).map(|(h2, h1)| difference(h2, h1)),
        threshold: 0.0,
    };

    let mut all = Vec::new();
    all.extend(
        [("h1", "first"), ("h1", "random"), ("h2", "first"), ("h2", "random"), ("h2", "h1")].map(beats),
    );
    all.extend(["first", "random"].map(gains_more));
    all.extend([("h1", "knn"), ("h2", "knn"), ("knn", "first"), ("knn", "random")].map(beats));
    all
}

#[cfg(test)]
mod tests {
    use boneyard_proto::arena::v1::Pairing;

    use super::*;

    #[test]
    fn both_readings_of_the_random_player_share_its_column() {
        assert_eq!(
            [wins("h2", "first"), wins("h2", "random"), wins("knn", "h1")],
            [Some(740), Some(740), Some(284)]
        );
        assert_eq!([wins("first", "random"), wins("h1", "h1"), wins("h1", "heavy")], [None; 3]);
    }

    #[test]
    fn a_verdict_needs_the_whole_interval_on_one_side() {
        let results = [
            ("first", "h1", 317, 683),
            ("first", "h2", 260, 740),
            ("h1", "h2", 496, 504),
            ("knn", "random", 400, 600),
        ];
        let pairing = |(a, b, wins_a, wins_b): (&str, &str, _, _)| Pairing {
            a: a.into(),
            b: b.into(),
            wins_a,
            wins_b,
            ..Pairing::default()
        };
        let conclusions =
            conclusions(&Tournament { pairings: results.map(pairing).into(), ..Tournament::default() });
        for (claim, verdict) in [
            ("h1 beats first", Verdict::Holds),
            ("h2 beats h1", Verdict::Undecided),
            ("h2 wins more against first than h1 does", Verdict::Holds),
            ("knn beats random", Verdict::Fails),
            ("h1 beats knn", Verdict::Undecided),
        ] {
            assert_eq!(
                conclusions.iter().find(|found| found.claim == claim).unwrap().verdict(),
                verdict,
                "{claim}"
            );
        }
    }
}
