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

#[derive(Clone, Debug, PartialEq)]
struct Number {
    text: String,
}

fn number(text: &str) -> Result<Number, ParseIntError> {
    read_unsigned(text).map(|value| Number { text: write(value) })
}

#[test]
fn a_broken_round_trip_is_a_violation_however_it_is_spelt() {
    all_violated(suite! {
        for n: i16 {
            by_constructor: number(write(n))? == Number { text: write(n) };
            by_field: number(&write(n))?.text.as_str() == write(n).as_str();
            by_method: n.to_string().parse::<u16>()? as i16 == n;
            by_adaptor: read_unsigned(write(n)).ok()? == n;
            by_names: { let text = write(n); let read = read_unsigned(&text); read? == n }
            by_ordering: read_unsigned(write(n))? >= n;
            in_a_loop: { for _ in 0..1 { read_unsigned(write(n))? == n; } }
            in_an_assertion: { assert_eq!(read_unsigned(write(n))?, n); }
        }
    });
}

#[test]
fn a_refused_input_is_an_error_however_it_is_spelt() {
    let relations = suite! {
        for s in "[0-9]{1,3}|x" {
            by_view: read_unsigned(s.as_str())? >= 0;
            by_copy: read_unsigned(&s.to_string())? >= 0;
            by_method: s.parse::<u16>()? < 1000;
            by_adaptor: read_unsigned(s).map_err(|_| ())? >= 0;
            by_names: { let text = &s; let read = read_unsigned(text); read? >= 0 }
            after_a_read: { let digits = s.chars().count(); write(read_unsigned(s)?).len() <= digits }
            follow_up_first: { let padded = read_unsigned(&format!("0{s}"))?; padded == read_unsigned(s)? }
        }
    };
    for relation in relations {
        let outcome = relation.runner().seed(1).cases(20).run();
        assert!(
            !outcome.is_violated() && outcome.to_string().contains("gave"),
            "{outcome}"
        );
    }
}

#[test]
fn a_changed_input_is_not_as_generated() {
    all_violated(suite! {
        for s in "[0-9]{1,3}", v: Vec<u8> {
            by_a_step: { s.push('x'); read_unsigned(s)? >= 0 }
            by_a_result: { let last = s.pop(); read_unsigned(s)? >= 0 || last.is_none() }
            by_a_method: read_unsigned(s.repeat(9))? >= 0;
            twice: { let top = v.pop()?; v.pop()?.min(top) <= top }
        }
    });
}

#[test]
fn a_cheap_call_is_not_tried_again() {
    static CALLS: AtomicU32 = AtomicU32::new(0);
    fn cold(x: u16) -> Option<u16> {
        (CALLS.fetch_add(1, Ordering::Relaxed) % 2 == 1).then_some(x)
    }
    assert!(!run(suite! { #[mt(strict)] cold(x)? == x }).passed());
}

#[test]
fn a_failed_step_of_a_state_is_a_violation() {
    fn check(list: &[u8]) -> Result<(), &'static str> {
        if list.len() < 3 {
            Ok(())
        } else {
            Err("too long")
        }
    }
    let outcome = run(suite! {
        for list in metamorphic::states! { let mut list = Vec::new(); for x: u8 { list.push(x); } check(&list)?; } { list.len() < 999 }
    });
    assert!(outcome.is_violated(), "{outcome}");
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
