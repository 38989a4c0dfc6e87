//! What generated code calls. Nothing here is for people to use, and all of it may change.
//!
//! A macro sees no types, so much of this asks the compiler by autoref specialisation: a call
//! such as `(&&hole).method()` resolves to the first level whose impl fits the type.

pub mod arithmetic;
mod claim;
pub mod fit;
pub mod in_place;
pub mod infer;
pub mod probe;
pub mod show;

pub use std::cell::OnceCell;
pub use std::clone::Clone;
pub use std::fmt::Debug;
pub use std::ops::Fn;
pub use std::option::Option::{None, Some};
pub use std::string::String;
pub use std::vec::Vec;

pub use inventory::submit;
pub use mt_macros::expand;

pub use crate::case::Case;
pub use crate::case::evidence::count_call;
pub use crate::case::input::{Input, Source};
pub use crate::case::trial::Part;
pub use crate::compare::{Tolerance, Verdict};
pub use crate::generate::{draw, into_gen};
pub use crate::registry::{Control, Parts, Relation};
pub use crate::run::harness::test;
pub use claim::*;
pub use fit::{after, apply, argument};
pub use in_place::{yields1, yields2, yields3};
pub use infer::{Hole, Settled, elements, filled, hole, never, pair, ranged, result_of};

/// The traits behind the specialised methods, which generated code imports without names.
pub mod levels {
    pub use super::arithmetic::levels::*;
    pub use super::fit::levels::*;
    pub use super::in_place::levels::*;
    pub use super::infer::levels::*;
    pub use super::probe::levels::*;
    pub use super::show::levels::*;
}

/// Declares the levels of specialised methods: for each, a trait with the method, and its impls.
/// Only those that every case calls are always inlined, because that slows the user's build.
macro_rules! level {
    (#[$inline:meta] $($name:ident { $([$($generics:tt)*] $target:ty => $output:ty, $body:expr;)+ } fn $method:ident;)*) => {
        $(pub trait $name {
            type Output;
            fn $method(&self) -> Self::Output;
        }

        $(impl<$($generics)*> $name for $target {
            type Output = $output;

            #[$inline]
            fn $method(&self) -> $output {
                $body
            }
        })+)*

        pub mod levels {
            pub use super::{$($name as _),*};
        }
    };
}

use level;
