//! Finds the shape of a type that buffers its value, from its complaints about trial data.
//!
//! A probe is put in one place at a time, and the type says what it expects there. In an untagged
//! enum every variant does, so a place can have several shapes.

use std::rc::Rc;

use mt_options::StableHasher;

use super::complaint::{Complaint, Log, UNKNOWN};
use super::data::{Data, ENUM};
use super::drawing::leaf;
use super::expected::{Draw, is_a_name, last_word, standard};
use super::knowledge::{Knowledge, Schema};
use super::refusals::short;
use super::shape::{Definition, Field, Shape};

/// A field after one of a recursive type is reached only once that type has an example.
const PASSES: usize = 6;
/// For a recursion through types that give no name.
const MOST_UNNAMED_LEVELS: usize = 6;

/// One place in a value.
pub(super) struct Hole<'a> {
    /// Deserializes the whole value, with this in the place.
    pub probe: &'a dyn Fn(Data) -> Log,
    pub path: String,
    /// The complaints about a probe in the place around it.
    pub outer: &'a Log,
    pub unnamed_levels: usize,
}

pub(super) struct Learner<'a> {
    pub knowledge: &'a Knowledge,
    pub definitions: Vec<Definition>,
    /// The definitions that this pass has reached.
    reached: Vec<usize>,
    /// Whether this pass had to stop for want of an example.
    is_incomplete: bool,
}

impl<'a> Learner<'a> {
    pub(super) fn new(knowledge: &'a Knowledge) -> Self {
        Self {
            knowledge,
            definitions: Vec::new(),
            reached: Vec::new(),
            is_incomplete: false,
        }
    }

    pub(super) fn schema(mut self, probe: &dyn Fn(Data) -> Log, path: String) -> Schema {
        let hole = Hole {
            probe,
            path,
            outer: &Log::default(),
            unnamed_levels: 0,
        };
        let mut shape = self.learn(&hole);
        for _ in 1..PASSES {
            if !std::mem::take(&mut self.is_incomplete) {
                break;
            }
            self.reached.clear();
            shape = self.learn(&hole);
        }
        Schema {
            shape,
            definitions: self.definitions,
        }
    }

    pub(super) fn example(&mut self, shape: &Shape) -> Option<Data> {
        let example = shape.example(&self.definitions);
        self.is_incomplete |= example.is_none();
        example
    }

    pub(super) fn part(&self, path: &str, shape: Shape) -> Shape {
        let number = self.knowledge.refusals.part(format!("`{path}`"), None);
        Shape::Part(number, Box::new(shape))
    }

