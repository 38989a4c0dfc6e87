//! Functions under test, right and wrong, that several test modules share.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use metamorphic::graph::{GraphOf, Kind};
use metamorphic::prelude::*;
use metamorphic::{Outcome, Relation};

pub fn sort(mut xs: Vec<i32>) -> Vec<i32> {
    xs.sort_unstable();
    xs
}

pub fn one_pass(mut xs: Vec<i32>) -> Vec<i32> {
    for i in 1..xs.len() {
        if xs[i - 1] > xs[i] {
            xs.swap(i - 1, i);
        }
    }
    xs
}

pub fn distances<K: Kind>(g: &GraphOf<K>, from: Node) -> Vec<Option<u64>> {
    let mut best = vec![None; g.node_count()];
    let mut queue = BinaryHeap::from([Reverse((0, from))]);
    while let Some(Reverse((length, node))) = queue.pop() {
        if best[node.index()].is_none() {
            best[node.index()] = Some(length);
            queue.extend(
                g.neighbors(node)
                    .map(|(next, weight)| Reverse((length + u64::from(weight), next))),
            );
        }
    }
    best
}

pub fn dist(g: &Graph, a: Node, z: Node) -> Option<u64> {
    distances(g, a)[z.index()]
}

/// Follows each edge only in the direction that it is stored in.
pub fn one_way(g: &Graph, a: Node, z: Node) -> Option<u64> {
    let directed = metamorphic::graph::DiGraph::new(
        g.node_count(),
        g.edges().map(|(a, b, w)| (a.index(), b.index(), w)),
    );
    distances(&directed, a)[z.index()]
}

/// The outcome of a suite's only relation, with a fixed seed.
pub fn run(suite: Vec<Relation>) -> Outcome {
    assert_eq!(suite.len(), 1);
    suite[0].runner().seed(1).run()
}

#[track_caller]
pub fn assert_says(text: impl ToString, wanted: &[&str]) {
    let text = text.to_string();
    for part in wanted {
        assert!(text.contains(part), "expected {part:?} in:\n{text}");
    }
}

/// Every relation of the suite must find a violation, and not by a panic.
#[track_caller]
pub fn all_violated(suite: Vec<Relation>) {
    for relation in suite {
        let outcome = relation.runner().seed(1).run();
        assert!(
            outcome.is_violated() && !outcome.to_string().contains("panicked"),
            "{outcome}"
        );
    }
}

/// Every relation of the suite must pass with no warning.
#[track_caller]
pub fn all_hold(suite: Vec<Relation>) {
    for relation in suite {
        let outcome = relation.runner().seed(1).run();
        assert!(
            outcome.passed() && outcome.warnings().is_empty(),
            "{outcome}"
        );
    }
}
