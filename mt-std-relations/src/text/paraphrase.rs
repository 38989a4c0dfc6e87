//! A paraphrase by the user's own model, which is checked before it is trusted.

use std::fmt::Debug;

use mt_core::case::calling::stop_if_previewing;
use mt_core::case::{discard, errored};

use super::reading::Reading;

/// What a model may give: a `String`, an `Option` to decline, or a `Result`.
pub trait Reply {
    #[doc(hidden)]
    fn into_text(self) -> String;
}

impl Reply for String {
    #[inline]
    fn into_text(self) -> String {
        self
    }
}

impl<T: Reply> Reply for Option<T> {
    fn into_text(self) -> String {
        self.unwrap_or_else(|| discard("a text that the paraphrasing model declined"))
            .into_text()
    }
}

impl<T: Reply, E: Debug> Reply for Result<T, E> {
    fn into_text(self) -> String {
        self.unwrap_or_else(|error| {
            errored(format!("the paraphrasing model gave the error {error:?}"))
        })
        .into_text()
    }
}

/// The protected words of a text, in a fixed order.
#[inline]
fn facts(text: &str) -> Vec<&str> {
    let words = Reading::of(text)
        .words
        .into_iter()
        .filter(|word| word.is_protected);
    let mut facts = Vec::from_iter(words.map(|word| &text[word.place]));
    facts.sort_unstable();
    facts.dedup();
    facts
}

/// The text as `model` rewords it. A reply that is empty or unchanged, or that loses or adds a
/// number, a unit, an identifier or a protected phrase, discards the case.
///
/// ```
/// # use metamorphic::text::*;
/// # use metamorphic::prelude::Just;
/// let relations = metamorphic::suite! {
///     for s in Just("Send 5 mg.") {
///         paraphrase(s, |text| text.replace("Send", "Please send")).contains("5 mg");
///     }
/// };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
pub fn paraphrase<R: Reply>(text: &str, model: impl FnOnce(&str) -> R) -> String {
    stop_if_previewing("paraphrase");
    let reply = model(text).into_text();
    let reply = reply.trim();
    if reply.is_empty() || reply == text.trim() {
        discard("a text that the paraphrasing model did not change");
    }
    if facts(reply) != facts(text) {
        discard(
            "a text whose paraphrase changed a number, a unit, an identifier or a protected phrase",
        );
    }
    reply.into()
}
