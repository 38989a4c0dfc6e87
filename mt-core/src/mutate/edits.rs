//! Edits of a text, by its chars, tokens, lines and brackets.

use std::ops::Range;

use super::fillings::{self, PAIRS};
use super::places::{PARTS, Part, token_of};
use crate::choice::Rng;
use crate::choice::text::{Class, bracket_near, char_around, token_at};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Edit {
    Delete,
    /// Puts in a part of the donor.
    Insert,
    /// Puts a part of the donor in the place of one of its kind.
    Exchange,
    /// Puts a part of the donor between brackets.
    Nest,
    Wrap,
    Repeat,
    Swap,
    Char,
    /// Puts a delimiter, escaped or not, where it delimits.
    Escape,
    Number,
    Word,
    Case,
    Spacing,
    /// Goes on with the donor.
    Cross,
    /// Keeps only a part.
    Excerpt,
}

/// Each is as likely as it is frequent here.
pub(crate) const EDITS: [Edit; 27] = {
    use Edit::*;
    [
        Delete, Delete, Delete, Insert, Insert, Exchange, Exchange, Exchange, Nest, Nest, Wrap,
        Repeat, Repeat, Swap, Char, Char, Char, Escape, Number, Number, Word, Word, Word, Case,
        Spacing, Cross, Excerpt,
    ]
};

/// What an edit may put in.
pub(crate) struct Editor<'a> {
    /// Another text of the same format.
    pub donor: &'a [u8],
    /// Gives a word that the code under test knows, or an edge value.
    pub word: &'a dyn Fn(&mut Rng) -> Vec<u8>,
    pub is_utf8: bool,
    /// How many bytes a run may have.
    pub longest: usize,
}

fn put(text: &mut Vec<u8>, place: Range<usize>, filling: &[u8]) {
    let mut edited = Vec::with_capacity(text.len() + filling.len());
    edited.extend_from_slice(&text[..place.start]);
    edited.extend_from_slice(filling);
    edited.extend_from_slice(&text[place.end..]);
    *text = edited;
}

