//! Values as JSON, exactly.

mod decode;
mod encode;
mod syntax;
mod to_json;
mod value;

use std::cell::Cell;

use serde_core::de::DeserializeOwned;
use serde_core::{Deserialize, Serialize};

pub use syntax::{SyntaxError, parse, parse_with};
pub use to_json::ToJson;
pub(crate) use to_json::{json_enums, json_names, json_structs};
pub use value::Value;

/// In elements and bytes of text.
const LARGEST_VALUE: usize = 1 << 20;

/// JSON text for a user's value, unless it is too large for a file that people read.
pub(crate) fn store<T: Serialize>(value: &T) -> Option<String> {
    Some(to_value(value).ok()?.to_string())
}

pub(crate) fn to_value<T: Serialize>(value: &T) -> Result<Value, String> {
    let encoded = value.serialize(encode::Encoder(&Cell::new(LARGEST_VALUE)));
    encoded.map_err(|error| error.to_string())
}

pub fn from_value<T: DeserializeOwned>(value: Value) -> Result<T, String> {
    T::deserialize(decode::Decoder::<false>(value)).map_err(|error| error.to_string())
}

/// The reverse of [`store`].
pub(crate) fn restore<T: Deserialize<'static>>(text: &str) -> Result<T, String> {
    let value = parse(text).map_err(|error| error.to_string())?;
    T::deserialize(decode::Decoder::<true>(value)).map_err(|error| error.to_string())
}

/// Like `to_value`, for a value of any size.
pub fn to_large_value<T: Serialize + ?Sized>(value: &T) -> Result<Value, String> {
    let encoded = value.serialize(encode::Encoder(&Cell::new(usize::MAX)));
    encoded.map_err(|error| error.to_string())
}
