//! Takes the values of a `generate` option into a type that has only `Deserialize`.
//!
//! serde lets a deserializer hand over data, and never a value. So each value is turned into data
//! that is seen to deserialize to it again.

use std::any::type_name;
use std::cell::{Cell, RefCell};
use std::fmt::Debug;
use std::rc::Rc;

use serde_core::Deserialize;

use super::complaint::{Log, UNKNOWN};
use super::data::Data;
use super::shape::{Draw, Shape};
use super::{debug_text, rehearsal};
use crate::case::{Case, unusable};
use crate::codec::parse;
use crate::generate::Given;

const SAMPLES: u64 = 16;

/// Stands beside the generator of an option whose type has `Deserialize`.
pub struct Supplier(Find);

type Find = Box<dyn Fn(&Case) -> Option<Supplied>>;

#[derive(Clone)]
pub(super) struct Supplied {
    pub name: &'static str,
    pub draw: Draw,
    /// Those of an enum that is tagged as usual, which gives no name.
    pub variants: fn() -> Vec<&'static str>,
    /// Whether a place for its values has been found.
    pub is_used: Cell<bool>,
}

impl Supplier {
    /// `store` gives JSON text, if the type has `Serialize`.
    pub(crate) fn new<T: Deserialize<'static> + Debug + 'static>(
        store: fn(&T) -> Option<String>,
    ) -> Self {
        Self(Box::new(move |case| {
            let generator = Given::<T>::find(case)?;
            Some(Supplied {
                name: type_name::<T>(),
                draw: Rc::new(move |case| as_data(&generator.build(case), store)),
                variants: || Log::of(&mut || drop(T::deserialize(Data::text(UNKNOWN)))).variants(),
                is_used: Cell::new(false),
            })
        }))
    }
}

/// The innermost option comes first.
pub(super) fn supplied(case: &Case) -> Vec<Supplied> {
    let provided = case.inputs.provided.borrow();
    let suppliers = provided
        .by_type
        .iter()
        .filter_map(|entry| entry.downcast_ref());
    suppliers.filter_map(|Supplier(find)| find(case)).collect()
}

/// Some values, outside the running case.
pub(super) fn samples(draw: &dyn Fn(&Case) -> Data) -> Vec<Data> {
    let all = RefCell::new(Vec::new());
    for index in 0..SAMPLES {
        Case::run_alone(&rehearsal(index), &|case| {
            let data = draw(case);
            all.borrow_mut().push(data);
        });
    }
    all.into_inner()
}

impl Supplied {
    /// Its values, if they all fit.
    pub(super) fn shape(&self, fits: &dyn Fn(&Data) -> bool) -> Option<Shape> {
        let samples = samples(&*self.draw);
        let example = samples.first().cloned().unwrap_or(Data::STOP);
        (fits(&example) && samples.iter().all(fits)).then(|| self.leaf(example))
    }

    pub(super) fn leaf(&self, example: Data) -> Shape {
        self.is_used.set(true);
        Shape::Leaf(Rc::clone(&self.draw), example)
    }
}

fn as_data<T: Deserialize<'static> + Debug>(value: &T, store: fn(&T) -> Option<String>) -> Data {
    let text = format!("{value:?}");
    let gives_it = |data: &Data| {
        T::deserialize(data.clone()).is_ok_and(|again| is_same(&format!("{again:?}"), &text))
    };
    let stored = store(value).and_then(|json| parse(&json).ok());
    let found = stored.map(Data::from_json).filter(gives_it);
    let found = found.or_else(|| debug_text::readings(&text).into_iter().find(gives_it));
    found.unwrap_or_else(|| {
        let name = type_name::<T>();
        unusable(format!(
            "the generated {text} cannot be put inside a type that has only `Deserialize`; \
             give `{name}` a `Serialize` that reads back, or derive `metamorphic::Generate` for the type around it"
        ))
    })
}

/// A hash table shows its entries in any order.
fn is_same(a: &str, b: &str) -> bool {
    fn words(text: &str) -> Vec<&str> {
        let words = text.split([' ', ',', '{', '}']).collect();
        crate::sorting::sorted(words, Ord::cmp)
    }
    a == b || (a.contains('{') && words(a) == words(b))
}
