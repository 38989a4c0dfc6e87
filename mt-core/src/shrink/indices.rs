//! Passes for values with numbered places, such as the nodes of a graph.

use super::structure::FEW;
use super::{Passes, Path};
use crate::choice::{Choice, Role};

fn has_role(choice: &Choice, role: Role) -> bool {
    matches!(choice, Choice::Int(int) if int.role == role)
}

/// Renumbers the indices that point into the value whose count is at `count`: its own, and
/// those that belong to no other counted value. List elements whose index is dropped go too.
fn renumber(
    choice: &mut Choice,
    path: &mut Path,
    count: &[usize],
    map: &dyn Fn(i128) -> Option<i128>,
) {
    if has_role(choice.item(0), Role::Count) && count[..count.len() - 1] != path[..] {
        return;
    }
    let dropped =
        |part: &Choice| has_role(part, Role::Index) && map(part.as_int(0, i128::MAX)).is_none();
    match choice {
        Choice::Int(int) if int.role == Role::Index => int.value = map(int.value).unwrap_or(0),
        Choice::List { items, .. } => items.retain(|item| !item.items().iter().any(dropped)),
        _ => {}
    }
    for (index, item) in choice.items_mut().into_iter().flatten().enumerate() {
        path.push(index);
        renumber(item, path, count, map);
        path.pop();
    }
}

impl Passes {
    async fn renumbered(
        &self,
        count: &Path,
        fewer: i128,
        map: &dyn Fn(i128) -> Option<i128>,
    ) -> bool {
        let Some(int) = self.int(count).filter(|int| int.value - fewer >= int.low) else {
            return false;
        };
        self.attempt(|record| {
            renumber(record, &mut Vec::new(), count, map);
            record.set_int(count, int.value - fewer);
        })
        .await
    }

    pub(super) async fn remove_places(&self, count: &Path) {
        for gone in (0..self.int(count).map_or(0, |int| int.value)).rev() {
            self.renumbered(count, 1, &|index| {
                (index != gone).then_some(index - i128::from(index > gone))
            })
            .await;
        }
    }

    pub(super) async fn merge_and_swap_places(&self, count: &Path) {
        let places = self.int(count).map_or(0, |int| int.value).min(FEW as i128);
        for (low, high) in (1..places)
            .rev()
            .flat_map(|high| (0..high).map(move |low| (low, high)))
        {
            let merged = |index| {
                Some(if index == high {
                    low
                } else {
                    index - i128::from(index > high)
                })
            };
            let swapped = |index| {
                Some(if index == high {
                    low
                } else if index == low {
                    high
                } else {
                    index
                })
            };
            let _ = self.renumbered(count, 1, &merged).await
                || self.renumbered(count, 0, &swapped).await;
        }
    }
}
