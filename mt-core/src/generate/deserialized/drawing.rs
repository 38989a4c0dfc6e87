//! A deserializer that draws whatever a type asks for.

use std::any::type_name;
use std::cell::{Cell, RefCell};

use mt_options::StableHasher;
use serde_core::de::{Deserialize, Deserializer, Visitor};

use super::access::{Entries, Items, Variant};
use super::complaint::Refusal;
use super::data::Data;
use super::knowledge::{Knowledge, Schema};
use super::refusals::Place;
use super::shape::{DEEPEST, Sampler};
use crate::case::{Case, Force, reuse, size};
use crate::generate::containers::optional;
use crate::generate::derived::{retried, swarmed};
use crate::generate::{Generate, label_of, part};

/// An enum whose first variant is nested this often in a rehearsal does not end with it.
const ENDLESS: usize = 3;
/// How often data is drawn for one part before the whole value is refused.
const PART_TRIES: usize = 6;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mode {
    Rehearsal,
    Case,
    /// For stored choices with no number in front, in which every part is drawn as it asks.
    FirstFormat,
}

pub(super) struct Drawing<'a> {
    pub case: &'a Case,
    knowledge: &'a Knowledge,
    mode: Mode,
    /// The labels of the enums and structs being built, outermost first.
    open: RefCell<Vec<u64>>,
    /// Where the innermost part stands.
    place: Cell<Place>,
    /// Whether that part is `None`, which says nothing of what it may hold.
    is_none: Cell<bool>,
}

/// Leaves at times repeat, so that two maps share keys.
pub(super) fn leaf<T: Generate>(case: &Case) -> T {
    reuse::recurring(
        &case.chooser,
        label_of::<T>(),
        reuse::Repeat::Often(4),
        || part(case),
    )
}

impl<'a> Drawing<'a> {
    pub(super) fn new(case: &'a Case, knowledge: &'a Knowledge, mode: Mode) -> Self {
        Self {
            case,
            knowledge,
            mode,
            open: RefCell::default(),
            place: Cell::default(),
            is_none: Cell::new(false),
        }
    }

    pub(super) fn whole<T: Deserialize<'static>>(&self) -> Result<T, Refusal> {
        self.part(None)
    }

    /// A field, an element or the whole. Only here does serde tell the type that it is after.
    pub(super) fn part<'de, T: Deserialize<'de>>(
        &self,
        place: Option<Place>,
    ) -> Result<T, Refusal> {
        if self.mode == Mode::FirstFormat {
            return T::deserialize(self);
        }
        let outer = self.place.get();
        self.place.set(place.unwrap_or(outer));
        let mut value = match self.knowledge.schema::<T>() {
            Some(schema) => self.case.chooser.group(0, || {
                retried(self.case, PART_TRIES, || self.of_schema(&schema))
            }),
            None => T::deserialize(self),
        };
        self.count(
            self.place.replace(outer),
            type_name::<T>(),
            value.as_mut().err(),
        );
        value
    }

    fn count(&self, place: Place, type_name: &'static str, refusal: Option<&mut Refusal>) {
        let is_accepted = refusal.is_none();
        let is_counted =
            refusal.is_some_and(|refusal| std::mem::replace(&mut refusal.is_counted, true));
        if !self.is_none.replace(false) && !is_counted {
            self.knowledge
                .refusals
                .count_at(place, type_name, is_accepted);
        }
    }

    fn of_schema<'de, T: Deserialize<'de>>(&self, schema: &Schema) -> Result<T, Refusal> {
        let sampler = Sampler {
            case: self.case,
            definitions: &schema.definitions,
            parts: RefCell::default(),
        };
        let data = sampler.draw(&schema.shape, 1);
        self.is_none.set(matches!(data, Data::Unit));
        let value = T::deserialize(data);
        let parts = sampler.parts.into_inner();
        for part in &parts {
            self.knowledge.refusals.count(*part, value.is_ok());
        }
        value.map_err(|_| Refusal {
            is_counted: !parts.is_empty(),
        })
    }

    /// In a rehearsal, whatever lies within a recursion takes its simplest form.
    fn must_end(&self) -> bool {
        let open = self.open.borrow();
        self.mode == Mode::Rehearsal && (1..open.len()).any(|at| open[..at].contains(&open[at]))
    }

    fn nested<T>(
        &self,
        name: &str,
        build: impl FnOnce(u64) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        let label = StableHasher::of_text(name) | 1;
        size::nested(&self.case.chooser, label, Force::Structure, || {
            self.refuse_endless(label)?;
            self.open.borrow_mut().push(label);
            let value = build(label);
            self.open.borrow_mut().pop();
            value
        })
    }

    fn refuse_endless(&self, label: u64) -> Result<(), Refusal> {
        let open = self.open.borrow();
        let cycles = open.rsplit(|known| *known == label);
        if open.len() < DEEPEST
            && !(self.mode == Mode::Rehearsal && cycles.clone().count() > ENDLESS)
        {
            return Ok(());
        }
        if self.mode == Mode::Rehearsal {
            // Of the enums in the cycle, the one that has had the fewest tries gets another.
            let mut base_cases = self.knowledge.base_cases.borrow_mut();
            let in_cycle = cycles.take(1).flatten().chain([&label]);
            let least_tried = in_cycle
                .filter_map(|label| Some((*base_cases.get(label)?, *label)))
                .min();
            base_cases.extend(least_tried.map(|(tries, label)| (label, tries + 1)));
        }
        Err(Refusal::default())
    }

    /// Position 0 is the base case.
    fn variant(&self, label: u64, count: usize) -> usize {
        let first = *self
            .knowledge
            .base_cases
            .borrow_mut()
            .entry(label)
            .or_default();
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
            visit(Items::new(self, left, None, &[]))
        })
    }

    fn fields(
        &self,
        owner: &'static str,
        len: usize,
        names: &'static [&'static str],
    ) -> Items<'_, 'a> {
        let place = Place {
            owner,
            ..Place::default()
        };
        Items::new(self, len, Some(place), names)
    }
}

