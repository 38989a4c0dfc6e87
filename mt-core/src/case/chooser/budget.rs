//! Ends recursive generators by a budget of size.
//!
//! Only recursion that a choice decided on is charged, so a loop or a recursion of fixed depth
//! stays random throughout.

use std::panic::Location;

use crate::choice::Rng;

/// Deeper values would overflow the stack in the user's own `Drop` and `Debug`.
const MAX_DEPTH: usize = 100;
/// A level of a derived or deserialized type takes far more stack while it is built.
const MAX_DERIVED_DEPTH: usize = 32;
/// The simplest choices are given up if they have not ended a recursion in this many levels.
const PATIENCE: usize = 16;
/// A `draw` is taken to be recursive once it is live this often on the stack.
const RECURSIVE_LEVELS: usize = 4;

/// Which choices must be the simplest ones.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Force {
    Nothing,
    /// The lengths of lists, and the variants of derived types.
    Structure,
    /// Those, and the next choice, which in most generators picks the variant.
    Next,
    Everything,
}

/// A generator that is being built.
struct Frame {
    label: u64,
    choices_before: u64,
    /// How many more times it may recur. Only the outermost frame of a label counts.
    left: i64,
    /// The depth at which its recursion ends.
    deepest: usize,
    /// Whether a value inside it went beyond its type's `max_depth`.
    is_too_deep: bool,
    /// How many frames in a row, up to this one, were forced to end.
    forced: usize,
    sites_before: usize,
}

/// A call of `draw`, in a function that may call itself directly.
struct DrawSite {
    location: &'static Location<'static>,
    /// The depth of the stack at each call that may still be live, shallowest first.
    depths: Vec<usize>,
    left: i64,
    deepest: usize,
    forced_from: Option<usize>,
}

#[derive(Default)]
pub(crate) struct Budget {
    frames: Vec<Frame>,
    sites: Vec<DrawSite>,
}

/// Mostly as large as the case's lists, and now and then far larger.
fn allowance(rng: Rng) -> i64 {
    let mut rng = rng.themed(rng.state);
    let most = if rng.one_in(16) {
        8 * rng.size
    } else {
        rng.size / 2
    };
    4 + rng.below(most) as i64
}

impl Budget {
    pub(super) fn depth(&self) -> usize {
        self.frames.len()
    }

    /// Opens a generator. `None` if it does not recur, and so is forced as its parent is.
    pub(super) fn enter(
        &mut self,
        label: u64,
        choices: u64,
        rng: Rng,
        first: Force,
    ) -> Option<Force> {
        let depth = self.frames.len();
        // Depth grows over a run as sizes do, so that early cases are easy on a recursive function.
        let deepest = if first == Force::Structure {
            (depth + 1 + rng.size / 2).min(MAX_DERIVED_DEPTH)
        } else {
            (depth + rng.size).min(MAX_DEPTH)
        };
        let parent = self.frames.last();
        let was_chosen = parent.is_some_and(|parent| choices > parent.choices_before);
        let mut forced = parent.map_or(0, |parent| parent.forced);
        let force = self
            .frames
            .iter_mut()
            .find(|frame| frame.label == label)
            .map(|root| {
                root.left -= i64::from(was_chosen);
                if root.left >= 0 && (depth < root.deepest || !was_chosen) {
                    return Force::Nothing;
                }
                forced += 1;
                match forced {
                    1 => first,
                    2..=PATIENCE => Force::Everything,
                    _ => Force::Nothing,
                }
            });
        let sites_before = self.sites.len();
        self.frames.push(Frame {
            label,
            choices_before: choices,
            left: allowance(rng),
            deepest,
            is_too_deep: false,
            forced,
            sites_before,
        });
        force
    }

    /// How many values of this label are open. Any beyond `most` spoil the one at that level.
    pub(super) fn level(&mut self, label: u64, most: usize) -> usize {
        let mut open = Vec::from_iter(self.frames.iter_mut().filter(|frame| frame.label == label));
        if open.len() > most {
            open[most - 1].is_too_deep = true;
        }
        open.len()
    }

    /// Whether the innermost open value was spoilt since this was last asked.
    pub(super) fn take_too_deep(&mut self) -> bool {
        let innermost = self.frames.last_mut();
        innermost.is_some_and(|frame| std::mem::take(&mut frame.is_too_deep))
    }

    pub(super) fn leave(&mut self, depth: usize) {
        if let Some(frame) = self.frames.get(depth) {
            self.sites.truncate(frame.sites_before);
        }
        self.frames.truncate(depth);
    }

    /// Notes a `draw`, and says whether it must be the simplest one to end a plain recursion.
    pub(super) fn ends_at(
        &mut self,
        location: &'static Location<'static>,
        stack: usize,
        rng: Rng,
    ) -> bool {
        let first = self.frames.last().map_or(0, |frame| frame.sites_before);
        let mut position = first;
        while position < self.sites.len() && !std::ptr::eq(self.sites[position].location, location)
        {
            position += 1;
        }
        if position == self.sites.len() {
            self.sites.push(DrawSite {
                location,
                depths: Vec::new(),
                left: 0,
                deepest: 0,
                forced_from: None,
            });
        }
        let site = &mut self.sites[position];
        while site.depths.pop_if(|depth| *depth >= stack).is_some() {}
        site.depths.push(stack);
        let level = site.depths.len();
        if level == 1 {
            // The first site picks the variant. The others are leaves, which need not end.
            site.left = allowance(rng) * if position == first { 1 } else { 4 };
            site.deepest = if position == first {
                rng.size.min(MAX_DEPTH)
            } else {
                MAX_DEPTH
            };
            site.forced_from = None;
        }
        if level < RECURSIVE_LEVELS {
            return false;
        }
        site.left -= 1;
        (site.left < 0 || level > site.deepest)
            && level < *site.forced_from.get_or_insert(level) + PATIENCE
    }
}
