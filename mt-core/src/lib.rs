//! The runtime of `metamorphic-testing`. Depend on that crate: this one has no stable interface.
//!
//! The modules below stand in layers, and each uses only those before it.

// 1. Text, files and the value codec.
pub mod text;

mod sorting;

pub mod files;

pub mod literals;

pub mod codec;

pub mod secrets;

// 2. Choices.
pub mod choice;

// 3. Shrinking and mutation, which see only choices.
mod shrink;

mod mutate;

// 4. Descriptions, settings and outcomes.
pub mod model;

// 5. One run of a statement.
pub mod case;

// 6. Comparators and generators.
pub mod compare;

pub mod generate;

// 7. Proposing cases, executing them and judging the run.
pub mod engine;

// 8. Pins and reports.
mod pin;

mod report;

// 9. The test harness, and support for generated code.
mod harness;

pub mod requirements;

#[doc(hidden)]
pub mod support;
