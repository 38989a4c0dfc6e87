//! Compares two JSON texts.

use mt_core::case::unusable;
use mt_core::codec::{Value, parse_with};
use mt_core::compare::Verdict;

/// Starts the string that holds a number's digits. It is no character, so no text has it.
const NUMBER: char = '\u{ffff}';

/// Both texts are the same JSON, but for the values at the `ignored` paths. A path is a JSON
/// pointer in which `*` matches any key or index, such as `/items/*/time`.
///
/// ```
/// # use metamorphic::answers::*;
/// let first = r#"{"id": 1, "time": 5}"#;
/// let second = r#"{"time": 9, "id": 1}"#;
/// assert!(same_json(first, second, &["/time"]).holds());
/// ```
pub fn same_json(first: impl ToString, second: impl ToString, ignored: &[&str]) -> Verdict {
    if let Some(path) = ignored.iter().find(|path| !path.starts_with('/')) {
        unusable(format!(
            "the ignored path {path:?} must start with a slash, as in \"/items/*/time\""
        ));
    }
    let parse = |side, text: String| {
        parse_with(&text, |digits| Ok(format!("{NUMBER}{digits}").into()))
            .map_err(|error| format!("the {side} is not JSON: {error}"))
    };
    match (
        parse("first", first.to_string()),
        parse("second", second.to_string()),
    ) {
        (Ok(first), Ok(second)) => difference(Some(&first), Some(&second), "", ignored)
            .map_or_else(Verdict::held, Verdict::violated),
        (Err(cause), _) | (_, Err(cause)) => Verdict::violated(cause),
    }
}

fn digits(value: &Value) -> Option<&str> {
    value.as_str()?.strip_prefix(NUMBER)
}

/// A number's sign, its significant digits and its power of ten.
#[inline]
fn decimal(number: &str) -> (bool, String, i64) {
    let (mantissa, exponent) = number.split_once(['e', 'E']).unwrap_or((number, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let all = format!("{}{fraction}", whole.trim_start_matches('-'));
    let significant = all.trim_matches('0');
    if significant.is_empty() {
        return Default::default();
    }
    let zeros = all.len() - all.trim_end_matches('0').len();
    let exponent = exponent.parse::<i64>().unwrap_or(i64::MAX);
    let power = exponent.saturating_add(zeros as i64 - fraction.len() as i64);
    (number.starts_with('-'), significant.into(), power)
}

/// An integer is exact at any size. Two fractions are the same if they read as one float.
#[inline]
fn is_same_number(first: &str, second: &str) -> bool {
    let float = |number: &str| {
        let float = number.parse::<f64>().ok().filter(|float| float.is_finite());
        float.filter(|_| number.contains(['.', 'e', 'E']))
    };
    decimal(first) == decimal(second) || float(first).is_some_and(|a| Some(a) == float(second))
}

#[inline]
fn shown(value: &Value) -> String {
    match value {
        Value::Array(_) => "an array".into(),
        Value::Object(_) => "an object".into(),
        _ => digits(value).map_or_else(|| value.to_string(), String::from),
    }
}

#[inline]
fn difference(
    first: Option<&Value>,
    second: Option<&Value>,
    path: &str,
    ignored: &[&str],
) -> Option<String> {
    let matches = |pattern: &&str| {
        pattern.split('/').count() == path.split('/').count()
            && pattern
                .split('/')
                .zip(path.split('/'))
                .all(|(wanted, part)| wanted == "*" || wanted == part)
    };
    match (first, second) {
        _ if first == second || ignored.iter().any(matches) => None,
        (Some(Value::Object(a)), Some(Value::Object(b))) => {
            a.keys().chain(b.keys()).find_map(|key| {
                difference(
                    a.get(key),
                    b.get(key),
                    &format!("{path}/{}", key.replace('~', "~0").replace('/', "~1")),
                    ignored,
                )
            })
        }
        (Some(Value::Array(a)), Some(Value::Array(b))) => (0..a.len().max(b.len()))
            .find_map(|at| difference(a.get(at), b.get(at), &format!("{path}/{at}"), ignored)),
        (Some(a), Some(b))
            if digits(a)
                .zip(digits(b))
                .is_some_and(|(a, b)| is_same_number(a, b)) =>
        {
            None
        }
        _ => {
            let [first, second] =
                [first, second].map(|value| value.map_or("nothing".into(), shown));
            Some(format!("at {path:?}: {first} and {second} differ"))
        }
    }
}
