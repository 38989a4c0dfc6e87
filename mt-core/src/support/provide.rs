//! Tells the running case what an option, or the `use` of a pack, knows and generic code does not.

use super::hole::Hole;
use crate::case::Case;
use crate::compare::Tolerance;
use crate::generate::{Abilities, Gen, Given, drawing};
use crate::model::Event;

/// Whether generators are still to be given. They are built once, for all cases.
pub fn needs_providing(case: &Case) -> bool {
    !case.inputs.provided.borrow().in_use
}

/// Makes a generator's constructor or a comparison known by its type.
pub fn provide<V: 'static>(case: &Case, value: Option<V>) {
    if let Some(value) = value {
        case.inputs
            .provided
            .borrow_mut()
            .by_type
            .push(Box::new(value));
    }
}

pub fn provide_abilities<T: 'static>(case: &Case, abilities: Abilities<T>) {
    provide(case, abilities.store.map(|_| abilities));
}

fn set_up<T>(case: &Case, generator: &dyn Fn() -> Gen<T>) -> Gen<T> {
    case.journal.tell(Event::SettingUp);
    let generator = drawing(case, generator);
    case.journal.tell(Event::SetUp);
    generator
}

/// The outermost `use` runs first, so its replacement is the one found.
pub fn replace<T: 'static>(
    case: &Case,
    name: &'static str,
    _: Hole<T>,
    generator: &dyn Fn() -> Gen<T>,
) {
    if needs_providing(case) {
        let generator = set_up(case, generator);
        case.inputs
            .provided
            .borrow_mut()
            .by_name
            .push((name, Box::new(generator)));
    }
}

/// The generator of a `generate(…)` option. The innermost option runs first, and so is the one found.
pub fn generate_with<T: 'static>(case: &Case, _: Hole<T>, generator: &dyn Fn() -> Gen<T>) {
    if needs_providing(case) {
        Given::provide(case, set_up(case, generator));
    }
}

pub fn example<T: 'static>(case: &Case, name: &'static str, _: Hole<T>, value: T) {
    case.inputs.extras().examples.push((name, Box::new(value)));
}

/// The outermost `tolerance` option runs first, and stays.
pub fn set_tolerance(case: &Case, tolerance: impl Into<Tolerance>) {
    let is_set = case.inputs.provided.borrow().find::<Tolerance>().is_some();
    provide(case, (!is_set).then(|| tolerance.into()));
}
