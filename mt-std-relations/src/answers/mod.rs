//! Comparators for answers that need not be identical.

mod json;
mod judge;
mod ranks;

use mt_core::case::unusable;
use mt_core::compare::{Verdict, overlap};

pub use json::same_json;
pub use judge::Judge;
pub use ranks::rank_agreement;

/// Signs that change what a word or a number beside them means.
const SIGNS: &str = "<>≤≥≠±+−%‰°$€£¥₹₩₽¢";

/// A word without the punctuation around it.
#[inline]
fn core(word: &str) -> &str {
    let is_punctuation =
        |character: char| !character.is_alphanumeric() && !SIGNS.contains(character);
    let inner = word.trim_start_matches(is_punctuation);
    let lead = &word[..word.len() - inner.len()];
    let is_number = inner
        .trim_start_matches(|character| SIGNS.contains(character))
        .starts_with(|first: char| first.is_ascii_digit());
    let start = if is_number {
        lead.trim_end_matches(['-', '.']).len()
    } else {
        lead.len()
    };
    let body = inner.trim_end_matches(is_punctuation);
    // As in a blood type or a grade, and in `<=`.
    let tail = &inner[body.len()..];
    let keeps_one =
        (1..=2).contains(&body.len()) && tail.starts_with(['-', '=']) && !tail.starts_with("--");
    &word[start..lead.len() + body.len() + usize::from(keeps_one)]
}

/// The words of `text` in lower case, without the punctuation around them. Decimal points stay,
/// and so do signs such as `-`, `+`, `<`, `%` and `$`.
#[inline]
pub fn tokens(text: &str) -> Vec<String> {
    text.split_whitespace()
        .map(core)
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
        .collect()
}

/// The same words in the same order, whatever the case, spacing and punctuation.
///
/// ```
/// # use metamorphic::answers::*;
/// assert!(same_text("Yes, it is.", "yes it is").holds());
/// ```
#[inline]
pub fn same_text(first: &str, second: &str) -> Verdict {
    let first = tokens(first);
    let second = tokens(second);
    Verdict::check(first == second, || {
        let at = first
            .iter()
            .zip(&second)
            .take_while(|(a, b)| a == b)
            .count();
        let word = |words: &[String]| {
            words
                .get(at)
                .map_or("the end".into(), |word| format!("{word:?}"))
        };
        format!(
            "word {} differs: {} and {}",
            at + 1,
            word(&first),
            word(&second)
        )
    })
}

/// At least the share `min` of all distinct words are in both texts.
///
/// ```
/// # use metamorphic::answers::*;
/// assert!(token_overlap("a red car", "the red car", 0.5).holds());
/// ```
#[inline]
pub fn token_overlap(first: &str, second: &str, min: f64) -> Verdict {
    overlap(tokens(first), tokens(second), min)
}

/// The embeddings of both texts have a cosine of at least `min`.
///
/// ```
/// # use metamorphic::answers::*;
/// let embed = |text: &str| vec![text.len() as f32, 1.0];
/// assert!(similar("cat", "cats", embed, 0.9).holds());
/// ```
pub fn similar(first: &str, second: &str, embed: impl Fn(&str) -> Vec<f32>, min: f64) -> Verdict {
    let first = embed(first);
    let second = embed(second);
    if first.len() != second.len() {
        unusable(format!(
            "the embedder gave {} numbers for one text and {} for another; it must always give as many",
            first.len(),
            second.len()
        ));
    }
    let dot = |a: &[f32], b: &[f32]| {
        a.iter()
            .zip(b)
            .map(|(a, b)| f64::from(*a) * f64::from(*b))
            .sum::<f64>()
    };
    let cosine = dot(&first, &second) / (dot(&first, &first) * dot(&second, &second)).sqrt();
    Verdict::check(cosine >= min, || {
        if cosine.is_nan() {
            "an embedding is zero or not finite".into()
        } else {
            format!("the cosine similarity is {cosine:.3}, less than {min}")
        }
    })
}
