//! Ways to combine transformations of any kind.

pub(crate) mod packs;

use std::fmt::Debug;

use mt_core::case::note;
use mt_core::generate::{draw, vec};

/// The transformation that applies `first` and then `second`.
///
/// ```
/// # use metamorphic::general::*;
/// let shout = compose(str::trim, str::to_uppercase);
/// assert_eq!(shout(" hi "), "HI");
/// ```
pub fn compose<A, B, C>(first: impl Fn(A) -> B, second: impl Fn(B) -> C) -> impl Fn(A) -> C {
    move |value| second(first(value))
}

/// A transformation with the name that reports give it.
pub type Step<T> = (&'static str, fn(T) -> T);

/// Applies one to six of `steps`, chosen at random. A failure shrinks to the steps that cause
/// it, and its report shows the value after each.
///
/// ```
/// # use metamorphic::general::*;
/// let relations = metamorphic::suite! {
///     for x: u8 {
///         chain(x, &[("swap", u8::reverse_bits), ("turn", |x| x.rotate_left(1))]).count_ones() == x.count_ones();
///     }
/// };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
pub fn chain<T: Debug>(mut value: T, steps: &[Step<T>]) -> T {
    for (number, chosen) in draw(vec(0..steps.len(), 1..=6)).into_iter().enumerate() {
        let (name, step) = steps[chosen];
        value = step(value);
        note(&format!("step {}: {name}", number + 1), &value);
    }
    value
}
