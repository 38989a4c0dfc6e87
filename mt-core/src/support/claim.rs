//! The parts of a statement that end a case: claims, `assume!`, `?`, and waiting on `.await`.

use std::any::type_name;
use std::fmt::Debug;

use super::infer::Hole;
use crate::case::Case;
use crate::case::observe::shown;
use crate::case::panics::{discard, errored};
use crate::compare::{Approx, Tolerance, Verdict};

#[diagnostic::on_unimplemented(
    message = "this claim is not a check: it gives `{Self}`",
    label = "expected `bool` or `Verdict`",
    note = "compare it with something, as in `f(x) == f(y)`"
)]
pub trait Claim {
    fn verdict(self) -> Verdict;
}

impl Claim for bool {
    #[inline(always)]
    fn verdict(self) -> Verdict {
        self.into()
    }
}

impl Claim for Verdict {
    #[inline(always)]
    fn verdict(self) -> Verdict {
        self
    }
}

#[inline(always)]
pub fn verdict(claim: impl Claim) -> Verdict {
    claim.verdict()
}

/// Passes on the last argument of a claim's call. From here on, a panic is the comparator's,
/// unless the call gives a `bool` and so may be the function under test.
#[inline(always)]
pub fn last_argument<R, T>(case: &Case, _: Hole<R>, argument: T) -> T {
    if const { size_of::<R>() == size_of::<Verdict>() } && type_name::<R>() == type_name::<Verdict>() {
        case.comparing();
    }
    argument
}

#[inline(always)]
pub fn approx<L: Approx<R> + ?Sized, R: ?Sized>(left: &L, right: &R, tolerance: &Tolerance) -> Verdict {
    left.approx(right, tolerance)
}

/// `!=` with a tolerance: the sides must be further apart than it.
pub fn apart(close: &Verdict, tolerance: &Tolerance) -> Verdict {
    Verdict::check(!close.holds(), || format!("the sides are within {tolerance} of each other"))
}

/// An ordering with a tolerance holds as written, or because the sides are close.
pub fn either(ordered: bool, close: Verdict) -> Verdict {
    if ordered { Verdict::held() } else { close }
}

pub fn tolerance(amount: impl Into<Tolerance>) -> Tolerance {
    amount.into()
}

pub fn standard_tolerance() -> Tolerance {
    Tolerance::default()
}

#[inline(always)]
pub fn assume(condition: bool, reason: &str) {
    if !condition {
        discard(reason);
    }
}

#[inline(always)]
pub fn forget<T>(_: T) {}

#[diagnostic::on_unimplemented(
    message = "`?` needs an `Option`, or a `Result` whose error has `Debug`, but this is `{Self}`"
)]
pub trait Fallible {
    type Output;
    fn or_end(self, call: &str) -> Self::Output;
}

impl<T, E: Debug> Fallible for Result<T, E> {
    type Output = T;

    fn or_end(self, call: &str) -> T {
        self.unwrap_or_else(|error| errored(format!("`{call}` gave the error {}", shown(&error))))
    }
}

impl<T> Fallible for Option<T> {
    type Output = T;

    fn or_end(self, call: &str) -> T {
        self.unwrap_or_else(|| errored(format!("`{call}` gave None")))
    }
}

#[cfg(not(feature = "tokio"))]
pub fn block_on<F: IntoFuture>(future: F) -> F::Output {
    pollster::block_on(future)
}

#[cfg(feature = "tokio")]
pub fn block_on<F: IntoFuture>(future: F) -> F::Output {
    runtime().block_on(future.into_future())
}

/// One for the process, so that a shared client's connections outlive a case.
#[cfg(feature = "tokio")]
pub(crate) fn runtime() -> &'static tokio::runtime::Runtime {
    static RUNTIME: std::sync::LazyLock<tokio::runtime::Runtime> =
        std::sync::LazyLock::new(|| tokio::runtime::Runtime::new().expect("cannot start a tokio runtime"));
    &RUNTIME
}

/// Lets code that makes a future, such as `tokio::time::sleep`, find the runtime.
#[cfg(feature = "tokio")]
pub fn enter_runtime() -> impl Sized {
    runtime().enter()
}

#[cfg(not(feature = "tokio"))]
pub fn enter_runtime() -> impl Sized {}
