//! The primitive draws, from which every generator is built: a value, a variant, a group and a list.

use super::{Chooser, Force};
use crate::choice::{Choice, NOTHING, Rng, Role};

impl Chooser {
    /// Uses the random stream for a decision that is not recorded, such as a style.
    pub fn random<T>(&self, decide: impl FnOnce(&mut Rng) -> T) -> T {
        let mut rng = self.rng.get();
        let decision = decide(&mut rng);
        self.rng.set(rng);
        decision
    }

    /// The choice to take instead of a random one, if any.
    #[inline(always)]
    fn given(&self, is_structure: bool) -> Option<Choice> {
        self.made.set(self.made.get().wrapping_add(1));
        let recorded = if self.is_recording.get() {
            self.tape().read()
        } else {
            None
        };
        match self.force.get() {
            Force::Nothing => return recorded,
            Force::Structure if !is_structure => return recorded,
            Force::Next => self.force.set(Force::Structure),
            Force::Structure | Force::Everything => {}
        }
        Some(recorded.unwrap_or_else(|| NOTHING.clone()))
    }

    /// Makes one value. `random` is told whether to end with a small edit.
    ///
    /// The value comes first and is described as a choice only if its case is recorded, so
    /// `random` is free to sort, repeat and edit.
    pub fn choose<T>(
        &self,
        random: impl FnOnce(&mut Rng, bool) -> T,
        decode: impl FnOnce(&Choice) -> T,
        encode: impl FnOnce(&T) -> Choice,
    ) -> T {
        let value = match self.given(false) {
            Some(choice) => decode(&choice),
            None => {
                let mut rng = self.rng.get();
                let value = random(&mut rng, self.nudge.replace(false));
                self.rng.set(rng);
                value
            }
        };
        if self.is_recording.get() {
            self.tape().write(encode(&value));
        }
        value
    }

    /// One of `count` variants, of which the first is the simplest.
    pub fn variant(&self, count: usize, random: &dyn Fn(&mut Rng) -> usize) -> usize {
        let given = self.given(true);
        self.position(given, count, random)
    }

    /// A position that is no random choice, such as the fixture whose turn it is.
    pub(crate) fn in_turn(&self, count: usize, turn: usize) -> usize {
        let recorded = if self.is_recording.get() {
            self.tape().read()
        } else {
            None
        };
        self.position(recorded, count, &|_| turn)
    }

    fn position(
        &self,
        given: Option<Choice>,
        count: usize,
        random: &dyn Fn(&mut Rng) -> usize,
    ) -> usize {
        let last = count as i128 - 1;
        let position = given.map_or_else(
            || self.random(random),
            |choice| choice.as_int(0, last) as usize,
        );
        if self.is_recording.get() {
            self.tape()
                .write(Choice::int(position as i128, 0, last, Role::Number));
        }
        position
    }

    /// Keeps the choices that `build` makes together.
    pub fn group<T>(&self, label: u64, build: impl FnOnce() -> T) -> T {
        if !self.is_recording.get() {
            return build();
        }
        let source = self.tape().read();
        let depth = self.open(
            source,
            Choice::Group {
                items: Vec::new(),
                label,
            },
        );
        let value = build();
        self.tape().close_to(depth);
        value
    }

    /// A group that is built again, up to `tries` times in all, until `build` accepts it. Only the
    /// last try is recorded, so recorded choices get one. `build` is told how many came before.
    pub fn retried(&self, tries: usize, build: &mut dyn FnMut(usize) -> bool) {
        let mut source = self.is_recording().then(|| self.tape().read()).flatten();
        let tries = if source.is_some() { 1 } else { tries };
        for tried in 0..tries {
            let opened = self
                .is_recording()
                .then(|| self.open(source.take(), NOTHING.clone()));
            let is_accepted = build(tried);
            self.close_group(opened);
            if is_accepted || tried + 1 == tries {
                return;
            }
            if opened.is_some() {
                self.tape().written().and_then(Vec::pop);
            }
        }
    }

    /// [`Self::group`] in two halves, for a caller that does not drive the building.
    pub(crate) fn open_group(&self, label: u64) -> Option<usize> {
        let source = self.is_recording().then(|| self.tape().read())?;
        Some(self.open(
            source,
            Choice::Group {
                items: Vec::new(),
                label,
            },
        ))
    }

    pub(crate) fn close_group(&self, opened: Option<usize>) {
        if let Some(depth) = opened {
            self.tape().close_to(depth);
        }
    }

    fn open(&self, source: Option<Choice>, shell: Choice) -> usize {
        let mut tape = self.tape();
        tape.push(source, shell);
        tape.depth() - 1
    }

    /// A list that the shrinker can shorten. `build` is given the length, within `min..=max`,
    /// unless that is its own to choose at random. Each element must be one choice or group.
    pub fn list<T>(&self, min: usize, max: usize, build: impl FnOnce(Option<usize>) -> T) -> T {
        let source = self.given(true);
        let len = source
            .as_ref()
            .map(|source| source.items().len().clamp(min, max));
        if !self.is_recording.get() {
            return build(len);
        }
        // The elements of a list that was only forced to be short are still random.
        let source = source
            .filter(|source| self.force.get() == Force::Nothing || !source.items().is_empty());
        let depth = self.open(
            source,
            Choice::List {
                items: Vec::new(),
                min,
            },
        );
        let value = build(len);
        self.tape().close_to(depth);
        value
    }
}
