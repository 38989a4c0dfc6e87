//! Examples of any type, which are edited in their serialized form.

use std::any::type_name;

use serde_core::Serialize;
use serde_core::de::DeserializeOwned;

use super::{Allowance, Examples, texts, tree, turn};
use crate::case::{Case, discard, unusable};
use crate::choice::{FULL_SIZE, Rng, Text};
use crate::codec::{self, Value};
use crate::generate::tree::build_alone;
use crate::generate::{Gen, Leaf, deserialized, recipe};
use crate::model::Plan;
use crate::mutate::EDITS;

/// So many random values of the type give the variants and elements that no example has.
const STRANGERS: u64 = 32;

/// How many edits are tried for one that the type accepts.
const TRIES: usize = 8;

/// The examples that [`values`] was given.
///
/// ```
/// use metamorphic::generate::{Values, like, values};
///
/// fn spans() -> Values<(u8, u8)> {
///     values([(0, 1), (5, 9)])
/// }
///
/// let relations = metamorphic::suite! { for span in like(spans()) { span.0.min(span.1) <= span.0 } };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
#[derive(Clone, Debug)]
pub struct Values<T>(Vec<Value>, std::marker::PhantomData<T>);

/// Examples of a type with `Serialize` and `Deserialize`, for [`like`](super::like). Every input
/// has passed the type's `Deserialize`.
///
/// ```
/// use metamorphic::generate::{like, values};
///
/// let relations = metamorphic::suite! {
///     for ports in like(values([vec![80u16, 443]])) { ports.iter().min() <= ports.iter().max() }
/// };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
pub fn values<T: Serialize + DeserializeOwned>(examples: impl IntoIterator<Item = T>) -> Values<T> {
    let mut allowance = Allowance::default();
    let mut values = Vec::new();
    for example in examples {
        let value = codec::to_value(&example).and_then(|value| {
            codec::from_value::<T>(value.clone())?;
            Ok(value)
        });
        let value = value.unwrap_or_else(|cause| {
            unusable(format!(
                "example {} does not survive the `Serialize` and `Deserialize` of `{}`: {cause}",
                allowance.count + 1,
                type_name::<T>()
            ))
        });
        allowance.take(value.to_string().len(), "an example");
        values.push(value);
    }
    allowance.finish();
    Values(values, std::marker::PhantomData)
}

impl<T: Serialize + DeserializeOwned + 'static> Examples for Values<T> {
    type Value = T;

    fn generator(self) -> Gen<T> {
        let any = deserialized::<T>();
        let stranger = |index| {
            let plan = Plan::Fresh {
                seed: 0,
                index: index % FULL_SIZE as u64,
                attempt: 0,
                round: 0,
            };
            codec::to_value(&build_alone(&any, &plan).ok()?.0).ok()
        };
        let typed = Typed {
            examples: self.0,
            strangers: (0..STRANGERS).filter_map(stranger).collect(),
            accepted: |value| codec::to_value(&codec::from_value::<T>(value).ok()?).ok(),
        };
        recipe(move |case| {
            codec::from_value(typed.build(case)).unwrap_or_else(|_| {
                discard(&format!("the `Deserialize` of `{}`", type_name::<T>()))
            })
        })
    }
}

struct Typed {
    examples: Vec<Value>,
    strangers: Vec<Value>,
    /// The value as the type writes it, if the type reads it.
    accepted: fn(Value) -> Option<Value>,
}

fn one<'a>(values: &'a [Value], rng: &mut Rng) -> &'a Value {
    values.get(rng.below(values.len())).unwrap_or(&Value::Null)
}

impl Typed {
    fn build(&self, case: &Case) -> Value {
        let turn = turn(case, self.examples.len()).map(|turn| &self.examples[turn]);
        case.chooser.choose(
            |rng, _| turn.cloned().unwrap_or_else(|| self.random(rng)),
            |choice| match turn {
                Some(example) => example.clone(),
                // The simplest case has no choices.
                None if choice.items().is_empty() => self.examples[0].clone(),
                None => {
                    let value = tree::decode(choice);
                    (self.accepted)(value.clone()).unwrap_or(value)
                }
            },
            tree::encode,
        )
    }

    fn random(&self, rng: &mut Rng) -> Value {
        let mut value = one(&self.examples, rng).clone();
        for _ in 0..rng.pick(&[1, 1, 2, 3, 5]) {
            let mut tries = (0..TRIES).filter_map(|_| {
                let donors = rng.pick(&[&self.examples, &self.strangers]);
                let mut edited = value.clone();
                edit(&mut edited, one(donors, rng), rng);
                (self.accepted)(edited).filter(|edited| *edited != value)
            });
            value = tries.next().unwrap_or(value);
        }
        value
    }
}

/// `donor` stands at the same place of another value.
fn edit(value: &mut Value, donor: &Value, rng: &mut Rng) {
    if value != donor && rng.one_in(6) {
        return *value = donor.clone();
    }
    match value {
        Value::Null => *value = donor.clone(),
        Value::Bool(value) => *value = !*value,
        Value::Integer(number) => {
            let edges = [
                i8::random(rng).into(),
                i32::random(rng).into(),
                u8::random(rng).into(),
            ];
            let edge: i64 = rng.pick(&edges);
            let any = [
                i64::random(rng).into(),
                u64::random(rng).into(),
                *number * 2,
            ];
            let any = rng.pick(&any);
            *number = rng.pick(&[*number + 1, *number - 1, edge.into(), edge.into(), any]);
            *number = (*number).clamp(i64::MIN.into(), u64::MAX.into());
        }
        Value::Float(number) if rng.one_in(2) => number.nudge(rng),
        Value::Float(number) => *number = f64::random(rng),
        Value::String(text) => edit_text(text, donor.as_str(), rng),
        Value::Array(items) => {
            let donor = one(donor.as_array().unwrap_or_default(), rng);
            let at = rng.below(items.len());
            match if items.is_empty() { 0 } else { rng.below(8) } {
                0 => items.insert(rng.below(items.len() + 1), donor.clone()),
                1 => items.insert(at, one(items, rng).clone()),
                2 => drop(items.remove(at)),
                3 => items.swap(at, 0),
                _ => edit(&mut items[at], donor, rng),
            }
        }
        Value::Object(fields) => {
            let theirs = donor
                .as_object()
                .into_iter()
                .flat_map(|fields| fields.keys());
            let keys = Vec::from_iter(fields.keys().chain(theirs));
            let Some(mut key) = keys.get(rng.below(keys.len())).map(|key| key.to_string()) else {
                return;
            };
            let donor = &donor[key.as_str()];
            match (rng.below(12), fields.remove(&key)) {
                (0, Some(_)) => {}
                (1, Some(field)) => {
                    edit_text(&mut key, None, rng);
                    fields.insert(key, field);
                }
                (_, field) => {
                    let mut field = field.unwrap_or_default();
                    edit(&mut field, donor, rng);
                    fields.insert(key, field);
                }
            }
        }
    }
}

fn edit_text(text: &mut String, donor: Option<&str>, rng: &mut Rng) {
    let mut bytes = text.as_bytes().to_vec();
    let donor = donor.unwrap_or(text).as_bytes();
    texts::edit(&mut bytes, rng.pick(&EDITS), donor, true, rng);
    *text = Text::new(bytes, true).to_text();
}
