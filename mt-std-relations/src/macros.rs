//! The public macros. Each passes `$crate` on, so that a renamed dependency works.

/// States how runs of a function must relate. Each statement becomes one `#[test]`.
///
/// The `guide` module describes the language.
///
/// ```
/// use metamorphic::prelude::*;
///
/// fn total(prices: &[u16]) -> u64 {
///     prices.iter().map(|price| u64::from(*price)).sum()
/// }
///
/// metamorphic! {
///     total(shuffle(x)) == total(x);
/// }
/// # assert!(metamorphic::suite! { total(shuffle(x)) == total(x) }[0].runner().seed(1).run().passed());
/// ```
#[macro_export]
macro_rules! metamorphic {
    ($($statements:tt)*) => {
        #[cfg(test)]
        $crate::__support::expand! { ($crate::__support) tests $($statements)* }
    };
}

/// The language of [`metamorphic!`] as an expression: a `Vec` of relations, to be run by hand.
///
/// ```
/// let relations = metamorphic::suite! { for x: u32 { x.count_ones() < 3 } };
/// assert_eq!(relations[0].runner().seed(1).run().value("x"), Some("7"));
/// ```
#[macro_export]
macro_rules! suite {
    ($($statements:tt)*) => {
        $crate::__support::expand! { ($crate::__support) suite $($statements)* }
    };
}

/// Defines packs: named sets of relations that any crate can `use` on its own functions.
///
/// ```
/// metamorphic::pack! {
///     /// For a function that cleans up text.
///     cleaning(clean: fn(String) -> String) {
///         for text: String {
///             /// Applies if one pass is enough.
///             settles: clean(clean(text)) == clean(text);
///         }
///     }
/// }
///
/// let relations = metamorphic::suite! { use cleaning(|text| text.trim().to_owned()); };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
#[macro_export]
macro_rules! pack {
    ($($packs:tt)*) => {
        $crate::__support::expand! { ($crate::__support) packs $($packs)* }
    };
}

/// A strategy for the states that some steps reach from a start, as a `generate::States`.
///
/// The one `let` is the start, and each statement after it is a step that may be taken.
///
/// ```
/// use metamorphic::generate::States;
///
/// fn stacks() -> States<Vec<u8>> {
///     metamorphic::states! {
///         let mut stack = Vec::new();
///         for top: u8 { stack.push(top); }
///         for i in 0..stack.len() { stack.remove(i); }
///     }
/// }
///
/// let relations = metamorphic::suite! { for stack in stacks() { stack.len() < 2 } };
/// assert_eq!(relations[0].runner().seed(1).run().value("stack"), Some("[0, 0]"));
/// ```
#[macro_export]
macro_rules! states {
    ($($steps:tt)*) => {
        $crate::__support::expand! { ($crate::__support) states $($steps)* }
    };
}

/// Discards the running case unless the condition holds.
///
/// ```
/// let relations = metamorphic::suite! {
///     for x: u32 { halving_shrinks: { metamorphic::assume!(x > 0); x / 2 < x } }
/// };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
#[macro_export]
macro_rules! assume {
    (@holds $condition:expr) => {
        ::core::convert::identity::<bool>($condition)
    };
    (@ $reason:literal $condition:expr) => {
        $crate::__support::assume($condition, $reason)
    };
    ($condition:expr $(,)?) => {
        $crate::__support::assume(
            $condition,
            ::core::concat!("`assume!(", ::core::stringify!($condition), ")`"),
        )
    };
}
