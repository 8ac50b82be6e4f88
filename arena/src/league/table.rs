//! A league's ratings, which pool its results by version.

use std::collections::HashMap;

use crate::{
    statistics::{interval::Estimate, pooled::Ratings},
    tournament::league::{Competitor, League, LeagueState, Meeting},
};

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Results {
    pub elo: Option<Estimate>,
    pub wins: u64,
    pub losses: u64,
    pub forfeits: u64,
}

pub(crate) struct Row<'a> {
    pub competitor: Competitor<'a>,
    pub results: Results,
    /// Over the next.
    pub lead: Option<Estimate>,
}

/// The results of a league's gauntlets, or of its final.
pub(crate) struct Table {
    pub meetings: Vec<Meeting>,
    ratings: Ratings,
    /// By version, without their ratings.
    totals: HashMap<u64, Results>,
}

impl Table {
    /// Ratings are from the first anchor's or, while that has no result, from that of the first version that has one.
    pub fn new(league: &League, meetings: Vec<Meeting>) -> Self {
        let mut totals = HashMap::<_, Results>::new();
        for (meeting, side) in meetings.iter().flat_map(|meeting| [(meeting, 0), (meeting, 1)]) {
            let total = totals.entry(meeting.versions[side]).or_default();
            total.wins += u64::from(meeting.wins[side]);
            total.losses += u64::from(meeting.wins[1 - side]);
            total.forfeits += u64::from(meeting.forfeits[side]);
        }
        let has_played = |id: &u64| totals.get(id).is_some_and(|total| total.wins + total.losses > 0);
        let zero = league.versions().map(|(_, version)| version.id).find(has_played).unwrap_or_default();
        Self { ratings: Ratings::fit(&meetings, zero), meetings, totals }
    }

    pub fn results(&self, version: u64) -> Results {
        Results { elo: self.ratings.of(version), ..self.totals.get(&version).copied().unwrap_or_default() }
    }

    /// Strongest first, and last those without a result.
    pub fn rows<'a>(&self, competitors: impl Iterator<Item = Competitor<'a>>) -> Vec<Row<'a>> {
        let row = |competitor: Competitor<'a>| Row {
            competitor,
            results: self.results(competitor.1.id),
            lead: None,
        };
        let mut rows: Vec<_> = competitors.map(row).collect();
        let strength = |row: &Row| row.results.elo.map_or(f64::NEG_INFINITY, |elo| elo.value);
        rows.sort_by(|a, b| strength(b).total_cmp(&strength(a)));
        for next in 1..rows.len() {
            rows[next - 1].lead =
                self.ratings.lead(rows[next - 1].competitor.1.id, rows[next].competitor.1.id);
        }
        rows
    }

    /// The matches that the pending versions and any final would play, were the entries to stay as they are.
    pub fn unplayed(&self, league: &League, of_the_final: &[Meeting]) -> u64 {
        let (each, current) =
            (u64::from(league.settings.matches_per_pairing), league.current().count() as u64);
        let left = |(entry, version): Competitor| {
            let opponents = current - u64::from(entry.current().is_some() && !entry.is_retired);
            let Results { wins, losses, .. } = self.results(version.id);
            (opponents * each).saturating_sub(wins + losses)
        };
        let played = of_the_final.iter().flat_map(|meeting| meeting.wins).map(u64::from).sum();
        let in_the_final = if league.state == LeagueState::Closing {
            current * current.saturating_sub(1) / 2 * each
        } else {
            0
        };
        league.pending().map(left).sum::<u64>() + in_the_final.saturating_sub(played)
    }
}
