//! Where an argument comes from, and how it is given away, borrowed or changed from there.

use super::copy::Copier;
use super::variable::Shared;
use crate::case::unusable;

/// A value that nothing needs afterwards.
pub struct Value<H>(pub H);

/// A place that stays as it is. The text names it if a change to a copy of it would be lost.
pub struct Place<'p, H, C>(pub &'p H, pub C, pub Option<&'static str>);

/// A variable that may be changed or emptied. The flag says that a copy is to be changed instead.
pub struct Mutable<'p, H, C>(pub &'p mut H, pub C, pub bool);

pub trait Source {
    type Held;
    fn owned(self) -> Self::Held;
}

/// A value is kept in a slot, which outlives the statement. A place needs none.
pub trait Borrowable<'r, 's>: Source {
    type Kept;
    fn borrowed(self, slot: &'s mut Option<Self::Kept>) -> &'r Self::Held;
}

pub trait Changeable<'r>: Source {
    fn changed(self, slot: &'r mut Option<Self::Held>) -> &'r mut Self::Held;
}

/// A `&mut` that is passed on.
pub trait Reborrowable {
    type Reference;
    fn reborrowed(self) -> Self::Reference;
}

impl<H> Source for Value<H> {
    type Held = H;

    #[inline(always)]
    fn owned(self) -> H {
        self.0
    }
}

impl<H, C: Copier<H>> Source for Place<'_, H, C> {
    type Held = H;

    #[inline(always)]
    fn owned(self) -> H {
        self.1.copy(self.0)
    }
}

impl<H, C: Copier<H>> Source for Mutable<'_, H, C> {
    type Held = H;

    fn owned(self) -> H {
        let stand_in = self.1.stand_in(self.0);
        std::mem::replace(self.0, stand_in)
    }
}

impl<'r, H> Borrowable<'r, 'r> for Value<H> {
    type Kept = H;

    #[inline(always)]
    fn borrowed(self, slot: &'r mut Option<H>) -> &'r H {
        slot.insert(self.0)
    }
}

impl<'r, H, C: Copier<H>> Borrowable<'r, '_> for Place<'r, H, C> {
    type Kept = ();

    #[inline(always)]
    fn borrowed(self, _: &mut Option<()>) -> &'r H {
        self.0
    }
}

impl<'r, H> Changeable<'r> for Value<H> {
    fn changed(self, slot: &'r mut Option<H>) -> &'r mut H {
        slot.insert(self.0)
    }
}

impl<'r, H, C: Copier<H>> Changeable<'r> for Place<'_, H, C> {
    fn changed(self, slot: &'r mut Option<H>) -> &'r mut H {
        if let Some(written) = self.2 {
            unusable(format!(
                "this call would change only a copy of `{written}`; write `&mut {written}`"
            ));
        }
        slot.insert(self.owned())
    }
}

impl<'r, H, C: Copier<H>> Changeable<'r> for Mutable<'r, H, C> {
    fn changed(self, slot: &'r mut Option<H>) -> &'r mut H {
        if self.2 {
            slot.insert(self.1.copy(self.0))
        } else {
            self.0
        }
    }
}

impl<H> Reborrowable for Value<H> {
    type Reference = H;

    fn reborrowed(self) -> H {
        self.0
    }
}

impl<'r, U: ?Sized, C> Reborrowable for Mutable<'r, &mut U, C> {
    type Reference = &'r mut U;

    fn reborrowed(self) -> &'r mut U {
        self.0
    }
}

/// A variable, borrowed as types decided.
pub trait Got<C> {
    type Source;
    fn source(self, copier: C, changes_a_copy: bool) -> Self::Source;
}

impl<'p, H, C> Got<C> for &'p Shared<H> {
    type Source = Place<'p, H, C>;

    #[inline(always)]
    fn source(self, copier: C, _: bool) -> Self::Source {
        Place(&self.0, copier, None)
    }
}

impl<'p, H, C> Got<C> for &'p mut Shared<H> {
    type Source = Mutable<'p, H, C>;

    #[inline(always)]
    fn source(self, copier: C, changes_a_copy: bool) -> Self::Source {
        Mutable(&mut self.0, copier, changes_a_copy)
    }
}
