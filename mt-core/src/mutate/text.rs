//! Texts, and lists of choices that stand for text or for bytes.

use super::{Editor, Material, Odds, fillings};
use crate::choice::{Choice, Rng, Role, Text, rank_of};

pub(super) fn edited(
    text: &Text,
    odds: &Odds,
    donor: &Text,
    material: &Material<'_>,
    rng: &mut Rng,
) -> Text {
    let word = |rng: &mut Rng| {
        let number = material.literals.integer(rng).filter(|_| rng.one_in(8));
        let number = number.map(|number| number.to_string().into_bytes());
        let known = number.or_else(|| material.token(rng).map(<[u8]>::to_vec));
        known.unwrap_or_else(|| fillings::char(text.is_utf8, rng))
    };
    let editor = Editor {
        donor: &donor.bytes,
        word: &word,
        is_utf8: text.is_utf8,
        longest: material.longest,
    };
    let mut bytes = text.bytes.to_vec();
    // An edit may change nothing, as when a word is exchanged for itself.
    for _ in 0..4 {
        editor.apply(odds.pick(rng), &mut bytes, rng);
        if bytes != *text.bytes {
            break;
        }
    }
    Text::new(bytes, text.is_utf8)
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Alphabet {
    Chars,
    Bytes,
    /// An empty list may be either.
    Unknown,
}

pub(super) fn alphabet_of(items: &[Choice]) -> Option<Alphabet> {
    match items.first() {
        None => Some(Alphabet::Unknown),
        Some(Choice::Int(int)) if int.role == Role::Char => Some(Alphabet::Chars),
        Some(Choice::Int(int)) if int.role == Role::Number && int.high == 255 => {
            Some(Alphabet::Bytes)
        }
        _ => None,
    }
}

impl Alphabet {
    #[cfg(feature = "fuzz")]
    pub(super) fn decode(self, items: &[Choice]) -> Vec<u8> {
        let values = items.iter().map(|item| item.as_int(0, char::MAX as i128));
        match self {
            Self::Chars => String::from_iter(values.map(crate::choice::char_at)).into_bytes(),
            _ => values.map(|value| value as u8).collect(),
        }
    }

    pub(super) fn encode(self, bytes: &[u8], rng: &mut Rng) -> Vec<Choice> {
        if self == Self::Bytes || (self == Self::Unknown && rng.one_in(2)) {
            return bytes
                .iter()
                .map(|&byte| Choice::int(byte.into(), 0, 255, Role::Number))
                .collect();
        }
        let character =
            |character| Choice::int(rank_of(character), 0, char::MAX as i128, Role::Char);
        String::from_utf8_lossy(bytes)
            .chars()
            .map(character)
            .collect()
    }
}

/// The rank of a char to put in the place of the one with this rank.
pub(super) fn new_char(rank: i128, rng: &mut Rng) -> i128 {
    match rng.below(8) {
        0..5 => rng.below(98) as i128,
        5 => rank + rng.pick(&[-1, 1]),
        6 => rng.below(0x300) as i128,
        _ => rng.below(0x2_0000) as i128,
    }
}
