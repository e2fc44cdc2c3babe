//! Reads times and sizes as people write them, in flags and in settings.

use std::time::Duration;

use super::limits::MB;

/// Longer than any run, and short enough to add to any clock.
const LONGEST_TIME: Duration = Duration::from_secs(10 * 365 * 24 * 3600);
/// No judge allows 100 s, and many state 100 ms or more without the unit.
const AMBIGUOUS_FROM_SECONDS: f64 = 100.0;

/// `8h`, `1.5s`, `500ms`, or a bare number of seconds.
pub(crate) fn parse_duration(text: &str) -> Result<Duration, String> {
    let bare = text.parse::<f64>().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    match bare.or_else(|| humantime::parse_duration(text).ok()) {
        Some(duration) if duration.is_zero() => Err("the time must be above zero".to_owned()),
        Some(duration) => Ok(duration.min(LONGEST_TIME)),
        None => Err("expected a time such as 500ms, 2s, 5m or 8h".to_owned()),
    }
}

/// Judges state their limits in seconds or in milliseconds, so a large bare number is refused.
pub(crate) fn parse_time_limit(text: &str) -> Result<Duration, String> {
    match text.parse::<f64>() {
        Ok(AMBIGUOUS_FROM_SECONDS..) => Err(format!("add the unit: {text}ms or {text}s")),
        _ => parse_duration(text),
    }
}

/// `256M`, `256MB`, `1.5G`, `512K`, or a bare number of megabytes. The units are binary, as judges mean them.
pub(crate) fn parse_bytes(text: &str) -> Result<u64, String> {
    const KB: u64 = 1 << 10;
    const GB: u64 = 1 << 30;
    let expected = || "expected a size from 1K to 1024G, such as 256M".to_owned();
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let unit_bytes = match unit.to_ascii_uppercase().as_str() {
        "K" | "KB" | "KIB" => KB,
        "" | "M" | "MB" | "MIB" => MB,
        "G" | "GB" | "GIB" => GB,
        _ => return Err(expected()),
    };
    let number: f64 = number.trim().parse().map_err(|_| expected())?;
    let bytes = (number * unit_bytes as f64) as u64;
    if (KB..=1024 * GB).contains(&bytes) { Ok(bytes) } else { Err(expected()) }
}
