//! Types of the standard library that are made from simpler ones.

mod numbers;

use std::borrow::Cow;
use std::cmp::{Ordering, Reverse};
use std::ffi::OsString;
use std::marker::PhantomData;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, SocketAddrV4, SocketAddrV6};
use std::num::{NonZero, Saturating, Wrapping};
use std::ops::{Bound, RangeBounds};
use std::time::{Duration, SystemTime};

use super::{Gen, Generate, into_gen, recipe, through};
use crate::case::discard;
pub(super) use numbers::Bytes;

macro_rules! non_zero {
    ($($int:ty)*) => {
        through! { $([] NonZero<$int>: $int, |number| Self::new(number).unwrap_or(const { Self::new(1).unwrap() });)* }
    };
}

non_zero!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);

fn ordering((is_unequal, is_less): (bool, bool)) -> Ordering {
    match (is_unequal, is_less) {
        (false, _) => Ordering::Equal,
        (true, true) => Ordering::Less,
        (true, false) => Ordering::Greater,
    }
}

fn bound<T>(end: Option<(T, bool)>) -> Bound<T> {
    match end {
        None => Bound::Unbounded,
        Some((value, false)) => Bound::Included(value),
        Some((value, true)) => Bound::Excluded(value),
    }
}

/// From 1834 to 2106, which every platform can hold.
fn time((seconds, nanoseconds, is_early): (u32, u32, bool)) -> SystemTime {
    let distance = Duration::new(seconds.into(), nanoseconds % 1_000_000_000);
    if is_early {
        SystemTime::UNIX_EPOCH - distance
    } else {
        SystemTime::UNIX_EPOCH + distance
    }
}

through! {
    [] Ordering: (bool, bool), ordering;
    [T: Generate] Wrapping<T>: T, Wrapping;
    [T: Generate] Saturating<T>: T, Saturating;
    [T: Generate] Reverse<T>: T, Reverse;
    [T: Generate] Bound<T>: Option<(T, bool)>, bound;
    [T: ?Sized + 'static] PhantomData<T>: (), |()| PhantomData;
    [T: ToOwned<Owned: Generate> + ?Sized + 'static] Cow<'static, T>: T::Owned, Cow::Owned;
    [] OsString: String, Self::from;
    [] SystemTime: (u32, u32, bool), time;
    [] SocketAddrV4: (Ipv4Addr, u16), |(address, port)| Self::new(address, port);
    [] SocketAddrV6: (Ipv6Addr, u16), |(address, port)| Self::new(address, port, 0, 0);
    [] SocketAddr: (IpAddr, u16), |(address, port)| Self::new(address, port);
}

/// The generator for a range of characters, which is no strategy of proptest's.
pub fn characters(range: impl RangeBounds<char>) -> Gen<char> {
    let code = |end: Bound<&char>| end.map(|character| i64::from(u32::from(*character)));
    let first = match code(range.start_bound()) {
        Bound::Included(first) | Bound::Excluded(first) => first,
        Bound::Unbounded => 0,
    };
    let last = match code(range.end_bound()) {
        Bound::Included(last) => last,
        Bound::Excluded(end) => end - 1,
        Bound::Unbounded => u32::from(char::MAX).into(),
    };
    let codes = into_gen(first..=last);
    recipe(move |case| {
        char::from_u32(codes.build(case) as u32).unwrap_or_else(|| discard("a surrogate"))
    })
}
