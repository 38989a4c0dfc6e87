//! What a relation is, how it is to run, and what came of it. Data only.

mod attempts;
mod cause;
mod description;
mod evidence;
pub mod failure;
pub mod fuzzing;
pub mod interval;
mod outcome;
pub mod protocol;
pub mod record;
mod settings;
mod trace;
mod trial;
mod tries;

pub use attempts::Attempts;
pub(crate) use cause::Cause;
pub use description::Description;
pub use evidence::SignKind;
pub(crate) use evidence::{Evidence, Extent, Label, Outputs, Sign};
pub use outcome::Outcome;
pub(crate) use outcome::{
    Calls, Counterexample, Counts, Found, Problem, ProblemKind, Rate, Shown, Shrinking,
};
pub(crate) use settings::Settings;
pub use trace::Part;
pub(crate) use trace::{FailedClaim, Line, Trace};
pub(crate) use trial::{
    Blame, Detail, Ending, Event, FatalStep, KNOWN, NOISE_PROBE, Notes, Pinned, Plan, Stale, Step,
    Stored, Trial,
};
pub(crate) use tries::{Failures, FirstTries};
