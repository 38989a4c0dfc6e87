//! Sound relations of everyday shapes are never red, even under `strict`.

use std::collections::BTreeSet;

use metamorphic::prelude::*;
use metamorphic::{Relation, suite};

use crate::subjects::sort;

fn join(xs: &[i32]) -> String {
    Vec::from_iter(xs.iter().map(i32::to_string)).join(",")
}

fn split(text: &str) -> Vec<i32> {
    text.split(',')
        .filter_map(|part| part.parse().ok())
        .collect()
}

fn show(number: i64) -> String {
    number.to_string()
}

fn parse(text: &str) -> Result<i64, std::num::ParseIntError> {
    text.parse()
}

fn encode(text: &str) -> Vec<u16> {
    text.encode_utf16().collect()
}

fn decode(units: &[u16]) -> Option<String> {
    String::from_utf16(units).ok()
}

fn first_hundred(mut xs: Vec<i32>) -> Vec<i32> {
    xs.truncate(100);
    xs
}

fn distinct(xs: &[i32]) -> Vec<i32> {
    Vec::from_iter(BTreeSet::from_iter(xs.iter().copied()))
}

fn trim(text: &str) -> String {
    text.trim().into()
}

fn upper(text: &str) -> String {
    text.to_ascii_uppercase()
}

fn clamp(x: i32) -> i32 {
    x.clamp(-1_000_000, 1_000_000)
}

fn triple(x: i32) -> i64 {
    3 * i64::from(x)
}

fn root(x: u32) -> u32 {
    x.isqrt()
}

fn total(xs: &[u16]) -> u64 {
    xs.iter().map(|x| u64::from(*x)).sum()
}

fn gcd(a: u32, b: u32) -> u32 {
    if b == 0 { a } else { gcd(b, a % b) }
}

fn rotate(x: u32) -> u32 {
    x.rotate_left(16)
}

fn relations() -> Vec<Relation> {
    suite! {
        #[mt(strict)] split(join(x)) == x;
        #[mt(strict)] join(split(join(x))) == join(x);
        #[mt(strict)] parse(show(n))? == n;
        #[mt(strict)] parse(show(n)) == Ok(n);
        #[mt(strict)] show(parse(show(n))?) == show(n);
        #[mt(strict)] decode(encode(s))? == s;
        #[mt(strict)] encode(decode(encode(s))?) == encode(s);
        #[mt(strict)] rotate(rotate(x)) == x;
        #[mt(strict)] nonempty_trip: split(join(x)) == x where x.len() > 1;
        #[mt(strict)] trip_in_steps: { let text = join(x); let back = split(text); join(back) == text }
        #[mt(strict)] sort(sort(x)) == sort(x);
        #[mt(strict)] first_hundred(first_hundred(x)) == first_hundred(x);
        #[mt(strict)] distinct(distinct(x)) == distinct(x);
        #[mt(strict)] trim(trim(s)) == trim(s);
        #[mt(strict)] upper(upper(s)) == upper(s);
        #[mt(strict)] clamp(clamp(x)) == clamp(x);
        #[mt(strict)] positive_clamp: clamp(clamp(x)) == clamp(x) where x > 0;
        #[mt(strict)] once_in_steps: { let once = trim(s); trim(once) == once }
        #[mt(strict)] triple(a) < triple(b) where a < b;
        #[mt(strict)] triple(a) <= triple(b) where a <= b;
        #[mt(strict)] a > b => clamp(a) >= clamp(b);
        #[mt(strict)] root(a) <= root(b) where a < b;
        #[mt(strict)] root(x) <= root(x + 1);
        #[mt(strict)] triple(a) != triple(b) where a != b;
        #[mt(strict)] for x: Vec<u16>, y: u16 { grows: { let before = total(x); x.push(y); total(x) >= before } }
        #[mt(strict)] join(x) == join(x);
        #[mt(strict)] even_twice: root(x) == root(x) where x % 2 == 0;
        #[mt(strict)] total(shuffle(x)) == total(x);
        #[mt(strict)] gcd(a, b) == gcd(b, a);
        #[mt(strict)] gcd(a, b) <= a where a > 0;
    }
}

fn never_red(runs: u64) {
    assert_eq!(relations().len(), 30);
    for relation in relations() {
        for seed in 0..runs {
            let outcome = relation.runner().seed(seed).run();
            assert!(outcome.passed(), "{outcome}");
        }
    }
}

#[test]
fn in_ten_runs() {
    never_red(10);
}

#[test]
#[ignore = "slow"]
fn in_a_thousand_runs() {
    never_red(1_000);
}

#[deny(unused_parens)]
mod brackets {
    metamorphic::metamorphic! {
        for a in -99..99, b in -99..99 { stay_needed: a * -b == -(a * b); }
    }
}
