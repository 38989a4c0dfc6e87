//! Numbers and matrices as inputs, and transformations of them.

mod matrix;
pub(crate) mod packs;

use std::any::Any;

use mt_core::case::discard;
use mt_core::generate::{Gen, default_for, draw, from_fn, into_gen, vec};
use proptest::collection::SizeRange;

pub use matrix::{Matrix, matrices, permute_columns, permute_rows, transpose};

/// A result that can be read as an `f64`. `None` reads as infinity, as for an unreachable node.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a number",
    note = "convert the result in a closure, or implement `metamorphic::numeric::Real`"
)]
pub trait Real {
    /// The nearest `f64`.
    fn real(&self) -> f64;
}

impl<T: Real> Real for Option<T> {
    fn real(&self) -> f64 {
        self.as_ref().map_or(f64::INFINITY, T::real)
    }
}

/// A number, or a list of them that changes element by element. An overflow discards the case.
pub trait Numeric: Sized {
    /// The type of one number.
    type Scalar: Copy;

    /// Applies `change` to each number.
    fn each(self, change: &dyn Fn(Self::Scalar) -> Self::Scalar) -> Self;
}

/// A primitive number.
#[doc(hidden)]
pub trait Number: Numeric<Scalar = Self> + Real + Copy + PartialOrd {
    #[doc(hidden)]
    fn checked(self, operator: char, other: Self) -> Option<Self>;
    #[doc(hidden)]
    fn stepped(self, steps: i8) -> Option<Self>;
}

macro_rules! numbers {
    ($($number:ty)*: |$a:ident, $operator:ident, $b:ident| $checked:expr, |$steps:ident| $stepped:expr) => {$(
        impl Real for $number {
            fn real(&self) -> f64 {
                *self as f64
            }
        }

        impl Numeric for $number {
            type Scalar = Self;

            fn each(self, change: &dyn Fn(Self) -> Self) -> Self {
                change(self)
            }
        }

        impl Number for $number {
            fn checked(self, $operator: char, $b: Self) -> Option<Self> {
                let $a = self;
                $checked
            }

            fn stepped(self, $steps: i8) -> Option<Self> {
                let $a = self;
                $stepped
            }
        }
    )*};
}

numbers!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize:
    |a, operator, b| match operator { '+' => a.checked_add(b), '*' => a.checked_mul(b), _ => a.checked_neg() },
    |steps| if steps < 0 { a.checked_sub(steps.unsigned_abs() as Self) } else { a.checked_add(steps as Self) }
);
numbers!(f32 f64:
    |a, operator, b| Some(match operator { '+' => a + b, '*' => a * b, _ => -a }).filter(|result| result.is_finite() || !a.is_finite()),
    |steps| Some((0..steps.abs()).fold(a, |value, _| if steps < 0 { value.next_down() } else { value.next_up() })).filter(|result| result.is_finite())
);

impl<T: Numeric> Numeric for Vec<T> {
    type Scalar = T::Scalar;

    fn each(self, change: &dyn Fn(T::Scalar) -> T::Scalar) -> Self {
        self.into_iter().map(|part| part.each(change)).collect()
    }
}

fn or_discard<T>(result: Option<T>, transformation: &str) -> T {
    result.unwrap_or_else(|| discard(&format!("an overflow in `{transformation}`")))
}

/// Every number with its sign flipped.
///
/// ```
/// # use metamorphic::numeric::*;
/// assert_eq!(negate(vec![1, -2]), [-1, 2]);
/// ```
pub fn negate<N: Numeric<Scalar: Number>>(numbers: N) -> N {
    numbers.each(&|number| or_discard(number.checked('-', number), "negate"))
}

/// Every number plus `offset`.
///
/// ```
/// # use metamorphic::numeric::*;
/// assert_eq!(shift(vec![1, -2], 10), [11, 8]);
/// ```
pub fn shift<N: Numeric<Scalar: Number>>(numbers: N, offset: N::Scalar) -> N {
    numbers.each(&|number| or_discard(number.checked('+', offset), "shift"))
}

/// Every number times `factor`.
///
/// ```
/// # use metamorphic::numeric::*;
/// assert_eq!(scale(vec![1.0, -2.0], 0.5), [0.5, -1.0]);
/// ```
pub fn scale<N: Numeric<Scalar: Number>>(numbers: N, factor: N::Scalar) -> N {
    numbers.each(&|number| or_discard(number.checked('*', factor), "scale"))
}

/// Every number moved by up to four representable values, either way.
///
/// ```
/// # use metamorphic::numeric::*;
/// let relations = metamorphic::suite! {
///     for x in 1.0..9.0f64 {
///         perturb(x) == x within metamorphic::ulps(4);
///     }
/// };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
pub fn perturb<N: Numeric<Scalar: Number>>(numbers: N) -> N {
    numbers.each(&|number| number.stepped(draw(-4..=4i8)).unwrap_or(number))
}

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

/// The generator among `doubles` and `singles` that makes `T`, or else the default one.
fn floats_or_default<T: 'static>(doubles: Gen<f64>, singles: Gen<f32>) -> Gen<T> {
    let own = [&doubles as &dyn Any, &singles]
        .into_iter()
        .find_map(|generator| generator.downcast_ref::<Gen<T>>().cloned());
    own.unwrap_or_else(default_for)
}

/// In a pack, operands for a law of arithmetic: [`eighths`] for floats, else the default.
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
    floats_or_default(eighths(32), from_fn(|| draw(eighths(32)) as f32))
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
