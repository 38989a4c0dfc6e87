//! Comparators for answers that need not be identical.

mod judge;

use std::fmt::Debug;

use mt_core::case::unusable;
use mt_core::compare::{Verdict, overlap, same_elements};
use serde_json::Value;

pub use judge::Judge;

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

/// Two rankings agree with a Kendall's tau of at least `min`: 1 for the same order, -1 for the
/// reverse. An item that one of them lacks counts as ranked after all that it has.
///
/// ```
/// # use metamorphic::answers::*;
/// assert!(rank_agreement(&[1, 2, 3, 4], &[1, 2, 4, 3], 0.6).holds());
/// ```
pub fn rank_agreement<T: PartialEq + Debug>(first: &[T], second: &[T], min: f64) -> Verdict {
    let all = Vec::from_iter(
        first
            .iter()
            .chain(second.iter().filter(|item| !first.contains(item))),
    );
    let rank = |ranking: &[T], item: &T| {
        ranking
            .iter()
            .position(|own| own == item)
            .unwrap_or(ranking.len()) as i64
    };
    let ranks = Vec::from_iter(
        all.iter()
            .map(|item| (rank(first, item), rank(second, item))),
    );
    if ranks.len() < 2 {
        return same_elements(first, second);
    }
    let pairs = ranks.iter().enumerate().flat_map(|(index, a)| {
        ranks[..index]
            .iter()
            .map(move |b| ((a.0 - b.0) * (a.1 - b.1)).signum())
    });
    let tau = pairs.sum::<i64>() as f64 / (ranks.len() * (ranks.len() - 1) / 2) as f64;
    Verdict::check(tau >= min, || {
        format!("Kendall's tau is {tau:.3}, less than {min}")
    })
}

/// Both texts are the same JSON, but for the values at the `ignored` paths. A path is a JSON
/// pointer in which `*` matches any key or index, such as `/items/*/time`.
///
/// ```
/// # use metamorphic::answers::*;
/// let first = r#"{"id": 1, "time": 5}"#;
/// let second = r#"{"time": 9, "id": 1}"#;
/// assert!(same_json(first, second, &["/time"]).holds());
/// ```
pub fn same_json(first: impl ToString, second: impl ToString, ignored: &[&str]) -> Verdict {
    if let Some(path) = ignored.iter().find(|path| !path.starts_with('/')) {
        unusable(format!(
            "the ignored path {path:?} must start with a slash, as in \"/items/*/time\""
        ));
    }
    let parse = |side, text: String| {
        crate::json::parse(&text).map_err(|error| format!("the {side} is not JSON: {error}"))
    };
    match (
        parse("first", first.to_string()),
        parse("second", second.to_string()),
    ) {
        (Ok(first), Ok(second)) => json_difference(Some(&first), Some(&second), "", ignored)
            .map_or_else(Verdict::held, Verdict::violated),
        (Err(cause), _) | (_, Err(cause)) => Verdict::violated(cause),
    }
}

#[inline]
fn json_difference(
    first: Option<&Value>,
    second: Option<&Value>,
    path: &str,
    ignored: &[&str],
) -> Option<String> {
    let matches = |pattern: &&str| {
        pattern.split('/').count() == path.split('/').count()
            && pattern
                .split('/')
                .zip(path.split('/'))
                .all(|(wanted, part)| wanted == "*" || wanted == part)
    };
    match (first, second) {
        _ if first == second || ignored.iter().any(matches) => None,
        (Some(Value::Object(a)), Some(Value::Object(b))) => {
            a.keys().chain(b.keys()).find_map(|key| {
                json_difference(
                    a.get(key),
                    b.get(key),
                    &format!("{path}/{}", key.replace('~', "~0").replace('/', "~1")),
                    ignored,
                )
            })
        }
        (Some(Value::Array(a)), Some(Value::Array(b))) => (0..a.len().max(b.len()))
            .find_map(|at| json_difference(a.get(at), b.get(at), &format!("{path}/{at}"), ignored)),
        (Some(Value::Number(a)), Some(Value::Number(b)))
            if a.is_f64() != b.is_f64() && a.as_f64() == b.as_f64() =>
        {
            None
        }
        _ => {
            let [first, second] =
                [first, second].map(|value| value.map_or("nothing".into(), Value::to_string));
            Some(format!("at {path:?}: {first} and {second} differ"))
        }
    }
}
