//! The standard library of `metamorphic-testing`. Depend on that crate, which re-exports it.
//!
//! Each module is one domain, with its inputs and transformations. Its packs are under [`packs`].

// Functions here are generic or `#[inline]`, so that a user's build compiles only those it calls.

#[cfg(feature = "models")]
pub mod answers;
#[cfg(feature = "models")]
pub mod audio;
#[cfg(feature = "models")]
pub mod calls;
#[cfg(feature = "chat")]
pub mod chat;
#[cfg(feature = "models")]
pub mod conversation;
#[cfg(feature = "models")]
mod encoding;
#[cfg(feature = "models")]
pub mod extraction;
#[cfg(feature = "models")]
pub mod fixtures;
pub mod general;
#[cfg(feature = "geometry")]
pub mod geometry;
#[cfg(feature = "grammar")]
pub mod grammar;
pub mod graph;
#[cfg(feature = "models")]
pub mod image;
#[cfg(feature = "models")]
mod json;
#[cfg(feature = "models")]
pub mod learning;
mod macros;
#[cfg(feature = "models")]
mod noise;
pub mod numeric;
#[cfg(feature = "models")]
pub mod retrieval;
pub mod rewrite;
pub mod search;
pub mod sequence;
pub mod set;
#[cfg(feature = "sql")]
pub mod sql;
pub mod stateful;
#[cfg(feature = "models")]
pub mod text;
pub mod traces;

/// What generated code calls. The macro joins the runtime here, so that both compile side by side.
#[doc(hidden)]
pub mod __support {
    pub use mt_core::support::*;
    pub use mt_macros::expand;
}

/// Ready-made sets of relations, applied with `use packs::domain::name(function);`.
pub mod packs {
    macro_rules! domains {
        ($($(#[$gate:meta])? $domain:ident)*) => {$(
            #[doc = concat!("Packs for the [`", stringify!($domain), "`](crate::", stringify!($domain), ") domain.")]
            $(#[$gate])?
            pub mod $domain {
                pub use crate::$domain::packs::*;
            }
        )*};
    }

    // Each has a gate of its own, so that the compiler can name the feature to whoever lacks it.
    domains! {
        general graph numeric search sequence set stateful traces
        #[cfg(feature = "models")] audio
        #[cfg(feature = "models")] extraction
        #[cfg(feature = "models")] image
        #[cfg(feature = "models")] learning
        #[cfg(feature = "models")] retrieval
        #[cfg(feature = "models")] text
        #[cfg(feature = "models")] conversation
        #[cfg(feature = "geometry")] geometry
        #[cfg(feature = "sql")] sql
    }
}
