//! Sql.

pub(crate) mod packs {}
