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

/// Stands for an edit of the test between two runs.
fn is_edited() -> bool {
    std::env::var_os("EDITED").is_some()
}

fn rows() -> Vec<(u32, u32)> {
    match std::env::var("EDITED").as_deref() {
        Ok("corrected") => vec![(1, 1), (2, 2), (3, 3)],
        Ok(_) => vec![(0, 0), (1, 1), (3, 3), (2, 9)],
        Err(_) => vec![(1, 1), (2, 9), (3, 3)],
    }
}

fn stacks() -> metamorphic::generate::States<Vec<u8>> {
    match std::env::var("EDITED").as_deref() {
        Ok("swapped") => metamorphic::states! { let mut stack = Vec::<u8>::new(); stack.pop(); for x: u8 { stack.push(x); } },
        Ok(_) => metamorphic::states! { let mut stack = Vec::<u8>::new(); stack.clear(); stack.pop(); },
        Err(_) => metamorphic::states! { let mut stack = Vec::<u8>::new(); for x: u8 { stack.push(x); } stack.pop(); },
    }
}

fn deep_stacks() -> metamorphic::generate::States<Vec<u32>> {
    metamorphic::states! {
        let mut stack = Vec::<u32>::new();
        for x in 0..99u32 { stack.push(x); }
        depth(if is_edited() { 0 } else { 50 * stack.len() as u32 });
    }
}

fn aborts_late(x: u32) -> u32 {
    if x % 1_021 == 777 { std::process::abort() } else { x }
}

fn digit(x: u32) -> Result<u32, &'static str> {
    if x < 990 { Ok(x % 10) } else { Err("too large") }
}

metamorphic! {
    for n in u32::from(is_edited())..5 { narrowed: same(n) > 0; }
    for row in each(rows()) { fixture: same(row.0) == row.1; }
    for own in (0..1000u32).prop_map(|n| NoSerde(if is_edited() { n / 4 } else { n })) { remapped: own.0 < 500; }
    #[mt(allow(untaken_step))]
    for stack in stacks() { reordered: stack.len() < 2; }
    #[mt(fork)]
    for stack in deep_stacks(), later: u8 { deep_step: stack.len() + usize::from(later) < 9_999; }
    unguarded: aborts(x) == x;
    for x in 0..1_000_000u32 { rare_abort: aborts_late(x) == x; }
    for x in 0..4u32 { endless: hangs(x) == x; }
    for x in 0..1_000u32 { refused: digit(x)? < 10; }
}

fn timer(_: u32) -> u32 {
    panic!("there is no reactor running, must be called from the context of a Tokio 1.x runtime")
}

metamorphic! {
    without_tokio: timer(x) == x;
}
