//! The standard library of `metamorphic-testing`. Depend on that crate, which re-exports it.
//!
//! Each module is one domain, with its inputs and transformations. Its packs are under [`packs`].

pub mod general;
pub mod graph;
pub mod numeric;
pub mod search;
pub mod sequence;
pub mod set;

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

    domains!(general graph numeric search sequence set);
}
