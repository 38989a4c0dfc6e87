//! What counts as a claim, and how claims combine.

use std::ops::Range;

use metamorphic::prelude::*;
use metamorphic::proptest::{prop_assert, prop_assert_eq, prop_assume};
use metamorphic::suite;

use crate::subjects::{all_hold, all_violated, assert_says, run, sort};

fn emptied(_: Vec<i32>) -> Vec<i32> {
    Vec::new()
}

fn ascends(xs: &[i32]) -> bool {
    xs.is_sorted()
}

fn fee(items: u8) -> u32 {
    if items == 40 { 0 } else { 3 * u32::from(items) }
}

fn halves(xs: &[f32; 2]) -> [f32; 2] {
    xs.map(|x| x / 2.0)
}

#[test]
fn every_claim_of_a_block_must_hold() {
    all_violated(suite! {
        for x: Vec<i32> {
            comparison: { emptied(x) == x; ascends(sort(x)) }
            verdict: { same_elements(emptied(x), x); ascends(sort(x)) }
            nested: { if x.len() > 1 { emptied(x) == x; } ascends(sort(x)) }
            assertion: { prop_assert!(x.len() < 3); }
            early: { if x.len() > 3 { return false; } true }
        }
    });
}

#[test]
fn a_dropped_answer_warns() {
    let outcome =
        run(suite! { for x: Vec<i32> { dropped: { ascends(x); same_elements(sort(x), x) } } });
    assert_eq!(outcome.warnings(), ["dropped_result"]);
}

#[test]
fn assertions_and_early_exits_work() {
    all_hold(suite! {
        for x: Vec<i32> {
            ends_in_one: { assert!(ascends(&sort(x))); }
            from_proptest: { prop_assume!(!x.is_empty()); prop_assert_eq!(sort(x).len(), x.len()); }
            or_else: { let Some(first) = x.first() else { return true }; sort(x)[0] <= *first }
        }
    });
}

#[test]
fn claims_combine() {
    all_hold(suite! {
        for x: Vec<i32>, y in 1.0..9.0f64 {
            both: subset(sort(x), x) && ascends(sort(x));
            either: disjoint(x, x) || !x.is_empty();
            negated: !disjoint(x, x) where !x.is_empty();
            close: y.sqrt().powi(2) ~= y && y > 0.0;
            implied: !x.is_empty() => sort(x)[0] <= x[0];
        }
    });
    all_violated(suite! {
        for x: Vec<i32> {
            second: subset(sort(x), x) && same_elements(emptied(x), x);
            neither: x.is_empty() || same_elements(emptied(x), x);
            negated: !subset(x, x);
        }
    });
}

#[test]
fn iterators_slices_and_patterns() {
    all_hold(suite! {
        for x: Vec<i32> { items: x.iter().rev().rev() == x.iter(); }
        for pair in [0.0..9.0f32, 0.0..9.0f32] { sliced: halves(pair) == vec![pair[0] * 0.5, pair[1] * 0.5] within 1e-3; }
        for (range, value): (Range<u8>, u8) { parts: range.contains(&value) == (range.start <= value && value < range.end); }
    });
    all_violated(suite! { for x: Vec<i32> { x.iter().rev() == x.iter() } });
}

#[test]
fn a_negative_difference_is_decided() {
    let outcome = run(suite! { for n in each(0..99u8) { fee(n + 1) - fee(n) >= 3 } });
    assert_eq!(outcome.value("n"), Some("39"));
}

#[test]
fn nan_is_not_apart() {
    all_violated(suite! { for x in 1.0..9.0f64 { (-x).sqrt() != x within 0.5 } });
}

#[test]
fn a_tolerance_that_cannot_apply_is_named() {
    #[derive(Clone, Debug, PartialEq)]
    struct Share(f64);
    let uses = suite! {
        #[mt(tolerance = 1e-6)]
        use packs::general::involution(|share: Share| Share(1.0 - share.0), x in (0.0..1.0).prop_map(Share));
    };
    assert_says(uses[0].runner().seed(1).run(), &["Approx"]);
}
