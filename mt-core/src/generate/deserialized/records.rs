//! Finds the fields of whatever takes a map: a struct, a tagged enum or an untagged variant.
//!
//! A type names the first field that it misses, so required fields are added one by one. A tag is
//! a field whose value decides which others follow.

use super::complaint::{Complaint, Log, UNKNOWN};
use super::data::Data;
use super::learning::{Hole, Learner};
use super::shape::{Field, Shape};

/// The most fields, or variants, that are looked for by their positions.
const MOST_POSITIONS: i128 = 64;

impl Field {
    pub(super) fn required(name: &str, shape: Shape) -> Self {
        Self {
            name: name.into(),
            shape,
            is_required: true,
        }
    }
}

/// The fields found so far, on one way through the variants.
#[derive(Clone)]
struct Draft {
    path: String,
    fields: Vec<Field>,
    /// An example of each.
    entries: Vec<(Data, Data)>,
    /// Whether it has one of several shapes of a field, which may be another variant's.
    is_a_guess: bool,
}

impl Draft {
    fn and(&self, more: impl IntoIterator<Item = (Data, Data)>) -> Data {
        Data::Map(self.entries.iter().cloned().chain(more).collect())
    }

    /// The entries after it keep the type from missing other fields.
    fn with(&self, name: &str, value: Data) -> Data {
        let stop = [(Data::STOP, Data::STOP), (Data::text(name), Data::STOP)];
        self.and([(Data::text(name), value)].into_iter().chain(stop))
    }

    fn extended(&self, field: Field, example: Data) -> Self {
        let mut next = self.clone();
        next.entries.push((Data::text(&field.name), example));
        next.fields.push(field);
        next
    }
}

/// A place, and the complaints about a probe in it.
type At<'a> = (&'a Hole<'a>, &'a Log);

