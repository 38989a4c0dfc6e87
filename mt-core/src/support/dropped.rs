//! The result of a call that stands as a statement: a `Verdict` is a claim, and a `bool` may be a
//! claim that was lost.

use super::hole::Hole;
use crate::case::current;
use crate::compare::Verdict;
use crate::requirements::Claim;

pub struct OfVerdict;
pub struct OfBool;
pub struct OfOther;

/// The number and the text of a statement, and whether it may have changed something.
/// `None` where that cannot be told.
type Watched = Option<(u32, &'static str, bool)>;

// Each gives the verdict to check if there is one, and what the statement then drops.

impl OfVerdict {
    pub fn split(self, verdict: Verdict, _: Watched) -> (Option<Verdict>, ()) {
        (Some(verdict), ())
    }
}

impl OfBool {
    pub fn split(self, _: bool, watched: Watched) -> (Option<Verdict>, ()) {
        if let Some((number, text, could_change)) = watched
            && let Some(case) = current()
        {
            case.watch.saw_dropped_bool(number, text, could_change);
        }
        (None, ())
    }
}

impl OfOther {
    #[inline(always)]
    pub fn split<T>(self, value: T, _: Watched) -> (Option<Verdict>, T) {
        (None, value)
    }
}

pub struct AsClaim;
pub struct AsRun;

impl AsClaim {
    pub fn split(self, claim: impl Claim) -> (Verdict, ()) {
        (claim.verdict(), ())
    }
}

impl AsRun {
    /// Gives the value back, so that the compiler warns of an unused `Result` as usual.
    pub fn split<T>(self, value: T) -> (Verdict, T) {
        (Verdict::held(), value)
    }
}

super::level! { #[inline(always)]
    // First, so that a call that never returns is taken for one that gives nothing.
    DroppedUnit { [] &&&Hole<()> => OfOther, OfOther; } fn dropped;
    DroppedVerdict { [] &&Hole<Verdict> => OfVerdict, OfVerdict; } fn dropped;
    DroppedBool { [] &Hole<bool> => OfBool, OfBool; } fn dropped;
    DroppedOther { [T] Hole<T> => OfOther, OfOther; } fn dropped;

    LastUnit { [] &&Hole<()> => AsRun, AsRun; } fn last_call;
    LastClaim { [T: Claim] &Hole<T> => AsClaim, AsClaim; } fn last_call;
    LastOther { [T] Hole<T> => AsRun, AsRun; } fn last_call;
}
