//! What a case is asked to do, and what came of it.

use super::choice::Choice;

/// Where a case's choices come from.
#[derive(Clone, Debug)]
pub(crate) enum Plan {
    Fresh {
        seed: u64,
        index: u64,
    },
    /// `record` holds the inputs, then the draws. With `redraw`, draws are random instead.
    Replay {
        record: Choice,
        redraw: Option<u64>,
    },
    Pinned(Box<Pinned>),
}

/// How much of a case to keep. Each level includes the ones before it.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(crate) enum Detail {
    /// Only the two sides of a claim that failed.
    Ending,
    Record,
    Values,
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

impl Ending {
    pub(crate) fn is_failure(&self) -> bool {
        matches!(self, Self::Violated { .. } | Self::Panicked { .. } | Self::TimedOut | Self::Crashed { .. })
    }

    pub(crate) fn blames_the_generator(&self) -> bool {
        matches!(self, Self::Panicked { blame: Blame::Generator, .. })
    }

    pub(crate) fn blames_the_test(&self) -> bool {
        matches!(self, Self::Panicked { blame: Blame::Generator | Blame::Comparator, .. })
    }

    /// Whether both are the same fault, so that shrinking does not drift to another.
    pub(crate) fn same_failure(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Panicked { blame, place, .. }, Self::Panicked { blame: b, place: p, .. }) => {
                blame == b && place == p
            }
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        }
    }
}

/// The part that a value plays in a statement.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Part {
    Input,
    /// A transformed input, or any other value on the way.
    Step,
    /// What the function gave for the unchanged input.
    SourceOutput,
    FollowUpOutput,
}

/// One `name = value` line of a report.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Line {
    pub name: String,
    pub value: String,
    pub part: Part,
}

/// An input in the form that a pin keeps.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Stored {
    pub name: String,
    /// JSON text, if the type works with serde.
    pub json: Option<String>,
    pub choices: Choice,
}

/// A case in the form that a pin keeps.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Pinned {
    pub inputs: Vec<Stored>,
    pub draws: Choice,
    /// JSON text of each `draw`, where its type is known to allow that.
    pub drawn: Vec<Option<String>>,
}

/// What a case leaves behind, as far as its [`Detail`] asks.
#[derive(Clone, Debug, Default)]
pub(crate) struct Notes {
    pub record: Option<Choice>,
    pub lines: Vec<Line>,
    /// The operands of a comparison that failed.
    pub sides: Vec<Line>,
    pub stored: Vec<Stored>,
    pub drawn: Vec<Option<String>>,
}

#[derive(Clone, Debug)]
pub(crate) struct Trial {
    pub ending: Ending,
    /// Boxed, because most cases have none and are moved around often.
    pub notes: Option<Box<Notes>>,
}

impl Trial {
    pub(crate) fn record(&self) -> Option<&Choice> {
        self.notes.as_ref()?.record.as_ref()
    }

    pub(crate) fn lines(&self) -> &[Line] {
        self.notes.as_ref().map_or(&[], |notes| &notes.lines)
    }
}
