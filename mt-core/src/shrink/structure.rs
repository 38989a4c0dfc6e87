//! Passes that remove and move whole parts of a record.

use std::ops::Range;

use super::order::{compare, size};
use super::{DRAWS, INPUTS, Passes, Path};
use crate::choice::{Choice, NOTHING, Role};
use crate::sorting::sorted_positions;

/// Passes that try every pair of parts leave larger records alone.
pub(super) const FEW: usize = 24;

fn is_list(choice: &Choice) -> bool {
    matches!(choice, Choice::List { .. })
}

fn is_ranks(choice: &Choice) -> bool {
    matches!(choice.item(0), Choice::Int(int) if int.role == Role::Rank)
}

fn remove(items: &mut Vec<Choice>, range: &Range<usize>) {
    if range.end <= items.len() {
        items.drain(range.clone());
    }
}

/// Removes `range` from the lists at `paths`, and keeps in step what was sized by them: other
/// lists of that fixed length, and positions in them.
fn remove_in_step(record: &mut Choice, paths: &[Path], range: &Range<usize>) {
    let len = record.at(&paths[0]).items().len();
    let fixed = matches!(record.at(&paths[0]), Choice::List { min, .. } if *min == len);
    paths
        .iter()
        .for_each(|path| record.edit_items(path, |items| remove(items, range)));
    record.walk_mut(&mut |choice| {
        let follows = fixed || is_ranks(choice);
        match choice {
            Choice::List { items, min } if follows && *min == len && items.len() == len => {
                remove(items, range)
            }
            Choice::Int(int)
                if int.role == Role::Number
                    && len > 2
                    && (0..=1).contains(&(len as i128).saturating_sub(int.high)) =>
            {
                int.value -= int
                    .value
                    .saturating_sub(range.start as i128)
                    .clamp(0, range.len() as i128);
            }
            _ => {}
        }
    });
}

pub(super) fn simplest(choice: &mut Choice) {
    choice.walk_mut(&mut |choice| match choice {
        Choice::Int(int) => int.value = int.origin(),
        Choice::Float(float) => float.value = 0f64.clamp(float.low, float.high),
        Choice::List { items, min } => items.truncate(*min),
        _ => {}
    });
}

/// Reorders the list at `path`, and with it the ranks of any shuffle of it.
pub(super) fn reorder(record: &mut Choice, path: &[usize], order: &[usize]) {
    let apply = |items: &mut Vec<Choice>| {
        if items.len() == order.len() {
            *items = order.iter().map(|&from| items[from].clone()).collect();
        }
    };
    if !is_ranks(record.at(path)) {
        record.walk_mut(&mut |choice| {
            if is_ranks(choice) {
                choice.items_mut().map(apply);
            }
        });
    }
    record.edit_items(path, apply);
}

pub(super) fn sort(record: &mut Choice, path: &[usize]) {
    let items = record.at(path).items();
    let order = sorted_positions(items.len(), &|a, b| compare(&items[a], &items[b]));
    reorder(record, path, &order);
}

impl Passes {
    /// From the root down, so that no time goes into a part that can go altogether.
    pub(super) async fn remove_parts(&self) {
        let mut pending: std::collections::VecDeque<Path> = [vec![INPUTS], vec![DRAWS]].into();
        while let Some(path) = pending.pop_front() {
            match self.best().at(&path) {
                list @ Choice::List { .. } if !is_ranks(list) => self.shorten(&path).await,
                Choice::Group { label, .. } if *label != 0 => self.promote(&path, *label).await,
                Choice::Int(int) if int.role == Role::Count => self.remove_places(&path).await,
                _ => {}
            }
            let best = self.best();
            let worth_a_visit = |(_, item): &(usize, &Choice)| !matches!(item, Choice::Int(int) if int.role != Role::Count);
            let items = best
                .at(&path)
                .items()
                .iter()
                .enumerate()
                .filter(worth_a_visit);
            pending.extend(items.map(|(index, _)| [&path[..], &[index]].concat()));
        }
    }

    async fn shorten(&self, path: &Path) {
        let len = || self.best().at(path).items().len();
        let mut chunk = len();
        while chunk > 0 {
            let mut end = len();
            while end > 0 {
                let start = end.saturating_sub(chunk);
                self.remove_range(path, start..end).await;
                end = start.min(len());
            }
            chunk = if chunk == 1 {
                0
            } else {
                chunk.min(len()).div_ceil(2)
            };
        }
    }

