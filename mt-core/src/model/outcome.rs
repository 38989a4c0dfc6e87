//! The one value that a run produces, and that every report is made from.

use std::collections::BTreeMap;
use std::time::Duration;

use mt_options::Check;

use super::description::Description;
use super::evidence::Evidence;
use super::record;
use super::settings::Settings;
use super::trace::{FailedClaim, Line, Trace};
use super::trial::{Ending, Pinned, Plan, Trial};

/// What came of running a relation. `Display` gives the report.
#[derive(Clone, Debug)]
pub struct Outcome {
    pub(crate) relation: Description,
    pub(crate) settings: Settings,
    pub(crate) counts: Counts,
    pub(crate) evidence: Evidence,
    /// The calls to each function of the statement, where they are counted.
    pub(crate) calls: Vec<Calls>,
    /// How each fixture fared, where calls are costly.
    pub(crate) fixtures: BTreeMap<String, record::Label>,
    pub(crate) problem: Option<Problem>,
    pub(crate) counterexample: Option<Counterexample>,
    /// The other distinct failures that fuzzing went on to find.
    pub(crate) others: Vec<Counterexample>,
    pub(crate) warnings: Vec<Warning>,
    pub(crate) samples: Vec<Shown>,
    pub(crate) rate: Option<Rate>,
    /// Each replacement of `catches`, and the relations that caught it.
    pub(crate) caught: Vec<(&'static str, Vec<&'static str>)>,
    /// What became of the counterexample's pin.
    pub(crate) pin_note: Option<String>,
    /// Where the report stands uncut, or why it could not be written.
    pub(crate) whole_note: Option<String>,
    pub(crate) elapsed: Duration,
}

/// The calls to one function of the statement, or through one recording.
#[derive(Clone, Debug, Default)]
pub(crate) struct Calls {
    pub function: String,
    pub count: u64,
    /// How many of them returned, and the sum and the most of their seconds.
    pub timed: u64,
    pub seconds: f64,
    pub longest: f64,
    pub input_tokens: u64,
    pub output_tokens: u64,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Counts {
    /// The number of cases that the run set out to check, unless it was timed.
    pub planned: Option<u64>,
    pub held: u64,
    pub violated: u64,
    pub discarded: u64,
    pub errored: u64,
    pub pins: u64,
    /// Fixtures whose every try was discarded.
    pub unchecked_fixtures: u64,
    /// Fixtures that a transformation declined, and the first few of them with the reason.
    pub declined: u64,
    pub first_declined: Vec<(String, String)>,
    /// The first few reasons for a discard, and how often each came up.
    pub discard_reasons: Vec<(String, u64)>,
    pub first_error: Option<String>,
    pub tries: super::FirstTries,
    /// How often a costly system gave each answer in a source run.
    pub answers: BTreeMap<String, u64>,
}

impl Counts {
    /// Each known fault that was met, and how often.
    pub(crate) fn known(&self) -> impl Iterator<Item = (&str, u64)> {
        let reasons = self.discard_reasons.iter();
        reasons.filter_map(|(reason, times)| Some((reason.strip_prefix(super::KNOWN)?, *times)))
    }

