//! Passes that lower one value, or all the copies of one.

use super::structure::{FEW, simplest};
use super::{Passes, Path};
use crate::choice::{Choice, Role};

/// The ranks of `0`, `A`, a space, a line feed and the first character beyond ASCII.
const CHAR_CLASSES: [u128; 5] = [26, 36, 62, 95, 128];

fn same_value(a: &Choice, b: &Choice) -> bool {
    match (a, b) {
        (Choice::Int(a), Choice::Int(b)) => {
            a.value == b.value && a.role == b.role && matches!(a.role, Role::Number | Role::Char)
        }
        (Choice::Float(a), Choice::Float(b)) => a.value == b.value,
        _ => a == b,
    }
}

/// Between two bounds, by magnitude while they are far apart.
pub(super) fn between(low: u128, high: u128) -> u128 {
    let low_bits = low.max(1).ilog2();
    let high_bits = high.ilog2();
    if high_bits > low_bits + 2 {
        1 << ((low_bits + high_bits) / 2)
    } else {
        low + (high - low) / 2
    }
}

impl Passes {
    pub(super) async fn lower_values(&self) {
        for path in
            self.paths(|choice| matches!(choice, Choice::List { items, .. } if items.len() > 2))
        {
            self.attempt(|record| {
                record.edit_items(&path, |items| items.iter_mut().for_each(simplest))
            })
            .await;
        }
        for path in self.paths(|choice| {
            matches!(
                choice,
                Choice::Int(_) | Choice::Float(_) | Choice::Opaque(_)
            )
        }) {
            let best = self.best();
            if matches!(best.at(&path), Choice::Int(int) if int.value == int.origin()) {
                continue;
            }
            let twins = self.paths(|other| same_value(other, best.at(&path)));
            if twins.len() > 1 && twins[0] == path {
                self.lower(&twins).await;
            }
            self.lower(&[path]).await;
        }
    }

    async fn lower(&self, twins: &[Path]) {
        match self.best().at(&twins[0]) {
            Choice::Int(_) => self.lower_int(twins).await,
            Choice::Float(_) => self.lower_float(twins).await,
            _ => self.lower_foreign(twins).await,
        }
    }

    async fn lower_int(&self, twins: &[Path]) {
        let Some(int) = self.int(&twins[0]).filter(|int| int.value != int.origin()) else {
            return;
        };
        let origin = int.origin();
        let mut distance = int.value.abs_diff(int.origin());
        let at = async |distance: u128, below: bool| {
            let value = if below {
                origin.checked_sub_unsigned(distance)
            } else {
                origin.checked_add_unsigned(distance)
            };
            let Some(value) = value.filter(|value| (int.low..=int.high).contains(value)) else {
                return false;
            };
            self.attempt(|record| twins.iter().for_each(|path| record.set_int(path, value)))
                .await
        };
        let mut below = int.value < origin;
        if at(0, false).await || at(1, false).await || (distance > 1 && at(1, true).await) {
            return;
        }
        below = below && !at(distance, false).await;
        let classes = if int.role == Role::Char {
            &CHAR_CLASSES[..]
        } else {
            &[]
        };
        for &small in [2].iter().chain(classes) {
            if small < distance && at(small, below).await {
                distance = small;
            }
        }
        // A value that cannot go down by one or two is most likely at its limit already.
        for step in [1, 2] {
            if distance > step + 2 && at(distance - step, below).await {
                let mut passes = 2;
                let mut fails = distance - step;
                while passes + 1 < fails {
                    let middle = between(passes, fails);
                    *(if at(middle, below).await {
                        &mut fails
                    } else {
                        &mut passes
                    }) = middle;
                }
                return;
            }
        }
    }

    /// For failures that come and go as a number falls, such as those of multiples.
    pub(super) async fn scan_integers(&self) {
        for path in self
            .paths(|choice| matches!(choice, Choice::Int(int) if int.role == Role::Number))
            .iter()
            .take(FEW)
        {
            let Some(int) = self.int(path) else { continue };
            let origin = int.origin();
            let offset = int.value - int.origin();
            let small = (2..=10)
                .map(|step| step * offset.signum())
                .chain([-2 * offset.signum()]);
            let parts = [
                offset / 2,
                offset / 3,
                offset / 10,
                offset % 256,
                offset % 1000,
            ];
            let steps = [3, 4, 5, 7, 10].map(|step| offset - step * offset.signum());
            for lower in small
                .chain(parts)
                .chain(steps)
                .filter(|lower| lower.unsigned_abs() < offset.unsigned_abs())
            {
                if self
                    .attempt(|record| record.set_int(path, origin.saturating_add(lower)))
                    .await
                {
                    break;
                }
            }
        }
    }
}
