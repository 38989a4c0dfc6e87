//! Queries as typed trees.

use super::{Type, Value};
use crate::rewrite::Rewrite;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Column {
    /// The alias of its source: 0 for `a`, and so on.
    pub alias: u8,
    pub name: &'static str,
    pub ty: Type,
    /// Its table and its place there, unless it is derived.
    pub origin: Option<(u8, u8)>,
}

/// Operators and functions go by their SQL.
#[derive(Clone, Debug)]
pub(super) enum Expr {
    Literal(Value, Type),
    Column(Column),
    Prefix(&'static str, Box<Expr>),
    Postfix(Box<Expr>, &'static str),
    Binary(Box<Expr>, &'static str, Box<Expr>),
    Between(Box<Expr>, &'static str, Box<[Expr; 2]>),
    In(Box<Expr>, &'static str, Vec<Expr>),
    InQuery(Box<Expr>, &'static str, Box<Query>),
    Exists(Box<Query>),
    Scalar(Box<Query>),
    Case(Option<Box<Expr>>, Vec<(Expr, Expr)>, Option<Box<Expr>>),
    Cast(Box<Expr>, Type),
    Call(&'static str, Vec<Expr>),
    /// With `DISTINCT` if the flag is set. No argument is `*`.
    Aggregate(&'static str, bool, Option<Box<Expr>>),
    /// An expression that reads nothing from around it, and so has one value.
    Closed(Box<Expr>),
}

impl Expr {
    pub fn ty(&self) -> Type {
        match self {
            Self::Literal(_, ty) | Self::Cast(_, ty) | Self::Column(Column { ty, .. }) => *ty,
            Self::Binary(a, "+" | "-" | "*" | "/" | "%" | "||", b) => match a.ty() {
                Type::Integer => b.ty(),
                ty => ty,
            },
            Self::Call("LENGTH", _) | Self::Aggregate("COUNT", ..) => Type::Integer,
            Self::Prefix("-", inner) | Self::Aggregate(.., Some(inner)) | Self::Closed(inner) => {
                inner.ty()
            }
            Self::Call(_, arguments) => arguments[0].ty(),
            Self::Case(_, branches, _) => branches[0].1.ty(),
            Self::Scalar(query) => query.columns[0].ty(),
            _ => Type::Boolean,
        }
    }

    pub fn is_subquery(&self) -> bool {
        match self {
            Self::Closed(inner) => inner.is_subquery(),
            other => matches!(other, Self::Scalar(_)),
        }
    }

    pub fn to(self, operator: &'static str, other: Self) -> Self {
        Self::Binary(self.into(), operator, other.into())
    }

    pub fn not(self) -> Self {
        Self::Prefix("NOT", self.into())
    }

    pub fn is_null(&self) -> Self {
        Self::Postfix(self.clone().into(), "IS NULL")
    }

    pub fn integer(number: i64) -> Self {
        Self::Literal(Value::Integer(number), Type::Integer)
    }

    pub fn truth(truth: bool) -> Self {
        Self::Literal(Value::Boolean(truth), Type::Boolean)
    }

    pub fn when(self, then: Self, otherwise: Option<Self>) -> Self {
        Self::Case(None, vec![(self, then)], otherwise.map(Box::new))
    }

    pub fn count(argument: Option<Self>) -> Self {
        Self::Aggregate("COUNT", false, argument.map(Box::new))
    }
}

#[derive(Clone, Debug)]
pub(super) enum Source {
    Table(u8),
    /// `(SELECT * FROM table)`
    WholeTable(u8),
    Derived(Box<Query>),
}

/// A source, and how it joins those before it. The first one's `kind` is not written.
#[derive(Clone, Debug)]
pub(super) struct Join {
    pub kind: &'static str,
    pub source: Source,
    pub alias: u8,
    pub on: Option<Expr>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Query {
    pub is_distinct: bool,
    pub columns: Vec<Expr>,
    pub from: Vec<Join>,
    pub filter: Option<Expr>,
    pub keys: Vec<Column>,
    pub having: Option<Expr>,
    pub compound: Option<(&'static str, Box<Query>)>,
    /// For every column, whether it descends. Only equal rows tie, so a limit has one answer.
    pub order: Vec<bool>,
    /// The limit and the offset.
    pub limit: Option<(usize, usize)>,
}

/// Adds a condition to a `WHERE` or a `HAVING`.
pub(super) fn restrict(clause: &mut Option<Expr>, condition: Expr) {
    *clause = Some(match clause.take() {
        Some(earlier) => earlier.to("AND", condition),
        None => condition,
    });
}

// By hand, as derived code names the facade, which depends on this crate.
impl Rewrite for Expr {
    fn children(&mut self, visit: &mut dyn FnMut(&mut dyn Rewrite)) {
        let mut all =
            |parts: &mut [&mut dyn Rewrite]| parts.iter_mut().for_each(|part| visit(*part));
        match self {
            Self::Literal(..) | Self::Column(_) => {}
            Self::Prefix(_, a) | Self::Postfix(a, _) | Self::Cast(a, _) | Self::Closed(a) => {
                all(&mut [&mut **a])
            }
            Self::Binary(a, _, b) => all(&mut [&mut **a, &mut **b]),
            Self::Between(a, _, ends) => all(&mut [a, ends]),
            Self::In(a, _, list) => all(&mut [a, list]),
            Self::InQuery(a, _, query) => all(&mut [a, query]),
            Self::Exists(query) | Self::Scalar(query) => all(&mut [query]),
            Self::Case(a, branches, otherwise) => all(&mut [a, branches, otherwise]),
            Self::Call(_, arguments) => all(&mut [arguments]),
            Self::Aggregate(.., argument) => all(&mut [argument]),
        }
    }
}

impl Rewrite for Query {
    fn children(&mut self, visit: &mut dyn FnMut(&mut dyn Rewrite)) {
        visit(&mut self.columns);
        for join in &mut self.from {
            if let Source::Derived(query) = &mut join.source {
                visit(query);
            }
            visit(&mut join.on);
        }
        visit(&mut self.filter);
        visit(&mut self.having);
        visit(&mut self.compound);
    }
}
