//! Values that are one choice: numbers, characters, strings and times.

use std::any::Any;
use std::cmp::Ordering;
use std::time::Duration;

use super::{Generate, Lengths, in_running_case, lists};
use crate::case::Case;
use crate::choice::{Choice, REDRAW, Rng};

/// The arguments of [`Chooser::choose`](crate::case::Chooser::choose) for one type.
pub(super) trait Leaf: Clone {
    fn random(rng: &mut Rng) -> Self;

    /// Changes the value a little.
    fn nudge(&mut self, rng: &mut Rng);

    fn encode(&self) -> Choice;

    fn decode(choice: &Choice) -> Self;

    /// The order that sorted lists of this type are in.
    fn order(&self, _other: &Self) -> Ordering {
        Ordering::Equal
    }

    /// The elements of a list, before it is given runs or an order.
    fn random_elements(rng: &mut Rng, len: usize) -> Vec<Self> {
        lists::elements(rng, len)
    }
}

fn choose<T: Leaf>(case: &Case) -> T {
    let random = |rng: &mut Rng, nudge| {
        let mut value = T::random(rng);
        if nudge {
            value.nudge(rng);
        }
        value
    };
    case.chooser.choose(random, T::decode, T::encode)
}

/// The choices of an input that an `example` gives, so that it can be mutated. The input's own
/// generator reads them, so a mutant stays in its domain. Any other type is drawn anew.
pub(super) fn choices_of(value: &dyn Any) -> Choice {
    macro_rules! among {
        ($($leaf:ty)*) => {$(
            if let Some(leaf) = value.downcast_ref::<$leaf>() {
                return Choice::group(vec![leaf.encode()]);
            }
            if let Some(list) = value.downcast_ref::<Vec<$leaf>>() {
                return Choice::group(vec![lists::encode_list(list, 0)]);
            }
        )*};
    }
    among!(String u8 i32 u32 i64 u64 usize f64 char bool);
    REDRAW.clone()
}

// `#[inline]`, so that a user's build compiles only the types that it uses.
macro_rules! leaves {
    ($($leaf:ty)*) => {$(
        impl Generate for $leaf {
            #[inline]
            fn generate() -> Self {
                in_running_case()
            }

            #[inline]
            fn build(case: &Case) -> Self {
                choose(case)
            }

            #[inline]
            fn build_list(case: &Case, lengths: Lengths) -> Vec<Self> {
                lists::of_leaves(case, lengths)
            }

            #[inline]
            fn order(&self, other: &Self) -> Ordering {
                Leaf::order(self, other)
            }
        }
    )*};
}

leaves!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize f32 f64 bool char String Duration);
