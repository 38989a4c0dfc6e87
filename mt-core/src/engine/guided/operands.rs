//! The searcher's ways past a comparison: the other operand, and a sweep of digits and letters.

use mt_coverage::Comparison;

use super::searcher::{Searcher, Stop};
use crate::choice::Choice;
use crate::model::Detail;
use crate::mutate::{Operands, size, substituted, swept};

const MOST_TOKENS: usize = 512;
/// How much work, in choices visited, the comparisons of one case may cause.
const SUBSTITUTION_BUDGET: usize = 20_000;
/// A sweep makes some hundreds of copies of its case.
const LARGEST_SWEPT: usize = 200;

fn both_ways(comparison: Comparison) -> [Operands; 2] {
    match comparison {
        Comparison::Numbers { left, right, bytes } => {
            [(right, left), (left, right)].map(|(found, wanted)| Operands::Numbers {
                found,
                wanted,
                bytes,
            })
        }
        Comparison::Bytes(left, right) => [(right.clone(), left.clone()), (left, right)]
            .map(|(found, wanted)| Operands::Bytes { found, wanted }),
    }
}

impl Searcher {
    /// Runs the case with its comparisons traced, and tries each with the other operand.
    pub(super) fn try_operands(&mut self, case: &Choice) -> Result<(), Stop> {
        let plan = self.plan_for(case.clone());
        self.journal.case(self.progress, &plan);
        let mut comparisons = mt_coverage::trace(|| drop(self.worker.run(&plan, Detail::Ending)));
        mt_coverage::take_hits(&mut self.hits);
        let affordable = (SUBSTITUTION_BUDGET / size(case)).min(256);
        // With few comparisons, each can be tried in more of the places that hold its operand.
        let places = (affordable / comparisons.len().max(1)).clamp(3, 64);
        for _ in 0..comparisons.len().min(affordable) {
            let comparison = comparisons.swap_remove(self.rng.below(comparisons.len()));
            for operands in both_ways(comparison) {
                let copies = substituted(case, &operands, places, &mut self.rng);
                if let (Operands::Bytes { wanted, .. }, false) = (operands, copies.is_empty()) {
                    self.remember(wanted);
                }
                for copy in copies {
                    let plan = self.plan_for(copy);
                    self.try_case(&plan, true)?;
                }
            }
        }
        Ok(())
    }

    pub(super) fn try_sweep(&mut self, case: &Choice) -> Result<(), Stop> {
        if size(case) > LARGEST_SWEPT {
            return Ok(());
        }
        for copy in swept(case, &mut self.rng) {
            let plan = self.plan_for(copy);
            self.try_case(&plan, true)?;
        }
        Ok(())
    }

    fn remember(&mut self, operand: Vec<u8>) {
        if self.operands.contains(&operand) {
            return;
        }
        if self.operands.len() == MOST_TOKENS {
            self.operands.swap_remove(self.rng.below(MOST_TOKENS));
        }
        self.operands.push(operand);
    }
}
