//! What a concrete type can do in a pin, found where that type is known.

use try_specialize::{LifetimeFree, TrySpecialize};

use crate::codec::{restore, store};

type Restore<T> = fn(&str) -> Result<T, String>;

pub struct Abilities<T> {
    pub(crate) store: Option<fn(&T) -> Option<String>>,
    pub(crate) restore: Option<Restore<T>>,
    /// For a value that index inputs point into: how many places it has.
    pub(crate) places: Option<fn(&T) -> usize>,
}

impl<T> Abilities<T> {
    pub(crate) const NONE: Self = Self {
        store: None,
        restore: None,
        places: None,
    };
}

impl<T> Clone for Abilities<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Abilities<T> {}

fn as_type<T, Known: LifetimeFree + serde_core::Serialize + serde_core::Deserialize<'static>>()
-> Option<Abilities<T>> {
    try_specialize::Specialization::<T, Known>::try_new()?;
    Some(Abilities {
        store: Some(|value| store(value.try_specialize_ref::<Known>()?)),
        restore: Some(|text| {
            T::try_specialize_from(restore::<Known>(text)?)
                .map_err(|_| "it has another type".into())
        }),
        places: None,
    })
}

/// `draw` is generic, so unlike an input it cannot ask whether its type works with serde, only
/// whether it is a common one.
pub(super) fn abilities_of_a_draw<T>() -> Abilities<T> {
    macro_rules! among {
        ($($known:ty),*) => {$(
            if const { size_of::<T>() == size_of::<$known>() } {
                if let Some(abilities) = as_type::<T, $known>() {
                    return abilities;
                }
            }
        )*};
    }
    among!(
        bool,
        char,
        i8,
        i16,
        i32,
        i64,
        u8,
        u16,
        u32,
        u64,
        usize,
        f32,
        f64,
        String,
        Vec<u8>,
        Vec<i32>,
        Vec<usize>
    );
    Abilities::NONE
}
