//! Generates expressions of a given type, each of which has one value for a row.

use mt_core::generate::structure::subtree;

use super::choices::{below, list, maybe, one_in, pick, weighted};
use super::syntax::{Column, Expr};
use super::{Dialect, Feature, Type, Value};

/// What an expression may read.
#[derive(Clone, Copy)]
pub(super) struct Scope<'a> {
    pub dialect: Dialect,
    /// The columns of each source.
    pub sources: &'a [Vec<Column>],
    /// The same for the query around this one.
    pub outer: &'a [Vec<Column>],
    /// In a grouped query, what aggregates range over. `sources` is then its keys.
    pub grouped: Option<&'a [Vec<Column>]>,
    pub next_alias: u8,
    /// How many more levels an expression may have.
    pub depth: usize,
    /// Whether to make closed expressions.
    pub closes: bool,
}

type Form<'a> = fn(Scope<'a>, Type) -> Expr;

impl<'a> Scope<'a> {
    pub fn new(dialect: Dialect) -> Self {
        Self {
            dialect,
            sources: &[],
            outer: &[],
            grouped: None,
            next_alias: 0,
            depth: 3,
            closes: false,
        }
    }

    pub fn at_most(self, depth: usize) -> Self {
        Self {
            depth: self.depth.min(depth),
            ..self
        }
    }

    pub fn deeper(self) -> Self {
        self.at_most(self.depth.saturating_sub(1))
    }

    /// With no columns in sight.
    pub fn apart(self) -> Self {
        Self {
            sources: &[],
            outer: &[],
            grouped: None,
            ..self
        }
    }

