//! The relations for which commit 5f3f87b wrote its files.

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

fn longer(word: String) -> String {
    word + &draw("[x-z]{2}")
}

metamorphic! {
    order: one_pass(shuffle(x)) == one_pass(x);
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
    drawn: longer(word).len() == word.len();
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

#[derive(Clone, Debug)]
enum Tree {
    Leaf(i8),
    Pair(Box<Tree>, Box<Tree>),
}

fn trees() -> metamorphic::generate::Gen<Tree> {
    metamorphic::generate::from_fn(|| match draw(0..3) {
        2 => Tree::Pair(draw(trees()).into(), draw(trees()).into()),
        _ => Tree::Leaf(draw(metamorphic::generate::of())),
    })
}

fn sum(tree: &Tree) -> i32 {
    match tree {
        Tree::Leaf(value) => i32::from(*value),
        Tree::Pair(left, right) => sum(left) + sum(right),
    }
}

#[derive(Clone, Debug)]
struct Mixed((Option<u8>, Result<bool, char>, [i8; 2], BTreeMap<u8, String>, std::ops::Range<u8>, Vec<Vec<u8>>, std::time::Duration));

fn mixed() -> Mixed {
    Mixed(draw(metamorphic::generate::of()))
}

fn is_plain(Mixed((option, result, array, map, range, lists, time)): &Mixed) -> bool {
    option.is_none() || result.is_ok() || array[1] == 0 || map.is_empty() || range.is_empty() || lists.concat().is_empty() || time.is_zero()
}

metamorphic! {
    for tree in trees() {
        recursive: sum(tree) < 130;
    }
    for all in metamorphic::generate::from_fn(mixed) {
        standard_types_by_choices: is_plain(all);
    }
    // Without exact parsing, serde_json reads these as their neighbours.
    for x in Just(vec![0.21291890726713458, 1.0715660391465826e-75, 2.2250738585072011e-308, 51.248178375505404]) {
        awkward_floats: x.is_empty();
    }
}

static SCORES: metamorphic::calls::Recording = metamorphic::calls::Recording::at("calls/scores.jsonl");

#[derive(Serialize)]
struct Request {
    weight: f64,
    by_number: BTreeMap<u8, bool>,
}

fn score(weight: f64) -> f64 {
    let request = Request { weight, by_number: [(10, true), (9, false)].into() };
    SCORES.call(request, || if std::env::var_os("OFFLINE").is_some() { panic!("the system was called") } else { weight })
}

metamorphic! {
    #[mt(system(model = "identity"))]
    for x in each([0.21291890726713458, 1.0715660391465826e-75, 51.248178375505404]) {
        recorded_floats: score(x) == x;
    }
}
