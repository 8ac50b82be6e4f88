use std::{fs, thread, time::Duration};

use boneyard_dominoes::Rules;
use rusqlite::{Connection, TransactionBehavior};

use super::{file::Store, matches::Stored, runs::NewTournament};
use crate::tournament::{
    entrant::{Entrant, FaultCount, Identity},
    game::Game,
    record::{Fault, FaultKind, Played, Record, ThinkTime},
    settings::{RunOptions, SequentialTest, Settings},
    state::State,
};

fn settings() -> Settings {
    Settings {
        rules: Rules::BURRINHO,
        matches_per_pairing: 2,
        seed: u128::MAX.into(),
        move_time: Duration::from_millis(250),
        test: Some(SequentialTest { elo0: -1.5, elo1: 5.0, alpha: 0.01, beta: 0.1 }),
    }
}

fn new() -> NewTournament {
    let identity = Some(Identity { name: "h1".into(), version: "1".into() });
    let entrant = |name: &str| Entrant {
        name: name.into(),
        agent: "h1".into(),
        runs_gauntlet: name == "abe",
        identity: identity.clone(),
        ..Entrant::default()
    };
    NewTournament {
        settings: settings(),
        options: RunOptions { max_batch: Some(7), ..RunOptions::default() },
        entrants: vec![entrant("zoe'); DROP TABLE matches; --"), entrant("abe")],
        request_id: None,
        is_served: false,
        label: String::new(),
        league: None,
    }
}

fn record(index: u32, winner: usize, fault: Option<Fault>) -> Record {
    Record { index, key: [index as u8; 32].into(), choices: vec![0, 2, 1], winner, fault, worker: None }
}

#[tokio::test]
async fn a_match_comes_back_whole_and_counts_once() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new/folder/store.db");
    let store = Store::open(&path).unwrap();
    let (created, _lock) = store.create(new()).await.unwrap();
    let records = vec![record(0, 0, None), record(1, 1, Some(Fault::new(FaultKind::Timeout, "slow")))];
    for (records, millis) in [(&records[..1], 8), (&records, 4)] {
        let think_times = [ThinkTime::default(), ThinkTime::of_call(2, Duration::from_millis(millis))];
        store
            .add_matches(&created, 0, Played { records: records.to_vec(), think_times }, Default::default())
            .await
            .unwrap();
    }

    let store = Store::open(&path).unwrap();
    let (stored, mut entrants) = (store.tournament(created.id).await.unwrap(), new().entrants);
    entrants[0].think_time =
        ThinkTime { decisions: 4, time: Duration::from_millis(12), worst: Duration::from_millis(8) };
    entrants[0].faults = vec![FaultCount { kind: FaultKind::Timeout, count: 1, first_match: 1 }];
    assert_eq!((stored.settings, stored.options), (settings(), new().options));
    assert_eq!((&stored.entrants, &stored.state), (&entrants, &State::Complete));
    let pairing = &stored.pairings[0];
    assert_eq!((pairing.entrants, pairing.wins, pairing.forfeits), ([1, 0], [2, 0], [0, 1]));
    let found = store.matches(&stored, &[0], 0, 10).await.unwrap();
    assert_eq!(
        found.into_iter().map(|(_, stored)| stored.unwrap()).collect::<Vec<_>>(),
        (0..)
            .zip(records)
            .map(|(number, record)| Stored { number, record, worker_name: None })
            .collect::<Vec<_>>()
    );
}

#[tokio::test]
async fn of_two_moves_for_one_turn_the_first_stands() {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::open(&folder.path().join("store.db")).unwrap();
    let after = |choices: &[u8]| Game {
        id: "game".into(),
        created: std::time::UNIX_EPOCH,
        user: None,
        is_resigned: false,
        settings: Settings { test: None, ..settings() },
        person: "ann".into(),
        opponent: new().entrants.remove(1),
        choices: choices.into(),
        fault: None,
        tournament: None,
    };
    store.save_game(after(&[0]), None, None).await.unwrap();
    store.save_game(after(&[0, 1]), Some(1), None).await.unwrap();
    store.save_game(after(&[0, 2]), Some(1), Some(0)).await.unwrap();
    let stored = store.game("game".into()).await.unwrap().unwrap();
    assert_eq!((stored.choices, stored.tournament), (vec![0, 1], None));
}

#[tokio::test]
async fn a_read_holds_up_no_write() {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::open(&folder.path().join("store.db")).unwrap();
    let ((begin, begun), (end, ended)) = (tokio::sync::oneshot::channel(), std::sync::mpsc::channel());
    let read = store.read(move |connection, _| {
        let snapshot = connection.transaction_with_behavior(TransactionBehavior::Deferred)?;
        snapshot.query_row("SELECT count(*) FROM tournaments", [], |_| Ok(()))?;
        begin.send(()).unwrap();
        // The limit is there only so that a failure ends.
        Ok(ended.recv_timeout(Duration::from_secs(60)).is_ok())
    });
    let write = async {
        begun.await.unwrap();
        store.create(new()).await.unwrap();
        end.send(())
    };
    assert!(matches!(tokio::join!(read, write), (Ok(true), Ok(()))));
}

#[tokio::test]
async fn a_tournament_is_running_only_while_its_one_lock_is_held() {
    let folder = tempfile::tempdir().unwrap();
    let [ours, theirs] = [(); 2].map(|()| Store::open(&folder.path().join("store.db")).unwrap());
    let (tournament, lock) = ours.create(new()).await.unwrap();
    assert_eq!(theirs.tournament(tournament.id).await.unwrap().state, State::Running);
    assert!(theirs.claim(tournament.id).await.unwrap().is_none());
    ours.end_run(tournament.id, "enough".into(), false).await.unwrap();
    drop(lock);
    assert_eq!(
        theirs.tournament(tournament.id).await.unwrap().state,
        State::Stopped { reason: "enough".into() }
    );
    assert!(theirs.claim(tournament.id).await.unwrap().is_some());
}

#[test]
fn many_can_create_one_store_at_once() {
    for _ in 0..10 {
        let folder = tempfile::tempdir().unwrap();
        thread::scope(|scope| {
            for _ in 0..8 {
                scope.spawn(|| Store::open(&folder.path().join("store.db")).unwrap());
            }
        });
    }
}

#[test]
fn a_file_that_is_not_ours_is_refused_untouched() {
    let folder = tempfile::tempdir().unwrap();
    let [text, other, newer] = ["text", "other", "newer"].map(|name| folder.path().join(name));
    fs::write(&text, "notes that must not be lost\n".repeat(100)).unwrap();
    Connection::open(&other).unwrap().execute_batch("CREATE TABLE notes (text)").unwrap();
    drop(Store::open(&newer).unwrap());
    Connection::open(&newer).unwrap().pragma_update(None, "user_version", 99).unwrap();

    for (path, cause) in
        [(text, "not a Boneyard store"), (other, "not a Boneyard store"), (newer, "newer Boneyard")]
    {
        let before = fs::read(&path).unwrap();
        assert!(Store::open(&path).unwrap_err().to_string().contains(cause));
        assert_eq!(fs::read(&path).unwrap(), before);
    }
}
