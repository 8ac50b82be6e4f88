//! Making one of a league's tournaments, and seeing it to its end.

use std::time::Duration;

use tokio::time::{sleep, timeout};
use tonic::Status;

use super::trial::entered_as;
use crate::{
    league::plan::Plan,
    service::{arena::Arena, request::TournamentRequest},
    statistics::sprt::has_run_out,
    tournament::{
        entrant::Member,
        entry::Entry,
        league::{Competitor, Content, League, LeaguePart},
        settings::{RunOptions, Settings},
        state::{State, Tournament},
    },
};

/// How often a tournament in play is looked at.
const LOOK: Duration = Duration::from_secs(3);
/// The wait for a tournament that another process has yet to let go of.
const PAUSE: Duration = Duration::from_millis(100);

/// Returns its id.
pub(super) async fn start(
    arena: &Arena,
    league: &League,
    part: LeaguePart,
    plan: &Plan<'_>,
) -> Result<u64, Status> {
    for (entry, version) in &plan.members {
        // To go on without it would spend its pairings on what may be a slip of the operator's.
        if let Content::Agent(agent) = &version.content
            && let Err(problem) = arena.finder.roster.find(agent)
        {
            return Err(Status::failed_precondition(format!(
                "the agent of the entry {:?} is missing; put it back in the roster, or retire the entry: {problem}",
                entry.name
            )));
        }
    }
    Ok(arena.start(request(league, part, plan)).await?.id)
}

/// Returns the tournament once all is played that its agents allow. What only the machine or the workers have left unplayed is an error.
pub(super) async fn play_out(arena: &Arena, league: u64, id: u64) -> Result<Tournament, Status> {
    take_over(arena, id).await?;
    if let Some(run) = arena.run_of(id) {
        let (mut played, mut was_held_up) = (matches(&arena.store.tournament(id).await?), false);
        while timeout(LOOK, run.ended.cancelled()).await.is_err() {
            let now = arena.store.tournament(id).await?;
            let has_gone_on = matches(&now) > played;
            let problem = lack_of_workers(&now).filter(|_| !has_gone_on);
            if has_gone_on || was_held_up || problem.is_some() {
                arena.store.set_league_problem(league, problem.clone()).await?;
            }
            (played, was_held_up) = (matches(&now), problem.is_some());
        }
    }
    let tournament = arena.store.tournament(id).await?;
    match &tournament.state {
        State::Stopped { reason } if !is_over(&tournament) => {
            Err(Status::unavailable(format!("tournament {id} has stopped: {reason}")))
        }
        State::Running => Err(Status::unavailable(format!("another process is running tournament {id}"))),
        _ => Ok(tournament),
    }
}

/// Returns once it is over or runs here. A command that is ending may still hold it, and so may a server's own resumption.
async fn take_over(arena: &Arena, id: u64) -> Result<(), Status> {
    let is_free = || async { arena.store.claim(id).await.map(|lock| lock.is_some()) };
    while arena.run_of(id).is_none() {
        if is_free().await? {
            if is_over(&arena.store.tournament(id).await?) {
                break;
            }
            let resumed = arena.resume(id, None).await;
            if resumed.is_ok() || is_free().await? {
                return resumed.map(drop);
            }
        }
        sleep(PAUSE).await;
    }
    Ok(())
}

fn is_over(tournament: &Tournament) -> bool {
    tournament.is_closed || has_run_out(tournament)
}

fn matches(tournament: &Tournament) -> u64 {
    tournament.pairings.iter().map(|pairing| u64::from(pairing.played())).sum()
}

/// `None` if it needs none, or one of them can play it all.
fn lack_of_workers(tournament: &Tournament) -> Option<String> {
    let mut lack = tournament.options.is_distributed.then(|| "no worker is live".to_owned())?;
    for worker in tournament.workers.iter().filter(|worker| worker.is_live) {
        lack = format!("no worker can go on; as for {:?}, {}", worker.name, worker.problem.as_ref()?);
    }
    Some(lack)
}

fn request(league: &League, part: LeaguePart, plan: &Plan) -> TournamentRequest {
    let settings = &league.settings;
    let entry = |&(entry, version): &Competitor| Entry {
        agent: entered_as(settings, &version.content),
        name: format!("{} v{}", entry.name, version.number),
        move_time: None,
        member: Some(Member { version: version.id, owner: entry.owner.clone() }),
    };
    let entries: Vec<Entry> = plan.members.iter().map(entry).collect();
    TournamentRequest {
        settings: Settings {
            rules: settings.rules,
            matches_per_pairing: settings.matches_per_pairing,
            seed: rand::random::<u128>().into(),
            move_time: settings.move_time,
            test: None,
        },
        has_chosen_seed: false,
        options: RunOptions::default(),
        gauntlet: Vec::from_iter(plan.is_gauntlet.then(|| entries[0].name.clone())),
        keep_going: true,
        request_id: None,
        label: format!("{}: {}", league.name, if part.is_final { "final" } else { &entries[0].name }),
        league: Some(part),
        entries,
    }
}
