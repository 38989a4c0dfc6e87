//! Geometry.

pub(crate) mod packs {}
