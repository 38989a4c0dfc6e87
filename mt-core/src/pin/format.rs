//! The pin file's JSON. Every format that was ever stored must stay readable.

use crate::choice::stored::{read_choice, write_choice};
use crate::choice::{Choice, NOTHING};
use crate::codec::{self, ToJson, Value};
use crate::model::{Description, Pinned, Step, Stored};

pub(super) const FORMAT: u64 = 1;
const BY_SEED: &str =
    "stored by seed and choices, not by value: a change of its generator may change it";

/// Beside a value, choices only tell whether its generator has changed, and are not worth more room.
const LONGEST_CHOICES: usize = 1_000;

/// A pin with what its file says about it.
pub(super) struct Entry {
    pub pin: Pinned,
    /// The kind of target that wrote it.
    pub target: Option<String>,
    pub crashes: bool,
}

pub(super) fn parse(text: &str) -> Result<Value, String> {
    if let Some(line) = text.lines().position(|line| {
        ["<<<<<<<", "=======", ">>>>>>>"]
            .iter()
            .any(|marker| line.starts_with(marker))
    }) {
        return Err(format!(
            "line {} is a merge-conflict marker; resolve the conflict, keeping the pins of both sides",
            line + 1
        ));
    }
    let document = codec::parse(text)
        .map_err(|error| format!("it is not valid JSON ({error}); repair it or delete it"))?;
    match document["format"].as_u64() {
        Some(FORMAT) => pins(&document).map(|_| document),
        Some(newer) if newer > FORMAT => Err(format!(
            "it has format {newer}, newer than this version's {FORMAT}; upgrade metamorphic-testing"
        )),
        _ => Err(format!(
            "it has no valid \"format\" number; add `\"format\": {FORMAT}` or delete the file"
        )),
    }
}

pub(super) fn pins(document: &Value) -> Result<Vec<Entry>, String> {
    let pins = document["pins"]
        .as_array()
        .ok_or("it has no \"pins\" list; repair it or delete it")?;
    let numbered = |(index, pin): (usize, &Value)| {
        read_pin(pin)
            .map(|read| Entry {
                pin: read,
                target: String::from_json(&pin["target"]),
                crashes: pin["crashes"].as_bool() == Some(true),
            })
            .map_err(|cause| {
                format!(
                    "in pin {}, {cause}; repair that pin or delete it",
                    index + 1
                )
            })
    };
    pins.iter().enumerate().map(numbered).collect()
}

fn read_steps(steps: &Value) -> Vec<Step> {
    let step = |pair: &Value| {
        Some(Step {
            position: usize::from_json(&pair[0])?,
            text: String::from_json(&pair[1])?,
        })
    };
    steps
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(step)
        .collect()
}

fn read_pin(pin: &Value) -> Result<Pinned, String> {
    let input = |(name, input): (&String, &Value)| {
        let json = input.get("value").map(Value::to_string);
        let choices = input.get("choices").and_then(read_choice);
        let choices = choices.or(json.as_ref().map(|_| NOTHING.clone()));
        let choices = choices.ok_or_else(|| {
            format!("the input `{name}` has neither a \"value\" nor valid \"choices\"")
        })?;
        Ok::<_, String>(Stored {
            name: name.clone(),
            json,
            choices,
            shown: String::from_json(&input["shown"]),
            steps: read_steps(&input["steps"]),
        })
    };
    let inputs = pin["inputs"]
        .as_object()
        .ok_or("\"inputs\" is not an object")?
        .iter()
        .map(input)
        .collect::<Result<_, _>>()?;
    let draws = pin
        .get("draws")
        .map_or(Some(Choice::group(Vec::new())), |draws| {
            draws.get("choices").and_then(read_choice)
        });
    let values = pin["draws"]["values"].as_array().into_iter().flatten();
    let drawn = values
        .map(|value| (!value.is_null()).then(|| value.to_string()))
        .collect();
    Ok(Pinned {
        inputs,
        draws: draws.ok_or("\"draws\" has no valid \"choices\"")?,
        drawn,
        hangs_for: pin["hangs_for_ms"].as_u64(),
    })
}

fn value(json: &Option<String>) -> Option<Value> {
    codec::parse(json.as_ref()?).ok()
}

fn write_input(input: &Stored) -> Value {
    let choices = write_choice(&input.choices);
    let mut written = match (value(&input.json), &input.shown) {
        (Some(value), _) if choices.to_string().len() > LONGEST_CHOICES => {
            Value::object([("value", value)])
        }
        (Some(value), _) => Value::object([("choices", choices), ("value", value)]),
        (None, shown) => {
            let shown = shown.as_ref().map(|text| ("shown", text.to_json()));
            Value::object(
                [("choices", choices), ("note", BY_SEED.into())]
                    .into_iter()
                    .chain(shown),
            )
        }
    };
    if !input.steps.is_empty() {
        let pair = |step: &Step| Value::Array(vec![step.position.into(), step.text.to_json()]);
        written.set("steps", input.steps.iter().map(pair).collect());
    }
    written
}

fn write_pin(pin: &Pinned) -> Value {
    let inputs = pin
        .inputs
        .iter()
        .map(|stored| (stored.name.as_str(), write_input(stored)));
    let mut written = Value::object([("inputs", Value::object(inputs))]);
    if let Some(milliseconds) = pin.hangs_for {
        written.set("hangs_for_ms", milliseconds.into());
    }
    if !pin.draws.items().is_empty() {
        let mut draws = Value::object([("choices", write_choice(&pin.draws))]);
        if pin.drawn.iter().any(Option::is_some) {
            let values = pin.drawn.iter().map(|json| value(json).unwrap_or_default());
            draws.set("values", values.collect());
        }
        if pin.draws.is_opaque() && pin.drawn.contains(&None) {
            draws.set("note", BY_SEED.into());
        }
        written.set("draws", draws);
    }
    written
}

/// The document with `pin` added. Whatever else it holds is kept.
pub(super) fn with_pin(
    document: Option<Value>,
    relation: &Description,
    pin: &Pinned,
    crashes: bool,
) -> Value {
    let mut document = document.unwrap_or_else(|| {
        Value::object([
            ("format", FORMAT.into()),
            ("relation", relation.statement.into()),
            ("generators", relation.binders.into()),
            ("pins", Value::Array(Vec::new())),
        ])
    });
    let mut pin = write_pin(pin);
    pin.set("target", relation.target_kind().into());
    if crashes {
        pin.set("crashes", true.to_json());
    }
    if let Some(Value::Array(pins)) = document.get_mut("pins")
        && !pins.contains(&pin)
    {
        pins.push(pin);
    }
    document
}

/// Indented down to the inputs, with each value on one line.
pub(super) fn print(document: &Value) -> String {
    fn indented(value: &Value, depth: usize) -> String {
        let (brackets, entries): (_, Vec<String>) = match value {
            Value::Array(items) if depth == 1 => (
                ['[', ']'],
                items.iter().map(|item| indented(item, 2)).collect(),
            ),
            Value::Object(fields) if depth < 4 && !fields.is_empty() => (
                ['{', '}'],
                fields
                    .iter()
                    .map(|(key, field)| {
                        format!("{}: {}", key.to_json(), indented(field, depth + 1))
                    })
                    .collect(),
            ),
            _ => return value.to_string(),
        };
        let margin = "  ".repeat(depth);
        format!(
            "{}\n{margin}  {}\n{margin}{}",
            brackets[0],
            entries.join(&format!(",\n{margin}  ")),
            brackets[1]
        )
    }
    indented(document, 0) + "\n"
}
