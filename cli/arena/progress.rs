//! Following a tournament: a bar on a terminal, and otherwise a line now and then.

use std::{
    collections::HashSet,
    time::{Duration, Instant},
};

use anyhow::Context;
use boneyard_proto::arena::v1::{PairingMember, Tournament, TournamentState};
use indicatif::{HumanDuration, ProgressBar, ProgressFinish, ProgressStyle};
use tokio::time::timeout;

use super::{Client, client::checked, report, workers};
use crate::{
    output::{self, plain},
    time,
};

const FIRST_LINE_AFTER: Duration = Duration::from_secs(5);
/// The workers that are there have joined by then.
const WORKERS_AFTER: Duration = Duration::from_secs(2);
const LINE_EVERY: Duration = Duration::from_secs(60);

pub async fn follow(client: &mut Client, first: &Tournament) -> anyhow::Result<Tournament> {
    let bar = ProgressBar::no_length()
        .with_style(ProgressStyle::with_template("{bar:20} {wide_msg}")?)
        .with_finish(ProgressFinish::AndClear);
    let (started, mut next_line) = (Instant::now(), FIRST_LINE_AFTER);
    let (mut problems, mut last_live) = (HashSet::new(), None);
    let mut now = first.clone();
    let mut updates = client.watch(first.id).await?;
    loop {
        // Without workers nothing changes, and that is what must be said.
        if let Ok(update) = timeout(Duration::from_secs(1), updates.message()).await {
            let update =
                update?.with_context(|| format!("the arena stopped reporting on tournament {}", first.id))?;
            now = checked(update.tournament)?;
        }
        if now.state() != TournamentState::Running {
            return Ok(now);
        }
        let line = line(first, &now, started.elapsed());
        for problem in workers::problems(&now).filter(|problem| problems.insert(problem.clone())) {
            bar.suspend(|| output::note(&problem));
        }
        let is_news = workers::live(&now) != last_live && started.elapsed() > WORKERS_AFTER;
        if bar.is_hidden() && (is_news || started.elapsed() > next_line) {
            last_live = workers::live(&now);
            output::note(&line);
            next_line = started.elapsed() + LINE_EVERY;
        }
        bar.set_length(report::played(&now) + left(&now));
        bar.set_position(report::played(&now));
        bar.set_message(line);
    }
}

/// `first` is the tournament as it was `elapsed` ago.
fn line(first: &Tournament, now: &Tournament, elapsed: Duration) -> String {
    let (played, left) = (report::played(now), left(now));
    let mut line = format!("Tournament {}: {played} of {} matches", now.id, played + left);
    // The pairings advance evenly, so the pace so far is that of the rest.
    let since = played.saturating_sub(report::played(first));
    let pace = since as f64 / elapsed.as_secs_f64();
    // The first matches go in small batches, and say little of that pace.
    let is_settled = elapsed >= LINE_EVERY || 4 * since >= left;
    if is_settled && let Ok(time) = Duration::try_from_secs_f64(left as f64 / pace) {
        line += &format!(
            ", {} {} left",
            if now.comparison.is_some() { "at most" } else { "about" },
            HumanDuration(time)
        );
    }
    if let Some(workers) = workers::live(now) {
        line += &format!("; {workers}");
    }
    let timed = now.standings.iter().filter(|standing| standing.mean_think_time.is_some());
    if let Some(slowest) = timed.max_by_key(|standing| time::from_wire(standing.mean_think_time)) {
        line += &format!(
            "; slowest is {}, at {} a move",
            plain(&slowest.agent),
            time::text(slowest.mean_think_time)
        );
    }
    line
}

/// The matches that this run may still play.
fn left(tournament: &Tournament) -> u64 {
    let withdrawn = tournament.standings.iter().filter(|standing| !standing.withdrawn.is_empty());
    let withdrawn: Vec<&String> = withdrawn.map(|standing| &standing.agent).collect();
    let open = tournament.pairings.iter().filter(|pairing| {
        pairing.stalled_by() == PairingMember::Unspecified
            && !withdrawn.contains(&&pairing.a)
            && !withdrawn.contains(&&pairing.b)
    });
    open.map(|pairing| u64::from(pairing.unplayed)).sum()
}

#[cfg(test)]
mod tests {
    use boneyard_proto::arena::v1::{Pairing, Standing};

    use super::*;

    #[test]
    fn progress_estimates_the_finish_from_this_run_and_names_the_slowest() {
        let standing = |agent: &str, millis, withdrawn: &str| Standing {
            agent: agent.into(),
            mean_think_time: Duration::from_millis(millis).try_into().ok(),
            withdrawn: withdrawn.into(),
            ..Standing::default()
        };
        let after = |wins_a| Tournament {
            id: 3,
            pairings: vec![
                Pairing {
                    a: "ann".into(),
                    b: "bob".into(),
                    wins_a,
                    unplayed: 1000 - wins_a,
                    ..Pairing::default()
                },
                Pairing { a: "ann".into(), b: "cy".into(), unplayed: 1000, ..Pairing::default() },
            ],
            standings: vec![standing("ann", 2, ""), standing("bob", 40, ""), standing("cy", 1, "it left")],
            ..Tournament::default()
        };
        assert_eq!(
            line(&after(400), &after(500), Duration::from_secs(60)),
            "Tournament 3: 500 of 1000 matches, about 5 minutes left; slowest is bob, at 40.0 ms a move"
        );
        let has_estimate = |played| line(&after(0), &after(played), Duration::from_secs(5)).contains("left");
        assert_eq!([16, 200].map(has_estimate), [false, true]);
    }
}
