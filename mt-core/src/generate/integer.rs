//! Integers, `bool` and `Duration`.

use std::cmp::Ordering;
use std::time::Duration;

use super::{Leaf, lists, text};
use crate::choice::Rng;
use crate::choice::{Choice, Role};

/// An integer for a type of `bits` bits. The caller's cast wraps it into the type.
fn integer(rng: &mut Rng, bits: u32, signed: bool) -> i128 {
    if rng.spreads {
        return rng.bits() as i128;
    }
    if let Some(number) = rng.recurring() {
        return number as i128;
    }
    let dice = rng.bits();
    // A quarter of the cases keep all their integers tiny, so that they collide.
    let kind = if rng.theme & 3 == 0 {
        dice & 7
    } else {
        dice & 31
    };
    let magnitude = match kind {
        0..3 => 0,
        3..5 => 1,
        5..10 => (dice >> 8) as i128 & 3,
        10..15 => rng.below(rng.size + 8) as i128,
        15..18 => (1i128 << rng.below(bits as usize)).wrapping_add(rng.below(3) as i128 - 1),
        18..20 => {
            10i128.pow(rng.below(bits as usize * 3 / 10 + 1) as u32) + rng.below(3) as i128 - 1
        }
        20..23 => {
            let min = if signed { -1i128 << (bits - 1) } else { 0 };
            return min.wrapping_add(rng.pick(&[0, 0, 1, -1, -1, -2]));
        }
        // A few set bits, or a run of them.
        23 => {
            (1i128 << rng.below(bits as usize))
                | (1 << rng.below(bits as usize))
                | (1 << rng.below(bits as usize))
        }
        24 => (1i128 << rng.below(bits as usize)).wrapping_sub(1 << rng.below(bits as usize)),
        25..28 => (wide(rng) >> (128 - 1 - rng.below(bits as usize))) as i128,
        _ => return wide(rng) as i128,
    };
    if signed && dice >> 63 == 1 {
        magnitude.wrapping_neg()
    } else {
        magnitude
    }
}

fn wide(rng: &mut Rng) -> u128 {
    (rng.bits() as u128) << 64 | rng.bits() as u128
}

/// An integer in `low..=high`: half of the time uniform, else near an end or near zero.
pub(super) fn in_range(rng: &mut Rng, nudge: bool, low: i128, high: i128) -> i128 {
    let span = high.abs_diff(low);
    let uniform = |rng: &mut Rng| match usize::try_from(span) {
        Ok(span) if span < usize::MAX => low + rng.below(span + 1) as i128,
        _ => low.wrapping_add(
            span.checked_add(1)
                .map_or(wide(rng), |count| wide(rng) % count) as i128,
        ),
    };
    let value = match rng.below(if span < 8 { 64 } else { 16 }) {
        0 => low,
        1 => high,
        2 => low.saturating_add(rng.below(3) as i128),
        3 => high.saturating_sub(rng.below(3) as i128),
        4..8 if span >= 8 => match integer(rng, 128 - span.leading_zeros(), low < 0) {
            special if low <= special && special <= high => special,
            _ => uniform(rng),
        },
        _ => uniform(rng),
    };
    value
        .saturating_add(if nudge {
            rng.pick(&[1, -1, 1, -1, 2, -2])
        } else {
            0
        })
        .clamp(low, high)
}

