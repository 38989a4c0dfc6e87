//! Conversation.

pub(crate) mod packs {}
