//! What a case is asked to do, and what came of it.

use super::trace::{FailedClaim, Line, Trace};
use super::tries::FirstTries;
use crate::choice::{Choice, Record};

/// The round in which a case runs again only to see whether the system agrees with itself.
pub(crate) const NOISE_PROBE: u64 = u64::MAX;

/// Where a case's choices come from.
#[derive(Clone, Debug)]
pub(crate) enum Plan {
    /// `attempt` counts the further tries of a fixture whose case was discarded.
    Fresh {
        seed: u64,
        index: u64,
        attempt: u64,
        /// Counts the repeats of the case, or is [`NOISE_PROBE`].
        round: u64,
    },
    /// With `redraw`, the draws are random instead.
    Replay {
        record: Record,
        redraw: Option<u64>,
    },
    /// Goes on at random wherever the record runs out.
    Extend {
        record: Record,
        seed: u64,
    },
    Pinned(Box<Pinned>),
    /// The values of an `example` option, and random ones for whatever it leaves open.
    Example {
        number: u64,
        seed: u64,
    },
}

/// How much of a case to keep. Each level includes the ones before it.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(crate) enum Detail {
    /// Only the two sides of a claim that failed.
    Ending,
    Record,
    Values,
    /// Values, of a case that ends before its statement runs.
    Inputs,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Ending {
    Held,
    Discarded {
        reason: String,
    },
    Violated {
        explanation: String,
    },
    Panicked {
        blame: Blame,
        message: String,
        place: String,
    },
    /// The system under test gave an error to a `?`.
    Errored {
        message: String,
    },
    TimedOut,
    Crashed {
        cause: String,
    },
    OutOfCalls,
    /// The relation cannot run as written, whatever the function does.
    Unusable {
        message: String,
    },
}

/// Whose code is running, and so whose fault a panic is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Blame {
    Function,
    Generator,
    Comparator,
}

/// Starts the reason for which a violation of a known fault is discarded.
pub(crate) const KNOWN: &str = "the known fault ";

impl Ending {
    /// A violation is no longer one, so that neither the search nor shrinking stops at it.
    pub(crate) fn set_aside(self, name: &str) -> Self {
        if self.is_failure() && !self.blames_the_test() {
            let reason = format!("{KNOWN}`{name}`");
            return Self::Discarded { reason };
        }
        self
    }

    pub(crate) fn is_failure(&self) -> bool {
        matches!(
            self,
            Self::Violated { .. } | Self::Panicked { .. } | Self::TimedOut | Self::Crashed { .. }
        )
    }

    pub(crate) fn blames_the_generator(&self) -> bool {
        matches!(
            self,
            Self::Panicked {
                blame: Blame::Generator,
                ..
            }
        )
    }

    /// Whether it failed outside the function, in a generator or a comparator.
    pub(crate) fn blames_the_test(&self) -> bool {
        matches!(
            self,
            Self::Panicked {
                blame: Blame::Generator | Blame::Comparator,
                ..
            }
        )
    }

    /// Whether both are the same fault, so that shrinking does not drift to another.
    pub(crate) fn same_failure(&self, other: &Self) -> bool {
        match (self, other) {
            (
                Self::Panicked { blame, place, .. },
                Self::Panicked {
                    blame: b, place: p, ..
                },
            ) => blame == b && place == p,
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        }
    }
}

/// An input in the form that a pin keeps.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Stored {
    pub name: String,
    /// JSON text, if the type works with serde.
    pub json: Option<String>,
    pub choices: Choice,
    /// Its `Debug` text, which tells whether the choices still give it. A state has none.
    pub shown: Option<String>,
    /// A share of the steps that the choices of its case name.
    pub steps: Vec<Step>,
}

/// A step of a `states!`, with the position by which choices name it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Step {
    pub position: usize,
    pub text: String,
}

/// A step that crashed or hung, by how many steps of its case had begun.
#[derive(Clone, Debug)]
pub(crate) struct FatalStep {
    pub number: u64,
    pub ending: Ending,
}

