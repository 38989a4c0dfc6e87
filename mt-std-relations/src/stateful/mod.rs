//! Objects that steps change. Their inputs come from `states!`, so this domain has only packs.

pub(crate) mod packs;
