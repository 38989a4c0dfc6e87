//! Options from attributes, overridden by the environment.

use std::fs::File;
use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use mt_options::{CallMode, Options};

use super::outcome::Outcome;

const DEFAULT_SHRINK_TIME: Duration = Duration::from_secs(10);

/// Each variable and the option that it sets.
const VARIABLES: [(&str, &str); 8] = [
    ("METAMORPHIC_CASES", "cases"),
    ("METAMORPHIC_SEED", "seed"),
    ("METAMORPHIC_TIME", "time"),
    ("METAMORPHIC_TIMEOUT", "timeout"),
    ("METAMORPHIC_STRICT", "strict"),
    ("METAMORPHIC_FORK", "fork"),
    ("METAMORPHIC_SAMPLE", "sample"),
    ("METAMORPHIC_SHRINK_TIME", "shrink_time"),
];

#[derive(Clone, Debug)]
pub(crate) struct Settings {
    /// The options in force.
    pub options: Options,
    /// The options that the attributes alone give.
    pub written: Options,
    /// The seed where no option gives one.
    pub random_seed: u64,
    pub max_shrink_calls: Option<u64>,
    /// How many cases run at once. Unlike the option, it does not make calls costly.
    pub concurrency: u64,
    pub pins: bool,
    pub record: Option<PathBuf>,
    /// Whether this is a `#[test]`, which a child process can run again by its name.
    pub is_test: bool,
    /// Whether the run goes on behind a failure, to find those with other causes.
    pub searches_on: bool,
    /// The value of `METAMORPHIC_PIN`.
    pub given_pin: Option<String>,
    /// The first case of the block in which the last run died, from which this one forks.
    pub forks_from: Option<u64>,
    /// Is told of a case that has run for long.
    pub on_long_case: Option<fn(&Outcome)>,
    /// The file that tells the next run how far this one got.
    pub crash_note: Option<Arc<File>>,
}

/// Hands a variable's value to `read`, unless it is unset or empty.
fn with_variable(
    name: &str,
    read: &mut dyn FnMut(&str) -> Result<(), &'static str>,
) -> Result<(), String> {
    let Some(value) = std::env::var_os(name).filter(|value| !value.is_empty()) else {
        return Ok(());
    };
    let value = value.to_string_lossy();
    read(value.trim()).map_err(|wanted| format!("{name}={value:?} must be {wanted}"))
}

fn whole_number(text: &str) -> Result<u64, &'static str> {
    text.parse().map_err(|_| "a whole number, such as 1000")
}

impl Settings {
    pub(crate) fn new(options: Options) -> Self {
        Self {
            concurrency: options.concurrency.unwrap_or(1),
            written: options.clone(),
            options,
            random_seed: RandomState::new().hash_one(0),
            max_shrink_calls: None,
            pins: false,
            record: None,
            is_test: false,
            searches_on: false,
            given_pin: None,
            forks_from: None,
            on_long_case: None,
            crash_note: None,
        }
    }

    pub(crate) fn apply_environment(&mut self) -> Result<(), String> {
        self.is_test = true;
        self.pins = true;
        self.record = std::env::var_os("METAMORPHIC_RECORD")
            .filter(|folder| !folder.is_empty())
            .map(PathBuf::from);
        self.given_pin = std::env::var("METAMORPHIC_PIN")
            .ok()
            .filter(|pin| !pin.is_empty());
        self.apply_proptests_variables()?;
        for (name, option) in VARIABLES {
            with_variable(name, &mut |value| self.options.set(option, value))?;
        }
        with_variable("METAMORPHIC_CONCURRENCY", &mut |value| {
            let mut asked = Options::default();
            asked.set("concurrency", value)?;
            self.concurrency = asked.concurrency.unwrap_or(1);
            Ok(())
        })?;
        // A recording serves only a run that asks the same questions.
        if self.options.is_costly() && CallMode::current() != CallMode::Live {
            self.random_seed = 0;
        }
        with_variable("METAMORPHIC_PINS", &mut |value| {
            mt_options::flag(value).map(|on| self.pins = on)
        })
    }

    fn apply_proptests_variables(&mut self) -> Result<(), String> {
        with_variable("PROPTEST_CASES", &mut |value| {
            let mut raised = self.options.clone();
            raised.set("cases", value)?;
            // It is set for a whole project's cheap tests, and must not run up a bill.
            if !raised.is_costly()
                || (raised.cases() < self.options.cases() && self.options.time.is_none())
            {
                self.options = raised;
            }
            Ok(())
        })?;
        with_variable("PROPTEST_RNG_SEED", &mut |value| {
            whole_number(value).map(|seed| self.options.seed = Some(seed))
        })?;
        with_variable("PROPTEST_MAX_SHRINK_ITERS", &mut |value| {
            whole_number(value).map(|calls| self.max_shrink_calls = Some(calls))
        })
    }

    pub(crate) fn seed(&self) -> u64 {
        self.options.seed.unwrap_or(self.random_seed)
    }

    pub(crate) fn shrink_time(&self) -> Duration {
        self.options.shrink_time.unwrap_or(DEFAULT_SHRINK_TIME)
    }
}
