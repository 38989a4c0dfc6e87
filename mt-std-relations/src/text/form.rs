//! Changes of spelling, case, punctuation and spacing.

use mt_core::case::discard;

use super::english::{is_among, is_common};
use super::one;
use super::reading::Reading;

const NUMBERS: &str = "zero three four five seven eight nine eleven twelve twenty thirty forty fifty sixty hundred thousand million billion";

/// With two inner letters of a word swapped. Needs a common word of four letters or more.
///
/// ```
/// # use metamorphic::text::*;
/// # use metamorphic::prelude::Just;
/// let relations = metamorphic::suite! {
///     for s in Just("word") {
///         typo(s) == "wrod";
///     }
/// };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
#[inline]
pub fn typo(text: &str) -> String {
    let reading = Reading::of_english(text);
    let chars = Vec::from_iter(text.char_indices());
    let swapped = |at: usize| {
        let [(start, first), (_, second), (end, _)] = [chars[at + 1], chars[at + 2], chars[at + 3]];
        format!("{}{second}{first}{}", &text[..start], &text[end..])
    };
    // A reader sees through a slip in a word that they know, unless it makes another.
    let is_harmless = |at: usize| {
        let position = reading
            .words
            .iter()
            .position(|word| word.place.contains(&chars[at].0));
        position.is_some_and(|position| {
            let word = &reading.words[position];
            let slip = || swapped(at)[word.place.clone()].to_lowercase();
            !reading.is_fixed(&word.place)
                && !reading.is_in_name(position)
                && is_common(&word.lower)
                && !is_among(&word.lower, NUMBERS)
                && !is_common(&slip())
        })
    };
    let is_inner = |four: &[(usize, char)]| {
        four.iter().all(|(_, c)| c.is_alphabetic()) && four[1].1 != four[2].1
    };
    let places = chars
        .windows(4)
        .enumerate()
        .filter(|(_, four)| is_inner(four))
        .map(|(at, _)| at);
    swapped(one(
        places.filter(|&at| is_harmless(at)),
        "common English word of four letters",
    ))
}

/// All in lower case or all in upper case, but for what is protected or is data. Needs a letter
/// that has case besides.
///
/// ```
/// # use metamorphic::text::*;
/// # use metamorphic::prelude::Just;
/// let relations = metamorphic::suite! {
///     for s in Just("Hello") {
///         change_case(s).eq_ignore_ascii_case(s);
///     }
/// };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
#[inline]
pub fn change_case(text: &str) -> String {
    let reading = Reading::of_english(text);
    let in_case = |change: fn(&str) -> String| {
        let mut changed = String::new();
        let mut done = 0;
        for word in reading
            .words
            .iter()
            .filter(|word| word.is_protected || reading.is_data(&word.place))
        {
            changed += &change(&text[done..word.place.start]);
            changed += &text[word.place.clone()];
            done = word.place.end;
        }
        changed + &change(&text[done..])
    };
    let both = [in_case(str::to_lowercase), in_case(str::to_uppercase)];
    one(
        both.into_iter().filter(|changed| changed != text),
        "prose that has case",
    )
}

/// With its final full stop dropped, or with one added. A question or an exclamation loses its mark.
/// Needs a text that ends in prose.
///
/// ```
/// # use metamorphic::text::*;
/// assert_eq!(change_punctuation("It works."), "It works");
/// ```
#[inline]
pub fn change_punctuation(text: &str) -> String {
    let text = text.trim_end();
    if Reading::of(text).is_data(&(text.len().saturating_sub(1)..text.len())) {
        discard("a text that ends in data or code");
    }
    text.strip_suffix(['.', '!', '?'])
        .map_or_else(|| format!("{text}."), String::from)
}

/// With more whitespace at one end or between two words.
///
/// ```
/// # use metamorphic::text::*;
/// # use metamorphic::prelude::Just;
/// let relations = metamorphic::suite! {
///     for s in Just("It works.") {
///         change_whitespace(s).split_whitespace() == s.split_whitespace();
///     }
/// };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
#[inline]
pub fn change_whitespace(text: &str) -> String {
    let reading = Reading::of(text);
    // Not between a number and its unit, nor inside a protected phrase.
    let is_free = |at: &usize| {
        !reading.is_fixed(&(at.saturating_sub(1)..*at)) || !reading.is_fixed(&(at + 1..at + 2))
    };
    let at = one(
        text.match_indices(' ')
            .map(|(at, _)| at)
            .filter(is_free)
            .chain([0, text.len()]),
        "",
    );
    format!(
        "{}{}{}",
        &text[..at],
        one([" ", "  ", "\n", "\t"], ""),
        &text[at..]
    )
}

/// With a neutral sentence after it. The sentences are model-labelled as neutral.
///
/// ```
/// # use metamorphic::text::*;
/// # use metamorphic::prelude::Just;
/// let relations = metamorphic::suite! {
///     for s in Just("It works.") {
///         add_irrelevant_sentence(s).starts_with(s);
///     }
/// };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
#[inline]
pub fn add_irrelevant_sentence(text: &str) -> String {
    if !Reading::of(text).has_prose() {
        discard("a text that is all data or code");
    }
    format!(
        "{text} {}",
        one(
            [
                "It was a Tuesday.",
                "The building has three floors.",
                "This note is in English.",
                "The bus stops outside."
            ],
            ""
        )
    )
}
