//! Texts that match a regex which is known only once the case runs.

use regex_syntax::hir::{Class, Hir, HirKind, Look};

use super::{Gen, char_in, recipe};
use crate::case::{Case, discard};
use crate::choice::Rng;

/// How many texts are tried for one that meets the pattern's anchors and word boundaries.
const TRIES: usize = 16;

/// A text ends after so many parts, where its pattern allows that, and is given up at the second.
const ENOUGH_PARTS: usize = 200;
const MOST_PARTS: usize = 20_000;

/// Texts that `pattern` matches from start to end, in the syntax of the regex crate.
///
/// This is for a pattern that is itself an input, which a text drawn apart would rarely match. The
/// case is discarded if the pattern is invalid, or if no text for it is found.
///
/// ```
/// use metamorphic::generate::{matching, one_of};
///
/// let relations = metamorphic::suite! {
///     for pattern in one_of(["^a+$", r"\ba[bc]\b"]), text in matching(&pattern) { text.starts_with('a') }
/// };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
pub fn matching(pattern: &str) -> Gen<String> {
    let pattern = regex_syntax::parse(pattern).ok();
    recipe(move |case| {
        let Some(pattern) = &pattern else {
            discard("`matching`, whose pattern is no regex");
        };
        let mut found = None;
        case.chooser.retried(TRIES, &mut |_| {
            let mut text = Match::default();
            text.extend(case, pattern);
            let holds = |&(look, at): &(Look, usize)| holds(look, text.text.split_at(at));
            found = text.looks.iter().all(holds).then_some(text.text.clone());
            found.is_some()
        });
        found.unwrap_or_else(|| discard("`matching`, which met no text with the pattern's anchors"))
    })
}

#[derive(Default)]
struct Match {
    text: String,
    /// The assertions that were passed, each with its place.
    looks: Vec<(Look, usize)>,
    parts: usize,
}

impl Match {
    fn extend(&mut self, case: &Case, pattern: &Hir) {
        self.parts += 1;
        if self.parts > MOST_PARTS {
            discard("`matching`, whose pattern needs too long a text");
        }
        let chooser = &case.chooser;
        match pattern.kind() {
            HirKind::Empty => {}
            HirKind::Literal(bytes) => self.text += &String::from_utf8_lossy(&bytes.0),
            HirKind::Class(class) => {
                let ranges: Vec<_> = match class {
                    Class::Unicode(all) => all.iter().map(|r| (r.start(), r.end())).collect(),
                    Class::Bytes(all) => all
                        .iter()
                        .map(|r| (r.start().into(), r.end().into()))
                        .collect(),
                };
                if ranges.is_empty() {
                    discard("`matching`, whose pattern has an empty class");
                }
                self.text.push(char_in(case, &ranges));
            }
            HirKind::Look(look) => self.looks.push((*look, self.text.len())),
            HirKind::Capture(group) => self.extend(case, &group.sub),
            HirKind::Concat(parts) => parts.iter().for_each(|part| self.extend(case, part)),
            HirKind::Alternation(all) => chooser.group(0, || {
                let one = chooser.variant(all.len(), &|rng| rng.below(all.len()));
                self.extend(case, &all[one]);
            }),
            HirKind::Repetition(repetition) => {
                let min = repetition.min as usize;
                let max = repetition.max.map_or(usize::MAX, |max| max as usize);
                chooser.list(min, max, |given| {
                    let more = |rng: &mut Rng| match self.parts < ENOUGH_PARTS {
                        true => rng.pick(&[0, 0, 1, 1, 1, 2, 2, 3, 9]),
                        false => 0,
                    };
                    for _ in 0..given.unwrap_or_else(|| (min + chooser.random(more)).min(max)) {
                        chooser.group(0, || self.extend(case, &repetition.sub));
                    }
                });
            }
        }
    }
}

fn holds(look: Look, (before, after): (&str, &str)) -> bool {
    use Look::*;
    let (last, next) = (before.chars().next_back(), after.chars().next());
    let is_ascii = matches!(
        look,
        WordAscii
            | WordAsciiNegate
            | WordStartAscii
            | WordEndAscii
            | WordStartHalfAscii
            | WordEndHalfAscii
    );
    let is_word =
        |char: char| (char.is_ascii() || !is_ascii) && regex_syntax::is_word_character(char);
    let (ends_word, starts_word) = (last.is_some_and(is_word), next.is_some_and(is_word));
    let splits_crlf = (last, next) == (Some('\r'), Some('\n'));
    match look {
        Start => last.is_none(),
        End => next.is_none(),
        StartLF => matches!(last, None | Some('\n')),
        EndLF => matches!(next, None | Some('\n')),
        StartCRLF => matches!(last, None | Some('\n' | '\r')) && !splits_crlf,
        EndCRLF => matches!(next, None | Some('\n' | '\r')) && !splits_crlf,
        WordAscii | WordUnicode => ends_word != starts_word,
        WordAsciiNegate | WordUnicodeNegate => ends_word == starts_word,
        WordStartAscii | WordStartUnicode => !ends_word && starts_word,
        WordEndAscii | WordEndUnicode => ends_word && !starts_word,
        WordStartHalfAscii | WordStartHalfUnicode => !ends_word,
        WordEndHalfAscii | WordEndHalfUnicode => !starts_word,
    }
}
