//! What a league plays next. It follows from the store alone, so any process can go on where another stopped.

use std::collections::{HashMap, HashSet};

use crate::tournament::{
    league::{Competitor, League, LeagueEntry, Meeting, VersionState},
    limits,
};

/// How many versions are in hand at once. The further ones are only for people who have never had a turn.
const AT_ONCE: usize = 2;
const AT_ONCE_WITH_NEWCOMERS: usize = 4;

/// A tournament to make.
pub(crate) struct Plan<'a> {
    pub members: Vec<Competitor<'a>>,
    /// Whether only the first member's pairings are played.
    pub is_gauntlet: bool,
}

/// The version to take up beside those in hand, which are given by id. A person has one in hand at a time, and whoever
/// has waited longest since their last turn goes first.
pub(crate) fn next_version(league: &League, in_hand: &HashSet<u64>) -> Option<u64> {
    // An entry without an owner stands for a person of its own.
    let person =
        |entry: &LeagueEntry| entry.owner.as_ref().map(|owner| owner.to_ascii_lowercase()).ok_or(entry.id);
    let (mut last_turns, mut busy) = (HashMap::new(), HashSet::new());
    for (entry, version) in league.versions() {
        let last: &mut Option<u64> = last_turns.entry(person(entry)).or_default();
        *last = version.turn.max(*last);
        busy.extend(in_hand.contains(&version.id).then(|| person(entry)));
    }
    let free = league.pending().filter(|(entry, _)| !busy.contains(&person(entry)));
    // One that a stopped process had begun goes on first.
    let (is_waiting, last_turn, id) = free
        .map(|(entry, version)| {
            (version.state == VersionState::Waiting, last_turns[&person(entry)], version.id)
        })
        .min()?;
    let room = if is_waiting && last_turn.is_some() { AT_ONCE } else { AT_ONCE_WITH_NEWCOMERS };
    (in_hand.len() < room).then_some(id)
}

/// A gauntlet against the other entries' current versions that this one has not met; `None` once it has met all.
///
/// It also takes on those that are still playing and have met an earlier version of its entry. Otherwise a slow one would
/// have to play each new version of a busy entry, and might never reach the table.
pub(crate) fn gauntlet<'a>(
    league: &'a League,
    runner: Competitor<'a>,
    meetings: &[Meeting],
) -> Option<Plan<'a>> {
    let met = met(meetings);
    let has_met_the_entry = |(_, other): &Competitor| {
        other.state == VersionState::Playing
            && other.turn < runner.1.turn
            && runner.0.versions.iter().any(|own| met.contains(&[own.id, other.id]))
    };
    let others = league.current().chain(league.pending().filter(has_met_the_entry));
    gauntlet_of(runner, others.filter(|(entry, _)| entry.id != runner.0.id), &met)
}

/// The final, or its next part if it is too large for one tournament; `None` once all have met.
pub(crate) fn final_part<'a>(league: &'a League, meetings: &[Meeting]) -> Option<Plan<'a>> {
    let (members, met): (Vec<_>, _) = (league.current().collect(), met(meetings));
    if met.is_empty() && limits::ENTRANTS.contains(&members.len()) {
        return Some(Plan { members, is_gauntlet: false });
    }
    (0..members.len()).find_map(|at| gauntlet_of(members[at], members[at + 1..].iter().copied(), &met))
}

fn gauntlet_of<'a>(
    runner: Competitor<'a>,
    others: impl Iterator<Item = Competitor<'a>>,
    met: &HashSet<[u64; 2]>,
) -> Option<Plan<'a>> {
    let unmet = others.filter(|(_, other)| !met.contains(&[runner.1.id, other.id]));
    let members: Vec<_> = [runner].into_iter().chain(unmet).take(*limits::ENTRANTS.end()).collect();
    (members.len() > 1).then_some(Plan { members, is_gauntlet: true })
}

fn met(meetings: &[Meeting]) -> HashSet<[u64; 2]> {
    meetings.iter().flat_map(|&Meeting { versions: [a, b], .. }| [[a, b], [b, a]]).collect()
}
