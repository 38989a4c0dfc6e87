//! How often shrinking ends at the smallest case, and in how many calls. The challenges follow
//! the descriptions at <https://github.com/jlink/shrinking-challenge>.

use std::collections::HashSet;

use metamorphic::generate::{Gen, from_fn};
use metamorphic::prelude::*;
use metamorphic::proptest::collection;
use metamorphic::proptest::test_runner::{TestCaseError, TestError};
use metamorphic::{Relation, suite};

use crate::subjects::{edge_list_distance, one_pass, one_way, seeded};

const RUNS: u64 = 100;

fn sum(list: &[i16]) -> i16 {
    list.iter().fold(0, |sum, item| sum.wrapping_add(*item))
}

fn distinct<T: Eq + std::hash::Hash>(items: Vec<T>) -> usize {
    HashSet::<T>::from_iter(items).len()
}

fn without_first(mut list: Vec<i32>, item: i32) -> Vec<i32> {
    list.iter()
        .position(|own| *own == item)
        .map(|position| list.remove(position));
    list
}

#[derive(Clone, Debug)]
enum Term {
    Int(i32),
    Add(Box<Term>, Box<Term>),
    Div(Box<Term>, Box<Term>),
}

fn terms() -> Gen<Term> {
    from_fn(|| match draw(0..4u8) {
        2 => Term::Add(draw(terms()).into(), draw(terms()).into()),
        3 => Term::Div(draw(terms()).into(), draw(terms()).into()),
        _ => Term::Int(draw(metamorphic::generate::of())),
    })
}

fn divides_by_literal_zero(term: &Term) -> bool {
    match term {
        Term::Int(_) => false,
        Term::Div(_, by) if matches!(**by, Term::Int(0)) => true,
        Term::Add(a, b) | Term::Div(a, b) => {
            divides_by_literal_zero(a) || divides_by_literal_zero(b)
        }
    }
}

fn evaluate(term: &Term) -> Option<i32> {
    match term {
        Term::Int(value) => Some(*value),
        Term::Add(a, b) => Some(evaluate(a)?.wrapping_add(evaluate(b)?)),
        Term::Div(a, b) => evaluate(a)
            .zip(evaluate(b).filter(|by| *by != 0))
            .map(|(a, b)| a.wrapping_div(b)),
    }
}

#[derive(Clone, Debug)]
struct Heap(i32, Option<Box<Heap>>, Option<Box<Heap>>);

fn heaps(least: i32) -> Gen<Option<Box<Heap>>> {
    from_fn(move || {
        (draw(0..2u8) == 1)
            .then(|| draw(least..=i32::MAX))
            .map(|top| Heap(top, draw(heaps(top)), draw(heaps(top))).into())
    })
}

fn merge(a: Option<Box<Heap>>, b: Option<Box<Heap>>) -> Option<Box<Heap>> {
    match (a, b) {
        (Some(a), Some(b)) => {
            let (low, high) = if a.0 <= b.0 { (a, b) } else { (b, a) };
            Some(Heap(low.0, merge(low.2, Some(high)), low.1).into())
        }
        (a, b) => a.or(b),
    }
}

fn listed(heap: Option<Box<Heap>>) -> Vec<i32> {
    heap.map_or_else(Vec::new, |heap| {
        [vec![heap.0], listed(heap.2), listed(heap.1)].concat()
    })
}

/// Merges once, where it should merge at every step.
fn wrongly_sorted(heap: Option<Box<Heap>>) -> Vec<i32> {
    heap.map_or_else(Vec::new, |heap| {
        [vec![heap.0], listed(merge(heap.1, heap.2))].concat()
    })
}

fn measure(
    name: &str,
    relation: Vec<Relation>,
    inputs: &[&str],
    is_smallest: impl Fn(&str) -> bool,
) {
    let mut smallest = 0;
    let mut calls = 0;
    let mut miss = String::new();
    for seed in 0..RUNS {
        let outcome = relation[0].runner().seed(seed).cases(100_000).run();
        let case = Vec::from_iter(inputs.iter().filter_map(|input| outcome.value(input))).join(" ");
        if is_smallest(&case) {
            smallest += 1
        } else {
            miss = format!(" such as `{case}`")
        }
        calls += outcome.shrink_calls();
    }
    println!(
        "| {name} | {smallest} | {:.1} |{miss}",
        calls as f64 / RUNS as f64
    );
}

fn by_proptest<S: Strategy>(
    name: &str,
    strategy: S,
    holds: impl Fn(&S::Value) -> bool,
    is_smallest: impl Fn(&S::Value) -> bool,
) {
    let run = |seed| {
        seeded(seed, 256).run(&strategy, |case| {
            if holds(&case) {
                Ok(())
            } else {
                Err(TestCaseError::fail(""))
            }
        })
    };
    let smallest = (0..RUNS)
        .filter(|&seed| matches!(run(seed), Err(TestError::Fail(_, case)) if is_smallest(&case)))
        .count();
    println!("| {name}, by proptest | {smallest} | |");
}

