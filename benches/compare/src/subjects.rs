//! Functions under test that several benchmarks share.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use metamorphic::prelude::*;
use metamorphic::proptest::test_runner::{Config, RngSeed, TestRunner};

pub type Edges = Vec<(usize, usize, u32)>;

pub fn one_pass(mut xs: Vec<i32>) -> Vec<i32> {
    for i in 1..xs.len() {
        if xs[i - 1] > xs[i] {
            xs.swap(i - 1, i);
        }
    }
    xs
}

/// Dijkstra's algorithm on adjacency lists that it builds itself.
pub fn dijkstra(
    nodes: usize,
    edges: impl Iterator<Item = (usize, usize, u32)>,
    from: usize,
    to: usize,
    both_ways: bool,
) -> Option<u64> {
    let mut neighbors = vec![Vec::new(); nodes];
    for (a, b, weight) in edges {
        neighbors[a].push((b, weight));
        if both_ways {
            neighbors[b].push((a, weight));
        }
    }
    let mut done = vec![false; nodes];
    let mut queue = BinaryHeap::from([Reverse((0, from))]);
    while let Some(Reverse((length, node))) = queue.pop() {
        if node == to {
            return Some(length);
        }
        if !std::mem::replace(&mut done[node], true) {
            for &(next, weight) in &neighbors[node] {
                queue.push(Reverse((length + u64::from(weight), next)));
            }
        }
    }
    None
}

pub fn edge_list_distance(
    nodes: usize,
    edges: &[(usize, usize, u32)],
    from: usize,
    to: usize,
    both_ways: bool,
) -> Option<u64> {
    dijkstra(nodes, edges.iter().copied(), from, to, both_ways)
}

pub fn edges(g: &Graph) -> impl Iterator<Item = (usize, usize, u32)> {
    g.edges()
        .map(|(a, b, weight)| (a.index(), b.index(), weight))
}

pub fn one_way(g: &Graph, a: Node, z: Node) -> Option<u64> {
    dijkstra(g.node_count(), edges(g), a.index(), z.index(), false)
}

/// proptest's runner with its defaults, but for the seed and the number of cases.
pub fn seeded(seed: u64, cases: u32) -> TestRunner {
    TestRunner::new(Config {
        cases,
        rng_seed: RngSeed::Fixed(seed),
        failure_persistence: None,
        ..Config::default()
    })
}
