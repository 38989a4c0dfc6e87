//! How the subtrees of a value are reached.

use std::any::Any;
use std::collections::{BTreeMap, HashMap, VecDeque};
use std::marker::PhantomData;
use std::rc::Rc;
use std::sync::Arc;

/// A type whose subtrees rules can reach. Derive it, or write it for a holder of your own.
///
/// ```
/// use metamorphic::Rewrite;
///
/// struct NonEmpty<T>(T, Vec<T>);
///
/// impl<T: Rewrite> Rewrite for NonEmpty<T> {
///     fn children(&mut self, visit: &mut dyn FnMut(&mut dyn Rewrite)) {
///         visit(&mut self.0);
///         visit(&mut self.1);
///     }
/// }
/// ```
pub trait Rewrite: Any {
    /// Calls `visit` on each direct part, in the same order every time.
    fn children(&mut self, visit: &mut dyn FnMut(&mut dyn Rewrite));
}

/// Calls `visit` on every `T` in `tree`, parents first, until it gives `true`.
pub(super) fn find<T: 'static>(
    tree: &mut dyn Rewrite,
    visit: &mut dyn FnMut(&mut T) -> bool,
) -> bool {
    let mut is_found = (tree as &mut dyn Any)
        .downcast_mut()
        .is_some_and(&mut *visit);
    if !is_found {
        tree.children(&mut |child| is_found = is_found || find(child, visit));
    }
    is_found
}

macro_rules! leaves {
    ($($leaf:ty),*) => {$(
        impl Rewrite for $leaf {
            #[inline]
            fn children(&mut self, _: &mut dyn FnMut(&mut dyn Rewrite)) {}
        }
    )*};
}

leaves!((), bool, char, String, &'static str, f32, f64);
leaves!(i8, i16, i32, i64, i128, isize);
leaves!(u8, u16, u32, u64, u128, usize);

macro_rules! tuples {
    ($(($($member:ident $position:tt),*))*) => {$(
        impl<$($member: Rewrite),*> Rewrite for ($($member,)*) {
            fn children(&mut self, visit: &mut dyn FnMut(&mut dyn Rewrite)) {
                $(visit(&mut self.$position);)*
            }
        }
    )*};
}

tuples!((A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3));

pub trait Holder<T: ?Sized> {
    fn each(&mut self, visit: &mut dyn FnMut(&mut T));
}

macro_rules! holders {
    ($([$($generics:tt)*] $holder:ty: |$this:ident| $items:expr;)*) => {$(
        impl<$($generics)*> Holder<T> for $holder {
            fn each(&mut self, visit: &mut dyn FnMut(&mut T)) {
                let $this = self;
                $items.into_iter().for_each(visit);
            }
        }

        impl<$($generics)*> Rewrite for $holder where T: Rewrite, Self: 'static {
            fn children(&mut self, visit: &mut dyn FnMut(&mut dyn Rewrite)) {
                Holder::<T>::each(self, &mut |item| visit(item));
            }
        }
    )*};
}

holders! {
    [T] Box<T>: |this| [&mut **this];
    [T: Clone] Rc<T>: |this| [Rc::make_mut(this)];
    [T: Clone] Arc<T>: |this| [Arc::make_mut(this)];
    [T] Option<T>: |this| this;
    [T] Vec<T>: |this| this;
    [T] VecDeque<T>: |this| this;
    [T] Box<[T]>: |this| this.iter_mut();
    [T, const N: usize] [T; N]: |this| this;
    [K, T] BTreeMap<K, T>: |this| this.values_mut();
    // By key, as a failure must come back when its case is built again.
    [K: Ord, T, S] HashMap<K, T, S>: |this| BTreeMap::from_iter(this).into_values();
}

impl<T> Holder<[T]> for Box<[T]> {
    fn each(&mut self, visit: &mut dyn FnMut(&mut [T])) {
        visit(self);
    }
}

impl<T> Holder<T> for [T] {
    fn each(&mut self, visit: &mut dyn FnMut(&mut T)) {
        self.iter_mut().for_each(visit);
    }
}

/// A field of the type `F`. Its own methods apply where `F` has the trait, and else those of
/// [`levels`].
pub struct Field<F: ?Sized, Item: ?Sized>(PhantomData<F>, PhantomData<Item>);

impl<F: ?Sized, Item: ?Sized> Field<F, Item> {
    pub const NEW: Self = Self(PhantomData, PhantomData);
}

impl<F: Rewrite> Field<F, ()> {
    pub fn visit_field(&self, field: &mut F, visit: &mut dyn FnMut(&mut dyn Rewrite)) {
        visit(field);
    }
}

impl<F: Holder<Item> + ?Sized, Item: ?Sized> Field<F, Item> {
    pub fn visit_items(&self, field: &mut F, visit: &mut dyn FnMut(&mut Item)) {
        field.each(visit);
    }
}

pub mod levels {
    use super::{Field, Rewrite};

    pub trait Opaque<F: ?Sized, Item: ?Sized> {
        fn visit_field(&self, _: &mut F, _: &mut dyn FnMut(&mut dyn Rewrite)) {}

        fn visit_items(&self, _: &mut F, _: &mut dyn FnMut(&mut Item)) {}
    }

    impl<F: ?Sized, Item: ?Sized> Opaque<F, Item> for Field<F, Item> {}
}
