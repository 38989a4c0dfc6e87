use std::collections::{BTreeMap, BTreeSet, HashSet};

type Set = BTreeSet<i32>;

fn union(a: &Set, b: &Set) -> Set {
    a | b
}

fn intersection(a: &Set, b: &Set) -> Set {
    a & b
}

fn difference(a: &Set, b: &Set) -> Set {
    a - b
}

fn either(a: &HashSet<String>, b: &HashSet<String>) -> HashSet<String> {
    a ^ b
}

/// A merge loop that stops when the first set runs out.
fn forgets_the_tail(a: &Set, b: &Set) -> Set {
    union(a, b)
        .into_iter()
        .filter(|x| a.last().is_some_and(|last| x <= last))
        .collect()
}

fn skips_the_first(a: &Set) -> Set {
    a.iter().skip(1).copied().collect()
}

fn collect(items: Vec<u8>) -> BTreeSet<u8> {
    items.into_iter().collect()
}

/// A table that drops what was in a slot before.
fn overwriting<T>(items: Vec<T>, key: fn(&T) -> u8) -> Vec<T> {
    BTreeMap::from_iter(items.into_iter().map(|item| (key(&item) % 2, item)))
        .into_values()
        .collect()
}

fn table(entries: Vec<(u8, i32)>) -> BTreeMap<u8, i32> {
    entries.into_iter().collect()
}

fn get(table: &BTreeMap<u8, i32>, key: u8) -> Option<i32> {
    table.get(&key).copied()
}

fn runs(mut items: Vec<u8>) -> usize {
    items.dedup();
    items.len()
}

proofs! { set:
    union (union), (forgets_the_tail), (|a, b| skips_the_first(union(a, b)));
    intersection (intersection), (forgets_the_tail), (|a, b| skips_the_first(intersection(a, b)));
    difference (difference), (|a, b| difference(a, skips_the_first(b))), (|a, b| skips_the_first(difference(a, b)));
    symmetric_difference (either), (difference);
    algebra (union, intersection, difference), (forgets_the_tail, intersection, difference), (union, |a, b| skips_the_first(intersection(a, b)), difference);
    membership (collect, |set, item| set.contains(&item)), (|items| collect(overwriting(items, |item| *item)), |set, item| set.contains(&item));
    cardinality (|items| collect(items).len()), (runs);
    map (table, get), (|entries| table(overwriting(entries, |entry| entry.0)), get), (|entries| table(metamorphic::sequence::reverse(entries)), get);
    merge (union), (forgets_the_tail), (u8::midpoint);
}
