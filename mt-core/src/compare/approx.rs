//! Equality within a tolerance, through nested data.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, LinkedList, VecDeque};
use std::fmt::Debug;
use std::hash::{BuildHasher, Hash};
use std::time::Duration;

use super::Verdict;
use super::floats::IsNew;
use super::tolerance::{Gap, Tolerance};

/// A value that `~=` and `within` can compare.
///
/// NaN is close to nothing, an infinity only to itself, and the two zeros are equal. To
/// have it for a type of your own, derive it, or compare a tuple of the fields.
///
/// In a tuple or a derived type, a tolerance reaches integers only if the type has no floats. A
/// `Duration`, and a type whose `Approx` is written by hand, count as floats.
///
/// ```
/// use metamorphic::{Approx, Tolerance, Verdict, close};
///
/// struct Point { x: f64, y: f64 }
///
/// impl Approx for Point {
///     fn approx(&self, other: &Self, tolerance: &Tolerance) -> Verdict {
///         (self.x, self.y).approx(&(other.x, other.y), tolerance)
///     }
/// }
///
/// assert!(close(Point { x: 0.0, y: 1.0 }, Point { x: 0.01, y: 1.0 }, 0.1).holds());
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be compared with `{Rhs}` within a tolerance",
    note = "derive `metamorphic::Approx` for the type, or compare a tuple of the fields"
)]
pub trait Approx<Rhs: ?Sized = Self> {
    /// Compares `self` with `other`.
    fn approx(&self, other: &Rhs, tolerance: &Tolerance) -> Verdict;

    /// Whether the type holds a float, or something else that a tolerance is meant for.
    #[doc(hidden)]
    fn has_floats(_: IsNew<'_>) -> bool {
        true
    }
}

/// `left == right within tolerance`, as a function.
///
/// ```
/// use metamorphic::close;
///
/// assert!(close([1.0, 2.0], [1.0, 2.05], 0.1).holds());
/// ```
pub fn close<L: Approx<R>, R>(left: L, right: R, tolerance: impl Into<Tolerance>) -> Verdict {
    left.approx(&right, &tolerance.into())
}

macro_rules! floats {
    ($($float:ty, $standard:expr;)*) => {$(
        impl Approx for $float {
            fn approx(&self, other: &Self, tolerance: &Tolerance) -> Verdict {
                if self.is_nan() || other.is_nan() {
                    return Verdict::undefined(format!("{self:?} and {other:?} differ: NaN is close to nothing, and apart from nothing"));
                }
                if self.is_infinite() || other.is_infinite() {
                    return Verdict::check(self == other, || format!("{self:?} and {other:?} differ: an infinity is close only to itself"));
                }
                let rank = |value: Self| i128::from(value.abs().to_bits()) * if value < 0.0 { -1 } else { 1 };
                let gap = Gap {
                    distance: (f64::from(*self) - f64::from(*other)).abs(),
                    magnitude: self.abs().max(other.abs()).into(),
                    steps: rank(*self).abs_diff(rank(*other)),
                    standard: $standard,
                };
                tolerance.admit(gap, self, other)
            }
        }
    )*};
}

floats!(f32, (1e-5, 1e-6); f64, (1e-9, 1e-12););

macro_rules! integers {
    ($($int:ty)*) => {$(
        impl Approx for $int {
            fn has_floats(_: IsNew<'_>) -> bool {
                false
            }

            fn approx(&self, other: &Self, tolerance: &Tolerance) -> Verdict {
                let steps = self.abs_diff(*other) as u128;
                let magnitude = (*self as f64).abs().max((*other as f64).abs());
                tolerance.admit(Gap { distance: steps as f64, magnitude, steps, standard: (0.0, 0.0) }, self, other)
            }
        }
    )*};
}

integers!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);

impl Approx for Duration {
    fn approx(&self, other: &Self, tolerance: &Tolerance) -> Verdict {
        let apart = self.abs_diff(*other);
        let magnitude = self.max(other).as_secs_f64();
        tolerance.admit(
            Gap {
                distance: apart.as_secs_f64(),
                magnitude,
                steps: apart.as_nanos(),
                standard: (0.0, 0.0),
            },
            self,
            other,
        )
    }
}

fn exactly(equal: bool, left: &dyn Debug, right: &dyn Debug) -> Verdict {
    Verdict::check(equal, || format!("{left:?} and {right:?} differ"))
}

macro_rules! exact {
    ($([$($generics:tt)*] $exact:ty),*) => {$(
        impl<$($generics)*> Approx for $exact {
            fn has_floats(_: IsNew<'_>) -> bool {
                false
            }

            fn approx(&self, other: &Self, _: &Tolerance) -> Verdict {
                exactly(self == other, &self, &other)
            }
        }
    )*};
}

exact!([] bool, [] char, [] str, [] String, [] (), [] std::cmp::Ordering);
exact!([T: Ord + Debug] BTreeSet<T>, [T: Hash + Eq + Debug, S: BuildHasher] HashSet<T, S>);

