//! Our own types as JSON, for records and for messages to a child process. serde's derive would
//! do, but it is slow to build and users build this crate.

use std::collections::BTreeMap;

use serde_json::Value;

pub trait Form: Sized {
    fn to_json(&self) -> Value;

    /// A missing field reads as `null`, which an option, a list and a map accept.
    fn from_json(value: &Value) -> Option<Self>;
}

macro_rules! scalars {
    ($($type:ty, $to:expr, $from:expr;)*) => {$(
        impl Form for $type {
            fn to_json(&self) -> Value {
                $to(self.to_owned())
            }

            fn from_json(value: &Value) -> Option<Self> {
                $from(value)
            }
        }
    )*};
}

scalars! {
    bool, Value::from, Value::as_bool;
    u64, Value::from, Value::as_u64;
    usize, Value::from, |value: &Value| value.as_u64()?.try_into().ok();
    f64, Value::from, Value::as_f64;
    i128, |number: i128| number.to_string().into(), |value: &Value| value.as_str()?.parse().ok();
    String, Value::from, |value: &Value| value.as_str().map(String::from);
}

impl<T: Form> Form for Vec<T> {
    fn to_json(&self) -> Value {
        self.iter().map(T::to_json).collect()
    }

    fn from_json(value: &Value) -> Option<Self> {
        if value.is_null() {
            return Some(Self::new());
        }
        value.as_array()?.iter().map(T::from_json).collect()
    }
}

impl<T: Form> Form for BTreeMap<String, T> {
    fn to_json(&self) -> Value {
        self.iter()
            .map(|(key, value)| (key.as_str(), value.to_json()))
            .collect()
    }

    fn from_json(value: &Value) -> Option<Self> {
        let mut map = Self::new();
        if !value.is_null() {
            for (key, value) in value.as_object()? {
                map.insert(key.clone(), T::from_json(value)?);
            }
        }
        Some(map)
    }
}

impl<T: Form> Form for Option<T> {
    fn to_json(&self) -> Value {
        self.as_ref().map_or(Value::Null, T::to_json)
    }

    fn from_json(value: &Value) -> Option<Self> {
        if value.is_null() {
            Some(None)
        } else {
            T::from_json(value).map(Some)
        }
    }
}

impl<T: Form> Form for Box<T> {
    fn to_json(&self) -> Value {
        T::to_json(self)
    }

    fn from_json(value: &Value) -> Option<Self> {
        T::from_json(value).map(Self::new)
    }
}

/// Gives structs the form of an object with their fields' names.
macro_rules! struct_forms {
    ($($type:ty { $($field:ident),* })*) => {$(
        impl $crate::codec::Form for $type {
            fn to_json(&self) -> serde_json::Value {
                let mut fields = serde_json::Map::new();
                $(fields.insert(stringify!($field).into(), $crate::codec::Form::to_json(&self.$field));)*
                fields.into()
            }

            fn from_json(value: &serde_json::Value) -> Option<Self> {
                Some(Self { $($field: $crate::codec::Form::from_json(&value[stringify!($field)])?),* })
            }
        }
    )*};
}

/// Gives enums the form of a list: the variant's name, then its fields.
macro_rules! enum_forms {
    ($($type:ty { $($variant:ident $(($only:ident))? $({ $($field:ident),* })?),* })*) => {$(
        impl $crate::codec::Form for $type {
            fn to_json(&self) -> serde_json::Value {
                serde_json::Value::Array(match self {
                    $(Self::$variant $(($only))? $({ $($field),* })? => vec![
                        stringify!($variant).into(),
                        $($crate::codec::Form::to_json($only),)?
                        $($($crate::codec::Form::to_json($field),)*)?
                    ],)*
                })
            }

            fn from_json(value: &serde_json::Value) -> Option<Self> {
                let mut parts = value.as_array()?.iter();
                match parts.next()?.as_str()? {
                    $(stringify!($variant) => {
                        $(let $only = $crate::codec::Form::from_json(parts.next()?)?;)?
                        $($(let $field = $crate::codec::Form::from_json(parts.next()?)?;)*)?
                        Some(Self::$variant $(($only))? $({ $($field),* })?)
                    })*
                    _ => None,
                }
            }
        }
    )*};
}

/// Gives enums without fields the form of a name.
macro_rules! name_forms {
    ($($type:ty { $($variant:ident = $name:literal),* })*) => {$(
        impl $crate::codec::Form for $type {
            fn to_json(&self) -> serde_json::Value {
                match self {
                    $(Self::$variant => $name.into(),)*
                }
            }

            fn from_json(value: &serde_json::Value) -> Option<Self> {
                match value.as_str()? {
                    $($name => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }
    )*};
}

pub(crate) use {enum_forms, name_forms, struct_forms};
