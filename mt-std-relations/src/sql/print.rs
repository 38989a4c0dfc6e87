//! Trees as SQL, with the features and the columns that each statement uses.

use std::fmt::Write;

use super::dialect::Features;
use super::schema::{TABLES, Usage};
use super::script::Statement;
use super::syntax::{Column, Expr, Join, Query, Source};
use super::{Dialect, Feature, Type, Value};

/// The names of a query's columns.
pub(super) const OUTPUTS: [&str; 3] = ["x", "y", "z"];

fn feature_of(word: &str) -> Option<Feature> {
    Some(match word {
        "+" | "-" | "*" | "/" | "%" | "ABS" | "SUM" => Feature::Arithmetic,
        "||" => Feature::Text,
        "LIKE" | "NOT LIKE" => Feature::Like,
        "IS TRUE" | "IS FALSE" | "IS NOT TRUE" | "IS NOT FALSE" => Feature::IsTrue,
        "IS DISTINCT FROM" | "IS NOT DISTINCT FROM" => Feature::IsDistinctFrom,
        "JOIN" => Feature::InnerJoin,
        "CROSS JOIN" => Feature::CrossJoin,
        "LEFT JOIN" => Feature::LeftJoin,
        "RIGHT JOIN" => Feature::RightJoin,
        "FULL JOIN" => Feature::FullJoin,
        "UNION" | "UNION ALL" => Feature::Union,
        "INTERSECT" => Feature::Intersect,
        "EXCEPT" => Feature::Except,
        _ => return None,
    })
}

pub(super) struct Printer {
    dialect: Dialect,
    text: String,
    features: Features,
    /// The first alias of the query being written. Earlier ones are correlated.
    first_alias: u8,
    /// What all statements so far have read.
    pub usage: Usage,
    /// If present, each closed expression is written as `?`, and the query for its value goes here.
    pub probes: Option<Vec<Statement>>,
}

impl Printer {
    pub fn new(dialect: Dialect) -> Self {
        Self {
            dialect,
            text: String::new(),
            features: Features::default(),
            first_alias: 0,
            usage: Usage::default(),
            probes: None,
        }
    }

    pub fn statement(&mut self, query: &Query) -> Statement {
        self.text.reserve(512);
        self.query(query, false);
        Statement {
            text: std::mem::take(&mut self.text),
            features: std::mem::take(&mut self.features),
        }
    }

    fn put(&mut self, text: &str) -> &mut Self {
        self.text.push_str(text);
        self
    }

    fn uses(&mut self, feature: impl Into<Option<Feature>>) -> &mut Self {
        if let Some(feature) = feature.into() {
            self.features.add(feature);
        }
        self
    }

    fn infix(&mut self, word: &str) -> &mut Self {
        self.uses(feature_of(word)).put(" ").put(word).put(" ")
    }

