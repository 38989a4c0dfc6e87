//! Stand-ins for types, through which generated code asks the compiler what a macro cannot see.

use std::cell::OnceCell;
use std::marker::PhantomData;

/// Stands for a type that the compiler has yet to settle.
///
/// It is covariant, so that a borrow passed through it does not last as long as it does.
pub struct Hole<T: ?Sized>(PhantomData<fn() -> T>);

impl<T: ?Sized> Clone for Hole<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: ?Sized> Copy for Hole<T> {}

#[inline(always)]
pub fn hole<T: ?Sized>() -> Hole<T> {
    Hole(PhantomData)
}

/// The type that a closure gives. It is never called.
#[inline(always)]
pub fn result_of<T>(_: impl FnOnce() -> T) -> Hole<T> {
    hole()
}

impl<T: ?Sized> Hole<T> {
    #[inline(always)]
    pub fn of(_: &T) -> Self {
        Self(PhantomData)
    }

    pub fn borrowed<'a>(self) -> &'a T {
        never()
    }
}

impl<T> Hole<T> {
    #[inline(always)]
    pub fn is(self, value: T) -> T {
        value
    }

    pub fn value(self) -> T {
        never()
    }

    pub fn array<const N: usize>(self) -> [T; N] {
        never()
    }

    #[inline(always)]
    pub fn same(self, _: Self) {}

    #[inline(always)]
    pub fn cell(self) -> OnceCell<T> {
        OnceCell::new()
    }
}

#[inline(always)]
pub fn filled<T>(cell: OnceCell<T>) -> T {
    match cell.into_inner() {
        Some(value) => value,
        None => never(),
    }
}

#[cold]
pub fn never() -> ! {
    unreachable!("this code only guides type inference")
}

#[inline(always)]
pub fn forget<T>(_: T) {}

/// Calls a closure, whose parameters get their types from the arguments.
#[inline(always)]
pub fn apply<A, R>(arguments: A, closure: impl FnOnce(A) -> R) -> R {
    closure(arguments)
}

/// In an editor's view, the value of an input.
pub fn any<T>() -> T {
    never()
}

/// In an editor's view, gives an input its parameter's type. Where the two differ, an editor says
/// nothing of the unmet bound.
pub fn fitted<T: ?Sized, P: Takes<T>>(_: &T) -> P {
    never()
}

pub trait Takes<T: ?Sized> {}

impl<T> Takes<T> for T {}

/// Passes on `value`, having run the second argument.
#[inline(always)]
pub fn after<T>(value: T, (): ()) -> T {
    value
}

/// The compiler's answer to a question, as a type.
#[derive(Clone, Copy)]
pub struct Yes;
#[derive(Clone, Copy)]
pub struct No;

pub trait Answer: Copy {
    const VALUE: Self;
    const IS_YES: bool;
}

impl Answer for Yes {
    const VALUE: Self = Self;
    const IS_YES: bool = true;
}

impl Answer for No {
    const VALUE: Self = Self;
    const IS_YES: bool = false;
}

impl Yes {
    #[inline(always)]
    pub fn or<A>(self, _: A) -> Self {
        self
    }

    #[inline(always)]
    pub fn opposite(self) -> No {
        No
    }
}

impl No {
    #[inline(always)]
    pub fn opposite(self) -> Yes {
        Yes
    }

    #[inline(always)]
    pub fn or<A>(self, other: A) -> A {
        other
    }
}

/// The answer that other code gives, before or after this.
#[inline(always)]
pub fn is_yes<A: Answer>(_: Hole<A>) -> bool {
    A::IS_YES
}

/// The same as a type, once it is given.
#[inline(always)]
pub fn answer<A: Answer>(_: Hole<A>) -> A {
    A::VALUE
}
