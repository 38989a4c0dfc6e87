//! The parts of a larger value: fields, elements and the members of a tuple.

use std::cell::Cell;
use std::rc::Rc;

use super::{Gen, Generate, Lengths, lists};
use crate::case::{Case, Stream, reuse};

/// The generator that `#[mt(generate(…))]` gives for a type.
pub(crate) struct Given<T> {
    pub generator: Gen<T>,
    /// While it runs, its own parts of that type get their usual generator.
    is_running: Rc<Cell<bool>>,
}

impl<T> Clone for Given<T> {
    fn clone(&self) -> Self {
        Self {
            generator: self.generator.clone(),
            is_running: Rc::clone(&self.is_running),
        }
    }
}

struct Running(Rc<Cell<bool>>);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.set(false);
    }
}

impl<T: 'static> Given<T> {
    /// Also for the usual holders of `T`, which have no generator of their own if `T` has none.
    pub(crate) fn provide(case: &Case, generator: Gen<T>) {
        let given = Self::new(generator);
        let [list, option, boxed] = [(); 3].map(|()| given.generator.clone());
        let order = |_: &T, _: &T| std::cmp::Ordering::Equal;
        given.beside(case, move |case| {
            lists::of_parts(case, Lengths::Any, &|| list.build(case), order)
        });
        given.beside(case, move |case| {
            super::containers::optional(case, || option.build(case))
        });
        given.beside(case, move |case| Box::new(boxed.build(case)));
        case.inputs
            .provided
            .borrow_mut()
            .by_type
            .push(Box::new(given));
    }

    fn beside<Holder: 'static>(&self, case: &Case, build: impl Fn(&Case) -> Holder + 'static) {
        let holder = Given {
            generator: super::recipe(build),
            is_running: Rc::clone(&self.is_running),
        };
        case.inputs
            .provided
            .borrow_mut()
            .holders
            .push(Box::new(holder));
    }

    fn new(generator: Gen<T>) -> Self {
        let is_running = Rc::new(Cell::new(false));
        let flag = Rc::clone(&is_running);
        let generator = super::recipe(move |case| {
            flag.set(true);
            let _running = Running(Rc::clone(&flag));
            case.chooser.group(0, || generator.build(case))
        });
        Self {
            generator,
            is_running,
        }
    }

    pub(crate) fn find(case: &Case) -> Option<Gen<T>> {
        let provided = case.inputs.provided.borrow();
        if provided.by_type.is_empty() {
            return None;
        }
        provided
            .find::<Self>()
            .or_else(|| {
                provided
                    .holders
                    .iter()
                    .find_map(|holder| holder.downcast_ref())
                    .cloned()
            })
            .filter(|given| !given.is_running.get())
            .map(|given| given.generator)
    }
}

pub fn part<T: Generate>(case: &Case) -> T {
    match Given::<T>::find(case) {
        Some(generator) => generator.build(case),
        None => T::build(case),
    }
}

pub(super) fn parts<T: Generate>(case: &Case, lengths: Lengths) -> Vec<T> {
    match Given::<T>::find(case) {
        Some(generator) => lists::of_parts(case, lengths, &|| generator.build(case), T::order),
        None => T::build_list(case, lengths),
    }
}

/// Values that stand side by side, of which one is at times equal or close to the one before.
pub struct Siblings<'a> {
    case: &'a Case,
    previous: Option<u64>,
    /// How many come before the one that takes a small edit for the whole value.
    until_nudge: Option<usize>,
}

impl<'a> Siblings<'a> {
    pub fn new(case: &'a Case, count: usize) -> Self {
        // From a stream apart, so that the others are what they would be without the edit.
        let nudged = || {
            case.chooser
                .random(|rng| rng.themed(rng.state).below(count))
        };
        Self {
            case,
            previous: None,
            until_nudge: reuse::take_nudge(&case.chooser).then(nudged),
        }
    }

    fn stream(&mut self) -> Stream {
        let (own, dice) = self.case.chooser.random(|rng| {
            let repeats_often = rng.theme >> 8 & 7 == 0;
            (rng.bits(), rng.below(if repeats_often { 4 } else { 20 }))
        });
        let state = self.previous.filter(|_| dice < 3).unwrap_or(own);
        let nudge = self.until_nudge == Some(0) || (dice == 2 && state != own);
        self.previous = Some(state);
        self.until_nudge = self.until_nudge.and_then(|before| before.checked_sub(1));
        Stream { state, nudge }
    }

    pub fn next<T>(&mut self, build: impl FnOnce() -> T) -> T {
        let stream = self.stream();
        reuse::branch(&self.case.chooser, stream, None, build)
    }
}
