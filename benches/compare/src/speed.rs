//! The time of a passing case. Every side gets the same range of sizes, and counts its mean.

use std::cell::Cell;
use std::hint::black_box;
use std::time::Instant;

use metamorphic::generate::text;
use metamorphic::prelude::*;
use metamorphic::proptest::{collection, prop_assert_eq};
use metamorphic::{Relation, suite};
use quickcheck::{Arbitrary, QuickCheck};

use crate::subjects::{Edges, dijkstra, edge_list_distance, edges, seeded};

const CASES: u64 = if cfg!(debug_assertions) {
    5_000
} else {
    100_000
};
const ROUNDS: usize = 7;

thread_local! {
    /// The sum of the sizes that the functions below were given, and how many.
    static SIZES: Cell<Option<(usize, usize)>> = const { Cell::new(None) };
}

fn count(size: impl FnOnce() -> usize) {
    if let Some((sum, calls)) = SIZES.get() {
        SIZES.set(Some((sum + size(), calls + 1)));
    }
}

fn max(a: i32, b: i32) -> i32 {
    black_box(a).max(b)
}

fn sort(mut xs: Vec<i32>) -> Vec<i32> {
    count(|| xs.len());
    xs.sort();
    xs
}

fn trim(text: &str) -> &str {
    count(|| text.chars().count());
    black_box(text).trim()
}

fn dist(g: &Graph, a: Node, z: Node) -> Option<u64> {
    count(|| g.edge_count());
    dijkstra(g.node_count(), edges(g), a.index(), z.index(), true)
}

fn list_dist(edges: &Edges, a: usize, z: usize) -> Option<u64> {
    count(|| edges.len());
    edge_list_distance(12, edges, a, z, true)
}

/// xorshift, for the bare loops and for quickcheck's shuffle.
struct Bits(u64);

impl Bits {
    #[inline(always)]
    fn below(&mut self, bound: usize) -> usize {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        (self.0 % bound as u64) as usize
    }

    fn shuffled(&mut self, mut xs: Vec<i32>) -> Vec<i32> {
        (1..xs.len()).for_each(|i| xs.swap(i, self.below(i + 1)));
        xs
    }
}

#[derive(Clone, Debug)]
struct QuickEdges(Edges);

impl Arbitrary for QuickEdges {
    fn arbitrary(g: &mut quickcheck::Gen) -> Self {
        let mut below = |bound: u32| u32::arbitrary(g) % bound;
        Self(
            (0..below(30))
                .map(|_| (below(12) as usize, below(12) as usize, below(100)))
                .collect(),
        )
    }
}

type Side = Box<dyn Fn()>;

fn ours(suite: Vec<Relation>) -> Side {
    Box::new(move || assert!(suite[0].runner().seed(1).cases(CASES).run().passed()))
}

fn proptest<S: Strategy + 'static>(
    strategy: S,
    test: fn(S::Value) -> metamorphic::proptest::test_runner::TestCaseResult,
) -> Side {
    Box::new(move || seeded(1, CASES as u32).run(&strategy, test).unwrap())
}

fn quick(size: usize, property: impl quickcheck::Testable + Copy) -> Side {
    Box::new(move || {
        QuickCheck::new()
            .rng(quickcheck::Gen::new(size))
            .tests(CASES)
            .max_tests(CASES)
            .quickcheck(property)
    })
}

fn bare(holds: fn(&mut Bits) -> bool) -> Side {
    Box::new(move || {
        let mut bits = Bits(0x9e37_79b9_7f4a_7c15);
        (0..CASES).for_each(|_| assert!(holds(&mut bits)));
    })
}

