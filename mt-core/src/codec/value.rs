//! A JSON value.
//!
//! It is our own because serde_json's can be compared with numbers and strings, and merely linking
//! those impls breaks type inference in a user's crate, as in `assert_eq!(bytes, [])`.

use std::collections::BTreeMap;
use std::ops::Index;

use serde_core::{Serialize, Serializer};

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Value {
    #[default]
    Null,
    Bool(bool),
    /// Within `i64::MIN..=u64::MAX`.
    Integer(i128),
    /// Always finite.
    Float(f64),
    String(String),
    Array(Vec<Value>),
    Object(BTreeMap<String, Value>),
}

impl Value {
    pub fn object<'a>(fields: impl IntoIterator<Item = (&'a str, Self)>) -> Self {
        let mut object = Self::Object(BTreeMap::new());
        for (key, value) in fields {
            object.set(key, value);
        }
        object
    }

    /// Sets a field, if this is an object.
    pub fn set(&mut self, key: &str, value: Self) {
        if let Self::Object(fields) = self {
            fields.insert(key.into(), value);
        }
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        self.as_object()?.get(key)
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut Self> {
        match self {
            Self::Object(fields) => fields.get_mut(key),
            _ => None,
        }
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    pub fn as_bool(&self) -> Option<bool> {
        match self {
            Self::Bool(value) => Some(*value),
            _ => None,
        }
    }

    pub fn as_u64(&self) -> Option<u64> {
        match self {
            Self::Integer(number) => (*number).try_into().ok(),
            _ => None,
        }
    }

    pub fn as_f64(&self) -> Option<f64> {
        match self {
            Self::Integer(number) => Some(*number as f64),
            Self::Float(number) => Some(*number),
            _ => None,
        }
    }

    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::String(text) => Some(text),
            _ => None,
        }
    }

    pub fn as_array(&self) -> Option<&[Self]> {
        match self {
            Self::Array(items) => Some(items),
            _ => None,
        }
    }

    pub fn as_object(&self) -> Option<&BTreeMap<String, Self>> {
        match self {
            Self::Object(fields) => Some(fields),
            _ => None,
        }
    }
}

/// A missing field is `null`.
impl Index<&str> for Value {
    type Output = Self;

    fn index(&self, key: &str) -> &Self {
        self.get(key).unwrap_or(&Self::Null)
    }
}

/// A missing item is `null`.
impl Index<usize> for Value {
    type Output = Self;

    fn index(&self, position: usize) -> &Self {
        let item = self.as_array().and_then(|items| items.get(position));
        item.unwrap_or(&Self::Null)
    }
}

macro_rules! conversions {
    ($($type:ty, $convert:expr;)*) => {$(
        impl From<$type> for Value {
            fn from(value: $type) -> Self {
                $convert(value)
            }
        }
    )*};
}

conversions! {
    bool, Value::Bool;
    i64, |number| Value::Integer(i128::from(number));
    u64, |number| Value::Integer(i128::from(number));
    usize, |number| Value::Integer(number as i128);
    f64, |number: f64| if number.is_finite() { Value::Float(number) } else { Value::Null };
    String, Value::String;
    &str, |text: &str| Value::String(text.into());
}

impl FromIterator<Self> for Value {
    fn from_iter<I: IntoIterator<Item = Self>>(items: I) -> Self {
        Self::Array(Vec::from_iter(items))
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null => serializer.serialize_unit(),
            Self::Bool(value) => serializer.serialize_bool(*value),
            Self::Integer(number @ 0..) => serializer.serialize_u64(*number as u64),
            Self::Integer(number) => serializer.serialize_i64(*number as i64),
            Self::Float(number) => serializer.serialize_f64(*number),
            Self::String(text) => serializer.serialize_str(text),
            Self::Array(items) => serializer.collect_seq(items),
            Self::Object(fields) => serializer.collect_map(fields),
        }
    }
}
