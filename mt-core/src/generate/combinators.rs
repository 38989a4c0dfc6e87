//! The public ways to build a generator.

use std::marker::PhantomData;
use std::rc::Rc;

use proptest::collection::SizeRange;
use proptest::strategy::Strategy;

use super::foreign::{into_gen, label_of, running};
use super::{Gen, Generate, Recipe, containers, recipe};
use crate::case::Case;
use crate::case::choice::{Choice, Role};
use crate::case::panics::{discard, unusable};
use crate::sorting::sorted_positions;

struct Of<T>(PhantomData<fn() -> T>);

impl<T: Generate> Recipe<T> for Of<T> {
    fn build(&self, case: &Case) -> T {
        let random = |rng: &mut _, nudge| {
            let mut value = T::random(rng);
            if nudge {
                value.nudge(rng);
            }
            value
        };
        case.choose(random, T::decode, T::encode)
    }

    fn build_list(&self, case: &Case, min: usize, max: usize) -> Vec<T> {
        case.choose(
            |rng, nudge| {
                let len = rng.length_in(min, max);
                let mut values = containers::list::<T>(rng, len);
                if let (true, Some(value)) = (nudge, values.get_mut(rng.below(len))) {
                    value.nudge(rng);
                }
                values
            },
            |choice| containers::decode_list(choice, min, max),
            |values| containers::encode_list(values, min),
        )
    }
}

/// The generator that an input of the standard type `T` gets by default.
pub fn of<T: Generate>() -> Gen<T> {
    Gen(Rc::new(Of(PhantomData)))
}

/// In a pack, the generator that the `use` found for one of the pack's generic types.
pub fn default_for<T: 'static>() -> Gen<T> {
    match running().provided::<fn() -> Gen<T>>() {
        Some(build) => build(),
        None => unusable(format!(
            "no generator for the type `{}`; derive proptest's `Arbitrary` for it, or add `input in <strategy>` to the `use`",
            std::any::type_name::<T>()
        )),
    }
}

fn bounds(size: impl Into<SizeRange>) -> Option<(usize, usize)> {
    let size = size.into();
    (size.start() < size.end_excl()).then(|| size.start_end_incl())
}

/// Lists of `element`, with a length in `size`: a range or one number.
pub fn vec<S: Strategy + 'static>(element: S, size: impl Into<SizeRange>) -> Gen<Vec<S::Value>> {
    let (element, bounds) = (into_gen(element), bounds(size));
    recipe(move |case| {
        let (min, max) = bounds.unwrap_or_else(|| discard("an empty range of lengths"));
        element.0.build_list(case, min, max)
    })
}

/// Strings like the default ones, with a number of characters in `size`.
pub fn text(size: impl Into<SizeRange>) -> Gen<String> {
    let bounds = bounds(size);
    recipe(move |case| {
        let (min, max) = bounds.unwrap_or_else(|| discard("an empty range of lengths"));
        case.choose(
            |rng, nudge| super::text::sized(rng, nudge, min, max),
            |choice| containers::decode_list::<char>(choice, min, max).into_iter().collect(),
            |text| containers::encode_list(&Vec::from_iter(text.chars()), min),
        )
    })
}

/// Values that `build` puts together with [`draw`](super::draw).
///
/// `build` may draw from its own generator. Recursion ends because deep choices are always the
/// simplest ones, so the simplest choice must be a base case.
pub fn from_fn<T, F: Fn() -> T + 'static>(build: F) -> Gen<T> {
    let label = label_of::<F>();
    recipe(move |case| case.nested(label, &build))
}

/// Runs every fixture in turn, even if that takes more than `cases`. Several `each` inputs run
/// in every combination.
pub fn each<T: Clone + 'static>(fixtures: impl IntoIterator<Item = T>) -> Gen<T> {
    let fixtures = Vec::from_iter(fixtures);
    recipe(move |case| match fixtures.len() {
        0 => unusable("no case ran: `each` was given no fixtures".into()),
        count => fixtures[case.fixture(count)].clone(),
    })
}

/// One of `options` at random, shrinking to the first. With no options, the case is discarded.
pub fn one_of<T: Clone + 'static>(options: impl IntoIterator<Item = T>) -> Gen<T> {
    let options = Vec::from_iter(options);
    recipe(move |case| {
        let last = options.len().checked_sub(1).unwrap_or_else(|| discard("nothing to choose from")) as i128;
        let position = case.choose(
            |rng, _| rng.below(options.len()),
            |choice| choice.as_int(0, last) as usize,
            |&position| Choice::int(position as i128, 0, last, Role::Number),
        );
        options[position].clone()
    })
}

/// Draws an order for `len` things, as the swaps that produce it: swap each position, from the
/// first on, with the position listed for it.
pub fn permutation(len: usize) -> Vec<usize> {
    let case = running();
    // Recorded as each element's rank, which keeps its meaning when other elements are removed.
    case.drawing(|| {
        case.choose(
            |rng, _| {
                let mut swaps = vec![0; len];
                let (mut rest, mut position): (&mut [usize], usize) = (&mut swaps, 0);
                while let [swap, others @ ..] = rest {
                    *swap = position.wrapping_add(rng.below(len.wrapping_sub(position)));
                    (rest, position) = (others, position.wrapping_add(1));
                }
                swaps
            },
            |choice| {
                let rank = |element| choice.item(element).as_int(0, i128::MAX);
                let wanted = sorted_positions(len, &|a, b| rank(a).cmp(&rank(b)));
                let (mut holder, mut place) = (Vec::from_iter(0..len), Vec::from_iter(0..len));
                let swap = |(position, element): (usize, usize)| {
                    let from = place[element];
                    place[holder[position]] = from;
                    holder.swap(position, from);
                    from
                };
                wanted.into_iter().enumerate().map(swap).collect()
            },
            |swaps| {
                let (mut order, mut ranks) = (Vec::from_iter(0..len), vec![Choice::group(Vec::new()); len]);
                for (position, &from) in swaps.iter().enumerate() {
                    order.swap(position, from);
                    ranks[order[position]] = Choice::int(position as i128, 0, len as i128, Role::Rank);
                }
                Choice::List { items: ranks, min: len }
            },
        )
    })
}
