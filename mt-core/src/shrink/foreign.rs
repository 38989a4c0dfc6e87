//! Passes for a proptest strategy that is not ours: first its random words, then its own tree.

use super::{Passes, Path};
use crate::choice::{Choice, Feed, Opaque, Patch, Rng};

/// How often a lower word is tried, each time with other words after it.
const REFILLS: u64 = 3;

impl Passes {
    fn opaque(&self, path: &Path) -> Option<Opaque> {
        match self.best().at(path) {
            Choice::Opaque(opaque) => Some(opaque.clone()),
            _ => None,
        }
    }

    async fn attempt_opaque(&self, twins: &[Path], opaque: Opaque) -> bool {
        self.attempt(|record| {
            twins
                .iter()
                .for_each(|path| record.edit(path, |old| *old = Choice::Opaque(opaque.clone())))
        })
        .await
    }

    pub(super) async fn lower_foreign(&self, twins: &[Path]) {
        // Steps belong to the tree of the words that they were taken on.
        if self
            .opaque(&twins[0])
            .is_some_and(|opaque| opaque.steps.is_empty())
        {
            for position in 0..4 {
                self.lower_word(twins, position).await;
            }
        }
        self.walk_tree(twins).await;
    }

    /// The first words choose sizes and variants, which a strategy's own tree shrinks badly.
    async fn lower_word(&self, twins: &[Path], position: usize) {
        let Some(Opaque { feed, .. }) = self.opaque(&twins[0]) else {
            return;
        };
        let lower_words = [1, 1 << 28, 1 << 29, 1 << 30, 1 << 31];
        for word in lower_words
            .into_iter()
            .filter(|word| *word < feed.first_words[position])
        {
            for refill in 0..REFILLS {
                let mut first_words = feed.first_words;
                first_words[position] = word;
                if refill > 0 {
                    let mut rng = Rng::from_state(u64::from(word) + refill);
                    first_words[position + 1..].fill_with(|| rng.bits() as u32);
                }
                if self
                    .attempt_opaque(
                        twins,
                        Opaque {
                            feed: Feed { first_words },
                            ..Opaque::default()
                        },
                    )
                    .await
                {
                    return;
                }
            }
        }
    }

    /// Lowers floats by way of the words that they are made from.
    pub(super) async fn patch_foreign(&self) {
        for path in
            self.paths(|choice| matches!(choice, Choice::Opaque(opaque) if opaque.patchable > 0))
        {
            let mut position = 0;
            while self
                .opaque(&path)
                .is_some_and(|opaque| position < opaque.patchable)
            {
                // A tiny step shows whether a float depends on these words, and in which direction.
                for (bit, sign) in [(20, -1), (20, 1), (44, -1), (44, 1)] {
                    if self.shift_words(&path, position, sign << bit).await {
                        self.shift_far(&path, position, sign).await;
                        break;
                    }
                }
                position += 1;
            }
        }
    }

    async fn shift_far(&self, path: &Path, position: usize, sign: i128) {
        for bit in (0..64).rev() {
            self.shift_words(path, position, sign << bit).await;
        }
    }

    async fn shift_words(&self, path: &Path, position: usize, change: i128) -> bool {
        let Some(mut opaque) = self.opaque(path) else {
            return false;
        };
        let words = opaque.feed.patched(&opaque.patches, position + 2);
        let pair = i128::from(words[position + 1]) << 32 | i128::from(words[position]);
        let Ok(words) = u64::try_from(pair + change) else {
            return false;
        };
        opaque.patches.retain(|patch| patch.position != position);
        opaque.patches.push(Patch { position, words });
        self.attempt_opaque(std::slice::from_ref(path), opaque)
            .await
    }

    /// Walks the strategy's own tree, as proptest would, in all of `twins` at once.
    async fn walk_tree(&self, twins: &[Path]) {
        let longest_retreat = if twins.len() > 1 { 8 } else { 130 };
        'simpler: while let Some(mut opaque) = self.opaque(&twins[0]).filter(|opaque| opaque.open) {
            opaque.steps.push(true);
            for _ in 0..longest_retreat {
                if self.attempt_opaque(twins, opaque.clone()).await {
                    continue 'simpler;
                }
                opaque.steps.push(false);
            }
            break;
        }
    }
}
