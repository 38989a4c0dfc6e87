//! Ways to combine transformations of any kind.

pub(crate) mod packs;

use std::fmt::Debug;

use mt_core::generate::{draw, vec};
use mt_core::note;

/// The transformation that applies `first` and then `second`.
pub fn compose<A, B, C>(first: impl Fn(A) -> B, second: impl Fn(B) -> C) -> impl Fn(A) -> C {
    move |value| second(first(value))
}

/// A transformation with the name that reports give it.
pub type Step<T> = (&'static str, fn(T) -> T);

/// Applies one to six of `steps`, chosen at random. A failure shrinks to the steps that cause
/// it, and its report shows the value after each.
pub fn chain<T: Debug>(mut value: T, steps: &[Step<T>]) -> T {
    for (number, chosen) in draw(vec(0..steps.len(), 1..=6)).into_iter().enumerate() {
        let (name, step) = steps[chosen];
        value = step(value);
        note(&format!("step {}: {name}", number + 1), &value);
    }
    value
}
