//! Where the code compared a part of the input with something else, puts that other thing there.

use super::text::{Alphabet, alphabet_of};
use super::{LONGEST, new_element};
use crate::choice::{Choice, Int, Path, Rng, Role, Text, char_at, rank_of};

/// What may be in the input, and what it was compared with.
pub(crate) enum Operands {
    Numbers {
        found: u64,
        wanted: u64,
        bytes: usize,
    },
    Bytes {
        found: Vec<u8>,
        wanted: Vec<u8>,
    },
}

enum Edit {
    Int(i128),
    Float(f64),
    Length(usize),
    Bytes(Vec<u8>),
}

impl Operands {
    /// The ways in which the two may be spelt in text or in bytes.
    fn spellings(&self) -> Vec<[Vec<u8>; 2]> {
        match self {
            Self::Bytes { found, wanted } => vec![[found.clone(), wanted.clone()]],
            Self::Numbers { found, wanted, .. } => {
                let both = [*found, *wanted];
                let width = (64 - (found | wanted).leading_zeros() as usize).div_ceil(8);
                let mut spellings = vec![
                    both.map(|number| number.to_le_bytes()[..width].to_vec()),
                    both.map(|number| number.to_string().into_bytes()),
                ];
                spellings.extend(
                    (width > 1)
                        .then(|| both.map(|number| number.to_be_bytes()[8 - width..].to_vec())),
                );
                spellings
            }
        }
    }

    fn edit_of_int(&self, int: &Int) -> Option<Edit> {
        let &Self::Numbers {
            found,
            wanted,
            bytes,
        } = self
        else {
            return None;
        };
        if int.role == Role::Char {
            let character = char::from_u32(wanted.try_into().ok()?)?;
            return (u64::from(char_at(int.value)) == found).then(|| Edit::Int(rank_of(character)));
        }
        let unused = 64 - 8 * bytes.clamp(1, 8);
        let signed = i128::from((wanted << unused) as i64 >> unused);
        let is_there = (int.value as u64) << unused == found << unused;
        let value = [
            if int.low < 0 { signed } else { wanted.into() },
            wanted.into(),
        ];
        value
            .into_iter()
            .find(|value| is_there && (int.low..=int.high).contains(value))
            .map(Edit::Int)
    }

    fn edits(&self, choice: &Choice, spellings: &[[Vec<u8>; 2]], add: &mut dyn FnMut(Edit)) {
        match (choice, self) {
            (Choice::Int(int), _) => self.edit_of_int(int).into_iter().for_each(add),
            (Choice::Float(float), &Self::Numbers { found, wanted, .. }) => {
                if float.single && u64::from((float.value as f32).to_bits()) == found {
                    add(Edit::Float(f32::from_bits(wanted as u32).into()));
                } else if float.value.to_bits() == found {
                    add(Edit::Float(f64::from_bits(wanted)));
                }
            }
            (Choice::List { items, .. }, _) => {
                let is_text = alphabet_of(items) == Some(Alphabet::Chars);
                let bytes = alphabet_of(items)
                    .map(|alphabet| alphabet.decode(items))
                    .unwrap_or_default();
                if let &Self::Numbers {
                    found,
                    wanted,
                    bytes: 8,
                } = self
                    && [items.len(), bytes.len()].contains(&(found as usize))
                    && wanted < LONGEST as u64
                {
                    add(Edit::Length(wanted as usize));
                }
                // A single byte or char is an edit of its own choice.
                spellings
                    .iter()
                    .filter(|[found, wanted]| found.len() + wanted.len() > 2 || is_text)
                    .for_each(|spelling| respell(&bytes, spelling, add));
            }
            (Choice::Text(text), _) => {
                for spelling in spellings {
                    respell(&text.bytes, spelling, add);
                }
            }
            _ => {}
        }
    }
}

fn respell(bytes: &[u8], [found, wanted]: &[Vec<u8>; 2], add: &mut dyn FnMut(Edit)) {
    let places = (0..bytes.len()).filter(|&at| bytes[at..].starts_with(found));
    for at in places.take(8) {
        add(Edit::Bytes(
            [&bytes[..at], wanted, &bytes[at + found.len()..]].concat(),
        ));
    }
}

fn apply(edit: Edit, target: &mut Choice, rng: &mut Rng) {
    // An ordering needs a value just past the other operand.
    let beyond: i128 = rng.pick(&[0, 0, 0, 0, 1, -1]);
    match (edit, target) {
        (Edit::Int(value), Choice::Int(int)) => int.value = value + beyond,
        (Edit::Float(value), Choice::Float(float)) => float.value = value,
        (Edit::Length(len), Choice::List { items, .. }) => {
            let len = len.saturating_add_signed(beyond as isize);
            items.truncate(len);
            while items.len() < len {
                items.push(new_element(items, rng));
            }
        }
        (Edit::Bytes(bytes), Choice::Text(text)) => *text = Text::new(bytes, text.is_utf8),
        (Edit::Bytes(bytes), Choice::List { items, .. }) => {
            if let Some(alphabet) = alphabet_of(items) {
                *items = alphabet.encode(&bytes, rng);
            }
        }
        _ => {}
    }
}

/// Up to `most` copies of the case, each with the wanted operand in one place of the found one.
pub(crate) fn substituted(
    case: &Choice,
    operands: &Operands,
    most: usize,
    rng: &mut Rng,
) -> Vec<Choice> {
    let spellings = operands.spellings();
    let mut edits: Vec<(Path, Edit)> = Vec::new();
    case.walk(&mut Vec::new(), &mut |path, choice| {
        operands.edits(choice, &spellings, &mut |edit| {
            edits.push((path.to_vec(), edit))
        });
    });
    let mut copies = Vec::new();
    while copies.len() < most && !edits.is_empty() {
        let (path, edit) = edits.swap_remove(rng.below(edits.len()));
        let mut copy = case.clone();
        copy.edit(&path, |target| apply(edit, target, rng));
        copies.push(copy);
    }
    copies
}
