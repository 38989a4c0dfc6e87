//! The error of our deserializers, which tells what a type wanted.
//!
//! An untagged enum drops the errors of its variants, so they are logged as they are made.

use std::cell::RefCell;
use std::fmt::{self, Display};
use std::panic::{AssertUnwindSafe, catch_unwind};

use serde_core::de::{Error, Expected, Unexpected};

/// A text that names no field or variant.
pub(super) const UNKNOWN: &str = "\u{fffd}";

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Complaint {
    /// The probe stands where this is expected.
    Probe(String),
    /// Other data stands where this is expected.
    WrongType(String),
    /// A sequence ends after so many elements, where this is expected.
    Short(usize, String),
    Missing(&'static str),
    Duplicate(&'static str),
    Fields(&'static [&'static str]),
    Variants(&'static [&'static str]),
    /// No variant of this untagged enum fits.
    Untagged(String),
    /// The data has the right type, and a wrong value.
    Refused,
    /// The type did not say what it wants.
    Buffers,
}

thread_local! {
    static LOG: RefCell<Option<Vec<Complaint>>> = const { RefCell::new(None) };
}

#[derive(Clone, Debug, Default)]
pub(super) struct Log(pub Vec<Complaint>);

impl Log {
    pub(super) fn of(deserialize: &mut dyn FnMut()) -> Self {
        let outer = LOG.replace(Some(Vec::new()));
        if catch_unwind(AssertUnwindSafe(deserialize)).is_err() {
            log(|| Complaint::Refused);
        }
        Self(LOG.replace(outer).unwrap_or_default())
    }

    /// Without one of each complaint in `noise`.
    pub(super) fn beyond(&self, noise: &Self) -> Self {
        let mut rest = self.0.clone();
        for complaint in &noise.0 {
            if let Some(position) = rest.iter().rposition(|other| other == complaint) {
                rest.remove(position);
            }
        }
        Self(rest)
    }

    /// What `pick` takes from the complaints, each once.
    pub(super) fn distinct<'a, T: PartialEq>(
        &'a self,
        pick: impl Fn(&'a Complaint) -> Option<T>,
    ) -> Vec<T> {
        let mut found = Vec::new();
        for item in self.0.iter().filter_map(pick) {
            if !found.contains(&item) {
                found.push(item);
            }
        }
        found
    }

    /// What was expected in place of the probe.
    pub(super) fn expected(&self) -> Vec<&str> {
        self.distinct(|complaint| match complaint {
            Complaint::Probe(text) => Some(text.as_str()),
            _ => None,
        })
    }

    pub(super) fn variants(&self) -> Vec<&'static str> {
        let lists = self.distinct(|complaint| match complaint {
            Complaint::Variants(names) => Some(*names),
            _ => None,
        });
        lists.concat()
    }

    pub(super) fn duplicates(&self) -> Vec<&'static str> {
        self.distinct(|complaint| match complaint {
            Complaint::Duplicate(name) => Some(*name),
            _ => None,
        })
    }

    /// The outermost untagged enum that nothing fitted.
    pub(super) fn untagged(&self) -> Option<&str> {
        self.0.iter().rev().find_map(|complaint| match complaint {
            Complaint::Untagged(name) => Some(name.as_str()),
            _ => None,
        })
    }
}

pub(super) fn log(complaint: impl FnOnce() -> Complaint) -> Refusal {
    if LOG.with_borrow(Option::is_some) {
        let complaint = complaint();
        LOG.with_borrow_mut(|log| log.get_or_insert_default().push(complaint));
    }
    Refusal::default()
}

#[derive(Debug, Default)]
pub(super) struct Refusal {
    /// Whether the part that was refused has been counted.
    pub is_counted: bool,
}

impl Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the drawn value was refused")
    }
}

impl std::error::Error for Refusal {}

impl Error for Refusal {
    fn custom<T: Display>(message: T) -> Self {
        log(
            || match message.to_string().split_once(" of untagged enum ") {
                Some((_, name)) => Complaint::Untagged(name.into()),
                None => Complaint::Refused,
            },
        )
    }

    fn invalid_type(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        match found {
            Unexpected::Bytes(_) => log(|| Complaint::Probe(expected.to_string())),
            // That is `Data::STOP`.
            Unexpected::Float(number) if number.is_nan() => Self::default(),
            _ => log(|| Complaint::WrongType(expected.to_string())),
        }
    }

    fn invalid_value(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        match found {
            Unexpected::Bytes(_) => Self::invalid_type(found, expected),
            _ => log(|| Complaint::Refused),
        }
    }

    fn invalid_length(len: usize, expected: &dyn Expected) -> Self {
        log(|| Complaint::Short(len, expected.to_string()))
    }

    fn unknown_variant(found: &str, names: &'static [&'static str]) -> Self {
        log(|| match found {
            UNKNOWN => Complaint::Variants(names),
            _ => Complaint::Refused,
        })
    }

    fn unknown_field(_: &str, names: &'static [&'static str]) -> Self {
        log(|| Complaint::Fields(names))
    }

    fn missing_field(name: &'static str) -> Self {
        log(|| Complaint::Missing(name))
    }

    fn duplicate_field(name: &'static str) -> Self {
        log(|| Complaint::Duplicate(name))
    }
}
