//! Learns which edits of a text keep it valid.

use std::cell::Cell;

use super::edits::{EDITS, Edit};
use crate::choice::Rng;

#[derive(Default)]
pub(crate) struct Odds {
    /// For each kind of edit, how many of its cases were checked, and how many there were.
    tallies: [(u64, u64); 16],
    /// One bit for each kind that the last case had.
    used: Cell<u16>,
}

impl Odds {
    /// Half of the time, the more often valid of two. The other half keeps the rare ones in play.
    pub(super) fn pick(&self, rng: &mut Rng) -> Edit {
        let (first, second) = (rng.pick(&EDITS), rng.pick(&EDITS));
        let (valid, all) = self.tallies[first as usize];
        let (other_valid, other_all) = self.tallies[second as usize];
        let is_better = (other_valid + 1) * (all + 1) > (valid + 1) * (other_all + 1);
        let edit = if rng.one_in(2) && is_better {
            second
        } else {
            first
        };
        self.used.update(|used| used | 1 << edit as usize);
        edit
    }

    /// Is told whether the last case met the relation's preconditions.
    pub(crate) fn learn(&mut self, is_valid: bool) {
        let mut used = self.used.take();
        while used != 0 {
            let (valid, all) = &mut self.tallies[used.trailing_zeros() as usize];
            *valid += u64::from(is_valid);
            *all += 1;
            used &= used - 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edit_that_stays_valid_is_picked_more_often() {
        let mut odds = Odds::default();
        let mut rng = Rng::from_state(1);
        let mut picked = 0;
        for _ in 0..27_000 {
            let is_valid = odds.pick(&mut rng) == Edit::Swap;
            odds.learn(is_valid);
            picked += u32::from(is_valid);
        }
        assert!((1_300..1_700).contains(&picked), "{picked}");
    }
}