macro_rules! pointers {
    ($($pointer:ty),*) => {$(
        impl<T: Approx + ?Sized> Approx for $pointer {
            fn has_floats(is_new: IsNew<'_>) -> bool {
                T::has_floats(is_new)
            }

            fn approx(&self, other: &Self, tolerance: &Tolerance) -> Verdict {
                T::approx(self, other, tolerance)
            }
        }
    )*};
}

pointers!(&T, &mut T, Box<T>, std::rc::Rc<T>, std::sync::Arc<T>);

impl<T: Approx + ToOwned + ?Sized> Approx for std::borrow::Cow<'_, T> {
    fn has_floats(is_new: IsNew<'_>) -> bool {
        T::has_floats(is_new)
    }

    fn approx(&self, other: &Self, tolerance: &Tolerance) -> Verdict {
        T::approx(self, other, tolerance)
    }
}

macro_rules! sequences {
    ($([$($generics:tt)*] $left:ty, $right:ty;)*) => {$(
        impl<T: Approx, $($generics)*> Approx<$right> for $left {
            fn has_floats(is_new: IsNew<'_>) -> bool {
                T::has_floats(is_new)
            }

            fn approx(&self, other: &$right, tolerance: &Tolerance) -> Verdict {
                if self.len() != other.len() {
                    return Verdict::violated(format!("the lengths differ: {} and {}", self.len(), other.len()));
                }
                let pairs = self.iter().zip(other.iter()).enumerate();
                first_violation(pairs.map(|(index, (a, b))| a.approx(b, tolerance).at(|| format!("[{index}]"))))
            }
        }
    )*};
}

fn first_violation(mut verdicts: impl Iterator<Item = Verdict>) -> Verdict {
    verdicts
        .find(|verdict| !verdict.holds())
        .unwrap_or_else(Verdict::held)
}

sequences! {
    [] [T], [T]; [] Vec<T>, Vec<T>; [] Vec<T>, [T]; [] [T], Vec<T>; [] Vec<T>, &[T]; [] &[T], Vec<T>;
    [const N: usize] [T; N], [T]; [const N: usize] [T], [T; N];
    [] VecDeque<T>, VecDeque<T>; [] LinkedList<T>, LinkedList<T>;
    [const N: usize] [T; N], [T; N]; [const N: usize] Vec<T>, [T; N]; [const N: usize] [T; N], Vec<T>;
}

macro_rules! maps {
    ($([$($generics:tt)*] $map:ty;)*) => {$(
        impl<V: Approx, $($generics)*> Approx for $map {
            fn has_floats(is_new: IsNew<'_>) -> bool {
                V::has_floats(is_new)
            }

            fn approx(&self, other: &Self, tolerance: &Tolerance) -> Verdict {
                if let Some(key) = other.keys().find(|key| !self.contains_key(key)) {
                    return Verdict::violated(format!("only the right side has the key {key:?}"));
                }
                first_violation(self.iter().map(|(key, value)| match other.get(key) {
                    Some(theirs) => value.approx(theirs, tolerance).at(|| format!("[{key:?}]")),
                    None => Verdict::violated(format!("only the left side has the key {key:?}")),
                }))
            }
        }
    )*};
}

maps!([K: Ord + Debug] BTreeMap<K, V>; [K: Hash + Eq + Debug, S: BuildHasher] HashMap<K, V, S>;);

impl<T: Approx> Approx for Option<T> {
    fn has_floats(is_new: IsNew<'_>) -> bool {
        T::has_floats(is_new)
    }

    fn approx(&self, other: &Self, tolerance: &Tolerance) -> Verdict {
        match (self, other) {
            (Some(a), Some(b)) => a.approx(b, tolerance),
            (None, None) => Verdict::held(),
            _ => Verdict::violated("one side is `Some` and the other is `None`"),
        }
    }
}

impl<T: Approx, E: PartialEq + Debug> Approx for Result<T, E> {
    fn has_floats(is_new: IsNew<'_>) -> bool {
        T::has_floats(is_new)
    }

    fn approx(&self, other: &Self, tolerance: &Tolerance) -> Verdict {
        match (self, other) {
            (Ok(a), Ok(b)) => a.approx(b, tolerance),
            (Err(a), Err(b)) => exactly(a == b, a, b),
            _ => Verdict::violated("one side is `Ok` and the other is `Err`"),
        }
    }
}

macro_rules! tuples {
    ([$($done:tt)*]) => {};
    ([$($part:ident $index:tt)*] $next:ident $next_index:tt $($rest:tt)*) => {
        impl<$($part: Approx,)* $next: Approx> Approx for ($($part,)* $next,) {
            fn has_floats(is_new: IsNew<'_>) -> bool {
                $($part::has_floats(is_new) ||)* $next::has_floats(is_new)
            }

            fn approx(&self, other: &Self, tolerance: &Tolerance) -> Verdict {
                let of = |part| tolerance.for_part(Self::has_floats, part);
                Verdict::held()
                    $(.and(self.$index.approx(&other.$index, &of($part::has_floats)).at(|| format!(".{}", $index))))*
                    .and(self.$next_index.approx(&other.$next_index, &of($next::has_floats)).at(|| format!(".{}", $next_index)))
            }
        }
        tuples!([$($part $index)* $next $next_index] $($rest)*);
    };
}

tuples!([] A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7);
