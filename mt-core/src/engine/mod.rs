//! Runs a relation: proposes cases, executes them, and judges the run.

mod adapter;
mod checks;
mod child;
mod controls;
mod crash_note;
mod errors;
pub(crate) mod examination;
mod executor;
mod failures;
#[cfg(all(feature = "fuzz", unix))]
pub(crate) mod guided;
mod mutation;
mod orphan;
mod pinned;
mod pool;
mod preview;
mod rate;
mod refusal;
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
mod transcription;
mod watchdog;
mod wire;
mod worker;

pub(crate) use child::serve_if_child;
pub(crate) use crash_note::CrashNote;
pub(crate) use orphan::exit_with_parent;
pub(crate) use pinned::NamedPin;
pub(crate) use preview::{Preview, preview};
pub use relation::{Attempt, Control, Relation, relations};
pub use runner::Runner;
pub use stopping::MOST_SPARE_CASES;
pub(crate) use transcription::transcribe;
pub(crate) use watchdog::PATIENCE;
