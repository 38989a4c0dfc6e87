//! Generates any `Deserialize` type, with a deserializer that draws what the type asks for.

use std::any::type_name;
use std::cell::RefCell;
use std::collections::BTreeMap;

use mt_options::StableHasher;
use serde_core::de::value::{Error, StrDeserializer};
use serde_core::de::{
    Deserialize, DeserializeSeed, Deserializer, EnumAccess, Error as _, MapAccess, SeqAccess,
    VariantAccess, Visitor,
};

use super::containers::optional;
use super::derived::{first_accepted, swarmed};
use super::{Gen, Generate, label_of, part, recipe};
use crate::case::{Case, Force, reuse, size};
use crate::model::Plan;

/// How many throwaway values are built to find each enum's base case.
const REHEARSALS: u64 = 200;
/// An enum whose first variant is nested this often in a rehearsal does not end with it.
const ENDLESS: usize = 3;
/// Beyond the depth at which the budget asks for base cases, and well within the stack.
const DEEPEST: usize = 48;

/// For each enum, by its label, how many of its first variants turned out to be no base case.
type BaseCases = BTreeMap<u64, usize>;

pub fn deserialized<T: Deserialize<'static>>() -> Gen<T> {
    // A type does not say which variants recur, so that is found by trying.
    let base_cases = RefCell::default();
    for index in 0..REHEARSALS {
        let plan = Plan::Fresh {
            round: 0,
            seed: 0,
            index: index % 32,
            attempt: index / 32,
        };
        Case::run_alone(&plan, &|case| {
            drop(Drawing::new(case, &base_cases, true).whole::<T>())
        });
    }
    recipe(move |case| {
        first_accepted(case, || {
            let refusal = |_| {
                format!(
                    "the `Deserialize` of `{}`, which refuses what is drawn",
                    type_name::<T>()
                )
            };
            Drawing::new(case, &base_cases, false)
                .whole()
                .map_err(refusal)
        })
    })
}

struct Drawing<'a> {
    case: &'a Case,
    base_cases: &'a RefCell<BaseCases>,
    is_rehearsal: bool,
    /// The labels of the enums and structs being built, outermost first.
    open: RefCell<Vec<u64>>,
}

impl<'a> Drawing<'a> {
    fn new(case: &'a Case, base_cases: &'a RefCell<BaseCases>, is_rehearsal: bool) -> Self {
        Self {
            case,
            base_cases,
            is_rehearsal,
            open: RefCell::default(),
        }
    }

    fn whole<T: Deserialize<'static>>(&self) -> Result<T, Error> {
        T::deserialize(self)
    }

    /// Leaves at times repeat, so that two maps share keys.
    fn leaf<T: Generate>(&self) -> T {
        reuse::recurring(&self.case.chooser, label_of::<T>(), 4, || part(self.case))
    }

    /// In a rehearsal, whatever lies within a recursion takes its simplest form.
    fn must_end(&self) -> bool {
        let open = self.open.borrow();
        self.is_rehearsal && (1..open.len()).any(|at| open[..at].contains(&open[at]))
    }

    fn nested<T>(
        &self,
        name: &str,
        build: impl FnOnce(u64) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let label = StableHasher::of_text(name) | 1;
        size::nested(&self.case.chooser, label, Force::Structure, || {
            self.refuse_endless(label)?;
            self.open.borrow_mut().push(label);
            let value = build(label);
            self.open.borrow_mut().pop();
            value
        })
    }

    fn refuse_endless(&self, label: u64) -> Result<(), Error> {
        let open = self.open.borrow();
        let cycles = open.rsplit(|known| *known == label);
        if open.len() < DEEPEST && !(self.is_rehearsal && cycles.clone().count() > ENDLESS) {
            return Ok(());
        }
        if self.is_rehearsal {
            // Of the enums in the cycle, the one that has had the fewest tries gets another.
            let mut base_cases = self.base_cases.borrow_mut();
            let in_cycle = cycles.take(1).flatten().chain([&label]);
            let least_tried = in_cycle
                .filter_map(|label| Some((*base_cases.get(label)?, *label)))
                .min();
            base_cases.extend(least_tried.map(|(tries, label)| (label, tries + 1)));
        }
        Err(Error::custom("it does not end"))
    }

    /// Position 0 is the base case.
    fn variant(&self, label: u64, count: usize) -> usize {
        let first = *self.base_cases.borrow_mut().entry(label).or_default();
        let must_end = self.must_end();
        let position = self.case.chooser.variant(count, &|rng| {
            if must_end {
                0
            } else {
                swarmed(rng, label, count)
            }
        });
        (first + position) % count
    }

    fn list<T>(&self, visit: impl FnOnce(Items<'_, 'a>) -> T) -> T {
        let chooser = &self.case.chooser;
        chooser.list(0, usize::MAX, |given| {
            let is_deep = self.open.borrow().len() > 1;
            let random = chooser.random(|rng| {
                if is_deep {
                    rng.below(4)
                } else {
                    rng.length().min(32)
                }
            });
            let left = given.unwrap_or(if self.must_end() { 0 } else { random });
            visit(Items {
                drawing: self,
                left,
            })
        })
    }

    fn fields<'de, V: Visitor<'de>>(&self, left: usize, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_seq(Items {
            drawing: self,
            left,
        })
    }
}

