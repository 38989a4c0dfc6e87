//! A costly system that all cases of a relation share.

use std::borrow::Borrow;
use std::fmt::{self, Debug};
use std::ops::Deref;
use std::rc::Rc;

use super::{Gen, recipe};

/// A system that is set up once and lent to every case. See [`shared`].
pub struct Shared<T>(Rc<T>);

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
    let system = Shared(Rc::new(system));
    recipe(move |_| system.clone())
}

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self(Rc::clone(&self.0))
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
