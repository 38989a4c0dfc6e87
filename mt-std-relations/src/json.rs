//! serde_json's values, read and compared the same whichever of its features a user turns on.

use mt_core::codec::{self, SyntaxError};
use serde_json::Value;

/// Reads floats exactly. serde_json does so only under `float_roundtrip`, which would also be on in
/// the user's tests, and hide real bugs there.
pub(crate) fn parse(text: &str) -> Result<Value, SyntaxError> {
    codec::parse(text).map(|value| serde_json::json!(value))
}

/// The text of a value with its keys sorted, which `preserve_order` would otherwise change.
pub(crate) fn canonical(value: &Value) -> String {
    let mut sorted = value.clone();
    sorted.sort_all_objects();
    sorted.to_string()
}
