//! What has been found out about a type and the types inside it.

use std::any::type_name;
use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use serde_core::Deserialize;

use super::complaint::{Complaint, Log};
use super::data::Data;
use super::debug_text::spellings;
use super::expected::is_address;
use super::learning::Learner;
use super::refusals::{Refusals, short};
use super::shape::{Definition, Shape};
use super::supplied::Supplied;

/// The data for a type that is not drawn as it asks.
pub(super) struct Schema {
    pub shape: Shape,
    pub definitions: Vec<Definition>,
}

pub(super) struct Knowledge {
    /// For each enum, by its label, how many of its first variants turned out to be no base case.
    pub base_cases: RefCell<BTreeMap<u64, usize>>,
    pub refusals: Refusals,
    pub supplied: Vec<Supplied>,
    /// What may be the names of fields.
    pub words: Vec<String>,
    /// Whether some type has had to be tried with them.
    pub uses_words: Cell<bool>,
    schemas: RefCell<BTreeMap<&'static str, Option<Rc<Schema>>>>,
}

impl Knowledge {
    pub(super) fn new(supplied: Vec<Supplied>, names: &BTreeSet<String>) -> Self {
        let words = BTreeSet::from_iter(names.iter().flat_map(|name| spellings(name)));
        Self {
            base_cases: RefCell::default(),
            refusals: Refusals::default(),
            supplied,
            words: Vec::from_iter(words),
            uses_words: Cell::new(false),
            schemas: RefCell::default(),
        }
    }

    pub(super) fn wants_words(&self) -> bool {
        self.uses_words.get()
    }

    /// Whether some type inside buffers its value.
    pub(super) fn has_learned(&self) -> bool {
        self.schemas.borrow().values().any(Option::is_some)
    }

    /// Learning makes no choices, so a case is the same whether or not it is the first to ask.
    pub(super) fn schema<'de, T: Deserialize<'de>>(&self) -> Option<Rc<Schema>> {
        self.schema_of(type_name::<T>(), &|data| drop(T::deserialize(data)))
    }

    fn schema_of(&self, name: &'static str, deserialize: &dyn Fn(Data)) -> Option<Rc<Schema>> {
        if let Some(known) = self.schemas.borrow().get(name) {
            return known.clone();
        }
        let probe = |data: Data| Log::of(&mut || deserialize(data.clone()));
        let schema = match self.supplied_shape(name) {
            Some(shape) => Some(Schema {
                shape,
                definitions: Vec::new(),
            }),
            None => needs_learning(&probe).then(|| Learner::new(self).schema(&probe, short(name))),
        };
        let schema = schema.map(Rc::new);
        self.schemas.borrow_mut().insert(name, schema.clone());
        schema
    }

    /// Also within the holders that hand their deserializer on.
    fn supplied_shape(&self, name: &str) -> Option<Shape> {
        if let Some(supplied) = self.supplied.iter().find(|supplied| supplied.name == name) {
            return Some(supplied.leaf(Data::Unit));
        }
        let (holder, inner) = name.strip_suffix('>')?.split_once('<')?;
        let inner = self.supplied_shape(inner)?;
        let is = |known: &str| known.split('<').next() == Some(holder);
        if is(type_name::<Option<()>>()) {
            return Some(Shape::Optional(Box::new(inner)));
        }
        let pointers = [
            type_name::<Box<()>>(),
            type_name::<Rc<()>>(),
            type_name::<std::sync::Arc<()>>(),
        ];
        pointers.into_iter().any(is).then_some(inner)
    }
}

/// A type that takes any value, such as JSON, is drawn as it asks.
fn needs_learning(probe: &dyn Fn(Data) -> Log) -> bool {
    let log = probe(Data::Probe);
    let anything = [
        Data::Unit,
        Data::Bool(true),
        Data::Float(0.5),
        Data::text("?"),
        Data::List(vec![Data::Unit]),
        Data::Map(vec![(Data::text("?"), Data::Unit)]),
    ];
    let takes_anything = || anything.into_iter().all(|data| probe(data).0.is_empty());
    log.expected().into_iter().any(is_address)
        || (log.0.contains(&Complaint::Buffers) && (log.untagged().is_some() || !takes_anything()))
}
