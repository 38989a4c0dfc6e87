//! A value that describes itself, and that deserializes as serde's own buffer does.

use serde_core::de::value::{MapAccessDeserializer, MapDeserializer, SeqDeserializer};
use serde_core::de::{Deserializer, Error as _, Expected, IntoDeserializer, Unexpected, Visitor};

use super::complaint::{Complaint, Refusal, log};
use crate::codec::Value;

/// What serde expects where an enum is tagged as usual.
pub(super) const ENUM: &str = "string or map";

#[derive(Clone, Debug)]
pub(super) enum Data {
    /// Bytes that are no text, which nearly every type refuses by saying what it expects.
    Probe,
    Unit,
    Bool(bool),
    Int(i128),
    Float(f64),
    Text(String),
    Bytes(Vec<u8>),
    Some(Box<Data>),
    List(Vec<Data>),
    Map(Vec<(Data, Data)>),
}

impl Data {
    /// As a key, it ends a map with no complaint about the fields that have not come yet.
    pub(super) const STOP: Self = Self::Float(f64::NAN);

    pub(super) fn text(text: impl ToString) -> Self {
        Self::Text(text.to_string())
    }

    pub(super) fn size(&self) -> usize {
        1 + match self {
            Self::Some(inner) => inner.size(),
            Self::List(items) => items.iter().map(Self::size).sum(),
            Self::Map(entries) => entries.iter().map(|(_, value)| value.size()).sum(),
            _ => 0,
        }
    }

    pub(super) fn from_json(json: Value) -> Self {
        match json {
            Value::Null => Self::Unit,
            Value::Bool(value) => Self::Bool(value),
            Value::Integer(number) => Self::Int(number),
            Value::Float(number) => Self::Float(number),
            Value::String(text) => Self::Text(text),
            Value::Array(items) => Self::List(items.into_iter().map(Self::from_json).collect()),
            Value::Object(fields) => Self::Map(Vec::from_iter(
                fields
                    .into_iter()
                    .map(|(name, value)| (Self::Text(name), Self::from_json(value))),
            )),
        }
    }

    fn visit<'de, V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        match self {
            Self::Probe => visitor.visit_bytes(&[0xff]),
            Self::Unit => visitor.visit_unit(),
            Self::Bool(value) => visitor.visit_bool(value),
            Self::Int(number) => match (u64::try_from(number), i64::try_from(number)) {
                (Ok(number), _) => visitor.visit_u64(number),
                (_, Ok(number)) => visitor.visit_i64(number),
                _ => visitor.visit_i128(number),
            },
            Self::Float(number) => visitor.visit_f64(number),
            Self::Text(text) => visitor.visit_string(text),
            Self::Bytes(bytes) => visitor.visit_byte_buf(bytes),
            Self::Some(inner) => visitor.visit_some(*inner),
            Self::List(items) => SeqDeserializer::new(items.into_iter()).deserialize_any(visitor),
            Self::Map(entries) => {
                MapDeserializer::new(entries.into_iter()).deserialize_any(visitor)
            }
        }
    }

    /// Notes that the type will buffer its value, if its visitor's words start so.
    fn note_buffering(&self, visitor: &dyn Expected, start: &str) {
        if matches!(self, Self::Probe) && visitor.to_string().starts_with(start) {
            log(|| Complaint::Buffers);
        }
    }
}

impl IntoDeserializer<'_, Refusal> for Data {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

macro_rules! typed {
    ($($ask:ident($($kind:ty),*))*) => {$(
        fn $ask<V: Visitor<'de>>(self, $(_: $kind,)* visitor: V) -> Result<V::Value, Refusal> {
            self.visit(visitor)
        }
    )*};
}

impl<'de> Deserializer<'de> for Data {
    type Error = Refusal;

    typed! {
        deserialize_bool() deserialize_char() deserialize_f32() deserialize_f64()
        deserialize_i8() deserialize_i16() deserialize_i32() deserialize_i64() deserialize_i128()
        deserialize_u8() deserialize_u16() deserialize_u32() deserialize_u64() deserialize_u128()
        deserialize_str() deserialize_string() deserialize_bytes() deserialize_byte_buf()
        deserialize_unit() deserialize_unit_struct(&'static str) deserialize_seq()
        deserialize_tuple(usize) deserialize_tuple_struct(&'static str, usize)
        deserialize_identifier() deserialize_ignored_any()
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        self.note_buffering(&visitor, "");
        self.visit(visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        self.note_buffering(&visitor, "struct ");
        self.visit(visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Refusal> {
        self.note_buffering(&visitor, "adjacently tagged ");
        self.visit(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        match self {
            Self::Unit => visitor.visit_none(),
            Self::Some(inner) => visitor.visit_some(*inner),
            other => visitor.visit_some(other),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Refusal> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Refusal> {
        match self {
            Self::Text(name) => visitor.visit_enum(name.into_deserializer()),
            Self::Map(entries) => visitor.visit_enum(MapAccessDeserializer::new(
                MapDeserializer::new(entries.into_iter()),
            )),
            Self::Probe => Err(Refusal::invalid_type(Unexpected::Bytes(&[]), &ENUM)),
            _ => Err(Refusal::invalid_type(Unexpected::Other("data"), &ENUM)),
        }
    }
}
