//! The attribute, lists of types, several tolerances, constants in packs, and plain runs.

use metamorphic::prelude::*;
use metamorphic::suite;

use crate::subjects::{all_hold, all_violated, assert_says, run};

fn sort<T: Ord>(mut list: Vec<T>) -> Vec<T> {
    list.sort();
    list
}

/// Sorting ignores the order.
#[metamorphic::relation]
#[mt(cases = 100, seed = 1, strict)]
fn ignores_order(x: Vec<i32>, #[mt(strategy = 1..4usize)] times: usize) {
    sort(shuffle(x.repeat(times))) == sort(x.repeat(times))
}

#[metamorphic::relation]
#[mt(seed = 1)]
#[ignore = "it fails, as the next test shows"]
fn is_short(#[mt(strategy = "[a-c]{0,9}")] text: &str, (mut n, _): (u8, bool)) {
    assume!(n > 0);
    n -= 1;
    text.len() < 3 || n > 200
}

#[test]
fn the_attribute_gives_a_relation_like_any_other() {
    let relations = metamorphic::relations();
    let mut all = relations.into_iter();
    let relation = all.find(|relation| relation.name() == "is_short").unwrap();
    assert_eq!(relation.runner().run().value("text"), Some("\"aaa\""));
}

#[test]
fn each_type_of_a_list_has_its_own_relations() {
    let relations = suite! {
        for T in [u8, Vec<i8>] {
            for x: Vec<T> { twice: sort(sort(x)) == sort(x); }
            sort::<T>(vec![x, T::default()]) == sort(vec![T::default(), x]);
        }
        for A in [u8, i8], B in [i64], x: A { widens: B::from(x) < 256; }
    };
    let names = Vec::from_iter(relations.iter().map(|relation| relation.name()));
    assert_eq!(
        [names[0], names[4], names[5]],
        ["twice_u8", "widens_u8_i64", "widens_i8_i64"]
    );
    all_hold(relations);
    let relations = suite! { for T in [u8, u16], x: T { fits: u32::from(x) < 256; } };
    let is_violated = relations
        .iter()
        .map(|one| one.runner().seed(1).run().is_violated());
    assert!(is_violated.eq([false, true]));
}

fn off(x: f64) -> f64 {
    x * (1.0 + 1e-8) + 1e-10
}

#[test]
fn meeting_one_tolerance_is_enough() {
    all_hold(suite! {
        for x in -1e9..1e9 {
            both: off(x) == x within rel(1e-6), abs(1e-9);
            in_a_list: [off(x), off(0.0)] == [x, 0.0] within ulps(1), rel(1e-6), 1e-9 where x > 0.0;
        }
    });
    all_violated(suite! {
        for x in -1e9..1e9 {
            relative: off(x) == x within rel(1e-6), abs(1e-11);
            absolute: off(x) == x within abs(1e-9);
            apart: off(x) != x within rel(1e-6), abs(1e-9);
        }
    });
    assert_says(
        run(suite! { off(x) == x within rel(1e-12), abs(1e-11) }),
        &["rel(1e-12) or abs(1e-11)"],
    );
}

metamorphic::pack! {
    mirroring<T: PartialEq, const N: usize>(mirror: fn([T; N]) -> [T; N]) {
        for row: [T; N] { twice: mirror(mirror(row)) == row; }
    }

    filling<const N: usize>(fill: fn(u8) -> [u8; N]) {
        for x: u8 { is_full: fill(x).iter().filter(|y| **y == x).count() == N; }
    }
}

fn mirror<const N: usize>(mut row: [u8; N]) -> [u8; N] {
    row.reverse();
    row
}

#[test]
fn a_pack_may_be_generic_over_a_constant() {
    all_hold(suite! {
        use mirroring(mirror::<3>);
        use mirroring::<u8, 4>(mirror);
        use filling(|x| [x; 5]);
    });
    all_violated(suite! { use mirroring(|[a, b, c]: [u8; 3]| [b, c, a]); });
}

fn third(text: &str) -> usize {
    text.find('a').map_or(0, |at| text[at..at + 2].len())
}

fn check(x: u8) {
    assert!(x < 200);
}

#[test]
fn a_block_may_only_check_that_nothing_panics() {
    all_hold(suite! {
        for text: String {
            dropped: { sort(text.into_bytes()); }
            ignored: { let _ = text.parse::<u8>(); }
        }
    });
    for relation in
        suite! { dropped: { third(text); } ignored: { _ = third(text); } unit: { check(x); } }
    {
        assert_says(relation.runner().seed(1).run(), &["panicked"]);
    }
    all_violated(suite! { for x: u8 { still_a_claim: { x.is_power_of_two(); } } });
}
