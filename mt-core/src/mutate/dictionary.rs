//! The literals of the code under test, as values that a mutation may put in.

use std::collections::BTreeMap;

use mt_options::StableHasher;

use crate::choice::Rng;
use crate::literals::Literals;

/// Values in the order of their hashes. An edit of the source that adds one changes few picks,
/// so a replay line outlives it.
struct Ring<T>(Vec<(u64, T)>);

impl<T> Ring<T> {
    fn new<'a>(literals: impl Iterator<Item = &'a String>, read: fn(&str) -> Option<T>) -> Self {
        let place = |text: &str| Rng::from_state(StableHasher::of_text(text)).bits();
        let entries = literals.filter_map(|text| Some((place(text), read(text)?)));
        Self(Vec::from_iter(BTreeMap::from_iter(entries)))
    }

    /// The value nearest to any of a few random places, which evens out the gaps between them.
    fn pick(&self, rng: &mut Rng) -> Option<&T> {
        let mut nearest = None;
        let mut least = u64::MAX;
        for place in [(); 6].map(|()| rng.bits()) {
            let next = self.0.partition_point(|(hash, _)| *hash < place);
            let (hash, value) = self.0.get(next).or(self.0.first())?;
            if hash.wrapping_sub(place) < least {
                least = hash.wrapping_sub(place);
                nearest = Some(value);
            }
        }
        nearest
    }
}

pub(crate) struct Dictionary {
    texts: Ring<Vec<u8>>,
    integers: Ring<i128>,
    floats: Ring<f64>,
}

impl Dictionary {
    pub(crate) fn new(Literals { texts, numbers }: &Literals) -> Self {
        let bytes = |text: &str| Some(text.into());
        let finite = |text: &str| text.parse().ok().filter(|float: &f64| float.is_finite());
        Self {
            texts: Ring::new(texts.iter(), bytes),
            integers: Ring::new(numbers.iter(), |text| text.parse().ok()),
            floats: Ring::new(numbers.iter(), finite),
        }
    }

    pub(super) fn text(&self, rng: &mut Rng) -> Option<&[u8]> {
        self.texts.pick(rng).map(Vec::as_slice)
    }

    pub(super) fn has_integers(&self) -> bool {
        !self.integers.0.is_empty()
    }

    pub(super) fn has_floats(&self) -> bool {
        !self.floats.0.is_empty()
    }

    /// A literal, or one beside it.
    pub(super) fn integer(&self, rng: &mut Rng) -> Option<i128> {
        let step = rng.pick(&[0, 0, 1, -1]);
        self.integers.pick(rng)?.checked_add(step)
    }

    pub(super) fn float(&self, rng: &mut Rng) -> Option<f64> {
        let sign = rng.pick(&[1.0, 1.0, -1.0]);
        self.floats.pick(rng).map(|float| sign * float)
    }
}
