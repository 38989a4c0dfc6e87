//! Yields what a function changed in place, if it returns nothing.

use std::marker::PhantomData;

use super::fit::{Argument, LentMut};
use super::infer::never;

/// A call's result type, and the ways of up to three of its arguments.
pub struct Yields<R, A, B, C>(PhantomData<fn(R, A, B) -> C>);

// One function for each number of arguments, because padding every call slows the user's build.
#[inline(always)]
pub fn yields1<R, H, P, A>(_: &R, _: Argument<H, P, A>) -> Yields<R, A, (), ()> {
    Yields(PhantomData)
}

#[inline(always)]
pub fn yields2<R, H, P, A, I, Q, B>(
    _: &R,
    _: Argument<H, P, A>,
    _: Argument<I, Q, B>,
) -> Yields<R, A, B, ()> {
    Yields(PhantomData)
}

#[inline(always)]
pub fn yields3<R, H, P, A, I, Q, B, J, S, C>(
    _: &R,
    _: Argument<H, P, A>,
    _: Argument<I, Q, B>,
    _: Argument<J, S, C>,
) -> Yields<R, A, B, C> {
    Yields(PhantomData)
}

/// The call yields its result.
pub struct Returned;
/// The call yields the argument at this position.
pub struct Changed<const POSITION: usize>;

impl Returned {
    #[inline(always)]
    pub fn in_place(&self) -> bool {
        false
    }

    pub fn take1<A, O>(self, _: A) -> O {
        never()
    }

    pub fn take2<A, O>(self, _: A) -> O {
        never()
    }

    pub fn take3<A, O>(self, _: A) -> O {
        never()
    }

    #[inline(always)]
    pub fn keep<R>(self, result: R) -> R {
        result
    }
}

impl<const POSITION: usize> Changed<POSITION> {
    #[inline(always)]
    pub fn in_place(&self) -> bool {
        true
    }

    pub fn keep<O>(self, (): ()) -> O {
        never()
    }
}

macro_rules! take {
    ($($name:ident($($slot:ident),*) $position:tt $output:ident;)*) => {$(
        impl Changed<$position> {
            #[inline(always)]
            pub fn $name<$($slot),*>(self, slots: ($(&mut Option<$slot>,)*)) -> $output {
                slots.$position.take().unwrap_or_else(|| never())
            }
        }
    )*};
}

take! {
    take1(A) 0 A;
    take2(A, B) 0 A; take2(A, B) 1 B;
    take3(A, B, C) 0 A; take3(A, B, C) 1 B; take3(A, B, C) 2 C;
}

super::level! { #[inline(always)]
    TwoChanged { [U: ?Sized, V: ?Sized, C] &&&&Yields<(), LentMut<U>, LentMut<V>, C> => Returned, Returned; } fn mode;
    FirstChanged { [U: ?Sized, B, C] &&&Yields<(), LentMut<U>, B, C> => Changed<0>, Changed; } fn mode;
    SecondChanged { [U: ?Sized, A, C] &&Yields<(), A, LentMut<U>, C> => Changed<1>, Changed; } fn mode;
    ThirdChanged { [U: ?Sized, A, B] &Yields<(), A, B, LentMut<U>> => Changed<2>, Changed; } fn mode;
    NoneChanged { [R, A, B, C] Yields<R, A, B, C> => Returned, Returned; } fn mode;
}

/// Whether a call gives `()`, and so yields a changed copy if its result is used.
pub fn is_unit<R>(_: super::infer::Hole<R>) -> bool {
    size_of::<R>() == 0 && std::any::type_name::<R>() == std::any::type_name::<()>()
}
