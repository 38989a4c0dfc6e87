//! Passes that shrink a text as a value: by its lines, brackets, tokens and chars.

use std::ops::Range;

use super::{Passes, Path};
use crate::choice::text::{Class, bracket_from, char_around, class_of, line_at, token_at};
use crate::choice::{Choice, Text};

/// Every run of parts is tried in a text of at most so many, and every pair in a third of that.
const FEW: usize = 60;

/// Removes two ranges, and puts the filling in the place of the first.
struct Cut(Range<usize>, &'static str, Range<usize>);

fn cut(range: Range<usize>, filling: &'static str) -> Cut {
    Cut(range.clone(), filling, range.end..range.end)
}

/// Where each part starts, and where the last one ends.
fn bounds(len: usize, part_at: &dyn Fn(usize) -> Range<usize>) -> Vec<usize> {
    let mut bounds = vec![0];
    let mut at = 0;
    while at < len {
        at = part_at(at).end;
        bounds.push(at);
    }
    bounds
}

fn tokens(text: &Text) -> Vec<usize> {
    bounds(text.bytes.len(), &|at| token_at(&text.bytes, at))
}

fn chars(text: &Text) -> Vec<usize> {
    bounds(text.bytes.len(), &|at| {
        char_around(&text.bytes, at, text.is_utf8)
    })
}

/// All, then halves, quarters and so on.
fn halves(bounds: &[usize]) -> Vec<Cut> {
    let parts = bounds.len() - 1;
    let mut cuts = Vec::new();
    let mut chunk = parts;
    while chunk > 0 {
        for first in (0..parts).step_by(chunk) {
            cuts.push(cut(bounds[first]..bounds[parts.min(first + chunk)], ""));
        }
        chunk = if chunk == 1 { 0 } else { chunk.div_ceil(2) };
    }
    cuts
}

/// Every run of parts, longest first. In a long text, only the short runs.
fn runs(bounds: &[usize], fillings: &[&'static str]) -> Vec<Cut> {
    let parts = bounds.len() - 1;
    let mut cuts = Vec::new();
    for len in (1..=if parts <= FEW { parts } else { 6 }).rev() {
        for run in bounds.windows(len + 1) {
            let shorter = fillings
                .iter()
                .filter(|with| with.len() < run[len] - run[0]);
            cuts.extend(shorter.map(|filling| cut(run[0]..run[len], filling)));
        }
    }
    cuts
}

/// Two short runs at once, such as an opening and a closing tag, or both ends of the text.
fn pairs(bounds: &[usize]) -> Vec<Cut> {
    let last = bounds.len() - 1;
    let mut cuts = Vec::new();
    for first in (0..last).filter(|_| last <= FEW) {
        for second in first + 2..last {
            cuts.push(Cut(0..bounds[first + 1], "", bounds[second]..bounds[last]));
            let widths = [(1, 1), (2, 1), (1, 2), (2, 2), (3, 4)];
            for (left, right) in widths.into_iter().take(if last <= FEW / 3 { 5 } else { 1 }) {
                if first + left < second && second + right <= last {
                    let later = bounds[second]..bounds[second + right];
                    cuts.push(Cut(bounds[first]..bounds[first + left], "", later));
                }
            }
        }
    }
    cuts
}

fn brackets(text: &Text) -> Vec<Cut> {
    let bytes = &text.bytes;
    let mut cuts = Vec::new();
    for Range { start, end } in (0..bytes.len()).filter_map(|at| bracket_from(bytes, at)) {
        let name = token_at(bytes, start.saturating_sub(1)).start;
        cuts.extend([
            Cut(0..start, "", end..bytes.len()),
            Cut(0..start + 1, "", end - 1..bytes.len()),
            cut(start..end, ""),
            cut(start + 1..end - 1, ""),
            cut(start..end, "0"),
            Cut(name..start + 1, "", end - 1..end),
            Cut(start..start + 1, "", end - 1..end),
        ]);
    }
    cuts
}

fn simpler_chars(text: &Text) -> Vec<Cut> {
    let mut cuts = Vec::new();
    for char in chars(text).windows(2) {
        let fillings: &[_] = match text.bytes[char[0]] {
            _ if !text.is_utf8 => &["\0", "\x01"],
            b'0'..=b'9' => &["0", "1"],
            b'A'..=b'Z' => &["a", "A"],
            0x80.. => &["a", " ", "é"],
            _ => &["a", "0", " "],
        };
        cuts.extend(fillings.iter().map(|with| cut(char[0]..char[1], with)));
    }
    cuts
}

type Stage = fn(&Text) -> Vec<Cut>;

const QUICK: [Stage; 3] = [
    |text| halves(&bounds(text.bytes.len(), &|at| line_at(&text.bytes, at))),
    |text| halves(&tokens(text)),
    brackets,
];

const THOROUGH: [Stage; 6] = [
    |text| runs(&tokens(text), &[""]),
    |text| halves(&chars(text)),
    |text| runs(&tokens(text), &["a", "0", "1", " "]),
    |text| pairs(&tokens(text)),
    |text| runs(&chars(text), &[""]),
    simpler_chars,
];

fn is_text(choice: &Choice) -> bool {
    matches!(choice, Choice::Text(_))
}

/// Replaces `word` wherever it is a token.
fn renamed(text: &Text, word: &[u8], name: &str) -> Text {
    let mut bytes = Vec::new();
    for token in tokens(text).windows(2) {
        let token = &text.bytes[token[0]..token[1]];
        bytes.extend_from_slice(if token == word {
            name.as_bytes()
        } else {
            token
        });
    }
    Text::new(bytes, text.is_utf8)
}

impl Passes {
    fn text(&self, path: &Path) -> Option<Text> {
        match self.best().at(path) {
            Choice::Text(text) => Some(text.clone()),
            _ => None,
        }
    }

    /// Every text gets the quick stages before any gets the thorough ones.
    pub(super) async fn shrink_texts(&self) {
        for stages in [&QUICK[..], &THOROUGH] {
            for path in self.paths(is_text) {
                for stage in stages {
                    self.cut_text(&path, *stage).await;
                }
            }
        }
        self.rename_words().await;
    }

    async fn cut_text(&self, path: &Path, stage: Stage) {
        // After a gain, the cuts that failed are not all tried again: that is the next round's job.
        let mut next = 0;
        'shorter: while let Some(text) = self.text(path) {
            let bytes = &text.bytes;
            for Cut(first, filling, second) in stage(&text).into_iter().skip(next) {
                let between = &bytes[first.end..second.start];
                let kept = [
                    &bytes[..first.start],
                    filling.as_bytes(),
                    between,
                    &bytes[second.end..],
                ];
                let smaller = Choice::Text(Text::new(kept.concat(), text.is_utf8));
                if super::compare(&smaller, self.best().at(path)).is_lt()
                    && self
                        .attempt(|record| record.edit(path, |text| *text = smaller))
                        .await
                {
                    continue 'shorter;
                }
                next += 1;
            }
            return;
        }
    }

    /// A name that is declared and used, or that two texts share, can only change everywhere.
    async fn rename_words(&self) {
        for path in self.paths(is_text) {
            let Some(text) = self.text(&path) else {
                continue;
            };
            for token in tokens(&text).windows(2).take(4 * FEW) {
                let word = &text.bytes[token[0]..token[1]];
                let names: &[_] = match class_of(word[0]) {
                    Class::Word => &["", "a", "b"],
                    Class::Number => &["", "0", "1"],
                    _ => &[""],
                };
                for name in names {
                    let mut rename = |choice: &mut Choice| {
                        if let Choice::Text(text) = choice {
                            *text = renamed(text, word, name);
                        }
                    };
                    if self.attempt(|record| record.walk_mut(&mut rename)).await {
                        break;
                    }
                }
            }
        }
    }
}
