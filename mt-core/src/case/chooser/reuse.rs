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

/// Builds a value that, `in_sixteen` times of sixteen, repeats an earlier one of its kind.
pub(crate) fn recurring<T>(
    chooser: &Chooser,
    kind: u64,
    in_sixteen: usize,
    build: impl FnOnce() -> T,
) -> T {
    const REMEMBERED: usize = 256;
    let mut rng = chooser.rng.get();
    let own = Rng {
        state: rng.bits(),
        ..rng
    };
    let mut earlier = None;
    if rng.below(16) < in_sixteen {
        let recent = &chooser.reuse.recent();
        // Half of the time one of the last few, as a cache or a queue meets them.
        let reach = if rng.one_in(2) {
            recent.len().min(6)
        } else {
            recent.len()
        };
        let end = recent.len() - rng.below(reach);
        earlier = recent[..end]
            .iter()
            .rfind(|(known, _)| *known == kind)
            .map(|(_, start)| *start);
    }
    let nudge = take_nudge(chooser) || (earlier.is_some() && rng.one_in(8));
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

/// Builds a value as one choice or group, so that [`again`] can build it again.
pub(crate) fn marked<T>(chooser: &Chooser, build: impl FnOnce() -> T) -> (T, Mark) {
    let recent = chooser.reuse.recent().clone();
    let mut mark = Mark {
        rng: chooser.rng.get(),
        nudge: chooser.nudge.get(),
        force: chooser.force.get(),
        recent,
        text: last_text(chooser),
        choices: None,
    };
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
