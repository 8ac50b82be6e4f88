//! Putting results into messages.

use boneyard_proto::solver::v1 as pb;

use super::{proofs::proof, requests::Order};
use crate::{
    Hole, Jump, Problem,
    bits::Bits,
    budget::{Report, Watch},
    count::Count,
    hint::Hint,
    proof::Verdict,
    search::Algorithm,
    stop::Stop,
    tally::Tally,
};

pub(crate) fn solution(order: &Order, ended: Result<Verdict, Stop>, watch: &Watch) -> pb::SolveResponse {
    let (problem, report) = (&order.problem, watch.report());
    let mut statistics = statistics(&report, watch);
    let (algorithm, stop) = (order.method.algorithm, ended.as_ref().err().copied());
    let wants_best =
        matches!(algorithm, Algorithm::FewestMoves | Algorithm::FewestPegs | Algorithm::MostPegs);
    let (status, jumps, why_not) = match ended {
        Ok(Verdict::Solved(jumps)) => (pb::SearchStatus::Solved, jumps, None),
        Ok(Verdict::Unsolvable(why_not)) => (pb::SearchStatus::Unsolvable, report.line, Some(why_not)),
        Err(_) if will_do(order, &report.line) => (pb::SearchStatus::Solved, report.line, None),
        Err(stop) => (stop.into(), report.line, None),
    };
    // A solution found from the far end lies deeper than the search forwards has looked.
    statistics.depth = statistics.depth.max(jumps.len() as u32);
    pb::SolveResponse {
        status: status.into(),
        moves: Jump::moves(&jumps).count() as u32,
        pegs_left: (problem.pegs.count() - jumps.len()) as u32,
        jumps: jumps.into_iter().map(Into::into).collect(),
        proof: why_not.map(|why_not| proof(problem, &why_not)),
        statistics: Some(statistics),
        optimal: wants_best && status == pb::SearchStatus::Solved && stop.is_none(),
        stopped_by: stop.map_or(pb::SearchStatus::Unspecified, Into::into).into(),
    }
}

/// Whether a line is of the kind of which the order wants the best.
fn will_do(order: &Order, line: &[Jump]) -> bool {
    let end = line.iter().try_fold(order.problem.clone(), |now, &jump| now.after(jump));
    end.is_ok_and(|end| match order.method.algorithm {
        Algorithm::FewestMoves => end.is_solved(),
        Algorithm::FewestPegs | Algorithm::MostPegs => end.children().is_empty(),
        _ => false,
    })
}

pub(crate) fn counts(problem: &Problem, ended: Result<Count, Stop>, watch: &Watch) -> pb::CountResponse {
    let statistics = Some(statistics(&watch.report(), watch));
    let Count { all, by_depth } = match ended {
        Ok(count) => count,
        Err(stop) => {
            return pb::CountResponse {
                status: pb::SearchStatus::from(stop).into(),
                statistics,
                ..Default::default()
            };
        }
    };
    let row = |(depth, tally): (usize, Tally)| pb::CountRow {
        pegs: (problem.pegs.count() - depth) as u32,
        total: tally.total.to_string(),
        distinct: tally.distinct.to_string(),
    };
    pb::CountResponse {
        status: pb::SearchStatus::Counted.into(),
        total: all.total.to_string(),
        distinct: all.distinct.to_string(),
        by_pegs: by_depth.into_iter().enumerate().map(row).collect(),
        statistics,
    }
}

pub(crate) fn progress(problem: &Problem, watch: &Watch) -> pb::Progress {
    let report = watch.report();
    let pegs_left = (problem.pegs.count() - report.line.len()) as u32;
    let moves = Jump::moves(&report.line).count() as u32;
    pb::Progress { statistics: Some(statistics(&report, watch)), pegs_left, moves }
}

