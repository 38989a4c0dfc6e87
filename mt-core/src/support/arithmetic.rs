//! The statement's own integer arithmetic: notices overflow in debug and release alike, and keeps
//! the value of a difference that falls below zero.

use super::infer::Hole;

/// An integer or a reference to one.
pub trait Integer {
    type Plain: Checked;
    fn plain(&self) -> Self::Plain;
}

pub trait Checked: Copy + TryInto<u32> + TryInto<i128> {
    const BITS: u32;
    const IS_UNSIGNED: bool;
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
            const IS_UNSIGNED: bool = Self::MIN == 0;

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
    pub fn overflows<L: Integer, R: Integer<Plain = L::Plain>>(
        self,
        left: &L,
        operator: u8,
        right: &R,
    ) -> bool {
        left.plain().overflows(operator, right.plain())
    }

    pub fn shifts_too_far<L: Integer, R: Integer>(self, _: &L, _: u8, right: &R) -> bool {
        !TryInto::<u32>::try_into(right.plain()).is_ok_and(|bits| bits < L::Plain::BITS)
    }

    #[inline(always)]
    pub fn applies(self) -> bool {
        true
    }

    pub fn exact<T: Integer>(self, number: &T) -> Exact {
        Exact {
            value: number.plain().try_into().ok(),
            is_unsigned: T::Plain::IS_UNSIGNED,
            went_below_zero: false,
        }
    }

    /// Stands in for a number that its type cannot hold.
    pub fn placeholder<T: Default>(self) -> T {
        T::default()
    }
}

impl NoGuard {
    #[inline(always)]
    pub fn overflows<L, R>(self, _: &L, _: u8, _: &R) -> bool {
        false
    }

    pub fn shifts_too_far<L, R>(self, _: &L, _: u8, _: &R) -> bool {
        false
    }

    #[inline(always)]
    pub fn applies(self) -> bool {
        false
    }

    pub fn exact<T: ?Sized>(self, _: &T) -> Exact {
        Exact::default()
    }

    pub fn placeholder<T>(self) -> T {
        super::infer::never()
    }
}

/// The true value of an integer expression, if that is known.
#[derive(Clone, Copy, Default)]
pub struct Exact {
    value: Option<i128>,
    is_unsigned: bool,
    /// Whether a difference of unsigned outputs in it is negative.
    went_below_zero: bool,
}

impl Exact {
    pub fn apply(self, operator: u8, other: Self, is_of_outputs: bool) -> Self {
        let value = self
            .value
            .zip(other.value)
            .and_then(|(left, right)| match operator {
                b'+' => left.checked_add(right),
                b'-' => left.checked_sub(right),
                b'*' => left.checked_mul(right),
                b'/' => left.checked_div(right),
                _ => left.checked_rem(right),
            });
        let is_below = is_of_outputs && self.is_unsigned && value.is_some_and(|value| value < 0);
        Self {
            value,
            is_unsigned: self.is_unsigned,
            went_below_zero: is_below || self.went_below_zero || other.went_below_zero,
        }
    }

    pub fn is_below_zero(self) -> bool {
        self.went_below_zero && self.value.is_some()
    }

    /// A local's true value, which is `plain` unless the local holds a placeholder.
    pub fn or(self, plain: Self) -> Self {
        if self.is_below_zero() { self } else { plain }
    }
}

/// The true values of two sides, if their types cannot give them.
pub fn below_zero(left: Exact, right: Exact) -> Option<(i128, i128)> {
    left.value
        .zip(right.value)
        .filter(|_| left.went_below_zero || right.went_below_zero)
}

super::level! { #[inline(always)]
    Integers { [L: Integer, R: Integer] &(Hole<L>, Hole<R>) => Guard, Guard; } fn guard;
    Others { [L: ?Sized, R: ?Sized] (Hole<L>, Hole<R>) => NoGuard, NoGuard; } fn guard;
}
