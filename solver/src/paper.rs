//! The table of the paper that compared six searches on the English board with d4 empty.

use std::time::Duration;

use boneyard_proto::solver::v1::Algorithm;

/// One search, as the paper reports it.
pub struct Row {
    pub algorithm: Algorithm,
    pub nodes: u64,
    pub depth: Option<u32>,
    /// Absent if it found no solution in its five minutes.
    pub solved_in: Option<Duration>,
}

pub const TABLE: [Row; 6] = [
    Row {
        algorithm: Algorithm::Dfs,
        nodes: 1066,
        depth: Some(31),
        solved_in: Some(Duration::from_millis(62)),
    },
    Row { algorithm: Algorithm::Bfs, nodes: 131_505, depth: Some(9), solved_in: None },
    Row { algorithm: Algorithm::Iddfs, nodes: 145_504, depth: Some(9), solved_in: None },
    Row { algorithm: Algorithm::Bidirectional, nodes: 40_378, depth: Some(6), solved_in: None },
    Row { algorithm: Algorithm::HillClimbing, nodes: 11_196_126, depth: None, solved_in: None },
    Row { algorithm: Algorithm::Astar, nodes: 127_878, depth: Some(16), solved_in: None },
];
