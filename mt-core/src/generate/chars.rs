//! Single characters: the classes that trip text code.

use std::cmp::Ordering;

use super::{Leaf, classes};
use crate::case::Case;
use crate::choice::{Choice, Rng, Role, char_at, rank_of};

pub(super) const PUNCTUATION: &[u8] = b"!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~";

pub(super) const SPACES: &[char] = &[
    ' ', '\t', '\n', '\r', '\u{b}', '\u{c}', '\u{85}', '\u{a0}', '\u{1680}', '\u{2003}',
    '\u{2009}', '\u{2028}', '\u{2029}', '\u{202f}', '\u{205f}', '\u{3000}',
];

/// Characters that print as nothing, and that readers and writers often treat specially.
pub(super) const INVISIBLE: &[char] = &[
    '\u{feff}', '\0', '\u{200b}', '\u{200d}', '\u{ad}', '\u{202e}', '\u{200f}', '\u{1b}', '\u{7f}',
    '\u{fe0f}',
];

/// Characters whose case mapping changes length, depends on context or does not round-trip.
const ODD_CASE: &[char] = &[
    'ß', 'İ', 'ı', 'Σ', 'ς', 'ŉ', 'ǅ', 'ﬁ', 'ẞ', '\u{212a}', 'ſ', 'ΐ', 'Ⱥ',
];

/// The ends of each UTF-8 and UTF-16 length, and digits and numbers outside ASCII.
const EDGES: &[char] = &[
    '\u{80}',
    '\u{ff}',
    '\u{7ff}',
    '\u{800}',
    '\u{d7ff}',
    '\u{e000}',
    '\u{fffd}',
    '\u{ffff}',
    '\u{10000}',
    char::MAX,
    '²',
    '½',
    '٣',
    'Ⅷ',
];

/// Accented Latin, Greek, Cyrillic, combining marks, Hebrew, Arabic, kana, Han, Hangul,
/// full-width forms and emoji.
const SCRIPTS: &[(u32, u32)] = &[
    (0xc0, 0x17f),
    (0x391, 0x3c9),
    (0x410, 0x44f),
    (0x300, 0x36f),
    (0x5d0, 0x5ea),
    (0x627, 0x64a),
    (0x3041, 0x3096),
    (0x4e00, 0x9fff),
    (0xac00, 0xd7a3),
    (0xff01, 0xff5e),
    (0x1f300, 0x1f64f),
];

pub(super) fn lower(rng: &mut Rng) -> char {
    (b'a' + rng.below(26) as u8) as char
}

pub(super) fn digit(rng: &mut Rng) -> char {
    (b'0' + rng.below(10) as u8) as char
}

pub(super) fn space(rng: &mut Rng) -> char {
    let common = !rng.one_in(3);
    rng.pick(if common { &SPACES[..4] } else { SPACES })
}

pub(super) fn uniform(rng: &mut Rng) -> char {
    let limit = if rng.one_in(2) { 0x1_0000 } else { 0x11_0000 };
    char::from_u32(rng.below(limit) as u32).unwrap_or('\u{fffd}')
}

pub(super) fn beyond_ascii(rng: &mut Rng) -> char {
    match rng.below(8) {
        0 | 1 => rng.pick(ODD_CASE),
        2 => rng.pick(EDGES),
        3 => rng.pick(INVISIBLE),
        _ => {
            let (first, last) = rng.pick(SCRIPTS);
            char::from_u32(first + rng.below((last - first + 1) as usize) as u32).unwrap_or('é')
        }
    }
}

/// A char of these ranges, whose ends are included. There must be one.
pub fn char_in(case: &Case, ranges: &[(char, char)]) -> char {
    let has = |char: &char| ranges.iter().any(|(low, high)| low <= char && char <= high);
    let random = |rng: &mut Rng, _| {
        let (low, high) = rng.pick(ranges);
        let span = high as usize - low as usize + 1;
        match rng.below(8) {
            0 => return rng.pick(&[low, high]),
            // A large class has chars that trip code, and few of them.
            1..7 if span > 64 || ranges.len() > 4 => (0..4).map(|_| char::random(rng)).find(has),
            _ => None,
        }
        .or_else(|| char::from_u32(low as u32 + rng.below(span) as u32))
        .unwrap_or(low)
    };
    let decode = |choice: &Choice| {
        let mut simplest = (0..128).map(char_at).filter(has);
        let char = Some(char::decode(choice)).filter(has);
        char.or_else(|| simplest.next()).unwrap_or(ranges[0].0)
    };
    case.chooser.choose(random, decode, char::encode)
}

impl Leaf for char {
    fn random(rng: &mut Rng) -> Self {
        match rng.below(16) {
            0..2 => rng.pick(&['a', 'b', 'A', '0']),
            2..4 => lower(rng),
            4 => lower(rng).to_ascii_uppercase(),
            5 => digit(rng),
            6..9 => rng.pick(PUNCTUATION) as char,
            9..11 => space(rng),
            11 => rng.below(0x100) as u8 as char,
            14 => classes::any_member(rng),
            12..15 => beyond_ascii(rng),
            _ => uniform(rng),
        }
    }

    fn nudge(&mut self, rng: &mut Rng) {
        let near = match rng.below(3) {
            0 if self.is_lowercase() => self.to_uppercase().next(),
            0 => self.to_lowercase().next(),
            1 => char::from_u32(*self as u32 + 1),
            _ => char::from_u32((*self as u32).wrapping_sub(1)),
        };
        *self = near.unwrap_or('a');
    }

    fn encode(&self) -> Choice {
        Choice::int(rank_of(*self), 0, char::MAX as i128, Role::Char)
    }

    fn decode(choice: &Choice) -> Self {
        char_at(choice.as_int(0, char::MAX as i128))
    }

    fn order(&self, other: &Self) -> Ordering {
        self.cmp(other)
    }
}
