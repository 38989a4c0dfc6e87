//! A serialized value as a tree of choices, so that it shrinks and mutates part by part.
//!
//! Each node starts with its kind, as a stored tree keeps nothing else. Kind 0 is `null`, so an
//! `Option` shrinks to `None`.

use crate::choice::{Choice, Float, Role, Text};
use crate::codec::Value;

/// Lets a list or a struct be replaced by one that it holds.
const COMPOUND: u64 = 0x7661_6c75_6573;

fn text(text: &str) -> Choice {
    Choice::Text(Text::new(text.into(), true))
}

pub(super) fn encode(value: &Value) -> Choice {
    let list = |items| Choice::List { items, min: 0 };
    let (kind, content) = match value {
        Value::Null => return Choice::group(vec![Choice::int(0, 0, 0, Role::Number)]),
        Value::Bool(value) => (1, Choice::int((*value).into(), 0, 1, Role::Number)),
        Value::Integer(value) => (
            2,
            Choice::int(*value, i64::MIN.into(), u64::MAX.into(), Role::Number),
        ),
        &Value::Float(value) => (
            3,
            Choice::Float(Float {
                value,
                low: f64::MIN,
                high: f64::MAX,
                single: false,
            }),
        ),
        Value::String(value) => (4, text(value)),
        Value::Array(items) => (5, list(items.iter().map(encode).collect())),
        Value::Object(fields) => {
            let field = |(key, value): (&String, _)| Choice::group(vec![text(key), encode(value)]);
            (6, list(fields.iter().map(field).collect()))
        }
    };
    Choice::Group {
        items: vec![Choice::int(kind, 0, kind, Role::Number), content],
        label: if kind < 5 { 0 } else { COMPOUND },
    }
}

pub(super) fn decode(choice: &Choice) -> Value {
    let content = choice.item(1);
    let text = |choice| Text::read(choice, true).to_text();
    match choice.item(0).as_int(0, 6) {
        0 => Value::Null,
        1 => Value::Bool(content.as_int(0, 1) == 1),
        2 => Value::Integer(content.as_int(i64::MIN.into(), u64::MAX.into())),
        3 => Value::Float(content.as_float(f64::MIN, f64::MAX)),
        4 => Value::String(text(content)),
        5 => content.items().iter().map(decode).collect(),
        _ => {
            let mut object = Value::object([]);
            for field in content.items() {
                object.set(&text(field.item(0)), decode(field.item(1)));
            }
            object
        }
    }
}
