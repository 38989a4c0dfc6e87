//! Small pretrained models behind plain functions, for the relations in `tests/` to call.

#![cfg(feature = "transformers")]

pub mod chat;
pub mod embedding;
pub mod hub;
pub mod sentiment;
pub mod speech;

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;
