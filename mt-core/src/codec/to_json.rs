//! Our own types as JSON, for records and for messages to a child process. serde's derive would
//! do, but it is slow to build and users build this crate.

use std::collections::BTreeMap;

use super::Value;

pub trait ToJson: Sized {
    fn to_json(&self) -> Value;

    /// A missing field reads as `null`, which an option, a list and a map accept.
    fn from_json(value: &Value) -> Option<Self>;
}

macro_rules! scalars {
    ($($type:ty, $to:expr, $from:expr;)*) => {$(
        impl ToJson for $type {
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

impl<T: ToJson> ToJson for Vec<T> {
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

impl<T: ToJson> ToJson for BTreeMap<String, T> {
    fn to_json(&self) -> Value {
        Value::object(
            self.iter()
                .map(|(key, value)| (key.as_str(), value.to_json())),
        )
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

impl<T: ToJson> ToJson for Option<T> {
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

impl<T: ToJson> ToJson for Box<T> {
    fn to_json(&self) -> Value {
        T::to_json(self)
    }

    fn from_json(value: &Value) -> Option<Self> {
        T::from_json(value).map(Self::new)
    }
}

/// Writes structs as objects with their fields' names.
macro_rules! json_structs {
    ($($type:ty { $($field:ident),* })*) => {$(
        impl $crate::codec::ToJson for $type {
            fn to_json(&self) -> $crate::codec::Value {
                $crate::codec::Value::object(vec![$((stringify!($field), $crate::codec::ToJson::to_json(&self.$field))),*])
            }

            fn from_json(value: &$crate::codec::Value) -> Option<Self> {
                Some(Self { $($field: $crate::codec::ToJson::from_json(&value[stringify!($field)])?),* })
            }
        }
    )*};
}

/// Writes enums as lists: the variant's name, then its fields.
macro_rules! json_enums {
    ($($type:ty { $($variant:ident $(($only:ident))? $({ $($field:ident),* })?),* })*) => {$(
        impl $crate::codec::ToJson for $type {
            fn to_json(&self) -> $crate::codec::Value {
                $crate::codec::Value::Array(match self {
                    $(Self::$variant $(($only))? $({ $($field),* })? => vec![
                        stringify!($variant).into(),
                        $($crate::codec::ToJson::to_json($only),)?
                        $($($crate::codec::ToJson::to_json($field),)*)?
                    ],)*
                })
            }

            fn from_json(value: &$crate::codec::Value) -> Option<Self> {
                let mut parts = value.as_array()?.iter();
                match parts.next()?.as_str()? {
                    $(stringify!($variant) => {
                        $(let $only = $crate::codec::ToJson::from_json(parts.next()?)?;)?
                        $($(let $field = $crate::codec::ToJson::from_json(parts.next()?)?;)*)?
                        Some(Self::$variant $(($only))? $({ $($field),* })?)
                    })*
                    _ => None,
                }
            }
        }
    )*};
}

/// Writes enums without fields as names.
macro_rules! json_names {
    ($($type:ty { $($variant:ident = $name:literal),* })*) => {$(
        impl $crate::codec::ToJson for $type {
            fn to_json(&self) -> $crate::codec::Value {
                match self {
                    $(Self::$variant => $name.into(),)*
                }
            }

            fn from_json(value: &$crate::codec::Value) -> Option<Self> {
                match value.as_str()? {
                    $($name => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }
    )*};
}

pub(crate) use {json_enums, json_names, json_structs};
