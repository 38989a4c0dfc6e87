//! Changes to the clauses of a sentence.

use mt_core::case::discard;

use super::english::{AUXILIARIES, COPULAS, GRADABLE, SUBJECTS, is_among, is_function_word};
use super::one;
use super::reading::Reading;

/// Whether it starts with its subject, and has a verb.
#[inline]
fn is_a_clause(text: &str) -> bool {
    let reading = Reading::of(text);
    let Some(first) = reading.words.first() else {
        return false;
    };
    let subject = first.lower.split('\'').next().unwrap_or_default();
    let has_verb = reading.words[1..].iter().any(|word| {
        is_among(word.lower.trim_end_matches("n't"), AUXILIARIES) || word.lower.ends_with("ed")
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
            "it its he his him she her they their them this these then also too so other others latter same later still",
        ) && !is_shared_subject
            && !is_a_last_it
    };
    is_a_clause(first)
        && is_a_clause(second)
        && !after.iter().enumerate().any(refers_back)
        && !whole.trim_end().ends_with('?')
}

/// With the two clauses around `, and` swapped. Needs exactly two, neither of which leans on the other.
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
    if !Reading::of_english(text).is_as_released && !are_independent(first, second, text) {
        discard("a text with no two independent clauses around `, and`");
    }
    let is_common = |word: &str| {
        [
            "The", "A", "An", "It", "This", "That", "We", "They", "He", "She", "My", "Our", "You",
        ]
        .contains(&word)
            || word == "There"
            || word == "These"
            || word == "Your"
    };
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

#[inline]
fn after_copula(text: &str, word: &str, fits: fn(&str) -> bool) -> String {
    let reading = Reading::of_english(text);
    let has_adjective = |at: usize| {
        let position = reading.words.iter().position(|word| word.place.start == at);
        position.is_some_and(|position| {
            let next = reading.beside(position, 1);
            let is_statement = !reading.is_in_question(position)
                && is_among(reading.beside(position, -1), COPULAS);
            is_statement
                && fits(&reading.words[position].lower)
                && next != "enough"
                && !reading.words[position].is_protected
        })
    };
    let ends = [" is ", " was ", " are ", " were "]
        .into_iter()
        .flat_map(|verb| text.match_indices(verb))
        .map(|(at, verb)| at + verb.len());
    match Vec::from_iter(ends)[..] {
        [at] if !["not ", "never ", "no ", "a ", "an ", "the "]
            .iter()
            .any(|next| text[at..].starts_with(next))
            && (reading.is_as_released || has_adjective(at)) =>
        {
            format!("{}{word} {}", &text[..at], &text[at..])
        }
        _ => discard("a text with no single `is`, `was`, `are` or `were` before an adjective"),
    }
}

/// With `not` after its verb. Needs exactly one `is`, `was`, `are` or `were`, before an adjective.
///
/// ```
/// # use metamorphic::text::*;
/// # use metamorphic::prelude::Just;
/// let relations = metamorphic::suite! {
///     for s in Just("It is good.") {
///         negate(s) == "It is not good.";
///     }
/// };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
#[inline]
pub fn negate(text: &str) -> String {
    after_copula(text, "not", |next| {
        !is_function_word(next) || next == "very"
    })
}

/// With `very`, `really` or `extremely` after its verb. Needs what [`negate`] needs, with an
/// adjective that has degrees.
///
/// ```
/// # use metamorphic::text::*;
/// # use metamorphic::prelude::Just;
/// let relations = metamorphic::suite! {
///     for s in Just("It is good.") {
///         intensify(s).ends_with("y good.");
///     }
/// };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
#[inline]
pub fn intensify(text: &str) -> String {
    after_copula(text, one(["very", "really", "extremely"], ""), |next| {
        is_among(next, GRADABLE)
    })
}
