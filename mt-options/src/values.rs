//! Parses the values of options. Each error says what was wanted.

use std::time::Duration;

type Parsed<T> = Result<T, &'static str>;

pub fn flag(text: &str) -> Parsed<bool> {
    match text.to_ascii_lowercase().as_str() {
        "1" | "true" | "yes" | "on" => Ok(true),
        "0" | "false" | "no" | "off" => Ok(false),
        _ => Err("1 or 0"),
    }
}

pub fn count(text: &str) -> Parsed<u64> {
    text.replace('_', "")
        .parse()
        .map_err(|_| "a whole number, such as 1000")
}

pub fn count_above_zero(text: &str) -> Parsed<u64> {
    count(text)
        .ok()
        .filter(|count| *count > 0)
        .ok_or("a whole number above zero, such as 5")
}

pub fn share(text: &str) -> Parsed<f64> {
    let is_share = |share: &f64| *share > 0.0 && *share <= 1.0;
    text.parse()
        .ok()
        .filter(is_share)
        .ok_or("a share above 0 and at most 1, such as 0.95")
}

pub fn seed(text: &str) -> Parsed<u64> {
    let hex = |digits| u64::from_str_radix(digits, 16).ok();
    let seed = match text.strip_prefix("0x") {
        Some(digits) => hex(digits),
        None if text.len() == 16 => hex(text),
        None => text
            .parse()
            .ok()
            .or_else(|| hex(text).filter(|_| text.len() > 8)),
    };
    seed.ok_or("the 16 hex digits of a replay line, or a decimal number")
}

/// A time such as `250ms` or `1.5h`.
pub fn duration(text: &str) -> Parsed<Duration> {
    const UNITS: [(&str, f64); 4] = [("ms", 0.001), ("s", 1.0), ("m", 60.0), ("h", 3600.0)];
    let in_unit = |(unit, seconds): (&str, f64)| {
        let number: f64 = text.strip_suffix(unit)?.trim().parse().ok()?;
        Duration::try_from_secs_f64(number * seconds).ok()
    };
    UNITS
        .into_iter()
        .find_map(in_unit)
        .ok_or("a time with a unit (ms, s, m or h), such as 30s")
}

pub fn duration_above_zero(text: &str) -> Parsed<Duration> {
    let time = duration(text).ok().filter(|time| !time.is_zero());
    time.ok_or("a time above zero with a unit (ms, s, m or h), such as 30s")
}

/// The time between two calls at a rate such as `500/min` or `3/10s`.
pub fn pace(text: &str) -> Parsed<Duration> {
    let parse = || {
        let (calls, period) = text.split_once('/')?;
        let period = match period.trim() {
            "s" | "sec" | "second" => "1s",
            "m" | "min" | "minute" => "1m",
            "h" | "hour" => "1h",
            other => other,
        };
        let calls = u32::try_from(count_above_zero(calls.trim()).ok()?).ok()?;
        Some(duration_above_zero(period).ok()? / calls)
    };
    parse().ok_or("a number of calls in a time, such as 500/min")
}
