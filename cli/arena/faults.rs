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
    let count = |kind| {
        let of_kind = standing.faults.iter().filter(|fault| fault.kind() == kind);
        of_kind.map(|fault| fault.count).fold(0, u64::saturating_add)
    };
    KINDS.map(|kind| (name(kind), count(kind)))
}

#[cfg(test)]
mod tests {
    use boneyard_proto::arena::v1::FaultCount;

    use super::*;

    #[test]
    fn counts_that_no_arena_could_have_do_not_overflow() {
        let fault = FaultCount { kind: FaultKind::Illegal.into(), count: u64::MAX, ..Default::default() };
        assert_eq!(
            counts(&Standing { faults: vec![fault; 2], ..Default::default() })[0],
            ("illegal", u64::MAX)
        );
    }
}
