//! Jobs and their results, to and from the queue's messages. Neither side takes the other's word.

use std::{ops::RangeInclusive, time::Duration};

use boneyard_dominoes::{Match, MatchKey, Rules};
use boneyard_proto::{arena::v1 as arena, queue::v1 as pb, status::shortened, std_duration};
use prost::Message;

use crate::{
    run::referee::Job,
    tournament::{
        entry::Entry,
        limits,
        record::{Fault, FaultKind, Played, Record, Streaks, ThinkTime, winner},
        settings::RunOptions,
    },
};

/// What a worker must know of a run.
pub(super) struct RunSettings {
    pub rules: Rules,
    pub move_time: Duration,
    pub options: RunOptions,
    pub entries: Vec<Entry>,
}

/// They are held to the limits of a caller's request.
pub(super) fn run_settings(wire: pb::RunSettings) -> Result<RunSettings, String> {
    let time = |wire: Option<_>, allowed: RangeInclusive<_>| {
        wire.and_then(std_duration).filter(|time| allowed.contains(time))
    };
    let rules = wire.rules.parse().map_err(shortened)?;
    let arena::RunOptions { max_batch, withdraw_after, .. } = wire.options.unwrap_or_default();
    let is_bounded = max_batch <= limits::BATCH
        && limits::ENTRANTS.contains(&wire.entries.len())
        && wire.entries.iter().all(|entry| entry.name.len() <= limits::NAME_BYTES);
    match (time(wire.move_time, limits::MOVE_TIME), time(withdraw_after, limits::WITHDRAW_AFTER)) {
        (Some(move_time), withdraw_after @ Some(_)) if is_bounded => {
            let max_batch = Some(max_batch).filter(|&size| size > 0);
            let options = RunOptions { max_batch, withdraw_after, ..RunOptions::default() };
            let entries = wire.entries.into_iter().map(Entry::try_from).collect::<Result<_, _>>();
            Ok(RunSettings { rules, move_time, options, entries: entries.map_err(|(_, problem)| problem)? })
        }
        _ => Err("the run's settings are past the limits of a tournament".to_owned()),
    }
}

pub(super) fn ticket(job_id: u64, entrants: [usize; 2]) -> pb::Ticket {
    pb::Ticket { job_id, entrants: entrants.map(|entrant| entrant as u32).into() }
}

/// `None` if the ticket is malformed.
pub(super) fn entrants(ticket: &pb::Ticket) -> Option<[usize; 2]> {
    Some(<[u32; 2]>::try_from(ticket.entrants.as_slice()).ok()?.map(|entrant| entrant as usize))
}

pub(super) fn job_message(job: &Job) -> pb::Job {
    pb::Job {
        first_index: job.first_index,
        keys: job.keys.iter().map(|&key| <[u8; 32]>::from(key).into()).collect(),
    }
}

/// `None` if the message is malformed.
pub(super) fn job(wire: &pb::Job, rules: Rules) -> Option<Job> {
    let key = |bytes: &Vec<u8>| <[u8; 32]>::try_from(bytes.as_slice()).ok().map(MatchKey::from);
    let job =
        Job { rules, first_index: wire.first_index, keys: wire.keys.iter().map(key).collect::<Option<_>>()? };
    let is_bounded =
        job.first_index < *limits::MATCHES_PER_PAIRING.end() && job.keys.len() <= limits::BATCH as usize;
    is_bounded.then_some(job)
}

pub(super) fn outcome(job_id: u64, Played { records, think_times }: Played) -> pb::JobOutcome {
    let played = |Record { choices, fault, .. }| {
        let (kind, detail) =
            fault.map(|fault: Fault| (arena::FaultKind::from(fault.kind), fault.detail)).unzip();
        pb::PlayedMatch {
            choices,
            fault_kind: kind.unwrap_or_default().into(),
            fault_detail: detail.unwrap_or_default(),
        }
    };
    let time = |think_time: ThinkTime| pb::ThinkTime {
        decisions: think_time.decisions as u32,
        total: think_time.time.try_into().ok(),
        worst: think_time.worst.try_into().ok(),
    };
    pb::JobOutcome {
        job_id,
        matches: records.into_iter().map(played).collect(),
        think_times: think_times.map(time).into(),
        ..Default::default()
    }
}

/// Makes an outcome at least `excess` bytes shorter, by leaving out its last matches.
pub(super) fn cut(outcome: &mut pb::JobOutcome, excess: usize) {
    let size = outcome.encoded_len().saturating_sub(excess);
    outcome.is_cut = true;
    let mut excess = outcome.encoded_len() - size;
    while excess > 0
        && let Some(last) = outcome.matches.pop()
    {
        excess = excess.saturating_sub(last.encoded_len());
    }
}

