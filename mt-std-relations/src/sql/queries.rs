//! Generates queries whose rows do not depend on the plan.

use mt_core::generate::structure::subtree;

use super::choices::{below, list, maybe, one_in, weighted};
use super::expressions::Scope;
use super::print::OUTPUTS;
use super::schema::{COLUMNS, TABLES};
use super::syntax::{Column, Expr, Join, Query, Source};
use super::{Feature, Type};

/// The kind of subtree that a query is, after those of the types.
const QUERY: u64 = 8;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Grouping {
    None,
    ByKeys,
    /// Aggregates over all rows, which give exactly one.
    Whole,
}

impl Scope<'_> {
    fn source(self, alias: u8) -> (Source, Vec<Column>) {
        let table = below(TABLES.len()) as u8;
        let may_derive = self.depth > 0 && self.dialect.has(Feature::DerivedTable);
        let column = |name, ty, origin| Column {
            alias,
            name,
            ty,
            origin,
        };
        let inner = Self {
            next_alias: alias + 1,
            ..self.apart().deeper()
        };
        match maybe(may_derive, 7, || inner.query(None)) {
            Some(query) => {
                let outputs = query.columns.iter().zip(OUTPUTS);
                let columns = outputs
                    .map(|(expr, name)| column(name, expr.ty(), None))
                    .collect();
                (Source::Derived(query.into()), columns)
            }
            None => {
                let places = (0..)
                    .zip(COLUMNS)
                    .filter(|(_, (_, ty))| self.dialect.has_type(*ty));
                let columns =
                    places.map(|(place, (name, ty))| column(name, ty, Some((table, place))));
                (Source::Table(table), columns.collect())
            }
        }
    }

    /// Often an equality of the new source and an earlier one, which planners treat specially.
    fn join_condition(self) -> Expr {
        let (earlier, new) = self.sources.split_at(self.sources.len() - 1);
        let equality = maybe(true, 2, || {
            let ty = self.dialect.any_type();
            self.column_of(earlier, ty)
                .to("=", self.column_of(new, self.comparable(ty)))
        });
        let other = maybe(true, if equality.is_some() { 4 } else { 1 }, || {
            self.at_most(2).condition()
        });
        let both = equality
            .into_iter()
            .chain(other)
            .reduce(|a, b| a.to("AND", b));
        both.unwrap_or(Expr::truth(true))
    }

    /// The scope of a query inside this one.
    fn inside<'b>(&'b self, sources: &'b [Vec<Column>]) -> Scope<'b> {
        Scope {
            sources,
            outer: if self.dialect.has(Feature::Correlation) {
                self.sources
            } else {
                &[]
            },
            grouped: None,
            next_alias: self.next_alias + sources.len() as u8,
            ..*self
        }
    }

    fn joins(self) -> (Vec<Join>, Vec<Vec<Column>>) {
        let weight = |feature, weight| self.dialect.weight(feature, weight);
        let kinds = [
            (0, None),
            (weight(Feature::CrossJoin, 1), Some("CROSS JOIN")),
            (weight(Feature::InnerJoin, 4), Some("JOIN")),
            (weight(Feature::LeftJoin, 4), Some("LEFT JOIN")),
            (weight(Feature::RightJoin, 2), Some("RIGHT JOIN")),
            (weight(Feature::FullJoin, 2), Some("FULL JOIN")),
        ];
        let counts: &[usize] = if self.next_alias == 0 {
            &[1, 1, 2, 2, 2, 3]
        } else {
            &[1, 1, 1, 2]
        };
        let mut sources = Vec::new();
        let joins = list(counts, |position| {
            let alias = self.next_alias + sources.len() as u8;
            let (source, columns) = self.source(alias);
            let kind = if position == 0 {
                "CROSS JOIN"
            } else {
                weighted(&kinds)?
            };
            sources.push(columns);
            let on = (kind != "CROSS JOIN").then(|| self.inside(&sources).join_condition());
            Some(Join {
                kind,
                source,
                alias,
                on,
            })
        });
        (joins.into_iter().flatten().collect(), sources)
    }

    pub fn grouping(self, allows_whole: bool) -> Grouping {
        weighted(&[
            (8, Grouping::None),
            (self.dialect.weight(Feature::GroupBy, 2), Grouping::ByKeys),
            (
                self.dialect
                    .weight(Feature::Aggregate, usize::from(allows_whole)),
                Grouping::Whole,
            ),
        ])
    }

    /// A query with no set operation and no order. `finish` gets the scope of its columns.
    pub fn select<T>(
        self,
        types: Option<&[Type]>,
        grouping: Grouping,
        finish: impl FnOnce(Query, Scope<'_>) -> T,
    ) -> T {
        let (from, sources) = self.joins();
        let rows = self.inside(&sources);
        let filter = maybe(true, 2, || rows.condition());
        let key_counts: &[usize] = if grouping == Grouping::ByKeys {
            &[1, 1, 2]
        } else {
            &[0]
        };
        let mut keys = list(key_counts, |_| {
            let source = &sources[below(sources.len())];
            source[below(source.len())]
        });
        keys.dedup();
        let key_source = [keys.clone()];
        let outputs = match grouping {
            Grouping::None => rows,
            _ => Scope {
                sources: &key_source,
                grouped: Some(&sources),
                ..rows
            },
        };
        let having = maybe(grouping == Grouping::ByKeys, 3, || {
            outputs.at_most(2).condition()
        });
        let counts = types.map_or([1, 2, 3], |types| [types.len(); 3]);
        let columns = list(&counts, |position| {
            let drawn = self.dialect.any_type();
            match types.map_or(drawn, |types| types[position]) {
                ty if grouping != Grouping::Whole || position > 0 => outputs.at_most(2).expr(ty),
                // Not every engine has the least of some truth values.
                Type::Boolean => outputs.aggregate(Type::Integer).to(">", Expr::integer(0)),
                ty => outputs.aggregate(ty),
            }
        });
        let is_distinct = one_in(6) && self.dialect.has(Feature::Distinct);
        let query = Query {
            is_distinct,
            columns,
            from,
            filter,
            keys,
            having,
            ..Query::default()
        };
        finish(query, outputs)
    }

    fn compound(self, left: &Query) -> Option<(&'static str, Box<Query>)> {
        // Between `1` and `1.0`, or two affinities, an engine may keep either. Only a query
        // around this one could tell.
        let is_outermost = self.next_alias == 0;
        let weight = |feature| self.dialect.weight(feature, 1);
        let words = [
            (0, None),
            (weight(Feature::Union), Some("UNION ALL")),
            (weight(Feature::Union), Some("UNION")),
            (weight(Feature::Intersect), Some("INTERSECT")),
            (weight(Feature::Except), Some("EXCEPT")),
        ];
        maybe(
            is_outermost || !self.dialect.has(Feature::Coercion),
            7,
            || {
                let word = weighted(&words)?;
                let types = subtree(0, || {
                    let like = |expr: &Expr| {
                        if is_outermost {
                            self.comparable(expr.ty())
                        } else {
                            expr.ty()
                        }
                    };
                    Vec::from_iter(left.columns.iter().map(like))
                });
                let right =
                    self.at_most(2)
                        .select(Some(&types), self.grouping(true), |query, _| query);
                Some((word, right.into()))
            },
        )?
    }

    /// Any query, with columns of these types if they are given.
    pub fn query(self, types: Option<&[Type]>) -> Query {
        subtree(QUERY, || {
            let mut query = self.select(types, self.grouping(true), |query, _| query);
            query.compound = self.compound(&query);
            maybe(self.dialect.has(Feature::OrderBy), 4, || {
                query.limit = maybe(self.dialect.has(Feature::Limit), 2, || (below(4), below(3)));
                query.order = query.columns.iter().map(|_| one_in(3)).collect();
            });
            query
        })
    }

    /// A query of at most one row and one column, if the dialect can write one.
    pub fn single_row(self, ty: Type) -> Option<Query> {
        let has_limits = self.dialect.has(Feature::OrderBy) && self.dialect.has(Feature::Limit);
        let has_aggregates = self.dialect.has(Feature::Aggregate);
        if has_aggregates && !(one_in(2) && has_limits) {
            return Some(self.select(Some(&[ty]), Grouping::Whole, |query, _| query));
        }
        has_limits.then(|| Query {
            order: vec![one_in(2)],
            limit: Some((1, 0)),
            ..self.query(Some(&[ty]))
        })
    }
}
