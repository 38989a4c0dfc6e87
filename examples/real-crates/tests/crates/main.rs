//! The standard packs on published crates: `cargo test` in this folder.

mod bitmaps;
mod confirmed;
mod encodings;
mod graphs;
mod matrices;
mod search;
mod shapes;
mod sql;
mod strings;
