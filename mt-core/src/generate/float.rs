//! Floating-point numbers, finite unless asked otherwise.

use std::cmp::Ordering;

use super::{Gen, Generate, Leaf, draw, from_fn, lists};
use crate::choice::Rng;
use crate::choice::{Choice, Float};

/// A number of the kind that people type.
fn everyday(rng: &mut Rng) -> f64 {
    match rng.below(8) {
        0 => rng.below(4) as f64,
        1 => rng.below(rng.size + 8) as f64,
        2 => rng.below(12) as f64 + 0.5,
        3 => rng.below(40) as f64 / 10.0,
        4 => rng.below(100_000) as f64 / rng.pick(&[100.0, 1_000.0, 8.0, 3.0]),
        5 => rng.unit(),
        _ => rng.unit() * rng.pick(&[10.0, 1e3, 1e6]),
    }
}

/// A number in `low..=high`: half of the time uniform, else at an end or a round value.
pub(super) fn in_range(rng: &mut Rng, nudge: bool, low: f64, high: f64) -> f64 {
    let share = rng.unit();
    let uniform = low * (1.0 - share) + high * share;
    let value = match rng.below(16) {
        0 => low,
        1 => high,
        2 => rng.pick(&[low.next_up(), high.next_down(), 0.0, low / 2.0 + high / 2.0]),
        3 | 4 => uniform.round(),
        5 => (uniform * 2.0).round() / 2.0,
        6 | 7 => f64::random(rng),
        _ => uniform,
    };
    let value = if low <= value && value <= high {
        value
    } else {
        uniform
    };
    if nudge {
        rng.pick(&[value.next_up(), value.next_down(), value + 1.0])
    } else {
        value
    }
    .clamp(low, high)
}

macro_rules! floats {
    ($($float:ident $bits:ident)*) => {$(
        impl Leaf for $float {
            fn random(rng: &mut Rng) -> Self {
                let exact = Self::MANTISSA_DIGITS as usize;
                let mut value = match rng.below(if rng.theme & 3 == 0 { 8 } else { 20 }) {
                    0 => rng.pick(&[0.0, 0.0, 1.0]),
                    1..10 => everyday(rng) as Self,
                    10 => rng.pick(&[Self::MAX, Self::MAX / 2.0, Self::MAX.sqrt(), Self::MIN_POSITIVE, Self::EPSILON]),
                    11 => Self::from_bits(rng.bits() as $bits >> ($bits::BITS as usize - exact + 1 + rng.below(exact - 1))),
                    12 => Self::powi(2.0, rng.below(exact + 24) as i32 - 10),
                    13 => Self::powi(10.0, rng.below(45) as i32 - 22),
                    14 => Self::powi(2.0, rng.pick(&[exact - 1, exact, 31, 32, 63, 64]) as i32) + rng.pick(&[0.0, 1.0, -1.0, -0.5]),
                    15 => rng.pick(&[std::$float::consts::PI, std::$float::consts::FRAC_PI_2, 0.5, 1.0, 90.0, 180.0, 360.0]),
                    16 | 17 => rng.unit() as Self * Self::powi(10.0, rng.below(41) as i32 - 20),
                    _ => Self::from_bits(rng.bits() as $bits),
                };
                if rng.theme & 3 != 0 && rng.one_in(6) {
                    value = if rng.one_in(2) { value.next_up() } else { value.next_down() };
                }
                let value = if value.is_finite() { value } else { Self::MAX };
                if rng.below(5) < 2 { -value } else { value }
            }

            fn nudge(&mut self, rng: &mut Rng) {
                let near = rng.pick(&[self.next_up(), self.next_down(), *self + 1.0, -*self, *self * (1.0 + Self::EPSILON.sqrt())]);
                if near.is_finite() {
                    *self = near;
                }
            }

            fn encode(&self) -> Choice {
                Choice::Float(Float { value: (*self).into(), low: Self::MIN.into(), high: Self::MAX.into(), single: $bits::BITS == 32 })
            }

            fn decode(choice: &Choice) -> Self {
                choice.as_float(Self::MIN.into(), Self::MAX.into()) as Self
            }

            fn order(&self, other: &Self) -> Ordering {
                self.total_cmp(other)
            }

            fn random_elements(rng: &mut Rng, len: usize) -> Vec<Self> {
                // Values close together and far from zero lose their differences to cancellation.
                let centre = match rng.below(6) {
                    0 => Self::random(rng),
                    1 | 2 => 0.0,
                    _ => return lists::elements(rng, len),
                };
                (0..len).map(|_| centre + (everyday(rng) * rng.pick(&[1.0, 1.0, -1.0])) as Self).collect()
            }
        }
    )*};
}

floats!(f32 u32 f64 u64);

/// Any `f32` or `f64`, with NaN and the infinities among them.
///
/// ```
/// use metamorphic::generate::any_float;
///
/// let relations = metamorphic::suite! { for x in any_float::<f64>() { x.abs() >= 0.0 } };
/// assert_eq!(relations[0].runner().seed(1).run().value("x"), Some("NaN"));
/// ```
pub fn any_float<T: Generate + Clone + std::fmt::Debug + From<f32>>() -> Gen<T> {
    let finite = super::of::<T>();
    from_fn(move || match draw(0..16usize) {
        13 => f32::INFINITY.into(),
        14 => f32::NEG_INFINITY.into(),
        15 => f32::NAN.into(),
        _ => draw(&finite),
    })
}
