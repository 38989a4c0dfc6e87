//! Failures end at the smallest case, from whatever seed.

use metamorphic::general::chain;
use metamorphic::prelude::*;
use metamorphic::{Relation, suite};

use crate::subjects::{assert_says, one_pass, one_way, run};

#[track_caller]
fn always_ends_at(suite: Vec<Relation>, expected: &[(&str, &str)]) {
    for seed in 0..20 {
        let outcome = suite[0].runner().seed(seed).cases(5_000).run();
        assert!(
            expected
                .iter()
                .all(|&(name, value)| outcome.value(name) == Some(value)),
            "seed {seed}: {outcome}"
        );
    }
}

#[test]
fn linked_numbers_fall_together_although_the_failure_has_gaps() {
    for seed in 0..5 {
        let relations =
            suite! { for a: u32, b: u32 { a < 1000 || a % 2 == 0 || b != a.wrapping_add(1) } };
        let outcome = relations[0].runner().seed(seed).cases(20_000).run();
        assert_eq!(outcome.value("a"), Some("1001"), "{outcome}");
    }
}

#[test]
fn floats_in_a_mapped_strategy_shrink_to_their_limits() {
    let relations = suite! {
        for p in (-1e6..1e6f64, 0.0..1e6f64).prop_map(|(x, y)| [x, y]) { p[0] < 10.0 || p[1] < 3.5 }
    };
    for seed in 0..3 {
        let outcome = relations[0].runner().seed(seed).run();
        let [x, y]: [f64; 2] = serde_json::from_str(outcome.value("p").unwrap()).unwrap();
        assert!(x < 10.001 && y < 3.501, "{outcome}");
    }
}

#[test]
fn inputs_shrink_with_what_was_drawn() {
    always_ends_at(
        suite! { one_pass(shuffle(x)) == one_pass(x) },
        &[("x", "[0, 0, -1]")],
    );
    always_ends_at(
        suite! { one_pass(xs) == one_pass(reverse(xs)) },
        &[("xs", "[0, 0, -1]")],
    );
    always_ends_at(
        suite! { for x: u8 { u32::from(x) + draw(0..1000u32) < 700 } },
        &[("x", "0"), ("draw(0..1000u32)", "700")],
    );
}

#[test]
fn graphs_shrink_with_their_nodes() {
    let smallest = [
        ("g", "Graph(2 nodes; 0-1:0)"),
        ("a", "Node(0)"),
        ("z", "Node(1)"),
    ];
    always_ends_at(suite! { one_way(g, a, z) == one_way(g, z, a) }, &smallest);
}

#[test]
fn equal_and_dependent_inputs_shrink_together() {
    always_ends_at(
        suite! { for a: i64, b: i64 { a != b || a < 100 } },
        &[("a", "100"), ("b", "100")],
    );
    always_ends_at(
        suite! { for a: String, b: String { a != b || a.chars().count() < 2 } },
        &[("a", "\"aa\""), ("b", "\"aa\"")],
    );
    always_ends_at(
        suite! { for xs in vec(0..100, 1..30), i in 0..xs.len() { xs[i] < 50 } },
        &[("xs", "[50]"), ("i", "0")],
    );
}

#[test]
fn floats_text_and_foreign_strategies_shrink() {
    always_ends_at(suite! { for x: f64 { x < 1000.0 } }, &[("x", "1000.0")]);
    always_ends_at(
        suite! { for s: String { !s.contains('\n') } },
        &[("s", "\"\\n\"")],
    );
    always_ends_at(
        suite! { for x in (0..10_000).prop_map(|x: i32| 2 * x) { x < 777 } },
        &[("x", "778")],
    );
}

#[test]
fn shrinking_stays_on_the_same_failure() {
    fn two_faults(x: u32) -> bool {
        assert!(x != 0, "another fault");
        x < 500_000
    }
    let suite = suite! { for x in 0..1_000_000 { two_faults(x) } };
    let values = Vec::from_iter((0..20).map(|seed| {
        suite[0]
            .runner()
            .seed(seed)
            .run()
            .value("x")
            .unwrap()
            .to_owned()
    }));
    assert!(
        values.iter().all(|x| x == "0" || x == "500000")
            && values.iter().filter(|x| *x == "500000").count() > 10,
        "{values:?}"
    );
}

#[test]
fn shrinking_stops_at_its_time_limit() {
    fn slow(xs: Vec<u64>) -> bool {
        std::thread::sleep(std::time::Duration::from_millis(5));
        xs.len() < 40
    }
    assert_says(
        run(suite! { #[mt(shrink_time = "1ms")] for x in vec(any::<u64>(), 50..90) { slow(x) } }),
        &["best so far"],
    );
}

#[test]
fn a_chain_shrinks_to_the_guilty_step() {
    fn mixed(xs: Vec<i32>) -> Vec<i32> {
        chain(
            xs,
            &[
                ("reverse", reverse),
                ("shuffle", shuffle),
                ("drop the first", |xs| xs.into_iter().skip(1).collect()),
            ],
        )
    }
    always_ends_at(
        suite! { mixed(x).len() == x.len() },
        &[("x", "[0]"), ("step 1: drop the first", "[]")],
    );
}
