//! Finds out how a method takes its receiver.
//!
//! Generated code calls the method in dead code, beside a trait with a method of the same name
//! that gives [`Missed`]. The trait stands where method lookup goes next, so it is found unless
//! the real method takes the receiver just as the [`Question`] offers it.
//!
//! The real call is then made on a place of the receiver's own type, so it finds the method that
//! plain Rust finds. Only a method that is known to take `self` gets a copy.

use std::marker::{PhantomData, PhantomPinned};
use std::ops::{Deref, DerefMut};
use std::panic::RefUnwindSafe;

use super::hole::{Answer, Hole, No, Yes, hole, never};
use super::source::{Got, Source};
use super::variable::Shared;

/// The only type that is not `Unpin` for sure, which tells it from a type that is still open.
pub struct Missed(PhantomPinned);

#[derive(Clone, Copy, Default)]
pub struct Unknown;
/// The method takes `&mut self` if the answer is [`Yes`], and otherwise `&self` or a `Copy`.
#[derive(Clone, Copy)]
pub struct Borrows<A>(A);
#[derive(Clone, Copy, Default)]
pub struct Consumes;

type Reads = Borrows<No>;
type Writes = Borrows<Yes>;

impl<A: Answer> Default for Borrows<A> {
    #[inline(always)]
    fn default() -> Self {
        Self(A::VALUE)
    }
}

/// A receiver to try, and the mode if the method takes it and if it does not.
pub struct Question<Receiver, IfFound, IfMissed>(PhantomData<Gives<(Receiver, IfFound, IfMissed)>>);

type Gives<T> = fn() -> T;

pub struct ByValue<T>(Hole<T>);
pub struct ByReference<T: ?Sized>(Hole<T>);
pub struct ByMutable<T>(Hole<T>);

impl<T, M, N> Question<ByValue<T>, M, N> {
    pub fn receiver<S>(&self, _: S) -> T {
        never()
    }
}

impl<T: ?Sized, M, N> Question<ByReference<T>, M, N> {
    pub fn receiver<'a, S>(&self, _: S) -> &'a T {
        never()
    }
}

impl<T, M, N> Question<ByMutable<T>, M, N> {
    pub fn receiver<'a, S>(&self, _: S) -> &'a mut T {
        never()
    }
}

/// The question is put to a type of the generated code's, whose own method always misses.
pub struct Skip;

impl<M, N> Question<Skip, M, N> {
    pub fn receiver<S>(&self, skipped: S) -> S {
        skipped
    }
}

pub struct Found<R>(Hole<R>);
pub struct NotFound;

impl<R> Found<R> {
    /// The real call settles what this one left open, as both have one result.
    #[inline(always)]
    pub fn mode<T, M: Default, N>(self, _: Question<T, M, N>, _: Hole<R>) -> M {
        M::default()
    }
}

impl NotFound {
    #[inline(always)]
    pub fn mode<T, M, N: Default, R>(self, _: Question<T, M, N>, _: Hole<R>) -> N {
        N::default()
    }
}

impl Unknown {
    #[inline(always)]
    pub fn ask<Q>(self, question: Q) -> Q {
        question
    }
}

/// Once the mode is known, the questions that are left are skipped.
macro_rules! known {
    ($([$($generics:tt)*] $mode:ty;)*) => {$(
        impl<$($generics)*> $mode {
            #[inline(always)]
            pub fn ask<Q>(self, _: Q) -> Question<Skip, Self, Self> {
                Question(PhantomData)
            }
        }
    )*};
}

known! { [A] Borrows<A>; [] Consumes; }

#[inline(always)]
pub fn by_reference<T>(_: Hole<T>) -> Question<ByReference<T>, Reads, Unknown> {
    Question(PhantomData)
}

impl<A: Answer> Borrows<A> {
    #[inline(always)]
    pub fn changes(self) -> A {
        self.0
    }

    #[inline(always)]
    pub fn borrows_mutably<B>(self, _: B) -> A {
        self.0
    }

    #[inline(always)]
    pub fn receiver<V, C>(self, variable: V, _: C) -> V {
        variable
    }

    /// For arguments that run first: what the method gets in place of the variable, if anything.
    pub fn copy<V, C>(self, _: V, _: C) {}

    pub fn copy_or<V>(self, (): (), variable: V) -> V {
        variable
    }
}

impl Consumes {
    pub fn changes(self) -> No {
        No
    }

    pub fn borrows_mutably<B>(self, may_empty: B) -> B {
        may_empty
    }

    pub fn receiver<T, C>(
        self,
        variable: impl Got<C, Source: Source<Held = T>>,
        copier: C,
    ) -> Shared<T> {
        Shared(variable.source(copier, false).owned())
    }

    pub fn copy<T, C>(
        self,
        variable: impl Got<C, Source: Source<Held = T>>,
        copier: C,
    ) -> Shared<T> {
        self.receiver(variable, copier)
    }

    pub fn copy_or<T, V>(self, copy: T, _: V) -> T {
        copy
    }
}

super::level! { #[inline(always)]
    FoundOpen { [R: Unpin] &&Hole<R> => Found<R>, Found(hole()); } fn outcome;
    FoundNothing { [] &Hole<Missed> => NotFound, NotFound; } fn outcome;
    FoundPinned { [R] Hole<R> => Found<R>, Found(hole()); } fn outcome;

    ByCopy { [T: Copy] &Hole<T> => Question<ByValue<T>, Reads, Unknown>, Question(PhantomData); } fn by_value;
    ByMove { [T] Hole<T> => Question<ByValue<T>, Consumes, Unknown>, Question(PhantomData); } fn by_value;

    // Behind a pointer that cannot change its target, only the pointer's own methods can change anything.
    BehindMutable { [T: DerefMut] &&Hole<T> => Question<ByReference<T::Target>, Reads, Writes>, Question(PhantomData); } fn at_last;
    BehindShared { [T: Deref] &Hole<T> => Question<ByMutable<T>, Writes, Reads>, Question(PhantomData); } fn at_last;
    BehindNothing { [T] Hole<T> => Question<Skip, Writes, Writes>, Question(PhantomData); } fn at_last;

    Referring { [T: ?Sized] &Hole<&T> => Reads, Borrows(No); } fn if_reference;
    NotReferring { [T] Hole<T> => Unknown, Unknown; } fn if_reference;

    // The answer says whether a type of the user's may get a copy too, if nothing can tell it apart.
    StandardAdaptor {
        [A, T] &&&(A, Hole<Option<T>>) => Consumes, Consumes;
        [A, T, E] &&&(A, Hole<Result<T, E>>) => Consumes, Consumes;
        [A, T, const N: usize] &&&(A, Hole<[T; N]>) => Consumes, Consumes;
    } fn for_adaptor;
    IteratorAdaptor { [A, T: Iterator] &&(A, Hole<T>) => Consumes, Consumes; } fn for_adaptor;
    FrozenAdaptor { [T: Clone + PartialEq + RefUnwindSafe] &(Yes, Hole<T>) => Consumes, Consumes; } fn for_adaptor;
    OwnAdaptor { [A, T] (A, Hole<T>) => Writes, Borrows(Yes); } fn for_adaptor;

    // References have the methods of these traits too, but Rust tries the value first.
    Iterable { [T: IntoIterator] &Hole<T> => Consumes, Consumes; } fn if_iterable;
    NotIterable { [T] Hole<T> => Unknown, Unknown; } fn if_iterable;
    Ordered { [T: Ord] &Hole<T> => Consumes, Consumes; } fn if_ordered;
    NotOrdered { [T] Hole<T> => Unknown, Unknown; } fn if_ordered;
}
