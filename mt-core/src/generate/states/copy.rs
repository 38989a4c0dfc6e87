//! Copies of an input that is a state. A clone may share an `Rc` with its original, and steps that
//! are taken again may meet another hash order, so each way is used where it is safe.

use std::any::Any;
use std::fmt::Debug;
use std::rc::Rc;

use proptest::strategy::Strategy;

use super::States;
use super::text::{imprint, shows_a_cell, shows_a_table};
use crate::case::{Case, Mark, discard, reuse};
use crate::generate::{Gen, into_gen, recipe};
use crate::model::Blame;

struct History<T> {
    generator: Gen<T>,
    mark: Mark,
    show: fn(&T) -> &dyn Debug,
}

/// The generator of the input `name`. That of a state keeps its history.
pub fn input_gen<S: Strategy + 'static>(name: &'static str, strategy: S) -> Gen<S::Value> {
    let is_state = (&strategy as &dyn Any).is::<States<S::Value>>();
    let generator = into_gen(strategy);
    if is_state {
        keeping_history(name, generator)
    } else {
        generator
    }
}

fn keeping_history<T: Debug + 'static>(name: &'static str, generator: Gen<T>) -> Gen<T> {
    recipe(move |case| {
        let (state, mark) = reuse::marked(&case.chooser, || generator.build(case));
        let history = Rc::new(History {
            generator: generator.clone(),
            mark,
            show: |state| state,
        });
        case.inputs.extras().histories.push((name, history));
        state
    })
}

fn history_of<T: 'static>(case: &Case, input: &str) -> Option<Rc<History<T>>> {
    let extras = case.inputs.has_extras().then(|| case.inputs.extras())?;
    let (_, history) = extras.histories.iter().find(|(name, _)| *name == input)?;
    Rc::clone(history).downcast().ok()
}

/// The unchanged input built from its steps again, if it is a state and that beats a clone.
pub(crate) fn unshared<T: 'static>(case: &Case, input: &str, state: &T) -> Option<T> {
    let History {
        generator,
        mark,
        show,
    } = &*history_of::<T>(case, input)?;
    let text = format!("{:?}", show(state));
    let may_share = shows_a_cell(&text);
    if shows_a_table(&text) && !may_share {
        return None;
    }
    let blame = case.conclusion.set_blame(Blame::Generator);
    let build = || reuse::again(&case.chooser, mark, || generator.build(case));
    let copy = case.journal.silently(build);
    case.conclusion.set_blame(blame);
    (may_share || format!("{:?}", show(&copy)) == text).then_some(copy)
}

/// Discards the case if a state without `Clone` came out differently when it was built again.
pub(crate) fn check_copy<T: 'static>(case: &Case, input: &str, state: &T, copy: &T) {
    if let Some(History { show, .. }) = history_of::<T>(case, input).as_deref()
        && shows_a_table(&format!("{:?}", show(state)))
        && imprint(show(state)) != imprint(show(copy))
    {
        discard(&format!(
            "a copy of `{input}`, which is not `Clone`, that its steps built differently"
        ));
    }
}
