//! `draw`: a choice in the middle of a user's own code.

use std::panic::Location;
use std::rc::Rc;

use proptest::strategy::Strategy;

use super::foreign;
use super::scalar::Scalar;
use super::storage::abilities_of_a_draw;
use crate::case::{self, Case, Echo, reuse, size, unusable};
use crate::model::{Blame, Event};

pub(crate) fn running() -> Rc<Case> {
    case::current().expect(
        "`draw`, and transformations such as `shuffle`, work only inside a relation or a `generate::from_fn` generator, \
         on the thread that runs it",
    )
}

/// Runs a generator, so that a panic in it is not blamed on the function.
pub(crate) fn drawing<T>(case: &Case, build: impl FnOnce() -> T) -> T {
    let blame = case.conclusion.set_blame(Blame::Generator);
    let value = build();
    case.conclusion.set_blame(blame);
    if case.journal.has_listener() && blame != Blame::Generator {
        case.chooser
            .last_written()
            .into_iter()
            .for_each(|choices| case.journal.tell(Event::Draw(choices)));
    }
    value
}

/// Takes a value from `strategy` as part of the running case, so that it shrinks, replays and
/// is pinned with the case. An empty range discards the case.
///
/// ```
/// use metamorphic::draw;
///
/// fn with_zero(mut list: Vec<u8>) -> Vec<u8> {
///     list.insert(draw(0..=list.len()), 0);
///     list
/// }
///
/// let relations = metamorphic::suite! { with_zero(x).len() == x.len() + 1 };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
///
/// # Panics
/// If no case is running on this thread.
#[track_caller]
pub fn draw<S: Strategy>(strategy: S) -> S::Value {
    let case = running();
    let location = Location::caller();
    let scalar = Scalar::of(&strategy);
    let build = || match &scalar {
        Some(scalar) => scalar.build(&case),
        None => foreign::build(&case, &strategy),
    };
    let value = drawing(&case, || {
        size::at_site(&case.chooser, location, || echoed(&case, location, &build))
    });
    if !case.journal.wants_values() || case.conclusion.blame() == Blame::Generator {
        return value;
    }
    let abilities = abilities_of_a_draw();
    let value = match (case.inputs.pinned_draw(), abilities.restore) {
        (Some(json), Some(restore)) => restore(&json)
            .unwrap_or_else(|cause| unusable(format!("its draw {json} does not fit: {cause}"))),
        _ => value,
    };
    case.journal.add(Event::Drawn(
        abilities.store.and_then(|store| store(&value)),
    ));
    value
}

fn echoed<T>(case: &Case, location: &'static Location<'static>, build: &dyn Fn() -> T) -> T {
    if !case.inputs.has_extras() {
        return build();
    }
    let mut echo = std::mem::take(&mut case.inputs.extras().echo);
    let value = match &mut echo {
        Echo::Off => build(),
        Echo::Listening(heard) => {
            let (value, mark) = reuse::marked(&case.chooser, build);
            heard.retain(|(place, _)| *place != location);
            heard.push((location, mark));
            value
        }
        Echo::Repeating(heard) => match heard.iter().position(|(place, _)| *place == location) {
            Some(position) => reuse::again(&case.chooser, &heard.remove(position).1, build),
            None => build(),
        },
    };
    case.inputs.extras().echo = echo;
    value
}

/// Runs one of our generators inside a foreign strategy. It is built once, so it needs no echo.
pub(super) fn unheard<T>(case: &Case, build: impl FnOnce() -> T) -> T {
    if !case.inputs.has_extras() {
        return build();
    }
    let echo = std::mem::take(&mut case.inputs.extras().echo);
    let value = build();
    case.inputs.extras().echo = echo;
    value
}
