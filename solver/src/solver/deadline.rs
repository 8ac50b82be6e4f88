//! When a call must be answered.

use std::time::Duration;

use tokio::time::Instant;
use tonic::metadata::MetadataMap;

/// For a caller who states none. It is what the paper gave each search.
const DEFAULT: Duration = Duration::from_secs(300);
/// Longer ones would overflow the clock.
const LONGEST: Duration = Duration::from_secs(365 * 24 * 3600);

/// When to stop a search that starts now, for its answer to arrive in time.
pub(crate) fn stop_time(asked: Option<Duration>, metadata: &MetadataMap, cap: Duration) -> Instant {
    Instant::now() + search_time(asked, grpc_timeout(metadata), cap)
}

fn search_time(asked: Option<Duration>, grpc: Option<Duration>, cap: Duration) -> Duration {
    let limit = asked.into_iter().chain(grpc).min().unwrap_or(DEFAULT).min(cap).min(LONGEST);
    // The caller's clock started before ours, and the answer has yet to travel.
    let margin = (limit / 10).clamp(Duration::from_millis(20), Duration::from_millis(250));
    limit - margin.min(limit / 2)
}

/// tonic enforces this header on unary calls, but does not show its value.
fn grpc_timeout(metadata: &MetadataMap) -> Option<Duration> {
    let text = metadata.get("grpc-timeout")?.to_str().ok()?;
    let (number, unit) = text.split_at_checked(text.len().checked_sub(1)?)?;
    let unit = match unit {
        "H" => Duration::from_secs(3600),
        "M" => Duration::from_secs(60),
        "S" => Duration::from_secs(1),
        "m" => Duration::from_millis(1),
        "u" => Duration::from_micros(1),
        "n" => Duration::from_nanos(1),
        _ => return None,
    };
    unit.checked_mul(number.parse().ok()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_earliest_limit_applies_less_a_margin() {
        let millis = |asked: Option<u64>, grpc: Option<u64>, cap| {
            let [asked, grpc] = [asked, grpc].map(|limit| limit.map(Duration::from_millis));
            search_time(asked, grpc, Duration::from_secs(cap)).as_millis()
        };
        assert_eq!(millis(Some(1000), Some(2000), 60), 900);
        assert_eq!(millis(Some(2000), Some(1000), 60), 900);
        assert_eq!(millis(Some(10), None, 60), 5);
        assert_eq!(millis(None, None, 60), 59_750);
        assert_eq!(millis(None, None, 3600), 299_750);
        assert_eq!(millis(None, Some(600_000), 3600), 599_750);
    }

    #[test]
    fn a_grpc_timeout_is_read_in_each_unit_that_tonic_writes() {
        for timeout in [5, 500_000_000, 500_000_000_000, 500_000_000_000_000, 600_000_000_000_000_000] {
            let mut request = tonic::Request::new(());
            request.set_timeout(Duration::from_nanos(timeout));
            assert_eq!(grpc_timeout(request.metadata()), Some(Duration::from_nanos(timeout)));
        }
    }
}
