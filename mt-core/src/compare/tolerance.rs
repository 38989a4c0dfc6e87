//! How far apart two numbers may be.

use std::fmt;

use super::Verdict;
use crate::case::unusable;

/// What follows `within`: a number (absolute), [`rel`] or [`ulps`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tolerance(Kind);

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Kind {
    /// That of `~=`, which depends on the precision of the type.
    #[default]
    Standard,
    Absolute(f64),
    Relative(f64),
    Ulps(u64),
    /// Meeting one is enough.
    Several(Limits),
    /// For the integers of a type that has floats too.
    Exact,
}

/// An absolute amount, a share and a number of ulps. Zero allows nothing.
type Limits = (f64, f64, u64);

/// A tolerance of `amount`, which is what a plain number means too.
///
/// ```
/// use metamorphic::{abs, close, rel};
///
/// assert!(close(0.0, 1e-12, (rel(1e-6), abs(1e-9))).holds());
/// ```
pub fn abs(amount: f64) -> Tolerance {
    amount.into()
}

/// A tolerance of `share` times the larger magnitude.
///
/// ```
/// use metamorphic::{close, rel};
///
/// assert!(close(1000.0, 1001.0, rel(0.01)).holds());
/// ```
pub fn rel(share: f64) -> Tolerance {
    Tolerance(Kind::Relative(checked(share)))
}

/// A tolerance of `steps` representable values.
///
/// ```
/// use metamorphic::{close, ulps};
///
/// assert!(close(0.1 + 0.2, 0.3, ulps(1)).holds());
/// ```
pub fn ulps(steps: u64) -> Tolerance {
    Tolerance(Kind::Ulps(steps))
}

fn checked(amount: f64) -> f64 {
    if amount >= 0.0 {
        amount
    } else {
        unusable(format!(
            "a tolerance must be zero or more, but this one is {amount}"
        ))
    }
}

macro_rules! absolute {
    ($($number:ty)*) => {$(
        impl From<$number> for Tolerance {
            fn from(amount: $number) -> Self {
                Self(Kind::Absolute(checked(amount as f64)))
            }
        }
    )*};
}

absolute!(f32 f64 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);

impl From<std::time::Duration> for Tolerance {
    fn from(amount: std::time::Duration) -> Self {
        amount.as_secs_f64().into()
    }
}

/// Meeting either is enough.
impl<A: Into<Self>, B: Into<Self>> From<(A, B)> for Tolerance {
    fn from((one, other): (A, B)) -> Self {
        let [one, other] = [one.into(), other.into()].map(|Self(kind)| match kind {
            Kind::Absolute(amount) => (amount, 0.0, 0),
            Kind::Relative(share) => (0.0, share, 0),
            Kind::Ulps(steps) => (0.0, 0.0, steps),
            Kind::Several(limits) => limits,
            Kind::Standard | Kind::Exact => unusable(
                "the default tolerance depends on the type, so it cannot be one of several; write `rel(1e-9), abs(1e-12)`",
            ),
        });
        Self(Kind::Several((
            one.0.max(other.0),
            one.1.max(other.1),
            one.2.max(other.2),
        )))
    }
}

impl fmt::Display for Tolerance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Kind::Standard => f.write_str("the default tolerance"),
            Kind::Absolute(amount) => write!(f, "{amount:?}"),
            Kind::Relative(share) => write!(f, "rel({share:?})"),
            Kind::Exact => f.write_str("no tolerance"),
            Kind::Ulps(steps) => write!(f, "ulps({steps})"),
            Kind::Several((amount, share, steps)) => {
                let all = [
                    (share > 0.0).then(|| format!("rel({share:?})")),
                    (amount > 0.0 || share == 0.0).then(|| format!("abs({amount:?})")),
                    (steps > 0).then(|| format!("ulps({steps})")),
                ];
                f.write_str(&Vec::from_iter(all.into_iter().flatten()).join(" or "))
            }
        }
    }
}

/// Two numbers, as far as a tolerance cares.
pub(super) struct Gap {
    pub distance: f64,
    pub magnitude: f64,
    pub steps: u128,
    /// The relative and absolute tolerance of `~=` for this type.
    pub standard: (f64, f64),
}

impl Tolerance {
    pub(super) const EXACT: Self = Self(Kind::Exact);

    pub(super) fn reaches_integers(&self) -> bool {
        !matches!(self.0, Kind::Standard | Kind::Exact)
    }

    pub(super) fn admit(&self, gap: Gap, left: &dyn fmt::Debug, right: &dyn fmt::Debug) -> Verdict {
        let Gap {
            distance,
            magnitude,
            steps,
            standard: (share, floor),
        } = gap;
        let allowed = match self.0 {
            Kind::Standard => floor.max(share * magnitude),
            Kind::Absolute(amount) => amount,
            Kind::Relative(share) => share * magnitude,
            Kind::Several((amount, share, limit)) => {
                let by_steps = if steps <= limit.into() { distance } else { 0.0 };
                amount.max(share * magnitude).max(by_steps)
            }
            Kind::Exact => {
                return Verdict::check(steps == 0, || {
                    format!(
                        "{left:?} and {right:?} differ; beside floats, integers are compared exactly"
                    )
                });
            }
            Kind::Ulps(limit) => {
                return Verdict::check(steps <= limit.into(), || {
                    format!("{left:?} and {right:?} are {steps} ulps apart, more than {limit}")
                });
            }
        };
        // Outputs that are all zero are the constant-output check's concern.
        if magnitude > 0.0
            && let Some(case) = crate::case::current()
        {
            case.watch.saw_tolerance(self, magnitude > allowed);
        }
        Verdict::check(distance <= allowed, || match self.0 {
            Kind::Absolute(_) => {
                format!("{left:?} and {right:?} differ by {distance:?}, more than {self}")
            }
            _ => {
                format!(
                    "{left:?} and {right:?} differ by {distance:?}, more than the {allowed:.3e} that {self} allows"
                )
            }
        })
    }
}
