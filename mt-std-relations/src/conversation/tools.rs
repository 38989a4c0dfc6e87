//! A tool that a system may call, and one call of it.

use std::fmt::{self, Debug};

use mt_core::codec::{self, Value};

/// A function that a system may ask to have called.
///
/// ```
/// use metamorphic::conversation::Tool;
///
/// let refund = Tool::new("refund_order", "Pays an order back.", &["order"]);
/// assert!(refund.parameters.contains(r#""required":["order"]"#));
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Tool {
    /// What calls name it by.
    pub name: String,
    /// What it does, for the model to read.
    pub description: String,
    /// The JSON Schema of its arguments.
    pub parameters: String,
}

impl Tool {
    /// A tool whose parameters are all required strings.
    #[inline]
    pub fn new(name: &str, description: &str, parameters: &[&str]) -> Self {
        let string = || Value::object([("type", "string".into())]);
        let schema = Value::object([
            ("type", "object".into()),
            (
                "properties",
                Value::object(parameters.iter().map(|name| (*name, string()))),
            ),
            (
                "required",
                parameters.iter().map(|name| Value::from(*name)).collect(),
            ),
        ]);
        Self::with_schema(name, description, schema)
    }

    /// A tool whose arguments have this JSON Schema.
    pub fn with_schema(name: &str, description: &str, schema: impl ToString) -> Self {
        Self {
            name: name.into(),
            description: description.into(),
            parameters: schema.to_string(),
        }
    }
}

/// Only its name, so that a report shows the order of a list.
impl Debug for Tool {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}

/// A call that a system chose. It has no id, so two runs that make the same call are equal.
///
/// ```
/// use metamorphic::conversation::ToolCall;
///
/// assert_eq!(ToolCall::new("f", r#"{"a": 1, "b": 2}"#), ToolCall::new("f", r#"{"b":2,"a":1}"#));
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct ToolCall {
    /// The tool's name.
    pub name: String,
    /// JSON, with its keys in order.
    pub arguments: String,
}

impl ToolCall {
    /// Arguments that are not JSON stay as they are.
    pub fn new(name: &str, arguments: impl ToString) -> Self {
        let arguments = arguments.to_string();
        Self {
            name: name.into(),
            arguments: codec::parse(&arguments).map_or(arguments, |json| json.to_string()),
        }
    }
}

impl Debug for ToolCall {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}({})", self.name, self.arguments)
    }
}
