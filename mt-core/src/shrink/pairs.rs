//! Passes for numbers that can only move together.

use super::integers::between;
use super::structure::{FEW, sort};
use super::{Passes, Path};
use crate::choice::{Choice, Int, Role};

fn is_number(choice: &Choice) -> bool {
    matches!(choice, Choice::Int(int) if matches!(int.role, Role::Number | Role::Char))
}

/// `int` moved by `change`, wrapping around its range as a sum in its type would.
fn wrapped(int: &Int, change: i128) -> i128 {
    let count = int
        .high
        .checked_sub(int.low)
        .and_then(|span| span.checked_add(1));
    let moved = int.value.wrapping_add(change);
    count.map_or(moved, |count| {
        int.low + moved.wrapping_sub(int.low).rem_euclid(count)
    })
}

impl Passes {
    pub(super) async fn change_pairs(&self) {
        let numbers = self.paths(is_number);
        // Numbers with the same limit are taken to be of one kind.
        let mut kinds = std::collections::BTreeMap::<_, Vec<Path>>::new();
        numbers.iter().for_each(|path| {
            kinds
                .entry(self.int(path).map(|int| int.high))
                .or_default()
                .push(path.clone())
        });
        for kind in kinds.values().filter(|kind| kind.len() > 2) {
            self.shift_all(kind).await;
        }
        for (position, first) in numbers.iter().enumerate().take(4 * FEW) {
            for second in
                numbers[position + 1..]
                    .iter()
                    .take(if numbers.len() > FEW { 2 } else { 8 })
            {
                // Keeping their sum, then keeping their difference.
                self.move_together(first, second, -1).await;
                self.move_together(first, second, 1).await;
            }
        }
    }

    /// Moves `first` towards its origin, and `second` by as much times `direction`.
    async fn move_together(&self, first: &Path, second: &Path, direction: i128) {
        let (Some(a), Some(b)) = (self.int(first), self.int(second)) else {
            return;
        };
        let offset = a.value - a.origin();
        if offset == 0 || offset == i128::MIN || a.role != b.role {
            return;
        }
        let leaving = async |distance: u128| {
            let change = distance as i128 * offset.signum() - offset;
            let both = |record: &mut Choice| {
                record.set_int(first, a.value + change);
                record.set_int(second, wrapped(&b, change * direction));
            };
            self.attempt(both).await
        };
        let mut passes = 0;
        let mut fails = offset.unsigned_abs() - 1;
        if !leaving(0).await && leaving(fails).await {
            while passes + 1 < fails {
                let middle = between(passes, fails);
                *(if leaving(middle).await {
                    &mut fails
                } else {
                    &mut passes
                }) = middle;
            }
        }
    }

    /// Lowers numbers that lie close together as one. Their failure may come and go as they fall,
    /// so each level is tried at several values in a row.
    pub(super) async fn lower_linked(&self) {
        const CLOSE: u128 = 64;
        const IN_A_ROW: u128 = 8;
        let numbers =
            self.paths(|choice| matches!(choice, Choice::Int(int) if int.role == Role::Number));
        for (position, first) in numbers.iter().enumerate().take(FEW) {
            let Some(leader) = self.int(first) else {
                continue;
            };
            let offset = leader.value.saturating_sub(leader.origin());
            let is_close = |int: &Int| {
                (-2..=2).any(|step| wrapped(&leader, step) == int.value)
                    || int.value.abs_diff(leader.value) <= CLOSE
            };
            let members = numbers[position..]
                .iter()
                .filter_map(|path| Some((path, self.int(path).filter(is_close)?)));
            let members = Vec::from_iter(members);
            let mut passes = 0;
            let mut fails = offset.unsigned_abs().min(i128::MAX as u128);
            while members.len() > 1 && fails > IN_A_ROW && passes < fails {
                let middle = if passes + IN_A_ROW < fails {
                    between(passes, fails)
                } else {
                    passes
                };
                let mut found = None;
                for distance in middle..fails.min(middle + IN_A_ROW) {
                    let change = distance as i128 * offset.signum() - offset;
                    let shift = |record: &mut Choice| {
                        members
                            .iter()
                            .for_each(|(path, int)| record.set_int(path, wrapped(int, change)))
                    };
                    if self.attempt(shift).await {
                        found = Some(distance);
                        break;
                    }
                }
                match found {
                    Some(distance) => fails = distance,
                    None => passes = middle + IN_A_ROW,
                }
            }
        }
    }

    /// Keeps only the order of the numbers in a list, or only their differences.
    async fn shift_all(&self, numbers: &[Path]) {
        let values = Vec::from_iter(
            numbers
                .iter()
                .filter_map(|path| Some(self.int(path)?.value)),
        );
        let mut values = crate::sorting::sorted(values, Ord::cmp);
        values.dedup();
        let start = self.best();
        for (zero_rank, &zero) in values.iter().enumerate().take(4) {
            let by_rank = |value: i128| {
                values.partition_point(|other| *other < value) as i128 - zero_rank as i128
            };
            let by_difference = |value: i128| value.saturating_sub(zero);
            for (map, sorted) in [
                (&by_rank as &dyn Fn(i128) -> i128, true),
                (&by_rank, false),
                (&by_difference, false),
            ] {
                let shift = |record: &mut Choice| {
                    for path in numbers {
                        record.set_int(path, map(start.at(path).as_int(i128::MIN, i128::MAX)));
                    }
                    if sorted {
                        sort(record, &numbers[0][..numbers[0].len() - 1]);
                    }
                };
                if self.attempt(shift).await {
                    return;
                }
            }
        }
    }
}
