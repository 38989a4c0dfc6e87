//! Makes a value again: from the same stream, so that inputs repeat, or from a mark, as a copy.

use std::cell::{Cell, RefCell, RefMut};

use super::Chooser;
use super::budget::{Budget, Force};
use crate::choice::{Choice, Rng, Tape, Text, WhenSpent};

/// Where a value's random choices start. The same stream gives the same value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Stream {
    pub state: u64,
    /// Whether the value is to be one small edit away from what the stream gives.
    pub nudge: bool,
}

/// What it takes to make a value again.
#[derive(Clone)]
pub(crate) struct Mark {
    rng: Rng,
    nudge: bool,
    force: Force,
    recent: Vec<(u64, Rng)>,
    text: Option<Text>,
    /// The value's choices, in a case that is recorded.
    choices: Option<Choice>,
}

#[derive(Default)]
pub(super) struct Reuse {
    /// The streams of earlier values, by kind, which later ones may repeat.
    recent: RefCell<Vec<(u64, Rng)>>,
    /// The last text that was made from examples, whose parts the next one may share.
    text: RefCell<Option<Text>>,
    /// Whether these have to be cleared for the next case.
    is_used: Cell<bool>,
}

impl Reuse {
    pub(super) fn clear(&self) {
        if self.is_used.replace(false) {
            self.recent.take();
            self.text.take();
        }
    }

    fn recent(&self) -> RefMut<'_, Vec<(u64, Rng)>> {
        self.is_used.set(true);
        self.recent.borrow_mut()
    }
}

/// Whether the next value was asked to differ slightly. The caller now sees to that.
pub(crate) fn take_nudge(chooser: &Chooser) -> bool {
    chooser.nudge.replace(false)
}

#[inline(always)]
pub(crate) fn next_state(chooser: &Chooser) -> u64 {
    let mut rng = chooser.rng.get();
    let state = rng.bits();
    chooser.rng.set(rng);
    state
}

/// Builds a value on a stream of its own, which leaves the present stream as it was.
#[inline(always)]
pub(crate) fn branch<T>(
    chooser: &Chooser,
    stream: Stream,
    size: Option<usize>,
    build: impl FnOnce() -> T,
) -> T {
    let outer = chooser.rng.get();
    let size = if let Some(size) = size {
        size
    } else {
        outer.size
    };
    chooser.rng.set(Rng {
        state: stream.state,
        size,
        ..outer
    });
    chooser.nudge.set(stream.nudge);
    let value = build();
    chooser.nudge.set(false);
    chooser.rng.set(outer);
    value
}

pub(crate) fn last_text(chooser: &Chooser) -> Option<Text> {
    chooser.reuse.text.borrow().clone()
}

pub(crate) fn keep_text(chooser: &Chooser, text: &Text) {
    chooser.reuse.is_used.set(true);
    chooser.reuse.text.replace(Some(text.clone()));
}

pub(crate) fn has_met(chooser: &Chooser, kind: u64) -> bool {
    chooser
        .reuse
        .recent
        .borrow()
        .iter()
        .any(|(known, _)| *known == kind)
}

/// Which earlier value of its kind a value repeats.
#[derive(Clone, Copy)]
pub(crate) enum Repeat {
    /// One by chance, so many times of sixteen.
    Often(usize),
    /// The one before this many others. Doing that again and again goes round the last few.
    Before(usize),
}

fn earlier(recent: &[(u64, Rng)], kind: u64, repeat: Repeat, rng: &mut Rng) -> Option<usize> {
    let (end, others) = match repeat {
        Repeat::Before(others) => (recent.len(), others),
        Repeat::Often(in_sixteen) if rng.below(16) >= in_sixteen => return None,
        // Mostly one of the last few, as a cache or a queue meets them.
        Repeat::Often(_) => match rng.pick(&[2, 3, 4, 0, 0]) {
            0 => (recent.len() - rng.below(recent.len()), 0),
            few => (recent.len(), rng.below(few)),
        },
    };
    let positions = (0..end).rev().filter(|at| recent[*at].0 == kind);
    positions.take(others + 1).last()
}

