//! The elements, entries and variants that a drawing hands to a type.
//!
//! The methods that name a type go through [`Drawing::part`]. Those that take a seed cannot.

use serde_core::de::value::StrDeserializer;
use serde_core::de::{
    Deserialize, DeserializeSeed, EnumAccess, MapAccess, SeqAccess, VariantAccess, Visitor,
};

use super::complaint::Refusal;
use super::drawing::Drawing;
use super::refusals::Place;

pub(super) struct Items<'d, 'a> {
    drawing: &'d Drawing<'a>,
    len: usize,
    taken: usize,
    /// The struct or variant whose fields they are. Elements stand where their list does.
    owner: Option<Place>,
    names: &'static [&'static str],
}

impl<'d, 'a> Items<'d, 'a> {
    pub(super) fn new(
        drawing: &'d Drawing<'a>,
        len: usize,
        owner: Option<Place>,
        names: &'static [&'static str],
    ) -> Self {
        Self {
            drawing,
            len,
            taken: 0,
            owner,
            names,
        }
    }

    /// The position of the next item.
    fn advance(&mut self) -> Option<usize> {
        self.taken += 1;
        (self.taken <= self.len).then(|| self.taken - 1)
    }
}

impl<'de> SeqAccess<'de> for Items<'_, '_> {
    type Error = Refusal;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Refusal> {
        self.advance()
            .map(|_| seed.deserialize(self.drawing))
            .transpose()
    }

    fn next_element<T: Deserialize<'de>>(&mut self) -> Result<Option<T>, Refusal> {
        let Some(position) = self.advance() else {
            return Ok(None);
        };
        let place = self.owner.map(|owner| Place {
            position,
            field: self.names.get(position).copied(),
            ..owner
        });
        self.drawing.part(place).map(Some)
    }
}

/// A key and its value are one group, so that they are removed together.
pub(super) struct Entries<'d, 'a> {
    pub items: Items<'d, 'a>,
    /// Where the tape goes on after the open entry.
    pub depth: Option<usize>,
}

impl Entries<'_, '_> {
    fn open(&mut self) {
        let chooser = &self.items.drawing.case.chooser;
        chooser.close_group(self.depth.take());
        if self.items.taken < self.items.len {
            self.depth = chooser.open_group(0);
        }
    }
}

impl<'de> MapAccess<'de> for Entries<'_, '_> {
    type Error = Refusal;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Refusal> {
        self.open();
        self.items.next_element_seed(seed)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Refusal> {
        seed.deserialize(self.items.drawing)
    }

    fn next_key<K: Deserialize<'de>>(&mut self) -> Result<Option<K>, Refusal> {
        self.open();
        self.items.next_element()
    }

    fn next_value<V: Deserialize<'de>>(&mut self) -> Result<V, Refusal> {
        self.items.drawing.part(None)
    }

    fn next_entry<K: Deserialize<'de>, V: Deserialize<'de>>(
        &mut self,
    ) -> Result<Option<(K, V)>, Refusal> {
        let entry = self.next_key()?.map(|key| Ok((key, self.next_value()?)));
        entry.transpose()
    }
}

pub(super) struct Variant<'d, 'a> {
    pub drawing: &'d Drawing<'a>,
    pub place: Place,
}

impl<'de> EnumAccess<'de> for Variant<'_, '_> {
    type Error = Refusal;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self), Refusal> {
        let name = StrDeserializer::new(self.place.variant.unwrap_or_default());
        Ok((seed.deserialize(name)?, self))
    }
}

impl<'de> VariantAccess<'de> for Variant<'_, '_> {
    type Error = Refusal;

    fn unit_variant(self) -> Result<(), Refusal> {
        Ok(())
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Refusal> {
        seed.deserialize(self.drawing)
    }

    fn newtype_variant<T: Deserialize<'de>>(self) -> Result<T, Refusal> {
        self.drawing.part(Some(self.place))
    }

    fn tuple_variant<V: Visitor<'de>>(self, len: usize, visitor: V) -> Result<V::Value, Refusal> {
        visitor.visit_seq(Items::new(self.drawing, len, Some(self.place), &[]))
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        names: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Refusal> {
        visitor.visit_seq(Items::new(
            self.drawing,
            names.len(),
            Some(self.place),
            names,
        ))
    }
}
