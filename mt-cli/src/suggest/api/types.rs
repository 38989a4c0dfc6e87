//! Types, as far as relations care about them.

use std::fmt::{self, Display};

use crate::suggest::expr::tokens;

const IMPLEMENTORS: [&str; 6] = ["String", "i32", "u32", "f64", "Vec<u8>", "u8"];

#[derive(Clone, Debug, PartialEq)]
pub enum Ty {
    Primitive(String),
    /// `str`, `String` and the like. A shared reference counts as what it points to.
    Text,
    List(Box<Ty>),
    Option(Box<Ty>),
    Result(Box<Ty>),
    Tuple(Vec<Ty>),
    Range(Box<Ty>),
    /// Another standard type that has a generator, as it is written.
    Standard(String),
    /// A type of the crate, by its public path.
    Own(String, Vec<Ty>),
    Mutable(Box<Ty>),
    Iterator,
    /// One with so many parameters. It is given one that ignores them, and returns an input.
    Closure(usize, Box<Ty>),
    /// Nothing can be made of it. The text says what it is.
    Unknown(String),
}

impl Ty {
    pub fn of(primitive: &str) -> Self {
        Self::Primitive(primitive.into())
    }

    pub fn is(&self, primitive: &str) -> bool {
        matches!(self, Self::Primitive(name) if name == primitive)
    }

    pub fn is_float(&self) -> bool {
        self.is("f32") || self.is("f64")
    }

    pub fn is_integer(&self) -> bool {
        matches!(self, Self::Primitive(name) if name.starts_with(['i', 'u']))
    }

    pub fn is_number(&self) -> bool {
        self.is_integer() || self.is_float()
    }

    pub fn is_signed(&self) -> bool {
        matches!(self, Self::Primitive(name) if name.starts_with(['i', 'f']))
    }

    pub fn is_sequence(&self) -> bool {
        matches!(self, Self::Text | Self::List(_))
    }

    pub fn is_unit(&self) -> bool {
        *self == Self::Tuple(Vec::new())
    }

    pub fn is_fallible(&self) -> bool {
        matches!(self, Self::Option(_) | Self::Result(_))
    }

    /// What a `&mut` points to, or the type itself.
    pub fn owned(&self) -> &Self {
        match self {
            Self::Mutable(inner) => inner,
            other => other,
        }
    }

    /// What a `?` gives, or the type itself.
    pub fn answer(&self) -> &Self {
        match self {
            Self::Option(inner) | Self::Result(inner) => inner,
            other => other,
        }
    }

    /// Of the types that implement a trait, the one of the lowest rank is tried.
    pub(super) fn rank_as_implementor(&self) -> usize {
        let name = self.to_string();
        let known = IMPLEMENTORS.iter().position(|known| *known == name);
        known.unwrap_or(IMPLEMENTORS.len())
    }

    /// As the start of a path, such as `Cache::<u8, u8>`.
    pub fn as_path(&self) -> String {
        match self {
            Self::Own(..) => self.to_string().replacen('<', "::<", 1),
            other => format!("<{other}>"),
        }
    }
}

pub(super) fn listed(types: &[Ty]) -> String {
    Vec::from_iter(types.iter().map(Ty::to_string)).join(", ")
}

impl Display for Ty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Primitive(name) | Self::Standard(name) | Self::Unknown(name) => f.write_str(name),
            Self::Text => f.write_str("String"),
            Self::List(item) => write!(f, "Vec<{item}>"),
            Self::Option(inner) => write!(f, "Option<{inner}>"),
            Self::Result(inner) => write!(f, "Result<{inner}, _>"),
            Self::Tuple(parts) => write!(
                f,
                "({}{})",
                listed(parts),
                if parts.len() == 1 { "," } else { "" }
            ),
            Self::Range(end) => write!(f, "std::ops::Range<{end}>"),
            Self::Own(path, arguments) if arguments.is_empty() => f.write_str(path),
            Self::Own(path, arguments) => write!(f, "{path}<{}>", listed(arguments)),
            Self::Mutable(inner) => write!(f, "&mut {inner}"),
            Self::Iterator => f.write_str("an iterator"),
            Self::Closure(..) => f.write_str("a closure"),
        }
    }
}

impl quote::ToTokens for Ty {
    fn to_tokens(&self, code: &mut proc_macro2::TokenStream) {
        code.extend(tokens(&self.to_string()));
    }
}
