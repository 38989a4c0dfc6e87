//! What comparators accept as a collection, and as equal elements. The extra type parameter of
//! each trait only keeps its impls apart.

use std::fmt::Debug;

/// Anything with elements: a collection, an iterator, or a string as its characters.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a collection, an iterator or a string")]
pub trait Elements<Kind> {
    /// The type of the elements.
    type Item;

    /// The elements, in order.
    fn elements(self) -> Vec<Self::Item>;
}

pub struct Iterable;
pub struct Text;

impl<I: IntoIterator> Elements<Iterable> for I {
    type Item = I::Item;

    fn elements(self) -> Vec<I::Item> {
        self.into_iter().collect()
    }
}

macro_rules! texts {
    ($($text:ty),*) => {$(
        impl Elements<Text> for $text {
            type Item = char;

            fn elements(self) -> Vec<char> {
                self.chars().collect()
            }
        }
    )*};
}

texts!(String, &String, &str);

/// Equal, whichever of the two is behind a reference.
#[diagnostic::on_unimplemented(
    message = "elements of the types `{Self}` and `{Other}` cannot be compared"
)]
pub trait Alike<Other, Kind>: Debug {
    fn alike(&self, other: &Other) -> bool;

    /// The other's text, which is this one's if they are equal and print as most types do.
    fn text_of(other: &Other) -> &dyn Debug;
}

macro_rules! alike {
    ($([$($generics:tt)*] $left:ty, $right:ty, $kind:ty, |$a:ident, $b:ident| $equal:expr;)*) => {$(
        impl<$($generics)*> Alike<$right, $kind> for $left {
            fn alike(&self, $b: &$right) -> bool {
                let $a = self;
                $equal
            }

            // Where `$right` is a reference, the lifetime cannot be left out.
            #[allow(clippy::needless_lifetimes)]
            fn text_of<'o>(other: &'o $right) -> &'o dyn Debug {
                other
            }
        }
    )*};
}

alike! {
    [T: PartialEq + Debug] T, T, [(); 0], |a, b| a == b;
    [T: PartialEq + Debug] &T, T, [(); 1], |a, b| *a == b;
    ['a, T: PartialEq + Debug] T, &'a T, [(); 2], |a, b| a == *b;
    ['a] String, &'a str, Text, |a, b| a == b;
    [] &str, String, Text, |a, b| a == b;
    ['a] &String, &'a str, Text, |a, b| *a == b;
    ['a] &str, &'a String, Text, |a, b| a == *b;
}