    /// The shape of a place inside `hole`, whose own probe gave `log`.
    pub(super) fn inner(
        &mut self,
        (hole, log): (&Hole<'_>, &Log),
        path: String,
        around: &dyn Fn(Data) -> Data,
    ) -> Shape {
        self.learn(&Hole {
            probe: &|data| (hole.probe)(around(data)),
            path,
            outer: log,
            unnamed_levels: hole.unnamed_levels + 1,
        })
    }

    fn learn(&mut self, hole: &Hole<'_>) -> Shape {
        let log = (hole.probe)(Data::Probe);
        if log.expected().is_empty() {
            let bytes: Draw = |case| Data::Bytes(leaf(case));
            return Shape::Leaf(Rc::new(bytes), Data::Bytes(Vec::new()));
        }
        let shape = self.named(hole, &log);
        let in_some = (hole.probe)(Data::Some(Box::new(Data::Probe)));
        if in_some.expected().is_empty() {
            shape
        } else {
            Shape::Optional(Box::new(self.part(&hole.path, shape)))
        }
    }

    /// Learns a type that has a name only once a pass, which also ends its recursion.
    fn named(&mut self, hole: &Hole<'_>, log: &Log) -> Shape {
        let expected = log.expected();
        let own = log.beyond(hole.outer);
        let declared = [
            "struct ",
            "tuple struct ",
            "internally tagged ",
            "adjacently tagged ",
        ];
        let name = own.untagged().or_else(|| {
            let is_declared = declared.iter().any(|start| expected[0].starts_with(start));
            (is_declared && is_a_name(expected[0])).then(|| last_word(expected[0]))
        });
        let supplied =
            self.knowledge.supplied.iter().find(|supplied| {
                short(supplied.name).split('<').next() == name.or(Some(expected[0]))
            });
        if let Some(shape) = supplied.and_then(|supplied| supplied.shape(&|_| true)) {
            return shape;
        }
        if name.is_none() && !expected.iter().any(|text| is_a_name(text)) {
            if hole.unnamed_levels > MOST_UNNAMED_LEVELS {
                return Shape::REFUSED;
            }
            return self.alternatives(hole, log);
        }
        let label = StableHasher::of_value(&(name, &expected, fingerprint(hole, &expected))) | 1;
        let known = self
            .definitions
            .iter()
            .position(|known| known.label == label);
        let position = known.unwrap_or(self.definitions.len());
        self.definitions
            .extend(known.is_none().then_some(Definition {
                label,
                shape: Shape::REFUSED,
                example: None,
            }));
        if !self.reached.contains(&position) {
            self.reached.push(position);
            let hole = Hole {
                path: name.map_or(hole.path.clone(), str::to_owned),
                unnamed_levels: 0,
                ..*hole
            };
            let shape = self.alternatives(&hole, log);
            self.definitions[position].example = self.example(&shape);
            self.definitions[position].shape = shape;
        }
        // The order of variants depends on the examples of their types.
        self.is_incomplete |= self.definitions[position].example.is_none();
        Shape::Named(position)
    }

    fn alternatives(&mut self, hole: &Hole<'_>, log: &Log) -> Shape {
        let mut shapes = Vec::new();
        let mut takes_a_map = false;
        for expected in log.expected() {
            let takes = |data: Data| {
                let complaints = (hole.probe)(data).beyond(log).0;
                !complaints.contains(&Complaint::WrongType(expected.into()))
            };
            if let Some(draw) = standard(expected) {
                shapes.push(self.leaf(hole, log, draw));
                continue;
            }
            if expected == ENUM {
                shapes.extend(self.variants(hole, log));
                continue;
            }
            let is_record = expected.starts_with("struct ") || expected.contains(" tagged enum ");
            takes_a_map |= takes(Data::Map(Vec::new()));
            if is_record {
                continue;
            }
            if takes(Data::Unit) {
                shapes.push(Shape::Constant(Data::Unit));
            }
            for (data, kind) in [
                (Data::Bool(false), "a boolean"),
                (Data::Int(1), "u64"),
                (Data::Int(-1), "i64"),
                (Data::Float(0.5), "f64"),
                (Data::text("a"), "a string"),
            ] {
                let draw = standard(kind).filter(|_| takes(data));
                shapes.extend(draw.map(|draw| self.leaf(hole, log, draw)));
            }
            if takes(Data::List(Vec::new())) {
                shapes.push(self.sequence(hole, log, expected));
            }
        }
        if takes_a_map {
            shapes.extend(self.records(hole, log));
        }
        Shape::one_of(shapes, &self.definitions)
    }

    /// A type that refuses the values of `draw` may be one that an option gives.
    fn leaf(&self, hole: &Hole<'_>, log: &Log, draw: Draw) -> Shape {
        let accepts = |data: &Data| {
            let complaints = (hole.probe)(data.clone()).beyond(log).0;
            !complaints.contains(&Complaint::Refused)
        };
        let samples = super::supplied::samples(&draw);
        let accepted = samples.iter().filter(|data| accepts(data)).count();
        let fits = |data: &Data| {
            std::mem::discriminant(data) == std::mem::discriminant(&samples[0]) && accepts(data)
        };
        let supplied = self.knowledge.supplied.iter();
        let mut supplied = supplied.filter(|_| accepted < samples.len());
        supplied
            .find_map(|supplied| supplied.shape(&fits))
            .unwrap_or_else(|| {
                let example = samples.iter().find(|data| accepts(data));
                Shape::Leaf(Rc::new(draw), example.unwrap_or(&samples[0]).clone())
            })
    }

    /// Those of an enum that is tagged as usual.
    fn variants(&mut self, hole: &Hole<'_>, log: &Log) -> Vec<Shape> {
        let names = (hole.probe)(Data::text(UNKNOWN)).variants();
        let mut supplied = self.knowledge.supplied.iter();
        let given = supplied.find(|given| !names.is_empty() && (given.variants)() == names);
        if let Some(shape) = given.and_then(|given| given.shape(&|_| true)) {
            return vec![shape];
        }
        let mut shapes = Vec::new();
        for name in names {
            let path = format!("{}::{name}", hole.path);
            let around = |data| Data::Map(vec![(Data::text(name), data)]);
            let shape = match self.inner((hole, log), path.clone(), &around) {
                Shape::Constant(Data::Unit) => Shape::Constant(Data::text(name)),
                shape => Shape::Record(vec![Field::required(name, shape)], None),
            };
            shapes.push(self.part(&path, shape));
        }
        shapes
    }
}

/// Tells apart enums, which give no name, and the instances of a generic type.
fn fingerprint(hole: &Hole<'_>, expected: &[&str]) -> String {
    let keys: Vec<Data> = if expected.contains(&ENUM) {
        let names = (hole.probe)(Data::text(UNKNOWN)).variants();
        names.into_iter().map(Data::text).collect()
    } else if expected[0].starts_with("struct ") {
        (0..4).map(Data::Int).collect()
    } else {
        Vec::new()
    };
    let describe = |key: Data| {
        let log = (hole.probe)(Data::Map(vec![(key.clone(), Data::Probe)]));
        format!("{key:?} {:?}", log.expected())
    };
    keys.into_iter().map(describe).collect()
}
