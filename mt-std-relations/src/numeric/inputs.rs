//! Generators of numbers on which rounding raises no alarm.

use std::any::{Any, TypeId};

use mt_core::generate::{Gen, default_for, draw, from_fn, into_gen, vec};
use proptest::collection::SizeRange;

/// Multiples of 1/8 up to `limit` in size. Their sums and small products are exact, so a law
/// of arithmetic that fails on them does not fail through rounding.
///
/// ```
/// # use metamorphic::numeric::*;
/// let relations = metamorphic::suite! {
///     for a in eighths(100), b in eighths(100) {
///         a + b - b == a;
///     }
/// };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
#[inline]
pub fn eighths(limit: u32) -> Gen<f64> {
    let limit = 8 * i64::from(limit);
    from_fn(move || draw(-limit..=limit) as f64 / 8.0)
}

/// Lists of [`eighths`] up to 100 in size.
///
/// ```
/// # use metamorphic::numeric::*;
/// let relations = metamorphic::suite! {
///     for xs in samples(1..9) {
///         xs[0].abs() <= 100.0;
///     }
/// };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
pub fn samples(len: impl Into<SizeRange>) -> Gen<Vec<f64>> {
    vec(eighths(100), len)
}

/// Like [`eighths`], above zero.
#[inline]
pub(super) fn positive(limit: u32) -> Gen<f64> {
    let limit = 8 * i64::from(limit);
    from_fn(move || draw(1..=limit) as f64 / 8.0)
}

/// Beside the [`eighths`], since jumps and poles lie on round numbers.
#[inline]
pub(super) fn off_the_grid() -> Gen<f64> {
    let grid = eighths(100);
    from_fn(move || draw(&grid) + 0.01)
}

/// Like [`operands`], without the float that has no reciprocal.
pub(super) fn invertible<T: 'static>() -> Gen<T> {
    let size = positive(32);
    let doubles = from_fn(move || draw(&size) * [1.0, -1.0][draw(0..2usize)]);
    let source = doubles.clone();
    let singles: Box<dyn Any> = Box::new(from_fn(move || draw(&source) as f32));
    let own = [Box::new(doubles), singles]
        .into_iter()
        .find_map(|generator| generator.downcast().ok());
    own.map_or_else(operands, |generator| *generator)
}

/// The `Gen` of [`eighths`] for a type that is a float, or a point with such coordinates.
#[inline]
fn exact_operands(wanted: TypeId) -> Option<Box<dyn Any>> {
    macro_rules! shapes {
        ($($shape:ty => $build:expr),*) => {$(
            if wanted == TypeId::of::<$shape>() {
                return Some(Box::new(from_fn::<$shape, fn() -> $shape>(|| $build)));
            }
        )*};
    }
    macro_rules! floats {
        ($($float:ty),*) => {$({
            fn part() -> $float {
                draw(-256..=256i64) as $float / 8.0
            }
            shapes! {
                $float => part(),
                ($float, $float) => (part(), part()),
                ($float, $float, $float) => (part(), part(), part()),
                [$float; 2] => [part(), part()],
                [$float; 3] => [part(), part(), part()],
                Vec<$float> => vec![part(), part(), part(), part(), part()]
            }
        })*};
    }
    floats!(f64, f32);
    None
}

/// The generator among `doubles` and `singles` that makes `T`, or else the default one.
fn floats_or_default<T: 'static>(doubles: Gen<f64>, singles: Gen<f32>) -> Gen<T> {
    let own = [&doubles as &dyn Any, &singles]
        .into_iter()
        .find_map(|generator| generator.downcast_ref::<Gen<T>>().cloned());
    own.unwrap_or_else(default_for)
}

/// In a pack, operands for a law of arithmetic: [`eighths`] for a float, for a tuple or an array
/// of two or three, and for a `Vec`, which gets five. Any other type has its default.
///
/// ```
/// # use metamorphic::numeric::*;
/// let relations = metamorphic::suite! {
///     for a in operands::<f64>(), b in operands::<f64>() {
///         a + b - b == a;
///     }
/// };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
pub fn operands<T: 'static>() -> Gen<T> {
    let own = exact_operands(TypeId::of::<T>()).and_then(|generator| generator.downcast().ok());
    own.map_or_else(default_for, |generator| *generator)
}

/// In a pack, arguments that are not extreme: floats up to 100 in size, else the default.
///
/// ```
/// # use metamorphic::numeric::*;
/// let relations = metamorphic::suite! {
///     for x in moderate::<f64>() {
///         x.abs() <= 100.0;
///     }
/// };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
pub fn moderate<T: 'static>() -> Gen<T> {
    floats_or_default(into_gen(-100.0..=100.0f64), into_gen(-100.0..=100.0f32))
}
