//! Checking requests. Each function takes the path of its field, to name it in a refusal.

use std::time::Duration;

use boneyard_proto::{solver::v1 as pb, status::invalid, std_duration};
use tonic::Status;

use crate::{
    BadProblem, Jump, Lattice, Problem,
    count::Kind,
    search::{Algorithm, Method},
};

pub(crate) struct Limits {
    pub deadline: Option<Duration>,
    pub nodes: u64,
    pub bytes: u64,
    pub threads: u64,
}

/// A request to solve, checked.
pub(crate) struct Order {
    pub problem: Problem,
    pub method: Method,
    pub limits: Limits,
}

impl Order {
    pub fn read(request: pb::SolveRequest, prefix: &str) -> Result<Self, Status> {
        let aims = [
            (request.fewest_moves, Algorithm::FewestMoves, "fewest_moves"),
            (request.fewest_pegs, Algorithm::FewestPegs, "fewest_pegs"),
            (request.most_pegs, Algorithm::MostPegs, "most_pegs"),
        ];
        let mut aims = aims.into_iter().filter_map(|(is_set, aim, field)| is_set.then_some((aim, field)));
        let aim = aims.next();
        if let Some(((_, first), (_, second))) = aim.zip(aims.next()) {
            return Err(invalid(
                format_args!("{prefix}{second}"),
                format_args!("it cannot go with `{first}`"),
            ));
        }
        let algorithm = match known(request.algorithm, &format!("{prefix}algorithm"))? {
            pb::Algorithm::Unspecified | pb::Algorithm::Auto => aim.map_or(Algorithm::Auto, |(aim, _)| aim),
            _ if let Some((_, field)) = aim => {
                let why = format!("only auto can find the {}", field.replace('_', " "));
                return Err(invalid(format_args!("{prefix}algorithm"), why));
            }
            pb::Algorithm::Dfs => Algorithm::DepthFirst,
            pb::Algorithm::Bfs => Algorithm::BreadthFirst,
            pb::Algorithm::Iddfs => Algorithm::IterativeDeepening,
            pb::Algorithm::Bidirectional => Algorithm::Bidirectional,
            pb::Algorithm::HillClimbing => Algorithm::HillClimbing,
            pb::Algorithm::Astar => Algorithm::AStar,
        };
        let heuristic: pb::Heuristic = known(request.heuristic, &format!("{prefix}heuristic"))?;
        let field = format!("{prefix}problem");
        let has_finish =
            request.problem.as_ref().is_some_and(|wire| wire.finish.is_some() || !wire.pattern.is_empty());
        let mut problem = problem(request.problem, &field)?;
        if request.fewest_pegs || request.most_pegs {
            if has_finish {
                return Err(invalid(
                    field,
                    "the fewest or the most pegs may be left anywhere, so give no finish",
                ));
            }
            problem = problem.with_finish(None).map_err(|error| refusal(&field, &error))?;
        }
        Ok(Self {
            problem,
            method: Method {
                algorithm,
                symmetry: request.symmetry,
                compact: heuristic == pb::Heuristic::Compact,
            },
            limits: limits(request.limits, &format!("{prefix}limits"))?,
        })
    }
}

/// A request to count, checked.
pub(crate) struct Question {
    pub problem: Problem,
    pub kind: Kind,
    pub limits: Limits,
}

impl Question {
    pub fn read(request: pb::CountRequest, prefix: &str) -> Result<Self, Status> {
        let field = format!("{prefix}kind");
        let kind = match known(request.kind, &field)? {
            pb::CountKind::Unspecified => return Err(invalid(field, "say what to count")),
            pb::CountKind::Reachable => Kind::Reachable,
            pb::CountKind::Winning => Kind::Winning,
            pb::CountKind::Solutions => Kind::Solutions,
        };
        let problem = problem(request.problem, &format!("{prefix}problem"))?;
        Ok(Self { problem, kind, limits: limits(request.limits, &format!("{prefix}limits"))? })
    }
}