    async fn remove_range(&self, path: &Path, range: Range<usize>) -> bool {
        let best = self.best();
        let list @ Choice::List { items, min } = best.at(path) else {
            return false;
        };
        let alone = std::slice::from_ref(path);
        let left = items.len() - range.len();
        if left < *min {
            // The length may be an earlier choice.
            let is_length = |choice: &Choice| matches!(choice, Choice::Int(int) if int.value == *min as i128 && int.low <= left as i128 && int.role == Role::Number);
            for length in self
                .paths(is_length)
                .iter()
                .filter(|length| *length < path)
                .take(2)
            {
                let shorter = |record: &mut Choice| {
                    remove_in_step(record, alone, &range);
                    record.set_int(length, left as i128);
                };
                if self.attempt(shorter).await {
                    return true;
                }
            }
            return false;
        }
        let twins = self.paths(|other| other == list);
        (twins.len() > 1
            && self
                .attempt(|record| remove_in_step(record, &twins, &range))
                .await)
            || self
                .attempt(|record| remove_in_step(record, alone, &range))
                .await
            || self
                .attempt(|record| record.edit_items(path, |items| remove(items, &range)))
                .await
    }

    pub(super) async fn rearrange(&self) {
        for path in self.paths(|choice| is_list(choice) && is_list(choice.item(1))) {
            for index in (1..self.best().at(&path).items().len()).rev() {
                let join = |items: &mut Vec<Choice>| {
                    if index < items.len() {
                        let tail = items.remove(index).into_items();
                        items[index - 1]
                            .items_mut()
                            .into_iter()
                            .for_each(|head| head.extend(tail.clone()));
                    }
                };
                self.attempt(|record| record.edit_items(&path, join)).await;
            }
        }
        for path in [vec![INPUTS]]
            .into_iter()
            .chain(self.paths(|choice| choice.items().len() > 1))
        {
            let len = self.best().at(&path).items().len();
            if !self.attempt(|record| sort(record, &path)).await && len <= FEW {
                for (a, b) in (0..len).flat_map(|a| (a + 1..len).map(move |b| (a, b))) {
                    let best = self.best();
                    if compare(best.at(&path).item(b), best.at(&path).item(a)).is_lt() {
                        let mut order = Vec::from_iter(0..len);
                        order.swap(a, b);
                        self.attempt(|record| reorder(record, &path, &order)).await;
                    }
                }
            }
        }
        for count in
            self.paths(|choice| matches!(choice, Choice::Int(int) if int.role == Role::Count))
        {
            self.merge_and_swap_places(&count).await;
        }
    }

    /// Removals that work only together with a second change.
    pub(super) async fn remove_with_adjustments(&self) {
        if size(&self.best()) > 8 * FEW {
            return;
        }
        let lists = self.paths(|choice| is_list(choice) && !is_ranks(choice));
        for path in &lists {
            for index in (0..self.best().at(path).items().len()).rev() {
                // Later positions may be what the elements refer to.
                let renumber = |choice: &mut Choice| match choice {
                    Choice::Int(int) if int.role == Role::Number && int.value > index as i128 => {
                        int.value -= 1
                    }
                    _ => {}
                };
                let without = |record: &mut Choice, range| {
                    record.edit_items(path, |items| remove(items, &range))
                };
                let _ = self
                    .attempt(|record| {
                        without(record, index..index + 1);
                        record.walk_mut(&mut { renumber })
                    })
                    .await
                    || self
                        .attempt(|record| without(record, index..index + 2))
                        .await;
                for other in lists
                    .iter()
                    .filter(|other| *other > path && !other.starts_with(path))
                    .take(4)
                {
                    let best = self.best();
                    let same = best
                        .at(other)
                        .items()
                        .iter()
                        .position(|item| item == best.at(path).item(index));
                    for second in same.into_iter().chain([index]) {
                        let both = |record: &mut Choice| {
                            record.edit_items(other, |items| remove(items, &(second..second + 1)));
                            without(record, index..index + 1);
                        };
                        self.attempt(both).await;
                    }
                }
            }
        }
        // Draws in a row: one can go if the count before it goes down.
        for path in [vec![DRAWS]].into_iter().chain(
            self.paths(|choice| matches!(choice, Choice::Group { label, .. } if *label != 0)),
        ) {
            for index in (0..self.best().at(&path).items().len()).rev() {
                let first = [&path[..], &[0]].concat();
                for (width, lower) in [(1, 0), (1, 1), (2, 0), (2, 1)] {
                    let count = self.int(&first).filter(|_| index > 0);
                    let shorter = |record: &mut Choice| {
                        record.edit_items(&path, |items| remove(items, &(index..index + width)));
                        count.into_iter().for_each(|count| {
                            record.set_int(&first, count.value.saturating_sub(lower))
                        });
                    };
                    self.attempt(shorter).await;
                }
                let item = [&path[..], &[index]].concat();
                self.attempt(|record| record.edit(&item, |item| *item = NOTHING.clone()))
                    .await;
            }
        }
    }
}
