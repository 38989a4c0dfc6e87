//! What came of trying a candidate.

use serde::Deserialize;

#[derive(Clone, Default)]
pub enum Fate {
    /// It does not compile, or there was no need to run it.
    #[default]
    NotRun,
    /// With the result of each relation. A pack has several.
    Ended(Vec<Tried>),
    /// The fence stopped it, or it ended its process.
    HadEffects,
    Stalled(Stall),
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
pub enum Verdict {
    Held,
    Warned,
    /// It checked too little, or could not run.
    Empty,
    Violated,
}

#[derive(Clone, Deserialize)]
pub struct Tried {
    pub name: String,
    pub verdict: Verdict,
    /// How many cases hold, on the mean, before one fails.
    pub held: u64,
    pub failure: Option<Failure>,
}

/// A smallest counterexample.
#[derive(Clone, Deserialize)]
pub struct Failure {
    /// The name and the text of each input, step and side.
    pub values: Vec<(String, String)>,
    /// The place and the message of a panic.
    pub panic: Option<(String, String)>,
    pub explanation: String,
    /// Whether it comes from a generator or a comparator, or did not happen again.
    pub is_doubtful: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Cause {
    Hang,
    StackOverflow,
    OutOfMemory,
    Crash,
}

/// A case that never gave an answer.
#[derive(Clone)]
pub struct Stall {
    pub cause: Cause,
    /// Known only for a call of one function.
    pub input: Option<String>,
    /// Whether the size of the input does not explain it.
    pub is_a_bug: bool,
}

impl Cause {
    pub fn words(self) -> &'static str {
        match self {
            Self::Hang => "did not return in time",
            Self::StackOverflow => "overflowed the stack",
            Self::OutOfMemory => "ran out of memory",
            Self::Crash => "crashed",
        }
    }
}

impl Fate {
    pub fn results(&self) -> &[Tried] {
        match self {
            Self::Ended(results) => results,
            _ => &[],
        }
    }

    /// Whether it ran, and each of its relations got one of these verdicts.
    pub fn is(&self, verdicts: &[Verdict]) -> bool {
        let results = self.results();
        !results.is_empty() && results.iter().all(|one| verdicts.contains(&one.verdict))
    }
}
