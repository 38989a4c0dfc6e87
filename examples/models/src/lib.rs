//! Small pretrained models behind plain functions, for the relations in `tests/` to call.

#[cfg(feature = "transformers")]
pub mod chat;
#[cfg(feature = "transformers")]
pub mod embedding;
pub mod hub;
#[cfg(feature = "transformers")]
pub mod sentiment;
#[cfg(feature = "transformers")]
pub mod speech;

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;