fn by_quickcheck(
    name: &str,
    property: impl quickcheck::Testable + Copy,
    is_smallest: impl Fn(&str) -> bool,
) {
    let failure = || {
        quickcheck::QuickCheck::new()
            .tests(10_000)
            .quicktest(property)
            .err()
            .map(|result| format!("{result:?}"))
    };
    println!(
        "| {name}, by quickcheck | {} | |",
        (0..RUNS)
            .filter_map(|_| failure())
            .filter(|text| is_smallest(text))
            .count()
    );
}

pub fn run() {
    println!("| Case | Smallest in {RUNS} runs | Mean calls |\n|---|---|---|");
    measure(
        "bubble sort",
        suite! { one_pass(shuffle(x)) == one_pass(x) },
        &["x"],
        |case| case == "[0, 0, -1]",
    );
    let pairs = any::<Vec<i32>>().prop_flat_map(|x| (Just(x.clone()), Just(x).prop_shuffle()));
    by_proptest(
        "bubble sort",
        pairs,
        |(x, y)| one_pass(x.clone()) == one_pass(y.clone()),
        |(x, _)| x.len() == 3 && x.iter().all(|x| x.unsigned_abs() <= 1),
    );

    measure(
        "one-way search",
        suite! { one_way(g, a, z) == one_way(g, z, a) },
        &["g"],
        |case| case == "Graph(2 nodes; 0-1:0)",
    );
    let graphs = (1..13usize).prop_flat_map(|n| {
        (
            Just(n),
            collection::vec((0..n, 0..n, 0..100u32), 0..30),
            0..n,
            0..n,
        )
    });
    let symmetric = |(n, edges, a, z): &(usize, Vec<_>, usize, usize)| {
        edge_list_distance(*n, edges, *a, *z, false) == edge_list_distance(*n, edges, *z, *a, false)
    };
    by_proptest("one-way search", graphs, symmetric, |(n, edges, ..)| {
        (*n, edges.len()) == (2, 1)
    });

    measure(
        "reverse",
        suite! { for x: Vec<i32> { reverse(x) == x } },
        &["x"],
        |case| case == "[0, 1]",
    );
    by_proptest(
        "reverse",
        any::<Vec<i32>>(),
        |x| reverse(x) == *x,
        |x| *x == [0, 1] || *x == [1, 0],
    );
    by_quickcheck(
        "reverse",
        (|x: Vec<i32>| reverse(&x) == x) as fn(Vec<i32>) -> bool,
        |text| text.contains("[0, 1]") || text.contains("[1, 0]"),
    );

    measure(
        "lengthlist",
        suite! { for n in 1..=100usize, x in vec(0..=1000, n) { x.iter().all(|item| *item < 900) } },
        &["x"],
        |case| case == "[900]",
    );
    let bound5 = suite! { for x: [Vec<i16>; 5] { sum(x.concat()) < 5 * 256 where x.iter().all(|list| sum(list) < 256) } };
    measure("bound5", bound5, &["x"], |case| {
        case == "[[], [], [], [-1], [-32768]]"
    });
    measure(
        "large union list",
        suite! { for x: Vec<Vec<i32>> { distinct(x.concat()) < 5 } },
        &["x"],
        |case| case == "[[0, 1, -1, 2, -2]]",
    );
    let calculator =
        suite! { for x in terms() { evaluate(x).is_some() where !divides_by_literal_zero(x) } };
    measure("calculator", calculator, &["x"], |case| {
        case == "Div(Int(0), Add(Int(0), Int(0)))"
    });
    let is_four_nodes = |case: &str| {
        case.matches("Heap(0").count() == 3
            && case.matches("Heap(1,").count() == 1
            && case.matches("Heap").count() == 4
    };
    measure(
        "binheap",
        suite! { for x in heaps(0) { wrongly_sorted(x).is_sorted() } },
        &["x"],
        is_four_nodes,
    );
    let coupling = suite! { for x in vec(0..=10usize, 0..10) { (0..x.len()).all(|i| x[i] == i || x[x[i]] != i) where x.iter().all(|to| *to < x.len()) } };
    measure("coupling", coupling, &["x"], |case| case == "[1, 0]");
    let deletion =
        suite! { for x: Vec<i32>, i in 0..x.len() { !without_first(x, x[i]).contains(&x[i]) } };
    measure("deletion", deletion, &["x", "i"], |case| case == "[0, 0] 0");
    measure(
        "difference: zero",
        suite! { for a in 1..=i32::MAX, b in 1..=i32::MAX { a < 10 || a != b } },
        &["a", "b"],
        |case| case == "10 10",
    );
    let small = suite! { for a in 1..=i32::MAX, b in 1..=i32::MAX { a < 10 || !(1..=4).contains(&a.abs_diff(b)) } };
    measure("difference: small", small, &["a", "b"], |case| {
        case == "10 6"
    });
    measure(
        "difference: one",
        suite! { for a in 1..=i32::MAX, b in 1..=i32::MAX { a < 10 || a.abs_diff(b) != 1 } },
        &["a", "b"],
        |case| case == "10 9",
    );
    measure(
        "distinct",
        suite! { for x: Vec<i32> { distinct(x) < 3 } },
        &["x"],
        |case| case == "[0, 1, -1]" || case == "[0, 1, 2]",
    );
    measure(
        "nested lists",
        suite! { for x: Vec<Vec<i32>> { x.concat().len() <= 10 } },
        &["x"],
        |case| case == format!("{:?}", [[0; 11]]),
    );
}
