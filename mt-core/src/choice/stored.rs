//! Choices as pins and corpora store them. Every form that was ever stored must stay readable.

use super::{Choice, Feed, Float, Opaque, Patch, REDRAW, Role, Text};
use crate::codec::{ToJson, Value};

fn read_patches(list: &Value) -> Option<Vec<Patch>> {
    let patch = |pair: &Value| {
        Some(Patch {
            position: usize::from_json(&pair[0])?,
            words: pair[1].as_u64()?,
        })
    };
    list.as_array().into_iter().flatten().map(patch).collect()
}

pub(crate) fn read_choice(value: &Value) -> Option<Choice> {
    let int = |value| Choice::int(value, i128::MIN, i128::MAX, Role::Number);
    Some(match value {
        Value::Array(items) => Choice::group(items.iter().map(read_choice).collect::<Option<_>>()?),
        Value::Float(number) => Choice::Float(Float {
            value: *number,
            low: f64::MIN,
            high: f64::MAX,
            single: false,
        }),
        Value::Integer(number) => int(*number),
        Value::Null => REDRAW.clone(),
        Value::String(digits) => int(digits.parse().ok()?),
        // Only the journal of a searcher has this form.
        _ if value.get("hex").is_some() => Choice::Text(Text::from_json(value)?),
        _ => Choice::Opaque(Opaque {
            feed: match value["seed"].as_str() {
                Some(seed) => Feed::from_seed(u64::from_str_radix(seed, 16).ok()?),
                None => Feed::from_json(&value["feed"])?,
            },
            steps: value["steps"]
                .as_str()?
                .chars()
                .map(|step| step == 's')
                .collect(),
            patches: read_patches(&value["patches"])?,
            ..Opaque::default()
        }),
    })
}

pub(crate) fn write_choice(choice: &Choice) -> Value {
    match choice {
        Choice::Int(int) => {
            i64::try_from(int.value).map_or_else(|_| int.value.to_string().into(), Value::from)
        }
        Choice::Float(float) => float.value.into(),
        Choice::Text(text) => write_choice(&text.to_list()),
        Choice::Opaque(Opaque {
            feed,
            steps,
            patches,
            ..
        }) => {
            let steps = String::from_iter(
                steps
                    .iter()
                    .map(|&simplify| if simplify { 's' } else { 'c' }),
            );
            let mut entry = Value::object([("feed", feed.to_json()), ("steps", steps.into())]);
            if !patches.is_empty() {
                let pair =
                    |patch: &Patch| Value::Array(vec![patch.position.into(), patch.words.into()]);
                entry.set("patches", patches.iter().map(pair).collect());
            }
            entry
        }
        _ => choice.items().iter().map(write_choice).collect(),
    }
}
