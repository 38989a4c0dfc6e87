//! Passes for recursive values.

use super::structure::simplest;
use super::{Passes, Path};
use crate::choice::Choice;

/// The most parts that are tried in each other's places.
const MAX_EXCHANGED: usize = 12;

/// A value of a recursive generator, and not of a foreign strategy.
fn is_part(choice: &Choice) -> bool {
    matches!(choice, Choice::Group { label, .. } if *label != 0)
        && !matches!(choice.item(0), Choice::Opaque(_))
}

impl Passes {
    /// Replaces a recursive value with the simplest one, or with one of its own parts.
    pub(super) async fn promote(&self, path: &Path, label: u64) {
        if self.best().at(path).is_opaque()
            || !self.attempt(|record| record.edit(path, simplest)).await
        {
            'smaller: loop {
                let best = self.best();
                let same_kind =
                    self.paths(|choice| matches!(choice, Choice::Group { label: other, .. } if *other == label));
                let parts = Vec::from_iter(
                    same_kind
                        .iter()
                        .filter(|part| part.len() > path.len() && part.starts_with(path)),
                );
                let parts = crate::sorting::sorted(parts, |a, b| a.len().cmp(&b.len()));
                for part in parts.into_iter().take(6) {
                    if self
                        .attempt(|record| record.edit(path, |whole| *whole = best.at(part).clone()))
                        .await
                    {
                        continue 'smaller;
                    }
                }
                break;
            }
        }
    }

    /// Tries other variants with the same parts, since a later one may need fewer of them.
    pub(super) async fn change_variants(&self) {
        let parts = self.paths(is_part);
        for path in parts.iter().filter(|_| parts.len() <= 2 * MAX_EXCHANGED) {
            let variant = [&path[..], &[0]].concat();
            let Some(int) = self
                .int(&variant)
                .filter(|int| int.low == 0 && int.high < 16)
            else {
                continue;
            };
            let fields = self.best().at(path).items().len() - 1;
            let others = (0..=int.high).filter(|other| *other != int.value);
            for (other, dropped) in
                others.flat_map(|other| (0..fields.min(3)).map(move |n| (other, n)))
            {
                let change = |record: &mut Choice| {
                    record.set_int(&variant, other);
                    record.edit_items(path, |items| drop(items.drain(1..1 + dropped)));
                };
                if self.attempt(change).await {
                    break;
                }
            }
        }
    }

    /// Lets two or three parts of one kind trade places, which reshapes a tree.
    pub(super) async fn exchange_subtrees(&self) {
        let parts = self.paths(is_part);
        let best = self.best();
        let label = |path: &Path| {
            if let Choice::Group { label, .. } = best.at(path) {
                *label
            } else {
                0
            }
        };
        let can_trade =
            |a: &Path, b: &Path| label(a) == label(b) && !a.starts_with(b) && !b.starts_with(a);
        for first in parts.iter().filter(|_| parts.len() <= MAX_EXCHANGED) {
            let later = Vec::from_iter(
                parts
                    .iter()
                    .filter(|other| *other > first && can_trade(first, other)),
            );
            for &second in later
                .iter()
                .filter(|second| super::compare(best.at(second), best.at(first)).is_lt())
            {
                for &third in later
                    .iter()
                    .filter(|third| **third == second || can_trade(second, third))
                {
                    let rotate = |record: &mut Choice| {
                        for (place, from) in [(first, second), (second, third), (third, first)] {
                            record.edit(place, |part| *part = best.at(from).clone());
                        }
                    };
                    if self.attempt(rotate).await {
                        return;
                    }
                }
            }
        }
    }
}
