//! Lets the shrinker lower the floats in a foreign strategy, whose own tree only tries zero.

use std::fmt::Debug;
use std::sync::OnceLock;

use proptest::prelude::Rng as _;
use proptest::test_runner::{RngAlgorithm, TestRng};

use crate::case::shown;
use crate::choice::{Feed, Opaque};

/// How many words a patched stream has, and how many of them a value may have read.
const WORDS: usize = 1 << 15;
const MOST_PATCHABLE: usize = 1 << 10;

/// A filter may draw its value again this often, which must leave words to spare.
pub(super) const MAX_REJECTS: u32 = 4;

/// The names in the `Debug` text of strategies that read one stream from start to end. Others,
/// such as `prop_flat_map`, give half of what is left to each alternative.
const FRUGAL: [&str; 16] = [
    "Any",
    "BoxedStrategy",
    "Filter",
    "FloatTypes",
    "Map",
    "MapInto",
    "NEGATIVE",
    "NORMAL",
    "POSITIVE",
    "PhantomData",
    "Reason",
    "SUBNORMAL",
    "SizeRange",
    "UniformArrayStrategy",
    "VecStrategy",
    "ZERO",
];

/// Whether the strategy cannot read to the end of a patched stream, whatever its words are.
fn is_frugal(strategy: &dyn Debug) -> bool {
    let text = shown(strategy);
    let words = Vec::from_iter(
        text.split(|character: char| !character.is_alphanumeric())
            .filter(|word| !word.is_empty()),
    );
    let is_unknown = |word: &&str| word.starts_with(char::is_uppercase) && !FRUGAL.contains(word);
    let mut values = text.matches("..").count() + text.matches("Any").count();
    for three in words.windows(3) {
        let count = match three {
            ["SizeRange", _, end] => end.parse().unwrap_or(usize::MAX),
            ["UniformArrayStrategy", ..] => 32,
            _ => 1,
        };
        values = values.saturating_mul(count);
    }
    !words.iter().any(is_unknown) && (1..=WORDS / 64).contains(&values)
}

fn magnitudes(value: &dyn Debug) -> Vec<u64> {
    let text = shown(value);
    let words = text
        .split(|character: char| !character.is_alphanumeric() && !matches!(character, '.' | '-'));
    let floats = words
        .filter(|word| word.contains(['.', 'e']))
        .filter_map(|word| word.parse::<f64>().ok());
    floats.map(|float| float.abs().to_bits()).collect()
}

/// The stream of an entry that has patches, unless the strategy might exhaust it.
pub(super) fn patched_stream(opaque: &Opaque, strategy: &dyn Debug) -> Option<TestRng> {
    if opaque.patches.is_empty() || !is_frugal(strategy) {
        return None;
    }
    let bytes_of = |words: Vec<u32>| Vec::from_iter(words.into_iter().flat_map(u32::to_le_bytes));
    static SPARE: OnceLock<Vec<u8>> = OnceLock::new();
    let mut bytes = bytes_of(opaque.feed.patched(&opaque.patches, MOST_PATCHABLE));
    bytes.extend_from_slice(SPARE.get_or_init(|| bytes_of(Feed::from_seed(0).patched(&[], WORDS))));
    Some(TestRng::from_seed(RngAlgorithm::PassThrough, &bytes))
}

/// Notes in the entry what the shrinker may patch. `rest` is the stream after the value's words.
pub(super) fn describe(
    opaque: &mut Opaque,
    strategy: &dyn Debug,
    value: &dyn Debug,
    rest: &mut TestRng,
) {
    opaque.magnitudes = magnitudes(value);
    opaque.patchable = 0;
    if opaque.magnitudes.iter().any(|bits| *bits > 0) && is_frugal(strategy) {
        let next = [(); 4].map(|()| rest.next_u32());
        let words = opaque.feed.patched(&opaque.patches, MOST_PATCHABLE);
        opaque.patchable = words.windows(4).position(|four| four == next).unwrap_or(0);
    }
}
