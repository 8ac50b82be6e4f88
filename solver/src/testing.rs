//! What this crate's tests share.

use crate::{
    Hole, Problem,
    budget::{Budget, Watch},
    memory::{Memory, Meter},
};

pub fn holes(text: &str) -> Vec<Hole> {
    text.split_whitespace().map(|hole| hole.parse().unwrap()).collect()
}

pub fn problem(board: &str, empty: &str, finish: Option<&str>) -> Problem {
    let start = Problem::named(board).unwrap().with_empty(&holes(empty)).unwrap();
    start.with_finish(finish.map(|hole| hole.parse().unwrap())).unwrap()
}

pub fn budget() -> Budget {
    limited(u64::MAX, u64::MAX)
}

pub fn limited(nodes: u64, bytes: u64) -> Budget {
    Budget::start(Watch::new(Memory { search: Meter::new(bytes), server: Meter::new(u64::MAX) }), nodes)
}
