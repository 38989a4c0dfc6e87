//! A pass for a place in a tree, whose number falls when parts before it go.

use super::order::size;
use super::structure::simplest;
use super::{Passes, Path};
use crate::choice::{Choice, Role};

const MAX_SITES: usize = 3;
const MAX_SHIFT: usize = 12;
const MAX_PROMOTED: usize = 4;

/// The ways to make `part` smaller in one step.
fn reductions(part: &Choice) -> Vec<Choice> {
    let mut reduced = vec![part.clone()];
    simplest(&mut reduced[0]);
    match part {
        Choice::List { items, min } if items.len() > *min => {
            reduced.extend((0..items.len()).map(|gone| {
                let mut shorter = part.clone();
                shorter.edit_items(&[], |items| drop(items.remove(gone)));
                shorter
            }));
        }
        Choice::Group { label, .. } => {
            let mut taken: Vec<Path> = Vec::new();
            part.walk(&mut Vec::new(), &mut |path, inner| {
                let is_alike =
                    matches!(inner, Choice::Group { label: other, .. } if other == label);
                let is_outermost = || !taken.iter().any(|outer| path.starts_with(outer));
                if is_alike && !path.is_empty() && is_outermost() {
                    taken.push(path.to_vec());
                }
            });
            let promoted = taken.iter().take(MAX_PROMOTED);
            reduced.extend(promoted.map(|path| part.at(path).clone()));
        }
        _ => {}
    }
    reduced.retain(|smaller| smaller != part);
    reduced
}

impl Passes {
    /// Makes a part smaller and lowers a site, both at once.
    pub(super) async fn remove_before_sites(&self) {
        let sites = self.paths(
            |choice| matches!(choice, Choice::Int(int) if int.role == Role::Site && int.value > 0),
        );
        for site in sites.iter().take(MAX_SITES) {
            let parts = self.paths(|choice| {
                matches!(
                    choice,
                    Choice::List { .. } | Choice::Group { label: 1.., .. }
                )
            });
            for part in parts.iter().filter(|part| !site.starts_with(part)) {
                self.remove_before(site, part).await;
            }
        }
    }

    async fn remove_before(&self, site: &Path, part: &Path) {
        let best = self.best();
        let Some(place) = self.int(site).map(|int| int.value) else {
            return;
        };
        let most = place.min(size(best.at(part)).min(MAX_SHIFT) as i128);
        for smaller in reductions(best.at(part)) {
            for shift in 1..=most {
                let both = |record: &mut Choice| {
                    record.edit(part, |whole| *whole = smaller.clone());
                    record.set_int(site, place - shift);
                };
                if self.attempt(both).await {
                    return;
                }
            }
        }
    }
}