pub(crate) fn problem(wire: Option<pb::Problem>, field: &str) -> Result<Problem, Status> {
    let wire = wire.unwrap_or_default();
    let lattice = match known(wire.lattice, &format!("{field}.lattice"))? {
        pb::Lattice::Unspecified => None,
        pb::Lattice::Square => Some(Lattice::Square),
        pb::Lattice::Triangular => Some(Lattice::Triangular),
        pb::Lattice::Diagonal => Some(Lattice::Diagonal),
    };
    let start = match (wire.board.as_str(), wire.rows.is_empty()) {
        ("", true) => return Err(invalid(field, "give a position as `rows`, or name one as `board`")),
        ("", false) => {
            let rows: Vec<_> = wire.rows.into_iter().map(|row| row.cells).collect();
            Problem::from_matrix(&rows, lattice.unwrap_or(Lattice::Square))
                .map_err(|error| refusal(field, &error))?
        }
        (name, true) => match Problem::named(name) {
            Ok(named) if lattice == Some(Lattice::Diagonal) => {
                named.with_diagonals().map_err(|error| refusal(field, &error))?
            }
            named => named.map_err(|error| invalid(format_args!("{field}.board"), error))?,
        },
        (_, false) => return Err(invalid(field, "give `rows` or `board`, not both")),
    };
    if lattice.is_some_and(|asked| asked != start.lattice()) {
        return Err(invalid(
            format_args!("{field}.lattice"),
            "that board has another lattice; send its `rows` instead",
        ));
    }
    let pattern: Vec<_> = wire.pattern.into_iter().map(Into::into).collect();
    match (wire.finish, pattern.is_empty()) {
        (None, true) => Ok(start),
        (Some(hole), true) => start.with_finish(Some(hole.into())).map_err(|error| refusal(field, &error)),
        (None, false) => {
            start.with_pattern(&pattern).map_err(|error| invalid(format_args!("{field}.pattern"), error))
        }
        (Some(_), false) => Err(invalid(field, "give `finish` or `pattern`, not both")),
    }
}

fn refusal(field: &str, error: &BadProblem) -> Status {
    let place = match error {
        BadProblem::Ragged { row, .. } => format!("rows[{row}].cells"),
        BadProblem::Cell { hole, .. } => format!("rows[{}].cells[{}]", hole.row, hole.column),
        BadProblem::Columns(_) => "rows[0].cells".to_owned(),
        BadProblem::Rows(_) | BadProblem::Holes(_) | BadProblem::NoPegs => "rows".to_owned(),
        BadProblem::OffBoard(_) | BadProblem::NoFinish | BadProblem::Twice(_) => "finish".to_owned(),
        BadProblem::NoDiagonals => "lattice".to_owned(),
    };
    invalid(format_args!("{field}.{place}"), error)
}

pub(crate) fn limits(wire: Option<pb::Limits>, field: &str) -> Result<Limits, Status> {
    let wire = wire.unwrap_or_default();
    let deadline = |wire| {
        let positive = std_duration(wire).filter(|time| !time.is_zero());
        positive
            .ok_or_else(|| invalid(format_args!("{field}.deadline"), "a deadline must be longer than zero"))
    };
    let unless_zero = |limit| if limit == 0 { u64::MAX } else { limit };
    Ok(Limits {
        deadline: wire.deadline.map(deadline).transpose()?,
        nodes: unless_zero(wire.max_nodes),
        bytes: unless_zero(wire.max_memory_bytes),
        threads: unless_zero(wire.threads.into()),
    })
}

pub(crate) fn jumps(wire: &[pb::Jump]) -> Result<Vec<Jump>, Status> {
    let jump =
        |(index, &jump)| Jump::try_from(jump).map_err(|error| invalid(format_args!("jumps[{index}]"), error));
    wire.iter().enumerate().map(jump).collect()
}

fn known<T: TryFrom<i32>>(value: i32, field: &str) -> Result<T, Status> {
    T::try_from(value)
        .map_err(|_| invalid(field, format_args!("this solver does not know the value {value}")))
}
