//! Inputs from examples: the examples themselves, and then edits and splices of them.

mod sources;
mod texts;
mod tree;
mod typed;

pub use sources::{Files, files, literals};
pub use typed::{Values, values};

use super::{Gen, recipe};
use crate::case::{Case, unusable};
use crate::choice::Text;
use texts::Texts;

const MOST_EXAMPLES: usize = 100_000;
const LARGEST_EXAMPLE: usize = 4 << 20;
const MOST_BYTES: usize = 64 << 20;

/// Inputs like the examples: `String` for text, `Vec<u8>` for bytes, and the type itself for
/// [`values`].
///
/// The examples run first, as they are. Later cases are edits and splices of them, and of earlier
/// cases that were not discarded, so they may be invalid: name the valid ones with `where`. A
/// failure shrinks as a value.
///
/// ```
/// use metamorphic::generate::like;
///
/// let relations = metamorphic::suite! {
///     for text in like(["15", "-200"]) {
///         number.to_string().parse::<i64>()? == number where let Ok(number) = text.parse::<i64>();
///     }
/// };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
pub fn like<E: Examples>(examples: E) -> Gen<E::Value> {
    examples.generator()
}

/// What [`like`] takes: a list of texts or of byte strings, [`Files`] or [`Values`].
///
/// ```
/// use metamorphic::generate::{Examples, Gen, like, vec};
///
/// fn scripts(lines: impl Examples<Value = String>) -> Gen<Vec<String>> {
///     vec(like(lines), 1..5)
/// }
///
/// let relations = metamorphic::suite! { for lines in scripts(["cd a", "ls"]) { lines.len() < 5 } };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
#[diagnostic::on_unimplemented(
    message = "`like` takes a list of texts or of byte strings",
    note = "for examples of another type, write `like(metamorphic::generate::values([…]))`"
)]
pub trait Examples {
    /// The type of the inputs.
    type Value;

    #[doc(hidden)]
    fn generator(self) -> Gen<Self::Value>;
}

#[diagnostic::on_unimplemented(
    message = "an example of the type `{Self}` is neither text nor bytes",
    note = "for a type with `Serialize` and `Deserialize`, write `like(metamorphic::generate::values([…]))`"
)]
pub trait Example {
    type Value: Plain;

    fn bytes(&self) -> &[u8];
}

/// `String` or `Vec<u8>`.
pub trait Plain: Sized + 'static {
    fn like(examples: &mut dyn Iterator<Item = Vec<u8>>) -> Gen<Self>;
}

impl Plain for String {
    fn like(examples: &mut dyn Iterator<Item = Vec<u8>>) -> Gen<Self> {
        let texts = texts(examples, true);
        recipe(move |case| texts.build(case).to_text())
    }
}

impl Plain for Vec<u8> {
    fn like(examples: &mut dyn Iterator<Item = Vec<u8>>) -> Gen<Self> {
        let texts = texts(examples, false);
        recipe(move |case| texts.build(case).bytes.to_vec())
    }
}

macro_rules! examples {
    ($([$($generics:tt)*] $example:ty => $value:ty;)*) => {$(
        impl<$($generics)*> Example for $example {
            type Value = $value;

            fn bytes(&self) -> &[u8] {
                self.as_ref()
            }
        }
    )*};
}

examples! {
    [] str => String;
    [] String => String;
    [] [u8] => Vec<u8>;
    [] Vec<u8> => Vec<u8>;
    [const N: usize] [u8; N] => Vec<u8>;
}

impl<E: Example + ?Sized> Example for &E {
    type Value = E::Value;

    fn bytes(&self) -> &[u8] {
        E::bytes(self)
    }
}

impl<I: IntoIterator<Item: Example>> Examples for I {
    type Value = <I::Item as Example>::Value;

    fn generator(self) -> Gen<Self::Value> {
        Plain::like(&mut self.into_iter().map(|example| example.bytes().to_vec()))
    }
}

fn texts(examples: &mut dyn Iterator<Item = Vec<u8>>, is_utf8: bool) -> Texts {
    let mut allowance = Allowance::default();
    let mut texts = Vec::new();
    for bytes in examples {
        allowance.take(bytes.len(), "an example");
        texts.push(Text::new(bytes, is_utf8));
    }
    allowance.finish();
    Texts(texts)
}

/// Refuses examples as soon as they are too many or too large.
#[derive(Default)]
struct Allowance {
    count: usize,
    bytes: usize,
}

impl Allowance {
    fn take(&mut self, bytes: usize, name: &str) {
        self.count += 1;
        self.bytes = self.bytes.saturating_add(bytes);
        if bytes > LARGEST_EXAMPLE {
            unusable(format!(
                "{name} has {bytes} bytes, and `like` takes at most 4 MiB in one; split it, or leave it out"
            ));
        }
        if self.count > MOST_EXAMPLES || self.bytes > MOST_BYTES {
            unusable(format!(
                "`like` takes at most {MOST_EXAMPLES} examples and 64 MiB in all; give it fewer"
            ));
        }
    }

    fn finish(self) {
        if self.count == 0 {
            unusable("no case ran: `like` was given no examples");
        }
    }
}

/// The example whose turn it is, in the first cases of a run. In a list or a `draw`, none has one.
pub fn turn(case: &Case, count: usize) -> Option<usize> {
    let takes_turns = case.chooser.is_filling() && case.inputs.open_lists.get() == 0;
    case.watch
        .saw_examples(if takes_turns { count as u64 } else { 1 });
    let (index, _) = case.inputs.turn();
    let is_fresh = case.inputs.seed.get().is_some();
    (takes_turns && is_fresh && index < count as u64).then_some(index as usize)
}
