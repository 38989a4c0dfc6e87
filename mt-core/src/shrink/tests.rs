//! The shrinker on bare records, with no generator behind them.

use super::{Proposer, compare};
use crate::choice::{Choice, Record, Role};

fn record_of(numbers: &[i128]) -> Record {
    let items = numbers
        .iter()
        .map(|&number| Choice::int(number, -1_000_000, 1_000_000, Role::Number))
        .collect();
    Record {
        inputs: Choice::group(vec![Choice::List { items, min: 0 }]),
        ..Record::default()
    }
}

fn shrunk(start: &[i128], fails: fn(&[i128]) -> bool) -> Vec<i128> {
    let mut proposer = Proposer::new(record_of(start), false);
    let mut best = start.to_vec();
    let mut answer = None;
    while let Some(proposal) = proposer.next(answer.take()) {
        let items = proposal.record.inputs.item(0).items();
        let numbers = Vec::from_iter(items.iter().map(|item| item.as_int(-1_000_000, 1_000_000)));
        if fails(&numbers) && proposer.improves(&record_of(&numbers)) {
            answer = Some(record_of(&numbers));
            best = numbers;
        }
    }
    best
}

#[test]
fn elements_go_and_the_last_falls_to_its_limit() {
    assert_eq!(
        shrunk(&[5, 77_777, -3, 9], |numbers| numbers
            .iter()
            .any(|number| *number >= 900)),
        [900]
    );
}

#[test]
fn equal_numbers_fall_together() {
    let has_twins = |numbers: &[i128]| {
        numbers
            .windows(2)
            .any(|pair| pair[0] == pair[1] && pair[0] > 9)
    };
    assert_eq!(shrunk(&[1, 4_321, 4_321], has_twins), [10, 10]);
}

#[test]
fn a_record_that_cannot_shrink_stays() {
    assert_eq!(shrunk(&[8, -3], |numbers| numbers == [8, -3]), [8, -3]);
}

#[test]
fn shorter_comes_before_smaller_and_positive_before_negative() {
    let records = [&[][..], &[0], &[1], &[-1], &[900], &[0, 0]].map(record_of);
    assert!(records.is_sorted_by(|a, b| compare(&a.inputs, &b.inputs).is_lt()));
}
