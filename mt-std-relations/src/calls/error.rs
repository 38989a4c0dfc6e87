//! The error of a call, which says whether the system answered, was busy, or failed.

use std::fmt::{self, Debug, Display};
use std::time::Duration;

use mt_core::case::marks::Mark;
use serde_core::{Deserialize, Deserializer, Serialize, Serializer};

/// Why a call gave no usable answer. It keeps its meaning as a `String`, in a box and in a recording.
///
/// ```
/// use metamorphic::calls::{Error, invalid};
///
/// fn count(reply: &str) -> Result<u32, Error> {
///     reply.parse().map_err(invalid)
/// }
///
/// assert!(count("many").unwrap_err().is_invalid());
/// assert!(!Error::from("connection refused").is_invalid());
/// ```
#[derive(Clone)]
pub struct Error(String);

/// The system answered, and the answer is unusable. For a follow-up that is a violation, and no
/// such call is tried again.
///
/// ```
/// use metamorphic::calls::{Error, invalid};
///
/// fn count(text: &str) -> Result<u32, Error> {
///     text.parse().map_err(invalid)
/// }
///
/// let relations = metamorphic::suite! {
///     #[mt(retry = 3)]
///     for text in "[1-9]" { count(format!("{text} "))? == count(text)? }
/// };
/// assert!(relations[0].runner().run().is_violated());
/// ```
pub fn invalid(cause: impl Display) -> Error {
    Error(format!("{} {cause}", Mark::Invalid))
}

/// A limiter refused the call. Every thread and process of the run waits so long, and the call is
/// then made again, with or without `retry`.
///
/// ```
/// use std::time::Duration;
/// use metamorphic::calls::{Error, busy};
///
/// fn answer(status: u16, body: String) -> Result<String, Error> {
///     if status == 429 { Err(busy(Duration::from_secs(2))) } else { Ok(body) }
/// }
///
/// assert_eq!(answer(429, String::new()).unwrap_err().wait(), Some(Duration::from_secs(2)));
/// ```
#[inline]
pub fn busy(wait: Duration) -> Error {
    Error(format!("{} a limiter refused the call", Mark::Busy(wait)))
}

impl Error {
    /// Whether it comes from [`invalid`].
    #[inline]
    pub fn is_invalid(&self) -> bool {
        Mark::of(&self.0) == Some(Mark::Invalid)
    }

    /// The wait, if it comes from [`busy`].
    #[inline]
    pub fn wait(&self) -> Option<Duration> {
        match Mark::of(&self.0)? {
            Mark::Busy(wait) => Some(wait),
            Mark::Invalid => None,
        }
    }
}

impl Display for Error {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl Debug for Error {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}

impl From<String> for Error {
    #[inline]
    fn from(cause: String) -> Self {
        Self(cause)
    }
}

impl From<&str> for Error {
    #[inline]
    fn from(cause: &str) -> Self {
        Self(cause.into())
    }
}

impl From<std::io::Error> for Error {
    #[inline]
    fn from(cause: std::io::Error) -> Self {
        Self(cause.to_string())
    }
}

impl From<Error> for String {
    #[inline]
    fn from(error: Error) -> Self {
        error.0
    }
}

impl Serialize for Error {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.0)
    }
}

impl<'de> Deserialize<'de> for Error {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer).map(Self)
    }
}
