//! A row of the table of laws.

use super::subject::Subject;
use crate::suggest::api::Promise;
use crate::suggest::claim::Claim;

/// It takes the function `f` and its partner `g`. In a law of one function, `g` is `f`.
pub type Of<T> = fn(&Subject<'_>, &Subject<'_>) -> T;
pub type Quote = for<'a> fn(&Subject<'a>, &Subject<'a>) -> Option<Promise<'a>>;

/// In its texts, `{g}` stands for the partner and `{x}` for the first input.
pub struct Law {
    pub name: &'static str,
    /// Completes a sentence that starts with the function.
    pub doc: &'static str,
    /// `None` where the law does not fit the signatures.
    pub claim: Of<Option<Claim>>,
    /// A law implies the later ones of its family.
    pub family: &'static str,
    /// Whether it is a likely bug if it fails on few inputs.
    pub is_expected: Of<bool>,
    /// Whether the names promise it, so that any failure is a likely bug.
    pub is_promised: Of<bool>,
    /// The sentence of the documentation that promises it.
    pub quote: Quote,
    /// Whether it is tried on extreme numbers too.
    pub is_wide: bool,
    /// Whether it says that `f` is `g`.
    pub is_agreement: bool,
}

/// A guess, which is only worth keeping if it holds.
pub const fn law(name: &'static str, doc: &'static str, claim: Of<Option<Claim>>) -> Law {
    Law {
        name,
        doc,
        claim,
        family: name,
        is_expected: |_, _| false,
        is_promised: |_, _| false,
        quote: |_, _| None,
        is_wide: false,
        is_agreement: false,
    }
}

impl Law {
    pub const fn family(self, family: &'static str) -> Self {
        Self { family, ..self }
    }

    pub const fn expected(self) -> Self {
        self.expected_if(|_, _| true)
    }

    pub const fn expected_if(self, is_expected: Of<bool>) -> Self {
        Self {
            is_expected,
            ..self
        }
    }

    pub const fn promised(self) -> Self {
        self.promised_if(|_, _| true)
    }

    pub const fn promised_if(self, is_promised: Of<bool>) -> Self {
        Self {
            is_promised,
            ..self
        }
    }

    pub const fn documented(self, quote: Quote) -> Self {
        Self { quote, ..self }
    }

    pub const fn wide(self) -> Self {
        Self {
            is_wide: true,
            ..self
        }
    }

    pub const fn agreement(self) -> Self {
        Self {
            is_agreement: true,
            ..self
        }
    }
}

/// `Some` if the condition holds, for a `?`.
pub fn when(condition: bool) -> Option<()> {
    condition.then_some(())
}
