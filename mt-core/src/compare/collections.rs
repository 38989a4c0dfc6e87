//! Comparators for collections. They need only `PartialEq` of the elements.

use std::fmt::Debug;

use super::Verdict;
use crate::case::evidence::saw_sets;
use crate::case::panics::unusable;

/// Anything with elements: a collection, an iterator, or a string as its characters.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a collection, an iterator or a string")]
pub trait Elements<Kind> {
    /// The type of the elements.
    type Item;

    /// The elements, in order.
    fn elements(self) -> Vec<Self::Item>;
}

pub struct Iterable;
pub struct Text;

impl<I: IntoIterator> Elements<Iterable> for I {
    type Item = I::Item;

    fn elements(self) -> Vec<I::Item> {
        self.into_iter().collect()
    }
}

macro_rules! texts {
    ($($text:ty),*) => {$(
        impl Elements<Text> for $text {
            type Item = char;

            fn elements(self) -> Vec<char> {
                self.chars().collect()
            }
        }
    )*};
}

texts!(String, &String, &str);

fn both<A: Elements<K>, B: Elements<L>, K, L>(comparator: &str, a: A, b: B) -> (Vec<A::Item>, Vec<B::Item>) {
    let (a, b) = (a.elements(), b.elements());
    // With nothing on the smaller side, a containment holds whatever the other side is.
    let had_elements = match comparator {
        "subset" | "prefix" | "subsequence" => !a.is_empty(),
        "superset" => !b.is_empty(),
        "disjoint" => !a.is_empty() && !b.is_empty(),
        _ => !a.is_empty() || !b.is_empty(),
    };
    saw_sets(comparator, had_elements);
    (a, b)
}

fn listed<T: Debug>(elements: &[T]) -> String {
    const SHOWN: usize = 8;
    let shown = crate::report::text::bounded(format_args!("{:?}", &elements[..elements.len().min(SHOWN)]));
    if elements.len() > SHOWN { format!("{shown} and {} more", elements.len() - SHOWN) } else { shown }
}

fn none_of<T: Debug>(elements: Vec<T>, what: &str) -> Verdict {
    Verdict::check(elements.is_empty(), || format!("{what}: {}", listed(&elements)))
}

/// Every element of `part` is in `whole`. Order and repeats do not count.
pub fn subset<A, B, K, L>(part: A, whole: B) -> Verdict
where
    A: Elements<K, Item: PartialEq<B::Item> + Debug>,
    B: Elements<L>,
{
    let (mut part, whole) = both("subset", part, whole);
    part.retain(|a| !whole.iter().any(|b| a == b));
    none_of(part, "missing from the second")
}

/// Every element of `part` is in `whole`. Order and repeats do not count.
pub fn superset<A, B, K, L>(whole: A, part: B) -> Verdict
where
    A: Elements<K, Item: PartialEq<B::Item>>,
    B: Elements<L, Item: Debug>,
{
    let (whole, mut part) = both("superset", whole, part);
    part.retain(|b| !whole.iter().any(|a| a == b));
    none_of(part, "missing from the first")
}

/// No element is in both.
pub fn disjoint<A, B, K, L>(first: A, second: B) -> Verdict
where
    A: Elements<K, Item: PartialEq<B::Item> + Debug>,
    B: Elements<L>,
{
    let (mut first, second) = both("disjoint", first, second);
    first.retain(|a| second.iter().any(|b| a == b));
    none_of(first, "in both")
}

/// Takes from both sides every element that has a partner on the other.
fn cancel<A: PartialEq<B>, B>(first: &mut Vec<A>, second: &mut Vec<B>) {
    second.reverse();
    first.retain(|a| second.iter().rposition(|b| a == b).map(|partner| second.remove(partner)).is_none());
    second.reverse();
}