macro_rules! leaves {
    ($($ask:ident $visit:ident)*) => {$(
        fn $ask<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
            visitor.$visit(leaf(self.case))
        }
    )*};
}

/// Each method makes exactly one choice or group of the record.
impl<'de> Deserializer<'de> for &Drawing<'_> {
    type Error = Refusal;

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

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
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

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        let mut visitor = Some(visitor);
        let some = optional(self.case, || {
            visitor
                .take_if(|_| !self.must_end())
                .map(|visitor| visitor.visit_some(self))
        });
        match (some.flatten(), visitor) {
            (Some(value), _) => value,
            (None, Some(visitor)) => {
                self.is_none.set(true);
                visitor.visit_none()
            }
            (None, None) => unreachable!("the visitor is taken only to give a value"),
        }
    }

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        self.case.chooser.group(0, || visitor.visit_unit())
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Refusal> {
        self.deserialize_unit(visitor)
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        self.deserialize_unit(visitor)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value, Refusal> {
        // A derived type also takes its field as a sequence, and then tells the field's type.
        let is_derived = type_name::<V>().contains("::__Visitor");
        self.nested(name, |_| {
            if is_derived {
                visitor.visit_seq(self.fields(name, 1, &[]))
            } else {
                visitor.visit_newtype_struct(self)
            }
        })
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        self.list(|items| visitor.visit_seq(items))
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        self.list(|items| visitor.visit_map(Entries { items, depth: None }))
    }

    fn deserialize_tuple<V: Visitor<'de>>(
        self,
        len: usize,
        visitor: V,
    ) -> Result<V::Value, Refusal> {
        self.case
            .chooser
            .group(0, || visitor.visit_seq(Items::new(self, len, None, &[])))
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        len: usize,
        visitor: V,
    ) -> Result<V::Value, Refusal> {
        self.nested(name, |_| visitor.visit_seq(self.fields(name, len, &[])))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Refusal> {
        self.nested(name, |_| {
            visitor.visit_seq(self.fields(name, fields.len(), fields))
        })
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Refusal> {
        if variants.is_empty() {
            return Err(Refusal::default());
        }
        self.nested(name, |label| {
            let place = Place {
                owner: name,
                variant: Some(variants[self.variant(label, variants.len())]),
                ..Place::default()
            };
            visitor.visit_enum(Variant {
                drawing: self,
                place,
            })
        })
    }

    /// Compact forms, such as an address as four numbers, are seldom refused.
    fn is_human_readable(&self) -> bool {
        false
    }
}
