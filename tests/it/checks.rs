//! A green test has checked something.

use metamorphic::prelude::*;
use metamorphic::suite;

use crate::subjects::{assert_says, one_pass, run, sort};

fn constant(_: Vec<i32>) -> Vec<i32> {
    Vec::new()
}

fn untouched(xs: Vec<i32>) -> Vec<i32> {
    xs
}

fn half(x: u32) -> u32 {
    x / 2
}

#[test]
fn a_run_with_no_case_fails() {
    for (suite, cause) in [
        (suite! { #[mt(cases = 0)] half(x) <= x }, "`cases` is 0"),
        (
            suite! { for x in each(Vec::<u32>::new()) { half(x) <= x } },
            "no fixtures",
        ),
        (
            suite! { for x in each([1, 2]) { half(x) <= x where x > 5 } },
            "2 of them by `where x > 5`",
        ),
        (
            suite! { half(x) <= x where x == 123_456_789 },
            "by `where x == 123_456_789`\n  generate inputs",
        ),
        (
            suite! { rare: { assume!(x == 123_456_789); half(x) <= x } },
            "`assume!(x == 123_456_789)`",
        ),
    ] {
        let outcome = run(suite);
        assert!(!outcome.passed());
        assert_says(outcome, &[cause]);
    }
}

#[test]
fn an_unchanged_follow_up_fails() {
    let outcome = run(suite! { sort(untouched(x)) == sort(x) });
    assert!(!outcome.passed());
    assert_says(outcome, &["`untouched(x)` was `x`"]);
    assert!(
        !run(suite! { for x in vec(0..9, 1) { through_a_let: { let y = shuffle(x); sort(y) == sort(x) } } }).passed()
    );
    assert!(run(suite! { #[mt(allow(unchanged_input))] sort(untouched(x)) == sort(x) }).passed());
}

#[test]
fn weak_checks_warn_and_strict_fails_them() {
    fn tiny(x: u32) -> f64 {
        f64::from(x) * 1e-15
    }
    for (suite, check) in [
        (
            suite! { constant(shuffle(x)) == constant(x) },
            "constant_output",
        ),
        (suite! { subset(constant(x), x) }, "empty_sets"),
        (
            suite! { tiny(x / 2) == tiny(x) within 0.1 },
            "wide_tolerance",
        ),
        (
            suite! { for x in 0..1000 { half(x) <= x where x % 7 == 3 } },
            "many_discards",
        ),
    ] {
        let outcome = run(suite.clone());
        assert!(
            outcome.passed() && outcome.warnings().contains(&check),
            "{outcome}"
        );
        assert!(suite[0].runner().cases(1).run().warnings().is_empty());
    }
    assert!(!run(suite! { #[mt(strict)] constant(shuffle(x)) == constant(x) }).passed());
    assert!(
        run(suite! { #[mt(strict, allow(constant_output))] constant(shuffle(x)) == constant(x) })
            .passed()
    );
}

#[test]
fn a_negative_control_must_be_caught() {
    assert_says(
        run(suite! { #[mt(catches(sort = one_pass))] sort(shuffle(x)) == sort(x) }),
        &["relation held", "was caught"],
    );
    let missed = run(suite! { #[mt(catches(sort = |_| Vec::new()))] sort(shuffle(x)) == sort(x) });
    assert!(!missed.passed());
    assert_says(missed, &["`sort = |_| Vec::new()` was not caught"]);
}

#[test]
fn a_group_needs_one_relation_to_catch_it() {
    let group = suite! {
        #[mt(catches(sort = constant, sort = untouched))]
        for x: Vec<i32> {
            idempotent: sort(sort(x)) == sort(x);
            keeps: same_elements(sort(x), x);
        }
    };
    assert_says(
        group[2].runner().run(),
        &["`sort = constant` was caught by keeps"],
    );
    assert!(!group[3].runner().run().passed());
    let used = suite! { #[mt(catches(sort = one_pass))] use packs::sequence::sorting(sort) };
    assert_says(
        used.last().unwrap().runner().seed(1).run(),
        &["was caught by ignores_order"],
    );
}

#[test]
fn known_answers_run_once_and_fixtures_in_every_combination() {
    assert_eq!(run(suite! { sort(vec![2, 1]) == [1, 2] }).held(), 1);
    assert!(run(suite! { one_pass(vec![3, 2, 1]) == [1, 2, 3] }).is_violated());
    assert_eq!(
        run(suite! { for a in each(0..30), b in each(0..20) { half(a) <= a + b } }).held(),
        600
    );
    let outcome = run(suite! { for a in each(0..30), b in each(0..20) { half(a) + b < 33 } });
    assert_eq!(
        (outcome.value("a"), outcome.value("b")),
        (Some("28"), Some("19"))
    );
}

#[test]
fn labels_are_counted_and_cover_demands_a_share() {
    let counted = run(
        suite! { for x in each(0..10) { classify("small", x < 3); cover(0.5, "even", x % 2 == 0); half(x) <= x } },
    );
    assert_says(
        counted,
        &["relation held", "30.0% small (3)", "50.0% even (5)"],
    );
    let rare = run(suite! { rare: { cover(0.1, "magic", x == 123_456_789); half(x) <= x } });
    assert!(!rare.passed());
    assert_says(rare, &["\"magic\" covered 0 of 256 cases"]);
}

#[test]
fn warn_passes_a_violation_but_not_an_empty_run() {
    let outcome = run(suite! { #[mt(warn)] one_pass(shuffle(x)) == one_pass(x) });
    assert!(outcome.passed() && outcome.is_violated());
    assert!(!run(suite! { #[mt(warn)] half(x) <= x where false }).passed());
}

#[test]
fn own_overflow_discards_and_a_functions_overflow_violates() {
    fn next(x: u8) -> u8 {
        x.strict_add(1)
    }
    fn abs(x: i8) -> i8 {
        x.strict_abs()
    }
    assert_eq!(
        run(suite! { for x in each(i8::MIN..=i8::MAX) { abs(x) == abs(-x) } }).held(),
        255
    );
    assert_eq!(
        run(suite! { for x in each(0..40u32) { half(100 / x) <= (1 << x) + 100 } }).held(),
        31
    );
    assert_eq!(run(suite! { next(x) > x }).value("x"), Some("255"));
}

#[test]
fn outputs_that_are_nearly_all_empty_warn() {
    fn is_match(n: u32) -> bool {
        n % 300 == 1
    }
    fn matches(n: u32) -> Result<Vec<u32>, String> {
        match n % 300 {
            1 => Ok(vec![n]),
            2..100 => Err("no pattern".into()),
            _ => Ok(Vec::new()),
        }
    }
    fn has(list: &[i32], wanted: i32) -> bool {
        list.contains(&wanted)
    }
    fn is_palindrome(text: &str) -> bool {
        text.chars().eq(text.chars().rev())
    }
    fn backwards(text: &str) -> String {
        text.chars().rev().collect()
    }
    let rare = suite! {
        for n in 1_000..1_000_000u32 {
            by_bool: is_match(n + 300) == is_match(n);
            by_list: matches(n + 300).is_ok() == matches(n).is_ok();
        }
    };
    for relation in rare {
        let outcome = relation.runner().seed(1).cases(1_000).run();
        assert_eq!(outcome.warnings(), ["empty_outputs"], "{outcome}");
    }
    crate::subjects::all_hold(suite! {
        has(shuffle(x), k) == has(x, k);
        is_palindrome(backwards(s)) == is_palindrome(s);
    });
}
