//! One copy of the standard sort for all types, because each copy is slow to compile.

use std::cmp::Ordering;

pub(crate) fn sorted<T: Clone>(values: Vec<T>, order: fn(&T, &T) -> Ordering) -> Vec<T> {
    let positions = sorted_positions(values.len(), &|a, b| order(&values[a], &values[b]));
    positions
        .into_iter()
        .map(|position| values[position].clone())
        .collect()
}

pub(crate) fn sorted_positions(len: usize, order: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut positions = Vec::from_iter(0..len);
    positions.sort_by(|a, b| order(*a, *b));
    positions
}
