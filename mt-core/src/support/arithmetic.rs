//! Discards a case whose own integer arithmetic overflows, in debug and release alike.

use super::infer::Hole;
use crate::case::panics::discard;

/// An integer or a reference to one.
pub trait Integer {
    type Plain: Checked;
    fn plain(&self) -> Self::Plain;
}

pub trait Checked: Copy + TryInto<u32> {
    const BITS: u32;
    /// `n` stands for negation.
    fn overflows(self, operator: u8, other: Self) -> bool;
}

macro_rules! integers {
    ($($int:ty)*) => {$(
        impl Integer for $int {
            type Plain = Self;

            #[inline(always)]
            fn plain(&self) -> Self {
                *self
            }
        }

        impl Integer for &$int {
            type Plain = $int;

            #[inline(always)]
            fn plain(&self) -> $int {
                **self
            }
        }

        impl Checked for $int {
            const BITS: u32 = Self::BITS;

            #[inline(always)]
            fn overflows(self, operator: u8, other: Self) -> bool {
                match operator {
                    b'+' => self.overflowing_add(other).1,
                    b'-' => self.overflowing_sub(other).1,
                    b'*' => self.overflowing_mul(other).1,
                    b'n' => self.overflowing_neg().1,
                    _ => self.checked_div(other).is_none(),
                }
            }
        }
    )*};
}

integers!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);

pub struct Guard;
pub struct NoGuard;

impl Guard {
    #[inline(always)]
    pub fn check<L: Integer, R: Integer<Plain = L::Plain>>(self, left: &L, operator: u8, right: &R, reason: &str) {
        if left.plain().overflows(operator, right.plain()) {
            discard(reason);
        }
    }

    pub fn check_shift<L: Integer, R: Integer>(self, _: &L, _: u8, right: &R, reason: &str) {
        if !right.plain().try_into().is_ok_and(|bits| bits < L::Plain::BITS) {
            discard(reason);
        }
    }

    #[inline(always)]
    pub fn applies(self) -> bool {
        true
    }
}

impl NoGuard {
    #[inline(always)]
    pub fn check<L, R>(self, _: &L, _: u8, _: &R, _: &str) {}

    #[inline(always)]
    pub fn check_shift<L, R>(self, _: &L, _: u8, _: &R, _: &str) {}

    #[inline(always)]
    pub fn applies(self) -> bool {
        false
    }
}

super::level! { #[inline(always)]
    Integers { [L: Integer, R: Integer] &(Hole<L>, Hole<R>) => Guard, Guard; } fn guard;
    Others { [L, R] (Hole<L>, Hole<R>) => NoGuard, NoGuard; } fn guard;
}
