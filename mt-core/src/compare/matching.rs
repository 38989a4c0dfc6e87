//! Finds equal elements in two lists, in linear time where the lists are long.
//!
//! A generic function cannot ask whether its type has `Hash`, but the elements have `Debug`. So
//! their text says where to look first, and `==` alone decides.

use std::collections::HashMap;
use std::fmt::Debug;

use super::elements::Alike;
use super::fingerprint::{fingerprint, is_faithful};

/// Up to this many pairs, trying all of them is faster than formatting.
const FEW_PAIRS: usize = 1 << 17;

/// In long lists, elements without a partner are looked for in earnest only until so many are found.
pub(super) const ENOUGH_MISSES: usize = 9;

/// The elements of one list, to be searched for those of another.
pub(super) struct Haystack {
    is_taken: Vec<bool>,
    /// The positions of the elements by their text, last first. `None` for short lists.
    by_text: Option<HashMap<u64, Vec<usize>>>,
    is_text_faithful: bool,
    /// All before this position are taken.
    first_free: usize,
}

impl Haystack {
    pub(super) fn new<T>(elements: &[T], needles: usize, text: fn(&T) -> &dyn Debug) -> Self {
        let index = || {
            let mut by_text = HashMap::<u64, Vec<usize>>::new();
            for (position, element) in elements.iter().enumerate().rev() {
                by_text
                    .entry(fingerprint(text(element)))
                    .or_default()
                    .push(position);
            }
            by_text
        };
        let by_text = (elements.len().saturating_mul(needles) > FEW_PAIRS).then(index);
        let is_text_faithful = by_text.is_some() && is_faithful::<T>();
        Self {
            is_taken: vec![false; elements.len()],
            by_text,
            is_text_faithful,
            first_free: 0,
        }
    }

    /// Whether looking for every element that has no partner would take quadratic time.
    pub(super) fn is_slow_to_miss(&self) -> bool {
        self.by_text.is_some() && !self.is_text_faithful
    }

    pub(super) fn is_taken(&self, position: usize) -> bool {
        self.is_taken[position]
    }

    /// Whether an element that is not taken yet is equal to `needle`. With `take`, it then is.
    pub(super) fn find(
        &mut self,
        needle: &dyn Debug,
        take: bool,
        is_equal: &dyn Fn(usize) -> bool,
    ) -> bool {
        let is_partner = |position: &usize| !self.is_taken[*position] && is_equal(*position);
        let mut likely = self
            .by_text
            .as_mut()
            .and_then(|by_text| by_text.get_mut(&fingerprint(needle)));
        let mut found = likely
            .as_ref()
            .and_then(|likely| likely.iter().copied().rfind(is_partner));
        if found.is_none() && !self.is_text_faithful {
            found = (self.first_free..self.is_taken.len()).find(is_partner);
        }
        if let Some(position) = found.filter(|_| take) {
            self.is_taken[position] = true;
            likely
                .as_mut()
                .and_then(|likely| likely.pop_if(|last| *last == position));
            while self.is_taken.get(self.first_free) == Some(&true) {
                self.first_free += 1;
            }
        }
        found.is_some()
    }
}

/// The elements that have no partner on the other side.
pub(super) struct Unmatched<T> {
    pub elements: Vec<T>,
    /// Whether there may be more, which were not looked for.
    pub is_partial: bool,
}

/// The `needles` that are not in the haystack. With `take`, each partner counts once.
pub(super) fn unmatched<N>(
    needles: Vec<N>,
    haystack: &mut Haystack,
    take: bool,
    text: fn(&N) -> &dyn Debug,
    is_equal: &dyn Fn(&N, usize) -> bool,
) -> Unmatched<N> {
    let mut elements = Vec::new();
    for needle in needles {
        if !haystack.find(text(&needle), take, &|position| is_equal(&needle, position)) {
            elements.push(needle);
        }
        if elements.len() == ENOUGH_MISSES && haystack.is_slow_to_miss() {
            return Unmatched {
                elements,
                is_partial: true,
            };
        }
    }
    Unmatched {
        elements,
        is_partial: false,
    }
}

/// What is left of both sides when every element has taken a partner on the other. If the first
/// is partial, the second is not known.
pub(super) fn cancel<A: Alike<B, M>, B, M>(
    first: Vec<A>,
    second: Vec<B>,
) -> (Unmatched<A>, Vec<B>) {
    let mut haystack = Haystack::new(&second, first.len(), A::text_of);
    let first = unmatched(first, &mut haystack, true, |a| a, &|a, position| {
        a.alike(&second[position])
    });
    let second = second
        .into_iter()
        .zip(haystack.is_taken)
        .filter(|(_, is_taken)| !is_taken);
    (first, second.map(|(element, _)| element).collect())
}
