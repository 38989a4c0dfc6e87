//! Objects that steps change, and iterators. The states themselves come from `states!`.

pub(crate) mod packs;
mod walk;

pub use walk::{Walk, WalkBack};
