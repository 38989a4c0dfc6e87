//! `Result`s and `Option`s are neither collections nor agreement.

use std::num::ParseIntError;
use std::sync::atomic::{AtomicU32, Ordering};

use metamorphic::prelude::*;
use metamorphic::suite;

use crate::subjects::{all_hold, all_violated, assert_says, run};

fn write(number: i16) -> String {
    number.to_string()
}

fn read_unsigned(text: &str) -> Result<i16, ParseIntError> {
    text.parse::<u16>().map(|number| number as i16)
}

fn refuses(text: &str) -> Result<u8, String> {
    Err(text.trim().into())
}

fn with_marker(bytes: &[u8], marker: u8) -> Result<Vec<u8>, String> {
    Ok([bytes, &[0, marker]].concat())
}

#[test]
fn an_error_in_a_round_trip_is_a_violation() {
    let outcome = run(suite! { read_unsigned(write(n))? == n });
    assert!(outcome.is_violated());
    assert_eq!(outcome.value("n"), Some("-1"));
    assert!(
        run(suite! { #[mt(allow(errors))] for n in -3..99i16 { read_unsigned(write(n))? == n } })
            .passed()
    );
}

#[test]
fn an_error_on_the_follow_up_alone_is_a_violation() {
    all_violated(suite! {
        for n in 0..99i16 {
            first: read_unsigned(&format!(" {}", write(n)))? == read_unsigned(write(n))?;
            second: read_unsigned(write(n))? == read_unsigned(write(-n))?.abs();
        }
    });
}

#[test]
fn an_error_on_the_source_is_none() {
    let outcome = run(
        suite! { for s in "[a-z]{1,3}" { read_unsigned(&format!("+{s}"))? == read_unsigned(s)? } },
    );
    assert!(!outcome.passed() && !outcome.is_violated(), "{outcome}");
}

#[test]
fn a_passing_error_is_tried_again() {
    static CALLS: AtomicU32 = AtomicU32::new(0);
    fn flaky(text: &str) -> Option<i16> {
        text.parse()
            .ok()
            .filter(|_| CALLS.fetch_add(1, Ordering::Relaxed) % 7 != 3)
    }
    all_hold(suite! { flaky(write(n))? == n });
}

#[test]
fn nothing_but_errors_warns() {
    let outcome = run(suite! { for s: String { refuses(&format!(" {s}")) == refuses(s) } });
    assert!(outcome.warnings().contains(&"only_errors"), "{outcome}");
}

#[test]
fn a_result_is_no_collection() {
    let outcome = run(suite! { for x: Vec<u8> { disjoint(with_marker(x, 1), with_marker(x, 2)) } });
    assert!(!outcome.passed());
    assert_says(outcome, &["`?`"]);
    all_violated(suite! { for x: Vec<u8> { disjoint(with_marker(x, 1)?, with_marker(x, 2)?) } });
    all_hold(suite! { for x: Vec<u8> { subset(x.iter().copied().max(), x) } });
}
