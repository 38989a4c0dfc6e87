use std::collections::{BTreeMap, HashSet};

use metamorphic::prelude::*;
use metamorphic::{Tolerance, close, suite};

use crate::subjects::{assert_says, run};

#[track_caller]
fn explains(verdict: Verdict, explanation: &str) {
    assert_eq!(verdict.explanation(), Some(explanation));
}

#[test]
fn collections_hold_where_they_should() {
    assert!(
        subset([1, 1], HashSet::from([1, 2]))
            .and(superset("abc", "ca"))
            .and(disjoint([1], [2]))
            .holds()
    );
    assert!(
        same_elements([1, 2, 1], vec![1, 1, 2])
            .and(prefix("ab", "abc"))
            .and(subsequence([1, 3], 1..4))
            .holds()
    );
    assert!(
        same_partition([0, 0, 1], [5, 5, 0])
            .and(same_partition([vec![1, 2], vec![3]], [vec![3], vec![2, 1]]))
            .holds()
    );
    assert!(
        overlap([1, 2, 3], [2, 3, 4], 0.5)
            .and(!overlap([1, 2, 3], [2, 3, 4], 0.6))
            .holds()
    );
}

#[test]
fn collections_say_what_is_wrong() {
    explains(subset([1, 2, 3], [2]), "missing from the second: [1, 3]");
    explains(
        superset([2], 0..20),
        "missing from the first: [0, 1, 3, 4, 5, 6, 7, 8] and 11 more",
    );
    explains(disjoint("ab", "bc"), "in both: ['b']");
    explains(
        same_elements([1, 1, 2], [1, 2, 2]),
        "missing from the first: [2]; missing from the second: [1]",
    );
    explains(prefix([1, 5], [1, 2, 3]), "at [1]: 5 and 2 differ");
    explains(
        prefix([1, 2], [1]),
        "the first is longer: 2 elements against 1",
    );
    explains(
        subsequence([3, 1], [1, 2, 3]),
        "at [1]: 1 is not in what is left of the second",
    );
    explains(
        same_partition([0, 1, 1], [0, 1, 0]),
        "items 0 and 2 are together only in the second",
    );
    explains(
        same_partition([[1, 2], [3, 4]], [[1, 3], [2, 4]]),
        "missing from the first: [{1, 3}, {2, 4}]; missing from the second: [{1, 2}, {3, 4}]",
    );
    explains(
        overlap([1, 2], [2, 3], 0.5),
        "1 of 3 elements are in both, less than 0.5; only in the first: [1]; only in the second: [3]",
    );
}

#[test]
fn a_tolerance_says_where_and_by_how_much() {
    let nested = |last| BTreeMap::from([("k", (1, Ok::<_, ()>(Some(vec![0.0, last]))))]);
    assert!(close(nested(1.0), nested(1.25), 0.25).holds());
    explains(
        close(nested(1.0), nested(1.5), 0.25),
        "at [\"k\"].1[1]: 1.0 and 1.5 differ by 0.5, more than 0.25",
    );
    explains(
        close(1.0, 1.0f64.next_up().next_up(), ulps(1)),
        "1.0 and 1.0000000000000004 are 2 ulps apart, more than 1",
    );
    explains(close(vec![1.0], vec![], 1), "the lengths differ: 1 and 0");
    assert!(
        close(1e20, 1.0000001e20, rel(1e-6))
            .and(!close(1e-20, 2e-20, rel(1e-6)))
            .holds()
    );
    assert!(
        close(u64::MAX, u64::MAX - 1, 1)
            .and(!close(u64::MAX, u64::MAX - 1, Tolerance::default()))
            .holds()
    );
}

#[test]
fn special_floats_follow_the_stated_rules() {
    for tolerance in [
        Tolerance::default(),
        f64::INFINITY.into(),
        rel(2.0),
        ulps(u64::MAX),
    ] {
        assert!(
            close(0.0, -0.0, tolerance)
                .and(close(f64::INFINITY, f64::INFINITY, tolerance))
                .holds()
        );
        for (a, b) in [
            (f64::NAN, f64::NAN),
            (f64::INFINITY, f64::NEG_INFINITY),
            (f64::INFINITY, f64::MAX),
        ] {
            assert!(!close(a, b, tolerance).holds(), "{a} {b} {tolerance}");
        }
    }
}

#[test]
fn within_loosens_every_operator_and_no_more() {
    fn at(x: f64) -> f64 {
        x
    }
    let holding = suite! { at(1.05) <= 1.0 within 0.1; at(0.95) > 1.0 within 0.1; at(1.2) != 1.0 within 0.1; at(0.1 + 0.2) ~= 0.3 };
    let failing = suite! { at(1.2) <= 1.0 within 0.1; at(0.8) > 1.0 within 0.1; at(1.05) != 1.0 within 0.1; at(0.3001) ~= 0.3 };
    assert!(
        holding
            .iter()
            .all(|relation| relation.runner().run().passed())
    );
    assert!(
        failing
            .iter()
            .all(|relation| relation.runner().run().is_violated())
    );
    assert_says(
        run(suite! { at(1.0) == 1.0 within -1.0 }),
        &["a tolerance must be zero or more"],
    );
}
