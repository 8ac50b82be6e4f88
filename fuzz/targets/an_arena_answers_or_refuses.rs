//! The bytes are read as each request of the Arena, League and User services, on a released store. Tournaments and games
//! have an empty roster, an anchor is gone before it is tried and nobody plays the leagues, so nothing is built, started or dialled.
#![no_main]

use std::sync::{
    Mutex,
    atomic::{AtomicBool, Ordering::Relaxed},
};

use boneyard_arena::{
    Access, Arena, Launch, Roster, Source, Store,
    submission::{Builds, Sandboxing},
};
use boneyard_fuzz::{answer, block_on, new_store};
use boneyard_proto::{
    Channel,
    arena::v1::{DeleteTournamentsRequest, arena_service_server::ArenaService},
    league::v1::league_service_client::LeagueServiceClient,
    user::v1::user_service_client::UserServiceClient,
};
use prost::Message;
use tempfile::TempDir;
use tonic::Request;

/// Each call finds an agent once. A new league looks for its anchor twice: to check its name, and then to start it.
static MAY_FIND: AtomicBool = AtomicBool::new(false);

struct Services {
    arena: Arena,
    leagues: LeagueServiceClient<Channel>,
    users: UserServiceClient<Channel>,
    _folder: TempDir,
}

async fn services() -> Services {
    let (path, folder) = new_store().await;
    let absent = folder.path().join("absent");
    let (store, mut anchors) = (Store::open(&path).unwrap(), Roster::default());
    let source = Source::Command(Launch::new(&absent, ["h2"]));
    anchors.set_builtins(
        move |_| {
            if MAY_FIND.swap(false, Relaxed) { Ok(source.clone()) } else { Err("gone".into()) }
        },
    );
    let builds = Builds {
        program: absent,
        folder: folder.path().join("builds"),
        sandboxing: Sandboxing::All,
        shared: Vec::new(),
        variables: Vec::new(),
    };
    let channel = Arena::new(store.clone(), anchors).with_builds(builds).channel(Access::default());
    let (leagues, users) = (LeagueServiceClient::new(channel.clone()), UserServiceClient::new(channel));
    Services { arena: Arena::new(store, Roster::default()), leagues, users, _folder: folder }
}

/// Whether any of the calls was answered.
macro_rules! call_each {
    ($service:ident, $bytes:ident: $($method:ident)*) => {
        [$(Message::decode($bytes).is_ok_and(|request| {
            MAY_FIND.store(true, Relaxed);
            answer(block_on($service.$method(Request::new(request)))).is_some()
        })),*]
        .contains(&true)
    };
}

boneyard_fuzz::mutate_by_field!();

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    static SERVICES: Mutex<Option<Services>> = Mutex::new(None);
    let mut kept = SERVICES.lock().unwrap();
    let Services { arena, leagues, users, .. } = kept.get_or_insert_with(|| block_on(services()));
    let _ = call_each!(arena, bytes:
        create_tournament resume_tournament get_tournament list_tournaments cancel_tournament list_matches get_match
        create_game get_game play_move list_games label_tournament
    );
    let _ = call_each!(users, bytes: add_user replace_token list_users remove_user);
    let _ = call_each!(leagues, bytes:
        create_league list_leagues submit add_agent get_league get_entry get_version get_log get_code retire_entry
    );
    // These end what later inputs need, so those get a new store.
    let has_ids =
        DeleteTournamentsRequest::decode(bytes).is_ok_and(|request| !request.tournament_ids.is_empty());
    let is_spent = call_each!(arena, bytes: resign_game close_tournament)
        | (call_each!(arena, bytes: delete_tournaments) && has_ids)
        | call_each!(leagues, bytes: close_league);
    kept.take_if(|_| is_spent);
});
