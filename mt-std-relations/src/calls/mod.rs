//! Calls to a costly system: their errors, their recordings, and a runner for other programs.

mod answers;
mod claim;
mod command;
mod error;
mod file;
mod recording;
mod request;

pub use command::run_command;
pub use error::{Error, busy, invalid};
pub use recording::Recording;

/// Says that the running relation's answers come from a stand-in. Its report then says so.
#[inline]
pub fn stubbed() {
    mt_core::case::label_origin("stubbed, and not from the real system");
}
