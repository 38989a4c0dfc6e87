//! What generated code calls around a system that is slow, fails at times, or serves many threads.

use std::fmt::Debug;

use super::hole::Hole;
use crate::case::calling::{Tries, turn};
use crate::case::{Case, note};
use crate::generate::{Gen, Shared, once_for_all_threads, running};

pub use crate::case::calling::{Counter, is_previewing, start_call, stop_if_previewing};

pub fn tries() -> Tries {
    Tries::new(running())
}

/// In a preview, shows an argument that the system would get.
pub fn preview_argument(name: &str, value: &dyn Debug) {
    if is_previewing() {
        note(name, value);
    }
}

/// Whether a follow-up run is to be the source run once more.
pub fn is_noise_probe(case: &Case) -> bool {
    case.journal.edit(|notes| notes.compares_noise = true);
    turn().1.is_none()
}

type SetUp<G> = fn(&Case, &'static str, &dyn Fn() -> G) -> G;

fn confined<G>(case: &Case, input: &'static str, set_up: &dyn Fn() -> G) -> G {
    case.meter.systems().confined = Some(input);
    set_up()
}

super::level! { #[inline]
    ForAllThreads { [T: Send + Sync + 'static] &&Hole<Gen<Shared<T>>> => SetUp<Gen<Shared<T>>>, once_for_all_threads; } fn sharer;
    ForOneThread { [T] &Hole<Gen<Shared<T>>> => SetUp<Gen<Shared<T>>>, confined; } fn sharer;
    NotShared { [G] Hole<G> => SetUp<G>, |_, _, set_up| set_up(); } fn sharer;

    MayBeAnError { [T, E] &Hole<Result<T, E>> => fn(&Result<T, E>) -> bool, Result::is_err; } fn failure;
    NeverFails { [T] Hole<T> => fn(&T) -> bool, |_| false; } fn failure;
}