/// What has changed since the running pin was written.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Stale {
    /// The generator of this input may no longer give the pinned value.
    Value(String),
    /// The pinned choices of this input give another value.
    Choices(String),
    /// One of its steps is gone.
    Step,
}

/// A case in the form that a pin keeps.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Pinned {
    pub inputs: Vec<Stored>,
    pub draws: Choice,
    /// JSON text of each `draw`, where its type is known to allow that.
    pub drawn: Vec<Option<String>>,
    /// The milliseconds after which a hang was given up, if the relation has no `timeout`.
    pub hangs_for: Option<u64>,
}

/// What a running case says as it goes, so that nothing is lost if it never ends.
#[derive(Clone, Debug)]
pub(crate) enum Event {
    /// A generator or a shared system is being built, which `timeout` is not about.
    SettingUp,
    SetUp,
    /// The count of its costly calls so far.
    Tries(FirstTries),
    Input(Choice),
    Stored(Stored),
    Draw(Choice),
    Drawn(Option<String>),
    Line(Line),
    Cause(String),
    Step(Step),
    /// The code of the step with this number begins, or has ended.
    InStep(Option<u64>),
    Stale(Stale),
    Called(String),
    /// A call to that function took so many seconds.
    Returned {
        function: String,
        seconds: f64,
    },
}

/// What a case leaves behind, as far as its [`Detail`] asks.
#[derive(Clone, Debug, Default)]
pub(crate) struct Notes {
    pub record: Option<Record>,
    pub trace: Trace,
    /// The operands of a comparison that failed.
    pub sides: Vec<Line>,
    pub claim: Option<FailedClaim>,
    /// Of its panic, if `RUST_BACKTRACE` asks for one.
    pub backtrace: Option<String>,
    pub stored: Vec<Stored>,
    pub drawn: Vec<Option<String>>,
    /// The text of its fixtures, which tells them apart wherever they stand in their file.
    pub fixture: Option<String>,
    /// Whether a noise probe of this statement puts two source runs through its comparator.
    pub compares_noise: bool,
    pub tries: FirstTries,
    /// The labels that apply to it, under a `pass_rate`.
    pub labels: Vec<String>,
    pub causes: Vec<String>,
    /// The steps that were chosen before there was an input to keep them.
    pub steps: Vec<Step>,
    pub stale: Vec<Stale>,
}

fn add_once<T: PartialEq>(items: &mut Vec<T>, item: T) {
    if !items.contains(&item) {
        items.push(item);
    }
}

impl Notes {
    pub(crate) fn apply(&mut self, event: Event) {
        match event {
            Event::Tries(tries) => self.tries = tries,
            Event::Input(choices) => self.record.get_or_insert_default().inputs.push(choices),
            Event::Draw(choices) => self.record.get_or_insert_default().draws.push(choices),
            Event::Stored(input) => self.stored.push(Stored {
                steps: std::mem::take(&mut self.steps),
                ..input
            }),
            Event::Step(step) => match self.stored.last_mut() {
                Some(input) => add_once(&mut input.steps, step),
                None => add_once(&mut self.steps, step),
            },
            Event::Cause(key) => add_once(&mut self.causes, key),
            Event::Stale(change) => add_once(&mut self.stale, change),
            Event::Drawn(json) => self.drawn.push(json),
            Event::Line(line) => self.trace.push(line),
            Event::SettingUp
            | Event::SetUp
            | Event::InStep(_)
            | Event::Called(_)
            | Event::Returned { .. } => {}
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Trial {
    pub ending: Ending,
    /// Boxed, because most cases have none and are moved around often.
    pub notes: Option<Box<Notes>>,
}

impl Trial {
    pub(crate) fn record(&self) -> Option<&Record> {
        self.notes.as_ref()?.record.as_ref()
    }

    pub(crate) fn claim(&self) -> Option<&FailedClaim> {
        self.notes.as_ref()?.claim.as_ref()
    }

    pub(crate) fn fixture(&self) -> Option<&str> {
        self.notes.as_ref()?.fixture.as_deref()
    }

    pub(crate) fn lines(&self) -> &[Line] {
        self.notes.as_ref().map_or(&[], |notes| &notes.trace.lines)
    }
}
