//! Fresh texts, a few edits away from an example.

use super::turn;
use crate::case::{Case, reuse};
use crate::choice::text::line_at;
use crate::choice::{Choice, Rng, Text};
use crate::generate::Leaf;
use crate::mutate::{EDITS, Edit, Editor};

/// The longest run in a fresh case. Mutants get longer ones as the run goes on.
const LONGEST_RUN: usize = 260;

/// Of a longer example, most cases take only some lines, which run and shrink faster.
const LONG_EXAMPLE: usize = 2_000;

/// The examples, of which there is at least one.
pub(super) struct Texts(pub Vec<Text>);

fn edge_value(rng: &mut Rng) -> Vec<u8> {
    match rng.below(4) {
        0 => i64::random(rng).to_string(),
        1 => char::random(rng).to_string(),
        _ => String::random(&mut Rng::for_case(rng.bits(), 1)),
    }
    .into_bytes()
}

pub(super) fn edit(text: &mut Vec<u8>, kind: Edit, donor: &[u8], is_utf8: bool, rng: &mut Rng) {
    let editor = Editor {
        donor,
        word: &edge_value,
        is_utf8,
        longest: LONGEST_RUN,
    };
    editor.apply(kind, text, rng);
}

impl Texts {
    pub(super) fn build(&self, case: &Case) -> Text {
        let turn = turn(case, self.0.len()).map(|turn| &self.0[turn]);
        let earlier = reuse::last_text(&case.chooser);
        let text = case.chooser.choose(
            |rng, nudge| match turn {
                Some(example) => example.clone(),
                None => self.random(rng, nudge, earlier),
            },
            |choice| match turn {
                Some(example) => example.clone(),
                None => Text::read(choice, self.0[0].is_utf8),
            },
            |text| Choice::Text(text.clone()),
        );
        reuse::keep_text(&case.chooser, &text);
        text
    }

    fn example(&self, rng: &mut Rng) -> &[u8] {
        let example: &[u8] = &self.0[rng.below(self.0.len())].bytes;
        if example.len() <= LONG_EXAMPLE || rng.one_in(4) {
            return example;
        }
        let first = line_at(example, rng.below(example.len()));
        let last = (first.start + rng.below(LONG_EXAMPLE)).min(example.len() - 1);
        &example[first.start..line_at(example, last).end]
    }

    /// `earlier` is another text of the same case.
    fn random(&self, rng: &mut Rng, nudge: bool, earlier: Option<Text>) -> Text {
        let is_utf8 = self.0[0].is_utf8;
        let mut text = self.example(rng).to_vec();
        // An example as it is still makes a new case beside another input.
        for _ in 0..rng.pick(&[0, 1, 1, 1, 1, 1, 2, 2, 3, 4]) + usize::from(nudge) {
            let donor = self.example(rng);
            edit(&mut text, rng.pick(&EDITS), donor, is_utf8, rng);
        }
        if let Some(earlier) = earlier.filter(|_| rng.one_in(2)) {
            let kind = rng.pick(&[Edit::Exchange, Edit::Exchange, Edit::Insert, Edit::Nest]);
            edit(&mut text, kind, &earlier.bytes, is_utf8, rng);
        }
        Text::new(text, is_utf8)
    }
}
