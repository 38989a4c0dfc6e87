//! The public ways to build a generator.

use std::marker::PhantomData;
use std::rc::Rc;

use proptest::collection::SizeRange;
use proptest::strategy::Strategy;

use super::{Gen, Generate, Lengths, Recipe, drawing, into_gen, label_of, lists, recipe, running};
use crate::case::{Case, Force, discard, size, unusable};
use crate::choice::{Choice, Role};
use crate::sorting::sorted_positions;

/// A longer list of fixtures would fill the memory.
const MAX_FIXTURES: usize = 100_000_000;

/// Inside a list, fixtures are taken in turn only up to this many combinations.
const MAX_COMBINATIONS_IN_A_LIST: u64 = 4_096;

struct Of<T>(PhantomData<fn() -> T>);

impl<T: Generate> Recipe<T> for Of<T> {
    fn build(&self, case: &Case) -> T {
        T::build(case)
    }

    fn build_list(&self, case: &Case, lengths: Lengths) -> Vec<T> {
        T::build_list(case, lengths)
    }
}

/// The generator that an input of the type `T` gets by default.
///
/// ```
/// use metamorphic::generate::{of, vec};
///
/// let relations = metamorphic::suite! { for words in vec(of::<String>(), 2) { words.len() == 2 } };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
pub fn of<T: Generate>() -> Gen<T> {
    Gen(Rc::new(Of(PhantomData)))
}

/// In a pack, the generator that the `use` found for one of the pack's generic types.
///
/// ```
/// use metamorphic::generate::{default_for, vec};
///
/// metamorphic::pack! {
///     finds<T>(first: fn(Vec<T>) -> Option<T>) {
///         for x: Vec<T> in vec(default_for::<T>(), 1..5) { something: first(x).is_some(); }
///     }
/// }
///
/// let relations = metamorphic::suite! { use finds::<u8>(|x| x.first().copied()) };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
pub fn default_for<T: 'static>() -> Gen<T> {
    let case = running();
    let found = case.inputs.provided.borrow().find::<fn() -> Gen<T>>();
    super::Given::find(&case).or_else(|| found.map(|build| build())).unwrap_or_else(|| {
        unusable(format!(
            "no generator for the type `{}`; derive `metamorphic::Generate` for it, or add `input in <strategy>` to the `use`",
            std::any::type_name::<T>()
        ))
    })
}

fn bounds(size: impl Into<SizeRange>) -> Option<(usize, usize)> {
    let size = size.into();
    (size.start() < size.end_excl()).then(|| size.start_end_incl())
}

/// Lists of `element`, with a length in `size`: a range or one number.
///
/// ```
/// use metamorphic::prelude::*;
///
/// let relations = metamorphic::suite! { for x in vec(0..9, 1..20) { x[0] < 9 } };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
pub fn vec<S: Strategy + 'static>(element: S, size: impl Into<SizeRange>) -> Gen<Vec<S::Value>> {
    let element = into_gen(element);
    let bounds = bounds(size);
    recipe(move |case| {
        let (min, max) = bounds.unwrap_or_else(|| discard("an empty range of lengths"));
        element.0.build_list(case, Lengths::Between(min, max))
    })
}

/// Strings like the default ones, with a number of characters in `size`.
///
/// ```
/// use metamorphic::generate::text;
///
/// let relations = metamorphic::suite! { for s in text(1..=8) { !s.is_empty() } };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
pub fn text(size: impl Into<SizeRange>) -> Gen<String> {
    let bounds = bounds(size);
    recipe(move |case| {
        let (min, max) = bounds.unwrap_or_else(|| discard("an empty range of lengths"));
        case.chooser.choose(
            |rng, nudge| super::text::sized(rng, nudge, min, max),
            |choice| {
                lists::decode_list::<char>(choice, min, max)
                    .into_iter()
                    .collect()
            },
            |text| lists::encode_list(&Vec::from_iter(text.chars()), min),
        )
    })
}

