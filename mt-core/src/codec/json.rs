//! Reads JSON with exact floats and deep nesting.
//!
//! serde_json does both only under features, and a feature of ours would be on in the user's
//! tests, where `float_roundtrip` hides real bugs. So it checks the text, and we build the value.

use serde_core::de::{Error as _, IgnoredAny};
use serde_json::{Error, Map, Value};

/// Deeper than a value that a test thread's stack can hold.
const MAX_DEPTH: usize = 2_000;

pub fn parse(text: &str) -> Result<Value, Error> {
    serde_json::from_str::<IgnoredAny>(text)?;
    Reader { rest: text }.value(0)
}

/// Walks text that is known to be valid.
struct Reader<'a> {
    rest: &'a str,
}

impl Reader<'_> {
    fn skip(&mut self, bracket: char) -> bool {
        self.rest = self
            .rest
            .trim_start_matches([' ', '\t', '\n', '\r', ',', ':']);
        self.rest
            .strip_prefix(bracket)
            .map(|rest| self.rest = rest)
            .is_some()
    }

    fn value(&mut self, depth: usize) -> Result<Value, Error> {
        if depth > MAX_DEPTH {
            return Err(Error::custom("it is nested too deeply"));
        }
        if self.skip('[') {
            let mut items = Vec::new();
            while !self.skip(']') {
                items.push(self.value(depth + 1)?);
            }
            return Ok(Value::Array(items));
        }
        if self.skip('{') {
            let mut fields = Map::new();
            while !self.skip('}') {
                let key = self.scalar()?.as_str().unwrap_or_default().to_owned();
                fields.insert(key, self.value(depth + 1)?);
            }
            return Ok(Value::Object(fields));
        }
        self.scalar()
    }

    fn scalar(&mut self) -> Result<Value, Error> {
        let mut values = serde_json::Deserializer::from_str(self.rest).into_iter::<Value>();
        let value = values.next().unwrap_or(Ok(Value::Null))?;
        let (token, rest) = self.rest.split_at(values.byte_offset());
        self.rest = rest;
        match token.parse::<f64>() {
            Ok(exact) if value.is_f64() => Ok(exact.into()),
            _ => Ok(value),
        }
    }
}

/// The text of a value with its keys sorted, which `preserve_order` would otherwise change.
pub fn canonical(value: &Value) -> String {
    let mut sorted = value.clone();
    sorted.sort_all_objects();
    sorted.to_string()
}

#[cfg(test)]
mod tests {
    use super::parse;

    #[test]
    fn floats_are_exact_and_depth_is_free() {
        for float in [
            0.21291890726713458,
            1.0715660391465826e-75,
            f64::MAX,
            5e-324,
            -0.0,
        ] {
            let value = parse(&format!("{{ \"a,\\\"]\" : [true, {float:?}] }}")).unwrap();
            assert_eq!(
                value["a,\"]"][1].as_f64().map(f64::to_bits),
                Some(float.to_bits())
            );
        }
        let deep = "[".repeat(500) + &"]".repeat(500);
        assert_eq!(parse(&deep).unwrap().to_string(), deep);
        assert!(parse("[1,]").is_err());
    }
}
