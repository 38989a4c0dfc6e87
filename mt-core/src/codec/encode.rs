//! Writes any serde value as JSON without loss, which serde_json alone does not: it turns NaN
//! into `null`, refuses large integers and most map keys, and merges `Some(None)` with `None`.

use std::cell::Cell;

use serde_core::Serialize;
use serde_core::de::value::Error;
use serde_core::ser::{self, Serializer};

use super::Value;

/// Holds how many more elements and bytes of text it will write.
#[derive(Clone, Copy)]
pub(super) struct Encoder<'a>(pub &'a Cell<usize>);

impl<'a> Encoder<'a> {
    fn spend(self, amount: usize) -> Result<Self, Error> {
        self.0.set(
            self.0
                .get()
                .checked_sub(amount)
                .ok_or_else(|| <Error as ser::Error>::custom("too large"))?,
        );
        Ok(self)
    }

    fn parts(self, variant: Option<&'static str>) -> Result<Parts<'a>, Error> {
        Ok(Parts {
            encoder: self,
            variant,
            keys: Vec::new(),
            values: Vec::new(),
        })
    }
}

type Encoded = Result<Value, Error>;

macro_rules! integers {
    ($($method:ident $type:ty),*) => {$(
        fn $method(self, value: $type) -> Encoded {
            Ok(Value::Integer(value.into()))
        }
    )*};
}

macro_rules! floats {
    ($($method:ident $type:ty),*) => {$(
        fn $method(self, value: $type) -> Encoded {
            Ok(match value {
                _ if value.is_finite() => Value::Float(value.into()),
                _ if value.is_nan() && value.to_bits() != <$type>::NAN.to_bits() => format!("NaN:{:x}", value.to_bits()).into(),
                _ => value.to_string().into(),
            })
        }
    )*};
}

impl<'a> Serializer for Encoder<'a> {
    type Ok = Value;
    type Error = Error;
    type SerializeSeq = Parts<'a>;
    type SerializeTuple = Parts<'a>;
    type SerializeTupleStruct = Parts<'a>;
    type SerializeTupleVariant = Parts<'a>;
    type SerializeMap = Parts<'a>;
    type SerializeStruct = Parts<'a>;
    type SerializeStructVariant = Parts<'a>;

    integers!(serialize_i8 i8, serialize_i16 i16, serialize_i32 i32, serialize_i64 i64);
    integers!(serialize_u8 u8, serialize_u16 u16, serialize_u32 u32, serialize_u64 u64);
    floats!(serialize_f32 f32, serialize_f64 f64);

    fn serialize_bool(self, value: bool) -> Encoded {
        Ok(value.into())
    }

    fn serialize_char(self, value: char) -> Encoded {
        Ok(value.to_string().into())
    }

    fn serialize_str(self, value: &str) -> Encoded {
        self.spend(value.len()).map(|_| value.into())
    }

    fn serialize_bytes(self, value: &[u8]) -> Encoded {
        self.spend(value.len())?;
        Ok(value.iter().map(|&byte| u64::from(byte).into()).collect())
    }

    fn serialize_i128(self, value: i128) -> Encoded {
        Ok(i64::try_from(value).map_or_else(|_| value.to_string().into(), Value::from))
    }

    fn serialize_u128(self, value: u128) -> Encoded {
        Ok(u64::try_from(value).map_or_else(|_| value.to_string().into(), Value::from))
    }

