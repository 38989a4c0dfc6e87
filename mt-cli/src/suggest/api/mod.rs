//! A crate's public functions and types, with their documentation.

mod docs;
mod function;
mod reader;
mod rustdoc;
mod surface;
mod types;

pub use docs::Promise;
pub use function::{Function, Syntax};
pub use surface::{Api, OwnType};
pub use types::Ty;
