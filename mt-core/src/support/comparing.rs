//! The `compare` option, by which a pack compares two answers.

use std::fmt::Debug;
use std::rc::Rc;

use super::provide::provide;
use crate::case::tries::with_tries;
use crate::case::{errored, shown};
use crate::compare::Verdict;
use crate::generate::running;

#[diagnostic::on_unimplemented(
    message = "`compare` must give a `bool`, a `Verdict` or a `Result` of one, but this gives `{Self}`"
)]
pub trait Decision {
    /// The verdict, or the text of an error.
    fn verdict(self) -> Result<Verdict, String>;
}

impl Decision for bool {
    fn verdict(self) -> Result<Verdict, String> {
        Ok(Verdict::check(self, || {
            "`compare` says that they differ".into()
        }))
    }
}

impl Decision for Verdict {
    fn verdict(self) -> Result<Verdict, String> {
        Ok(self)
    }
}

impl<D: Decision, E: Debug> Decision for Result<D, E> {
    fn verdict(self) -> Result<Verdict, String> {
        self.map_err(|error| shown(&error))?.verdict()
    }
}

/// Lets a function be called as a judge is, since a macro cannot tell the two apart.
pub trait Agrees<A, B, D> {
    fn agrees(&self, first: A, second: B) -> D;
}

impl<F: Fn(A, B) -> D, A, B, D> Agrees<A, B, D> for F {
    fn agrees(&self, first: A, second: B) -> D {
        self(first, second)
    }
}

type Compare<T> = Rc<dyn Fn(&T, &T) -> Result<Verdict, String>>;

/// Makes `compare` the comparison of answers like this one, unless an outer `use` has given one.
pub fn compare_with<T: 'static, D: Decision>(_: &T, compare: impl Fn(&T, &T) -> D + 'static) {
    let case = running();
    if case.inputs.provided.borrow().find::<Compare<T>>().is_none() {
        let compare: Compare<T> = Rc::new(move |first, second| compare(first, second).verdict());
        provide(&case, Some(compare));
    }
}

/// `None` without the option.
pub(super) fn compared<T: 'static>(first: &T, second: &T) -> Option<Verdict> {
    let compare = running().inputs.provided.borrow().find::<Compare<T>>()?;
    let verdict = with_tries(|| compare(first, second));
    Some(verdict.unwrap_or_else(|error| errored(format!("`compare` gave the error {error}"))))
}
