//! Generators of texts.

use mt_core::case::unusable;
use mt_core::generate::{Gen, draw, from_fn, one_of, vec};

/// Texts in which each `<slot>` of `pattern` is filled from the list of that name. A slot that
/// occurs twice gets the same value.
///
/// ```
/// # use metamorphic::text::*;
/// let relations = metamorphic::suite! {
///     for s in template("I like <food>.", &[("food", &["rice", "figs"])]) {
///         s.starts_with("I like");
///     }
/// };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
#[inline]
pub fn template(pattern: &str, slots: &[(&str, &[&str])]) -> Gen<String> {
    let pattern = pattern.to_owned();
    let slots = Vec::from_iter(slots.iter().map(|(name, values)| {
        (
            name.to_string(),
            one_of(values.iter().map(ToString::to_string)),
        )
    }));
    from_fn(move || {
        let values = Vec::from_iter(slots.iter().map(|(name, values)| (name, draw(values))));
        let mut pieces = pattern.split('<');
        let start = pieces.next().unwrap_or_default().to_owned();
        pieces.fold(start, |text, piece| {
            match piece
                .split_once('>')
                .filter(|(slot, _)| slot.chars().all(|c| c.is_alphanumeric() || c == '_'))
            {
                Some((slot, rest)) => match values.iter().find(|(name, _)| *name == slot) {
                    Some((_, value)) => text + value + rest,
                    None => unusable(format!(
                        "the template has the slot <{slot}>, and no list of that name; add one"
                    )),
                },
                None => text + "<" + piece,
            }
        })
    })
}

/// Questions made of words that mean nothing.
///
/// ```
/// # use metamorphic::text::*;
/// let relations = metamorphic::suite! {
///     for question in nonsense() {
///         question.ends_with('?');
///     }
/// };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
#[inline]
pub fn nonsense() -> Gen<String> {
    let words = vec(
        vec(
            one_of(["bl", "zor", "qua", "fim", "xe", "vop", "gru", "nth"]),
            2..=3,
        ),
        3..=7,
    );
    from_fn(move || {
        Vec::from_iter(draw(&words).iter().map(|syllables| syllables.concat())).join(" ") + "?"
    })
}
