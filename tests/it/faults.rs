//! Functions that panic, hang, flake or give huge values.

use std::fmt;
use std::sync::atomic::{AtomicU32, Ordering};

use metamorphic::prelude::*;
use metamorphic::suite;

use crate::subjects::{assert_says, run};

fn same(x: u32) -> u32 {
    x
}

#[test]
fn a_panic_is_a_violation_with_its_message_and_place() {
    fn fragile(x: u32) -> u32 {
        assert!(x < 10, "too large: {x}");
        x
    }
    assert_says(
        run(suite! { fragile(x) == x }),
        &[
            "relation violated",
            "x  = 10",
            "panicked at tests/it/faults.rs:",
            "too large: 10",
        ],
    );
}

#[test]
fn a_failure_that_does_not_come_back_shows_both_outcomes() {
    static CALLS: AtomicU32 = AtomicU32::new(0);
    fn flaky(x: u32) -> u32 {
        x ^ u32::from(CALLS.fetch_add(1, Ordering::SeqCst) == 5)
    }
    let outcome = run(suite! { flaky(x) == x });
    assert!(!outcome.passed());
    assert_says(
        outcome,
        &[
            "nondeterminism",
            "first it was violated",
            "run again, it held",
            "flaky(x)",
        ],
    );
}

#[test]
fn a_hang_ends_with_its_input() {
    fn hangs(x: u32) -> u32 {
        if x == 3 {
            loop {
                std::thread::park();
            }
        }
        x
    }
    assert_says(
        run(suite! { #[mt(timeout = "300ms")] for x in each(0..9) { hangs(x) == x } }),
        &["x  = 3", "timed out"],
    );
}

#[test]
fn a_panic_in_the_tests_own_code_is_not_blamed_on_the_function() {
    fn broken(_: u32, _: u32) -> Verdict {
        panic!("oops")
    }
    #[derive(PartialEq)]
    struct Unprintable(u32);
    impl fmt::Debug for Unprintable {
        fn fmt(&self, _: &mut fmt::Formatter<'_>) -> fmt::Result {
            panic!("no text")
        }
    }
    assert_says(
        run(suite! { for x in (0..9u32).prop_map(|x| x / (x / 10)) { same(x) == x } }),
        &["generator panicked"],
    );
    assert_says(
        run(suite! { broken(same(x), x) }),
        &["comparator panicked", "oops"],
    );
    assert_says(
        run(suite! { Unprintable(same(x)) == Unprintable(0) }),
        &["its `Debug` impl panicked", "no text"],
    );
}

#[test]
fn a_huge_value_gives_one_screen() {
    fn huge(letter: bool) -> String {
        if letter { "a" } else { "b" }.repeat(3_000_000)
    }
    let report = run(suite! { for x in each([true]) { huge(x) == huge(!x) } }).to_string();
    assert!(
        report.lines().count() < 24 && report.len() < 1_500,
        "{report}"
    );
    assert_says(report, &["2999842 bytes cut"]);
}

#[test]
fn control_characters_never_reach_the_terminal() {
    #[derive(PartialEq)]
    struct Raw;
    impl fmt::Debug for Raw {
        fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("\x1b[2J\r\u{9b}\u{202e}")
        }
    }
    fn raw() -> Raw {
        Raw
    }
    fn ring(_: Raw) -> bool {
        panic!("\x07\x1b]0;title")
    }
    let report = run(suite! { ring(raw()) }).to_string();
    assert!(
        report
            .chars()
            .all(|letter| letter == '\n' || (!letter.is_control() && letter != '\u{202e}')),
        "{report:?}"
    );
    assert_says(report, &["\\u{1b}[2J", "\\u{7}"]);
}

#[test]
fn a_search_goes_on_behind_a_failure_and_gives_each_cause_once() {
    fn fragile(x: u32) -> u32 {
        assert!(x.is_multiple_of(2), "odd");
        assert!(x < 1_000, "large");
        x.min(500)
    }
    let relations = suite! { for x in 0..2_000u32 { fragile(x) == x } for x: u32 { same(x) == x } };
    let failures = relations[0].runner().seed(1).failures();
    let says = |words: &str| {
        failures
            .iter()
            .filter(|found| found.to_string().contains(words))
            .count()
    };
    assert_eq!((failures.len(), says(": odd"), says(": large")), (3, 1, 1));
    assert!(relations[1].runner().seed(1).failures().is_empty());
}

#[test]
fn each_claim_is_a_cause() {
    let relations = suite! { for x: u32 { both: { same(x) % 7 != 3; same(x) % 11 != 5 } } };
    assert_eq!(relations[0].runner().seed(1).failures().len(), 2);
}

#[test]
fn failures_are_grouped_by_the_keys_that_shrinking_leaves() {
    fn edited(x: u32) -> u32 {
        let rules = draw(vec(0..5u32, 0..6));
        for rule in &rules {
            metamorphic::authoring::cause(&rule.to_string());
        }
        x ^ u32::from(rules.contains(&1) || rules.contains(&3))
    }
    let failures = suite! { edited(x) == x }[0].runner().seed(1).failures();
    assert_eq!(failures.len(), 2);
}
