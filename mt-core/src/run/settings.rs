//! Options from attributes, overridden by the environment.

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::time::Duration;

use crate::registry::Options;

pub(crate) const DEFAULT_CASES: u64 = 256;

/// Each variable and the option that it sets. Later ones win.
const VARIABLES: [(&str, &str); 8] = [
    ("PROPTEST_CASES", "cases"),
    ("METAMORPHIC_CASES", "cases"),
    ("METAMORPHIC_SEED", "seed"),
    ("METAMORPHIC_TIME", "time"),
    ("METAMORPHIC_STRICT", "strict"),
    ("METAMORPHIC_FORK", "fork"),
    ("METAMORPHIC_SHRINK_TIME", "shrink_time"),
    ("METAMORPHIC_PINS", "pins"),
];

#[derive(Clone, Debug)]
pub(crate) struct Settings {
    pub cases: u64,
    /// The number of cases that the attributes alone give.
    pub written_cases: u64,
    pub seed: u64,
    pub time: Option<Duration>,
    pub timeout: Option<Duration>,
    pub shrink_time: Duration,
    pub warn: bool,
    pub strict: bool,
    pub fork: bool,
    pub live: bool,
    pub repeat: u64,
    pub pass_rate: Option<f64>,
    pub max_calls: Option<u64>,
    pub allowed: Vec<&'static str>,
    pub pins: bool,
    pub record: Option<PathBuf>,
    /// Whether this is a `#[test]`, which a child process can run again by its name.
    pub is_test: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            cases: DEFAULT_CASES,
            written_cases: DEFAULT_CASES,
            seed: RandomState::new().hash_one(0),
            time: None,
            timeout: None,
            shrink_time: Duration::from_secs(10),
            warn: false,
            strict: false,
            fork: false,
            live: false,
            repeat: 1,
            pass_rate: None,
            max_calls: None,
            allowed: Vec::new(),
            pins: false,
            record: None,
            is_test: false,
        }
    }
}

impl Settings {
    pub(crate) fn apply_options(&mut self, options: Options) -> Result<(), String> {
        for &(name, value) in options {
            match name {
                "allow" => self.allowed.push(value),
                _ => self.set(name, value).map_err(|wanted| format!("`{name} = {value}` must be {wanted}"))?,
            }
        }
        self.written_cases = self.cases;
        Ok(())
    }

    pub(crate) fn apply_environment(&mut self) -> Result<(), String> {
        (self.pins, self.is_test) = (true, true);
        let variable = |name| std::env::var_os(name).filter(|value| !value.is_empty());
        self.record = variable("METAMORPHIC_RECORD").map(PathBuf::from);
        for (name, option) in VARIABLES {
            if let Some(value) = variable(name) {
                let value = value.to_string_lossy();
                self.set(option, value.trim()).map_err(|wanted| format!("{name}={value:?} must be {wanted}"))?;
            }
        }
        Ok(())
    }

    /// On a bad value, says what was wanted.
    fn set(&mut self, name: &str, value: &str) -> Result<(), &'static str> {
        let count = || value.replace('_', "").parse::<u64>().map_err(|_| "a whole number, such as 1000");
        let flag = || match value.to_ascii_lowercase().as_str() {
            "1" | "true" | "yes" | "on" => Ok(true),
            "0" | "false" | "no" | "off" => Ok(false),
            _ => Err("1 or 0"),
        };
        let span = || duration(value).ok_or("a time above zero with a unit (ms, s, m or h), such as 30s");
        match name {
            "cases" => (self.cases, self.time) = (count()?, None),
            "seed" => self.seed = seed(value).ok_or("the 16 hex digits of a replay line, or a decimal number")?,
            "time" => self.time = Some(span()?),
            "timeout" => self.timeout = Some(span()?),
            "shrink_time" => self.shrink_time = span()?,
            "warn" => self.warn = flag()?,
            "strict" => self.strict = flag()?,
            "fork" => self.fork = flag()?,
            "live" => self.live = flag()?,
            "pins" => self.pins = flag()?,
            "repeat" => self.repeat = count()?.max(1),
            "max_calls" => self.max_calls = Some(count()?),
            "pass_rate" => self.pass_rate = Some(value.parse().map_err(|_| "a share from 0 to 1")?),
            _ => {}
        }
        Ok(())
    }

    /// Whether a call is too costly, or too changeable, to be made again just to see its values.
    pub(crate) fn keeps_values(&self) -> bool {
        self.live || self.repeat > 1 || self.pass_rate.is_some() || self.max_calls.is_some()
    }
}

fn seed(text: &str) -> Option<u64> {
    match text.strip_prefix("0x") {
        Some(hex) => u64::from_str_radix(hex, 16).ok(),
        None if text.len() == 16 => u64::from_str_radix(text, 16).ok(),
        None => text.parse().ok().or_else(|| u64::from_str_radix(text, 16).ok().filter(|_| text.len() > 8)),
    }
}

/// A time such as `250ms` or `1.5h`.
pub fn duration(text: &str) -> Option<Duration> {
    let (number, unit) = text.split_at(text.find(char::is_alphabetic)?);
    let (_, seconds) =
        [("ms", 0.001), ("s", 1.0), ("m", 60.0), ("h", 3600.0)].into_iter().find(|(name, _)| *name == unit)?;
    Duration::try_from_secs_f64(number.trim().parse::<f64>().ok()? * seconds).ok().filter(|time| !time.is_zero())
}
