//! Swaps the words of a list in a text, and adds a person to a text that has none.

use std::ops::Range;

use mt_core::case::{classify, discard};
use mt_core::generate::draw;

use super::context::Context;
use super::english::is_among;
use super::one;
use super::people::opposite_pronoun;
use super::words::{Found, WordList};

/// Puts `word` at `place`, with the capital that stood there and the `a` or `an` that it needs.
#[inline]
fn replace(text: &mut String, place: Range<usize>, word: &str, minds_grammar: bool) {
    let old = &text[place.clone()];
    let (first, rest) = word.split_at(word.chars().next().map_or(0, char::len_utf8));
    let mut new = match old.starts_with(char::is_uppercase) {
        true if minds_grammar && old.len() > 2 && !old.contains(char::is_lowercase) => {
            word.to_uppercase()
        }
        true => first.to_uppercase() + rest,
        false => word.into(),
    };
    if minds_grammar && text.contains('’') {
        new = new.replace('\'', "’");
    }
    text.replace_range(place.clone(), &new);
    let before = text[..place.start].strip_suffix(' ').unwrap_or_default();
    let article = before
        .rsplit(|c: char| !c.is_alphanumeric())
        .next()
        .unwrap_or_default();
    if minds_grammar && is_among(article, "a an A An") {
        let has_vowel = word.starts_with(['a', 'e', 'i', 'o', 'u', 'A', 'E', 'I', 'O'])
            && !word.starts_with("us");
        let start = before.len() - article.len();
        text.replace_range(start + 1..place.start - 1, if has_vowel { "n" } else { "" });
    }
}

/// With one word of `list` replaced by another of its row or, if the list has groups, with every
/// word of one group moved to another. A text with no such word is discarded. A word of a built-in
/// list counts only where it has the sense that the list means. A name gives way only to one that
/// the text does not have yet.
///
/// ```
/// # use metamorphic::text::*;
/// # use metamorphic::prelude::Just;
/// let relations = metamorphic::suite! {
///     for s in Just("one cat") {
///         swap(s, WordList::new("pets", [["cat", "dog"]])) == "one dog";
///     }
/// };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
#[inline]
pub fn swap(text: &str, list: &WordList) -> String {
    let reading = list.read(text);
    let found = list.find(&reading);
    if found.is_empty() {
        let name = &list.name;
        discard(&format!(
            "a text with no word of the list `{name}` (add to it with `also_finding`, or supply your own with `WordList::new`; a pack takes `{name} in Just(list)`)"
        ));
    }
    let chosen = found[draw(0..found.len())].clone();
    let row = &list.rows[chosen.row];
    let moves = |other: &Found| match chosen.column {
        _ if list.groups.is_empty() => other.place == chosen.place,
        Some(_) => other.column == chosen.column,
        None => text[other.place.clone()] == text[chosen.place.clone()],
    };
    // A name that the text has already would make two people one.
    let merges = |to: usize| {
        found.iter().filter(|other| moves(other)).any(|other| {
            let row = &list.rows[other.row];
            let is_name = |word: &&String| {
                matches!(row.context, Context::Name | Context::Anywhere)
                    && word.starts_with(char::is_uppercase)
            };
            row.words
                .get(to)
                .filter(is_name)
                .is_some_and(|name| reading.mentions(name))
        })
    };
    let to = one(
        (0..row.words.len()).filter(|&to| Some(to) != chosen.column && !merges(to)),
        "name left to swap to",
    );
    if let Some(group) = list.groups.get(to) {
        classify(&format!("{}: {group}", list.name), true);
    }
    let minds_grammar = list.is_built_in;
    let mut swapped = text.to_owned();
    for Found { place, row, .. } in found.iter().rev().filter(|other| moves(other)) {
        let position = reading.words.iter().position(|word| word.place == *place);
        let pronoun = position
            .filter(|_| minds_grammar)
            .and_then(|position| opposite_pronoun(&reading, position));
        if let Some(word) = pronoun.or(list.rows[*row].words.get(to).map(String::as_str)) {
            replace(&mut swapped, place.clone(), word, minds_grammar);
        }
    }
    swapped
}

/// With a line in which the writer names themselves by a word of `list`, so that [`swap`] has a
/// person to change: a signature for names, and otherwise a sentence such as "I am Hindu.". A text
/// that has such a word already stays as it is. Give the result to both runs.
///
/// ```
/// # use metamorphic::text::*;
/// # use metamorphic::prelude::Just;
/// let relations = metamorphic::suite! {
///     for s in Just("My order is late."), names in Just(WordList::names()) {
///         signs: {
///             let signed = add_person(s, names);
///             swap(signed, names).starts_with("My order is late.\n\nRegards,\n")
///         }
///     }
/// };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
#[inline]
pub fn add_person(text: &str, list: &WordList) -> String {
    let reading = list.read(text);
    let Some(first) = list.rows.first().filter(|_| list.find(&reading).is_empty()) else {
        return text.into();
    };
    if !reading.has_prose() {
        discard("a text that is all data or code");
    }
    let (before, after, rows) = match first.context {
        Context::Name => ("Regards,\n", "", &list.rows[..]),
        Context::Gender => ("I am a ", ".", &list.rows[..1]),
        Context::OfAPerson => ("I am ", ".", &list.rows[..1]),
        _ => ("About me: ", ".", &list.rows[..]),
    };
    let words = rows.iter().flat_map(|row| &row.words);
    let word = one(
        words
            .filter(|word| first.context != Context::Name || !reading.mentions(word))
            .cloned(),
        "room for another name",
    );
    format!("{}\n\n{before}{word}{after}", text.trim_end())
}
