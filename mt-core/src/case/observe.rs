//! What generated code tells the case while a statement runs.

use std::fmt::Debug;

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::Case;
use super::panics::ending_of;
use super::trial::{Blame, Detail, Ending, Line, Part};
use crate::compare::{Tolerance, Verdict};
use crate::report::text::bounded;

/// A faulty `Debug` impl must not hide the failure that it was asked to show.
pub(crate) fn shown(value: &dyn Debug) -> String {
    catch_unwind(AssertUnwindSafe(|| bounded(format_args!("{value:?}")))).unwrap_or_else(|payload| {
        match ending_of(payload, Blame::Function) {
            Ending::Panicked { message, place, .. } => format!("<its `Debug` impl panicked at {place}: {message}>"),
            _ => "<its `Debug` impl ended the case>".into(),
        }
    })
}

/// Adds a `name = value` line to the report of the running case, from a transformation or a
/// comparator of your own. The value is formatted only if the case is shown.
pub fn note(name: &str, value: &dyn Debug) {
    if let Some(case) = super::current().filter(|case| case.wants_values()) {
        case.note(name, Part::Step, value);
    }
}

impl Case {
    #[inline(always)]
    pub fn wants_values(&self) -> bool {
        matches!(self.detail.get(), Detail::Values)
    }

    fn line(&self, name: &str, part: Part, value: &dyn Debug) -> Line {
        Line { name: name.into(), value: shown(value), part }
    }

    /// Adds a `name = value` line, unless the same line is there already.
    pub fn note(&self, name: &str, part: Part, value: &dyn Debug) {
        let line = self.line(name, part, value);
        self.edit_notes(|notes| {
            if !notes.lines.iter().any(|seen| seen.name == line.name && seen.value == line.value) {
                notes.lines.push(line);
            }
        });
        self.checkpoint();
    }

    #[inline(always)]
    pub fn comparing(&self) {
        self.blame.set(Blame::Comparator);
    }

    /// The outermost `tolerance` option runs first, and stays.
    pub fn set_tolerance(&self, tolerance: impl Into<Tolerance>) {
        self.tolerance.set(self.tolerance.get().or(Some(tolerance.into())));
    }

    /// The `tolerance` option, or else `written`.
    pub fn tolerance_or(&self, written: Tolerance) -> Tolerance {
        self.tolerance.get().unwrap_or(written)
    }

    #[inline(always)]
    pub fn held(&self) {
        self.ending.set(Some(Ending::Held));
    }

    pub fn discarded(&self, reason: &str) {
        self.ending.set(Some(Ending::Discarded { reason: reason.into() }));
    }

    pub fn conclude(&self, verdict: Verdict) {
        self.ending.set(Some(match verdict.into_explanation() {
            None => Ending::Held,
            Some(explanation) => Ending::Violated { explanation },
        }));
    }

    /// Ends the case on a comparison. The sides of a failed one are kept even when values are
    /// not, because the failure may never happen again.
    pub fn compared(&self, verdict: Verdict, names: [&str; 2], left: &dyn Debug, right: &dyn Debug) {
        if !verdict.holds() && self.detail.get() != Detail::Record {
            let sides = vec![self.line(names[0], Part::Step, left), self.line(names[1], Part::Step, right)];
            self.edit_notes(|notes| notes.sides = sides);
        }
        self.conclude(verdict);
    }
}
