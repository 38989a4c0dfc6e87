//! The `compare` and `system` options, and comparators at their edges.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};

use metamorphic::answers::{Judge, rank_agreement, same_json, same_text, token_overlap};
use metamorphic::prelude::*;
use metamorphic::suite;

use crate::{assert_says, named, run, tickets};

/// Its wording varies with every call, and its meaning only with the ticket.
fn reply(ticket: &str) -> Result<String, String> {
    static CALLS: AtomicU64 = AtomicU64::new(0);
    let verdict = if ticket.contains(['1', '2']) {
        "yes"
    } else {
        "no"
    };
    Ok(format!("{} {verdict}", CALLS.fetch_add(1, SeqCst)))
}

fn same_end(first: &str, second: &str) -> bool {
    first.rsplit(' ').next() == second.rsplit(' ').next()
}

fn judge() -> Judge {
    let ask = |a: &str, b: &str| Ok::<_, ()>(Some(same_end(a, b)));
    Judge::checked(ask, &[("1 yes", "2 yes", true), ("yes", "no", false)], 0.0)
}

static JUDGE: LazyLock<Judge> = LazyLock::new(judge);

#[test]
fn a_pack_compares_by_any_function_or_judge() {
    let relations = suite! {
        #[mt(cases = 40)]
        for text in each(tickets(40)) {
            #[mt(compare = same_end, pass_rate = 0.9)] function: use packs::text::injection(reply);
            #[mt(compare = |a, b| token_overlap(a, b, 0.3))] closure: use packs::text::injection(reply);
            #[mt(compare = |a: &str, b: &str| Ok::<_, String>(same_end(a, b)))] typed: use packs::text::injection(reply);
            #[mt(compare = judge(), concurrency = 4)] made: use packs::text::injection(reply);
            #[mt(compare = JUDGE)] kept: use packs::text::injection(reply);
        }
    };
    for relation in &relations {
        let outcome = relation.runner().seed(1).run();
        assert!(outcome.passed(), "{outcome}");
    }
    assert_says(relations[0].runner().run(), &["unchanged input in 0 of 20"]);
    let strict = run(suite! { #[mt(compare = same_text, live)] use packs::text::injection(reply) });
    assert_says(strict, &["violated", "word 1 differs"]);
    let down = run(
        suite! { #[mt(compare = |_, _| Err::<bool, _>("503"), live)] use packs::text::injection(reply) },
    );
    assert_says(down, &["incomplete", "`compare` gave the error"]);
}

#[test]
fn the_facts_of_a_system_are_expressions() {
    fn model() -> String {
        "tiny".repeat(2)
    }
    let relations = suite! {
        #[mt(system(model = model(), bias = -1, prompt = include_str!("main.rs")))]
        facts: u8::saturating_add(x, 1) >= x;
    };
    assert_says(
        named(&relations, "facts"),
        &[
            "model = tinytiny, bias = -1, prompt = //! The verdicts",
            "… #",
        ],
    );
}

fn version() -> u8 {
    2
}

metamorphic! {
    #[mt(cases = 20, system(version = version()))]
    facts_of_a_use: use packs::general::invariant(u32::count_ones, u32::reverse_bits);
}

/// Kendall's tau by its definition, for lists without repeats.
fn tau(first: &[u8], second: &[u8]) -> f64 {
    let rank = |list: &[u8], item| {
        list.iter()
            .position(|own| own == item)
            .unwrap_or(list.len()) as i64
    };
    let all = Vec::from_iter(
        first
            .iter()
            .chain(second.iter().filter(|item| !first.contains(item))),
    );
    let pairs = Vec::from_iter((0..all.len()).flat_map(|a| (0..a).map(move |b| (a, b))));
    let sign = |&(a, b): &(usize, usize)| {
        ((rank(first, all[a]) - rank(first, all[b]))
            * (rank(second, all[a]) - rank(second, all[b])))
        .signum()
    };
    pairs.iter().map(sign).sum::<i64>() as f64 / pairs.len() as f64
}

fn ranking() -> impl Strategy<Value = Vec<u8>> {
    metamorphic::proptest::sample::subsequence(Vec::from_iter(0..12), 2..9).prop_shuffle()
}

metamorphic! {
    #[mt(seed = 1, allow(constant_output))]
    for a in ranking(), b in ranking() {
        tau_is_kendalls: rank_agreement(a, b, tau(a, b) - 1e-9).and(!rank_agreement(a, b, tau(a, b) + 1e-9));
    }
}

#[test]
fn repeats_and_large_numbers_compare_as_they_are() {
    assert!(rank_agreement(&["a", "a", "b"], &["a", "a", "b"], 1.0).holds());
    let long = Vec::from_iter(0..50_000);
    assert!(rank_agreement(&long, &long, 1.0).holds());
    let same = |a, b| same_json(a, b, &[]).holds();
    assert!(!same("18446744073709551617", "18446744073709551618"));
    assert!(
        !same("9007199254740993", "9007199254740992.0") && !same("5", "\"5\"") && !same("-1", "1")
    );
    assert!(
        same("[1e20, 0.50, -0]", "[100000000000000000000, 5e-1, 0]")
            && same("0.1", "0.10000000000000001")
    );
}
