//! Which parts of SQL are generated, and how they are spelled.

macro_rules! features {
    ($($(#[$docs:meta])* $name:ident,)*) => {
        /// A part of SQL that a [`Dialect`] may have.
        ///
        /// ```
        /// use metamorphic::sql::{Dialect, Feature};
        ///
        /// assert!(!Dialect::postgres().has(Feature::Coercion));
        /// ```
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Feature {
            $($(#[$docs])* $name,)*
        }

        impl Feature {
            pub(super) const ALL: &[Self] = &[$(Self::$name),*];

            pub(super) fn name(self) -> &'static str {
                [$(stringify!($name)),*][self as usize]
            }
        }
    };
}

features! {
    /// Columns and values of [`Type::Real`].
    Real,
    /// Columns and values of [`Type::Text`], and `||`.
    Text,
    /// Columns of [`Type::Boolean`], and conditions as values.
    Boolean,
    /// `NOT NULL`, `UNIQUE` and `PRIMARY KEY`.
    Constraint,
    /// `CREATE INDEX`, on one or two columns.
    Index,
    /// `CREATE INDEX … WHERE`.
    PartialIndex,
    /// `JOIN … ON`.
    InnerJoin,
    /// `CROSS JOIN`.
    CrossJoin,
    /// `LEFT JOIN`.
    LeftJoin,
    /// `RIGHT JOIN`.
    RightJoin,
    /// `FULL JOIN`.
    FullJoin,
    /// A query in `FROM`.
    DerivedTable,
    /// `EXISTS`, `IN (SELECT …)` and scalar subqueries.
    Subquery,
    /// A subquery that reads a column of the query around it.
    Correlation,
    /// `COUNT`, `MIN`, `MAX` and `SUM`.
    Aggregate,
    /// `GROUP BY` and `HAVING`.
    GroupBy,
    /// `DISTINCT`, in a query and in an aggregate.
    Distinct,
    /// `UNION` and `UNION ALL`.
    Union,
    /// `INTERSECT`.
    Intersect,
    /// `EXCEPT`.
    Except,
    /// `ORDER BY`.
    OrderBy,
    /// `LIMIT` and `OFFSET`.
    Limit,
    /// `+`, `-`, `*`, `/`, `%`, `ABS` and `SUM`.
    Arithmetic,
    /// `CASE`.
    Case,
    /// `IN` with a list.
    In,
    /// `BETWEEN`.
    Between,
    /// `LIKE`.
    Like,
    /// `CAST`.
    Cast,
    /// `COALESCE`, `NULLIF`, `ABS`, `LENGTH`, `LOWER` and `UPPER`.
    Function,
    /// `IS TRUE`, `IS FALSE` and their negations.
    IsTrue,
    /// `IS DISTINCT FROM` and its negation.
    IsDistinctFrom,
    /// Integers and reals in one comparison, sum or set operation.
    MixedNumbers,
    /// Comparisons and casts between any types, and any value as a condition, as in SQLite.
    Coercion,
    /// Integers up to the ends of 64 bits, which must compare exactly with reals.
    LargeInteger,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Features(u64);

impl Features {
    pub(super) fn has(self, feature: Feature) -> bool {
        self.0 >> feature as u32 & 1 == 1
    }

    pub(super) fn add(&mut self, feature: Feature) {
        self.0 |= 1 << feature as u32;
    }

    pub(super) fn iter(self) -> impl Iterator<Item = Feature> {
        let all = Feature::ALL.iter().copied();
        all.filter(move |feature| self.has(*feature))
    }
}

/// The type of a column or an expression.
///
/// ```
/// use metamorphic::sql::{Dialect, Type};
///
/// let dialect = Dialect::standard().type_name(Type::Text, "VARCHAR");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Type {
    /// 64 bits, signed.
    Integer,
    /// A 64-bit float.
    Real,
    /// Text, under a collation in which only equal strings tie.
    Text,
    /// `TRUE` or `FALSE`.
    Boolean,
}

impl Type {
    pub(super) fn feature(self) -> Option<Feature> {
        match self {
            Self::Integer => None,
            Self::Real => Some(Feature::Real),
            Self::Text => Some(Feature::Text),
            Self::Boolean => Some(Feature::Boolean),
        }
    }

    pub(super) fn is_number(self) -> bool {
        matches!(self, Self::Integer | Self::Real)
    }
}

/// The features and types that are generated for an engine.
///
/// ```
/// use metamorphic::sql::{Dialect, Feature};
///
/// let dialect = Dialect::sqlite().without(Feature::RightJoin).without(Feature::FullJoin);
/// assert!(dialect.has(Feature::LeftJoin) && !dialect.has(Feature::FullJoin));
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Dialect {
    features: Features,
    type_names: [&'static str; 4],
    /// Whether `NULL`, reals and sums need a cast to have their type.
    pub(super) casts_literals: bool,
}

impl Dialect {
    /// Every feature, for SQLite and the engines that follow it.
    pub fn sqlite() -> Self {
        Self {
            features: Features((1 << Feature::ALL.len()) - 1),
            type_names: ["INTEGER", "REAL", "TEXT", "BOOLEAN"],
            casts_literals: false,
        }
    }

    /// Strictly typed SQL: all but [`Feature::Coercion`] and [`Feature::LargeInteger`].
    pub fn standard() -> Self {
        Self::sqlite()
            .without(Feature::Coercion)
            .without(Feature::LargeInteger)
            .type_name(Type::Integer, "BIGINT")
            .type_name(Type::Real, "DOUBLE PRECISION")
    }

    /// [`standard`](Self::standard), with a cast on each `NULL`, real and sum, which PostgreSQL
    /// would take for text or `numeric`.
    pub fn postgres() -> Self {
        Self {
            casts_literals: true,
            ..Self::standard()
        }
    }

    /// Turns a feature off.
    pub fn without(mut self, feature: Feature) -> Self {
        self.features.0 &= !(1 << feature as u32);
        self
    }

    /// Turns a feature on.
    pub fn with(mut self, feature: Feature) -> Self {
        self.features.add(feature);
        self
    }

    /// Sets how a type is written in `CREATE TABLE` and `CAST`.
    pub fn type_name(mut self, of: Type, name: &'static str) -> Self {
        self.type_names[of as usize] = name;
        self
    }

    /// Whether the feature is generated.
    pub fn has(&self, feature: Feature) -> bool {
        self.features.has(feature)
    }

    pub(super) fn has_all(&self, features: Features) -> bool {
        features.0 & !self.features.0 == 0
    }

    pub(super) fn has_type(&self, ty: Type) -> bool {
        ty.feature().is_none_or(|feature| self.has(feature))
    }

    pub(super) fn name_of(&self, ty: Type) -> &'static str {
        self.type_names[ty as usize]
    }
}
