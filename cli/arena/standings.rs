//! The standings as a table.

use boneyard_proto::arena::v1::{Estimate, Standing, Tournament};

use super::faults;
use crate::{
    output::{plain, table},
    time,
};

/// Whether it is surely stronger than the next in the standings. `None` if no next has a rating.
pub fn is_told_apart(standing: &Standing) -> Option<bool> {
    standing.lead.map(|lead| lead.low > 0.0)
}

/// A rating, and its interval.
pub fn signed_elo(Estimate { value, low, high }: Estimate) -> (String, String) {
    let signed = |elo: f64| format!("{:+}", elo.round() as i64);
    (signed(value), format!("{} to {}", signed(low), signed(high)))
}

pub fn paragraph(tournament: &Tournament) -> String {
    let rows = tournament.standings.iter().zip(1..).map(|(standing, rank)| {
        let (elo, interval) = standing.elo.map(signed_elo).unzip();
        let faults =
            standing.faults.iter().map(|fault| format!("{} {}", fault.count, faults::name(fault.kind())));
        vec![
            if elo.is_some() { rank.to_string() } else { "-".to_owned() },
            if is_told_apart(standing) == Some(false) { "≈" } else { "" }.to_owned(),
            plain(&standing.agent),
            elo.unwrap_or_default(),
            interval.unwrap_or("no results".to_owned()),
            standing.wins.to_string(),
            standing.losses.to_string(),
            time::text(standing.mean_think_time),
            time::text(standing.worst_think_time),
            faults.collect::<Vec<_>>().join(", "),
        ]
    });
    let header = ["#", "", "agent", "Elo", "95% interval", "won", "lost", "mean think", "worst", "faults"];
    let mut text = table(header, [0, 3, 4, 5, 6, 7, 8], rows);
    if tournament.standings.iter().any(|standing| is_told_apart(standing) == Some(false)) {
        text += "\n≈ is not yet told apart from the next below it.";
    }
    text
}