macro_rules! leaves {
    ($($ask:ident $visit:ident)*) => {$(
        fn $ask<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
            visitor.$visit(self.leaf())
        }
    )*};
}

/// Each method makes exactly one choice or group of the record.
impl<'de> Deserializer<'de> for &Drawing<'_> {
    type Error = Error;

    leaves! {
        deserialize_bool visit_bool deserialize_char visit_char
        deserialize_i8 visit_i8 deserialize_i16 visit_i16 deserialize_i32 visit_i32
        deserialize_i64 visit_i64 deserialize_i128 visit_i128
        deserialize_u8 visit_u8 deserialize_u16 visit_u16 deserialize_u32 visit_u32
        deserialize_u64 visit_u64 deserialize_u128 visit_u128
        deserialize_f32 visit_f32 deserialize_f64 visit_f64
        deserialize_str visit_string deserialize_string visit_string
        deserialize_identifier visit_string
        deserialize_bytes visit_byte_buf deserialize_byte_buf visit_byte_buf
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.nested("any value", |label| match self.variant(label, 8) {
            0 => visitor.visit_unit(),
            1 => self.deserialize_bool(visitor),
            2 => self.deserialize_i64(visitor),
            3 => self.deserialize_u64(visitor),
            4 => self.deserialize_f64(visitor),
            5 => self.deserialize_string(visitor),
            6 => self.deserialize_seq(visitor),
            _ => self.deserialize_map(visitor),
        })
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let mut visitor = Some(visitor);
        let some = optional(self.case, || {
            visitor
                .take_if(|_| !self.must_end())
                .map(|visitor| visitor.visit_some(self))
        });
        match (some.flatten(), visitor) {
            (Some(value), _) => value,
            (None, Some(visitor)) => visitor.visit_none(),
            (None, None) => unreachable!("the visitor is taken only to give a value"),
        }
    }

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.case.chooser.group(0, || visitor.visit_unit())
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.deserialize_unit(visitor)
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.deserialize_unit(visitor)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.nested(name, |_| visitor.visit_newtype_struct(self))
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.list(|items| visitor.visit_seq(items))
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.list(|items| visitor.visit_map(Entries { items, depth: None }))
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, len: usize, visitor: V) -> Result<V::Value, Error> {
        self.case.chooser.group(0, || self.fields(len, visitor))
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        len: usize,
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.nested(name, |_| self.fields(len, visitor))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.nested(name, |_| self.fields(fields.len(), visitor))
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        if variants.is_empty() {
            return Err(Error::custom("it has no variant"));
        }
        self.nested(name, |label| {
            let name = variants[self.variant(label, variants.len())];
            visitor.visit_enum(Variant {
                drawing: self,
                name,
            })
        })
    }

    /// Compact forms, such as an address as four numbers, are seldom refused.
    fn is_human_readable(&self) -> bool {
        false
    }
}

struct Items<'d, 'a> {
    drawing: &'d Drawing<'a>,
    left: usize,
}

impl<'de> SeqAccess<'de> for Items<'_, '_> {
    type Error = Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        if self.left == 0 {
            return Ok(None);
        }
        self.left -= 1;
        seed.deserialize(self.drawing).map(Some)
    }
}

/// A key and its value are one group, so that they are removed together.
struct Entries<'d, 'a> {
    items: Items<'d, 'a>,
    /// Where the tape goes on after the open entry.
    depth: Option<usize>,
}

impl<'de> MapAccess<'de> for Entries<'_, '_> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        let chooser = &self.items.drawing.case.chooser;
        chooser.close_group(self.depth.take());
        if self.items.left > 0 {
            self.depth = chooser.open_group(0);
        }
        self.items.next_element_seed(seed)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Error> {
        seed.deserialize(self.items.drawing)
    }
}

struct Variant<'d, 'a> {
    drawing: &'d Drawing<'a>,
    name: &'static str,
}

impl<'de> EnumAccess<'de> for Variant<'_, '_> {
    type Error = Error;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self), Error> {
        Ok((seed.deserialize(StrDeserializer::new(self.name))?, self))
    }
}

impl<'de> VariantAccess<'de> for Variant<'_, '_> {
    type Error = Error;

    fn unit_variant(self) -> Result<(), Error> {
        Ok(())
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Error> {
        seed.deserialize(self.drawing)
    }

    fn tuple_variant<V: Visitor<'de>>(self, len: usize, visitor: V) -> Result<V::Value, Error> {
        self.drawing.fields(len, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.drawing.fields(fields.len(), visitor)
    }
}
