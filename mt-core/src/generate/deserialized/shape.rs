//! The data that a type accepts, and how to draw it.

use std::cmp::Ordering;
use std::rc::Rc;

use super::data::Data;
use crate::case::{Case, Force, size};
use crate::generate::containers::optional;
use crate::generate::derived::swarmed;
use crate::generate::{Lengths, lists};

/// Beyond the depth at which the budget asks for base cases, and well within the stack.
pub(super) const DEEPEST: usize = 48;

pub(super) type Draw = Rc<dyn Fn(&Case) -> Data>;

#[derive(Clone)]
pub(super) enum Shape {
    Constant(Data),
    /// With a value that is accepted, if one is known.
    Leaf(Draw, Data),
    Optional(Box<Shape>),
    List(Box<Shape>),
    Tuple(Vec<Shape>),
    /// Named fields, and the keys and values of any further entries.
    Record(Vec<Field>, Option<Box<[Shape; 2]>>),
    /// The first ends a recursion soonest.
    OneOf(Vec<Shape>),
    /// What a value may lack, with its number among the `Refusals`.
    Part(usize, Box<Shape>),
    /// A type that may recur, by its position among the definitions.
    Named(usize),
}

#[derive(Clone)]
pub(super) struct Field {
    pub name: String,
    pub shape: Shape,
    pub is_required: bool,
}

pub(super) struct Definition {
    pub label: u64,
    pub shape: Shape,
    pub example: Option<Data>,
}

impl Shape {
    /// Stands for what nothing is known to fit.
    pub(super) const REFUSED: Self = Self::OneOf(Vec::new());

    pub(super) fn one_of(mut shapes: Vec<Self>, definitions: &[Definition]) -> Self {
        if shapes.len() == 1 {
            return shapes.remove(0);
        }
        let size = |shape: &Self| shape.example(definitions).map(|data| data.size());
        let sizes = Vec::from_iter(shapes.iter().map(|shape| size(shape).unwrap_or(usize::MAX)));
        let order = crate::sorting::sorted_positions(sizes.len(), &|a, b| sizes[a].cmp(&sizes[b]));
        Self::OneOf(order.iter().map(|at| shapes[*at].clone()).collect())
    }

    /// The smallest data of this shape. `None` if that needs a type that is still being learned.
    pub(super) fn example(&self, definitions: &[Definition]) -> Option<Data> {
        let of = |shape: &Self| shape.example(definitions);
        Some(match self {
            Self::Constant(data) | Self::Leaf(_, data) => data.clone(),
            Self::Optional(_) => Data::Unit,
            Self::List(_) => Data::List(Vec::new()),
            Self::Tuple(items) => Data::List(items.iter().map(of).collect::<Option<_>>()?),
            Self::Record(fields, _) => {
                let required = fields.iter().filter(|field| field.is_required);
                let entry = |field: &Field| Some((Data::text(&field.name), of(&field.shape)?));
                Data::Map(required.map(entry).collect::<Option<_>>()?)
            }
            Self::OneOf(shapes) => of(shapes.first()?)?,
            Self::Part(_, shape) => of(shape)?,
            Self::Named(position) => definitions[*position].example.clone()?,
        })
    }
}

/// Draws one value's data. Each shape makes exactly one choice or group of the record.
pub(super) struct Sampler<'a> {
    pub case: &'a Case,
    pub definitions: &'a [Definition],
    /// The parts that the data has.
    pub parts: std::cell::RefCell<Vec<usize>>,
}

impl Sampler<'_> {
    pub(super) fn draw(&self, shape: &Shape, label: u64) -> Data {
        let chooser = &self.case.chooser;
        let draw = |shape: &Shape| self.draw(shape, label);
        match shape {
            Shape::Constant(data) => chooser.group(0, || data.clone()),
            Shape::Leaf(leaf, _) => leaf(self.case),
            Shape::Optional(inner) => optional(self.case, || draw(inner))
                .map_or(Data::Unit, |inner| Data::Some(Box::new(inner))),
            Shape::List(item) => Data::List(self.list(&|| draw(item))),
            Shape::Tuple(items) => {
                chooser.group(0, || Data::List(items.iter().map(draw).collect()))
            }
            Shape::Record(fields, rest) => {
                chooser.group(0, || self.record(fields, rest.as_deref(), label))
            }
            Shape::OneOf(shapes) => chooser.group(0, || self.one_of(shapes, label)),
            Shape::Part(number, inner) => {
                self.parts.borrow_mut().push(*number);
                draw(inner)
            }
            Shape::Named(position) => self.named(&self.definitions[*position]),
        }
    }

    fn named(&self, Definition { label, shape, .. }: &Definition) -> Data {
        let chooser = &self.case.chooser;
        size::nested(chooser, *label, Force::Structure, || match shape {
            _ if size::depth(chooser) > DEEPEST => Data::Probe,
            Shape::OneOf(shapes) => self.one_of(shapes, *label),
            _ => self.draw(shape, *label),
        })
    }

    fn one_of(&self, shapes: &[Shape], label: u64) -> Data {
        let count = shapes.len();
        if count == 0 {
            return Data::Probe;
        }
        let position = self
            .case
            .chooser
            .variant(count, &|rng| swarmed(rng, label, count));
        self.draw(&shapes[position], label)
    }

    fn list<T>(&self, item: &dyn Fn() -> T) -> Vec<T> {
        let most = if size::depth(&self.case.chooser) > 1 {
            3
        } else {
            16
        };
        lists::of_parts(self.case, Lengths::Between(0, most), item, |_, _| {
            Ordering::Equal
        })
    }

    fn record(&self, fields: &[Field], rest: Option<&[Shape; 2]>, label: u64) -> Data {
        let mut entries = Vec::new();
        for field in fields {
            let entry = || (Data::text(&field.name), self.draw(&field.shape, label));
            if field.is_required {
                entries.push(entry());
            } else {
                entries.extend(optional(self.case, entry));
            }
        }
        if let Some([key, value]) = rest {
            let entry = || (self.draw(key, label), self.draw(value, label));
            entries.extend(self.list(&|| self.case.chooser.group(0, entry)));
        }
        Data::Map(entries)
    }
}
