#![cfg(test)]

use std::collections::BTreeMap;

use metamorphic::prelude::*;
use serde::{Deserialize, Serialize};

fn one_pass(xs: &mut [i32]) {
    for i in 1..xs.len() {
        if xs[i - 1] > xs[i] {
            xs.swap(i - 1, i);
        }
    }
}

fn same(x: u32) -> u32 {
    x
}

fn zero(_: u32) -> u32 {
    0
}

fn depth(x: u32) -> u32 {
    if x < 100 { x } else { std::hint::black_box(depth(std::hint::black_box(x))) + 1 }
}

fn aborts(x: u32) -> u32 {
    if x >= 7 { std::process::abort() } else { x }
}

fn hangs(x: u32) -> u32 {
    while x >= 2 {
        std::thread::park();
    }
    x
}

#[derive(Clone, Debug, Serialize, Deserialize)]
enum Shape {
    Dot,
    Line(f32, f32),
    Box { side: Option<Option<u8>> },
}

type Awkward = (Vec<f64>, i128, u128, BTreeMap<(u8, bool), Shape>, &'static str);

fn awkward() -> Awkward {
    let shapes = [((0, true), Shape::Dot), ((1, false), Shape::Line(0.1, f32::NAN)), ((2, true), Shape::Box { side: Some(None) })];
    (vec![f64::NAN, f64::INFINITY, f64::NEG_INFINITY, -0.0, 5e-324], i128::MIN, u128::MAX, shapes.into(), "é\n")
}

#[derive(Clone, Debug)]
struct NoSerde(u32);

fn sets() -> metamorphic::generate::States<(Vec<u8>, u8)> {
    metamorphic::states! {
        let (mut list, mut count) = (Vec::new(), 0);
        for x: u8 { add: { if std::env::var_os("REPAIRED").is_none() { list.push(x); } count = x; } }
    }
}

fn broken_sets() -> metamorphic::generate::States<Vec<u8>> {
    metamorphic::states! {
        let mut list = Vec::new();
        for x: u8 { list.push(x); }
        (list.len() < 2 || std::env::var_os("REPAIRED").is_some()) == true;
    }
}

/// Right for a little more than the usual number of cases.
fn after_many_cases(x: u32) -> u32 {
    static CALLS: std::sync::atomic::AtomicU32 = std::sync::atomic::AtomicU32::new(0);
    x ^ u32::from(CALLS.fetch_add(1, std::sync::atomic::Ordering::Relaxed) >= 260)
}

fn longer(word: String) -> String {
    word + &draw("[x-z]{2}")
}

metamorphic! {
    order: one_pass(shuffle(x)) == one_pass(x);
    holds: same(x) == x;
    constant: zero(x / 2) == zero(x);
    #[mt(warn)]
    tolerated: same(x) < 5;
    overflows_the_stack: depth(x) == x;
    #[mt(fork)]
    aborting: aborts(x) == x;
    #[mt(timeout = "400ms")]
    for x in 0..4u32 {
        hanging: hangs(x) == x;
    }
    for all in Just(awkward()), g: Graph, a: Node {
        exact: all.1 > 0 || a.index() > g.node_count();
    }
    for own in (0..1000u32).prop_map(NoSerde) {
        by_seed: own.0 < 500;
    }
    for state in sets() {
        stepped: state.0.len() < 2;
    }
    for state in broken_sets(), later: u8 {
        in_a_step: state.len() + usize::from(later) < 999;
    }
    for x: u32 {
        late: after_many_cases(x) == x;
    }
    drawn: longer(word).len() == word.len();
    #[mt(live)]
    costly: same(x) == x + 1;
}

static CALLS: metamorphic::calls::Recording = metamorphic::calls::Recording::at("calls/halves.jsonl");

fn ask(x: u32) -> u32 {
    CALLS.call(x, || if std::env::var_os("OFFLINE").is_some() { panic!("the system was called") } else { x / 2 })
}

metamorphic! {
    for x in each([1, 4]) {
        recorded: ask(x + 1) >= ask(x);
    }
}

#[test]
fn plain_panic() {
    std::thread::sleep(std::time::Duration::from_millis(20));
    panic!("an ordinary message");
}

metamorphic! {
    for seconds: u32 { one_day: same(seconds) != 86_400; }
}