/// The same elements, each as often, in any order.
pub fn same_elements<A, B, K, L>(first: A, second: B) -> Verdict
where
    A: Elements<K, Item: PartialEq<B::Item> + Debug>,
    B: Elements<L, Item: Debug>,
{
    let (mut first, mut second) = both("same_elements", first, second);
    cancel(&mut first, &mut second);
    match (first.is_empty(), second.is_empty()) {
        (true, _) => none_of(second, "missing from the first"),
        (_, true) => none_of(first, "missing from the second"),
        _ => Verdict::violated(format!(
            "missing from the first: {}; missing from the second: {}",
            listed(&second),
            listed(&first)
        )),
    }
}

/// `whole` starts with `start`.
pub fn prefix<A, B, K, L>(start: A, whole: B) -> Verdict
where
    A: Elements<K, Item: PartialEq<B::Item> + Debug>,
    B: Elements<L, Item: Debug>,
{
    let (start, whole) = both("prefix", start, whole);
    match start.iter().zip(&whole).position(|(a, b)| a != b) {
        Some(index) => Verdict::violated(format!("at [{index}]: {:?} and {:?} differ", start[index], whole[index])),
        None => Verdict::check(start.len() <= whole.len(), || {
            format!("the first is longer: {} elements against {}", start.len(), whole.len())
        }),
    }
}

/// The elements of `part` are in `whole` in the same order, with or without gaps.
pub fn subsequence<A, B, K, L>(part: A, whole: B) -> Verdict
where
    A: Elements<K, Item: PartialEq<B::Item> + Debug>,
    B: Elements<L>,
{
    let (part, whole) = both("subsequence", part, whole);
    let mut rest = whole.iter();
    match part.iter().position(|a| !rest.any(|b| a == b)) {
        Some(index) => {
            Verdict::violated(format!("at [{index}]: {:?} is not in what is left of the second", part[index]))
        }
        None => Verdict::held(),
    }
}

/// The share of distinct elements that are in both (the Jaccard index) is at least `min`.
pub fn overlap<A, B, K, L>(first: A, second: B, min: f64) -> Verdict
where
    A: Elements<K, Item: PartialEq + Debug>,
    B: Elements<L, Item = A::Item>,
{
    if !(0.0..=1.0).contains(&min) {
        unusable(format!("the share in `overlap` must be from 0 to 1, but it is {min}"));
    }
    let distinct = |all: Vec<A::Item>| {
        all.into_iter().fold(Vec::new(), |mut kept, element| {
            if !kept.contains(&element) {
                kept.push(element);
            }
            kept
        })
    };
    let (first, second) = both("overlap", first, second);
    let (mut first, mut second) = (distinct(first), distinct(second));
    let in_first = first.len();
    cancel(&mut first, &mut second);
    let (common, all) = (in_first - first.len(), in_first + second.len());
    Verdict::check(all == 0 || common as f64 / all as f64 >= min, || {
        let (only_first, only_second) = (listed(&first), listed(&second));
        format!(
            "{common} of {all} elements are in both, less than {min}; only in the first: {only_first}; only in the second: {only_second}"
        )
    })
}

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
        return Verdict::violated(format!("the lengths differ: {} and {}", first.len(), second.len()));
    }
    let leader = |labels: &[T], item: usize| labels.iter().position(|label| *label == labels[item]).unwrap_or(item);
    for item in 0..first.len() {
        let (a, b) = (leader(first, item), leader(second, item));
        if a != b {
            let side = if a < b { "first" } else { "second" };
            return Verdict::violated(format!("items {} and {item} are together only in the {side}", a.min(b)));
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
        P::same(first.into_iter().cloned().collect(), second.into_iter().cloned().collect())
    }
}

/// Equal to another with the same members in any order.
struct Group<T>(Vec<T>);

impl<T: PartialEq> PartialEq for Group<T> {
    fn eq(&self, other: &Self) -> bool {
        let (mut mine, mut theirs) = (Vec::from_iter(&self.0), Vec::from_iter(&other.0));
        cancel(&mut mine, &mut theirs);
        mine.is_empty() && theirs.is_empty()
    }
}

impl<T: Debug> Debug for Group<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_set().entries(&self.0).finish()
    }
}
