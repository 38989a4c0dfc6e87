//! What generated code calls. Nothing here is for people to use, and all of it may change.
//!
//! A macro sees no types, so much of this asks the compiler by autoref specialisation: a call
//! such as `(&&hole).method()` resolves to the first level whose impl fits the type.

pub mod arithmetic;
mod claim;
pub mod compared;
pub mod comparing;
pub mod copy;
pub mod dropped;
mod exact;
pub mod fallible;
pub mod fields;
pub mod fit;
mod hole;
pub mod in_place;
pub mod infer;
mod known;
pub mod output;
pub mod probe;
mod provide;
pub mod receiver;
pub mod release;
pub mod service;
pub mod show;
mod source;
pub mod step;
pub mod transcript;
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
pub use mt_options::{Check, Options};
pub use proptest::test_runner::TestCaseResult;

pub use crate::case::{Case, discard, unwind};
pub use crate::compare::{Approx, Tolerance, Verdict};
pub use crate::engine::{Attempt, Control, Relation};
pub use crate::generate::derived::{filtered, from_strategy, variant_of};
pub use crate::generate::states::{Piece, input_gen, states};
pub use crate::generate::{
    Generate, Input, Siblings, Source as Supply, characters, draw, fill, in_running_case, into_gen,
};
pub use crate::harness::test;
pub use crate::model::{Description, Part};
pub use crate::requirements::{Claim, EndsAStep, Fallible, HasGenerator};
pub use arithmetic::{NO_CARRY, overflowed};
pub use claim::*;
pub use compared::{apart, either, standard_tolerance, tolerance};
pub use copy::{Clones, OrDefault, copy};
pub use fallible::{answered, failed, judges_errors, or_end};
pub use fields::in_field;
pub use fit::argument;
pub use hole::*;
pub use in_place::{changes, written_mut};
pub use infer::{Settled, elements, pair, ranged};
pub use known::{known, known_in_pack, known_input};
pub use provide::*;
pub use receiver::{Consumes, Missed, by_reference};
pub use show::{Sides, Site, bound, changed, no_imprint, observe, observes, step, text_if};
pub use source::{Changeable, Mutable, Place, Source, Value};
pub use step::second_run;
pub use variable::{Shared, Variable};
pub use waiting::{block_on, enter_runtime};

/// The traits behind the specialised methods, which generated code imports without names.
pub mod levels {
    pub use super::arithmetic::levels::*;
    pub use super::compared::levels::*;
    pub use super::comparing::Agrees as _;
    pub use super::copy::levels::*;
    pub use super::dropped::levels::*;
    pub use super::fallible::levels::*;
    pub use super::fields::levels::*;
    pub use super::fit::levels::*;
    pub use super::in_place::levels::*;
    pub use super::infer::levels::*;
    pub use super::output::levels::*;
    pub use super::probe::levels::*;
    pub use super::receiver::levels::*;
    pub use super::release::levels::*;
    pub use super::service::levels::*;
    pub use super::show::levels::*;
    pub use super::source::Got as _;
    pub use super::step::levels::*;
    pub use super::variable::levels::*;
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
