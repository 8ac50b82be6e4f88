//! Lengths of time: to and from the wire, and as text.

use std::time::Duration;

use crate::exit::wrong_usage;

type Wire = Option<boneyard_proto::Duration>;

pub fn to_wire(time: Option<Duration>, flag: &str) -> anyhow::Result<Wire> {
    time.map(TryInto::try_into).transpose().map_err(|_| wrong_usage(format_args!("{flag} is too long")))
}

pub fn from_wire(wire: Wire) -> Option<Duration> {
    wire?.try_into().ok()
}

pub fn millis(wire: Wire) -> Option<f64> {
    from_wire(wire).map(|time| time.as_nanos() as f64 / 1e6)
}

/// Empty if there is no time.
pub fn text(wire: Wire) -> String {
    match from_wire(wire).map(|time| time.as_secs_f64()) {
        None => String::new(),
        Some(seconds @ ..1e-3) => format!("{:.1} µs", seconds * 1e6),
        Some(seconds @ ..1.0) => format!("{:.1} ms", seconds * 1e3),
        Some(seconds) => format!("{seconds:.1} s"),
    }
}
