//! `states!` and `behave_alike`.

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroUsize;

use lru::LruCache;
use metamorphic::generate::States;
use metamorphic::prelude::*;
use metamorphic::proptest::test_runner::{TestError, TestRunner};
use metamorphic::{behave_alike, states, suite};

use crate::subjects::{all_hold, all_violated, assert_says, run};

fn caches() -> States<LruCache<u8, u8>> {
    states! {
        let mut c = LruCache::new(NonZeroUsize::new(draw(1..9usize)).unwrap());
        for k: u8, v: u8 {
            c.put(k, v);
            c.get(&k);
        }
        c.pop_lru() where !c.is_empty();
    }
}

#[test]
fn relations_hold_on_every_state() {
    all_hold(suite! {
        for c in caches(), k: u8, v: u8 {
            put_then_get: { c.put(k, v); c.get(&k) == Some(&v) }
            peek_is_invisible: { let before = c.clone(); c.peek(&k); behave_alike(c, before, caches()) }
        }
    });
}

#[test]
fn a_difference_that_only_later_steps_show_is_found() {
    let relations = suite! {
        #[mt(cases = 2_000)]
        for c in caches(), k: u8 { get_is_invisible: { let before = c.clone(); c.get(&k); behave_alike(c, before, caches()) } }
    };
    assert_says(
        run(relations),
        &["c.put(0, 0)", "on the first", "on the second"],
    );
}

/// It is not `Clone`, and forgets that a key was overwritten.
#[derive(Debug, Default)]
struct Log(Vec<(String, u8)>);

impl Log {
    fn insert(&mut self, key: String, value: u8) {
        self.0.push((key, value));
    }

    fn get(&self, key: &str) -> Option<&u8> {
        self.0
            .iter()
            .find(|(known, _)| known == key)
            .map(|(_, value)| value)
    }
}

fn logs() -> States<(Log, BTreeMap<String, u8>)> {
    states! {
        let (mut log, mut model) = (Log::default(), BTreeMap::new());
        for k: String, v: u8 {
            insert: { log.insert(k, v); model.insert(k, v); }
            log.get(&k) == model.get(&k);
        }
    }
}

#[test]
fn a_false_claim_in_a_step_is_a_violation_with_its_history() {
    for seed in 0..5 {
        let outcome = suite! { for state in logs() { state.0.0.len() >= state.1.len() } }[0]
            .runner()
            .seed(seed)
            .run();
        assert!(outcome.is_violated());
        assert_eq!(
            outcome.to_string().matches("log.insert(\"\", ").count(),
            2,
            "{outcome}"
        );
        assert_says(
            outcome,
            &["log.get(&\"\") == model.get(&\"\")", "on the left"],
        );
    }
}

fn add(list: &mut Vec<u8>, item: u8) {
    list.push(item);
}

fn lists() -> States<Vec<u8>> {
    states! {
        let mut list = Vec::new();
        add(list, item);
        for i in 0..list.len() { list.remove(i); }
        list = list.iter().rev().copied().collect();
        seldom: { assume!(list.len() > 9); list.clear(); }
    }
}

#[test]
fn a_step_that_cannot_be_taken_discards_nothing() {
    let outcome = run(suite! { #[mt(strict)] for list in lists() { list.len() < 9_999 } });
    assert!(
        outcome.passed() && !outcome.to_string().contains("discarded by"),
        "{outcome}"
    );
}

#[test]
fn structures_grow_large_and_keys_repeat() {
    fn sets() -> States<(BTreeSet<u64>, u32)> {
        states! {
            let (mut set, mut hits) = (BTreeSet::new(), 0);
            for key in 1_000..u64::MAX {
                set.insert(key);
                removal: { if set.remove(&key) && key.count_ones() % 8 == 5 { hits += 1; } }
            }
            set.clear();
        }
    }
    all_violated(
        suite! { for state in sets() { large: state.0.len() < 30; repeated: state.1 < 2; } },
    );
}

#[test]
fn a_panic_in_a_step_is_a_violation() {
    fn careless() -> States<Vec<u8>> {
        states! {
            let mut list = vec![1];
            list.remove(0);
        }
    }
    let outcome = run(suite! { for list in careless() { list.len() < 2 } });
    assert!(outcome.is_violated());
    assert_eq!(
        outcome.to_string().matches("\n  list.remove(0)").count(),
        2,
        "{outcome}"
    );
}

#[test]
fn states_are_a_plain_strategy() {
    let result = TestRunner::deterministic().run(&lists().prop_map(|list| list), |list| {
        metamorphic::proptest::prop_assert!(list.len() < 3);
        Ok(())
    });
    assert!(matches!(result, Err(TestError::Fail(_, list)) if list == [0, 0, 0]));
}