    pub(crate) fn add_discard(&mut self, reason: &str) {
        self.discarded += 1;
        match self
            .discard_reasons
            .iter()
            .position(|(known, _)| known == reason)
        {
            Some(known) => self.discard_reasons[known].1 += 1,
            None if self.discard_reasons.len() < 16 || reason.starts_with(super::KNOWN) => {
                self.discard_reasons.push((reason.into(), 1))
            }
            None => {}
        }
    }
}

/// Why a relation did not pass.
#[derive(Clone, Debug)]
pub(crate) struct Problem {
    pub kind: ProblemKind,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ProblemKind {
    Violated,
    /// It held, but that shows nothing.
    Empty,
    Incomplete,
    /// Its samples neither reach its pass rate nor rule it out.
    Undecided,
    /// It could not run as written or set up.
    Unusable,
}

impl ProblemKind {
    pub(crate) fn because(self, message: impl Into<String>) -> Problem {
        Problem {
            kind: self,
            message: message.into(),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Warning {
    pub check: Check,
    pub message: String,
}

/// A case with its values as text.
#[derive(Clone, Debug)]
pub(crate) struct Shown {
    pub ending: Ending,
    pub trace: Trace,
    pub sides: Vec<Line>,
    pub claim: Option<FailedClaim>,
    pub backtrace: Option<String>,
    /// What it printed when it ran alone.
    pub printed: String,
}

impl Shown {
    pub(crate) fn of(trial: &Trial) -> Self {
        let notes = trial.notes.as_deref();
        Self {
            ending: trial.ending.clone(),
            trace: notes.map(|notes| notes.trace.clone()).unwrap_or_default(),
            sides: notes.map(|notes| notes.sides.clone()).unwrap_or_default(),
            claim: notes.and_then(|notes| notes.claim.clone()),
            backtrace: notes.and_then(|notes| notes.backtrace.clone()),
            printed: String::new(),
        }
    }
}

/// The share of runs that held, under `pass_rate`.
#[derive(Clone, Debug)]
pub struct Rate {
    pub threshold: f64,
    pub held: u64,
    pub runs: u64,
    /// The ends of the 95% interval.
    pub low: f64,
    pub high: f64,
    /// Of `noise_pairs` pairs of runs on the same unchanged input, how many answered differently.
    pub disagreements: u64,
    pub noise_pairs: u64,
    /// The number of distinct inputs that the interval rests on, where they come from fixtures.
    pub inputs: Option<u64>,
    /// The same for each label.
    pub groups: BTreeMap<String, u64>,
}

#[derive(Clone, Debug)]
pub(crate) struct Counterexample {
    pub case: Shown,
    /// The same case run again, if that ended otherwise.
    pub rerun: Option<Shown>,
    pub found: Found,
    pub shrinking: Shrinking,
    pub pin: Option<Pinned>,
    /// What runs the case again.
    pub plan: Option<Plan>,
}

impl Counterexample {
    /// A case as it was found, neither run again nor shrunk.
    pub(crate) fn unshrunk(trial: &Trial, found: Found) -> Self {
        Self {
            case: Shown::of(trial),
            rerun: None,
            found,
            shrinking: Shrinking::default(),
            pin: None,
            plan: None,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Found {
    /// The number of the case, not counting discarded ones.
    Case(u64),
    /// By the name of a pin, an example, or another search than the seed's.
    Pin(String),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Shrinking {
    pub steps: u64,
    pub calls: u64,
    /// The limit that ended it early.
    pub stopped_by: Option<&'static str>,
}

impl Outcome {
    pub(crate) fn new(relation: Description, settings: Settings) -> Self {
        Self {
            relation,
            settings,
            counts: Counts::default(),
            evidence: Evidence::default(),
            calls: Vec::new(),
            fixtures: BTreeMap::new(),
            problem: None,
            counterexample: None,
            others: Vec::new(),
            warnings: Vec::new(),
            samples: Vec::new(),
            rate: None,
            caught: Vec::new(),
            pin_note: None,
            whole_note: None,
            elapsed: Duration::ZERO,
        }
    }

    /// Whether its test would be green.
    pub fn passed(&self) -> bool {
        let options = &self.settings.options;
        if options.strict {
            return self.problem.is_none() && self.warnings.is_empty();
        }
        // `warn` excuses the function, and never a fault of the test.
        let is_the_tests_fault = self
            .counterexample
            .as_ref()
            .is_some_and(|found| found.case.ending.blames_the_test());
        // Under `warn`, a pass rate would be green whichever way it was decided.
        let is_excused = |kind| {
            options.warn
                && !is_the_tests_fault
                && matches!(kind, ProblemKind::Violated | ProblemKind::Undecided)
        };
        self.problem
            .as_ref()
            .is_none_or(|problem| is_excused(problem.kind))
    }

    pub(crate) fn has_declined_most_fixtures(&self) -> bool {
        let fixtures = self
            .fixtures_sampled()
            .unwrap_or(self.evidence.extent.fixtures);
        2 * self.counts.declined > fixtures && !self.settings.options.allows(Check::ManyDiscards)
    }

    /// How many fixtures `sample` ran, if it left any out.
    pub(crate) fn fixtures_sampled(&self) -> Option<u64> {
        self.settings
            .options
            .sample
            .filter(|sample| *sample < self.evidence.extent.fixtures)
    }

    /// Warns, unless the check is allowed.
    pub(crate) fn warn(&mut self, check: Check, message: String) {
        if !self.settings.options.allows(check) {
            self.warnings.push(Warning { check, message });
        }
    }

    /// Whether a case broke the relation, or too many did for its `pass_rate`.
    pub fn is_violated(&self) -> bool {
        self.problem
            .as_ref()
            .is_some_and(|problem| problem.kind == ProblemKind::Violated)
    }

    /// The number of cases that held.
    pub fn held(&self) -> u64 {
        self.counts.held
    }

    /// The checks that warned, by the names that `allow` takes.
    pub fn warnings(&self) -> Vec<&'static str> {
        self.warnings
            .iter()
            .map(|warning| warning.check.name())
            .collect()
    }

    /// The `Debug` text of an input, a `let` or a call in the counterexample, by its name in the report.
    pub fn value(&self, name: &str) -> Option<&str> {
        let case = &self.counterexample.as_ref()?.case;
        case.trace
            .lines
            .iter()
            .chain(&case.sides)
            .find(|line| line.name == name)
            .map(|line| line.value.as_str())
    }

    /// How often the statement ran to shrink the counterexample.
    pub fn shrink_calls(&self) -> u64 {
        self.counterexample
            .as_ref()
            .map_or(0, |found| found.shrinking.calls)
    }
}
