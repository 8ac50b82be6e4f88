//! A distributed tournament's workers, in words.

use boneyard_proto::arena::v1::{Tournament, TournamentState, Worker};

use crate::output::{indented, plain, table};

const NAMED: usize = 3;

/// For the progress line; `None` if the run is local.
pub fn live(tournament: &Tournament) -> Option<String> {
    let live = tournament.workers.iter().filter(|worker| worker.is_live);
    let mut names: Vec<String> = live.map(|worker| plain(&worker.name)).collect();
    names.sort();
    let is_running = tournament.is_distributed && tournament.state() == TournamentState::Running;
    is_running.then(|| match names.len() {
        0 => "no workers: is the broker up, and `boneyard arena worker` running with the same --nats?"
            .to_owned(),
        1 => format!("1 worker ({})", names[0]),
        count @ ..=NAMED => format!("{count} workers ({})", names.join(", ")),
        count => format!("{count} workers"),
    })
}

/// What each worker cannot do.
pub fn problems(tournament: &Tournament) -> impl Iterator<Item = String> {
    let troubled = tournament.workers.iter().filter(|worker| !worker.problem.is_empty());
    troubled.map(|Worker { name, problem, .. }| format!("Worker {}: {}", plain(name), indented(problem)))
}

/// `None` if no worker has taken part, and none is awaited.
pub fn paragraph(tournament: &Tournament) -> Option<String> {
    let row = |worker: &Worker| {
        vec![
            plain(&worker.name),
            worker.matches.to_string(),
            if worker.is_live { "live" } else { "" }.to_owned(),
        ]
    };
    if tournament.workers.is_empty() {
        return live(tournament).map(|none| format!("There are {none}"));
    }
    let table = table(["worker", "matches", ""], [1], tournament.workers.iter().map(row));
    Some(problems(tournament).fold(table, |text, line| text + "\n" + &line))
}
