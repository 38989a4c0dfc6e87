//! `known`, which sets aside the violations of a fault that is not yet fixed.

use metamorphic::suite;

use crate::subjects::{all_hold, assert_says, run};

/// Wrong on every multiple of three, and from 1,000 on.
fn double(x: u32) -> u64 {
    assert!(x != 3);
    2 * u64::from(x) + u64::from(x.is_multiple_of(3) || x >= 1_000)
}

#[test]
fn the_search_goes_on_and_shrinking_stays_out() {
    let outcome = run(suite! {
        #[mt(known(thirds = x % 3 == 0))]
        double(x) == 2 * u64::from(x);
    });
    assert_eq!(outcome.value("x"), Some("1000"), "{outcome}");
}

#[test]
fn violations_and_panics_are_counted() {
    let relations = suite! {
        #[mt(strict, known(thirds = x % 3 == 0, large = x >= 1_000))]
        for x in 0..1_200u32, other: u8 {
            doubles: double(x) == 2 * u64::from(x);
            has_no_such_input: other / 2 <= other;
        }
    };
    assert_says(
        relations[0].runner().seed(1).run(),
        &["as the known fault `thirds`", "as the known fault `large`"],
    );
    all_hold(relations);
}

#[test]
fn the_condition_reads_the_inputs_as_generated() {
    all_hold(suite! {
        #[mt(known(empty = list.is_empty()))]
        for list: Vec<u8> { grows: { list.push(0); list.len() > 1 } }
    });
}

#[test]
fn a_relation_that_is_all_set_aside_checked_nothing() {
    let outcome = run(suite! { #[mt(known(all = x < 9))] for x in 0..9u8 { x > 9 } });
    assert!(!outcome.passed() && !outcome.is_violated(), "{outcome}");
}

metamorphic::pack! {
    doubling(double: fn(u32) -> u64) {
        for x: u32 { is_even: double(x) % 2 == 0; }
    }
}

#[test]
fn it_reaches_the_inputs_of_a_pack() {
    let outcome = run(suite! { #[mt(known(thirds = x % 3 == 0))] use doubling(double); });
    assert_eq!(outcome.value("x"), Some("1000"), "{outcome}");
}
