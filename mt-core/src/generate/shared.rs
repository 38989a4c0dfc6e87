//! A costly system that all cases of a relation share.

use std::borrow::Borrow;
use std::fmt::{self, Debug};
use std::ops::Deref;
use std::sync::Arc;

use super::{Gen, recipe};
use crate::case::Case;

/// A system that is set up once and borrowed by every case. See [`shared`].
pub struct Shared<T>(Arc<T>);

/// Gives every case of a relation the same `system`, such as a model, an index or a client.
///
/// ```
/// use metamorphic::prelude::*;
///
/// let relations = metamorphic::suite! {
///     for words in shared(vec!["a", "b"]), word in each(["a", "b"]) { words.contains(&word) }
/// };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
pub fn shared<T: 'static>(system: T) -> Gen<Shared<T>> {
    let system = Shared(Arc::new(system));
    recipe(move |_| system.clone())
}

/// The input's system, which only the first of a run's threads sets up.
pub(crate) fn once_for_all_threads<T: Send + Sync + 'static>(
    case: &Case,
    input: &'static str,
    set_up: &dyn Fn() -> Gen<Shared<T>>,
) -> Gen<Shared<T>> {
    let known = case
        .meter
        .systems()
        .ready
        .iter()
        .find(|(name, _)| *name == input)
        .map(|(_, system)| Arc::clone(system));
    let system = known.and_then(|system| system.downcast().ok()).map_or_else(
        || {
            let system = set_up().build(case);
            case.meter.systems().ready.push((input, system.0.clone()));
            system
        },
        Shared,
    );
    recipe(move |_| system.clone())
}

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<T> Deref for Shared<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> Borrow<T> for Shared<T> {
    fn borrow(&self) -> &T {
        &self.0
    }
}

/// Shows only the type: a system is large, and may hold credentials.
impl<T> Debug for Shared<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "<shared {}>", std::any::type_name::<T>())
    }
}
