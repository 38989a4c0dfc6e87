//! The public macros. Each passes `$crate` on, so that a renamed dependency works.

/// States how runs of a function must relate. Each statement becomes one `#[test]`.
///
/// The language is described in `docs/language.md` of the repository.
#[macro_export]
macro_rules! metamorphic {
    ($($statements:tt)*) => {
        #[cfg(test)]
        $crate::support::expand! { ($crate::support) tests $($statements)* }
    };
}

/// The language of [`metamorphic!`] as an expression: a `Vec` of relations, to be run by hand.
#[macro_export]
macro_rules! suite {
    ($($statements:tt)*) => {
        $crate::support::expand! { ($crate::support) suite $($statements)* }
    };
}

/// Defines packs: named sets of relations that any crate can `use` on its own functions.
#[macro_export]
macro_rules! pack {
    ($($packs:tt)*) => {
        $crate::support::expand! { ($crate::support) packs $($packs)* }
    };
}

/// Discards the running case unless the condition holds.
#[macro_export]
macro_rules! assume {
    (@ $reason:literal $condition:expr) => {
        $crate::support::assume($condition, $reason)
    };
    ($condition:expr $(,)?) => {
        $crate::support::assume($condition, ::core::concat!("`assume!(", ::core::stringify!($condition), ")`"))
    };
}
