//! Generators reach the kinds of value that they promise, and are sound proptest strategies.

use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, LinkedList, VecDeque};
use std::ops::Range;
use std::time::Duration;

use metamorphic::generate::{any_float, from_fn, of, one_of, text};
use metamorphic::graph::Dag;
use metamorphic::prelude::*;
use metamorphic::proptest::strategy::check_strategy_sanity;
use metamorphic::proptest::test_runner::{TestError, TestRunner};

fn has_repeat(xs: &[i32]) -> bool {
    HashSet::<&i32>::from_iter(xs).len() < xs.len()
}

metamorphic! {
    #[mt(seed = 1, cases = 2000)]
    for a: i32, b: i32, x: f64, xs: Vec<i32>, s: String, t: String, g: Graph {
        integers: {
            cover(0.05, "equal", a == b);
            cover(0.05, "adjacent", a.abs_diff(b) == 1);
            cover(0.005, "least", a == i32::MIN);
            cover(0.1, "large", a.unsigned_abs() > 1 << 20);
            a.min(b) <= a
        }
        floats: {
            cover(0.01, "subnormal", x.is_subnormal());
            cover(0.02, "half", x.fract().abs() == 0.5);
            cover(0.01, "huge", x.abs() > 1e100);
            x.is_finite()
        }
        lists: {
            cover(0.02, "empty", xs.is_empty());
            cover(0.3, "repeat", has_repeat(xs));
            cover(0.02, "sorted", xs.len() > 5 && xs.is_sorted());
            xs.len() < 300
        }
        strings: {
            cover(0.03, "equal", s == t && !s.is_empty());
            cover(0.03, "one edit", strsim::levenshtein(s, t) == 1);
            cover(0.05, "line end", s.contains(['\n', '\r']));
            cover(0.005, "case changes length", s.to_uppercase().chars().count() != s.chars().count());
            cover(0.02, "astral", s.chars().any(|letter| letter.len_utf8() == 4));
            s.len() < 2_000
        }
        graphs: {
            cover(0.1, "self-loop", g.edges().any(|(from, to, _)| from == to));
            cover(0.1, "zero weight", g.edges().any(|edge| edge.2 == 0));
            cover(0.02, "as many edges as a tree", g.node_count() > 3 && g.edge_count() + 1 == g.node_count());
            g.edges().all(|(from, to, weight)| g.neighbors(to).any(|edge| edge == (from, weight)))
        }
    }

    #[mt(seed = 1)]
    for x in any_float::<f32>(), s in text(2..5), g: Dag {
        special_floats: { cover(0.02, "NaN", x.is_nan()); x.is_nan() || x <= f32::INFINITY }
        sized_text: (2..5).contains(&s.chars().count());
        acyclic: g.edges().all(|(from, to, _)| crate::subjects::distances(g, to)[from.index()].is_none());
    }

    for all: (HashMap<u8, BTreeSet<char>>, VecDeque<Result<Duration, [u128; 2]>>, BTreeMap<i8, LinkedList<()>>), heap: BinaryHeap<u8>, range: Range<u8> {
        nested_freely: range.start <= range.end && all.0.len() + heap.len() < 600;
    }
}

#[test]
fn generators_keep_proptests_contract() {
    check_strategy_sanity(of::<(i8, bool)>(), None);
    check_strategy_sanity(of::<Option<char>>(), None);
    check_strategy_sanity(of::<(u64, f32)>(), None);
    check_strategy_sanity(of::<Duration>(), None);
    check_strategy_sanity(of::<Result<Range<u8>, [bool; 2]>>(), None);
    check_strategy_sanity(of::<BTreeSet<bool>>(), None);
    check_strategy_sanity(any_float::<f32>(), None);
    check_strategy_sanity(one_of([1, 2, 3]), None);
    check_strategy_sanity(each([1, 2]), None);
    check_strategy_sanity(from_fn(|| draw(0..9u8)), None);
    check_strategy_sanity(vec(0..3u8, 0..3), None);
    check_strategy_sanity(text(0..2), None);
    check_strategy_sanity(Graph::sized(1..3, 0..2), None);
}

#[test]
fn generators_shrink_in_plain_proptest() {
    let failure = TestRunner::deterministic().run(&of::<Vec<i32>>(), |xs| {
        metamorphic::proptest::prop_assert!(xs == reverse(&xs));
        Ok(())
    });
    assert!(matches!(failure, Err(TestError::Fail(_, xs)) if xs == [0, 1]));
}
