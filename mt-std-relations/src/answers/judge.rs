//! A comparator that is itself a model, and so is checked before it is trusted.

use std::fmt::{self, Debug};

use mt_core::case::calling::is_previewing;
use mt_core::case::tries::with_tries;
use mt_core::case::{discard, errored, label_origin, unusable};
use mt_core::compare::Verdict;

type Ask = dyn Fn(&str, &str) -> Result<Option<Verdict>, String> + Send + Sync;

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
        let verdict = |agree| Verdict::check(agree, || "the judge says that they differ".into());
        let ask = move |first: &str, second: &str| ask(first, second).map(|said| said.map(verdict));
        Self::with_reasons(ask, known, max_error)
    }

    /// Like [`Self::checked`], for a judge whose verdict says why two answers differ.
    ///
    /// ```
    /// use metamorphic::answers::{Judge, same_text};
    ///
    /// let ask = |a: &str, b: &str| Ok::<_, String>(Some(same_text(a, b)));
    /// Judge::with_reasons(ask, &[("Yes.", "yes", true), ("yes", "no", false)], 0.0);
    /// ```
    pub fn with_reasons<E: Debug>(
        ask: impl Fn(&str, &str) -> Result<Option<Verdict>, E> + Send + Sync + 'static,
        known: &[(&str, &str, bool)],
        max_error: f64,
    ) -> Self {
        let ask = move |first: &str, second: &str| {
            with_tries(|| ask(first, second)).map_err(|error| format!("{error:?}"))
        };
        let known = if is_previewing() { &[] } else { known };
        let mut first_error = None;
        let decided = Vec::from_iter(known.iter().filter_map(|&(first, second, agree)| {
            let said = ask(first, second).map_err(|error| _ = first_error.get_or_insert(error));
            Some((agree, said.ok()??.holds()))
        }));
        let wrong = decided.iter().filter(|(truth, said)| truth != said).count();
        let rate = wrong as f64 / decided.len().max(1) as f64;
        let mut record = format!(
            "was wrong on {wrong} of {} known pairs ({:.1}%) and left {} undecided",
            decided.len(),
            100.0 * rate,
            known.len() - decided.len()
        );
        record.extend(first_error.map(|error| format!(" (the first error: {error})")));
        // A judge that always says one thing is right on pairs that are all of one kind.
        let is_trusted = rate <= max_error
            && [true, false]
                .iter()
                .all(|&kind| decided.contains(&(kind, kind)));
        Self {
            ask: Box::new(ask),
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
            Ok(Some(verdict)) => verdict,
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