    fn serialize_none(self) -> Encoded {
        Ok(Value::Null)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Encoded {
        let value = value.serialize(self)?;
        Ok(if value.is_null() || value.get("Some").is_some() {
            Value::object([("Some", value)])
        } else {
            value
        })
    }

    fn serialize_unit(self) -> Encoded {
        Ok(Value::Null)
    }

    fn serialize_unit_struct(self, _: &'static str) -> Encoded {
        Ok(Value::Null)
    }

    fn serialize_unit_variant(self, _: &'static str, _: u32, variant: &'static str) -> Encoded {
        Ok(variant.into())
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        value: &T,
    ) -> Encoded {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        value: &T,
    ) -> Encoded {
        Ok(Value::object([(variant, value.serialize(self)?)]))
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Parts<'a>, Error> {
        self.parts(None)
    }

    fn collect_seq<I: IntoIterator<Item: Serialize>>(self, items: I) -> Encoded {
        let mut parts = self.parts(None)?;
        items.into_iter().try_for_each(|item| parts.push(&item))?;
        let list = parts.finish(false)?;
        // Only its name tells a set from a list.
        let name = std::any::type_name::<I>().split('<').next();
        let is_set = name.is_some_and(|name| name.ends_with("HashSet"));
        Ok(if is_set { in_order(list) } else { list })
    }

    fn collect_map<K: Serialize, V: Serialize, I: IntoIterator<Item = (K, V)>>(
        self,
        entries: I,
    ) -> Encoded {
        let mut parts = self.parts(None)?;
        for (key, value) in entries {
            ser::SerializeMap::serialize_entry(&mut parts, &key, &value)?;
        }
        let map = ser::SerializeMap::end(parts)?;
        let name = std::any::type_name::<I>().split('<').next();
        let is_hashed = name.is_some_and(|name| name.ends_with("HashMap"));
        Ok(if is_hashed { in_order(map) } else { map })
    }

    fn serialize_tuple(self, _: usize) -> Result<Parts<'a>, Error> {
        self.parts(None)
    }

    fn serialize_tuple_struct(self, _: &'static str, _: usize) -> Result<Parts<'a>, Error> {
        self.parts(None)
    }

    fn serialize_tuple_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<Parts<'a>, Error> {
        self.parts(Some(variant))
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Parts<'a>, Error> {
        self.parts(None)
    }

    fn serialize_struct(self, _: &'static str, _: usize) -> Result<Parts<'a>, Error> {
        self.parts(None)
    }

    fn serialize_struct_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<Parts<'a>, Error> {
        self.parts(Some(variant))
    }
}

/// Sorts the entries of a hash table, so that equal tables have one text.
fn in_order(table: Value) -> Value {
    let Value::Array(entries) = table else {
        return table;
    };
    let keyed = Vec::from_iter(entries.into_iter().map(|entry| (entry.to_string(), entry)));
    let sorted = crate::sorting::sorted(keyed, |a, b| a.0.cmp(&b.0));
    sorted.into_iter().map(|(_, entry)| entry).collect()
}

pub(super) struct Parts<'a> {
    encoder: Encoder<'a>,
    variant: Option<&'static str>,
    keys: Vec<Value>,
    values: Vec<Value>,
}

impl Parts<'_> {
    fn push<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Error> {
        self.values.push(value.serialize(self.encoder.spend(1)?)?);
        Ok(())
    }

    fn finish(self, named: bool) -> Encoded {
        let names = self.keys.iter().map(|key| key.as_str().unwrap_or_default());
        let value = if named {
            Value::object(names.zip(self.values))
        } else {
            Value::Array(self.values)
        };
        Ok(match self.variant {
            Some(variant) => Value::object([(variant, value)]),
            None => value,
        })
    }
}

macro_rules! compounds {
    ($($compound:ident $method:ident ($($key:ident)?) $named:literal),*) => {$(
        impl ser::$compound for Parts<'_> {
            type Ok = Value;
            type Error = Error;

            fn $method<T: Serialize + ?Sized>(&mut self, $($key: &'static str,)? value: &T) -> Result<(), Error> {
                $(self.keys.push($key.into());)?
                self.push(value)
            }

            fn end(self) -> Encoded {
                self.finish($named)
            }
        }
    )*};
}

compounds! {
    SerializeSeq serialize_element () false, SerializeTuple serialize_element () false,
    SerializeTupleStruct serialize_field () false, SerializeTupleVariant serialize_field () false,
    SerializeStruct serialize_field (key) true, SerializeStructVariant serialize_field (key) true
}

impl ser::SerializeMap for Parts<'_> {
    type Ok = Value;
    type Error = Error;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<(), Error> {
        self.keys.push(key.serialize(self.encoder.spend(1)?)?);
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Error> {
        self.push(value)
    }

    fn end(self) -> Encoded {
        if self.keys.iter().all(|key| key.as_str().is_some()) {
            return self.finish(true);
        }
        Ok(self
            .keys
            .into_iter()
            .zip(self.values)
            .map(|(key, value)| Value::Array(vec![key, value]))
            .collect())
    }
}
