//! Reads back what the encoder wrote.

use serde_core::de::value::{Error, MapAccessDeserializer, MapDeserializer, SeqDeserializer};
use serde_core::de::{Deserializer, Error as _, IntoDeserializer, Visitor};

use super::Value;

/// With `LEAKS`, it can give a `&'static str`.
pub(super) struct Decoder<const LEAKS: bool>(pub Value);

impl<const LEAKS: bool> IntoDeserializer<'_, Error> for Decoder<LEAKS> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

fn entries<'de, const LEAKS: bool>(
    pairs: impl Iterator<Item = (Value, Value)>,
) -> MapDeserializer<'de, impl Iterator<Item = (Decoder<LEAKS>, Decoder<LEAKS>)>, Error> {
    MapDeserializer::new(pairs.map(|(key, value)| (Decoder(key), Decoder(value))))
}

/// Numbers that JSON cannot hold are strings.
macro_rules! numbers {
    ($($method:ident $visit:ident $parse:expr;)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
            match self.0.as_str().and_then($parse) {
                Some(number) => visitor.$visit(number),
                None => self.deserialize_any(visitor),
            }
        }
    )*};
}

impl<'de, const LEAKS: bool> Deserializer<'de> for Decoder<LEAKS> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.0 {
            Value::Array(items) => {
                SeqDeserializer::new(items.into_iter().map(Self)).deserialize_any(visitor)
            }
            Value::Object(fields) => {
                entries::<LEAKS>(fields.into_iter().map(|(key, value)| (key.into(), value)))
                    .deserialize_any(visitor)
            }
            Value::Null => visitor.visit_unit(),
            Value::Bool(value) => visitor.visit_bool(value),
            Value::Integer(number @ 0..) => visitor.visit_u64(number as u64),
            Value::Integer(number) => visitor.visit_i64(number as i64),
            Value::Float(number) => visitor.visit_f64(number),
            Value::String(text) => visitor.visit_string(text),
        }
    }

    numbers! {
        deserialize_i128 visit_i128 |text| text.parse().ok();
        deserialize_u128 visit_u128 |text| text.parse().ok();
        deserialize_f32 visit_f32 |text| text.parse().ok().or_else(|| u32::from_str_radix(text.strip_prefix("NaN:")?, 16).ok().map(f32::from_bits));
        deserialize_f64 visit_f64 |text| text.parse().ok().or_else(|| u64::from_str_radix(text.strip_prefix("NaN:")?, 16).ok().map(f64::from_bits));
    }

    /// Leaks the text, so that an input of the type `&'static str` can be pinned by value too.
    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.0 {
            Value::String(text) if LEAKS => visitor.visit_borrowed_str(text.leak()),
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value, Error> {
        match self.0.get_mut("Some").map(std::mem::take) {
            Some(wrapped) => visitor.visit_some(Self(wrapped)),
            None if self.0.is_null() => visitor.visit_none(),
            None => visitor.visit_some(self),
        }
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.0 {
            Value::Array(pairs) => {
                let pair = |pair| match pair {
                    Value::Array(pair) => <[Value; 2]>::try_from(pair).ok().map(Into::into),
                    _ => None,
                };
                let pairs: Option<Vec<_>> = pairs.into_iter().map(pair).collect();
                entries::<LEAKS>(
                    pairs
                        .ok_or_else(|| Error::custom("expected [key, value] pairs"))?
                        .into_iter(),
                )
                .deserialize_any(visitor)
            }
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        match self.0 {
            Value::String(variant) => visitor.visit_enum(variant.into_deserializer()),
            Value::Object(fields) if fields.len() == 1 => {
                visitor.visit_enum(MapAccessDeserializer::new(entries::<LEAKS>(
                    fields.into_iter().map(|(key, value)| (key.into(), value)),
                )))
            }
            other => Err(Error::custom(format!("{other} is no variant of `{name}`"))),
        }
    }

    serde_core::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 char string bytes byte_buf unit unit_struct seq tuple tuple_struct struct identifier ignored_any
    }
}