impl Editor<'_> {
    /// How often to repeat `len` bytes. Now and then that crosses the limits of counters.
    fn times(&self, len: usize, rng: &mut Rng) -> usize {
        let times = match rng.below(32) {
            0 => (8 << rng.bits().trailing_zeros().min(9)) + rng.below(3) - 1,
            1..10 => 2 + rng.below(4),
            _ => 1,
        };
        times.min(self.longest / len.max(1)).max(1)
    }

    pub(crate) fn apply(&self, edit: Edit, text: &mut Vec<u8>, rng: &mut Rng) {
        let donor = self.donor;
        let (place, filling) = match edit {
            Edit::Delete => (self.any_part(text, rng), Vec::new()),
            Edit::Insert => {
                let kind = rng.pick(&PARTS);
                let part = &donor[self.part(donor, kind, rng)];
                let at = self.part(text, kind, rng).start;
                match rng.below(4) {
                    0 => (at..at, part.to_vec()),
                    1 => (at..at, [part, b" "].concat()),
                    _ => (self.gap(text, rng), part.to_vec()),
                }
            }
            Edit::Exchange if rng.one_in(3) => {
                let class = rng.pick(&[Class::Word, Class::Word, Class::Number, Class::Mark]);
                let token = &donor[token_of(donor, class, rng)];
                (token_of(text, class, rng), token.to_vec())
            }
            Edit::Exchange => {
                let kind = rng.pick(&PARTS);
                let other = if rng.one_in(3) {
                    rng.pick(&PARTS)
                } else {
                    kind
                };
                let part = &donor[self.part(donor, other, rng)];
                (self.part(text, kind, rng), part.to_vec())
            }
            Edit::Nest => {
                let inner = self.part(text, Part::Content, rng);
                let kind = rng.pick(&[Part::Bracket, Part::Chunk, Part::Tokens, Part::Line]);
                let part = &donor[self.part(donor, kind, rng)];
                let Range { start, end } = inner;
                let (start, end) = rng.pick(&[(start, end), (start, start), (end, end)]);
                (start..end, part.trim_ascii_end().to_vec())
            }
            Edit::Wrap => {
                let part = self.any_part(text, rng);
                let (open, close) = match bracket_near(donor, rng.below(donor.len())) {
                    Some(Range { start, end }) if !rng.one_in(3) => {
                        // With the name before it, as in a call.
                        let name = token_at(donor, start.saturating_sub(1)).start;
                        let first = rng.pick(&[start, name]);
                        (&donor[first..=start], &donor[end - 1..end])
                    }
                    _ => rng.pick(PAIRS),
                };
                let depth = self.times(open.len() + close.len(), rng);
                let whole = [
                    &open.repeat(depth),
                    &text[part.clone()],
                    &close.repeat(depth),
                ];
                let whole = whole.concat();
                (part, whole)
            }
            Edit::Repeat => {
                let part = self.any_part(text, rng);
                let run = text[part.clone()].repeat(self.times(part.len(), rng));
                (part.end..part.end, run)
            }
            Edit::Swap => {
                let kind = rng.pick(&PARTS);
                let (a, b) = (self.part(text, kind, rng), self.part(text, kind, rng));
                let (a, b) = if a.start <= b.start { (a, b) } else { (b, a) };
                let Some(between) = text.get(a.end..b.start) else {
                    return self.apply(Edit::Exchange, text, rng);
                };
                let swapped = [&text[b.clone()], between, &text[a.clone()]].concat();
                (a.start..b.end, swapped)
            }
            Edit::Char => {
                let char = match rng.one_in(4) {
                    true => donor[self.part(donor, Part::Char, rng)].to_vec(),
                    false => fillings::char(self.is_utf8, rng),
                };
                (self.place(text, Part::Char, rng), char)
            }
            Edit::Escape => {
                let bracket = self.part(text, Part::Bracket, rng);
                let ends = text.get(bracket.start).zip(text[..bracket.end].last());
                let Some((&open, &close)) = ends.filter(|_| bracket.len() > 1) else {
                    return self.apply(Edit::Char, text, rng);
                };
                let inside = bracket.start + 1 + rng.below(bracket.len() - 1);
                let at = char_around(text, inside, self.is_utf8).start;
                (at..at, fillings::escaped(open, close, rng))
            }
            Edit::Number => {
                let token = token_of(text, Class::Number, rng);
                let number = fillings::number(&text[token.clone()], rng);
                (token, number)
            }
            Edit::Word => {
                let word = (self.word)(rng);
                match rng.below(8) {
                    0 => (self.gap(text, rng), [b" ", &word[..], b" "].concat()),
                    1 | 2 => (token_of(text, Class::Word, rng), word),
                    // A prefix or a unit.
                    3 => {
                        let number = fillings::number(b"1", rng);
                        let both = rng.pick(&[[&word[..], &number], [&number, &word]]);
                        (self.part(text, Part::Chunk, rng), both.concat())
                    }
                    _ => (self.place(text, rng.pick(&PARTS), rng), word),
                }
            }
            Edit::Case => {
                let word = token_of(text, Class::Word, rng);
                let end = rng.pick(&[word.end, word.end.min(word.start + 1)]);
                for byte in &mut text[word.start..end] {
                    *byte ^= u8::from(byte.is_ascii_alphabetic()) << 5;
                }
                return;
            }
            Edit::Spacing => {
                let line = self.part(text, Part::Line, rng).start;
                let place = match rng.below(3) {
                    0 => line..line,
                    1 => token_of(text, Class::Space, rng),
                    _ => self.gap(text, rng),
                };
                (place, fillings::spacing(rng))
            }
            Edit::Cross if rng.one_in(2) => {
                let rest = &donor[self.gap(donor, rng).start..];
                (self.gap(text, rng).start..text.len(), rest.to_vec())
            }
            Edit::Cross => {
                let joint = rng.pick(&["", " ", "\n", "\n", "\n\n"]).as_bytes();
                (text.len()..text.len(), [joint, donor].concat())
            }
            Edit::Excerpt => {
                let (a, b) = (self.any_part(text, rng), self.any_part(text, rng));
                let (start, end) = (a.start.min(b.start), a.end.max(b.end));
                let kept = [
                    (a.start, a.end),
                    (start, end),
                    (0, a.end),
                    (a.start, text.len()),
                ];
                let (start, end) = rng.pick(&kept);
                (0..text.len(), text[start..end].to_vec())
            }
        };
        // Splices would otherwise double a long text again and again.
        if filling.len() <= place.len() || text.len() + filling.len() <= self.limit(text) {
            put(text, place, &filling);
        }
    }

    fn limit(&self, text: &[u8]) -> usize {
        text.len().max(self.donor.len()).max(self.longest) + self.longest
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn edits_change_any_text_and_keep_it_utf8() {
        let texts = [
            "",
            "é",
            "\\",
            "(",
            "é字",
            "f(\"é\\\", [1, 字]) \n\t'x' <é>é",
        ];
        let mut rng = Rng::from_state(1);
        let mut changed = 0;
        for _ in 0..20_000 {
            let editor = Editor {
                donor: rng.pick(&texts).as_bytes(),
                word: &|_| "wörd".into(),
                is_utf8: true,
                longest: 100,
            };
            let (start, edit) = (rng.pick(&texts), rng.pick(&EDITS));
            let mut text = start.as_bytes().to_vec();
            editor.apply(edit, &mut text, &mut rng);
            assert!(str::from_utf8(&text).is_ok(), "{edit:?} of {start:?}");
            changed += usize::from(text != start.as_bytes());
        }
        assert!(changed > 14_000, "{changed}");
    }
}
