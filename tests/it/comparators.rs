use std::cell::Cell;
use std::collections::{BTreeMap, HashSet};

use metamorphic::prelude::*;
use metamorphic::{Approx, Tolerance, close, suite};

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

#[test]
fn a_tolerance_reaches_integers_only_if_there_are_no_floats() {
    #[derive(Approx)]
    struct Pixel(u8, [u8; 2]);
    #[derive(Approx)]
    struct Hit<T> {
        id: u32,
        pixel: Pixel,
        score: Option<T>,
    }
    #[derive(Approx)]
    enum Tree {
        Node(u8, Vec<Tree>),
        Leaf(Box<(u8, f32)>),
    }
    let hit = |id, red, score: Option<f64>| Hit {
        id,
        pixel: Pixel(red, [0; 2]),
        score,
    };
    assert!(close(hit(1, 0, Some(0.0)), hit(1, 0, Some(1.0)), 1.5).holds());
    explains(
        close(hit(1, 0, None), hit(2, 0, None), 1.5),
        "at .id: 1 and 2 differ; beside floats, integers are compared exactly",
    );
    assert!(!close(hit(1, 0, None), hit(1, 1, None), 1.5).holds());
    assert!(!close((vec![1], 0.0), (vec![2], 0.0), ulps(4)).holds());

    let whole = |id| Hit {
        id,
        pixel: Pixel(0, [id as u8; 2]),
        score: Some(id),
    };
    assert!(close((whole(1), "a"), (whole(2), "a"), 1.5).holds());

    let tree = |id, weight| Tree::Node(id, vec![Tree::Leaf(Box::new((0, weight)))]);
    assert!(close(tree(1, 0.0), tree(1, 1.0), 1.5).holds());
    assert!(!close(tree(1, 0.0), tree(2, 0.0), 1.5).holds());
}

thread_local!(static COMPARISONS: Cell<usize> = const { Cell::new(0) });

/// Equal whatever the case of its name, which its `Debug` shows.
#[derive(Debug)]
struct Tagged {
    name: &'static str,
    tags: HashSet<(usize, &'static str)>,
}

impl PartialEq for Tagged {
    fn eq(&self, other: &Self) -> bool {
        COMPARISONS.set(COMPARISONS.get() + 1);
        self.name.eq_ignore_ascii_case(other.name) && self.tags == other.tags
    }
}

fn tags(id: usize) -> HashSet<(usize, &'static str)> {
    HashSet::from([(id, "}"), (id, "\", {"), (id + 1, "it's"), (0, "(\\")])
}

fn tagged(name: &'static str, ids: impl Iterator<Item = usize>) -> Vec<Tagged> {
    ids.map(|id| Tagged {
        name,
        tags: tags(id),
    })
    .collect()
}

#[test]
fn structs_with_hash_sets_are_matched_in_few_comparisons() {
    const N: usize = 1_000;
    let [up, down] = [|| tagged("a", 0..N), || tagged("a", (0..N).rev())];
    assert!(same_elements(up(), down()).holds());
    assert!(subset(up(), down()).holds());
    assert!(overlap(up(), down(), 1.0).holds());
    assert!(!same_elements(up(), tagged("b", 0..N)).holds());
    assert!(COMPARISONS.get() < 20 * N, "{}", COMPARISONS.get());
}

#[test]
fn equality_decides_where_long_lists_print_differently() {
    let named = |name| tagged(name, 0..400);
    assert!(same_elements(named("a"), named("A")).holds());
    assert!(!disjoint(named("a"), named("A")).holds());

    let sets =
        |ids: std::ops::Range<usize>, zero: f64| Vec::from_iter(ids.map(|id| (tags(id), zero)));
    assert!(same_elements(sets(0..400, 0.0), sets(0..400, -0.0)).holds());
    assert!(disjoint(sets(0..400, 0.0), sets(400..800, 0.0)).holds());
    assert!(!disjoint(sets(0..400, 0.0), sets(399..800, -0.0)).holds());
    assert!(overlap(sets(0..600, 0.0), sets(200..800, 0.0), 0.5).holds());
    assert!(!overlap(sets(0..600, 0.0), sets(201..800, 0.0), 0.5).holds());
}
