//! What `derive(Generate)` calls: the choice of a variant, and the generators of fields.

use std::any::{Any, TypeId, type_name};
use std::cell::RefCell;
use std::rc::Rc;

use super::{Gen, Given, label_of};
use crate::case::{Case, Force, discard, size, unusable};
use crate::choice::Rng;
use crate::model::SignKind;

pub use super::deserialized::Supplier;
pub(crate) use super::deserialized::deserialized_with_debug;

/// No variant is looked into for more levels of derived types than this.
const DEEPEST_BASE_CASE: u32 = 6;
pub(super) const FILTER_TRIES: usize = 100;

/// The value of `make`, which is made once for each thread and type `Key`.
fn cached<Key: 'static, V: Clone + 'static>(make: impl FnOnce() -> V) -> V {
    thread_local! {
        static CACHE: RefCell<Vec<(TypeId, Box<dyn Any>)>> = const { RefCell::new(Vec::new()) };
    }
    let key = TypeId::of::<(Key, V)>();
    let known = CACHE.with_borrow(|cache| {
        let (_, value) = cache.iter().find(|(known, _)| *known == key)?;
        value.downcast_ref::<V>().cloned()
    });
    known.unwrap_or_else(|| {
        let value = make();
        CACHE.with_borrow_mut(|cache| cache.push((key, Box::new(value.clone()))));
        value
    })
}

struct Shape {
    label: u64,
    /// The variants, from the shallowest on, so that the first always ends a recursion.
    order: Vec<usize>,
    /// How many of them are as shallow as the first.
    leaves: usize,
}

impl Shape {
    fn of<T>(count: usize, fits_in: fn(usize, u32) -> bool) -> Self {
        let depth_of = |variant: usize| {
            (0..DEEPEST_BASE_CASE)
                .find(|depth| fits_in(variant, *depth))
                .unwrap_or(DEEPEST_BASE_CASE)
        };
        let depths = Vec::from_iter((0..count).map(depth_of));
        let order = crate::sorting::sorted_positions(count, &|a, b| depths[a].cmp(&depths[b]));
        let leaves = depths
            .iter()
            .filter(|depth| **depth == depths[order[0]])
            .count();
        Self {
            label: label_of::<T>(),
            order,
            leaves,
        }
    }

    /// A position in the order.
    fn random(&self, rng: &mut Rng, weights: &[u32]) -> usize {
        let count = self.order.len();
        if !weights.is_empty() {
            let mut left = rng.below(weights.iter().map(|weight| *weight as usize).sum());
            let mut position = 0;
            while let Some(rest) = left.checked_sub(weights[self.order[position]] as usize) {
                left = rest;
                position += 1;
            }
            return position;
        }
        // With many kinds of leaf, a tree would otherwise seldom grow.
        if self.leaves < count && rng.theme >> 20 & 1 == 0 && rng.one_in(2) {
            self.leaves + rng.below(count - self.leaves)
        } else {
            swarmed(rng, self.label, count)
        }
    }
}

/// One of `count` positions. Half of the cases leave some out, so that the others meet often.
pub(super) fn swarmed(rng: &mut Rng, label: u64, count: usize) -> usize {
    let mut swarm = rng.themed(label);
    let left_out = if swarm.one_in(2) { swarm.bits() } else { 0 };
    let mut position = rng.below(count);
    for _ in 0..8 {
        if left_out >> (position % 64) & 1 == 0 {
            break;
        }
        position = rng.below(count);
    }
    position
}

/// Builds one of `count` variants. `fits_in` says whether a variant has a value of at most so
/// many levels of derived types. There is a weight for each variant, or for none.
pub fn variant_of<T: 'static>(
    case: &Case,
    count: usize,
    fits_in: fn(usize, u32) -> bool,
    weights: &[u32],
    max_depth: Option<usize>,
    build: impl Fn(usize) -> T,
) -> T {
    let shape = cached::<T, _>(|| Rc::new(Shape::of::<T>(count, fits_in)));
    let variant = || match count {
        1 => build(0),
        _ => build(
            shape.order[case
                .chooser
                .variant(count, &|rng| shape.random(rng, weights))],
        ),
    };
    size::nested(
        &case.chooser,
        shape.label,
        Force::Structure,
        || match max_depth {
            Some(most) => size::at_most(&case.chooser, shape.label, most, &variant),
            None => variant(),
        },
    )
}

/// A field with a `#[mt(strategy = …)]`, which is built once.
pub fn from_strategy<T: 'static, F: Fn() -> Gen<T> + 'static>(case: &Case, strategy: F) -> T {
    let generator = cached::<F, _>(strategy);
    case.chooser.group(0, || generator.build(case))
}

/// The value of a binder, or of a field whose type has no `Generate`.
pub fn default_value<T: 'static>(case: &Case, default: Option<fn() -> Gen<T>>) -> T {
    let Some(generator) = Given::find(case).or_else(|| default.map(cached::<T, _>)) else {
        let name = type_name::<T>();
        unusable(format!(
            "no generator for the type `{name}`; derive `metamorphic::Generate` for it, or name a strategy: `#[mt(strategy = …)]` on a field, `x in …` in a step"
        ))
    };
    case.chooser.group(0, || generator.build(case))
}

/// Builds values until one is accepted, and keeps only that one in the open group of the record.
pub(super) fn retried<T, E>(
    case: &Case,
    mut tries: usize,
    mut build: impl FnMut() -> Result<T, E>,
) -> Result<T, E> {
    loop {
        let value = case.chooser.group(0, &mut build);
        if value.is_err() && case.chooser.is_recording() {
            case.chooser.tape().written().map(Vec::pop);
        }
        tries -= 1;
        if value.is_ok() || tries == 0 {
            return value;
        }
    }
}

/// A value that meets a `#[mt(filter = …)]`, whose text is `filter`, on the part at `path`.
pub fn filtered<T>(
    case: &Case,
    (path, filter): (&str, &str),
    mut build: impl FnMut() -> T,
    accepts: impl Fn(&T) -> bool,
) -> T {
    let value = case.chooser.group(0, || {
        retried(case, FILTER_TRIES, || {
            Some(build()).filter(&accepts).ok_or(())
        })
    });
    case.watch
        .expect(SignKind::PartAccepted, path, value.is_ok());
    value.unwrap_or_else(|()| discard(filter))
}
