//! The runtime of `metamorphic-testing`. Depend on that crate: this one has no stable interface.

mod case;
pub mod compare;
pub mod files;
pub mod generate;
mod macros;
mod outcome;
mod pin;
mod registry;
mod report;
mod run;
mod shrink;
mod sorting;
#[doc(hidden)]
pub mod support;

pub use case::evidence::{classify, cover};
pub use case::observe::note;
pub use outcome::Outcome;
pub use registry::{Relation, relations};
pub use report::text::printable;
pub use run::Runner;
pub use run::settings::duration;

/// What a crate needs to write a generator that makes its own choices.
pub mod choices {
    pub use crate::case::choice::{Choice, Role};
    pub use crate::case::evidence::label_origin;
    pub use crate::case::panics::{discard, errored, unusable};
    pub use crate::case::rng::Rng;
    pub use crate::case::{Case, current};
    pub use crate::support::fit::Convertible;
    pub use crate::support::probe::Indexed;
}
