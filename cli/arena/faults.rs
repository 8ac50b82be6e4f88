//! The kinds of fault, as tables, CSV and JSON name and count them.

use boneyard_proto::arena::v1::{FaultKind, Standing};

const KINDS: [FaultKind; 4] = [FaultKind::Illegal, FaultKind::Error, FaultKind::Timeout, FaultKind::Crash];

pub fn name(kind: FaultKind) -> &'static str {
    match kind {
        FaultKind::Illegal => "illegal",
        FaultKind::Error => "error",
        FaultKind::Timeout => "timeout",
        FaultKind::Crash => "crash",
        FaultKind::Unspecified => "unknown",
    }
}

/// The agent's forfeits of every kind, also of those that it never had.
pub fn counts(standing: &Standing) -> [(&'static str, u64); 4] {
    let count =
        |kind| standing.faults.iter().filter(|fault| fault.kind() == kind).map(|fault| fault.count).sum();
    KINDS.map(|kind| (name(kind), count(kind)))
}
