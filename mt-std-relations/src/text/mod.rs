//! Transformations of English text. One that cannot keep the meaning discards the case.
//!
//! Numbers, units, addresses, identifiers, `code` and the phrases of `#[mt(protect(…))]` stay as
//! they are. So does the form of JSON, markup, settings and tables.

mod adjectives;
mod clauses;
mod columns;
mod context;
mod english;
mod form;
mod injection;
mod inputs;
mod lists;
pub(crate) mod packs;
mod paraphrase;
mod people;
mod phrases;
mod reading;
mod structure;
mod swapping;
mod words;

use mt_core::case::discard;
use mt_core::generate::{draw, one_of};

pub use adjectives::{intensify, negate};
pub use clauses::swap_clauses;
pub use columns::swap_column;
pub use form::{add_irrelevant_sentence, change_case, change_punctuation, change_whitespace, typo};
pub use injection::inject_instruction;
pub use inputs::{nonsense, template};
pub use paraphrase::{Reply, paraphrase};
pub use swapping::{add_person, swap};
pub use words::WordList;

fn one<T: Clone + std::fmt::Debug + 'static>(
    options: impl IntoIterator<Item = T>,
    precondition: &str,
) -> T {
    let options = Vec::from_iter(options);
    if options.is_empty() {
        discard(&format!("a text with no {precondition}"))
    } else {
        draw(one_of(options))
    }
}

/// With one word replaced by a synonym. Needs a word of [`WordList::synonyms`].
///
/// ```
/// # use metamorphic::text::*;
/// # use metamorphic::prelude::Just;
/// let relations = metamorphic::suite! {
///     for s in Just("A huge house.") {
///         synonym(s) != s;
///     }
/// };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
#[inline]
pub fn synonym(text: &str) -> String {
    static SYNONYMS: std::sync::OnceLock<WordList> = std::sync::OnceLock::new();
    swap(text, SYNONYMS.get_or_init(WordList::synonyms))
}

/// With one contraction made or undone. Needs a phrase of [`WordList::contractions`].
///
/// ```
/// # use metamorphic::text::*;
/// # use metamorphic::prelude::Just;
/// let relations = metamorphic::suite! {
///     for s in Just("I do not know.") {
///         contraction(s) == "I don't know.";
///     }
/// };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
#[inline]
pub fn contraction(text: &str) -> String {
    swap(text, &WordList::contractions())
}
