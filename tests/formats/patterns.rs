//! `matching`.

use metamorphic::generate::{matching, one_of};
use metamorphic::suite;

use crate::{assert_refused, run, shrunk};

#[test]
fn a_text_matches_the_pattern_of_its_case() {
    let relations = suite! {
        for pattern in one_of([r"^[0-9]{2,4}$", r"\b[0-9 ]{2,4}\b", "(?m)[1a]$[\nb]?^2"]), text in matching(pattern) {
            if pattern.starts_with("(?m)") {
                text == "1\n2" || text == "a\n2"
            } else {
                text == text.trim() && (2..=4).contains(&text.len()) && !text.contains(char::is_alphabetic)
            }
        }
    };
    assert!(run(&relations[0], 1, 500).passed());
}

#[test]
fn it_shrinks_within_the_pattern() {
    let relations = suite! { for text in matching(r"(?:\w+-)*[x-z]{2}") { !text.contains('-') } };
    assert_eq!(shrunk(&run(&relations[0], 1, 100), "text"), r#""a-xx""#);
}

#[test]
fn a_pattern_without_a_text_discards_its_case() {
    let relations = suite! {
        for pattern in one_of(["(", "a^b", "[a&&b]", "a{999}{999}"]), text in matching(pattern) { text.is_empty() }
    };
    assert_refused(&run(&relations[0], 1, 10), "`matching`");
}