/// Values that `build` puts together with [`draw`](super::draw).
///
/// `build` may call itself, or draw from its own generator. Once a value has used its budget of
/// size, choices are the simplest ones, so the simplest choice should be a base case.
///
/// ```
/// use metamorphic::{draw, generate::from_fn};
///
/// fn brackets() -> String {
///     match draw(0..3) {
///         0 => String::new(),
///         _ => format!("({}){}", brackets(), brackets()),
///     }
/// }
///
/// let relations = metamorphic::suite! { for s in from_fn(brackets) { s.len() % 2 == 0 } };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
pub fn from_fn<T, F: Fn() -> T + 'static>(build: F) -> Gen<T> {
    let label = label_of::<F>();
    recipe(move |case| size::nested(&case.chooser, label, Force::Next, &build))
}

/// Runs every fixture in turn, even if that takes more than `cases`. Several `each` inputs run
/// in every combination.
///
/// ```
/// use metamorphic::prelude::*;
///
/// let relations = metamorphic::suite! { for a in each([1, 2, 3]), b in each([4, 5]) { a < b } };
/// assert_eq!(relations[0].runner().seed(1).run().held(), 6);
/// ```
pub fn each<T: Clone + 'static>(fixtures: impl IntoIterator<Item = T>) -> Gen<T> {
    let fixtures = fixtures.into_iter();
    if fixtures.size_hint().0 > MAX_FIXTURES {
        unusable(format!(
            "`each` was given over {MAX_FIXTURES} fixtures, too many to run; give the range itself to sample it"
        ));
    }
    let fixtures = Vec::from_iter(fixtures);
    recipe(move |case| fixtures[fixture(case, fixtures.len())].clone())
}

fn fixture(case: &Case, count: usize) -> usize {
    if count == 0 {
        unusable("no case ran: `each` was given no fixtures");
    }
    let combinations = case.inputs.fixtures().saturating_mul(count as u64);
    let has_room = case.inputs.open_lists.get() == 0 || combinations <= MAX_COMBINATIONS_IN_A_LIST;
    if case.chooser.is_filling() && has_room {
        case.chooser.in_turn(count, case.inputs.take_turn(count))
    } else {
        case.chooser.variant(count, &|rng| rng.below(count))
    }
}

/// One of `options` at random, shrinking to the first. With no options, the case is discarded.
///
/// ```
/// use metamorphic::generate::one_of;
///
/// let relations = metamorphic::suite! { for sign in one_of([1, -1]) { sign * sign == 1 } };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
pub fn one_of<T: Clone + 'static>(options: impl IntoIterator<Item = T>) -> Gen<T> {
    let options = Vec::from_iter(options);
    recipe(move |case| {
        let last = options
            .len()
            .checked_sub(1)
            .unwrap_or_else(|| discard("nothing to choose from")) as i128;
        let position = case.chooser.choose(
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
    drawing(&case, || {
        case.chooser.choose(
            |rng, _| {
                let mut swaps = vec![0; len];
                let mut rest: &mut [usize] = &mut swaps;
                let mut position: usize = 0;
                while let [swap, others @ ..] = rest {
                    *swap = position.wrapping_add(rng.below(len.wrapping_sub(position)));
                    rest = others;
                    position = position.wrapping_add(1);
                }
                swaps
            },
            |choice| {
                let rank = |element| choice.item(element).as_int(0, i128::MAX);
                let wanted = sorted_positions(len, &|a, b| rank(a).cmp(&rank(b)));
                let mut holder = Vec::from_iter(0..len);
                let mut place = holder.clone();
                let swap = |(position, element): (usize, usize)| {
                    let from = place[element];
                    place[holder[position]] = from;
                    holder.swap(position, from);
                    from
                };
                wanted.into_iter().enumerate().map(swap).collect()
            },
            |swaps| {
                let mut order = Vec::from_iter(0..len);
                let mut ranks = vec![Choice::group(Vec::new()); len];
                for (position, &from) in swaps.iter().enumerate() {
                    order.swap(position, from);
                    ranks[order[position]] =
                        Choice::int(position as i128, 0, len as i128, Role::Rank);
                }
                Choice::List {
                    items: ranks,
                    min: len,
                }
            },
        )
    })
}