/// For each workload: ours, proptest, quickcheck and a bare loop.
fn workloads() -> [(&'static str, [Side; 4]); 4] {
    let shuffled = collection::vec(any::<i32>(), 0..100)
        .prop_flat_map(|x| (Just(x.clone()), Just(x).prop_shuffle()));
    let graphs = (
        collection::vec((0..12usize, 0..12usize, 0..100u32), 0..30),
        0..12usize,
        0..12usize,
    );
    [
        (
            "max",
            [
                ours(suite! { max(x, y) == max(y, x) }),
                proptest((any::<i32>(), any::<i32>()), |(x, y)| {
                    prop_assert_eq!(max(x, y), max(y, x));
                    Ok(())
                }),
                quick(100, (|x, y| max(x, y) == max(y, x)) as fn(i32, i32) -> bool),
                bare(|bits| {
                    let x = bits.below(1 << 32) as i32;
                    let y = bits.below(1 << 32) as i32;
                    max(x, y) == max(y, x)
                }),
            ],
        ),
        (
            "sort",
            [
                ours(suite! { for x in vec(any::<i32>(), 0..100) { sort(shuffle(x)) == sort(x) } }),
                proptest(shuffled, |(x, y)| {
                    prop_assert_eq!(sort(y), sort(x));
                    Ok(())
                }),
                quick(
                    100,
                    (|x, seed| sort(Bits(seed | 1).shuffled(x.clone())) == sort(x))
                        as fn(Vec<i32>, u64) -> bool,
                ),
                bare(|bits| {
                    let x =
                        Vec::from_iter((0..bits.below(100)).map(|_| bits.below(1 << 32) as i32));
                    sort(bits.shuffled(x.clone())) == sort(x)
                }),
            ],
        ),
        (
            "trim",
            [
                ours(suite! { for s in text(0..=32) { trim(trim(s)) == trim(s) } }),
                proptest(any::<String>(), |s| {
                    prop_assert_eq!(trim(trim(&s)), trim(&s));
                    Ok(())
                }),
                quick(33, (|s| trim(trim(&s)) == trim(&s)) as fn(String) -> bool),
                bare(|bits| {
                    let s = String::from_iter(
                        (0..bits.below(33)).map(|_| (32 + bits.below(95) as u8) as char),
                    );
                    trim(trim(&s)) == trim(&s)
                }),
            ],
        ),
        (
            "dijkstra",
            [
                ours(
                    suite! { for g in Graph::sized(12, 0..30), a: Node, z: Node { dist(g, a, z) == dist(g, z, a) } },
                ),
                proptest(graphs, |(edges, a, z)| {
                    prop_assert_eq!(list_dist(&edges, a, z), list_dist(&edges, z, a));
                    Ok(())
                }),
                quick(
                    100,
                    (|g, a, z| list_dist(&g.0, a % 12, z % 12) == list_dist(&g.0, z % 12, a % 12))
                        as fn(QuickEdges, usize, usize) -> bool,
                ),
                bare(|bits| {
                    let edges = Vec::from_iter(
                        (0..bits.below(30))
                            .map(|_| (bits.below(12), bits.below(12), bits.below(100) as u32)),
                    );
                    let a = bits.below(12);
                    let z = bits.below(12);
                    list_dist(&edges, a, z) == list_dist(&edges, z, a)
                }),
            ],
        ),
    ]
}

/// Microseconds a case: the best of rounds in which the sides take turns.
fn times<const N: usize>(sides: &[Side; N], rounds: usize) -> [f64; N] {
    let mut best = [f64::INFINITY; N];
    for index in (0..rounds).flat_map(|_| 0..N) {
        let started = Instant::now();
        sides[index]();
        best[index] = best[index].min(started.elapsed().as_secs_f64() * 1e6 / CASES as f64);
    }
    best
}

pub fn run() {
    println!(
        "| µs a case (mean size) | ours | proptest | quickcheck | bare loop | proptest ÷ ours | ours ÷ bare |\n|---|---|---|---|---|---|---|"
    );
    let mut product = 1.0;
    for (name, sides) in workloads() {
        let times = times(&sides, ROUNDS);
        let cells = sides.iter().zip(times).map(|(side, time)| {
            SIZES.set(Some((0, 0)));
            side();
            let size = SIZES
                .take()
                .filter(|(_, calls)| *calls > 0)
                .map(|(sum, calls)| format!(" ({:.1})", sum as f64 / calls as f64));
            format!("{time:.3}{}", size.unwrap_or_default())
        });
        println!(
            "| {name} | {} | {:.1} | {:.2} |",
            Vec::from_iter(cells).join(" | "),
            times[1] / times[0],
            times[0] / times[3]
        );
        product *= times[1] / times[0];
    }
    println!(
        "\nGeometric mean of proptest ÷ ours: {:.1}",
        f64::powf(product, 0.25)
    );
}

/// The cost of the empty checks. Inside a block the macro sees no output or follow-up to watch.
pub fn checks() {
    println!("| µs a case | checked | unchecked | ratio |\n|---|---|---|---|");
    for (name, checked, unchecked) in [
        (
            "max",
            suite! { max(x, y) == max(y, x) },
            suite! { ({ max(x, y) == max(y, x) }) },
        ),
        (
            "sort",
            suite! { sort(shuffle(x)) == sort(x) },
            suite! { ({ sort(shuffle(x)) == sort(x) }) },
        ),
        (
            "trim",
            suite! { trim(trim(s)) == trim(s) },
            suite! { ({ trim(trim(s)) == trim(s) }) },
        ),
        (
            "dijkstra",
            suite! { dist(g, a, z) == dist(g, z, a) },
            suite! { ({ dist(g, a, z) == dist(g, z, a) }) },
        ),
    ] {
        let [checked, unchecked] = times(&[ours(checked), ours(unchecked)], 5 * ROUNDS);
        println!(
            "| {name} | {checked:.3} | {unchecked:.3} | {:.3} |",
            checked / unchecked
        );
    }
}

/// Peak memory after few and after many cases, as Linux reports it.
pub fn memory() {
    let relation = suite! { sort(shuffle(x)) == sort(x) };
    let peak = |cases| {
        assert!(relation[0].runner().cases(cases).run().passed());
        let status =
            std::fs::read_to_string("/proc/self/status").expect("this benchmark needs Linux");
        status
            .lines()
            .find_map(|line| {
                line.strip_prefix("VmHWM:")?
                    .trim()
                    .strip_suffix(" kB")?
                    .parse::<f64>()
                    .ok()
            })
            .unwrap()
    };
    let few = peak(10_000);
    let many = peak(10_000_000);
    println!(
        "Peak memory: {few} kB at ten thousand cases, {many} kB at ten million, ratio {:.3}",
        many / few
    );
}
