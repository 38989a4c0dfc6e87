//! The standard library of `metamorphic-testing`. Depend on that crate, which re-exports it.
//!
//! Each module is one domain, with its inputs and transformations. Its packs are under [`packs`].

// Functions here are generic or `#[inline]`, so that a user's build compiles only those it calls.

pub mod answers;
pub mod audio;
pub mod calls;
pub mod extraction;
pub mod fixtures;
pub mod general;
pub mod graph;
pub mod image;
pub mod learning;
mod noise;
pub mod numeric;
pub mod retrieval;
pub mod search;
pub mod sequence;
pub mod set;
pub mod stateful;
pub mod text;
pub mod traces;

/// Ready-made sets of relations, applied with `use packs::domain::name(function);`.
pub mod packs {
    macro_rules! domains {
        ($($domain:ident)*) => {$(
            #[doc = concat!("Packs for the [`", stringify!($domain), "`](crate::", stringify!($domain), ") domain.")]
            pub mod $domain {
                pub use crate::$domain::packs::*;
            }
        )*};
    }

    domains!(audio extraction general graph image learning numeric retrieval search sequence set stateful text traces);
}
