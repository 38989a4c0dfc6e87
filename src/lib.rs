//! Tests code that has no known right answer. You write how two runs must relate, and
//! `cargo test` hunts for the smallest input that breaks it.
//!
//! Start with [`metamorphic!`] and the [`prelude`]. The manual is in the repository's `docs/`.
//!
//! ```
//! use metamorphic::prelude::*;
//!
//! fn sort(mut xs: Vec<i32>) -> Vec<i32> {
//!     xs.sort();
//!     xs
//! }
//!
//! // In a test module, write `metamorphic! { … }`, and each statement is a `#[test]`.
//! let relations = metamorphic::suite! { sort(shuffle(x)) == sort(x); };
//! assert!(relations[0].runner().run().passed());
//! ```

#![warn(missing_docs)]

pub use mt_core::compare::{
    Approx, Tolerance, Verdict, close, disjoint, overlap, prefix, rel, same_elements, same_partition, subsequence,
    subset, superset, ulps,
};
pub use mt_core::generate::draw;
pub use mt_core::{Outcome, Relation, Runner, assume, classify, cover, metamorphic, note, pack, relations, suite};
pub use mt_std_relations::*;
pub use proptest;

/// Generators that favour the values where bugs live. All are proptest strategies.
pub mod generate {
    pub use mt_core::generate::{Gen, Shared, any_float, default_for, each, from_fn, of, one_of, shared, text, vec};
}

/// The names that most relations use.
pub mod prelude {
    pub use proptest::prelude::{Just, Strategy, any, prop_oneof};

    pub use crate::generate::{each, shared, vec};
    pub use crate::graph::{Graph, Node};
    pub use crate::sequence::{reverse, shuffle};
    pub use crate::{
        Verdict, assume, classify, cover, disjoint, draw, metamorphic, overlap, packs, prefix, rel, same_elements,
        same_partition, subsequence, subset, superset, ulps,
    };
}
