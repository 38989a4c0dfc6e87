//! The statement's own integer arithmetic: notices overflow in debug and release alike.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};

use super::exact::Exact;
use super::hole::Hole;
use crate::case::stop;
use crate::compare::{Tolerance, Verdict};
use crate::model::Ending;

/// An integer or a reference to one.
pub trait Integer {
    type Plain: Checked;
    fn plain(&self) -> Self::Plain;
}

pub trait Checked: Copy + TryInto<u32> + TryInto<i128> + TryInto<u128> {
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

/// A number, and its true value if its type cannot hold that.
type Carried<'a, T> = (&'a T, Option<Exact>);

pub const NO_CARRY: Option<Exact> = None;

fn exact<T: Integer>((number, carry): Carried<'_, T>) -> Exact {
    carry.unwrap_or_else(|| Exact::of(number.plain()))
}

/// Fails the case. The reason names the arithmetic, as in "an overflow in `a + b`".
pub fn overflowed(reason: &str) -> ! {
    stop(Ending::Violated {
        explanation: format!(
            "the statement, and not the function, met {reason}; if the values above are right, use a wider type or `assume!`"
        ),
    })
}

pub struct Guard;
pub struct NoGuard;

impl Guard {
    #[inline(always)]
    pub fn applies(self) -> bool {
        true
    }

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

    pub fn is_zero<R: Integer>(self, divisor: &R) -> bool {
        TryInto::<u32>::try_into(divisor.plain()).is_ok_and(|divisor| divisor == 0)
    }

    /// A stand-in for the result, and its true value.
    pub fn carry<L: Integer, R: Integer, T: Default>(
        self,
        left: Carried<'_, L>,
        operator: u8,
        right: Carried<'_, R>,
        reason: &str,
    ) -> (T, Option<Exact>) {
        let result = exact(left).apply(operator, exact(right));
        (
            T::default(),
            Some(result.unwrap_or_else(|| overflowed(reason))),
        )
    }

    pub fn compare<L: Integer, R: Integer>(
        self,
        left: Carried<'_, L>,
        operator: &str,
        right: Carried<'_, R>,
        tolerance: Option<Tolerance>,
    ) -> Verdict {
        exact(left).compare(operator, exact(right), tolerance)
    }
}

impl NoGuard {
    #[inline(always)]
    pub fn applies(self) -> bool {
        false
    }

    #[inline(always)]
    pub fn overflows<L, R>(self, _: &L, _: u8, _: &R) -> bool {
        false
    }

    pub fn shifts_too_far<L, R>(self, _: &L, _: u8, _: &R) -> bool {
        false
    }

    pub fn is_zero<R>(self, _: &R) -> bool {
        false
    }

    // An integer that has overflowed cannot be an operand beside another type.

    pub fn carry<L, R, T>(
        self,
        _: Carried<'_, L>,
        _: u8,
        _: Carried<'_, R>,
        reason: &str,
    ) -> (T, Option<Exact>) {
        overflowed(reason)
    }

    pub fn compare<L: ?Sized, R: ?Sized>(
        self,
        _: Carried<'_, L>,
        _: &str,
        _: Carried<'_, R>,
        _: Option<Tolerance>,
    ) -> Verdict {
        overflowed("an overflow in a side of the comparison")
    }
}

/// A collection of the standard library, whose length and items are no outputs of the code under test.
pub trait Standard {}

impl Standard for String {}
impl Standard for &str {}
impl<T> Standard for Option<T> {}
impl<T> Standard for Vec<T> {}
impl<T> Standard for VecDeque<T> {}
impl<T> Standard for BTreeSet<T> {}
impl<T> Standard for HashSet<T> {}
impl<K, V> Standard for BTreeMap<K, V> {}
impl<K, V> Standard for HashMap<K, V> {}
impl<T, const N: usize> Standard for [T; N] {}

super::level! { #[inline(always)]
    Integers { [L: Integer, R: Integer] &(Hole<L>, Hole<R>) => Guard, Guard; } fn guard;
    Others { [L: ?Sized, R: ?Sized] (Hole<L>, Hole<R>) => NoGuard, NoGuard; } fn guard;

    IsStandard { [T: Standard] &Hole<T> => bool, true; } fn is_standard;
    IsNotStandard { [T] Hole<T> => bool, false; } fn is_standard;
}
