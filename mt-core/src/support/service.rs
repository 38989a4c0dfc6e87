//! What generated code calls around a system that is slow, fails at times, or serves many threads.

use std::fmt::{Debug, Display};
use std::sync::Arc;

use mt_options::StableHasher;

use super::hole::Hole;
use crate::case::calling::turn;
use crate::case::tries::Tries;
use crate::case::{Case, note};
use crate::generate::{Gen, Shared, once_for_all_threads, running};
use crate::requirements::Fallible;

pub use crate::case::calling::{
    Counter, Role, is_previewing, role, set_role, start_call, start_call_to, stop_if_previewing,
};

pub fn tries(call: &'static str, role: Role) -> Tries {
    Tries::new(running(), call, role)
}

/// A value of `system(…)`. A long one, such as a prompt, is known by its start and its hash.
pub fn fact(value: &dyn Display) -> String {
    const WIDTH: usize = 60;
    let text = crate::secrets::hide(&value.to_string().replace("\r\n", "\n"));
    let start = text.lines().next().unwrap_or_default();
    let start = &start[..crate::text::boundary_before(start, WIDTH)];
    if start == text {
        return text;
    }
    format!("{start}… #{:016x}", StableHasher::of_text(&text))
}

/// A value that all the cases and threads of a run share, such as a judge.
pub fn once<T: Send + Sync + 'static>(make: impl FnOnce() -> T) -> Arc<T> {
    const NAME: &str = "the `compare` option";
    let meter = &running().meter;
    let known = meter
        .systems()
        .ready
        .iter()
        .find_map(|(name, value)| Arc::clone(value).downcast().ok().filter(|_| *name == NAME));
    known.unwrap_or_else(|| {
        let value = Arc::new(make());
        meter.systems().ready.push((NAME, value.clone()));
        value
    })
}

/// In a preview, shows an argument that the system would get.
pub fn preview_argument(name: &str, value: &dyn Debug) {
    if is_previewing() {
        note(name, value);
    }
}

/// Whether a follow-up run is to be the source run once more.
pub fn is_noise_probe(case: &Case) -> bool {
    if case.options.pass_rate.is_none() {
        return false;
    }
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

    MayBeAnError { [T, E: Debug] &Hole<Result<T, E>> => fn(&Result<T, E>) -> Option<String>, Fallible::error; } fn failure;
    NeverFails { [T] Hole<T> => fn(&T) -> Option<String>, |_| None; } fn failure;
}
