//! Picks the place of an edit: a part of a text, or a gap between two.

use std::ops::Range;

use super::Editor;
use crate::choice::Rng;
use crate::choice::text::{Class, bracket_near, char_around, class_of, line_at, token_at};

#[derive(Clone, Copy)]
pub(super) enum Part {
    Char,
    Token,
    Tokens,
    /// What stands between two spaces.
    Chunk,
    Line,
    Bracket,
    Content,
}

pub(super) const PARTS: [Part; 10] = {
    use Part::*;
    [
        Char, Token, Token, Tokens, Tokens, Chunk, Chunk, Line, Bracket, Content,
    ]
};

fn content(bracket: Range<usize>) -> Range<usize> {
    bracket.start + 1..bracket.end - 1
}

/// A token of this class, if a few tries meet one.
pub(super) fn token_of(text: &[u8], class: Class, rng: &mut Rng) -> Range<usize> {
    let mut at = rng.below(text.len());
    for _ in 0..text.len().min(64) {
        if class_of(text[at]) == class {
            break;
        }
        at = rng.below(text.len());
    }
    token_at(text, at)
}

impl Editor<'_> {
    pub(super) fn part(&self, text: &[u8], part: Part, rng: &mut Rng) -> Range<usize> {
        let at = rng.below(text.len());
        let Range { mut start, mut end } = token_at(text, at);
        match part {
            Part::Char => return char_around(text, at, self.is_utf8),
            Part::Token => {}
            Part::Tokens => {
                let most = rng.pick(&[2, 4, 12]);
                (0..=rng.below(most)).for_each(|_| end = token_at(text, end).end);
            }
            Part::Chunk => {
                while start > 0 && text[start - 1] > b' ' {
                    start -= 1;
                }
                while end < text.len() && text[end] > b' ' {
                    end += 1;
                }
            }
            Part::Line => return line_at(text, at),
            Part::Bracket => return bracket_near(text, at).unwrap_or(start..end),
            Part::Content => return bracket_near(text, at).map_or(start..end, content),
        }
        start..end
    }

    pub(super) fn any_part(&self, text: &[u8], rng: &mut Rng) -> Range<usize> {
        self.part(text, rng.pick(&PARTS), rng)
    }

    /// An empty range: mostly at an end of some part.
    pub(super) fn gap(&self, text: &[u8], rng: &mut Rng) -> Range<usize> {
        let part = self.any_part(text, rng);
        let at = match rng.below(16) {
            0 => 0,
            1 => text.len(),
            2..9 => part.start,
            _ => part.end,
        };
        at..at
    }

    /// A gap, or a part to replace.
    pub(super) fn place(&self, text: &[u8], part: Part, rng: &mut Rng) -> Range<usize> {
        match rng.one_in(2) {
            true => self.gap(text, rng),
            false => self.part(text, part, rng),
        }
    }
}
