//! The random words that a foreign strategy reads.
//!
//! They come from proptest's XorShift generator. Its state is its last four words and it can be
//! run backwards, so we can choose any four words in a row. proptest's pass-through generator
//! lets us choose all of them, but a range that is sampled after its end never returns. So it
//! serves only to shrink strategies that are known to read little.

use super::{Patch, Rng};
use crate::codec::{ToJson, Value};

/// The words that give the start of a range. A zero would be rejected as biased.
const LOWEST: [u32; 2] = [1, 0];
const HIGHEST: [u32; 2] = [u32::MAX; 2];
const MIDDLE: [u32; 2] = [1 << 31; 2];

/// A stream of words, named by its first four.
#[derive(Clone, Copy, Debug, Default, Hash, PartialEq, Eq, PartialOrd, Ord)]
pub struct Feed {
    pub first_words: [u32; 4],
}

fn forwards([x, y, z, w]: [u32; 4]) -> [u32; 4] {
    let mixed = x ^ (x << 11);
    [y, z, w, w ^ (w >> 19) ^ mixed ^ (mixed >> 8)]
}

fn backwards([y, z, w, newest]: [u32; 4]) -> [u32; 4] {
    let folded = newest ^ w ^ (w >> 19);
    let mixed = folded ^ (folded >> 8) ^ (folded >> 16) ^ (folded >> 24);
    [mixed ^ (mixed << 11) ^ (mixed << 22), y, z, w]
}

fn random_pair(rng: &mut Rng) -> [u32; 2] {
    let bits = rng.bits();
    [bits as u32, (bits >> 32) as u32]
}

impl Feed {
    /// A stream that has, somewhere early, words that give an end of a range.
    pub(crate) fn with_ends(rng: &mut Rng) -> Self {
        let mut pairs = [random_pair(rng), random_pair(rng)];
        let edges = [LOWEST, LOWEST, HIGHEST, HIGHEST, MIDDLE];
        pairs[0] = rng.pick(&edges);
        if rng.one_in(4) {
            pairs[1] = rng.pick(&edges);
        }
        let mut feed = Self::from_pairs(pairs);
        let reach = rng.pick(&[1, 4, 16, 64]);
        for _ in 0..rng.below(reach) {
            feed.first_words = backwards(feed.first_words);
        }
        feed
    }

    fn from_pairs([[a, b], [c, d]]: [[u32; 2]; 2]) -> Self {
        Self {
            first_words: [a, b, c, d],
        }
    }

    /// A plain random stream. Pins that store a seed depend on it, so it must not change.
    pub(crate) fn from_seed(seed: u64) -> Self {
        let mut rng = Rng::from_state(seed);
        let high = random_pair(&mut rng);
        let low = random_pair(&mut rng);
        let state = Self::from_pairs([low, high]).first_words;
        Self {
            first_words: forwards(forwards(forwards(forwards(state)))),
        }
    }

    fn words(self) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(self.first_words), |words| Some(forwards(*words)))
            .map(|words| words[0])
    }

    /// The first `count` words, with the patches applied in order.
    pub(crate) fn patched(self, patches: &[Patch], count: usize) -> Vec<u32> {
        let mut words = Vec::from_iter(self.words().take(count));
        for patch in patches {
            if let Some([low, high, ..]) = words.get_mut(patch.position..) {
                *low = patch.words as u32;
                *high = (patch.words >> 32) as u32;
            }
        }
        words
    }

    /// What starts proptest's generator on this stream.
    pub(crate) fn seed_bytes(self) -> [u8; 16] {
        let [x, y, z, w] = backwards(backwards(backwards(backwards(self.first_words))));
        (u128::from(w) << 96 | u128::from(z) << 64 | u128::from(y) << 32 | u128::from(x))
            .to_le_bytes()
    }
}

impl ToJson for Feed {
    fn to_json(&self) -> Value {
        Value::from_iter(self.first_words.map(|word| u64::from(word).into()))
    }

    fn from_json(value: &Value) -> Option<Self> {
        let word = |word: &Value| u32::try_from(word.as_u64()?).ok();
        let words: Option<Vec<_>> = value.as_array()?.iter().map(word).collect();
        let first_words = words?.try_into().ok()?;
        Some(Self { first_words })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::Rng as _;
    use proptest::test_runner::{RngAlgorithm, TestRng};

    use super::*;

    #[test]
    fn proptest_reads_the_chosen_words() {
        for seed in 0..100 {
            let feed = Feed::with_ends(&mut Rng::from_state(seed));
            let mut rng = TestRng::from_seed(RngAlgorithm::XorShift, &feed.seed_bytes());
            assert_eq!([(); 4].map(|()| rng.next_u32()), feed.first_words);
        }
    }
}
