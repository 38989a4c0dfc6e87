//! Known faults, whose violations are set aside.

use std::any::Any;

use super::hole::Hole;
use super::provide::needs_providing;
use crate::case::{Case, KnownFault};

/// Tests the condition of a known fault on the inputs, before the statement changes them.
pub fn known(case: &Case, name: &'static str, condition: impl FnOnce() -> bool) {
    let mut condition = Some(condition);
    case.conclusion
        .set_aside_if(name, &mut || condition.take().is_some_and(|test| test()));
}

/// The same for the `use` of a pack, which fills its inputs itself.
pub fn known_in_pack(
    case: &Case,
    name: &'static str,
    inputs: &'static [&'static str],
    condition: impl Fn(&[&dyn Any]) -> bool + 'static,
) {
    if needs_providing(case) {
        case.inputs.has_known.set(true);
        case.inputs.provided.borrow_mut().known.push(KnownFault {
            name,
            inputs,
            condition: std::rc::Rc::new(condition),
        });
    }
}

pub fn known_input<T: Clone + 'static>(_: Hole<T>, value: &dyn Any) -> T {
    let value = value.downcast_ref::<T>().cloned();
    value.unwrap_or_else(|| unreachable!("the pack lists the type of each input"))
}