/// Plays every returned match again from its key. The winners are those that this finds. Think times are
/// held to what fits in the job's `age`, or their sums could overflow the store's integers.
pub(super) fn replayed(
    job: &Job,
    outcome: pb::JobOutcome,
    worker: u64,
    age: Duration,
) -> Result<Played, String> {
    let (count, mut records, mut streaks) = (outcome.matches.len(), Vec::new(), Streaks::default());
    for ((index, &key), played) in (job.first_index..).zip(&job.keys).zip(outcome.matches) {
        let record = record(job.rules, index, key, played)
            .map_err(|problem| format!("the match of index {index} does not replay: {problem}"))?;
        streaks.add(&record);
        records.push(Record { worker: Some(worker), ..record });
    }
    let may_be_short = outcome.is_cut && count > 0 || streaks.stalled_by().is_some();
    if count > job.keys.len() || count < job.keys.len() && !may_be_short {
        return Err(format!("it returned {count} matches of a job of {}", job.keys.len()));
    }
    let time = |time: Option<boneyard_proto::Duration>, calls_at_once: usize| {
        time.and_then(std_duration).unwrap_or_default().min(age.saturating_mul(calls_at_once as u32))
    };
    let think_times = [0, 1].map(|side| {
        let pb::ThinkTime { decisions, total, worst } =
            outcome.think_times.get(side).copied().unwrap_or_default();
        ThinkTime {
            decisions: decisions.into(),
            time: time(total, *limits::REPLICAS.end()),
            worst: time(worst, 1),
        }
    });
    Ok(Played { records, think_times })
}

fn record(rules: Rules, index: u32, key: MatchKey, played: pb::PlayedMatch) -> Result<Record, String> {
    let mut game = Match::new(rules, key);
    played
        .choices
        .iter()
        .try_for_each(|&choice| game.choose(choice.into()))
        .map_err(|error| error.to_string())?;
    let kind = FaultKind::ALL.into_iter().find(|&kind| arena::FaultKind::from(kind) == played.fault_kind());
    let fault = kind.map(|kind| Fault::new(kind, played.fault_detail));
    let problem =
        if fault.is_some() { "it has a forfeit after its end" } else { "its choices end before it does" };
    let winner = winner(&game, fault.as_ref()).ok_or(problem)?;
    Ok(Record { index, key, choices: played.choices, winner, fault, worker: None })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_legal_matches_are_taken() {
        let job = Job { rules: Rules::BURRINHO, first_index: 7, keys: vec![[1; 32].into(); 2] };
        let mut game = Match::new(job.rules, job.keys[0]);
        while game.choose(0).is_ok() {}
        let whole = pb::PlayedMatch { choices: game.choices().to_vec(), ..Default::default() };
        let take =
            |matches| replayed(&job, pb::JobOutcome { matches, ..Default::default() }, 1, Duration::ZERO);
        assert_eq!(take(vec![whole.clone(); 2]).unwrap().records[1].winner, game.winner().unwrap());

        let with = |choices: &[u8]| {
            vec![whole.clone(), pb::PlayedMatch { choices: choices.into(), ..whole.clone() }]
        };
        let forfeit = pb::PlayedMatch { fault_kind: arena::FaultKind::Crash.into(), ..whole.clone() };
        for (matches, cause) in [
            (with(&[99]), "index 8 does not replay: chose move 99"),
            (with(&[0]), "its choices end before it does"),
            (with(&[game.choices(), &[0]].concat()), "there are 0 legal moves"),
            (vec![forfeit; 2], "a forfeit after its end"),
            (vec![whole.clone()], "returned 1 matches of a job of 2"),
            (vec![whole.clone(); 3], "returned 3 matches"),
        ] {
            assert!(take(matches).unwrap_err().contains(cause), "{cause}");
        }
    }

    #[test]
    fn an_outcome_that_is_cut_loses_the_bytes_and_is_taken_as_far_as_it_goes() {
        let job = Job { rules: Rules::JAMAICAN, first_index: 0, keys: vec![[1; 32].into(); 3] };
        let mut game = Match::new(job.rules, job.keys[0]);
        while game.choose(0).is_ok() {}
        let one = pb::PlayedMatch { choices: game.choices().to_vec(), ..Default::default() };
        let whole = pb::JobOutcome { matches: vec![one.clone(); 3], ..Default::default() };
        for (excess, kept) in [(1, 2), (one.encoded_len(), 1), (whole.encoded_len(), 0)] {
            let mut outcome = whole.clone();
            cut(&mut outcome, excess);
            assert!(kept == 0 || outcome.encoded_len() + excess <= whole.encoded_len());
            let taken = replayed(&job, outcome, 1, Duration::ZERO).ok().map(|played| played.records.len());
            // With no match at all, the job would be handed out again for ever.
            assert_eq!(taken, Some(kept).filter(|&kept| kept > 0));
        }
    }

    #[test]
    fn no_call_is_longer_than_its_job_is_old() {
        let ages = Some(boneyard_proto::Duration { seconds: i64::MAX, nanos: 0 });
        let think_times = vec![pb::ThinkTime { decisions: 1, total: ages, worst: ages }];
        let job = Job { rules: Rules::BURRINHO, first_index: 0, keys: Vec::new() };
        let outcome = pb::JobOutcome { think_times, ..Default::default() };
        let [taken, _] = replayed(&job, outcome, 1, Duration::from_secs(1)).unwrap().think_times;
        assert_eq!((taken.worst.as_secs(), taken.time.as_secs()), (1, 64));
    }
}
