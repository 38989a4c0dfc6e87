//! The options of a relation, defined once for the macro, the runtime and the tool.
//!
//! Depend on `metamorphic-testing`: this crate has no stable interface.

mod calls;
mod check;
mod hash;
mod values;

use std::time::Duration;

pub use calls::{COMPUTED, CallMode};
pub use check::Check;
pub use hash::StableHasher;
pub use values::{duration, flag};

/// What an option's value looks like in `#[mt(…)]`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Flag,
    Count,
    CountAboveZero,
    Seed,
    Time,
    Share,
    Rate,
}

/// The options that take one plain value. [`Options::set`] reads each.
pub const PLAIN: &[(&str, Kind)] = &[
    ("warn", Kind::Flag),
    ("strict", Kind::Flag),
    ("fork", Kind::Flag),
    ("live", Kind::Flag),
    ("per_group", Kind::Flag),
    ("cases", Kind::Count),
    ("seed", Kind::Seed),
    ("repeat", Kind::CountAboveZero),
    ("max_calls", Kind::Count),
    ("time", Kind::Time),
    ("timeout", Kind::Time),
    ("shrink_time", Kind::Time),
    ("pass_rate", Kind::Share),
    ("concurrency", Kind::CountAboveZero),
    ("retry", Kind::Count),
    ("rate", Kind::Rate),
    ("sample", Kind::CountAboveZero),
];

/// What stands between the items of an option whose code may hold commas. Code has none of these.
pub const LIST_BREAK: char = '\u{1e}';

/// The number of cases where no option gives one.
pub const DEFAULT_CASES: u64 = 256;

/// Everything that attributes and the environment can say about a run.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options {
    pub cases: Option<u64>,
    pub seed: Option<u64>,
    pub time: Option<Duration>,
    pub timeout: Option<Duration>,
    pub shrink_time: Option<Duration>,
    pub repeat: Option<u64>,
    pub pass_rate: Option<f64>,
    pub max_calls: Option<u64>,
    pub concurrency: Option<u64>,
    pub retry: Option<u64>,
    /// The least time between two calls that `rate` allows.
    pub pace: Option<Duration>,
    pub sample: Option<u64>,
    pub warn: bool,
    pub strict: bool,
    pub fork: bool,
    pub live: bool,
    pub per_group: bool,
    pub ignore: bool,
    pub should_panic: bool,
    pub allowed: Vec<Check>,
    /// The source text of the tolerance, whose value only generated code knows.
    pub tolerance: Option<String>,
    /// The same for `compare`.
    pub compare: Option<String>,
    /// The source text of each negative control.
    pub catches: Vec<String>,
    /// The source text of each `example(…)`, and of each pair in a `generate(…)`.
    pub examples: Vec<String>,
    pub generators: Vec<String>,
    /// The phrases that text transformations leave alone.
    pub protected: Vec<String>,
    /// The names and values in `system(…)`.
    pub system: Vec<(String, String)>,
}

impl Options {
    /// Reads options as a descriptor, a record or a lock file lists them, outermost first.
    pub fn from_pairs<'a>(
        pairs: impl IntoIterator<Item = (&'a str, &'a str)>,
    ) -> Result<Self, String> {
        let mut options = Self::default();
        for (name, value) in pairs {
            options
                .set(name, value)
                .map_err(|wanted| format!("`{name} = {value}` must be {wanted}"))?;
        }
        Ok(options)
    }

    /// On a bad value, says what was wanted. A name from a later release is passed over.
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), &'static str> {
        match name {
            "cases" => {
                self.cases = Some(values::count(value)?);
                self.time = None;
            }
            "seed" => self.seed = Some(values::seed(value)?),
            "time" => self.time = Some(values::duration_above_zero(value)?),
            "timeout" => self.timeout = Some(values::duration_above_zero(value)?),
            "shrink_time" => self.shrink_time = Some(duration(value)?),
            "repeat" => self.repeat = Some(values::count_above_zero(value)?),
            "pass_rate" => self.pass_rate = Some(values::share(value)?),
            "max_calls" => self.max_calls = Some(values::count(value)?),
            "concurrency" => self.concurrency = Some(values::count_above_zero(value)?),
            "retry" => self.retry = Some(values::count(value)?),
            "rate" => self.pace = Some(values::pace(value)?),
            "sample" => self.sample = Some(values::count_above_zero(value)?),
            "protect" => self
                .protected
                .extend(value.split(LIST_BREAK).map(String::from)),
            "warn" => self.warn = flag(value)?,
            "strict" => self.strict = flag(value)?,
            "fork" => self.fork = flag(value)?,
            "per_group" => self.per_group = flag(value)?,
            "live" => self.live = flag(value)?,
            "ignore" => self.ignore = flag(value)?,
            "should_panic" => self.should_panic = flag(value)?,
            "allow" => self
                .allowed
                .extend(value.split(", ").filter_map(Check::named)),
            "tolerance" => self.tolerance = Some(value.into()),
            "compare" => self.compare = Some(value.into()),
            "example" => self
                .examples
                .extend(value.split(LIST_BREAK).map(String::from)),
            "generate" => self
                .generators
                .extend(value.split(LIST_BREAK).map(String::from)),
            "catches" => self.catches.extend(value.split(", ").map(String::from)),
            _ => {
                if let Some(fact) = name.strip_prefix("system.") {
                    self.system.retain(|(known, _)| known != fact);
                    self.system.push((fact.into(), value.into()));
                }
            }
        }
        Ok(())
    }

    pub fn cases(&self) -> u64 {
        self.cases.unwrap_or(DEFAULT_CASES)
    }

    pub fn repeat(&self) -> u64 {
        self.repeat.unwrap_or(1)
    }

    pub fn allows(&self, check: Check) -> bool {
        self.allowed.contains(&check)
    }

    /// Whether the test harness passes the relation over unless it is asked for.
    pub fn is_ignored(&self) -> bool {
        self.ignore || self.live
    }

    /// Whether a call is too costly, or too changeable, to be made again just to see its values.
    pub fn is_costly(&self) -> bool {
        let is_a_service =
            self.concurrency.is_some() || self.retry.is_some() || self.pace.is_some();
        self.live
            || self.repeat() > 1
            || self.pass_rate.is_some()
            || self.max_calls.is_some()
            || is_a_service
    }
}
