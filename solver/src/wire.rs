//! Conversions to and from the messages of `boneyard.solver.v1`.

mod answers;
mod proofs;
mod requests;

use boneyard_proto::solver::v1 as pb;
use tonic::Status;

pub(crate) use self::{
    answers::{advice, counts, progress, solution, verification},
    requests::{Limits, Order, Question, jumps, limits, problem},
};
use crate::{Hole, Jump, Lattice, Problem};

impl From<Hole> for pb::Hole {
    fn from(Hole { row, column }: Hole) -> Self {
        Self { row, column }
    }
}

impl From<pb::Hole> for Hole {
    fn from(pb::Hole { row, column }: pb::Hole) -> Self {
        Self { row, column }
    }
}

impl From<Jump> for pb::Jump {
    fn from(Jump { from, to }: Jump) -> Self {
        Self { from: Some(from.into()), to: Some(to.into()) }
    }
}

impl TryFrom<pb::Jump> for Jump {
    type Error = &'static str;

    fn try_from(wire: pb::Jump) -> Result<Self, &'static str> {
        let (from, to) = wire.from.zip(wire.to).ok_or("a jump needs both `from` and `to`")?;
        Ok(Self { from: from.into(), to: to.into() })
    }
}

impl From<&Problem> for pb::Problem {
    fn from(problem: &Problem) -> Self {
        let lattice = match problem.lattice() {
            Lattice::Square => pb::Lattice::Square,
            Lattice::Triangular => pb::Lattice::Triangular,
            Lattice::Diagonal => pb::Lattice::Diagonal,
        };
        Self {
            rows: problem.matrix().into_iter().map(|cells| pb::Row { cells }).collect(),
            lattice: lattice.into(),
            finish: problem.finish().map(Into::into),
            board: String::new(),
            pattern: problem.pattern().into_iter().flatten().map(Into::into).collect(),
        }
    }
}

impl TryFrom<pb::Problem> for Problem {
    type Error = Status;

    fn try_from(wire: pb::Problem) -> Result<Self, Status> {
        problem(Some(wire), "problem")
    }
}
