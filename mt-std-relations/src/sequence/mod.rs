//! Transformations of lists and strings.

pub(crate) mod packs;

use std::collections::VecDeque;

use mt_core::generate::{draw, permutation, vec};

/// A list, or a string as its characters.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a list or a string",
    note = "collect it into a `Vec` first"
)]
pub trait Sequence {
    /// The type of the elements.
    type Item;
    /// What a transformation gives back.
    type Owned;

    /// The elements, in order.
    fn into_items(self) -> Vec<Self::Item>;

    /// The reverse of [`Self::into_items`].
    fn from_items(items: Vec<Self::Item>) -> Self::Owned;
}

macro_rules! sequences {
    ($([$($generics:tt)*] $sequence:ty => $owned:ty, $item:ty, |$value:ident| $into:expr, $from:expr;)*) => {$(
        impl<$($generics)*> Sequence for $sequence {
            type Item = $item;
            type Owned = $owned;

            #[inline(always)]
            fn into_items(self) -> Vec<$item> {
                let $value = self;
                $into
            }

            #[inline(always)]
            fn from_items($value: Vec<$item>) -> $owned {
                $from
            }
        }
    )*};
}

sequences! {
    [T] Vec<T> => Self, T, |list| list, list;
    [T] VecDeque<T> => Self, T, |list| list.into(), list.into();
    [T] Box<[T]> => Self, T, |list| list.into(), list.into();
    [T: Clone] &[T] => Vec<T>, T, |list| list.to_vec(), list;
    [T: Clone] &Vec<T> => Vec<T>, T, |list| list.clone(), list;
    [] String => Self, char, |text| text.chars().collect(), String::from_iter(text);
    [] &str => String, char, |text| text.chars().collect(), String::from_iter(text);
    [] &String => String, char, |text| text.chars().collect(), String::from_iter(text);
}

/// The same elements in a random order.
///
/// ```
/// # use metamorphic::sequence::*;
/// let relations = metamorphic::suite! {
///     for x: Vec<u8> {
///         metamorphic::same_elements(shuffle(x), x);
///     }
/// };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
#[inline]
pub fn shuffle<S: Sequence>(sequence: S) -> S::Owned {
    let mut items = sequence.into_items();
    let swaps = permutation(items.len());
    // Slice patterns, because a debug build checks `swap` and iterators at length.
    let (mut rest, mut swaps, mut done): (&mut [S::Item], &[usize], usize) =
        (&mut items, &swaps, 0);
    while let ([first, others @ ..], [with, later @ ..]) = (rest, swaps) {
        done += 1;
        if *with >= done {
            std::mem::swap(first, &mut others[*with - done]);
        }
        (rest, swaps) = (others, later);
    }
    S::from_items(items)
}

/// The same elements, last first.
///
/// ```
/// # use metamorphic::sequence::*;
/// assert_eq!(reverse("abc"), "cba");
/// ```
pub fn reverse<S: Sequence>(sequence: S) -> S::Owned {
    let mut items = sequence.into_items();
    items.reverse();
    S::from_items(items)
}

/// With a random number of elements moved from the front to the back.
///
/// ```
/// # use metamorphic::sequence::*;
/// let relations = metamorphic::suite! {
///     for x: Vec<u8> {
///         metamorphic::same_elements(rotate(x), x);
///     }
/// };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
pub fn rotate<S: Sequence>(sequence: S) -> S::Owned {
    let mut items = sequence.into_items();
    if items.len() > 1 {
        let count = draw(1..items.len());
        items.rotate_left(count);
    }
    S::from_items(items)
}

/// The elements of `first`, then those of `second`.
///
/// ```
/// # use metamorphic::sequence::*;
/// assert_eq!(concatenate(vec![1], vec![2, 3]), [1, 2, 3]);
/// ```
pub fn concatenate<S: Sequence, T: Sequence<Item = S::Item>>(first: S, second: T) -> S::Owned {
    let mut items = first.into_items();
    items.extend(second.into_items());
    S::from_items(items)
}

/// Cut at random places into pieces, of which some may be empty.
///
/// ```
/// # use metamorphic::sequence::*;
/// let relations = metamorphic::suite! {
///     for x: Vec<u8> {
///         chunk(x).concat() == x;
///     }
/// };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
pub fn chunk<S: Sequence>(sequence: S) -> Vec<S::Owned> {
    let mut items = sequence.into_items();
    let mut cuts = draw(vec(0..=items.len(), 1..6));
    cuts.sort_unstable();
    let mut pieces = Vec::from_iter(
        cuts.into_iter()
            .rev()
            .chain([0])
            .map(|cut| S::from_items(items.split_off(cut))),
    );
    pieces.reverse();
    pieces
}
