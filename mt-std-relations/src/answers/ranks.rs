//! Compares two rankings.

use std::collections::{HashMap, VecDeque};
use std::fmt::Debug;

use mt_core::compare::{Verdict, fingerprint, is_faithful, same_elements};

/// Two rankings agree with a Kendall's tau of at least `min`: 1 for the same order, -1 for the
/// reverse. An item that one of them lacks counts as ranked after all that it has, and
/// the copies of an item are paired in order.
///
/// ```
/// # use metamorphic::answers::*;
/// assert!(rank_agreement(&[1, 2, 3, 4], &[1, 2, 4, 3], 0.6).holds());
/// ```
pub fn rank_agreement<T: PartialEq + Debug>(first: &[T], second: &[T], min: f64) -> Verdict {
    let ranks = ranks(first, second);
    if ranks.len() < 2 {
        return same_elements(first, second);
    }
    let pairs = ranks.len() as f64 * (ranks.len() - 1) as f64 / 2.0;
    let tau = concordance(&ranks, second.len()) as f64 / pairs;
    Verdict::check(tau >= min, || {
        format!("Kendall's tau is {tau:.3}, less than {min}")
    })
}

/// Each item's rank in both lists, in the order of the first.
fn ranks<T: PartialEq + Debug>(first: &[T], second: &[T]) -> Vec<(usize, usize)> {
    let mut alike = HashMap::<u64, VecDeque<usize>>::new();
    for (rank, item) in second.iter().enumerate() {
        alike.entry(fingerprint(item)).or_default().push_back(rank);
    }
    let take = |free: &mut VecDeque<usize>, item: &T| {
        free.remove(free.iter().position(|rank| second[*rank] == *item)?)
    };
    let twin = |item: &T| take(alike.get_mut(&fingerprint(item))?, item);
    let mut twins = Vec::from_iter(first.iter().map(twin));
    let mut free = VecDeque::from_iter(alike.into_values().flatten());
    free.make_contiguous().sort_unstable();
    // A user's `==` may ignore what its `Debug` shows.
    if !is_faithful::<T>() {
        for (twin, item) in twins.iter_mut().zip(first) {
            *twin = twin.or_else(|| take(&mut free, item));
        }
    }
    let in_first = twins.iter().map(|twin| twin.unwrap_or(second.len()));
    let only_in_second = free.into_iter().map(|rank| (first.len(), rank));
    in_first.enumerate().chain(only_in_second).collect()
}

/// The pairs in the same order less those in the opposite order, counted with a Fenwick tree.
#[inline]
fn concordance(ranks: &[(usize, usize)], last: usize) -> i64 {
    let mut tree = vec![0; last + 2];
    let below = |tree: &[i64], mut end: usize| {
        let mut count = 0;
        while end > 0 {
            count += tree[end];
            end &= end - 1;
        }
        count
    };
    let mut sum = 0;
    for tied in ranks.chunk_by(|a, b| a.0 == b.0) {
        for &(_, rank) in tied {
            let above = below(&tree, last + 1) - below(&tree, rank + 1);
            sum += below(&tree, rank) - above;
        }
        for &(_, rank) in tied {
            let mut node = rank + 1;
            while node < tree.len() {
                tree[node] += 1;
                node += node & node.wrapping_neg();
            }
        }
    }
    sum
}