    pub fn expr(self, ty: Type) -> Expr {
        let dialect = self.dialect;
        let nested = |is_fit: bool, weight| if is_fit && self.depth > 0 { weight } else { 0 };
        let of = |feature, is_fit, weight| dialect.weight(feature, nested(is_fit, weight));
        let is_test = ty == Type::Boolean;
        let is_value = dialect.has_type(ty);
        let aggregates = if self.grouped.is_some() && !is_test {
            30
        } else {
            0
        };
        let forms: [(usize, Form<'a>); 17] = [
            (if is_test { 3 } else { 16 }, Self::literal),
            (if is_test { 3 } else { 50 }, Self::column),
            (
                dialect.weight(Feature::Aggregate, aggregates),
                Self::aggregate,
            ),
            (nested(is_test, 30), Self::comparison),
            (nested(is_test, 8), Self::null_test),
            (nested(is_test, 20), Self::logic),
            (of(Feature::In, is_test, 6), Self::in_list),
            (of(Feature::Between, is_test, 4), Self::between),
            (
                of(Feature::Like, is_test && dialect.has(Feature::Text), 4),
                Self::like,
            ),
            (
                of(Feature::Arithmetic, ty.is_number(), 10),
                Self::arithmetic,
            ),
            (nested(ty == Type::Text, 6), Self::concatenation),
            (of(Feature::Cast, !is_test, 4), Self::cast),
            (
                of(Feature::Function, is_value, if is_test { 2 } else { 7 }),
                Self::call,
            ),
            (of(Feature::Case, is_value, 3), Self::case),
            (of(Feature::Subquery, is_test, 10), Self::subquery_test),
            (
                of(Feature::Subquery, is_value, if is_test { 1 } else { 4 }),
                Self::scalar,
            ),
            (if self.closes { 25 } else { 0 }, Self::closed),
        ];
        subtree(1 + ty as u64, || weighted(&forms)(self.deeper(), ty))
    }

    /// What stands where a truth value is wanted.
    pub fn condition(self) -> Expr {
        if self.dialect.has(Feature::Coercion) {
            return subtree(0, || {
                self.expr(if one_in(8) {
                    self.dialect.any_type()
                } else {
                    Type::Boolean
                })
            });
        }
        self.expr(Type::Boolean)
    }

    /// A type that can be compared with `ty`.
    pub fn comparable(self, ty: Type) -> Type {
        let mixed = self
            .dialect
            .weight(Feature::MixedNumbers, usize::from(ty.is_number()));
        let other = if ty == Type::Real {
            Type::Integer
        } else {
            Type::Real
        };
        let loose = self.dialect.weight(Feature::Coercion, 1);
        let chosen = weighted(&[
            (3, ty),
            (mixed, other),
            (loose, Type::Integer),
            (loose, Type::Text),
        ]);
        if self.dialect.has_type(chosen) {
            chosen
        } else {
            ty
        }
    }

    fn beside(self, ty: Type) -> Expr {
        self.expr(self.comparable(ty))
    }

    fn literal(self, ty: Type) -> Expr {
        Expr::Literal(self.dialect.any_value(ty), ty)
    }

    /// A column of one of `sources`, or a literal if that has none of the type.
    pub fn column_of(self, sources: &[Vec<Column>], ty: Type) -> Expr {
        let source = sources.get(below(sources.len().max(1)));
        let mut fitting = source
            .into_iter()
            .flatten()
            .filter(|column| column.ty == ty);
        match fitting.clone().count() {
            0 => self.literal(ty),
            count => Expr::Column(*fitting.nth(below(count)).expect("it was counted")),
        }
    }

    fn column(self, ty: Type) -> Expr {
        let is_outer = one_in(3) && !self.outer.is_empty();
        self.column_of(if is_outer { self.outer } else { self.sources }, ty)
    }

    /// Its argument reads no outer column, which would make it an aggregate of the outer query.
    pub fn aggregate(self, ty: Type) -> Expr {
        let rows = Self {
            sources: self.grouped.unwrap_or_default(),
            ..self.apart()
        }
        .at_most(1);
        let counts = usize::from(ty == Type::Integer);
        let sums = self
            .dialect
            .weight(Feature::Arithmetic, usize::from(ty.is_number()));
        let name = weighted(&[
            (1, "MIN"),
            (1, "MAX"),
            (sums, "SUM"),
            (counts, "COUNT"),
            (counts, "*"),
        ]);
        if name == "*" {
            return Expr::count(None);
        }
        let is_distinct = one_in(4) && self.dialect.has(Feature::Distinct);
        let counted = self.dialect.any_type();
        let argument = rows.expr(if name == "COUNT" { counted } else { ty });
        Expr::Aggregate(name, is_distinct, Some(argument.into()))
    }

    fn comparison(self, _: Type) -> Expr {
        let distinct = self.dialect.weight(Feature::IsDistinctFrom, 1);
        let operator = weighted(&[
            (6, "="),
            (2, "<"),
            (2, ">"),
            (2, "<>"),
            (2, "<="),
            (2, ">="),
            (distinct, "IS DISTINCT FROM"),
            (distinct, "IS NOT DISTINCT FROM"),
        ]);
        let ty = self.dialect.any_type();
        self.expr(ty).to(operator, self.beside(ty))
    }

    fn null_test(self, _: Type) -> Expr {
        let test = pick(&["IS NULL", "IS NOT NULL"]);
        Expr::Postfix(self.expr(self.dialect.any_type()).into(), test)
    }

    fn logic(self, _: Type) -> Expr {
        let truth = self.dialect.weight(Feature::IsTrue, 1);
        match weighted(&[
            (6, "NOT"),
            (8, "AND"),
            (8, "OR"),
            (truth, "IS TRUE"),
            (truth, "IS FALSE"),
            (truth, "IS NOT TRUE"),
            (truth, "IS NOT FALSE"),
        ]) {
            "NOT" => self.condition().not(),
            operator @ ("AND" | "OR") => self.condition().to(operator, self.condition()),
            test => Expr::Postfix(self.condition().into(), test),
        }
    }

    fn in_list(self, _: Type) -> Expr {
        let (word, ty) = (pick(&["IN", "NOT IN"]), self.dialect.any_type());
        let subject = self.expr(ty);
        Expr::In(
            subject.into(),
            word,
            list(&[1, 2, 2, 3], |_| self.at_most(1).beside(ty)),
        )
    }

    fn between(self, _: Type) -> Expr {
        let (word, ty) = (pick(&["BETWEEN", "NOT BETWEEN"]), self.dialect.any_type());
        Expr::Between(
            self.expr(ty).into(),
            word,
            [self.beside(ty), self.beside(ty)].into(),
        )
    }

    fn like(self, _: Type) -> Expr {
        let word = pick(&["LIKE", "NOT LIKE"]);
        self.expr(Type::Text).to(word, self.expr(Type::Text))
    }

    /// Reals are not divided, as their quotients are not exact.
    fn arithmetic(self, ty: Type) -> Expr {
        let divides = usize::from(ty == Type::Integer);
        let operator = weighted(&[
            (2, "minus"),
            (3, "+"),
            (2, "-"),
            (2, "*"),
            (divides, "/"),
            (divides, "%"),
        ]);
        let left = self.expr(ty);
        match operator {
            "minus" => Expr::Prefix("-", left.into()),
            "/" | "%" => left.to(operator, Expr::integer(pick(&[1, 2, -1, 3, -2]))),
            _ => {
                let is_mixed = one_in(3) && self.dialect.has(Feature::MixedNumbers);
                left.to(
                    operator,
                    self.expr(if is_mixed { Type::Integer } else { ty }),
                )
            }
        }
    }

    fn concatenation(self, ty: Type) -> Expr {
        self.expr(ty).to("||", self.expr(ty))
    }

    /// Reals never become text, where `0.0` and `-0.0` would differ though either may be kept.
    fn cast(self, ty: Type) -> Expr {
        let from = match self.dialect.any_type() {
            Type::Real if ty == Type::Text => Type::Integer,
            Type::Text | Type::Boolean if !self.dialect.has(Feature::Coercion) => Type::Integer,
            from => from,
        };
        Expr::Cast(self.expr(from).into(), ty)
    }

    fn call(self, ty: Type) -> Expr {
        let numbers = self
            .dialect
            .weight(Feature::Arithmetic, usize::from(ty.is_number()));
        let lengths = self
            .dialect
            .weight(Feature::Text, usize::from(ty == Type::Integer));
        let texts = usize::from(ty == Type::Text);
        let name = weighted(&[
            (3, "COALESCE"),
            (2, "NULLIF"),
            (numbers, "ABS"),
            (lengths, "LENGTH"),
            (texts, "LOWER"),
            (texts, "UPPER"),
        ]);
        Expr::Call(
            name,
            match name {
                "COALESCE" | "NULLIF" => vec![self.expr(ty), self.expr(ty)],
                "LENGTH" => vec![self.expr(Type::Text)],
                _ => vec![self.expr(ty)],
            },
        )
    }

    fn case(self, ty: Type) -> Expr {
        let subject = maybe(true, 3, || self.expr(self.dialect.any_type()));
        let branches = list(&[1, 1, 2], |_| match &subject {
            Some(subject) => (self.beside(subject.ty()), self.expr(ty)),
            None => (self.condition(), self.expr(ty)),
        });
        let otherwise = maybe(true, 2, || self.expr(ty).into());
        Expr::Case(subject.map(Box::new), branches, otherwise)
    }

    fn subquery_test(self, _: Type) -> Expr {
        let (word, ty) = (pick(&["EXISTS", "IN", "NOT IN"]), self.dialect.any_type());
        let query = self.query(Some(&[self.comparable(ty)])).into();
        match word {
            "EXISTS" => Expr::Exists(query),
            _ => Expr::InQuery(self.expr(ty).into(), word, query),
        }
    }

    fn scalar(self, ty: Type) -> Expr {
        match self.single_row(ty) {
            Some(query) => Expr::Scalar(query.into()),
            None => Expr::Literal(Value::Null, ty),
        }
    }

    fn closed(self, ty: Type) -> Expr {
        let inner = Self {
            closes: false,
            depth: 2,
            ..self.apart()
        };
        let is_query =
            one_in(3) && self.dialect.has(Feature::Subquery) && self.dialect.has_type(ty);
        match if is_query {
            subtree(0, || inner.scalar(ty))
        } else {
            inner.expr(ty)
        } {
            literal @ Expr::Literal(..) => literal,
            compound => Expr::Closed(compound.into()),
        }
    }
}
