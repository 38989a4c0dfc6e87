//! Bounds the size of recursive values: once a budget is spent, choices take their simplest form.

use std::cell::{Cell, RefCell, RefMut};
use std::panic::Location;

use super::Chooser;
use super::budget::{Budget, Force};
use crate::case::conclusion::{discard, unusable};
use crate::choice::NOTHING;

/// Half of a test thread's stack.
const MAX_STACK: usize = 1 << 20;

#[derive(Default)]
pub(super) struct Size {
    budget: RefCell<Budget>,
    /// Where the stack stood when this case first used its budget, and 0 until then.
    stack_base: Cell<usize>,
}

fn stack_address() -> usize {
    let local = 0u8;
    std::ptr::from_ref(std::hint::black_box(&local)).addr()
}

impl Size {
    pub(super) fn clear(&self) {
        if self.stack_base.replace(0) != 0 {
            self.budget.take();
        }
    }

    pub(super) fn swap_budget(&self, budget: Budget) -> Budget {
        std::mem::replace(&mut self.budget(), budget)
    }

    fn budget(&self) -> RefMut<'_, Budget> {
        if self.stack_base.get() == 0 {
            self.stack_base.set(stack_address());
        }
        self.budget.borrow_mut()
    }

    /// Refuses to go so deep that the stack may overflow.
    fn stack_depth(&self) -> usize {
        drop(self.budget());
        let depth = self
            .stack_base
            .get()
            .wrapping_add(MAX_STACK / 16)
            .saturating_sub(stack_address());
        if depth > MAX_STACK {
            unusable("a recursive generator does not end; make its simplest choice the base case");
        }
        depth
    }
}

/// How many generators that may recur are being built.
pub(crate) fn depth(chooser: &Chooser) -> usize {
    chooser.size.budget.borrow().depth()
}

/// Like [`Chooser::group`], for a generator that may call itself. `first` is how its choices are
/// forced once the budget is spent.
pub(crate) fn nested<T>(
    chooser: &Chooser,
    label: u64,
    first: Force,
    build: impl FnOnce() -> T,
) -> T {
    let (depth, outer) = enter(chooser, label, first);
    let value = chooser.group(label, build);
    chooser.size.budget().leave(depth);
    if let Some(outer) = outer {
        chooser.force.set(outer);
    }
    value
}

fn enter(chooser: &Chooser, label: u64, first: Force) -> (usize, Option<Force>) {
    chooser.size.stack_depth();
    let mut budget = chooser.size.budget();
    let depth = budget.depth();
    let force = budget.enter(label, chooser.made.get(), chooser.rng.get(), first);
    (depth, force.map(|force| chooser.force.replace(force)))
}

/// Inside [`nested`], builds a value so that at most `most` of its label lie within each other.
///
/// No type says which of its parts lead back to it, so the last level is built until none does.
pub(crate) fn at_most<T>(chooser: &Chooser, label: u64, most: usize, build: &dyn Fn() -> T) -> T {
    const RANDOM_TRIES: usize = 6;
    let simplest = || {
        if chooser.is_recording() {
            chooser.tape().read_next(NOTHING.clone());
        }
        let outer = chooser.force.replace(Force::Structure);
        let value = build();
        chooser.force.set(outer);
        value
    };
    let level = chooser.size.budget().level(label, most);
    if level != most {
        return if level < most { build() } else { simplest() };
    }
    for tries in 0..=RANDOM_TRIES {
        let value = if tries < RANDOM_TRIES {
            build()
        } else {
            simplest()
        };
        if !chooser.size.budget().take_too_deep() {
            return value;
        }
        if chooser.is_recording() {
            chooser.tape().written().map(Vec::clear);
        }
    }
    discard("`max_depth`, which the simplest value exceeds")
}

/// Makes the choices of the `draw` at `location`, which may be in a function that recurs.
pub(crate) fn at_site<T>(
    chooser: &Chooser,
    location: &'static Location<'static>,
    build: impl FnOnce() -> T,
) -> T {
    let stack = chooser.size.stack_depth();
    if !chooser
        .size
        .budget()
        .ends_at(location, stack, chooser.rng.get())
    {
        return build();
    }
    let outer = chooser.force.replace(Force::Everything);
    let value = build();
    chooser.force.set(outer);
    value
}
