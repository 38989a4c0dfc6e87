//! The choices that build a case: random at first, and recorded as a tree when one matters.

mod chars;
mod feed;
mod paths;
mod rng;
pub(crate) mod stored;
mod tape;
pub(crate) mod text;
mod tree;

pub(crate) use chars::{char_at, rank_of};
pub(crate) use feed::Feed;
pub(crate) use paths::Path;
pub(crate) use rng::FULL_SIZE;
pub use rng::Rng;
pub(crate) use tape::{Tape, WhenSpent};
pub use text::Text;
pub use tree::{Choice, Role};
pub(crate) use tree::{Float, Int, NOTHING, Opaque, Patch, REDRAW};

/// All the choices of one case.
#[derive(Clone, Debug, PartialEq)]
pub struct Record {
    /// One group for each input.
    pub inputs: Choice,
    /// What the statement drew while it ran, in order.
    pub draws: Choice,
}

impl Default for Record {
    fn default() -> Self {
        Self {
            inputs: NOTHING.clone(),
            draws: NOTHING.clone(),
        }
    }
}