impl Learner<'_> {
    pub(super) fn records(&mut self, hole: &Hole<'_>, log: &Log) -> Vec<Shape> {
        let draft = Draft {
            path: hole.path.clone(),
            fields: Vec::new(),
            entries: Vec::new(),
            is_a_guess: false,
        };
        self.complete((hole, log), &draft, log)
    }

    /// `before` has the complaints about the draft without its last field.
    fn complete(&mut self, at: At<'_>, draft: &Draft, before: &Log) -> Vec<Shape> {
        let log = (at.0.probe)(draft.and([]));
        let missing = log.beyond(before).distinct(|complaint| match complaint {
            Complaint::Missing(name) => Some(*name),
            _ => None,
        });
        let fits_untagged = at.1.beyond(&log).untagged().is_some();
        let mut shapes = Vec::new();
        if fits_untagged || (missing.is_empty() && !draft.is_a_guess) {
            shapes.push(self.finish(at, draft));
        }
        for name in missing {
            if draft.fields.iter().all(|field| field.name != name) {
                shapes.extend(self.require(at, draft, name, &log));
            }
        }
        shapes
    }

    fn require(&mut self, at: At<'_>, draft: &Draft, name: &str, log: &Log) -> Vec<Shape> {
        let tags = tags(at, draft, name);
        let mut shapes = Vec::new();
        for tag in &tags {
            let field = Field::required(name, Shape::Constant(tag.clone()));
            let mut next = draft.extended(field, tag.clone());
            next.path = match tag {
                Data::Text(variant) => format!("{}::{variant}", draft.path),
                _ => format!("{}'s variant {}", draft.path, shapes.len() + 1),
            };
            shapes.extend(self.complete(at, &next, log));
        }
        if let Some(Data::Int(_)) = tags.first() {
            // Every position past the last variant gives the one marked `other`.
            let has_fields = |shape: &Shape| !matches!(shape, Shape::Part(_, record) if matches!(&**record, Shape::Record(fields, None) if fields.len() == 1));
            let units =
                shapes.split_off(shapes.iter().rposition(has_fields).map_or(0, |at| at + 1));
            let (first, rest) = units.split_at(units.len().min(3));
            shapes.extend_from_slice(first);
            shapes.extend((!rest.is_empty()).then(|| Shape::OneOf(rest.to_vec())));
        }
        if !tags.is_empty() {
            return shapes;
        }
        let guesses = match self.field(at, draft, name) {
            Shape::OneOf(all) if all.len() > 1 && at.1.untagged().is_some() => all,
            shape => vec![shape],
        };
        let is_a_guess = draft.is_a_guess || guesses.len() > 1;
        for shape in guesses {
            let example = self.example(&shape);
            let field = Field::required(name, shape);
            let mut next = draft.extended(field, example.clone().unwrap_or(Data::STOP));
            next.is_a_guess = is_a_guess;
            match example {
                Some(_) => shapes.extend(self.complete(at, &next, log)),
                None => {
                    shapes.push(self.labelled(at, &next, Shape::Record(next.fields.clone(), None)))
                }
            }
        }
        shapes
    }

    fn field(&mut self, at: At<'_>, draft: &Draft, name: &str) -> Shape {
        self.inner(at, format!("{}.{name}", draft.path), &|data| {
            draft.with(name, data)
        })
    }

    /// Adds the fields that may be left out, and the entries under any other key.
    fn finish(&mut self, at: At<'_>, draft: &Draft) -> Shape {
        let probe = at.0.probe;
        let with_a_key = |key| draft.and([(key, Data::STOP)]);
        let has_rest = !probe(with_a_key(Data::Probe)).expected().is_empty();
        let mut fields = draft.fields.clone();
        for name in self.candidates(at, draft) {
            let is_new = fields.iter().all(|field| field.name != name);
            if !is_new || probe(draft.with(&name, Data::Probe)).expected().is_empty() {
                continue;
            }
            if has_rest && !names_of(at, draft, &Data::text(&name)).contains(&name.as_str()) {
                continue;
            }
            let shape = match self.field(at, draft, &name) {
                Shape::Optional(inner) => *inner,
                shape => self.part(&format!("{}.{name}", draft.path), shape),
            };
            fields.push(Field {
                name,
                shape,
                is_required: false,
            });
        }
        let rest = has_rest.then(|| {
            let path = format!("{}[_]", draft.path);
            let key = self.inner(at, path.clone(), &with_a_key);
            let example = self.example(&key).unwrap_or(Data::STOP);
            let with_a_value =
                |value| draft.and([(example.clone(), value), (Data::STOP, Data::STOP)]);
            let value = self.inner(at, path.clone(), &with_a_value);
            Box::new([key, self.part(&path, value)])
        });
        self.labelled(at, draft, Shape::Record(fields, rest))
    }

    /// An untagged variant has no name, so it goes by its fields.
    fn labelled(&self, (hole, log): At<'_>, draft: &Draft, record: Shape) -> Shape {
        if draft.path != hole.path {
            return self.part(&draft.path, record);
        }
        if log.beyond(hole.outer).untagged().is_none() {
            return record;
        }
        let names = Vec::from_iter(draft.fields.iter().map(|field| field.name.as_str()));
        self.part(
            &format!("{} {{ {} }}", draft.path, names.join(", ")),
            record,
        )
    }

    /// What may be names of fields. A derived struct also takes a field by its position, unless it
    /// has `flatten`. Then the words of its `Debug` text are all that there is to go by.
    fn candidates(&self, at: At<'_>, draft: &Draft) -> Vec<String> {
        let mut names = Vec::new();
        let mut is_whole = true;
        for position in (0..MOST_POSITIONS).map(Data::Int) {
            let log = (at.0.probe)(
                draft.and([(position.clone(), Data::Probe), (Data::STOP, Data::STOP)]),
            );
            let fields = log.distinct(|complaint| match complaint {
                Complaint::Fields(all) => Some(*all),
                _ => None,
            });
            names.extend(fields.concat());
            if log.expected().is_empty() && log.beyond(at.1).duplicates().is_empty() {
                break;
            }
            let found = names_of(at, draft, &position);
            is_whole &= !found.is_empty();
            names.extend(found);
        }
        let is_hidden = |field: &Field| {
            !matches!(field.shape, Shape::Constant(_)) && !names.contains(&field.name.as_str())
        };
        let needs_words = names.is_empty() || !is_whole || draft.fields.iter().any(is_hidden);
        let words = self.knowledge.words.iter().filter(|_| needs_words);
        self.knowledge.uses_words.update(|uses| uses || needs_words);
        names
            .into_iter()
            .map(str::to_owned)
            .chain(words.cloned())
            .collect()
    }
}

/// The values of the field `name`, if it is a tag.
fn tags((hole, log): At<'_>, draft: &Draft, name: &str) -> Vec<Data> {
    let answer = |data| (hole.probe)(draft.with(name, data));
    let is_first_of = |kind: &str| {
        draft.fields.is_empty() && log.expected().iter().any(|text| text.starts_with(kind))
    };
    let direct = answer(Data::Probe);
    let mut names = direct.variants();
    if names.is_empty() && is_first_of("adjacently tagged ") {
        names = answer(Data::text(UNKNOWN)).variants();
    }
    // With `#[serde(other)]`, no name is unknown.
    if names.is_empty() && direct.expected().is_empty() && is_first_of("internally tagged ") {
        return (0..MOST_POSITIONS).map(Data::Int).collect();
    }
    names.into_iter().map(Data::text).collect()
}

/// A type names a field that is given twice, if it took the first value.
fn names_of((hole, log): At<'_>, draft: &Draft, key: &Data) -> Vec<&'static str> {
    let values = [
        Data::Unit,
        Data::Bool(false),
        Data::Int(1),
        Data::text("a"),
        Data::List(Vec::new()),
        Data::Map(Vec::new()),
    ];
    let twice = |value: Data| {
        let entries = [(key.clone(), value.clone()), (key.clone(), value)];
        (hole.probe)(draft.and(entries)).beyond(log).duplicates()
    };
    values.into_iter().flat_map(twice).collect()
}
