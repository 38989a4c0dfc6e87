//! A client for OpenAI-style servers, whose errors say what they mean to a relation.
//!
//! ```no_run
//! use std::sync::LazyLock;
//! use metamorphic::{calls::{Error, Recording}, chat::Client, packs};
//!
//! static CALLS: Recording = Recording::at("recordings/sentiment.jsonl");
//! static MODEL: LazyLock<Client> = LazyLock::new(|| Client::from_env().recording(&CALLS));
//!
//! fn sentiment(review: &str) -> Result<String, Error> {
//!     MODEL.ask(&format!("Say in one word whether this is positive or negative: {review}"))
//! }
//!
//! metamorphic::metamorphic! {
//!     #[mt(live, cases = 50, pass_rate = 0.8, compare = metamorphic::answers::same_text)]
//!     use packs::text::robustness(sentiment);
//! }
//! ```

mod client;
mod completion;
mod http;
mod judging;

pub use client::{Client, Tokens};
pub use completion::Prompt;
