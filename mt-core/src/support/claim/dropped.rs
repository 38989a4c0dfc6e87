//! The result of a call that stands as a statement: a `Verdict` is a claim, and a `bool` may be a
//! claim that was lost.

use crate::case::current;
use crate::compare::Verdict;
use crate::support::infer::Hole;

pub struct OfVerdict;
pub struct OfBool;
pub struct OfOther;

/// A statement, and how often variables had been changed before it.
#[derive(Clone, Copy)]
pub struct Statement {
    number: u32,
    text: &'static str,
    /// `None` if it may change something that we cannot watch.
    changes_before: Option<u64>,
}

impl Statement {
    pub fn new(number: u32, text: &'static str, is_watched: bool) -> Self {
        Self {
            number,
            text,
            changes_before: current()
                .filter(|_| is_watched)
                .map(|case| case.inputs.changes.get()),
        }
    }
}

// Each gives the verdict to check if there is one, and what the statement then drops.

impl OfVerdict {
    pub fn split(self, verdict: Verdict, _: Statement) -> (Option<Verdict>, ()) {
        (Some(verdict), ())
    }
}

impl OfBool {
    pub fn split(self, _: bool, statement: Statement) -> (Option<Verdict>, ()) {
        if let (Some(before), Some(case)) = (statement.changes_before, current()) {
            case.watch.saw_dropped_bool(
                statement.number,
                statement.text,
                case.inputs.changes.get() != before,
            );
        }
        (None, ())
    }
}

impl OfOther {
    pub fn split<T>(self, value: T, _: Statement) -> (Option<Verdict>, T) {
        (None, value)
    }
}

crate::support::level! { #[inline]
    // First, so that a call that never returns is taken for one that gives nothing.
    DroppedUnit { [] &&&Hole<()> => OfOther, OfOther; } fn dropped;
    DroppedVerdict { [] &&Hole<Verdict> => OfVerdict, OfVerdict; } fn dropped;
    DroppedBool { [] &Hole<bool> => OfBool, OfBool; } fn dropped;
    DroppedOther { [T] Hole<T> => OfOther, OfOther; } fn dropped;
}
