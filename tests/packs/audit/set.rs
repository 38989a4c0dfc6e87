//! Sets and maps that differ in their order, and in what they keep.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

type Operation = fn(Vec<u8>, Vec<u8>) -> Vec<u8>;
type Entries = Vec<(u8, u8)>;
type Replica = BTreeMap<u8, u8>;

/// Whether an element stays, given whether it is in the first set and in the second.
type Rule = fn(bool, bool) -> bool;
const OR: Rule = |a, b| a || b;
const AND: Rule = |a, b| a && b;
const AND_NOT: Rule = |a, b| a && !b;
const XOR: Rule = |a, b| a != b;

fn hashed(a: Vec<u8>, b: Vec<u8>, rule: Rule) -> Vec<u8> {
    let [a, b] = [a, b].map(HashSet::<u8>::from_iter);
    let stays = |x: &u8| rule(a.contains(x), b.contains(x));
    a.union(&b).copied().filter(stays).collect()
}

fn ascending(a: Vec<u8>, b: Vec<u8>, rule: Rule) -> Vec<u8> {
    let stays = |x: &u8| rule(a.contains(x), b.contains(x));
    (0..=u8::MAX).filter(stays).collect()
}

fn as_inserted(a: Vec<u8>, b: Vec<u8>, rule: Rule) -> Vec<u8> {
    let first = a.iter().filter(|x| rule(true, b.contains(x)));
    let second = b.iter().filter(|x| !a.contains(x) && rule(false, true));
    first.chain(second).copied().collect()
}

fn bloom_bits(item: u8) -> [u8; 2] {
    [item % 61, 64 + item % 53]
}

fn registers(items: Vec<u8>) -> usize {
    BTreeSet::from_iter(items.into_iter().flat_map(bloom_bits)).len()
}

fn first_of(entries: &Entries, key: u8) -> Option<u8> {
    let entry = entries.iter().find(|entry| entry.0 == key)?;
    Some(entry.1)
}

fn newest_first(entries: Entries) -> Entries {
    entries.into_iter().rev().collect()
}

audit! { set:
    union = union(union: Operation) { (|a, b| hashed(a, b, OR)); (|a, b| ascending(a, b, OR)); (|a, b| as_inserted(a, b, OR)); }
    intersection = intersection(intersection: Operation) {
        (|a, b| hashed(a, b, AND));
        (|a, b| ascending(a, b, AND));
        (|a, b| as_inserted(a, b, AND));
    }
    difference = difference(difference: Operation) {
        (|a, b| hashed(a, b, AND_NOT));
        (|a, b| ascending(a, b, AND_NOT));
        (|a, b| as_inserted(a, b, AND_NOT));
    }
    symmetric_difference = symmetric_difference(either: Operation) {
        (|a, b| hashed(a, b, XOR));
        (|a, b| ascending(a, b, XOR));
        (|a, b| as_inserted(a, b, XOR));
    }
    algebra = algebra(union: Operation, intersection: Operation, difference: Operation) {
        (|a, b| hashed(a, b, OR), |a, b| hashed(a, b, AND), |a, b| hashed(a, b, AND_NOT));
        (|a, b| as_inserted(a, b, OR), |a, b| as_inserted(a, b, AND), |a, b| as_inserted(a, b, AND_NOT));
        (|a, b| ascending(a, b, OR), |a, b| hashed(a, b, AND), |a, b| as_inserted(a, b, AND_NOT));
    }
    membership = membership(build: fn(Vec<u8>) -> Vec<u8>, contains: fn(&Vec<u8>, u8) -> bool) {
        (|items| hashed(items, vec![], OR), |set, item| set.contains(&item));
        (|mut items| { items.sort(); items }, |set, item| set.binary_search(&item).is_ok());
        (|items| items.into_iter().flat_map(bloom_bits).collect(), |set, item| bloom_bits(item).iter().all(|bit| set.contains(bit)))
            skip(ignores_other_elements);
    }
    cardinality = cardinality(count: fn(Vec<u8>) -> usize) {
        (|items| HashSet::<u8>::from_iter(items).len());
        (|mut items| { items.sort(); items.dedup(); items.len() });
        (registers) skip(grows_by_at_most_one);
    }
    map = map(build: fn(Entries) -> Entries, get: fn(&Entries, u8) -> Option<u8>) {
        (|entries| Vec::from_iter(HashMap::<u8, u8>::from_iter(entries)), first_of);
        (newest_first, first_of);
        (|entries| entries, first_of) skip(last_write_wins);
        (|entries| newest_first(entries).into_iter().take(1).collect(), first_of) skip(ignores_other_keys, ignores_insertion_order);
    }
    merge = merge(merge: fn(Replica, Replica) -> Replica) {
        (Ord::max);
        (|mut a, b| { for (key, count) in b { a.entry(key).and_modify(|own| *own = count.max(*own)).or_insert(count); } a });
        (|a, b| a.into_iter().filter_map(|(key, flags)| Some((key, flags & b.get(&key)?))).collect());
    }
}