pub(crate) fn advice(hint: &Hint, stop: Option<Stop>, watch: &Watch) -> pb::HintResponse {
    let advice = hint.advice().clone();
    let [winning, losing, unknown] =
        [Some(true), Some(false), None].map(|wins| advice.with(wins).map(pb::Jump::from).collect::<Vec<_>>());
    let status = if hint.problem.is_solved() || !winning.is_empty() {
        pb::SearchStatus::Solved
    } else {
        stop.filter(|_| advice.proof.is_none()).map_or(pb::SearchStatus::Unsolvable, Into::into)
    };
    pb::HintResponse {
        status: status.into(),
        best: advice.best().map(Into::into),
        winning,
        losing,
        unknown,
        proof: advice.proof.map(|why_not| proof(&hint.problem, &why_not)),
        statistics: Some(pb::Statistics {
            depth: 0,
            levels: Vec::new(),
            ..statistics(&watch.report(), watch)
        }),
    }
}

pub(crate) fn verification(mut problem: Problem, jumps: &[Jump]) -> pb::VerifyResponse {
    let mut illegal = None;
    for (index, &jump) in jumps.iter().enumerate() {
        match problem.after(jump) {
            Ok(next) => problem = next,
            Err(error) => {
                illegal = Some((index, format!("jump {}, {jump}, is not legal: {error}", index + 1)));
                break;
            }
        }
    }
    let bad_jump = illegal.as_ref().map(|&(index, _)| index);
    let pegs = problem.pegs();
    let reason = match (illegal, &pegs[..], problem.finish()) {
        (Some((_, reason)), ..) => reason,
        _ if let Some(pattern) = problem.pattern() => difference(&pegs, &pattern),
        (None, [last], Some(finish)) if *last != finish => {
            format!("the last peg is on {last}, not on {finish}")
        }
        (None, [_], _) => String::new(),
        (None, ..) => format!("every jump is legal, but {} pegs are left", pegs.len()),
    };
    pb::VerifyResponse {
        solved: reason.is_empty(),
        bad_jump: bad_jump.map(|index| index as u32),
        reason,
        moves: Jump::moves(&jumps[..bad_jump.unwrap_or(jumps.len())]).count() as u32,
        pegs_left: pegs.len() as u32,
    }
}

/// Empty if there is none.
fn difference(pegs: &[Hole], pattern: &[Hole]) -> String {
    let outside = |holes: &[Hole], others: &[Hole]| {
        let holes = holes.iter().filter(|hole| !others.contains(hole));
        holes.map(Hole::to_string).collect::<Vec<_>>().join(" ")
    };
    let faults = [("has no peg on", outside(pegs, pattern)), ("needs a peg on", outside(pattern, pegs))];
    let faults =
        faults.iter().filter(|(_, holes)| !holes.is_empty()).map(|(fault, holes)| format!("{fault} {holes}"));
    match faults.collect::<Vec<_>>().join(", and ") {
        none if none.is_empty() => none,
        faults => format!("every jump is legal, but the finish {faults}"),
    }
}

fn statistics(report: &Report, watch: &Watch) -> pb::Statistics {
    let levels = report.levels.iter();
    pb::Statistics {
        nodes: report.nodes,
        depth: report.levels.len().saturating_sub(1) as u32,
        elapsed: watch.elapsed().try_into().ok(),
        memory_bytes: watch.memory.search.peak(),
        memory_needed_bytes: report.enough_memory.unwrap_or(watch.memory.search.wanted()),
        is_memory_needed_enough: report.enough_memory.is_some(),
        levels: levels
            .map(|level| pb::Level { nodes: level.nodes, expanded: level.expanded, jumps: level.jumps })
            .collect(),
    }
}

impl From<Stop> for pb::SearchStatus {
    fn from(stop: Stop) -> Self {
        match stop {
            Stop::Told => Self::Deadline,
            Stop::Memory => Self::Memory,
            Stop::MaxNodes => Self::MaxNodes,
            Stop::GaveUp => Self::GaveUp,
            Stop::Overflow => Self::Overflow,
        }
    }
}
