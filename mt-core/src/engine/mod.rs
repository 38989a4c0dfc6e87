//! Runs a relation: proposes cases, executes them, and judges the run.

mod breeding;
mod cases;
mod checks;
mod child;
mod controls;
mod executor;
mod explain;
#[cfg(all(feature = "fuzz", unix))]
pub(crate) mod guided;
mod keeping;
mod pinned;
mod pool;
mod preview;
mod progress;
mod rate;
mod relation;
mod routine;
mod runner;
mod sampling;
mod supervisor;
mod wire;
mod worker;

pub(crate) use child::serve_if_child;
pub(crate) use pinned::NamedPin;
pub(crate) use preview::{Preview, preview};
pub use relation::{Attempt, Control, Relation, relations};
pub use runner::Runner;
