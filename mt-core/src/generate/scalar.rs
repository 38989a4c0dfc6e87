//! Recognises ranges of numbers among a user's strategies, so that they get our boundaries and
//! our shrinking. A plain downcast would not do: it would rule out strategies that borrow.

use std::ops::{Bound, Range, RangeBounds, RangeFrom, RangeInclusive};

use proptest::strategy::Strategy;
use try_specialize::{LifetimeFree, TrySpecialize};

use super::{float, integer};
use crate::case::Case;
use crate::case::discard;
use crate::choice::{Choice, Float, Role};

pub(super) enum Scalar<T> {
    Int {
        low: i128,
        high: i128,
        convert: fn(i128) -> T,
    },
    Float {
        low: f64,
        high: f64,
        convert: fn(f64) -> T,
    },
}

fn ends<S, N: LifetimeFree + Copy>(strategy: &S) -> Option<(N, Bound<N>)> {
    if let Some(range) = strategy.try_specialize_ref::<Range<N>>() {
        return Some((range.start, range.end_bound().cloned()));
    }
    if let Some(range) = strategy.try_specialize_ref::<RangeInclusive<N>>() {
        return Some((*range.start(), range.end_bound().cloned()));
    }
    strategy
        .try_specialize_ref::<RangeFrom<N>>()
        .map(|range| (range.start, Bound::Unbounded))
}

fn cast<N: LifetimeFree, T>(number: N) -> T {
    T::try_specialize_from(number)
        .unwrap_or_else(|_| unreachable!("a range yields its own number type"))
}

/// The constant conditions keep the compiler from building the checks that cannot succeed.
macro_rules! recognise {
    ($strategy:ident: $($int:ident)*; $($float:ident)*) => {
        $(if const { size_of::<T>() == size_of::<$int>() && size_of::<S>() <= 3 * size_of::<$int>() } {
            if let Some((low, end)) = ends::<S, $int>($strategy) {
                let high = match end {
                    Bound::Excluded(end) => (end as i128).saturating_sub(1),
                    Bound::Included(end) => end as i128,
                    Bound::Unbounded => $int::MAX as i128,
                };
                return Some(Self::Int { low: low as i128, high, convert: |value| cast(value as $int) });
            }
        })*
        $(if const { size_of::<T>() == size_of::<$float>() && size_of::<S>() <= 3 * size_of::<$float>() } {
            if let Some((low, end)) = ends::<S, $float>($strategy) {
                let high = match end {
                    Bound::Excluded(end) => end.next_down(),
                    Bound::Included(end) => end,
                    Bound::Unbounded => $float::MAX,
                };
                let low = low.max($float::MIN).into();
                let high = high.min($float::MAX).into();
                return Some(Self::Float { low, high, convert: |value| cast(value as $float) });
            }
        })*
    };
}

impl<T> Scalar<T> {
    pub(super) fn of<S: Strategy<Value = T>>(strategy: &S) -> Option<Self> {
        recognise!(strategy: usize i32 u32 u64 i64 u8 i8 u16 i16 isize i128; f64 f32);
        None
    }

    pub(super) fn build(&self, case: &Case) -> T {
        match *self {
            Self::Int { low, high, convert } => convert(choose_int(case, low, high)),
            Self::Float { low, high, convert } => {
                convert(choose_float(case, low, high, size_of::<T>() == 4))
            }
        }
    }
}

fn choose_int(case: &Case, low: i128, high: i128) -> i128 {
    if low > high {
        discard("an empty range");
    }
    case.chooser.choose(
        |rng, nudge| integer::in_range(rng, nudge, low, high),
        |choice| choice.as_int(low, high),
        |&value| Choice::int(value, low, high, Role::Number),
    )
}

fn choose_float(case: &Case, low: f64, high: f64, single: bool) -> f64 {
    if low > high {
        discard("an empty range");
    }
    let exact = |value: f64| {
        if single {
            f64::from(value as f32)
        } else {
            value
        }
    };
    case.chooser.choose(
        |rng, nudge| exact(float::in_range(rng, nudge, low, high)),
        |choice| exact(choice.as_float(low, high)),
        |&value| {
            Choice::Float(Float {
                value,
                low,
                high,
                single,
            })
        },
    )
}
