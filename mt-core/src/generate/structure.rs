//! Choices for generators of syntax trees, whose parts depend on a scope that they borrow.

use super::{drawing, running};
use crate::choice::{Choice, Rng, Role};

fn position(count: usize, role: Role, random: impl FnOnce(&mut Rng) -> usize) -> usize {
    let case = running();
    let last = count as i128 - 1;
    drawing(&case, || {
        case.chooser.choose(
            |rng, _| random(rng),
            |choice| choice.as_int(0, last) as usize,
            |&position| Choice::int(position as i128, 0, last, role),
        )
    })
}

/// One of `count` alternatives, of which the first is the simplest. `random` gives the odds.
pub fn alternative(count: usize, random: impl FnOnce(&mut Rng) -> usize) -> usize {
    position(count, Role::Number, random)
}

/// One of `count` places in a tree, numbered from the root. The shrinker follows the place as
/// parts before it go.
pub fn site(count: usize) -> usize {
    position(count, Role::Site, |rng| rng.below(count))
}

/// Keeps the choices of `build` together. Unless `kind` is 0, the shrinker may put a part of the
/// same kind in place of the whole. It is for `build` to end its recursion.
pub fn subtree<T>(kind: u64, build: impl FnOnce() -> T) -> T {
    let case = running();
    drawing(&case, || case.chooser.group(kind << 8, build))
}

/// A list that the shrinker can shorten. `element` is given its position.
pub fn several<T>(
    lengths: std::ops::RangeInclusive<usize>,
    random: impl FnOnce(&mut Rng) -> usize,
    mut element: impl FnMut(usize) -> T,
) -> Vec<T> {
    let case = running();
    let (min, max) = lengths.into_inner();
    let chooser = &case.chooser;
    drawing(&case, || {
        chooser.list(min, max, |given| {
            let len = given.unwrap_or_else(|| chooser.random(random).clamp(min, max));
            Vec::from_iter((0..len).map(|position| chooser.group(0, || element(position))))
        })
    })
}
