//! What a statement asks of its types. The compiler's errors name these traits, and there is no
//! need to implement them.

// Generated code meets them through a cast or the trait's own method. With a bound on a function,
// the error would also quote that function.

use std::fmt::Debug;

use proptest::test_runner::{TestCaseError, TestCaseResult};

use crate::case::discard;
use crate::compare::Verdict;

/// What a claim gives: a `bool`, a `Verdict` or the result of a `prop_assert!`.
#[diagnostic::on_unimplemented(
    message = "this claim is not a check: it gives `{Self}`",
    label = "expected `bool` or `Verdict`",
    note = "compare it with something, as in `f(x) == f(y)`"
)]
pub trait Claim {
    #[doc(hidden)]
    fn verdict(self) -> Verdict;
}

#[diagnostic::do_not_recommend]
impl Claim for bool {
    #[inline(always)]
    fn verdict(self) -> Verdict {
        if self {
            Verdict::held()
        } else {
            Verdict::violated("")
        }
    }
}

#[diagnostic::do_not_recommend]
impl Claim for Verdict {
    fn verdict(self) -> Verdict {
        self
    }
}

#[diagnostic::do_not_recommend]
impl Claim for TestCaseResult {
    fn verdict(self) -> Verdict {
        match self {
            Ok(()) => Verdict::held(),
            Err(TestCaseError::Fail(reason)) => Verdict::violated(reason.to_string()),
            Err(TestCaseError::Reject(reason)) => discard(&format!("`prop_assume!` ({reason})")),
        }
    }
}

/// An input with no strategy needs `Generate`, `Arbitrary` or `Deserialize`.
#[diagnostic::on_unimplemented(
    message = "no generator for the type `{Self}`",
    label = "this input has the type `{Self}`",
    note = "derive `metamorphic::Generate` for it, or name a strategy: `for x in <strategy> {{ … }}`"
)]
pub trait HasGenerator {}

/// A side of a comparison is not `()`.
#[diagnostic::on_unimplemented(
    message = "this side is `()`, so the comparison checks nothing",
    label = "this gives no value",
    note = "compare what the function returns; a function with one `&mut` parameter yields the changed argument, and a method changes its receiver in a block: `name: {{ s.push(a); s == t }}`"
)]
pub trait IsAValue: Debug {}

/// A step of `states!` does not end in a bare `bool`.
#[diagnostic::on_unimplemented(
    message = "this step ends in a bare `bool`, which may be a check or only a result",
    label = "gives a `bool`",
    note = "to check it, write `assert!(…);`",
    note = "to take it as a result, end it with `;`, and write `q where p;` for `p => q`"
)]
pub trait EndsAStep {}

/// An input's type is settled by a parameter or by its binder.
#[diagnostic::on_unimplemented(
    message = "this input turns out to be a `{Self}`, too late to generate it",
    note = "declare it: `for name: {Self} {{ … }}`"
)]
pub trait Unsettled {}

/// What a `?` takes.
#[diagnostic::on_unimplemented(
    message = "`?` needs an `Option`, or a `Result` whose error has `Debug`, but this is `{Self}`"
)]
pub trait Fallible {
    /// Its value where it does not fail.
    type Output;

    /// The answer, or what `call` gave instead.
    fn answer(self, call: &str) -> Result<Self::Output, String>;

    /// The text of its error.
    fn error(&self) -> Option<String>;
}
