//! What a `?` does in a statement.

use std::any::type_name;
use std::fmt::Debug;
use std::hash::Hash;

use mt_options::StableHasher;

use super::hole::Hole;
use crate::case::{self, Case, shown};
use crate::model::Ending;
use crate::requirements::Fallible;

impl<T, E: Debug> Fallible for Result<T, E> {
    type Output = T;

    fn answer(self, call: &str) -> Result<T, String> {
        self.map_err(|error| format!("`{call}` gave the error {}", shown(&error)))
    }

    fn error(&self) -> Option<String> {
        self.as_ref().err().map(|error| shown(error))
    }
}

impl<T> Fallible for Option<T> {
    type Output = T;

    fn answer(self, call: &str) -> Result<T, String> {
        self.ok_or_else(|| format!("`{call}` gave None"))
    }

    fn error(&self) -> Option<String> {
        self.is_none().then(|| "None".into())
    }
}

/// Whether a failed `?` can be a violation. Where calls are costly, only a mark makes it one.
pub fn judges_errors(case: &Case) -> bool {
    case.policy.judges_errors
}

/// Ends the case on an error, which `reason` makes a violation.
pub(super) fn errored(case: &Case, message: String, reason: Option<&str>) {
    case.conclusion
        .end(match reason.filter(|_| judges_errors(case)) {
            Some(reason) => Ending::Violated {
                explanation: format!("{message}, {reason}"),
            },
            None => Ending::Errored { message },
        });
}

/// Ends the case on a failed `?`. `is_refused` says that a call on the inputs as generated failed.
pub fn failed(case: &Case, message: String, is_refused: bool) {
    let reason = "and no call refused the inputs as generated; if it may fail here, name its domain with `where let`";
    errored(case, message, (!is_refused).then_some(reason));
}

/// Text or a list, which has the same hash in its owned and its borrowed form.
pub trait Contents {
    fn hash(&self) -> u64;
}

impl<T: Hash> Contents for [T] {
    fn hash(&self) -> u64 {
        StableHasher::of_value(self)
    }
}

macro_rules! contents {
    ($([$($generics:tt)*] $owner:ty: $view:ty;)*) => {$(
        impl<$($generics)*> Contents for $owner {
            fn hash(&self) -> u64 {
                Contents::hash(AsRef::<$view>::as_ref(self))
            }
        }
    )*};
}

contents! { [T: Hash] Vec<T>: [T]; [] str: [u8]; [] String: [u8]; }

impl<T: Contents + ?Sized> Contents for &T {
    fn hash(&self) -> u64 {
        T::hash(self)
    }
}

super::level! { #[inline]
    HasContents { [T: Contents] &Hole<T> => fn(&T) -> Option<u64>, |value| Some(value.hash()); } fn contents;
    HasNoContents { [T] Hole<T> => fn(&T) -> Option<u64>, |_| None; } fn contents;

    MayRefuse {
        [T, E] &Hole<Result<T, E>> => fn(&Result<T, E>) -> bool, Result::is_err;
        [T] &Hole<Option<T>> => fn(&Option<T>) -> bool, Option::is_none;
    } fn refusal;
    NeverRefuses { [T] Hole<T> => fn(&T) -> bool, |_| false; } fn refusal;
}

/// A `?` in code that cannot return from the case.
pub fn or_end<F: Fallible>(value: F, call: &str) -> F::Output {
    value
        .answer(call)
        .unwrap_or_else(|message| case::errored(message))
}

/// Whether a `Result` or an `Option` holds an answer. `None` for any other type.
///
/// Asking the compiler would settle a type that is still open, so this goes by the type's name
/// and the first letter of its text. Nothing more of the value is formatted.
pub(super) fn is_answer(type_of_value: &str, value: &dyn Debug) -> Option<bool> {
    struct FirstLetter(Option<char>);

    impl std::fmt::Write for FirstLetter {
        fn write_str(&mut self, text: &str) -> std::fmt::Result {
            self.0 = self.0.or(text.chars().next());
            Err(std::fmt::Error)
        }
    }

    let is_like = |name: &str| {
        name.split_inclusive('<')
            .next()
            .is_some_and(|start| type_of_value.starts_with(start))
    };
    if !is_like(type_name::<Option<()>>()) && !is_like(type_name::<Result<(), ()>>()) {
        return None;
    }
    let mut first = FirstLetter(None);
    let _ = std::fmt::write(&mut first, format_args!("{value:?}"));
    first
        .0
        .filter(char::is_ascii_uppercase)
        .map(|letter| matches!(letter, 'O' | 'S'))
}

/// In a pack, whose statements have no `?`, makes an `Err` from a costly system an error.
pub fn answered<T>(function: &str, _: &T, output: &dyn Debug) {
    if is_answer(type_name::<T>(), output) == Some(false) {
        let text = shown(output);
        if text != "None" {
            case::errored(format!("`{function}` gave {text}"));
        }
    }
}
