//! What a `?` does in a statement.

use std::any::type_name;
use std::fmt::Debug;

use crate::case::{self, Case, shown};
use crate::model::Ending;

#[diagnostic::on_unimplemented(
    message = "`?` needs an `Option`, or a `Result` whose error has `Debug`, but this is `{Self}`"
)]
pub trait Fallible {
    type Output;

    /// The answer, or what `call` gave instead.
    fn answer(self, call: &str) -> Result<Self::Output, String>;

    fn has_failed(&self) -> bool;
}

impl<T, E: Debug> Fallible for Result<T, E> {
    type Output = T;

    fn answer(self, call: &str) -> Result<T, String> {
        self.map_err(|error| format!("`{call}` gave the error {}", shown(&error)))
    }

    fn has_failed(&self) -> bool {
        self.is_err()
    }
}

impl<T> Fallible for Option<T> {
    type Output = T;

    fn answer(self, call: &str) -> Result<T, String> {
        self.ok_or_else(|| format!("`{call}` gave None"))
    }

    fn has_failed(&self) -> bool {
        self.is_none()
    }
}

/// Ends the case with an error. `but` says why that breaks the claim, if it does.
pub fn errored(case: &Case, message: String, but: Option<&str>) {
    let breaks_claim = but.is_some() && case.conclusion.is_rerun();
    let message = but
        .filter(|_| breaks_claim)
        .map_or(message.clone(), |but| format!("{message}, twice, {but}"));
    case.conclusion.end(Ending::Errored {
        message,
        breaks_claim,
    });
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
