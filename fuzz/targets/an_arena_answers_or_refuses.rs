//! The bytes are read as each of the arena's requests. It has a released store and an empty roster, so it starts
//! and dials nothing.
#![no_main]

use std::{fs, sync::LazyLock};

use boneyard_arena::{Arena, Roster, Store};
use boneyard_fuzz::{answer, block_on};
use boneyard_proto::arena::v1::arena_service_server::ArenaService;
use prost::Message;
use tempfile::TempDir;
use tonic::Request;

static ARENA: LazyLock<(Arena, TempDir)> = LazyLock::new(|| {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("store.db");
    fs::write(&path, include_bytes!("../../tests/released/1/store.db")).unwrap();
    (Arena::new(Store::open(&path).unwrap(), Roster::default()), folder)
});

macro_rules! call_each {
    ($bytes:ident: $($method:ident)*) => {
        $(if let Ok(request) = Message::decode($bytes) {
            answer(block_on(ARENA.0.$method(Request::new(request))));
        })*
    };
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    call_each!(bytes:
        create_tournament resume_tournament get_tournament list_tournaments cancel_tournament list_matches get_match
        create_game get_game play_move
    );
});
