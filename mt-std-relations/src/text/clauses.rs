//! Swaps the clauses of a sentence, where their order says nothing.

use mt_core::case::discard;

use super::english::{
    AUXILIARIES, COPULAS, DEGREES, GRADABLE, SUBJECTS, is_among, is_function_word,
};
use super::reading::Reading;

/// Verbs that tell how things are, and not what happens.
const STATIVE: &str = "like likes love loves hate hates prefer prefers know knows own owns need needs want wants \
    cost costs seem seems live lives rains snows";

const IRREGULAR_PARTICIPLES: &str = "bought brought built caught cut done found gone held hit hurt kept left lost made paid put \
    read sent set shut sold spent stuck told torn won shown thrown";

/// Whether it describes a state. Of two events, the first is taken to lead to the second.
#[inline]
fn is_a_state(clause: &str) -> bool {
    let spelled_out = clause
        .to_lowercase()
        .replace('’', "'")
        .replace("n't", " not")
        .replace("'m", " am")
        .replace("'re", " are");
    let words = Vec::from_iter(spelled_out.split_whitespace());
    let is_verb = |word: &&str| is_among(word, AUXILIARIES) || is_among(word, STATIVE);
    let Some(verb) = words
        .iter()
        .take(4)
        .position(is_verb)
        .filter(|&verb| verb > 0)
    else {
        return false;
    };
    if words[1..verb]
        .iter()
        .any(|word| is_function_word(word) || word.ends_with("ed"))
    {
        return false;
    }
    let is_adverb =
        |word: &str| is_among(word, DEGREES) || (word.ends_with("ly") && !is_among(word, GRADABLE));
    let next = words[verb + 1..]
        .iter()
        .copied()
        .find(|word| !is_adverb(word))
        .unwrap_or_default();
    let is_participle = is_among(next, IRREGULAR_PARTICIPLES)
        || ["ed", "en", "ing"]
            .iter()
            .any(|ending| next.ends_with(ending));
    match words[verb] {
        "do" | "does" => is_among(next, STATIVE),
        "has" | "have" => is_among(next, "a an no two three many some"),
        verb if is_among(verb, COPULAS) => {
            (!is_participle || is_among(next, GRADABLE) || is_among(next, "open green"))
                && !is_among(next, "just never always all also")
        }
        verb => is_among(verb, STATIVE),
    }
}

/// Whether it starts with its subject, and has a verb.
#[inline]
fn is_a_clause(text: &str) -> bool {
    let reading = Reading::of(text);
    let Some(first) = reading.words.first() else {
        return false;
    };
    let subject = first.lower.split('\'').next().unwrap_or_default();
    let has_verb = reading.words[1..].iter().any(|word| {
        is_among(word.lower.trim_end_matches("n't"), AUXILIARIES) || is_among(&word.lower, STATIVE)
    });
    let has_inner_clause = reading.words.iter().any(|word| {
        is_among(
            &word.lower,
            "if when because that which who unless while although since",
        )
    });
    let starts_well = is_among(subject, SUBJECTS)
        || (is_among(subject, "the a an my our your there") && has_verb);
    let leaves_its_verb_out = reading
        .words
        .last()
        .is_some_and(|last| is_among(last.lower.trim_end_matches("n't"), AUXILIARIES));
    starts_well
        && !leaves_its_verb_out
        && !has_inner_clause
        && !text.contains([',', ':', ';', '"', '(', '?', '!'])
        && !text.contains(". ")
}

/// Whether the second clause neither refers back to the first nor follows on from it.
#[inline]
fn are_independent(first: &str, second: &str, whole: &str) -> bool {
    let [before, after] = [first, second]
        .map(|clause| Vec::from_iter(Reading::of(clause).words.into_iter().map(|word| word.lower)));
    let refers_back = |(position, word): (usize, &String)| {
        let is_shared_subject = position == 0 && before.first() == Some(word);
        let is_a_last_it = word == "it" && position + 1 == after.len();
        is_among(
            word,
            "it its he his him she her they their them this these then also too so other others latter same later still now again therefore thus hence consequently why",
        ) && !is_shared_subject
            && !is_a_last_it
    };
    is_a_clause(first)
        && is_a_clause(second)
        && is_a_state(first)
        && is_a_state(second)
        && !after.iter().enumerate().any(refers_back)
        && !whole.trim_end().ends_with('?')
}

/// With the two clauses around `, and` swapped. Needs exactly two that describe states, and not
/// events, and neither of which leans on the other.
///
/// ```
/// # use metamorphic::text::*;
/// # use metamorphic::prelude::Just;
/// let relations = metamorphic::suite! {
///     for s in Just("It rains, and it snows.") {
///         swap_clauses(s) == "It snows, and it rains.";
///     }
/// };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
#[inline]
pub fn swap_clauses(text: &str) -> String {
    let body = text.trim_end().trim_end_matches(['.', '!', '?']);
    let [first, second] = Vec::from_iter(body.split(", and "))[..] else {
        discard("a text with no two clauses around `, and`")
    };
    if !Reading::of_english(text).has_prose() || !are_independent(first, second, text) {
        discard("a text with no two independent states around `, and`");
    }
    let is_common = |word| is_among(word, "The A An It We They He She My Our You Your There");
    let lowered = if first.split(' ').next().is_some_and(is_common) {
        first[..1].to_lowercase() + &first[1..]
    } else {
        first.into()
    };
    let (initial, rest) = second.split_at(second.chars().next().map_or(0, char::len_utf8));
    format!(
        "{}{rest}, and {lowered}{}",
        if text.starts_with(char::is_uppercase) {
            initial.to_uppercase()
        } else {
            initial.into()
        },
        &text[body.len()..]
    )
}
