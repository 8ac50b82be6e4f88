//! Playing the unit of work: a range of one pairing's matches.

use std::collections::VecDeque;

use boneyard_dominoes::{Match, MatchKey, Rules};

use crate::{
    agent::{
        replica::{Answer, PREFETCHED},
        replicas::Agent,
        unavailable::Unavailable,
    },
    tournament::record::{
        Fault, FaultKind, LONGEST_STREAK, Played, Record, Streaks, ThinkTime, occupant, winner,
    },
};

/// Consecutive matches of one pairing. It holds their keys and not the seed, so whoever plays it
/// learns nothing of other matches.
pub(crate) struct Job {
    pub rules: Rules,
    pub first_index: u32,
    pub keys: Vec<MatchKey>,
}

/// Why a job has no result.
#[derive(Clone, Debug)]
pub(crate) enum Unplayed {
    /// One of the pairing's two agents is gone.
    Absent { side: usize, reason: String },
    /// No machine can play it, though neither agent alone is to blame.
    Nowhere(String),
}

/// Plays all of a job's matches side by side, so that each agent gets its choices in batches.
/// `agents` are in the pairing's order. It returns early, with the matches up to that point, once
/// one agent has timed out or crashed in enough of them in a row to stop the pairing.
pub(crate) async fn play(job: Job, agents: [&Agent; 2]) -> Result<Played, Unplayed> {
    let matches = (job.first_index..).zip(job.keys);
    let mut matches: VecDeque<MatchInPlay> =
        matches.map(|(index, key)| MatchInPlay::new(index, Match::new(job.rules, key))).collect();
    let (mut played, mut streaks) = (Played::default(), Streaks::default());
    loop {
        while let Some(record) =
            matches.pop_front_if(|one| one.waits_for.is_none()).and_then(MatchInPlay::into_record)
        {
            streaks.add(&record);
            played.records.push(record);
            if streaks.stalled_by().is_some() {
                return Ok(played);
            }
        }
        if matches.is_empty() {
            return Ok(played);
        }
        // Each stall costs two time limits. After many, only the earliest matches go on, since they
        // may show that the rest need not be played.
        let stalls =
            matches.iter().filter(|one| one.fault.as_ref().is_some_and(|fault| fault.kind.is_stall()));
        let most = if stalls.count() < LONGEST_STREAK { usize::MAX } else { LONGEST_STREAK };
        let in_play = matches.iter_mut().filter(|one| one.waits_for.is_some()).take(most);
        let (first, second): (Vec<_>, Vec<_>) = in_play.partition(|one| one.waits_for == Some(0));
        let [time_a, time_b] = &mut played.think_times;
        // Both calls end even if one agent is gone, so that none is left in flight.
        let (a, b) = tokio::join!(consult(agents[0], first, time_a), consult(agents[1], second, time_b));
        for (side, consulted) in [a, b].into_iter().enumerate() {
            consulted.map_err(|gone| match gone {
                Unavailable::Agent(reason) => Unplayed::Absent { side, reason },
                Unavailable::Machine(lack) => Unplayed::Nowhere(lack),
            })?;
        }
    }
}

async fn consult(
    agent: &Agent,
    mut matches: Vec<&mut MatchInPlay>,
    think_time: &mut ThinkTime,
) -> Result<(), Unavailable> {
    let games: Vec<&Match> = matches.iter().map(|one| &*one.game).collect();
    let answers = agent.choose(&games, think_time).await?;
    let mut answers = answers.into_iter();
    for some in matches.chunks_mut(PREFETCHED) {
        some.iter().for_each(|one| one.game.prefetch());
        for one in some {
            if let Some(Some(answer)) = answers.next() {
                one.apply(answer);
            }
        }
    }
    Ok(())
}

/// One match in play.
struct MatchInPlay {
    index: u32,
    /// Which of the pairing's entrants must choose; `None` once there is a result.
    waits_for: Option<usize>,
    /// Boxed, since each step looks through all of a job's matches for those that wait.
    game: Box<Match>,
    /// The fault of the seat to move, which ends the match.
    fault: Option<Box<Fault>>,
}

impl MatchInPlay {
    fn new(index: u32, game: Match) -> Self {
        let waits_for = game.turn().map(|seat| occupant(index, seat));
        Self { index, waits_for, game: game.into(), fault: None }
    }

    fn apply(&mut self, answer: Answer) {
        let chosen = answer
            .and_then(|index| self.game.choose(index).map_err(|error| Fault::new(FaultKind::Illegal, error)));
        self.waits_for = self.game.turn().filter(|_| chosen.is_ok()).map(|seat| occupant(self.index, seat));
        self.fault = chosen.err().map(Box::new);
    }

    /// `None` while the match goes on.
    fn into_record(self) -> Option<Record> {
        Some(Record {
            index: self.index,
            key: self.game.key(),
            choices: self.game.choices().to_vec(),
            winner: winner(&self.game, self.fault.as_deref())?,
            fault: self.fault.map(|fault| *fault),
            worker: None,
        })
    }
}
