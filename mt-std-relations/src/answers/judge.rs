//! A comparator that is itself a model, and so is checked before it is trusted.

use std::fmt::{self, Debug};

use mt_core::case::calling::is_previewing;
use mt_core::case::{discard, errored, label_origin, unusable};
use mt_core::compare::Verdict;

type Ask = dyn Fn(&str, &str) -> Result<Option<bool>, String> + Send + Sync;

/// Decides whether two answers mean the same. Set it up once, with `shared` or in a `static`.
pub struct Judge {
    ask: Box<Ask>,
    record: String,
    is_trusted: bool,
}

impl Judge {
    /// Tries `ask` on the `known` pairs, each with whether its two texts agree. `ask` gives
    /// `Ok(None)` to abstain. If it is wrong on more than the share `max_error` of the pairs that
    /// it decides, every relation that uses it fails.
    pub fn checked<E: Debug>(
        ask: impl Fn(&str, &str) -> Result<Option<bool>, E> + Send + Sync + 'static,
        known: &[(&str, &str, bool)],
        max_error: f64,
    ) -> Self {
        let known = if is_previewing() { &[] } else { known };
        let decided = Vec::from_iter(
            known
                .iter()
                .filter_map(|&(first, second, agree)| Some((agree, ask(first, second).ok()??))),
        );
        let wrong = decided.iter().filter(|(truth, said)| truth != said).count();
        let rate = wrong as f64 / decided.len().max(1) as f64;
        let record = format!(
            "was wrong on {wrong} of {} known pairs ({:.1}%) and left {} undecided",
            decided.len(),
            100.0 * rate,
            known.len() - decided.len()
        );
        // A judge that always says one thing is right on pairs that are all of one kind.
        let is_trusted = rate <= max_error
            && [true, false]
                .iter()
                .all(|&kind| decided.contains(&(kind, kind)));
        Self {
            ask: Box::new(move |first, second| {
                ask(first, second).map_err(|error| format!("{error:?}"))
            }),
            record,
            is_trusted,
        }
    }

    /// The judge's verdict. If it abstains the case is discarded, and if it fails the case counts
    /// as an error from the system.
    #[inline]
    pub fn agrees(&self, first: &str, second: &str) -> Verdict {
        if !self.is_trusted {
            unusable(format!(
                "the judge {}\nit must stay within its error limit, and get both an agreeing and a differing pair right",
                self.record
            ));
        }
        label_origin(&format!("compared by a judge that {}", self.record));
        match (self.ask)(first, second) {
            Ok(Some(agree)) => Verdict::check(agree, || "the judge says that they differ".into()),
            Ok(None) => discard("the judge abstaining"),
            Err(error) => errored(format!("the judge gave the error {error}")),
        }
    }
}

impl Debug for Judge {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "<a judge that {}>", self.record)
    }
}
