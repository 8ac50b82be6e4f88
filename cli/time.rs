//! Lengths of time: as typed, on the wire, and as text.

use std::time::Duration;

type Wire = Option<boneyard_proto::Duration>;

const LONGEST: Duration = Duration::from_hours(366 * 24);
/// Enough for any time up to that. With more, a sum can overflow inside humantime, which then panics.
const MAX_DIGITS: usize = 12;

/// Reads a time such as `250ms` or `1h 30m`.
pub fn parse(text: &str) -> Result<Duration, String> {
    if text.matches(|symbol: char| symbol.is_ascii_digit()).count() > MAX_DIGITS {
        return Err(format!("a time has at most {MAX_DIGITS} digits"));
    }
    let time = humantime::parse_duration(text).map_err(|error| error.to_string())?;
    if time > LONGEST { Err("a time is at most a year".to_owned()) } else { Ok(time) }
}

/// For a time from [`parse`], which always fits.
pub fn to_wire(time: Option<Duration>) -> Wire {
    time?.try_into().ok()
}

pub fn from_wire(wire: Wire) -> Option<Duration> {
    boneyard_proto::std_duration(wire?)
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
