//! Messages between a test and its child process, one JSON value each. Both ends are the same
//! binary, so the form is free to change.

use serde_json::{Value, json};

use super::executor::{Reply, Request};
use crate::case::choice::{Choice, Float, Int, Role};
use crate::case::evidence::{Evidence, Extent, Label, Sign, SignKind};
use crate::case::trial::{Blame, Detail, Ending, Line, Notes, Part, Pinned, Plan, Stored, Trial};

pub(super) trait Wire: Sized {
    fn encode(&self) -> Value;
    fn decode(value: &Value) -> Option<Self>;
}

macro_rules! as_text {
    ($($type:ty),*) => {$(
        impl Wire for $type {
            fn encode(&self) -> Value {
                self.to_string().into()
            }

            fn decode(value: &Value) -> Option<Self> {
                value.as_str()?.parse().ok()
            }
        }
    )*};
}

as_text!(bool, u64, usize, i128, f64, String);

impl<T: Wire> Wire for Vec<T> {
    fn encode(&self) -> Value {
        self.iter().map(T::encode).collect()
    }

    fn decode(value: &Value) -> Option<Self> {
        value.as_array()?.iter().map(T::decode).collect()
    }
}

impl<T: Wire> Wire for Option<T> {
    fn encode(&self) -> Value {
        self.as_ref().map_or(Value::Null, T::encode)
    }

    fn decode(value: &Value) -> Option<Self> {
        if value.is_null() { Some(None) } else { T::decode(value).map(Some) }
    }
}

impl<T: Wire> Wire for Box<T> {
    fn encode(&self) -> Value {
        T::encode(self)
    }

    fn decode(value: &Value) -> Option<Self> {
        T::decode(value).map(Self::new)
    }
}

impl Wire for (String, u64) {
    fn encode(&self) -> Value {
        json!([self.0, self.1])
    }

    fn decode(value: &Value) -> Option<Self> {
        Some((value[0].as_str()?.into(), value[1].as_u64()?))
    }
}

/// Each form is written once, and serves both as the pattern and as the constructor.
macro_rules! forms {
    ($($type:ty: $([$($form:tt)*] $($field:ident)*),*;)*) => {$(
        impl Wire for $type {
            fn encode(&self) -> Value {
                match self {
                    $($($form)* => Value::Array(vec![stringify!($($form)*).into(), $($field.encode()),*]),)*
                }
            }

            fn decode(value: &Value) -> Option<Self> {
                let mut parts = value.as_array()?.iter();
                let tag = parts.next()?;
                $(if tag == stringify!($($form)*) {
                    $(let $field = Wire::decode(parts.next()?)?;)*
                    return Some($($form)*);
                })*
                None
            }
        }
    )*};
}

forms! {
    Role: [Self::Number], [Self::Letter], [Self::Count], [Self::Index], [Self::Rank];
    Choice: [Self::Int(Int { value, low, high, role })] value low high role,
        [Self::Float(Float { value, low, high, single })] value low high single,
        [Self::List { items, min }] items min,
        [Self::Group { items, label }] items label,
        [Self::Opaque { seed, steps, open }] seed steps open;
    Plan: [Self::Fresh { seed, index }] seed index, [Self::Replay { record, redraw }] record redraw, [Self::Pinned(pin)] pin;
    Pinned: [Self { inputs, draws, drawn }] inputs draws drawn;
    Stored: [Self { name, json, choices }] name json choices;
    Detail: [Self::Ending], [Self::Record], [Self::Values];
    Blame: [Self::Function], [Self::Generator], [Self::Comparator];
    Ending: [Self::Held], [Self::TimedOut], [Self::OutOfCalls],
        [Self::Discarded { reason }] reason,
        [Self::Violated { explanation }] explanation,
        [Self::Panicked { blame, message, place }] blame message place,
        [Self::Errored { message }] message,
        [Self::Crashed { cause }] cause,
        [Self::Unusable { message }] message;
    Part: [Self::Input], [Self::Step], [Self::SourceOutput], [Self::FollowUpOutput];
    Line: [Self { name, value, part }] name value part;
    Notes: [Self { record, lines, sides, stored, drawn }] record lines sides stored drawn;
    SignKind: [Self::InputChanged], [Self::OutputVaried], [Self::SetHadElements], [Self::OutputBeyondTolerance];
    Sign: [Self { kind, subject, seen }] kind subject seen;
    Label: [Self { name, count, violated, required }] name count violated required;
    Evidence: [Self { signs, labels, calls, origins }] signs labels calls origins;
    Request: [Self { plan, detail, max_calls }] plan detail max_calls;
    Reply: [Self::Progress(notes)] notes,
        [Self::Done(Trial { ending, notes }, evidence, Extent { fixtures, sampled })] ending notes evidence fixtures sampled;
}
