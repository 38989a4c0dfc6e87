//! Compares what was extracted by its JSON, so that any serialisable type will do.

use mt_core::case::{discard, unusable};
use mt_core::compare::Verdict;
use mt_core::generate::{draw, one_of};
use serde_core::Serialize;
use serde_json::Value;

use super::{Fields, normalised};
use crate::answers::tokens;

/// Any type with serde's `Serialize`. A function that returns a `Result` of one is unwrapped.
pub trait Schema: Serialize {}

impl<T: Serialize> Schema for T {}

#[inline]
fn add_leaves(value: Value, path: String, leaves: &mut Fields) {
    match value {
        Value::Object(fields) => fields
            .into_iter()
            .for_each(|(name, field)| add_leaves(field, format!("{path}/{name}"), leaves)),
        Value::Array(items) => (0..)
            .zip(items)
            .for_each(|(at, item): (u32, _)| add_leaves(item, format!("{path}/{at}"), leaves)),
        Value::String(text) => drop(leaves.insert(path, text)),
        Value::Null => {}
        other => drop(leaves.insert(path, other.to_string())),
    }
}

/// Every string, number and `bool` of a record, by its JSON pointer.
pub(super) fn leaves(record: impl Schema) -> Fields {
    let json = serde_json::to_value(record).unwrap_or_else(|error| {
        unusable(format!(
            "an extracted record cannot be compared as JSON: {error}"
        ))
    });
    let mut leaves = Fields::new();
    add_leaves(json, String::new(), &mut leaves);
    leaves
}

pub(super) fn fields(record: impl Schema) -> Fields {
    normalised(leaves(record))
}

/// A value that stands in the document as it was extracted.
#[derive(Clone, Debug)]
pub(super) struct Quoted {
    path: String,
    value: String,
}

impl Quoted {
    /// One with a digit that stands in the document exactly once.
    #[inline]
    pub(super) fn among(leaves: Fields, document: &str) -> Self {
        let is_telling = |value: &String| {
            value.len() > 2
                && value.contains(|character: char| character.is_ascii_digit())
                && document.matches(value).count() == 1
        };
        let quoted = Vec::from_iter(leaves.into_iter().filter(|(_, value)| is_telling(value)));
        if quoted.is_empty() {
            discard("a document in which no extracted value with a digit stands exactly once");
        }
        let (path, value) = draw(one_of(quoted));
        Self { path, value }
    }

    /// With its last digit changed, within 1 to 8 so that a date stays one.
    #[inline]
    fn changed(&self) -> String {
        let at = self
            .value
            .rfind(|character: char| character.is_ascii_digit())
            .unwrap_or_default();
        let digit = match (&self.value[..at], &self.value[at..=at]) {
            (before, "1") if before.ends_with('3') => "0",
            (_, "1") => "2",
            _ => "1",
        };
        format!("{}{digit}{}", &self.value[..at], &self.value[at + 1..])
    }

    #[inline]
    pub(super) fn changed_in(&self, document: &str) -> String {
        document.replace(&self.value, &self.changed())
    }

    #[inline]
    pub(super) fn removed_from(&self, document: &str) -> String {
        document.replace(&self.value, "")
    }

    /// What the fields should be once the document has the changed value.
    #[inline]
    pub(super) fn changed_among(&self, mut leaves: Fields) -> Fields {
        leaves
            .values_mut()
            .filter(|value| **value == self.value)
            .for_each(|value| *value = self.changed());
        normalised(leaves)
    }

    /// The field may be missing, empty or zero, or hold something else that the document says.
    #[inline]
    pub(super) fn is_not_invented(&self, leaves: Fields, document: &str) -> Verdict {
        let words = tokens(&self.removed_from(document)).join(" ");
        let found = normalised(leaves.clone())
            .contains_key(&self.path)
            .then(|| &leaves[&self.path]);
        let invented = found
            .filter(|value| value.parse() != Ok(0.0) && !words.contains(&tokens(value).join(" ")));
        Verdict::check(invented.is_none(), || {
            format!(
                "{} is {:?}, which the document no longer says",
                self.path, leaves[&self.path]
            )
        })
    }
}
