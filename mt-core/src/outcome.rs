//! The one value that a run produces, and that every report is made from.

use std::fmt;
use std::time::Duration;

use crate::case::evidence::Evidence;
use crate::case::trial::{Ending, Line, Pinned};
use crate::registry::Relation;
use crate::run::rate::Rate;
use crate::run::settings::Settings;

/// What came of running a relation. `Display` gives the report.
#[derive(Clone, Debug)]
pub struct Outcome {
    pub(crate) relation: Relation,
    pub(crate) settings: Settings,
    pub(crate) counts: Counts,
    pub(crate) evidence: Evidence,
    pub(crate) problem: Option<Problem>,
    pub(crate) counterexample: Option<Counterexample>,
    pub(crate) warnings: Vec<Warning>,
    pub(crate) samples: Vec<Shown>,
    pub(crate) rate: Option<Rate>,
    /// Each replacement of `catches`, and the relations that caught it.
    pub(crate) caught: Vec<(&'static str, Vec<&'static str>)>,
    /// What became of the counterexample's pin.
    pub(crate) pin_note: Option<String>,
    pub(crate) elapsed: Duration,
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
    /// The first few reasons for a discard, and how often each came up.
    pub discard_reasons: Vec<(String, u64)>,
    pub first_error: Option<String>,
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
        Problem { kind: self, message: message.into() }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Warning {
    /// The name that `allow` takes.
    pub check: &'static str,
    pub message: String,
}

/// A case with its values as text.
#[derive(Clone, Debug)]
pub(crate) struct Shown {
    pub ending: Ending,
    pub lines: Vec<Line>,
    pub sides: Vec<Line>,
}

#[derive(Clone, Debug)]
pub(crate) struct Counterexample {
    pub case: Shown,
    /// The same case run again, if that ended otherwise.
    pub rerun: Option<Shown>,
    pub found: Found,
    pub shrinking: Shrinking,
    pub pin: Option<Pinned>,
}

#[derive(Clone, Debug)]
pub(crate) enum Found {
    /// The number of the case, not counting discarded ones.
    Case(u64),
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
    pub(crate) fn new(relation: Relation, settings: Settings) -> Self {
        Self {
            relation,
            settings,
            counts: Counts::default(),
            evidence: Evidence::default(),
            problem: None,
            counterexample: None,
            warnings: Vec::new(),
            samples: Vec::new(),
            rate: None,
            caught: Vec::new(),
            pin_note: None,
            elapsed: Duration::ZERO,
        }
    }

    /// Whether its test would be green.
    pub fn passed(&self) -> bool {
        if self.settings.strict {
            return self.problem.is_none() && self.warnings.is_empty();
        }
        // Under `warn`, a pass rate would be green whichever way it was decided.
        let is_excused = |kind| self.settings.warn && matches!(kind, ProblemKind::Violated | ProblemKind::Undecided);
        self.problem.as_ref().is_none_or(|problem| is_excused(problem.kind))
    }

    /// Whether a case broke the relation, or too many did for its `pass_rate`.
    pub fn is_violated(&self) -> bool {
        self.problem.as_ref().is_some_and(|problem| problem.kind == ProblemKind::Violated)
    }

    /// The number of cases that held.
    pub fn held(&self) -> u64 {
        self.counts.held
    }

    /// The checks that warned, by the names that `allow` takes.
    pub fn warnings(&self) -> Vec<&'static str> {
        self.warnings.iter().map(|warning| warning.check).collect()
    }

    /// The `Debug` text of an input or a call in the counterexample, by its name in the report.
    pub fn value(&self, name: &str) -> Option<&str> {
        let case = &self.counterexample.as_ref()?.case;
        case.lines.iter().chain(&case.sides).find(|line| line.name == name).map(|line| line.value.as_str())
    }

    /// How often the statement ran to shrink the counterexample.
    pub fn shrink_calls(&self) -> u64 {
        self.counterexample.as_ref().map_or(0, |found| found.shrinking.calls)
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&crate::report::terminal::render(self, false))
    }
}
