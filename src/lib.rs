//! Tests code that has no known right answer. You write how two runs must relate, and
//! `cargo test` hunts for the smallest input that breaks it.
//!
//! Start with the [`guide`] and the [`prelude`].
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
//! assert!(relations[0].runner().seed(1).run().passed());
//! ```
//!
//! # Features
//!
//! | Feature | Adds |
//! |---|---|
//! | `models` | `text`, `answers`, `calls`, `fixtures`, `conversation`, `extraction`, `retrieval`, `image`, `audio`, `learning` and their packs |
//! | `chat` | `models`, and `chat`, a client for OpenAI-style servers |
//! | `grammar` | `grammar`, for texts from a grammar in pest's notation or in ABNF |
//! | `sql`, `geometry` | the modules and packs of those names |
//! | `petgraph` | conversions of graphs and nodes into petgraph's |
//! | `tokio` | a tokio runtime for `.await` in statements |
//!
//! # The manual
//!
//! Own types, states, checks, pins, models and the `cargo metamorphic` tool have pages in the repository's `docs/`.

#![warn(missing_docs)]

pub use mt_core::case::{classify, cover, note};
pub use mt_core::compare::{
    Approx, Tolerance, Verdict, abs, close, disjoint, overlap, prefix, rel, same_elements,
    same_partition, subsequence, subset, superset, ulps,
};
pub use mt_core::engine::{Relation, Runner, relations};
pub use mt_core::generate::{Generate, behave_alike, draw};
pub use mt_core::model::Outcome;
pub use mt_core::requirements;
/// Compares a struct or an enum field by field, within a tolerance where a field's type has one.
///
/// ```
/// #[derive(Debug, metamorphic::Approx)]
/// struct Point(f64, f64);
///
/// assert!(metamorphic::close(Point(0.0, 1.0), Point(0.01, 1.0), 0.1).holds());
/// ```
pub use mt_macros::Approx;
/// Generates values of a struct or an enum, with the edge values of its fields' types.
///
/// It takes `#[mt(strategy = …)]` on a field, `#[mt(skip)]` on a variant, and `#[mt(filter = …)]`
/// on a field or the type. Recursion is bounded by a budget of size.
///
/// ```
/// #[derive(Clone, Debug, metamorphic::Generate)]
/// #[mt(filter = |span| span.start <= span.end)]
/// struct Span {
///     #[mt(strategy = 0..100)]
///     start: u32,
///     end: u32,
/// }
///
/// let relations = metamorphic::suite! { for span: Span { span.end >= span.start } };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
pub use mt_macros::Generate;
/// Makes a function a relation: its parameters are the inputs, and its body is a block.
///
/// rustfmt and editors understand this form. The body must parse as Rust, so it has
/// [`close`] for `~=`, and [`assume!`] for `where`.
///
/// ```
/// #[metamorphic::relation]
/// #[mt(cases = 1000)]
/// fn repeats_add_up(text: String, #[mt(strategy = 0..4usize)] times: usize) {
///     text.repeat(times).len() == times * text.len()
/// }
/// ```
pub use mt_macros::relation;
/// For derived code, which has no `$crate`.
#[doc(hidden)]
pub use mt_std_relations::__support;
pub use mt_std_relations::{assume, metamorphic, pack, states, suite};
// By name: behind a glob, the compiler would not say which feature a missing module needs.
#[cfg(feature = "chat")]
pub use mt_std_relations::chat;
#[cfg(feature = "models")]
pub use mt_std_relations::conversation;
#[cfg(feature = "geometry")]
pub use mt_std_relations::geometry;
#[cfg(feature = "grammar")]
pub use mt_std_relations::grammar;
pub use mt_std_relations::rewrite::*;
#[cfg(feature = "sql")]
pub use mt_std_relations::sql;
#[cfg(feature = "models")]
pub use mt_std_relations::{
    answers, audio, calls, extraction, fixtures, image, learning, retrieval, text,
};
pub use mt_std_relations::{
    general, graph, numeric, packs, search, sequence, set, stateful, traces,
};
pub use proptest;

// The first definition of a link counts, so these replace the page's own.
/// [generators]: crate::generate
/// [packs]: crate::packs
/// [checks]: crate#the-manual
/// [models]: crate#the-manual
/// [pins]: crate#the-manual
/// [types]: trait@crate::Generate
/// [tool]: crate#the-manual
///
#[doc = include_str!("../docs/language.md")]
pub mod guide {}

/// Generators that favour the values where bugs live. All are proptest strategies.
pub mod generate {
    pub use mt_core::generate::{
        Examples, Files, Gen, Shared, States, Values, any_float, default_for, each, files, from_fn,
        like, literals, matching, of, one_of, shared, text, values, vec,
    };
}

/// What the standard packs use, for those who write their own packs and transformations.
pub mod authoring {
    pub use mt_core::case::{cause, discard, unusable};
    pub use mt_core::support::fit::Convertible;
}

/// The names that most relations use.
pub mod prelude {
    pub use proptest::prelude::{Just, Strategy, any, prop_oneof};

    pub use crate::generate::{each, shared, vec};
    pub use crate::graph::{Graph, Node};
    pub use crate::sequence::{reverse, shuffle};
    pub use crate::{
        Verdict, assume, classify, cover, disjoint, draw, metamorphic, overlap, packs, prefix, rel,
        same_elements, same_partition, subsequence, subset, superset, ulps,
    };
}
