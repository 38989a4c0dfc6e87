//! Lets a generator or a transformation say what a failure would be due to.

use super::current;
use crate::model::Event;

/// Names something that the running case uses, such as a rewrite rule.
///
/// `cargo metamorphic fuzz` and `Runner::failures` report one failure for each set of names that
/// remains after shrinking. They pass over a failing case that has all the names of an earlier one.
///
/// ```
/// use metamorphic::{authoring::cause, draw, generate::one_of};
///
/// fn same_number(x: u8) -> u8 {
///     let (rule, result) = draw(one_of([("keep", x), ("halve", x / 2), ("clear", 0)]));
///     cause(rule);
///     result
/// }
///
/// let relations = metamorphic::suite! { same_number(x) == x };
/// assert_eq!(relations[0].runner().seed(1).failures().len(), 2);
/// ```
pub fn cause(name: &str) {
    if let Some(case) = current() {
        case.journal.add(Event::Cause(name.into()));
    }
}
