//! Compares two ways of grouping the same items.

use std::fmt::Debug;

use super::Verdict;
use super::collections::{both, same_elements};
use super::elements::{Elements, Iterable, Text};
use super::matching::cancel;

/// An element of a partition's description: one item's label, or one group of items.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is neither a label (a number, a string, an option of one) nor a collection"
)]
pub trait Partition<Kind>: Sized {
    #[doc(hidden)]
    fn same(first: Vec<Self>, second: Vec<Self>) -> Verdict;
}

/// Both group the same items together, whatever the groups are called or their order.
///
/// Takes either one label an item, as in `[0, 0, 1]`, or the groups, as in `[[a, b], [c]]`.
///
/// ```
/// use metamorphic::prelude::*;
///
/// assert!(same_partition([0, 0, 1], [7, 7, 2]).holds());
/// ```
pub fn same_partition<A, B, K, L, P>(first: A, second: B) -> Verdict
where
    A: Elements<K, Item: Partition<P>>,
    B: Elements<L, Item = A::Item>,
{
    let (first, second) = both("same_partition", first, second);
    Partition::same(first, second)
}

fn same_labelling<T: PartialEq>(first: &[T], second: &[T]) -> Verdict {
    if first.len() != second.len() {
        return Verdict::violated(format!(
            "the lengths differ: {} and {}",
            first.len(),
            second.len()
        ));
    }
    let leader = |labels: &[T], item: usize| {
        labels
            .iter()
            .position(|label| *label == labels[item])
            .unwrap_or(item)
    };
    for item in 0..first.len() {
        let a = leader(first, item);
        let b = leader(second, item);
        if a != b {
            let side = if a < b { "first" } else { "second" };
            return Verdict::violated(format!(
                "items {} and {item} are together only in the {side}",
                a.min(b)
            ));
        }
    }
    Verdict::held()
}

macro_rules! labels {
    ($([$($generics:tt)*] $label:ty),*) => {$(
        impl<$($generics)*> Partition<Text> for $label {
            fn same(first: Vec<Self>, second: Vec<Self>) -> Verdict {
                same_labelling(&first, &second)
            }
        }
    )*};
}

labels!([] i8, [] i16, [] i32, [] i64, [] isize, [] u8, [] u16, [] u32, [] u64, [] usize, [] bool, [] char, [] &str, [] String);
labels!([T: PartialEq] Option<T>);

macro_rules! groups {
    ($([$($generics:tt)*] $group:ty),*) => {$(
        impl<T: PartialEq + Debug, $($generics)*> Partition<Iterable> for $group {
            fn same(first: Vec<Self>, second: Vec<Self>) -> Verdict {
                let groups = |all: Vec<Self>| all.into_iter().map(|group| Group(Vec::from_iter(group))).filter(|group| !group.0.is_empty());
                same_elements(groups(first), groups(second))
            }
        }
    )*};
}

groups!([] Vec<T>, [const N: usize] [T; N], [] std::collections::BTreeSet<T>, [S] std::collections::HashSet<T, S>);

impl<K, P: Partition<K> + Clone> Partition<(K,)> for &P {
    fn same(first: Vec<Self>, second: Vec<Self>) -> Verdict {
        P::same(
            first.into_iter().cloned().collect(),
            second.into_iter().cloned().collect(),
        )
    }
}

/// Equal to another with the same members in any order.
struct Group<T>(Vec<T>);

impl<T: PartialEq + Debug> PartialEq for Group<T> {
    fn eq(&self, other: &Self) -> bool {
        let (mine, theirs) = cancel(Vec::from_iter(&self.0), Vec::from_iter(&other.0));
        mine.elements.is_empty() && theirs.is_empty()
    }
}

impl<T: Debug> Debug for Group<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_set().entries(&self.0).finish()
    }
}
