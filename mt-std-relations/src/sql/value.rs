//! What a query gives, and when two results are the same.

use std::cmp::Ordering;
use std::fmt;

/// One field of a row. `Display` gives its SQL literal.
///
/// In results, numbers are compared by their value, so `1`, `1.0` and `TRUE` are the same.
///
/// ```
/// assert_eq!(metamorphic::sql::Value::Text("it's".into()).to_string(), "'it''s'");
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Value {
    Null,
    Boolean(bool),
    Integer(i64),
    Real(f64),
    Text(String),
    Blob(Vec<u8>),
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Null => f.write_str("NULL"),
            Self::Boolean(truth) => f.write_str(if *truth { "TRUE" } else { "FALSE" }),
            Self::Integer(number) => write!(f, "{number}"),
            Self::Real(number) => write!(f, "{number:?}"),
            Self::Text(text) => write!(f, "'{}'", text.replace('\'', "''")),
            Self::Blob(bytes) => {
                f.write_str("X'")?;
                bytes.iter().try_for_each(|byte| write!(f, "{byte:02X}"))?;
                f.write_str("'")
            }
        }
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Key<'a> {
    Null,
    Whole(i128),
    Bits(u64),
    Text(&'a str),
    Blob(&'a [u8]),
}

fn key(value: &Value) -> Key<'_> {
    match value {
        Value::Null => Key::Null,
        Value::Boolean(truth) => Key::Whole(i128::from(*truth)),
        Value::Integer(number) => Key::Whole(i128::from(*number)),
        Value::Real(number) if number.fract() == 0.0 && number.abs() < 1e30 => {
            Key::Whole(*number as i128)
        }
        Value::Real(number) => Key::Bits(number.to_bits()),
        Value::Text(text) => Key::Text(text),
        Value::Blob(bytes) => Key::Blob(bytes),
    }
}

pub(super) type Rows = Vec<Vec<Value>>;

fn order(a: &[Value], b: &[Value]) -> Ordering {
    a.iter().map(key).cmp(b.iter().map(key))
}

/// What of a result the query decides.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Compared {
    List,
    Multiset,
    Set,
}

impl Compared {
    pub(super) fn agree<'a>(
        self,
        source: &'a Rows,
        follow_ups: impl Iterator<Item = &'a Rows> + Clone,
    ) -> bool {
        if source.iter().eq(follow_ups.clone().flatten()) {
            return true;
        }
        let mut sides = [Vec::from_iter(source), Vec::from_iter(follow_ups.flatten())];
        if self != Self::List {
            for rows in &mut sides {
                rows.sort_unstable_by(|a, b| order(a, b));
            }
        }
        let [left, mut right] = sides;
        // Only parts that are put together may repeat a row.
        if self == Self::Set {
            right.dedup_by(|a, b| order(a, b).is_eq());
        }
        left.len() == right.len() && left.iter().zip(right).all(|(a, b)| order(a, b).is_eq())
    }
}
