//! Runs a relation: proposes cases, executes them, and judges the run.

mod adapter;
mod checks;
mod child;
mod controls;
pub(crate) mod examination;
mod executor;
#[cfg(all(feature = "fuzz", unix))]
pub(crate) mod guided;
mod mutation;
mod pinned;
mod pool;
mod preview;
mod rate;
mod relation;
mod routine;
mod runner;
mod samples;
mod sampling;
mod shrinker;
mod source;
mod status_line;
mod stopping;
mod supervisor;
mod tally;
mod target;
mod wire;
mod worker;

pub(crate) use child::serve_if_child;
pub(crate) use pinned::NamedPin;
pub(crate) use preview::{Preview, preview};
pub use relation::{Attempt, Control, Relation, relations};
pub use runner::Runner;
