//! Transformations of English text. One whose precondition fails discards the case.

pub(crate) mod packs;
mod words;

use mt_core::case::{discard, unusable};
use mt_core::generate::{Gen, draw, from_fn, one_of, vec};

pub use words::{WordList, swap};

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
            match piece.split_once('>').filter(|(slot, _)| {
                slot.chars()
                    .all(|letter| letter.is_alphanumeric() || letter == '_')
            }) {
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

/// With one word replaced by a near synonym. Needs a word of [`WordList::synonyms`].
///
/// ```
/// # use metamorphic::text::*;
/// # use metamorphic::prelude::Just;
/// let relations = metamorphic::suite! {
///     for s in Just("A big house.") {
///         synonym(s) != s;
///     }
/// };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
#[inline]
pub fn synonym(text: &str) -> String {
    swap(text, &WordList::synonyms())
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

/// With two inner letters of a word swapped. Needs a word of four letters or more.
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
    let mut letters = Vec::from_iter(text.chars());
    let places = letters
        .windows(4)
        .enumerate()
        .filter(|(_, four)| four.iter().all(|letter| letter.is_alphabetic()) && four[1] != four[2]);
    let at = one(places.map(|(at, _)| at), "word of four letters");
    letters.swap(at + 1, at + 2);
    String::from_iter(letters)
}

/// All in lower case or all in upper case. Needs a letter that has case.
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
    one(
        [text.to_lowercase(), text.to_uppercase()]
            .into_iter()
            .filter(|changed| changed != text),
        "letter that has case",
    )
}

/// With its final full stop dropped, or with one added. A question or an exclamation loses its mark.
///
/// ```
/// # use metamorphic::text::*;
/// assert_eq!(change_punctuation("It works."), "It works");
/// ```
#[inline]
pub fn change_punctuation(text: &str) -> String {
    let text = text.trim_end();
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
    let at = one(
        text.match_indices(' ')
            .map(|(at, _)| at)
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

/// With the two clauses around `, and` swapped. Needs exactly one `, and`.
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
    let is_common = |word: &str| {
        [
            "The", "A", "An", "It", "This", "That", "We", "They", "He", "She", "My", "Our", "You",
        ]
        .contains(&word)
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
fn after_copula(text: &str, word: &str) -> String {
    let ends = [" is ", " was ", " are ", " were "]
        .into_iter()
        .flat_map(|verb| text.match_indices(verb))
        .map(|(at, verb)| at + verb.len());
    match Vec::from_iter(ends)[..] {
        [at] if !["not ", "never ", "no ", "a ", "an ", "the "]
            .iter()
            .any(|next| text[at..].starts_with(next)) =>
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
    after_copula(text, "not")
}

/// With `very`, `really` or `extremely` after its verb. Needs what [`negate`] needs.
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
    after_copula(text, one(["very", "really", "extremely"], ""))
}
