//! JSON text to a [`Value`] and back, with exact numbers and deep nesting.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Write};

use json_event_parser::{JsonEvent, JsonSyntaxError, SliceJsonParser, WriterJsonSerializer};

use super::Value;

/// Deeper than a value that a test thread's stack can hold.
const MAX_DEPTH: usize = 2_000;

/// Why a text is not JSON.
#[derive(Debug)]
pub struct SyntaxError {
    message: String,
    /// The line and the column, from 1, where they are known.
    pub position: Option<(u64, u64)>,
}

impl SyntaxError {
    fn new(message: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            position: None,
        }
    }
}

impl From<JsonSyntaxError> for SyntaxError {
    fn from(error: JsonSyntaxError) -> Self {
        let start = error.location().start;
        Self {
            message: error.message().into(),
            position: Some((start.line + 1, start.column + 1)),
        }
    }
}

impl Display for SyntaxError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        match self.position {
            Some((line, column)) => write!(f, " at line {line} column {column}"),
            None => Ok(()),
        }
    }
}

pub fn parse(text: &str) -> Result<Value, SyntaxError> {
    parse_with(text, number)
}

/// Like [`parse`], with the value that `number` makes of each number's text.
pub fn parse_with(
    text: &str,
    number: fn(&str) -> Result<Value, SyntaxError>,
) -> Result<Value, SyntaxError> {
    let mut parser = SliceJsonParser::new(text.as_bytes());
    // The arrays and objects that have begun, each with the key of its next field.
    let mut open: Vec<(Value, String)> = Vec::new();
    let mut whole = Value::Null;
    loop {
        let value = match parser.parse_next()? {
            JsonEvent::StartArray | JsonEvent::StartObject if open.len() > MAX_DEPTH => {
                return Err(SyntaxError::new("it is nested too deeply"));
            }
            JsonEvent::StartArray => {
                open.push((Value::Array(Vec::new()), String::new()));
                continue;
            }
            JsonEvent::StartObject => {
                open.push((Value::Object(BTreeMap::new()), String::new()));
                continue;
            }
            JsonEvent::ObjectKey(key) => {
                if let Some((_, next_key)) = open.last_mut() {
                    *next_key = key.into();
                }
                continue;
            }
            JsonEvent::EndArray | JsonEvent::EndObject => open.pop().unwrap_or_default().0,
            JsonEvent::Null => Value::Null,
            JsonEvent::Boolean(value) => Value::Bool(value),
            JsonEvent::Number(digits) => number(&digits)?,
            JsonEvent::String(text) => Value::String(text.into()),
            JsonEvent::Eof => return Ok(whole),
        };
        match open.last_mut() {
            Some((Value::Array(items), _)) => items.push(value),
            Some((object, key)) => object.set(key, value),
            None => whole = value,
        }
    }
}

fn number(digits: &str) -> Result<Value, SyntaxError> {
    const INTEGERS: std::ops::RangeInclusive<i128> = i64::MIN as i128..=u64::MAX as i128;
    match (digits.parse(), digits.parse::<f64>()) {
        (Ok(integer), _) if INTEGERS.contains(&integer) && digits != "-0" => {
            Ok(Value::Integer(integer))
        }
        (_, Ok(float)) if float.is_finite() => Ok(Value::Float(float)),
        _ => Err(SyntaxError::new(format!("{digits} is out of range"))),
    }
}

/// JSON text with its keys in order: on one line, or indented under `{:#}`.
impl Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_value(self, 0, f)
    }
}

fn write_value(value: &Value, depth: usize, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    match value {
        Value::Null => f.write_str("null"),
        Value::Bool(value) => write!(f, "{value}"),
        Value::Integer(number) => write!(f, "{number}"),
        // The shortest digits that read back as the same float, never as an integer.
        Value::Float(number) => write!(f, "{number:?}"),
        Value::String(text) => write_string(text, f),
        Value::Array(items) if items.is_empty() => f.write_str("[]"),
        Value::Object(fields) if fields.is_empty() => f.write_str("{}"),
        Value::Array(items) => {
            for (position, item) in items.iter().enumerate() {
                f.write_char(if position == 0 { '[' } else { ',' })?;
                new_line(depth + 1, f)?;
                write_value(item, depth + 1, f)?;
            }
            new_line(depth, f)?;
            f.write_char(']')
        }
        Value::Object(fields) => {
            for (position, (key, field)) in fields.iter().enumerate() {
                f.write_char(if position == 0 { '{' } else { ',' })?;
                new_line(depth + 1, f)?;
                write_string(key, f)?;
                f.write_str(if f.alternate() { ": " } else { ":" })?;
                write_value(field, depth + 1, f)?;
            }
            new_line(depth, f)?;
            f.write_char('}')
        }
    }
}

fn new_line(depth: usize, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    if f.alternate() {
        write!(f, "\n{}", "  ".repeat(depth))?;
    }
    Ok(())
}

fn write_string(text: &str, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let mut quoted = Vec::new();
    WriterJsonSerializer::new(&mut quoted)
        .serialize_event(JsonEvent::String(text.into()))
        .map_err(|_| fmt::Error)?;
    f.write_str(&String::from_utf8_lossy(&quoted))
}

#[cfg(test)]
mod tests {
    use super::{Value, parse};

    #[test]
    fn numbers_are_exact() {
        for float in [
            0.21291890726713458,
            1.0715660391465826e-75,
            f64::MAX,
            5e-324,
            -0.0,
            1e16,
            3.0,
        ] {
            let Ok(Value::Float(read)) = parse(&Value::from(float).to_string()) else {
                panic!("{float:?} does not come back as a float");
            };
            assert_eq!(read.to_bits(), float.to_bits());
        }
        let ends = "[-9223372036854775808,18446744073709551615]";
        assert_eq!(parse(ends).unwrap().to_string(), ends);
        assert_eq!(parse("1e+21").unwrap(), Value::Float(1e21));
    }

    #[test]
    fn text_comes_back_as_it_was() {
        let deep = "[".repeat(500) + &"]".repeat(500);
        for text in [&deep, r#"{"":{},"a,\"]\n\u0001😀":[true,null,[],"\\"]}"#] {
            let value = parse(text).unwrap();
            assert_eq!(value.to_string(), text);
            assert_eq!(parse(&format!("{value:#}")).unwrap(), value);
        }
        assert_eq!(parse(r#""\ud83d\ude00""#).unwrap(), "😀".into());
    }

    #[test]
    fn anything_else_is_refused() {
        let too_deep = "[".repeat(9_000) + &"]".repeat(9_000);
        for text in [
            "", " ", "[1,]", "[1", "{\"a\":", "{\"a\"}", "1 2", "[] x", "\"a", "01", "1e999",
            "nul", "[}", &too_deep,
        ] {
            assert!(parse(text).is_err(), "{text:.20}");
        }
    }
}
