//! Values as JSON, exactly, and whichever features a user's build turns on in serde_json.

mod decode;
mod encode;
mod form;
mod json;

use std::cell::Cell;

use serde_core::{Deserialize, Serialize};

pub use form::Form;
pub(crate) use form::{enum_forms, name_forms, struct_forms};
pub use json::{canonical, parse};

/// In elements and bytes of text.
const LARGEST_VALUE: usize = 1 << 20;

/// JSON text for a user's value, unless it is too large for a file that people read.
pub(crate) fn store<T: Serialize>(value: &T) -> Option<String> {
    Some(
        value
            .serialize(encode::Encoder(&Cell::new(LARGEST_VALUE)))
            .ok()?
            .to_string(),
    )
}

/// The reverse of [`store`].
pub(crate) fn restore<T: Deserialize<'static>>(text: &str) -> Result<T, String> {
    parse(text)
        .and_then(|value| T::deserialize(decode::Decoder(value)))
        .map_err(|error| error.to_string())
}
