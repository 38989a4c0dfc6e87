//! Stores drawn values of common types by value. `draw` is generic, so unlike an input it
//! cannot ask whether its type works with serde, only whether it is one of these.

use try_specialize::{LifetimeFree, TrySpecialize};

use crate::case::input::Abilities;

fn as_type<T, Known: LifetimeFree + serde_core::Serialize + serde_core::Deserialize<'static>>() -> Option<Abilities<T>>
{
    try_specialize::Specialization::<T, Known>::try_new()?;
    Some(Abilities {
        store: Some(|value| super::store(value.try_specialize_ref::<Known>()?)),
        restore: Some(|text| {
            T::try_specialize_from(super::restore::<Known>(text)?).map_err(|_| "it has another type".into())
        }),
        places: None,
    })
}

pub(crate) fn abilities<T>() -> Abilities<T> {
    macro_rules! among {
        ($($known:ty),*) => {$(
            if const { size_of::<T>() == size_of::<$known>() } {
                if let Some(abilities) = as_type::<T, $known>() {
                    return abilities;
                }
            }
        )*};
    }
    among!(bool, char, i8, i16, i32, i64, u8, u16, u32, u64, usize, f32, f64, String, Vec<u8>, Vec<i32>, Vec<usize>);
    Abilities { store: None, restore: None, places: None }
}
