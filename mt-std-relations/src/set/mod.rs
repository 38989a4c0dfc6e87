//! Transformations of collections whose order does not matter. Each works on any type that can
//! be iterated and collected.

pub(crate) mod packs;

use mt_core::generate::draw;

/// With `element` added at a random place.
///
/// ```
/// # use metamorphic::set::*;
/// let relations = metamorphic::suite! {
///     for x: Vec<u8> {
///         insert(x, 7).contains(&7);
///     }
/// };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
pub fn insert<S: IntoIterator<Item = T> + FromIterator<T>, T>(collection: S, element: T) -> S {
    let mut items = Vec::from_iter(collection);
    items.insert(draw(0..=items.len()), element);
    S::from_iter(items)
}

/// Without any copy of `element`.
///
/// ```
/// # use metamorphic::set::*;
/// assert_eq!(remove(vec![7, 1, 7], 7), [1]);
/// ```
pub fn remove<S: IntoIterator<Item = T> + FromIterator<T>, T: PartialEq>(
    collection: S,
    element: T,
) -> S {
    collection
        .into_iter()
        .filter(|item| *item != element)
        .collect()
}

/// Without one random element, if it has any.
///
/// ```
/// # use metamorphic::set::*;
/// let relations = metamorphic::suite! {
///     for x: Vec<u8> {
///         remove_any(x).len() == x.len().saturating_sub(1);
///     }
/// };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
pub fn remove_any<S: IntoIterator<Item = T> + FromIterator<T>, T: Ord>(collection: S) -> S {
    let mut items = Vec::from_iter(collection);
    if !items.is_empty() {
        let ranks = ranks(&items);
        items.remove(ranks[draw(0..ranks.len())]);
    }
    S::from_iter(items)
}

/// The positions of the items from the least on. A draw refers to this order, because that of
/// a hash table differs when the case is replayed.
fn ranks<T: Ord>(items: &[T]) -> Vec<usize> {
    let mut ranks = Vec::from_iter(0..items.len());
    ranks.sort_by_key(|&position| &items[position]);
    ranks
}

/// With one random element repeated right after itself, if it has any.
///
/// ```
/// # use metamorphic::set::*;
/// let relations = metamorphic::suite! {
///     for x: Vec<u8> {
///         metamorphic::subsequence(x, duplicate(x));
///     }
/// };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
pub fn duplicate<T: Clone>(mut items: Vec<T>) -> Vec<T> {
    if !items.is_empty() {
        let position = draw(0..items.len());
        items.insert(position, items[position].clone());
    }
    items
}

/// Dealt at random into two collections.
///
/// ```
/// # use metamorphic::set::*;
/// let relations = metamorphic::suite! {
///     for x: Vec<u8> {
///         metamorphic::subset(split(x).0, x);
///     }
/// };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
pub fn split<S: IntoIterator<Item = T> + FromIterator<T>, T: Ord>(collection: S) -> (S, S) {
    let items = Vec::from_iter(collection);
    let mut goes_first = vec![false; items.len()];
    ranks(&items)
        .into_iter()
        .for_each(|position| goes_first[position] = draw(0..2u8) == 1);
    let (first, second): (Vec<_>, Vec<_>) = items
        .into_iter()
        .zip(goes_first)
        .partition(|(_, first)| *first);
    (
        first.into_iter().map(|(item, _)| item).collect(),
        second.into_iter().map(|(item, _)| item).collect(),
    )
}

/// A random part of it.
///
/// ```
/// # use metamorphic::set::*;
/// let relations = metamorphic::suite! {
///     for x: Vec<u8> {
///         metamorphic::subset(subset_of(x), x);
///     }
/// };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
pub fn subset_of<S: IntoIterator<Item = T> + FromIterator<T>, T: Ord>(collection: S) -> S {
    split(collection).0
}
