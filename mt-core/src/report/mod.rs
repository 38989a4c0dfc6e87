//! Renders an outcome for a terminal or as a record. Nothing here knows how it was run.

mod backtrace;
mod case;
mod diff;
mod layout;
pub(crate) mod long_case;
mod page;
pub(crate) mod preview;
pub(crate) mod record;
mod replay;
pub(crate) mod terminal;
pub(crate) mod whole;
