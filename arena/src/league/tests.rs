use std::{
    collections::HashSet,
    time::{Duration, SystemTime, UNIX_EPOCH},
};

use boneyard_dominoes::Rules;
use tonic::Code;

use super::{
    admission::admit,
    plan::{final_part, gauntlet, next_version},
    table::Table,
};
use crate::{
    store::versions::Admission,
    tournament::{
        league::{VersionState::*, *},
        user::{Caller, Role},
    },
};

/// Each entry is an owner and its versions' states. Version `v` of entry `e`, both from 0, has the id `100 * e + v` and the
/// hash `v`, and has had its turn in that order unless it is waiting.
fn league(entries: &[(&str, &[VersionState])]) -> League {
    let entry = |(&(owner, states), id): (&(&str, &[VersionState]), u64)| {
        let version = |(&state, at): (&VersionState, u64)| Version {
            id: 100 * id + at,
            number: at as u32 + 1,
            submitted: SystemTime::now(),
            content: Content::Code(at.to_string()),
            state,
            turn: (state != Waiting).then_some(100 * id + at),
            problem: None,
            is_withdrawn: false,
        };
        let versions = states.iter().zip(0..).map(version).collect();
        LeagueEntry {
            id,
            name: format!("e{id}"),
            owner: Some(owner.to_owned()),
            is_anchor: id == 0,
            is_retired: false,
            versions,
        }
    };
    let settings = LeagueSettings {
        rules: Rules::BURRINHO,
        matches_per_pairing: 10,
        move_time: Duration::MAX,
        agent_memory: 0,
        closes: None,
    };
    let entries = entries.iter().zip(0..).map(entry).collect();
    League {
        id: 1,
        name: "class".into(),
        created: UNIX_EPOCH,
        settings,
        state: LeagueState::Open,
        is_served: true,
        problem: None,
        entries,
    }
}

fn meeting(versions: [u64; 2], wins: [u32; 2]) -> Meeting {
    Meeting { tournament: 1, versions, wins, forfeits: [0; 2], runner: None }
}

#[test]
fn nobodys_many_submissions_keep_anothers_first_waiting() {
    let again: &[_] = &[Played, Waiting];
    let league = league(&[
        ("", &[Played]),
        ("ann", again),
        ("ann", again),
        ("bob", again),
        ("cy", again),
        ("dee", &[Waiting]),
    ]);
    let next = |in_hand: &[u64]| next_version(&league, &HashSet::from_iter(in_hand.iter().copied()));
    assert_eq!([next(&[]), next(&[500]), next(&[101, 301])], [Some(500), Some(101), Some(500)]);
    // Ann's second entry waits for her first, and only newcomers get a third turn at once.
    let league = League { entries: league.entries[..5].to_vec(), ..league.clone() };
    assert_eq!(
        [[101].into(), [101, 301].into()].map(|in_hand| next_version(&league, &in_hand)),
        [Some(301), None]
    );
}

#[test]
fn a_busy_entrys_new_versions_give_a_slow_first_version_no_more_to_play() {
    let mut league =
        league(&[("", &[Played]), ("slow", &[Playing]), ("busy", &[Played, Playing]), ("new", &[Playing])]);
    let mut meetings = vec![meeting([100, 0], [0, 0]), meeting([100, 200], [0, 0])];
    let opponents = |league: &League, id: u64, meetings: &[Meeting]| {
        let plan =
            gauntlet(league, league.versions().find(|(_, version)| version.id == id).unwrap(), meetings);
        plan.map(|plan| plan.members[1..].iter().map(|(_, version)| version.id).collect::<Vec<_>>())
    };
    assert_eq!(
        [201, 300].map(|id| opponents(&league, id, &meetings)),
        [Some(vec![0, 100]), Some(vec![0, 200])]
    );
    meetings.push(meeting([201, 100], [0, 0]));
    league.entries[2].versions[1].state = Played;
    assert_eq!(opponents(&league, 100, &meetings), None);
}

