//! Keeps what a case shows of itself, as far as its detail asks.

use std::cell::Cell;
use std::fmt::Debug;
use std::panic::{AssertUnwindSafe, catch_unwind};

use super::panics::ending_of;
use crate::choice::Record;
use crate::model::{Blame, Detail, Ending, Event, Line, Notes, Part};
use crate::text::bounded;

/// Told of every step of a case, in case the case never returns.
pub(crate) type Listener = Box<dyn Fn(Event)>;

/// A faulty `Debug` impl must not hide the failure that it was asked to show.
pub(crate) fn shown(value: &dyn Debug) -> String {
    catch_unwind(AssertUnwindSafe(|| bounded(format_args!("{value:?}")))).unwrap_or_else(
        |payload| match ending_of(payload, Blame::Function) {
            Ending::Panicked { message, place, .. } => {
                format!("<its `Debug` impl panicked at {place}: {message}>")
            }
            _ => "<its `Debug` impl ended the case>".into(),
        },
    )
}

pub struct Journal {
    detail: Cell<Detail>,
    notes: Cell<Option<Box<Notes>>>,
    listener: Option<Listener>,
    /// A plain field, as generated code reads it in every case.
    pub is_transcribed: bool,
}

impl Journal {
    pub(super) fn new(listener: Option<Listener>) -> Self {
        Self {
            detail: Cell::new(Detail::Ending),
            notes: Cell::new(None),
            listener,
            is_transcribed: super::transcript::is_on(),
        }
    }

    #[inline(always)]
    pub(super) fn begin(&self, detail: Detail) {
        self.detail.set(detail);
    }

    #[inline(always)]
    pub(super) fn take(&self) -> Option<Box<Notes>> {
        self.notes.replace(None)
    }

    pub(super) fn keep_record(&self, record: Record) {
        self.edit(|notes| notes.record = Some(record));
    }

    pub(super) fn draws(&self) -> usize {
        self.edit(|notes| notes.drawn.len())
    }

    pub(super) fn keep_draws(&self, count: usize) {
        self.edit(|notes| notes.drawn.truncate(count));
    }

    pub(crate) fn edit<T>(&self, edit: impl FnOnce(&mut Notes) -> T) -> T {
        let mut notes = self.notes.take().unwrap_or_default();
        let result = edit(&mut notes);
        self.notes.set(Some(notes));
        result
    }

    #[inline(always)]
    pub fn wants_values(&self) -> bool {
        matches!(self.detail.get(), Detail::Values | Detail::Inputs)
    }

    pub(crate) fn detail(&self) -> Detail {
        self.detail.get()
    }

    /// Runs `build` without adding to the trace.
    pub(crate) fn silently<T>(&self, build: impl FnOnce() -> T) -> T {
        let detail = self.detail.replace(Detail::Record);
        let value = build();
        self.detail.set(detail);
        value
    }

    pub(crate) fn has_listener(&self) -> bool {
        self.listener.is_some()
    }

    /// Passes on what only a listener needs to know.
    pub(crate) fn tell(&self, event: Event) {
        if let Some(listener) = &self.listener {
            listener(event);
        }
    }

    pub(crate) fn add(&self, event: Event) {
        if let Some(listener) = &self.listener {
            listener(event.clone());
        }
        self.edit(|notes| notes.apply(event));
    }

    pub(crate) fn note(&self, name: &str, part: Part, value: String) {
        self.add(Event::Line(Line {
            name: name.into(),
            value,
            part,
        }));
    }

    /// Like [`Self::note`], unless one of the last few lines says the same. A claim changes
    /// nothing, so a call that it repeats is no news.
    pub(crate) fn note_once(&self, name: &str, part: Part, value: String) {
        let is_same = |line: &Line| line.name == name && line.value == value;
        if !self.edit(|notes| notes.trace.lines.iter().rev().take(16).any(is_same)) {
            self.note(name, part, value);
        }
    }

    /// Like [`Self::note`], unless the last line of that name says the same.
    pub(crate) fn note_change(&self, name: &str, value: String) {
        if self.edit(|notes| {
            notes
                .trace
                .lines
                .iter()
                .rfind(|line| line.name == name)
                .is_none_or(|line| line.value != value)
        }) {
            self.note(name, Part::Step, value);
        }
    }

    pub(crate) fn set_sides(&self, names: [&str; 2], values: [&dyn Debug; 2]) {
        let line = |side: usize| Line {
            name: names[side].into(),
            value: shown(values[side]),
            part: Part::Step,
        };
        let sides = vec![line(0), line(1)];
        self.edit(|notes| notes.sides = sides);
    }
}
