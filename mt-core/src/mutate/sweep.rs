//! Tries a digit and a letter at each place of a text, and moves nothing.
//!
//! A test of a range, such as `is_ascii_digit`, compares a value that is not in the input, so no
//! operand leads past it. In a fixed layout, such as a date, most other edits undo what was right.

use super::text::{Alphabet, alphabet_of};
use crate::choice::{Choice, Path, Rng};

const LONGEST_SWEPT: usize = 64;

/// Copies of the case, in each of which one of its short texts has another char, or another end.
pub(crate) fn swept(case: &Choice, rng: &mut Rng) -> Vec<Choice> {
    let mut texts: Vec<(Path, Alphabet)> = Vec::new();
    case.walk(&mut Vec::new(), &mut |path, choice| {
        if let Choice::List { items, .. } = choice
            && (1..=LONGEST_SWEPT).contains(&items.len())
        {
            texts.extend(alphabet_of(items).map(|alphabet| (path.to_vec(), alphabet)));
        }
    });
    let Some((path, alphabet)) = texts.get(rng.below(texts.len())) else {
        return Vec::new();
    };
    let chars = case.at(path).items();
    let stand_ins = [rng.pick(b"01129"), b'a', b'A'];
    let mut copies = Vec::new();
    for at in 0..chars.len() {
        let one_place = stand_ins.iter().map(|&stand_in| (at..at + 1, stand_in));
        for (range, stand_in) in one_place.chain([(at..chars.len(), rng.pick(&stand_ins))]) {
            // As many bytes as before, so that what follows keeps its offset.
            let width = alphabet.decode(&chars[range.clone()]).len();
            let filling = alphabet.encode(&vec![stand_in; width], rng);
            let mut copy = case.clone();
            copy.edit(path, |text| {
                if let Choice::List { items, .. } = text {
                    items.splice(range, filling);
                }
            });
            copies.push(copy);
        }
    }
    copies
}