macro_rules! integers {
    ($($int:ty)*) => {$(
        impl Leaf for $int {
            #[inline]
            fn random(rng: &mut Rng) -> Self {
                integer(rng, Self::BITS, Self::MIN != 0) as Self
            }

            #[inline]
            fn nudge(&mut self, rng: &mut Rng) {
                *self = match rng.below(8) {
                    0..3 => self.wrapping_add(1),
                    3..6 => self.wrapping_sub(1),
                    6 => self.wrapping_neg(),
                    _ => *self ^ (1 << rng.below(Self::BITS as usize)),
                };
            }

            #[inline]
            fn encode(&self) -> Choice {
                // Only `u128` does not fit. Its upper half is kept as negative numbers.
                let (low, high) = if Self::BITS == 128 { (i128::MIN, i128::MAX) } else { (Self::MIN as i128, Self::MAX as i128) };
                Choice::int(*self as i128, low, high, Role::Number)
            }

            #[inline]
            fn decode(choice: &Choice) -> Self {
                match Self::BITS {
                    128 => choice.as_int(i128::MIN, i128::MAX) as Self,
                    _ => choice.as_int(Self::MIN as i128, Self::MAX as i128) as Self,
                }
            }

            #[inline]
            fn order(&self, other: &Self) -> Ordering {
                self.cmp(other)
            }

            #[inline]
            fn random_elements(rng: &mut Rng, len: usize) -> Vec<Self> {
                let style = if rng.theme & 3 == 0 && !rng.one_in(4) { 0 } else { rng.below(8) };
                if style == 7 && Self::BITS == 8 && Self::MIN == 0 {
                    return text::bytes(rng, len).into_iter().map(|byte| byte as Self).collect();
                }
                if style > 5 {
                    return lists::elements(rng, len);
                }
                let (mask, mut offset, step): (u64, Self, Self) = match style {
                    0 | 1 => (1 + (rng.theme >> 2 & 2), if Self::MIN != 0 && rng.one_in(2) { !0 } else { 0 }, 0),
                    2 => (if rng.one_in(2) { 15 } else { 127 }, if Self::MIN != 0 { !7 } else { 0 }, 0),
                    3 => (rng.pick(&[0, 0, 3]), Self::random(rng), rng.pick(&[1, 1, 2, !0, 0])),
                    _ => (u64::MAX, if Self::BITS == 128 { Self::random(rng) } else { 0 }, 0),
                };
                let mut values = vec![0; len];
                let mut rest: &mut [Self] = &mut values;
                while let [value, others @ ..] = rest {
                    *value = offset.wrapping_add((rng.bits() & mask) as Self);
                    offset = offset.wrapping_add(step);
                    rest = others;
                }
                values
            }
        }
    )*};
}

integers!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);

impl Leaf for bool {
    fn random(rng: &mut Rng) -> Self {
        rng.one_in(2)
    }

    fn nudge(&mut self, _: &mut Rng) {
        *self = !*self;
    }

    fn encode(&self) -> Choice {
        Choice::int(i128::from(*self), 0, 1, Role::Number)
    }

    fn decode(choice: &Choice) -> Self {
        choice.as_int(0, 1) == 1
    }

    fn order(&self, other: &Self) -> Ordering {
        self.cmp(other)
    }
}

const LAST_NANOSECOND: i128 = 999_999_999;

impl Leaf for Duration {
    fn random(rng: &mut Rng) -> Self {
        let mut duration = match rng.below(4) {
            0 => Self::from_millis(
                rng.pick(&[1, 1_000, 60_000, 3_600_000, 86_400_000]) * rng.below(62) as u64,
            ),
            1 if rng.one_in(4) => Self::MAX,
            1 => Self::from_nanos(u64::random(rng)),
            _ => Self::new(
                u64::random(rng),
                in_range(rng, false, 0, LAST_NANOSECOND) as u32,
            ),
        };
        if rng.one_in(4) {
            duration.nudge(rng);
        }
        duration
    }

    fn nudge(&mut self, rng: &mut Rng) {
        let step = Self::from_nanos(rng.pick(&[1, 1, 1_000_000, 1_000_000_000]));
        *self = if rng.one_in(2) {
            self.saturating_add(step)
        } else {
            self.saturating_sub(step)
        };
    }

    fn encode(&self) -> Choice {
        Choice::group(vec![
            self.as_secs().encode(),
            Choice::int(self.subsec_nanos().into(), 0, LAST_NANOSECOND, Role::Number),
        ])
    }

    fn decode(choice: &Choice) -> Self {
        Self::new(
            u64::decode(choice.item(0)),
            choice.item(1).as_int(0, LAST_NANOSECOND) as u32,
        )
    }

    fn order(&self, other: &Self) -> Ordering {
        self.cmp(other)
    }
}
