//! Rules that keep a tree's meaning, applied at any subtree.

mod rules;
mod tree;

/// Lets [`Rewrites`] reach the subtrees of a struct or an enum.
///
/// It looks into every field whose type has the trait, also inside boxes, options, lists, tuples
/// and the values of maps. Other fields are left as they are.
///
/// ```
/// #[derive(Clone, Debug, metamorphic::Rewrite)]
/// enum Json {
///     Number(f64),
///     Object(Vec<(String, Json)>),
/// }
/// ```
pub use mt_macros::Rewrite;
pub use rules::Rewrites;
pub use tree::Rewrite;

#[doc(inline)]
pub use crate::__rewrites as rewrites;

/// What `derive(Rewrite)` calls.
#[doc(hidden)]
pub mod __rewrite {
    pub use super::tree::{Field, levels};
}

/// Named rules of the form `name: pattern => replacement;`, as a [`Rewrites`].
///
/// A rule is an arm of a `match` on a subtree, by value. It may have an `if` guard, and its
/// replacement may `draw`.
///
/// ```
/// use metamorphic::{Generate, Rewrite, Rewrites, draw, rewrites};
///
/// #[derive(Clone, Debug, Generate, Rewrite)]
/// enum Sum {
///     Number(u8),
///     Add(Box<Sum>, Box<Sum>),
/// }
///
/// fn equivalences() -> Rewrites<Sum> {
///     rewrites! {
///         commute: Sum::Add(a, b) => Sum::Add(b, a);
///         split: Sum::Number(n) if n > 0 => {
///             let part = draw(0..n);
///             Sum::Add(Sum::Number(part).into(), Sum::Number(n - part).into())
///         };
///     }
/// }
///
/// fn value(sum: &Sum) -> u64 {
///     match sum {
///         Sum::Number(n) => u64::from(*n),
///         Sum::Add(a, b) => value(a) + value(b),
///     }
/// }
///
/// let relations = metamorphic::suite! { value(equivalences().apply(sum)) == value(sum) };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
#[doc(hidden)]
#[macro_export]
macro_rules! __rewrites {
    ($($name:ident: $pattern:pat $(if $guard:expr)? => $replacement:expr);+ $(;)?) => {
        $crate::rewrite::Rewrites::from_arms(
            &[$(::core::stringify!($name)),+],
            ::core::marker::PhantomData,
            move |rule, tree, is_chosen| match (rule, tree) {
                $((::core::stringify!($name), $pattern) if $($guard &&)? is_chosen() => $replacement,)+
                (_, tree) => tree,
            },
        )
    };
}
