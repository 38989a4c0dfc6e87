//! What generated code calls. Nothing here is for people to use, and all of it may change.
//!
//! A macro sees no types, so much of this asks the compiler by autoref specialisation: a call
//! such as `(&&hole).method()` resolves to the first level whose impl fits the type.

pub mod arithmetic;
mod claim;
pub mod compared;
pub mod copy;
mod fallible;
pub mod fields;
pub mod fit;
pub mod in_place;
pub mod infer;
pub mod lent_parts;
pub mod output;
pub mod probe;
mod provide;
pub mod receiver;
pub mod service;
pub mod show;
pub mod variable;
mod waiting;

pub use std::boxed::Box;
pub use std::cell::OnceCell;
pub use std::clone::Clone;
pub use std::fmt::Debug;
pub use std::ops::Fn;
pub use std::option::Option::{None, Some};
pub use std::result::Result::{Err, Ok};
pub use std::string::String;
pub use std::vec::Vec;

pub use inventory::submit;
pub use mt_macros::expand;
pub use proptest::test_runner::TestCaseResult;

pub use crate::case::{Case, discard, unwind};
pub use crate::compare::{Approx, Tolerance, Verdict};
pub use crate::engine::{Attempt, Control, Relation};
pub use crate::generate::derived::{filtered, from_strategy, variant_of};
pub use crate::generate::states::{Piece, states, step_result};
pub use crate::generate::{
    Generate, Input, Siblings, Source, characters, draw, fill, in_running_case, into_gen,
};
pub use crate::harness::test;
pub use crate::model::{Description, Part};
pub use arithmetic::{Exact, below_zero};
pub use claim::dropped::Statement;
pub use claim::*;
pub use compared::{apart, either, standard_tolerance, tolerance};
pub use copy::{Clones, Lazy};
pub use fallible::{Fallible, answered, errored, or_end};
pub use fields::in_field;
pub use fit::{after, apply, argument, lend_mut, lent_mut};
pub use in_place::{is_unit, yields1, yields2, yields3};
pub use infer::{Hole, Settled, elements, filled, hole, never, pair, ranged, result_of};
pub use provide::*;
pub use receiver::Missed;
pub use show::{Sides, Site, changed, no_imprint, observe, observes, step};
pub use variable::{Variable, mark_changed, relocate};
pub use waiting::{block_on, enter_runtime};

/// The traits behind the specialised methods, which generated code imports without names.
pub mod levels {
    pub use super::arithmetic::levels::*;
    pub use super::claim::dropped::levels::*;
    pub use super::compared::levels::*;
    pub use super::copy::levels::*;
    pub use super::fields::levels::*;
    pub use super::fit::ReadingWay as _;
    pub use super::fit::levels::*;
    pub use super::in_place::levels::*;
    pub use super::infer::levels::*;
    pub use super::lent_parts::levels::*;
    pub use super::output::levels::*;
    pub use super::probe::levels::*;
    pub use super::receiver::levels::*;
    pub use super::service::levels::*;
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