    fn list<T>(
        &mut self,
        items: &[T],
        mut write: impl for<'p> FnMut(&'p mut Self, usize, &T) -> &'p mut Self,
    ) -> &mut Self {
        for (position, item) in items.iter().enumerate() {
            write(
                self.put(if position > 0 { ", " } else { "" }),
                position,
                item,
            );
        }
        self
    }

    fn alias(&mut self, alias: u8) -> &mut Self {
        self.text.push(char::from(b'a' + alias));
        self
    }

    fn column(&mut self, column: &Column) -> &mut Self {
        if let Some((table, place)) = column.origin {
            self.usage.add(table, Some(place));
        }
        self.uses((column.alias < self.first_alias).then_some(Feature::Correlation));
        self.uses(column.ty.feature());
        self.alias(column.alias).put(".").put(column.name)
    }

    fn cast_if(
        &mut self,
        is_cast: bool,
        ty: Type,
        write: impl FnOnce(&mut Self) -> &mut Self,
    ) -> &mut Self {
        if !is_cast {
            return write(self);
        }
        let name = self.dialect.name_of(ty);
        write(self.put("CAST(")).put(" AS ").put(name).put(")")
    }

    fn literal(&mut self, value: &Value, ty: Type) -> &mut Self {
        let is_cast = self.dialect.casts_literals && matches!(value, Value::Null | Value::Real(_));
        self.uses(ty.feature().filter(|_| ty != Type::Boolean));
        self.cast_if(is_cast, ty, |printer| {
            let _ = write!(printer.text, "{value}");
            printer
        })
    }

    fn closed(&mut self, inner: &Expr) -> &mut Self {
        let Some(mut probes) = self.probes.take() else {
            return self.operand(inner);
        };
        probes.push(Self::new(self.dialect).statement(&Query {
            columns: vec![inner.clone()],
            ..Query::default()
        }));
        self.probes = Some(probes);
        self.cast_if(self.dialect.casts_literals, inner.ty(), |printer| {
            printer.put("?")
        })
    }

    /// In brackets unless it is an atom, as engines differ in precedence.
    fn operand(&mut self, expr: &Expr) -> &mut Self {
        use Expr::*;
        match expr {
            Literal(Value::Integer(..0), _) => self.put("(").expr(expr).put(")"),
            Literal(Value::Real(real), _) if *real < 0.0 => self.put("(").expr(expr).put(")"),
            Literal(..) | Column(_) | Scalar(_) | Cast(..) | Call(..) | Aggregate(..)
            | Closed(_) => self.expr(expr),
            _ => self.put("(").expr(expr).put(")"),
        }
    }

    fn subquery(&mut self, query: &Query) -> &mut Self {
        self.uses(Feature::Subquery)
            .put("(")
            .query(query, false)
            .put(")")
    }

    fn expr(&mut self, expr: &Expr) -> &mut Self {
        match expr {
            Expr::Literal(value, ty) => self.literal(value, *ty),
            Expr::Column(column) => self.column(column),
            Expr::Prefix(word, a) => self.uses(feature_of(word)).put(word).put(" ").operand(a),
            Expr::Postfix(a, word) => self.operand(a).uses(feature_of(word)).put(" ").put(word),
            Expr::Binary(a, word, b) => {
                if !matches!(*word, "AND" | "OR") {
                    self.uses(match (a.ty(), b.ty()) {
                        (a, b) if a == b => None,
                        (a, b) if a.is_number() && b.is_number() => Some(Feature::MixedNumbers),
                        _ => Some(Feature::Coercion),
                    });
                }
                self.operand(a).infix(word).operand(b)
            }
            Expr::Between(a, word, ends) => {
                self.uses(Feature::Between).operand(a).infix(word);
                self.operand(&ends[0]).put(" AND ").operand(&ends[1])
            }
            Expr::In(a, word, items) => {
                self.uses(Feature::In).operand(a).infix(word).put("(");
                // Engines read `IN ((SELECT …))` as a test against all rows, and not as a list.
                if let [only] = &items[..]
                    && only.is_subquery()
                {
                    self.expr(only).put(", ");
                }
                self.list(items, |printer, _, item| printer.expr(item))
                    .put(")")
            }
            Expr::InQuery(a, word, query) => self.operand(a).infix(word).subquery(query),
            Expr::Exists(query) => self.put("EXISTS ").subquery(query),
            Expr::Scalar(query) => self.subquery(query),
            Expr::Case(subject, branches, otherwise) => {
                self.uses(Feature::Case)
                    .put("CASE")
                    .clause(" ", subject.as_deref());
                for (when, then) in branches {
                    self.put(" WHEN ").expr(when).put(" THEN ").expr(then);
                }
                self.clause(" ELSE ", otherwise.as_deref()).put(" END")
            }
            Expr::Cast(a, ty) => {
                self.uses(Feature::Cast).uses(ty.feature());
                self.cast_if(true, *ty, |printer| printer.expr(a))
            }
            Expr::Call(name, arguments) => {
                self.uses(Feature::Function)
                    .uses(feature_of(name))
                    .put(name)
                    .put("(");
                self.list(arguments, |printer, _, item| printer.expr(item))
                    .put(")")
            }
            Expr::Aggregate(name, is_distinct, argument) => {
                let is_cast = self.dialect.casts_literals && *name == "SUM";
                self.cast_if(is_cast, expr.ty(), |printer| {
                    printer
                        .uses(Feature::Aggregate)
                        .uses(feature_of(name))
                        .put(name)
                        .put("(");
                    match argument {
                        Some(argument) => printer.distinct(*is_distinct).expr(argument).put(")"),
                        None => printer.put("*)"),
                    }
                })
            }
            Expr::Closed(inner) => self.closed(inner),
        }
    }

    fn distinct(&mut self, is_distinct: bool) -> &mut Self {
        if is_distinct {
            self.uses(Feature::Distinct).put("DISTINCT ");
        }
        self
    }

    fn clause(&mut self, keyword: &str, expr: Option<&Expr>) -> &mut Self {
        match expr {
            Some(expr) => self.put(keyword).expr(expr),
            None => self,
        }
    }

    fn join(&mut self, join: &Join) {
        if let Source::Table(table) | Source::WholeTable(table) = join.source {
            self.usage.add(table, None);
        }
        match &join.source {
            Source::Table(table) => self.put(TABLES[usize::from(*table)]),
            Source::WholeTable(table) => {
                self.uses(Feature::DerivedTable).put("(SELECT * FROM ");
                self.put(TABLES[usize::from(*table)]).put(")")
            }
            Source::Derived(query) => self
                .uses(Feature::DerivedTable)
                .put("(")
                .query(query, true)
                .put(")"),
        };
        self.put(" AS ")
            .alias(join.alias)
            .clause(" ON ", join.on.as_ref());
    }

    fn query(&mut self, query: &Query, names_columns: bool) -> &mut Self {
        let first = query.from.iter().map(|join| join.alias).min();
        let outer = std::mem::replace(&mut self.first_alias, first.unwrap_or(u8::MAX));
        self.put("SELECT ").distinct(query.is_distinct);
        self.list(&query.columns, |printer, position, column| {
            printer.expr(column);
            if names_columns || !query.order.is_empty() {
                printer.put(" AS ").put(OUTPUTS[position]);
            }
            printer
        });
        for (position, join) in query.from.iter().enumerate() {
            self.infix(if position == 0 { "FROM" } else { join.kind })
                .join(join);
        }
        self.clause(" WHERE ", query.filter.as_ref());
        if !query.keys.is_empty() {
            self.uses(Feature::GroupBy).put(" GROUP BY ");
            self.list(&query.keys, |printer, _, key| printer.column(key));
        }
        self.clause(" HAVING ", query.having.as_ref());
        if let Some((word, other)) = &query.compound {
            self.infix(word).query(other, false);
        }
        if !query.order.is_empty() {
            self.uses(Feature::OrderBy).put(" ORDER BY ");
            self.list(&query.order, |printer, position, descends| {
                printer
                    .put(OUTPUTS[position])
                    .put(if *descends { " DESC" } else { "" })
            });
        }
        if let Some((limit, offset)) = query.limit {
            let _ = write!(self.uses(Feature::Limit).text, " LIMIT {limit}");
            if offset > 0 {
                let _ = write!(self.text, " OFFSET {offset}");
            }
        }
        self.first_alias = outer;
        self
    }
}
