//! List code that differs in stability, order and the way that it sums.

use std::collections::{BTreeSet, BinaryHeap, HashSet};

type Pairs = Vec<(u8, u8)>;

fn selection_sort_by_key(xs: &mut Pairs) {
    for start in 0..xs.len() {
        let least = (start..xs.len()).rev().min_by_key(|&at| xs[at].0).unwrap();
        xs.swap(start, least);
    }
}

/// Compares neighbours only once, as a bubble sort that stops early does.
fn one_pass_by_key(xs: &mut Pairs) {
    for at in 1..xs.len() {
        if xs[at - 1].0 > xs[at].0 {
            xs.swap(at - 1, at);
        }
    }
}

#[test]
fn ties_do_not_excuse_a_wrong_sort_by_key() {
    let relations = metamorphic::suite! {
        #[mt(skip(ignores_order, idempotent, ascends, keeps_elements))]
        use metamorphic::packs::sequence::sorting(one_pass_by_key)
    };
    for name in ["insertion_keeps_order", "ignores_sorted_runs"] {
        let relation = relations.iter().find(|relation| relation.name() == name);
        assert!(relation.unwrap().runner().seed(1).run().is_violated());
    }
}

fn keep_first(xs: &mut Pairs) {
    let mut seen = HashSet::new();
    xs.retain(|x| seen.insert(*x));
}

fn one_for_each_key(xs: &mut Pairs) {
    selection_sort_by_key(xs);
    xs.dedup_by_key(|x| x.0);
}

fn swap_out_odd(xs: &mut Vec<u8>) {
    while let Some(odd) = xs.iter().position(|x| x % 2 != 0) {
        xs.swap_remove(odd);
    }
}

fn kahan(xs: &[f64]) -> f64 {
    let (mut sum, mut lost) = (0.0, 0.0);
    for x in xs {
        let next = sum + (x - lost);
        lost = (next - sum) - (x - lost);
        sum = next;
    }
    sum
}

fn pairwise(xs: &[f64]) -> f64 {
    match xs.split_at(xs.len() / 2) {
        ([], last) => last.iter().sum(),
        (left, right) => pairwise(left) + pairwise(right),
    }
}

fn buffered_blocks(pieces: &[Vec<u8>]) -> u64 {
    let (mut hash, mut buffer) = (0u64, Vec::<u8>::new());
    for piece in pieces {
        buffer.extend(piece);
        while buffer.len() >= 4 {
            hash = hash.rotate_left(7) ^ buffer.drain(..4).map(u64::from).sum::<u64>();
        }
    }
    hash ^ buffer.len() as u64
}

fn line_ends(pieces: &[String]) -> usize {
    let mut last = ' ';
    let ends_line = |&next: &char| {
        let before = std::mem::replace(&mut last, next);
        next == '\r' || (next == '\n' && before != '\r')
    };
    let chars = pieces.iter().flat_map(|piece| piece.chars());
    chars.filter(ends_line).count()
}

audit! { sequence:
    sorting = sorting(sort: fn(&mut Pairs)) {
        (|xs| *xs = BinaryHeap::from(xs.clone()).into_sorted_vec());
        (|xs| xs.sort_by(|a, b| b.cmp(a))) skip(ascends);
        (|xs| xs.sort_by_key(|x| x.0)) skip(ignores_order, ascends);
        (|xs| xs.sort_unstable_by_key(|x| x.0)) skip(ignores_order, idempotent, ascends);
        (selection_sort_by_key) skip(ignores_order, idempotent, ascends);
    }
    dedup = dedup(dedup: fn(&mut Pairs)) {
        (keep_first);
        (|xs| { xs.reverse(); keep_first(xs); xs.reverse() });
        (|xs| *xs = Vec::from_iter(BTreeSet::from_iter(xs.clone()))) skip(keeps_order);
        (|xs| *xs = Vec::from_iter(HashSet::<_>::from_iter(xs.clone()))) skip(keeps_order);
        (one_for_each_key) skip(keeps_order, loses_nothing);
    }
    filter = filter(filter: fn(&mut Vec<u8>)) {
        (|xs| xs.retain(u8::is_ascii));
        (|xs| *xs = xs.split(|x| *x == 0).flatten().copied().collect());
        (swap_out_odd) skip(only_removes);
    }
    map = map(map: fn(&[u8]) -> Vec<u8>) {
        (<[u8]>::to_ascii_uppercase);
        (|xs| xs.chunks(4).flatten().map(|x| x.reverse_bits()).collect());
        (|xs| xs.iter().map(|x| b"0123456789abcdef"[usize::from(x % 16)]).collect());
    }
    aggregation = aggregation(aggregate: fn(&[f64]) -> f64, combine: fn(f64, f64) -> f64) {
        (kahan, |a, b| a + b);
        (pairwise, |a, b| a + b);
        (|xs| xs.iter().map(|x| x * 0.1).sum(), |a, b| a + b);
        (|xs| xs.iter().product(), |a, b| a * b);
        (|xs| xs.iter().copied().fold(f64::NEG_INFINITY, f64::max), f64::max);
    }
    chunked = chunked(feed: fn(&[Vec<u8>]) -> u64) {
        (buffered_blocks);
        (|pieces| pieces.iter().flatten().fold(0, |hash, &byte| (hash * 31 + u64::from(byte)) % 65_521));
        (|pieces| String::from_utf8_lossy(&pieces.concat()).chars().count() as u64);
    }
    chunked_text = chunked_text(feed: fn(&[String]) -> usize) {
        (line_ends);
        (|pieces| pieces.iter().map(|piece| piece.encode_utf16().count()).sum());
        (|pieces| pieces.concat().to_lowercase().len());
    }
}