/// Builds a value that may repeat an earlier one of its kind.
pub(crate) fn recurring<T>(
    chooser: &Chooser,
    kind: u64,
    repeat: Repeat,
    build: impl FnOnce() -> T,
) -> T {
    const REMEMBERED: usize = 256;
    let mut rng = chooser.rng.get();
    let own = Rng {
        state: rng.bits(),
        ..rng
    };
    let earlier = {
        let recent = &mut *chooser.reuse.recent();
        // It becomes the last, so that the last few are those that were last used.
        earlier(recent, kind, repeat, &mut rng).map(|position| {
            recent[position..].rotate_left(1);
            recent[recent.len() - 1].1
        })
    };
    let is_free = matches!(repeat, Repeat::Often(_));
    let nudge = take_nudge(chooser) || (earlier.is_some() && is_free && rng.one_in(8));
    chooser.rng.set(rng);
    let start = earlier.unwrap_or(own);
    let value = branch(
        chooser,
        Stream {
            state: start.state,
            nudge,
        },
        Some(start.size),
        build,
    );
    let recent = &mut chooser.reuse.recent();
    if earlier.is_none() {
        if recent.len() == REMEMBERED {
            recent.drain(..REMEMBERED / 2);
        }
        recent.push((kind, own));
    }
    value
}

/// A mark for the value that is built next, which lacks its choices.
pub(crate) fn mark(chooser: &Chooser) -> Mark {
    let recent = chooser.reuse.recent().clone();
    Mark {
        rng: chooser.rng.get(),
        nudge: chooser.nudge.get(),
        force: chooser.force.get(),
        recent,
        text: last_text(chooser),
        choices: None,
    }
}

impl Mark {
    /// Takes the choices of a value whose group is still open.
    pub(crate) fn close_here(&mut self, chooser: &Chooser) {
        if chooser.is_recording() {
            self.choices = chooser.tape().written().cloned().map(Choice::group);
        }
    }
}

/// Builds a value as one choice or group, so that [`again`] can build it again.
pub(crate) fn marked<T>(chooser: &Chooser, build: impl FnOnce() -> T) -> (T, Mark) {
    let mut mark = mark(chooser);
    let value = build();
    mark.choices = chooser.last_written();
    (value, mark)
}

/// Makes the marked choices again, and leaves no sign of it in the case.
pub(crate) fn again<T>(chooser: &Chooser, mark: &Mark, build: impl FnOnce() -> T) -> T {
    let choices = mark
        .choices
        .clone()
        .map(|choices| Choice::group(vec![choices]));
    let tape = std::mem::replace(
        &mut *chooser.tape(),
        Tape::new(choices, WhenSpent::Simplest),
    );
    let budget = chooser.size.swap_budget(Budget::default());
    let recent = std::mem::replace(&mut *chooser.reuse.recent(), mark.recent.clone());
    let text = chooser.reuse.text.replace(mark.text.clone());
    let rng = chooser.rng.replace(mark.rng);
    let nudge = chooser.nudge.replace(mark.nudge);
    let force = chooser.force.replace(mark.force);
    let _restore = OnDrop(Some(|| {
        *chooser.tape() = tape;
        chooser.size.swap_budget(budget);
        chooser.reuse.recent.replace(recent);
        chooser.reuse.text.replace(text);
        chooser.rng.set(rng);
        chooser.nudge.set(nudge);
        chooser.force.set(force);
    }));
    build()
}

/// Runs also when the case unwinds, whose record must then be the real one.
struct OnDrop<F: FnOnce()>(Option<F>);

impl<F: FnOnce()> Drop for OnDrop<F> {
    fn drop(&mut self) {
        if let Some(action) = self.0.take() {
            action();
        }
    }
}
