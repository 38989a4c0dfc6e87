//! Numbers and matrices as inputs, and transformations of them.

mod inputs;
mod matrix;
pub(crate) mod packs;

use mt_core::case::discard;
use mt_core::generate::draw;

pub use inputs::{eighths, moderate, operands, samples};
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
