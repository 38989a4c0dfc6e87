//! Runs a relation: proposes cases, executes them, and judges the run.

mod cases;
mod checks;
mod child;
mod controls;
mod executor;
mod explain;
#[cfg(all(feature = "fuzz", unix))]
pub(crate) mod guided;
mod pinned;
mod progress;
mod rate;
mod relation;
mod runner;
mod sampling;
mod supervisor;
mod wire;
mod worker;

pub(crate) use child::serve_if_child;
pub(crate) use pinned::NamedPin;
pub use relation::{Attempt, Control, Relation, relations};
pub use runner::Runner;
