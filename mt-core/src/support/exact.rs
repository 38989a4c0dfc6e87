//! Integers with a sign and 128 bits, for the sides of a comparison that outgrow their own type.

use std::cmp::Ordering;
use std::fmt;

use super::arithmetic::Checked;
use crate::compare::{Approx, Tolerance, Verdict};

#[derive(Clone, Copy, PartialEq)]
pub struct Exact {
    /// Never for zero.
    is_negative: bool,
    magnitude: u128,
}

impl Exact {
    fn new(is_negative: bool, magnitude: u128) -> Self {
        Self {
            is_negative: is_negative && magnitude > 0,
            magnitude,
        }
    }

    pub(super) fn of(number: impl Checked) -> Self {
        match TryInto::<i128>::try_into(number) {
            Ok(signed) => Self::new(signed < 0, signed.unsigned_abs()),
            Err(_) => Self::new(false, number.try_into().unwrap_or(u128::MAX)),
        }
    }

    /// `None` for a zero divisor, or if the result outgrows this type too.
    pub(super) fn apply(self, operator: u8, other: Self) -> Option<Self> {
        let (a, b) = (self.magnitude, other.magnitude);
        let signs_differ = self.is_negative != other.is_negative;
        Some(match operator {
            b'n' => Self::new(!self.is_negative, a),
            b'+' if signs_differ => Self::new(self.is_negative == (a > b), a.abs_diff(b)),
            b'+' => Self::new(self.is_negative, a.checked_add(b)?),
            b'-' => self.apply(b'+', Self::new(!other.is_negative, b))?,
            b'*' => Self::new(signs_differ, a.checked_mul(b)?),
            b'/' => Self::new(signs_differ, a.checked_div(b)?),
            _ => Self::new(self.is_negative, a.checked_rem(b)?),
        })
    }

    fn order(self, other: Self) -> Ordering {
        let by_size = self.magnitude.cmp(&other.magnitude);
        let by_sign = other.is_negative.cmp(&self.is_negative);
        by_sign.then(if self.is_negative {
            by_size.reverse()
        } else {
            by_size
        })
    }

    fn is_close(self, other: Self, tolerance: &Tolerance) -> bool {
        let signed = |number: Self| {
            let magnitude = i128::try_from(number.magnitude).ok()?;
            Some(if number.is_negative {
                -magnitude
            } else {
                magnitude
            })
        };
        match (signed(self), signed(other)) {
            (Some(left), Some(right)) => left.approx(&right, tolerance).holds(),
            _ => {
                self.is_negative == other.is_negative
                    && self.magnitude.approx(&other.magnitude, tolerance).holds()
            }
        }
    }

    pub(super) fn compare(
        self,
        operator: &str,
        other: Self,
        tolerance: Option<Tolerance>,
    ) -> Verdict {
        let order = self.order(other);
        let is_close = tolerance.is_some_and(|tolerance| self.is_close(other, &tolerance));
        let holds = match operator {
            "!=" => order.is_ne() && !is_close,
            "==" => order.is_eq() || is_close,
            "<" => order.is_lt() || is_close,
            "<=" => order.is_le() || is_close,
            ">" => order.is_gt() || is_close,
            _ => order.is_ge() || is_close,
        };
        Verdict::check(holds, || {
            format!("worked out exactly, the sides are {self} and {other}")
        })
    }
}

impl fmt::Display for Exact {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}{}",
            if self.is_negative { "-" } else { "" },
            self.magnitude
        )
    }
}

#[cfg(test)]
mod tests {
    use super::Exact;

    #[test]
    fn it_agrees_with_a_wider_type() {
        let numbers = [i64::MIN, -7, -1, 0, 1, 7, i64::MAX].map(i128::from);
        for (a, b) in numbers.into_iter().flat_map(|a| numbers.map(|b| (a, b))) {
            let expected = [
                Some(a + b),
                Some(a - b),
                Some(a * b),
                a.checked_div(b),
                a.checked_rem(b),
                Some(-a),
            ];
            for (operator, expected) in b"+-*/%n".iter().zip(expected) {
                assert!(Exact::of(a).apply(*operator, Exact::of(b)) == expected.map(Exact::of));
            }
            assert_eq!(Exact::of(a).order(Exact::of(b)), a.cmp(&b));
        }
    }
}
