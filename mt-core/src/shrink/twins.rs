//! Shrinks equal parts as one, for a failure that needs them to stay equal.

use std::collections::BTreeMap;

use mt_options::StableHasher;

use super::order::size;
use super::{Passes, Path};
use crate::choice::Choice;

/// About the most sets of equal parts that are tried in a round.
const MOST_SETS: usize = 4;

impl Passes {
    pub(super) async fn change_twins(&self) {
        for twins in self.sets_of_twins() {
            let before = self.gains.get();
            self.twins.replace(twins);
            // An edit that touches none of them has been tried, and is not proposed again.
            self.remove_parts().await;
            self.shrink_texts().await;
            self.lower_values().await;
            self.change_variants().await;
            self.exchange_subtrees().await;
            self.twins.take();
            if self.gains.get() > before {
                return;
            }
        }
    }

    /// The largest first. Parts that hold only numbers are left to the passes for those.
    fn sets_of_twins(&self) -> Vec<Vec<Path>> {
        let best = self.best();
        let is_nested =
            |choice: &Choice| choice.items().iter().any(|item| !item.items().is_empty());
        let is_labelled = |choice: &Choice| matches!(choice, Choice::Group { label, items } if *label != 0 && items.len() > 1);
        let mut sets = BTreeMap::<_, Vec<Path>>::new();
        for path in self.paths(|choice| is_nested(choice) || is_labelled(choice)) {
            let part = best.at(&path);
            let key = (size(part), StableHasher::of_value(part));
            sets.entry(key).or_default().push(path);
        }
        let mut found: Vec<Vec<Path>> = Vec::new();
        for set in sets.into_values().rev().filter(|set| set.len() > 1) {
            let is_inside =
                |path: &Path| found.iter().flatten().any(|outer| path.starts_with(outer));
            if found.len() < MOST_SETS && !set.iter().all(is_inside) {
                // Of three or more, only two may need to be equal.
                let pair = (set.len() > 2).then(|| set[set.len() - 2..].to_vec());
                found.push(set);
                found.extend(pair);
            }
        }
        found
    }

    /// If just one of the twins differs from what it is in the best record, so do the others.
    pub(super) fn mirror(&self, record: &mut Choice) {
        let best = self.best();
        let twins = self.twins.borrow();
        let mut edited = twins.iter().filter(|path| record.at(path) != best.at(path));
        let (Some(path), None) = (edited.next(), edited.next()) else {
            return;
        };
        let part = record.at(path).clone();
        for twin in twins.iter().filter(|twin| best.at(twin) == best.at(path)) {
            record.edit(twin, |other| *other = part.clone());
        }
    }
}
