//! Finds out how a concrete type can be shown in a report, and told apart for the empty checks.

use std::any::type_name;
use std::fmt::{self, Debug};
use std::hash::Hash;
use std::panic::{AssertUnwindSafe, catch_unwind};

use mt_options::StableHasher;

use super::fallible::is_answer;
use super::hole::Hole;
use crate::case::{Case, shown, transcript};
use crate::compare::Verdict;
use crate::model::{Part, SignKind};
use crate::requirements::IsAValue;

/// A call whose result is a line of the report.
pub struct Site {
    pub name: &'static str,
    /// The call as written, where `name` is that of its `let`.
    pub call: &'static str,
    pub is_in_place: bool,
    pub part: Part,
    pub is_in_claim: bool,
    /// The number and the name of its function, if its outputs must vary.
    pub watched: Option<(u32, &'static str)>,
    /// Whether that function runs only once in the statement.
    pub is_alone: bool,
}

#[inline(always)]
pub fn observes(case: &Case, function: u32) -> bool {
    case.watch.wants_output(function) || case.journal.wants_values()
}

type Imprint<T> = fn(&T) -> Option<u64>;

pub fn no_imprint<T>(_: &T) -> Option<u64> {
    None
}

pub fn observe<T>(case: &Case, site: &Site, output: &T, show: Show<T>, imprint: Imprint<T>) {
    observe_any(case, site, type_name::<T>(), &show.of(output), &|| {
        imprint(output)
    });
}

fn observe_any(
    case: &Case,
    site: &Site,
    kind: &str,
    output: &dyn Debug,
    imprint: &dyn Fn() -> Option<u64>,
) {
    transcript::returned(case, site.call, kind, output, site.is_in_place);
    if case.journal.wants_values() && site.is_in_claim {
        // The report gives a verdict's explanation below the rows.
        if kind != type_name::<Verdict>() {
            case.journal.note_once(site.name, site.part, shown(output));
        }
    } else if case.journal.wants_values() {
        case.journal.note(site.name, site.part, shown(output));
    }
    if let Some((number, function)) = site
        .watched
        .filter(|(number, _)| case.watch.wants_output(*number))
    {
        let hash = catch_unwind(AssertUnwindSafe(imprint)).unwrap_or(None);
        let sign = if site.is_alone {
            SignKind::AnyOutputVaried
        } else {
            SignKind::OutputVaried
        };
        let is_empty = is_standard(kind)
            && catch_unwind(AssertUnwindSafe(|| is_empty(output))).unwrap_or(false);
        case.watch.saw_output(
            number,
            sign,
            function,
            hash,
            is_answer(kind, output),
            is_empty,
        );
    }
}

/// Whether an output says "nothing found", or is an error, also inside an `Ok` or a `Some`.
fn is_empty(output: &dyn Debug) -> bool {
    /// Ends the formatting once the text is too long to be that of an empty output.
    struct Start(String);

    impl fmt::Write for Start {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            const LONGEST: usize = 20;
            self.0.extend(text.chars().take(LONGEST));
            if self.0.len() < LONGEST {
                Ok(())
            } else {
                Err(fmt::Error)
            }
        }
    }

    let mut start = Start(String::new());
    let _ = fmt::write(&mut start, format_args!("{output:?}"));
    let text = start
        .0
        .trim_start_matches("Ok(")
        .trim_start_matches("Some(");
    text.starts_with("Err(")
        || ["[]", "{}", "\"\"", "None", "false"].contains(&text.trim_end_matches(')'))
}

/// Adds the line of a variable that a `let` or a loop has bound.
pub fn bound(case: &Case, name: &str, value: &dyn Debug) {
    case.journal.note(name, Part::Step, shown(value));
}

/// Adds the line of a variable after a step, if that has changed it.
pub fn changed(case: &Case, name: &str, value: &dyn Debug) {
    case.journal.note_change(name, shown(value));
}

/// Adds the line of a call that stands as a statement.
pub fn step(case: &Case, name: &str, result: &dyn Debug) {
    transcript::returned(case, name, "()", &(), false);
    let result = shown(result);
    case.journal.note(
        name,
        Part::Step,
        if result == "()" {
            String::new()
        } else {
            result
        },
    );
}

/// The result of a step that is a comparison: whether it held, and its sides.
pub struct Sides<'a>(pub bool, pub &'a dyn Debug, pub &'a dyn Debug);

