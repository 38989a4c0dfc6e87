//! Parameters and results that are fitted without a word from the user.

use std::collections::BTreeMap;
use std::fmt::Display;

use metamorphic::prelude::*;
use metamorphic::suite;

use crate::subjects::{all_hold, all_violated, assert_says, run};

fn total(words: &[&str]) -> usize {
    words.iter().map(|word| word.len()).sum()
}

fn first<'a>(words: &[&'a str]) -> Option<&'a str> {
    words.first().copied()
}

fn joined(words: Vec<&str>) -> String {
    words.concat()
}

fn length(word: Option<&str>) -> usize {
    word.map_or(0, str::len)
}

#[test]
fn borrowed_elements_come_from_owned_inputs() {
    all_hold(suite! {
        total(shuffle(words)) == total(words);
        joined(words).len() == total(words);
        length(Some(s)) == s.len();
        length(word) == word.unwrap_or_default().len();
        grows: { let before = total(words); words.push("a".into()); total(words) == before + 1 }
        use packs::general::invariant(total, reverse);
    });
    let outcome = run(suite! { first(reverse(words)) == first(words) });
    assert_eq!(outcome.value("words"), Some(r#"["", "a"]"#));
}

fn print(number: i32) -> String {
    number.to_string()
}

fn parse(text: &str) -> Result<i32, std::num::ParseIntError> {
    text.parse()
}

fn parse_unsigned(text: &str) -> Option<i32> {
    text.parse::<u32>().ok()?.try_into().ok()
}

#[test]
fn a_decoder_may_fail_but_not_on_what_was_encoded() {
    all_hold(suite! {
        use packs::general::round_trip(print, parse);
        typed: use packs::general::round_trip(|n: &u8| n.to_string(), |s: &str| s.parse::<u8>().ok());
    });
    let outcome = run(suite! { use packs::general::round_trip(print, parse_unsigned) });
    assert!(outcome.is_violated());
    assert_says(outcome, &["x", "= -1", "a round trip must give back"]);
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(' ').filter(|word| !word.is_empty())
}

async fn count(text: &str) -> std::io::Result<usize> {
    Ok(text.len())
}

#[test]
fn results_are_collected_awaited_and_unwrapped() {
    all_hold(suite! {
        use packs::general::invariant(words, |s: String| s + " ");
        use packs::general::agree(count, str::len);
    });
    all_violated(suite! {
        use packs::general::agree(words, str::split_whitespace);
        use packs::general::invariant(count, |s: String| s + " ");
    });
}

trait Store {
    type Key;
    fn new() -> Self;
    fn put(&mut self, key: Self::Key);
    fn has(&self, key: &Self::Key) -> bool;
}

/// Neither `Debug` nor `Clone`.
struct Table<const BITS: u8>(BTreeMap<u8, u8>);

impl<const BITS: u8> Store for Table<BITS> {
    type Key = u8;

    fn new() -> Self {
        Self(BTreeMap::new())
    }

    fn put(&mut self, key: u8) {
        self.0.insert(key & BITS, key);
    }

    fn has(&self, key: &u8) -> bool {
        self.0.contains_key(key)
    }
}

trait Scale {
    fn apply(&self, x: u8) -> u32;
}

struct Times(u32);

impl Scale for Times {
    fn apply(&self, x: u8) -> u32 {
        self.0 * u32::from(x)
    }
}

metamorphic::pack! {
    stores<S: Store>() {
        for key: S::Key {
            finds: { let mut store = S::new(); store.put(key); store.has(&key) }
        }
    }

    scales(lent: &dyn Scale, owned: impl Scale, show: impl Fn(&dyn Display) -> String) {
        for x: u8 {
            agree: show(&lent.apply(x)) == owned.apply(x).to_string();
        }
    }
}

#[test]
fn a_pack_may_be_written_against_a_trait() {
    all_hold(suite! {
        use stores::<Table<255>>();
        use scales(&Times(2), Times(2), |value| value.to_string());
    });
    assert_eq!(
        run(suite! { use stores::<Table<127>>() }).value("key"),
        Some("128")
    );
    all_violated(suite! { use scales(Times(2), Times(3), |value| value.to_string()) });
}

#[test]
fn an_own_type_passes_through_a_generic_transformation() {
    #[derive(Clone, Debug, metamorphic::Generate)]
    struct Own(u8);
    fn twice<T: Clone>(value: T) -> T {
        value.clone()
    }
    fn get(own: Own) -> u8 {
        own.0
    }
    fn read(own: &Own) -> u8 {
        own.0
    }
    all_hold(suite! {
        #[mt(allow(unchanged_input))]
        get(twice(own)) == get(own);
        #[mt(allow(unchanged_input))]
        read(twice(own)) == read(own);
    });
}

#[test]
fn a_parse_inside_a_closure_takes_its_type_from_the_other_side() {
    all_hold(suite! {
        for value: u8 {
            Some(value.to_string()).and_then(|text| text.parse().ok()) == Some(value);
        }
    });
}
