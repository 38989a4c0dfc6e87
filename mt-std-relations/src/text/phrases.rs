//! What the words around one word say about its part in the sentence.

use super::english::{COPULAS, DEGREES, DETERMINERS, is_among, is_function_word};
use super::reading::Reading;

#[inline]
pub(super) fn is_determined(reading: &Reading<'_>, position: usize, reach: usize) -> bool {
    let mut before = reading.words[..position].iter().rev().take(reach);
    let first_of_phrase =
        before.find(|word| is_function_word(&word.lower) || word.lower.ends_with("'s"));
    first_of_phrase
        .is_some_and(|word| is_among(&word.lower, DETERMINERS) || word.lower.ends_with("'s"))
}

/// Whether the next word cannot be a noun that this one only qualifies.
#[inline]
pub(super) fn ends_its_phrase(reading: &Reading<'_>, position: usize) -> bool {
    let next = reading.beside(position, 1);
    next.is_empty() || is_function_word(next) || next.ends_with("ed") || next.contains('\'')
}

#[inline]
pub(super) fn is_predicate(reading: &Reading<'_>, position: usize) -> Option<usize> {
    let verb = if is_among(reading.beside(position, -1), DEGREES) {
        2
    } else {
        1
    };
    let stands_alone = ["", "and", "but"].contains(&reading.beside(position, 1));
    (is_among(reading.beside(position, -(verb as isize)), COPULAS) && stands_alone)
        .then(|| position - verb)
}
