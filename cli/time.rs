//! Moments and lengths of time: as typed, on the wire, and as text.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use boneyard_proto::Timestamp;
use jiff::{Zoned, civil::DateTime, tz::TimeZone};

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

/// Reads a moment, or a length of time from now. One without an offset or a zone is in this machine's zone.
pub fn parse_moment(text: &str) -> Result<Timestamp, String> {
    let text = text.trim();
    if let Ok(length) = parse(text) {
        return Ok((SystemTime::now() + length).into());
    }
    // A date alone could mean its start or its end.
    if !text.contains(':') {
        return Err(
            "write a date with a time of day, such as 2027-03-01T17:00, or a length of time, such as 14d"
                .to_owned(),
        );
    }
    let moment = match text.parse::<jiff::Timestamp>() {
        _ if text.contains('[') => text.parse::<Zoned>().map(|zoned| zoned.timestamp()),
        Ok(moment) => Ok(moment),
        Err(_) => text.parse::<DateTime>().and_then(|local| TimeZone::system().to_timestamp(local)),
    };
    let moment = moment.map_err(|error| format!("{error}; write a time such as 2027-03-01T17:00-05:00"))?;
    Ok(SystemTime::from(moment).into())
}

/// As RFC 3339 in UTC.
pub fn moment(wire: Option<Timestamp>) -> Option<String> {
    // humantime writes only the years 1970 to 9999.
    let time = wire.filter(|time| (0..253_402_300_800).contains(&time.seconds))?;
    // Its nanoseconds could be any number, and so take it out of those years.
    let time = UNIX_EPOCH + Duration::from_secs(time.seconds as u64);
    Some(humantime::format_rfc3339_seconds(time).to_string())
}
