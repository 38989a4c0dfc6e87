//! `like`: its first cases, its edits and its shrinking.

use std::cell::RefCell;
use std::collections::BTreeMap;

use metamorphic::generate::{like, values};
use metamorphic::prelude::*;
use metamorphic::suite;
use serde::{Deserialize, Serialize};

use crate::{assert_refused, run, shrunk};

thread_local! {
    static SEEN: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

fn see(text: &str) -> usize {
    SEEN.with_borrow_mut(|seen| seen.push(text.into()));
    text.len()
}

/// The depth of a text whose brackets are balanced.
fn depth(text: &str) -> Option<usize> {
    let (mut open, mut deepest) = (Vec::new(), 0);
    for char in text.chars() {
        match char {
            '(' => open.push(')'),
            '[' => open.push(']'),
            ')' | ']' if open.pop() != Some(char) => return None,
            _ => {}
        }
        deepest = deepest.max(open.len());
    }
    open.is_empty().then_some(deepest)
}

#[test]
fn every_example_runs_first_and_as_it_is() {
    let relations =
        suite! { for text in like((0..300).map(|n| format!("é {n}"))) { see(&text) < 9_000 } };
    assert!(run(&relations[0], 1, 10).passed());
    assert_eq!(
        SEEN.take(),
        Vec::from_iter((0..300).map(|n| format!("é {n}")))
    );
    assert!(relations[0].runner().seed(1).run().passed());
    assert!(SEEN.take().len() >= 300 + 256);
}

#[test]
fn a_seed_gives_the_same_cases_whatever_their_count() {
    let relations = suite! { for text in like(["f(a, [1])", "g()"]) { see(&text) < 99_000 where depth(&text).is_some() } };
    let cases = |seed, count| (run(&relations[0], seed, count), SEEN.take()).1;
    let long = cases(1, 900);
    assert_eq!(cases(1, 600), long[..600]);
    assert_ne!(cases(2, 600), long[..600]);
}

#[test]
fn one_construct_lands_inside_another_and_shrinks_below_its_example() {
    let relations = suite! {
        for text in like(["let total = sum(price, tax);", "items[first + 1] = 0"]) {
            !text.contains("([") where depth(&text).is_some();
        }
    };
    for seed in 0..5 {
        assert_eq!(
            shrunk(&run(&relations[0], seed, 3_000), "text"),
            r#""([])""#
        );
    }
}

#[test]
fn only_checked_cases_become_parents() {
    // An `id` comes back only from a parent.
    let relations = suite! {
        for text in like(["a b c"]), id in "[ab][a-z]{20}" {
            text.len() < 99_000 where see(&id) > 0 && id.starts_with('a');
        }
    };
    assert!(run(&relations[0], 1, 400).passed());
    let seen = SEEN.take();
    let most_repeats = |first: char| {
        let ids = seen.iter().filter(|id| id.starts_with(first));
        ids.map(|id| seen.iter().filter(|other| *other == id).count())
            .max()
    };
    assert!(most_repeats('a') > Some(8));
    // The streams that are steered to the ends of ranges are few, and may meet.
    assert!(most_repeats('b') < Some(5));
}

#[test]
fn two_inputs_share_fragments() {
    let relations = suite! {
        for a in like(["left zebra"]), b in like(["1 2 3"]) { !(a.contains("zebra") && b.contains("zebra")) }
    };
    let outcome = run(&relations[0], 1, 300);
    assert_eq!(
        [shrunk(&outcome, "a"), shrunk(&outcome, "b")],
        [r#""zebra""#; 2]
    );
}

#[test]
fn a_name_that_is_used_twice_shrinks_in_both_places() {
    fn is_used(text: &str) -> bool {
        let both = text.split_once('=').map(|(name, rest)| (name.trim(), rest));
        both.is_some_and(|(name, rest)| {
            !name.is_empty() && rest.split(' ').any(|word| word == name)
        })
    }
    let relations = suite! { for text in like(["counter = 1 + counter * 2"]) { !is_used(&text) } };
    assert_eq!(shrunk(&run(&relations[0], 1, 10), "text"), r#""a=a""#);
}

#[test]
fn a_long_example_shrinks_to_its_fault() {
    let relations = suite! { for text in like([format!("{0}<b>é</b>{0}", "some words\n".repeat(2_000))]) { !text.contains(">é") } };
    assert_eq!(shrunk(&run(&relations[0], 1, 10), "text"), r#"">é""#);
}

#[test]
fn bytes_give_bytes_that_need_not_be_text() {
    let relations = suite! { for bytes in like([b"GIF89a"]) { str::from_utf8(&bytes).is_ok() } };
    assert_eq!(
        shrunk(&run(&relations[0], 1, 1_000), "bytes")
            .split(',')
            .count(),
        1
    );
}

#[test]
fn it_works_in_a_list_and_in_a_draw() {
    let relations = suite! {
        for lines in vec(like(["cd a", "ls -l"]), 2..6) { listed: !lines.concat().contains("cd -"); }
        for n: u8 { drawn: !draw(like(["cd a", "ls -l"])).contains("cd -") || n > 200; }
    };
    for relation in &relations {
        assert!(run(relation, 1, 5_000).is_violated());
    }
}

metamorphic! {
    #[mt(fork, cases = 100)]
    for text in like(["é (x)"]) { it_works_in_a_child_process: text.trim().len() <= text.len(); }
}

#[test]
fn an_example_option_is_mutated_within_its_generator() {
    fn is_near(text: &str) -> bool {
        text.contains("zq7-kx") && text.len() != 8
    }
    let relations = suite! {
        #[mt(example(text = "zq7-kxw!"), time = "60s")]
        for text: String { near: !is_near(&text); }
        #[mt(example(n = 5u32), time = "50ms")]
        for n in 3..9u32 { within: (3..9).contains(&n); }
    };
    assert!(relations[0].runner().seed(1).run().is_violated());
    assert!(relations[1].runner().seed(1).run().passed());
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Config {
    name: String,
    port: u16,
    mode: Mode,
    limit: Option<u8>,
    routes: Vec<Route>,
    labels: BTreeMap<String, bool>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
enum Mode {
    #[default]
    Off,
    Retry(u8),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Route {
    weight: i32,
}

fn server() -> Config {
    Config {
        name: "the main server".into(),
        port: 8080,
        limit: Some(9),
        labels: [("public".into(), true)].into(),
        ..Config::default()
    }
}

#[test]
fn a_typed_example_gains_variants_and_elements_and_shrinks() {
    let relations = suite! {
        for config in like(values([server()])) {
            config.mode == Mode::Off || config.routes.iter().all(|route| route.weight < 10)
        }
    };
    assert_eq!(
        shrunk(&run(&relations[0], 1, 3_000), "config"),
        r#"Config { name: "", port: 0, mode: Retry(0), limit: None, routes: [Route { weight: 10 }], labels: {} }"#
    );
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "u32")]
struct Even(u32);

impl TryFrom<u32> for Even {
    type Error = &'static str;

    fn try_from(number: u32) -> Result<Self, Self::Error> {
        number
            .is_multiple_of(2)
            .then_some(Self(number))
            .ok_or("odd")
    }
}

#[test]
fn a_typed_input_has_passed_its_deserialize() {
    let relations = suite! { for even in like(values([Even(4)])) { even.0 % 2 == 0 } };
    assert!(run(&relations[0], 1, 1_000).passed());
    let relations = suite! { for even in like(values([Even(4), Even(3)])) { even.0 % 2 == 0 } };
    assert_refused(&run(&relations[0], 1, 10), "example 2 does not survive");
}

#[test]
fn too_few_too_many_and_too_large_examples_are_refused() {
    let relations = suite! { for text in like(Vec::<String>::new()) { see(&text) < 9 } };
    assert_refused(&run(&relations[0], 1, 10), "`like` was given no examples");
    let relations = suite! { for text in like(std::iter::repeat("a")) { see(&text) < 9 } };
    assert_refused(&run(&relations[0], 1, 10), "at most 100000 examples");
    let relations = suite! { for text in like(["a".repeat(5 << 20)]) { see(&text) < 9 } };
    assert_refused(&run(&relations[0], 1, 10), "at most 4 MiB");
}
