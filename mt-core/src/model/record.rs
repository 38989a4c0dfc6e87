//! The record of a run: the JSON that a test writes and `cargo metamorphic` reads.
//!
//! A field that is added must be an option, a list or a map, so that older records still open.

use std::collections::BTreeMap;

use mt_options::Options;

pub use super::outcome::Rate;
pub use super::trace::Line;
use super::trace::Part;
use crate::codec::{json_names, json_structs};

pub const FORMAT: u64 = 1;

#[derive(Clone, Debug)]
pub struct Record {
    pub format: u64,
    pub relation: Relation,
    pub commit: Option<String>,
    pub shard: Option<String>,
    /// When the run ended, in seconds since 1970.
    pub timestamp: Option<u64>,
    pub passed: bool,
    pub status: Status,
    pub seed: String,
    pub seconds: f64,
    pub settings: Settings,
    pub counts: Counts,
    pub discards: BTreeMap<String, u64>,
    pub labels: BTreeMap<String, Label>,
    pub calls: BTreeMap<String, u64>,
    pub latency: BTreeMap<String, Latency>,
    /// The `input` and `output` tokens that the run was billed for, if a client counted any.
    pub tokens: BTreeMap<String, u64>,
    /// How each fixture fared, by its text.
    pub fixtures: BTreeMap<String, Label>,
    /// How often a costly system gave each answer in a source run.
    pub answers: BTreeMap<String, u64>,
    pub origins: Vec<String>,
    pub warnings: Vec<Warning>,
    pub rate: Option<Rate>,
    pub caught: BTreeMap<String, Vec<String>>,
    pub samples: Vec<Case>,
    pub counterexample: Option<Case>,
    pub replay: String,
    pub report: String,
}

#[derive(Clone, Debug, Default)]
pub struct Relation {
    pub package: String,
    pub path: String,
    pub statement: String,
    pub generators: String,
    /// The `classify` and `cover` of its groups. A stored record may lack them.
    pub labels: Option<String>,
    pub docs: String,
    pub pack: Option<String>,
    pub file: String,
    pub line: u64,
    pub options: BTreeMap<String, String>,
}

/// From the worst to the best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Violated,
    Unusable,
    Incomplete,
    Empty,
    Held,
}

#[derive(Clone, Debug)]
pub struct Settings {
    pub cases: u64,
    pub time: Option<f64>,
    pub timeout: Option<f64>,
    pub warn: bool,
    pub strict: bool,
    pub fork: bool,
    pub repeat: u64,
    pub pass_rate: Option<f64>,
    pub max_calls: Option<u64>,
}

#[derive(Clone, Debug)]
pub struct Counts {
    pub held: u64,
    pub violated: u64,
    pub discarded: u64,
    pub errored: u64,
    pub pins: u64,
}

#[derive(Clone, Debug, Default)]
pub struct Label {
    pub held: u64,
    pub violated: u64,
    /// For a fixture, the calls of its first violated run, or else of its first run.
    pub answers: Vec<Line>,
}

/// In seconds.
#[derive(Clone, Debug)]
pub struct Latency {
    pub mean: f64,
    pub longest: f64,
}

#[derive(Clone, Debug)]
pub struct Warning {
    pub check: String,
    pub message: String,
}

#[derive(Clone, Debug)]
pub struct Case {
    pub ending: Ending,
    pub explanation: Option<String>,
    pub values: Vec<Line>,
    pub sides: Vec<Line>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ending {
    Held,
    Discarded,
    Errored,
    Violated,
}

impl Relation {
    /// The name that the test harness knows it by.
    pub fn test_name(&self) -> &str {
        self.path
            .split_once("::")
            .map_or(&self.path, |(_, name)| name)
    }

    pub fn name(&self) -> &str {
        self.path.rsplit("::").next().unwrap_or_default()
    }

    pub fn place(&self) -> String {
        format!("{}:{}", self.file, self.line)
    }

    pub fn typed_options(&self) -> Result<Options, String> {
        Options::from_pairs(
            self.options
                .iter()
                .map(|(name, value)| (name.as_str(), value.as_str())),
        )
    }
}

impl Record {
    /// Whether its test was green, but had something to say.
    pub fn is_warning(&self) -> bool {
        self.passed && (self.status != Status::Held || !self.warnings.is_empty())
    }
}

json_structs! {
    Record {
        format, relation, commit, shard, timestamp, passed, status, seed, seconds, settings,
        counts, discards, labels, calls, latency, tokens, fixtures, answers, origins, warnings, rate, caught, samples, counterexample,
        replay, report
    }
    Relation { package, path, statement, generators, labels, docs, pack, file, line, options }
    Settings { cases, time, timeout, warn, strict, fork, repeat, pass_rate, max_calls }
    Counts { held, violated, discarded, errored, pins }
    Label { held, violated, answers }
    Warning { check, message }
    Rate { threshold, held, runs, low, high, disagreements, noise_pairs, inputs, groups }
    Latency { mean, longest }
    Case { ending, explanation, values, sides }
    Line { name, part, value }
}

json_names! {
    Status {
        Violated = "violated", Unusable = "unusable", Incomplete = "incomplete", Empty = "empty",
        Held = "held"
    }
    Ending { Held = "held", Discarded = "discarded", Errored = "errored", Violated = "violated" }
    Part {
        Input = "input", Step = "step", SourceOutput = "source_output",
        FollowUpOutput = "follow_up_output"
    }
}
