//! Chooses the steps of a history, and which earlier values their binders repeat.

use std::cell::Cell;

use super::Step;
use crate::case::reuse::{self, Repeat};
use crate::case::{Case, Stream};
use crate::choice::{FULL_SIZE, Rng};
use crate::generate::label_of;

/// Edge values alone would fill a history of this many steps with the same few keys.
const LONG: usize = 24;

/// What a history is for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Aim {
    Build,
    /// To bring out what a state holds.
    Read,
}

/// Mostly a few steps, and now and then hundreds.
fn random_length(rng: &mut Rng) -> usize {
    match rng.below(32) {
        0..6 => rng.below(4),
        6..20 => 1 + rng.below(rng.size.min(16)),
        28.. if rng.size == FULL_SIZE => FULL_SIZE + rng.below(300),
        _ => rng.below(rng.size.min(64) + 1),
    }
}

/// The steps of one history, each as often as it is likely. Most histories leave some out, so
/// that a structure can grow without being emptied again.
fn random_menu(rng: &mut Rng, count: usize) -> Vec<usize> {
    let keeps_all = rng.one_in(4);
    let mut menu = Vec::new();
    for step in 0..count {
        let weight = if keeps_all {
            1
        } else {
            rng.pick(&[0, 0, 1, 1, 4])
        };
        menu.resize(menu.len() + weight, step);
    }
    if menu.is_empty() && count > 0 {
        menu.push(rng.below(count));
    }
    menu
}

/// One step with new values, which may push something out, and then one step for each of the last
/// few keys. A hidden difference seldom outlives more than that.
fn random_probe(rng: &mut Rng, count: usize) -> Vec<(usize, Repeat)> {
    let mut steps = Vec::new();
    if count > 0 && !rng.one_in(8) {
        for _ in 0..2 {
            let (first, keys) = (rng.below(count), rng.pick(&[4, 6]));
            let other = (first + 1 + rng.below(count - 1)) % count;
            let sweep = if rng.one_in(2 * count) { first } else { other };
            steps.push((first, Repeat::Often(0)));
            steps.resize(steps.len() + keys, (sweep, Repeat::Before(keys - 1)));
        }
    }
    steps
}

/// Hands `take` the position of each step of a history, for as long as it says to go on.
pub(super) fn walk<T>(case: &Case, steps: &[Step<T>], aim: Aim, take: Take<'_>) {
    walk_erased(
        case,
        steps.len(),
        &|position| steps[position].code(),
        aim,
        take,
    );
}

type Take<'a> = &'a mut dyn FnMut(usize, Keys) -> bool;

fn walk_erased(
    case: &Case,
    count: usize,
    text_of: &dyn Fn(usize) -> String,
    aim: Aim,
    take: Take<'_>,
) {
    let chooser = &case.chooser;
    chooser.list(0, usize::MAX, |given| {
        let probe = match aim {
            Aim::Build => Vec::new(),
            Aim::Read => chooser.random(|rng| random_probe(rng, count)),
        };
        let len = chooser.random(random_length).max(probe.len());
        let menu = chooser.random(|rng| random_menu(rng, count));
        if menu.is_empty() {
            return;
        }
        let did_spread = chooser.random(|rng| {
            let spreads = len >= LONG && rng.one_in(2);
            std::mem::replace(&mut rng.spreads, spreads)
        });
        for number in 0..given.unwrap_or(len) {
            let stream = Stream {
                state: reuse::next_state(chooser),
                nudge: false,
            };
            let (planned, repeat) = probe.get(number).copied().unzip();
            let keys = Keys {
                repeat,
                last: Cell::default(),
            };
            let pick = |rng: &mut Rng| planned.unwrap_or_else(|| rng.pick(&menu));
            let step = || {
                take(
                    case.step_for(chooser.variant(count, &pick), count, text_of),
                    keys,
                )
            };
            if !reuse::branch(chooser, stream, None, || chooser.group(0, step)) {
                break;
            }
        }
        chooser.random(|rng| rng.spreads = did_spread);
    });
}

/// Builds the binders of one step.
#[derive(Default)]
pub(super) struct Keys {
    /// `None` for the odds of the case.
    repeat: Option<Repeat>,
    /// The type of the last binder, and how many of that type stood before it.
    last: Cell<(u64, u64)>,
}

impl Keys {
    pub(super) fn next<V>(&self, case: &Case, build: impl FnOnce() -> V) -> V {
        let (label, (last, before)) = (label_of::<V>(), self.last.get());
        let place = if label == last { before + 1 } else { 0 };
        self.last.set((label, place));
        let theme = case.chooser.random(|rng| rng.theme as usize >> 24);
        // In `put(k, v)` a key should repeat keys, and in `link(a, b)` either end.
        let place = if theme >> 2 & 3 == 0 { 0 } else { place };
        let odds = Repeat::Often([2, 6, 9, 12][theme & 3]);
        reuse::recurring(
            &case.chooser,
            label ^ place,
            self.repeat.unwrap_or(odds),
            build,
        )
    }
}

/// Builds an input that follows a history, and so is mostly one of its keys.
pub(crate) fn repeating<V>(case: &Case, build: impl FnOnce() -> V) -> V {
    reuse::take_nudge(&case.chooser);
    reuse::recurring(&case.chooser, label_of::<V>(), Repeat::Often(13), build)
}
