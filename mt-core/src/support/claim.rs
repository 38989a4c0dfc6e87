//! The parts of a statement that end a case: claims, conditions and assertions.

use std::any::type_name;
use std::fmt::Debug;

use proptest::test_runner::{TestCaseError, TestCaseResult};

use super::hole::Hole;
use crate::case::{Case, current, discard, stop};
use crate::compare::{Tolerance, Verdict};
use crate::model::{Blame, Detail, Ending, FailedClaim};
use crate::requirements::{Claim, IsAValue};

/// Passes on the last argument of a claim's call. From here on, a panic is the comparator's,
/// unless the call gives a `bool` and so may be the function under test.
pub fn last_argument<R, T>(case: &Case, _: Hole<R>, argument: T) -> T {
    if const { size_of::<R>() == size_of::<Verdict>() }
        && type_name::<R>() == type_name::<Verdict>()
    {
        comparing(case);
    }
    argument
}

#[inline(always)]
pub fn comparing(case: &Case) {
    case.conclusion.set_blame(Blame::Comparator);
}

/// Passes on the verdict of one part of a claim, after which the function may run again.
pub fn compared(case: &Case, verdict: Verdict) -> Verdict {
    case.conclusion.set_blame(Blame::Function);
    verdict
}

/// Keeps the sides of a comparison that failed, even when values are not kept, because the
/// failure may never happen again.
pub fn refuted(
    case: &Case,
    verdict: Verdict,
    is_exact: bool,
    names: [&str; 2],
    left: &dyn IsAValue,
    right: &dyn Debug,
) -> Verdict {
    if case.journal.detail() != Detail::Record {
        case.journal.set_sides(names, [left, right]);
    }
    if is_exact && case.inputs.provided.borrow().find::<Tolerance>().is_some() {
        return verdict.reworded(|_| {
            "this comparison is exact: the `tolerance` option applies only to `~=`".into()
        });
    }
    verdict
}

/// A claim among several: its text, its file and its line.
pub struct ClaimSite(pub &'static str, pub &'static str, pub u32);

/// Passes on the verdict of a claim, and keeps for the report which one failed.
#[inline(always)]
pub fn at_claim(verdict: Verdict, site: &ClaimSite) -> Verdict {
    if !verdict.holds() {
        keep_claim(site);
    }
    verdict
}

fn keep_claim(&ClaimSite(text, file, line): &ClaimSite) {
    if let Some(case) = current().filter(|case| !case.conclusion.has_ended()) {
        let claim = FailedClaim {
            text: text.into(),
            place: format!("{file}:{line}"),
        };
        case.journal.edit(|notes| notes.claim = Some(claim));
    }
}

fn violation(verdict: &Verdict) -> Option<Ending> {
    verdict.explanation().map(|explanation| Ending::Violated {
        explanation: explanation.into(),
    })
}

/// Ends the case on its last claim.
pub fn conclude(case: &Case, verdict: Verdict) {
    if verdict.holds() {
        case.conclusion.end(Ending::Held);
    } else {
        fails(case, verdict);
    }
}

/// Ends the case if a claim before the last does not hold. The caller then returns.
pub fn fails(case: &Case, verdict: Verdict) -> bool {
    case.conclusion.has_claimed.set(true);
    case.conclusion.set_blame(Blame::Function);
    violation(&verdict)
        .map(|ending| case.conclusion.end(ending))
        .is_some()
}

/// The same in a closure, which cannot return from the case.
pub fn require(verdict: Verdict) {
    asserting();
    if let Some(ending) = violation(&verdict) {
        assert!(
            current().is_some(),
            "a claim does not hold: {}",
            verdict.explanation().unwrap_or_default()
        );
        stop(ending);
    }
}

/// Ends the case if one of proptest's assertions or assumptions does not hold.
pub fn prop_fails(case: &Case, result: TestCaseResult) -> bool {
    match result {
        Ok(()) => return false,
        Err(TestCaseError::Reject(reason)) => {
            discarded(case, &format!("`prop_assume!` ({reason})"))
        }
        failure => _ = fails(case, failure.verdict()),
    }
    true
}

pub fn asserting() {
    if let Some(case) = current() {
        case.conclusion.has_claimed.set(true);
    }
}

/// Ends a block whose claims all stand before its end.
pub fn conclude_block(case: &Case) {
    if case.conclusion.has_claimed.get() {
        case.conclusion.end(Ending::Held);
    } else {
        discarded(case, "reaching no claim");
    }
}

/// The caller then returns, which unlike an unwind poisons no lock.
pub fn discarded(case: &Case, reason: &str) {
    case.conclusion.end(Ending::Discarded {
        reason: reason.into(),
    });
}

pub fn assume(condition: bool, reason: &str) {
    if !condition {
        discard(reason);
    }
}

/// Whether the statement has drawn anything. A chain of calls that draws nothing and gives its
/// input back is a round trip.
pub fn has_drawn(case: &Case) -> bool {
    case.chooser.choices_made() > case.inputs.choices.get()
}
