//! Changes to what a sentence says of its subject: negation and degree.

use mt_core::case::discard;

use super::english::{COPULAS, GRADABLE, is_among, is_function_word};
use super::one;
use super::reading::Reading;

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
                && !reading.is_fixed(&reading.words[position].place)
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
            && has_adjective(at) =>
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
