//! How generators make choices: at random, or from the record being replayed.

use std::cell::RefMut;

use super::Case;
use super::choice::{Choice, NOTHING};
use super::panics::unusable;
use super::rng::Rng;
use super::tape::Tape;
use super::trial::Blame;

/// Below this many nested generators every choice is the simplest, which ends recursion.
const RANDOM_DEPTH: usize = 8;
const MAX_DEPTH: usize = 64;

impl Case {
    fn tape(&self) -> RefMut<'_, Tape> {
        self.tapes[usize::from(!self.filling.get())].borrow_mut()
    }

    #[inline(always)]
    fn read(&self) -> Option<Choice> {
        let recorded = if self.taped.get() { self.tape().read() } else { None };
        match recorded {
            None if self.depth.get() > RANDOM_DEPTH || self.simplest.get() => Some(NOTHING.clone()),
            recorded => recorded,
        }
    }

    /// Makes one value. `random` is told whether to end with a small edit.
    #[inline(always)]
    pub fn choose<T>(
        &self,
        random: impl FnOnce(&mut Rng, bool) -> T,
        decode: impl FnOnce(&Choice) -> T,
        encode: impl FnOnce(&T) -> Choice,
    ) -> T {
        self.sampled.set(true);
        let value = match self.read() {
            Some(choice) => decode(&choice),
            None => {
                let mut rng = self.rng.get();
                let value = random(&mut rng, self.nudge.replace(false));
                self.rng.set(rng);
                value
            }
        };
        if self.taped.get() {
            self.tape().write(encode(&value));
        }
        value
    }

    /// The position of this case's fixture among `count`. Inputs take turns like the digits of
    /// a counter, so that every combination comes up.
    pub(crate) fn fixture(&self, count: usize) -> usize {
        let (sampled, combinations) = (self.sampled.get(), self.fixtures.get());
        let (in_turn, simplest) = (self.filling.get(), self.simplest.replace(false));
        let position = self.choose(
            |rng, _| if in_turn { (self.index.get() / combinations % count as u64) as usize } else { rng.below(count) },
            |choice| choice.as_int(0, count as i128 - 1) as usize,
            |&position| Choice::int(position as i128, 0, count as i128 - 1, super::choice::Role::Number),
        );
        self.simplest.set(simplest);
        if in_turn {
            self.sampled.set(sampled);
            self.fixtures.set(combinations.saturating_mul(count as u64));
        }
        position
    }

    pub(crate) fn is_recording(&self) -> bool {
        self.taped.get()
    }

    /// Notes that the foreign strategy being drawn from can shrink further.
    pub(crate) fn mark_open(&self) {
        if let Some(Choice::Opaque { open, .. }) = self.tape().first_written() {
            *open = true;
        }
    }

    /// Keeps the choices that `build` makes together.
    #[inline(always)]
    pub(crate) fn group<T>(&self, label: u64, build: impl FnOnce() -> T) -> T {
        if !self.taped.get() {
            return build();
        }
        let source = self.tape().read();
        self.tape().push(source, Choice::Group { items: Vec::new(), label });
        let value = build();
        self.tape().pop();
        value
    }

    /// Like [`Self::group`], for a user's generator that may call itself.
    pub(crate) fn nested<T>(&self, label: u64, build: impl FnOnce() -> T) -> T {
        let depth = self.depth.replace(self.depth.get() + 1);
        if depth > MAX_DEPTH {
            unusable("a recursive generator does not end; make its simplest choice the base case".into());
        }
        let value = self.group(label, build);
        self.depth.set(depth);
        value
    }

    /// Makes `min..=max` elements. Some repeat an earlier one, by running on the same stream.
    pub(crate) fn list<T>(&self, min: usize, max: usize, element: &dyn Fn() -> T) -> Vec<T> {
        self.sampled.set(true);
        let source = self.read();
        let mut rng = self.rng.get();
        let len = match &source {
            Some(source) => source.items().len().clamp(min, max),
            None if self.depth.get() > 1 => (min + rng.length()).min(max),
            None => rng.length_in(min, max),
        };
        if self.taped.get() {
            self.tape().push(source, Choice::List { items: Vec::new(), min });
        }
        let distinct = if rng.one_in(3) { 1 + rng.below(len.min(4)) } else { usize::MAX };
        let streams = Rng { theme: rng.bits(), ..rng };
        let size = rng.inner_size(len);
        let mut values = Vec::with_capacity(len);
        for _ in 0..len {
            let state = streams.themed(rng.below(distinct) as u64).bits();
            self.rng.set(Rng { state, size, ..rng });
            values.push(element());
        }
        self.rng.set(rng);
        if self.taped.get() {
            self.tape().pop();
        }
        values
    }

    /// Runs a generator for `draw`, so that a panic in it is not blamed on the function.
    #[inline(always)]
    pub fn drawing<T>(&self, build: impl FnOnce() -> T) -> T {
        let blame = self.blame.replace(Blame::Generator);
        let value = build();
        self.blame.set(blame);
        if self.taped.get() {
            self.checkpoint();
        }
        value
    }

    /// Says that index inputs of this case, such as nodes, must stay below `count`.
    #[inline]
    pub fn limit_indices(&self, count: usize) {
        match self.index_limit.get() {
            Some(limit) if limit < count => {}
            _ => self.index_limit.set(Some(count)),
        }
    }

    #[inline]
    pub fn index_limit(&self) -> Option<usize> {
        self.index_limit.get()
    }
}
