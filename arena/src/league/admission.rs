//! Whether a league takes a submission, or a retirement.

use std::time::{Duration, SystemTime};

use boneyard_proto::{Timestamp, status::shortened};
use tonic::Status;

use crate::{
    store::versions::Admission,
    tournament::{
        league::{Content, League, LeagueEntry, LeagueState, VersionState},
        limits,
        user::Caller,
    },
};

const DAY: Duration = Duration::from_hours(24);

/// `namesake` is the user whom the entry is named after, if there is one. `now` is when the submission arrived.
pub(crate) fn admit(
    league: &League,
    caller: &Caller,
    (name, namesake): (&str, Option<String>),
    content: &Content,
    now: SystemTime,
) -> Result<Admission, Status> {
    let entry = league.entry(name);
    let owner = entry.map_or(namesake.or(caller.name.clone()), |entry| entry.owner.clone());
    if !caller.acts_for(owner.as_deref()) {
        return Err(Status::permission_denied(format!(
            "the entry {name:?} is not yours; choose another name with --as"
        )));
    }
    require_open(league)?;
    if let Some(closes) =
        league.settings.closes.filter(|&closes| now > closes && matches!(content, Content::Code(_)))
    {
        let [closes, now] = [closes, now].map(|time| Timestamp { nanos: 0, ..time.into() });
        return Err(Status::failed_precondition(format!(
            "it is too late: submissions closed at {closes}, and the server's clock says {now}"
        )));
    }
    if let Some(anchor) = entry.filter(|entry| entry.is_anchor) {
        // This brings back one that was retired.
        let same = anchor.current().filter(|version| version.content == *content);
        return same.map(|version| Admission::Known(version.number)).ok_or_else(|| {
            Status::failed_precondition(format!(
                "{name:?} is an anchor, which never changes; choose another name"
            ))
        });
    }
    if let Some(number) = entry.and_then(|entry| version_with(entry, content)) {
        return Ok(Admission::Known(number));
    }

    let own = || {
        league.entries.iter().filter(|entry| !caller.is_admin() && caller.acts_for(entry.owner.as_deref()))
    };
    let today = own().flat_map(|entry| &entry.versions).filter(|version| version.submitted + DAY > now);
    let for_a_new_entry = |count: usize| if entry.is_none() { count } else { 0 };
    let counts = [
        (today.count(), limits::SUBMISSIONS_A_DAY, "submissions of a player in any 24 hours"),
        (for_a_new_entry(own().count()), limits::ENTRIES_A_USER, "entries of a player"),
        (for_a_new_entry(league.entries.len()), limits::ENTRIES, "entries"),
        (entry.map_or(0, |entry| entry.versions.len()), limits::VERSIONS_AN_ENTRY, "versions of an entry"),
    ];
    match counts.into_iter().find(|(count, most, _)| count >= most) {
        Some((_, most, what)) => {
            Err(Status::resource_exhausted(format!("a league takes at most {most} {what}")))
        }
        None => Ok(Admission::New { owner }),
    }
}

/// The latest version, or the latest that may still count, if it has this code. Going back to older code makes a new one.
/// So does the code of one that was withdrawn, whose pairings are spent.
fn version_with(entry: &LeagueEntry, content: &Content) -> Option<u32> {
    let mut kept = entry.versions.iter().rev().filter(|version| version.state != VersionState::Replaced);
    let latest = kept.clone().next();
    let begun = kept.find(|version| matches!(version.state, VersionState::Playing | VersionState::Played));
    let same = latest.into_iter().chain(begun).find(|version| version.content == *content);
    same.filter(|version| !version.is_withdrawn && matches!(content, Content::Code(_)))
        .map(|version| version.number)
}

/// The id of the entry to retire.
pub(crate) fn retirable(league: &League, caller: &Caller, name: &str) -> Result<u64, Status> {
    let entry = owned(league, caller, name)?;
    // An agent that has left the roster would otherwise hold up the final for good.
    if !(league.state == LeagueState::Closing && caller.is_admin()) {
        require_open(league)?;
    }
    Ok(entry.id)
}

pub(crate) fn named<'a>(league: &'a League, name: &str) -> Result<&'a LeagueEntry, Status> {
    league.entry(name).ok_or_else(|| {
        Status::not_found(shortened(format_args!(
            "the league {:?} has no entry named {name:?}; `boneyard league show` has the names",
            league.name
        )))
    })
}

pub(crate) fn owned<'a>(league: &'a League, caller: &Caller, name: &str) -> Result<&'a LeagueEntry, Status> {
    let entry = named(league, name)?;
    let refusal = || Status::permission_denied(format!("the entry {:?} is not yours", entry.name));
    caller.acts_for(entry.owner.as_deref()).then_some(entry).ok_or_else(refusal)
}

fn require_open(league: &League) -> Result<(), Status> {
    match league.state {
        LeagueState::Open => Ok(()),
        _ => Err(Status::failed_precondition(format!("the league {:?} has been closed", league.name))),
    }
}