#[test]
fn a_league_too_large_for_one_tournament_still_has_every_pair_meet_once() {
    let mut entries = vec![("", &[Played][..]); 200];
    entries[199].1 = &[Played, Playing];
    let league = league(&entries);
    let (runner, mut meetings) = (league.pending().next().unwrap(), Vec::new());
    while let Some(plan) = gauntlet(&league, runner, &meetings) {
        meetings.extend(plan.members[1..].iter().map(|(_, other)| meeting([other.id, runner.1.id], [0, 0])));
    }
    assert!(meetings.iter().map(|meeting| meeting.versions[0]).eq((0..199).map(|entry| 100 * entry)));

    let mut meetings = Vec::new();
    while let Some(plan) = final_part(&league, &meetings) {
        assert!(plan.is_gauntlet && plan.members.len() <= 128);
        meetings.extend(
            plan.members[1..].iter().map(|(_, other)| meeting([plan.members[0].1.id, other.id], [0, 0])),
        );
    }
    let pairs: HashSet<_> =
        meetings.iter().map(|&Meeting { versions: [a, b], .. }| (a.min(b), a.max(b))).collect();
    assert_eq!([meetings.len(), pairs.len()], [19_900; 2]);
}

/// The expected values are from a binomial GLM in statsmodels, on the same credited draws.
#[test]
fn ratings_are_by_version_from_the_first_anchor_and_the_table_has_the_current_ones() {
    let league = league(&[("", &[Played]), ("ann", &[Played, Played, Failed]), ("bob", &[Played])]);
    let table = Table::new(
        &league,
        vec![
            meeting([101, 200], [496, 504]),
            meeting([101, 0], [717, 284]),
            meeting([200, 0], [10, 0]),
            meeting([0, 100], [502, 496]),
        ],
    );
    let rows = table.rows(league.current());
    assert_eq!(
        rows.iter().map(|row| (row.competitor.1.id, row.results.wins)).collect::<Vec<_>>(),
        [(200, 514), (101, 1213), (0, 786)]
    );
    rows[0].lead.unwrap().assert_near([4.641544, -16.801479, 26.084567]);
    rows[1].results.elo.unwrap().assert_near([163.115152, 139.300254, 186.930051]);
    rows[2].results.elo.unwrap().assert_near([0.0; 3]);
    table.results(100).elo.unwrap().assert_near([-2.088119, -23.640360, 19.464123]);
}

#[test]
fn a_submission_is_new_known_or_refused() {
    let mut league = league(&[("", &[Played]), ("ann", &[Played, Played, Failed]), ("bob", &[Failed; 50])]);
    let submit = |league: &League, user: &str, entry: (&str, Option<&str>), hash: &str| {
        let caller = Caller { name: Some(user.to_owned()), role: Role::Player };
        match admit(
            league,
            &caller,
            (entry.0, entry.1.map(str::to_owned)),
            &Content::Code(hash.into()),
            SystemTime::now(),
        ) {
            Ok(Admission::New { .. }) => Ok(None),
            Ok(Admission::Known(number)) => Ok(Some(number)),
            Err(status) => Err(status.code()),
        }
    };
    assert_eq!(
        ["2", "1", "0", "new"].map(|hash| submit(&league, "ANN", ("E1", None), hash)),
        [Ok(Some(3)), Ok(Some(2)), Ok(None), Ok(None)]
    );
    for entry in [("e0", None), ("e2", None), ("cy", Some("cy"))] {
        assert_eq!(submit(&league, "ann", entry, "new"), Err(Code::PermissionDenied));
    }
    assert_eq!(submit(&league, "bob", ("other", None), "new"), Err(Code::ResourceExhausted));
    league.entries.extend(vec![league.entries[1].clone(); 4]);
    assert_eq!(
        [("e1", None), ("sixth", None)].map(|entry| submit(&league, "ann", entry, "new")),
        [Ok(None), Err(Code::ResourceExhausted)]
    );
    league.settings.closes = Some(UNIX_EPOCH);
    assert_eq!(submit(&league, "ann", ("e1", None), "new"), Err(Code::FailedPrecondition));
}