impl Debug for Sides<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self(true, left, _) => left.fmt(f),
            Self(false, left, right) => write!(f, "{left:?} on the left, {right:?} on the right"),
        }
    }
}

/// Shows a value, or its type if it has no `Debug`.
pub struct Shown<'a, T: ?Sized>(&'a T, fn(&T, &mut fmt::Formatter<'_>) -> fmt::Result);

impl<T: ?Sized> Debug for Shown<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.1(self.0, f)
    }
}

#[diagnostic::do_not_recommend]
impl<T: ?Sized> IsAValue for Shown<'_, T> {}

pub struct Show<T: ?Sized>(fn(&T, &mut fmt::Formatter<'_>) -> fmt::Result);

impl<T: ?Sized> Show<T> {
    pub fn of(self, value: &T) -> Shown<'_, T> {
        Shown(value, self.0)
    }
}

pub trait Number: Debug {}

impl<T: super::arithmetic::Checked + Debug> Number for T {}
impl Number for f32 {}
impl Number for f64 {}

/// Stands in for [`Show`] on the side of a comparison that is `()`.
pub struct Unit;

impl Unit {
    pub fn of(self, _: &()) {}
}

fn by_type<T: ?Sized>(_: &T, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    write!(f, "<{}>", type_name::<T>())
}

/// The hash of a value's text, for one that may be gone when it is to be compared.
pub fn text_if(is_wanted: bool, value: &dyn Debug) -> Option<u64> {
    is_wanted.then(|| text_hash(value))
}

fn text_hash(value: &dyn Debug) -> u64 {
    StableHasher::of_text(&shown(value))
}

/// A `Rope` may equal the `String` that it was made from, and is still no unchanged input.
fn is_another_kind<L, R>() -> bool {
    is_standard(type_name::<L>()) != is_standard(type_name::<R>())
}

fn is_standard(kind: &str) -> bool {
    let name = kind.trim_start_matches('&');
    let starts = ["alloc::", "core::", "std::", "["];
    !name.contains("::") || starts.iter().any(|start| name.starts_with(start))
}

super::level! { #[inline]
    ShowDebug { [T: Debug + ?Sized] &Hole<T> => Show<T>, Show(T::fmt); } fn show;
    ShowType { [T: ?Sized] Hole<T> => Show<T>, Show(by_type); } fn show;

    // First, because a type that is not settled yet is a number and must not be taken for `()`.
    SideNumber { [T: Number] &&&Hole<T> => Show<T>, Show(T::fmt); } fn side;
    SideUnit { [] &&Hole<()> => Unit, Unit; } fn side;
    SideDebug { [T: Debug + ?Sized] &Hole<T> => Show<T>, Show(T::fmt); } fn side;
    SideType { [T: ?Sized] Hole<T> => Show<T>, Show(by_type); } fn side;

    // A number whose type is still open must not be taken for one that has `Hash`.
    // Not `Generate`, which would ask a `Cow` that borrows an input to be `'static`.
    ImprintStandard { [T: serde_core::Serialize + Debug] &&&Hole<T> => Imprint<T>, |value| Some(text_hash(value)); } fn imprint;
    ImprintHash { [T: Hash] &&Hole<T> => Imprint<T>, |value| Some(StableHasher::of_value(value)); } fn imprint;
    ImprintText { [T: Debug] &Hole<T> => Imprint<T>, |value| Some(text_hash(value)); } fn imprint;
    NoImprint { [T] Hole<T> => Imprint<T>, |_| None; } fn imprint;

    DiffersByEq { [L: PartialEq<R>, R] &&&(Hole<L>, Hole<R>) => fn(&L, &R) -> bool, |left, right| is_another_kind::<L, R>() || left != right; } fn differs;
    DiffersBehindReference { ['a, L: PartialEq<R> + ?Sized, R] &&(Hole<&'a L>, Hole<R>) => fn(&&'a L, &R) -> bool, |left, right| **left != *right; } fn differs;
    DiffersByText { [L: Debug, R: Debug] &(Hole<L>, Hole<R>) => fn(&L, &R) -> bool, |left, right| text_hash(left) != text_hash(right); } fn differs;
    MayDiffer { [L, R] (Hole<L>, Hole<R>) => fn(&L, &R) -> bool, |_, _| true; } fn differs;
}
