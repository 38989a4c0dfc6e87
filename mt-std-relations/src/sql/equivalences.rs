//! Other ways to write an expression or a query, which hold in three-valued logic.
//!
//! No rule drops a subexpression: without its aggregate, a query would give other rows.

use super::choices::below;
use super::syntax::Expr::{self, *};
use super::syntax::{Join, Query, Source, restrict};
use super::{Dialect, Feature, Type, Value};
use crate::rewrite::{Rewrites, rewrites};

/// The operator for swapped operands, and the one for the opposite answer.
fn comparison(operator: &str) -> Option<(&'static str, &'static str)> {
    Some(match operator {
        "=" => ("=", "<>"),
        "<>" => ("<>", "="),
        "<" => (">", ">="),
        ">" => ("<", "<="),
        "<=" => (">=", ">"),
        ">=" => ("<=", "<"),
        "IS DISTINCT FROM" => ("IS DISTINCT FROM", "IS NOT DISTINCT FROM"),
        "IS NOT DISTINCT FROM" => ("IS NOT DISTINCT FROM", "IS DISTINCT FROM"),
        _ => return None,
    })
}

fn null(ty: Type) -> Expr {
    Literal(Value::Null, ty)
}

fn minus(expr: Expr) -> Expr {
    Prefix("-", expr.into())
}

fn negated_if(word: &str, expr: Expr) -> Expr {
    if word.contains("NOT") {
        expr.not()
    } else {
        expr
    }
}

fn pair(arguments: Vec<Expr>) -> [Expr; 2] {
    arguments
        .try_into()
        .expect("the function takes two arguments")
}

fn select(column: Expr, from: Vec<Join>) -> Expr {
    Scalar(Box::new(Query {
        columns: vec![column],
        from,
        ..Query::default()
    }))
}

pub(super) fn of_expressions(dialect: Dialect) -> Rewrites<Expr> {
    let is_test = |expr: &Expr| expr.ty() == Type::Boolean;
    let reals_are_exact = dialect.has(Feature::MixedNumbers) && !dialect.has(Feature::LargeInteger);
    rewrites! {
        commute: Binary(a, operator @ ("AND" | "OR" | "+" | "*"), b) => Binary(b, operator, a);
        mirror: Binary(a, operator, b) if comparison(operator).is_some() =>
            Binary(b, comparison(operator).unwrap().0, a);
        negate_opposite: Binary(a, operator, b) if comparison(operator).is_some() =>
            Binary(a, comparison(operator).unwrap().1, b).not();
        de_morgan: Binary(a, operator @ ("AND" | "OR"), b) =>
            a.not().to(if operator == "AND" { "OR" } else { "AND" }, b.not()).not();
        negate_twice: p if is_test(&p) => p.not().not();
        and_true: p if is_test(&p) => p.to("AND", Expr::truth(true));
        or_false: p if is_test(&p) => Expr::truth(false).to("OR", p);
        or_itself: p if is_test(&p) => p.clone().to("OR", p);
        test_as_case: p if is_test(&p) => {
            let branches = vec![(p.clone(), Expr::truth(true)), (p.not(), Expr::truth(false))];
            Case(None, branches, None)
        };
        equal_as_in: Binary(a, "=", b) => In(a, "IN", vec![*b]);
        equal_as_bounds: Binary(a, "=", b) => Binary(a.clone(), "<=", b.clone()).to("AND", Binary(a, ">=", b));
        split_or_equal: Binary(a, operator @ ("<=" | ">="), b) =>
            Binary(a.clone(), &operator[..1], b.clone()).to("OR", Binary(a, "=", b));
        compare_as_reals: Binary(a, operator, b)
            if reals_are_exact && comparison(operator).is_some() && a.ty() == Type::Integer =>
            Binary(Cast(a, Type::Real).into(), operator, b);
        between_as_bounds: Between(a, word, ends) => {
            let [low, high] = *ends;
            negated_if(word, a.clone().to(">=", low).to("AND", a.to("<=", high)))
        };
        in_as_equalities: In(a, word, items) => {
            let equalities = items.into_iter().map(|item| a.clone().to("=", item));
            negated_if(word, equalities.reduce(|a, b| a.to("OR", b)).expect("a list has an item"))
        };
        not_in_as_negation: InQuery(a, "NOT IN", query) => InQuery(a, "IN", query).not();
        not_like_as_negation: Binary(a, "NOT LIKE", b) => Binary(a, "LIKE", b).not();
        null_as_not_distinct: Postfix(a, word @ ("IS NULL" | "IS NOT NULL")) =>
            negated_if(word, null(a.ty()).to("IS NOT DISTINCT FROM", *a));
        is_true_as_case: Postfix(p, word @ ("IS TRUE" | "IS NOT TRUE")) =>
            negated_if(word, p.when(Expr::truth(true), Some(Expr::truth(false))));
        searched_case: Case(Some(a), branches, otherwise) => {
            let searched = branches.into_iter().map(|(when, then)| (a.clone().to("=", when), then));
            Case(None, searched.collect(), otherwise)
        };
        coalesce_as_case: Call("COALESCE", arguments) => {
            let [a, b] = pair(arguments);
            a.is_null().when(b, Some(a))
        };
        nullif_as_case: Call("NULLIF", arguments) => {
            let [a, b] = pair(arguments);
            a.clone().to("=", b).when(null(a.ty()), Some(a))
        };
        dead_branch: e => null(Type::Boolean).when(null(e.ty()), Some(e));
        coalesce_null: e => Call("COALESCE", vec![null(e.ty()), e]);
        add_zero: e if e.ty().is_number() => e.to("+", Expr::integer(0));
        times_one: e if e.ty().is_number() => Expr::integer(1).to("*", e);
        add_negative: Binary(a, "-", b) => a.to("+", minus(*b));
        append_nothing: e if e.ty() == Type::Text => e.to("||", Literal(Value::Text(String::new()), Type::Text));
        cast_to_own_type: e if !is_test(&e) => {
            let ty = e.ty();
            Cast(e.into(), ty)
        };
        as_subquery: e @ (Column(_) | Literal(..)) => select(e, Vec::new());
        exists_as_count: Exists(query) => {
            let alias = query.from[0].alias;
            let rows = Join { kind: "CROSS JOIN", source: Source::Derived(query), alias, on: None };
            select(Expr::count(None), vec![rows]).to(">", Expr::integer(0))
        };
        count_ones: Aggregate("COUNT", _, None) => Expr::count(Some(Expr::integer(1)));
        least_as_greatest: Aggregate("MIN", is_distinct, Some(e)) if e.ty().is_number() =>
            minus(Aggregate("MAX", is_distinct, Some(minus(*e).into())));
    }
}

fn edited(mut query: Query, edit: impl FnOnce(&mut Query)) -> Query {
    edit(&mut query);
    query
}

pub(super) fn of_queries(_: Dialect) -> Rewrites<Query> {
    let ends_in =
        |query: &Query, kind| matches!(&query.from[..], [_, .., last] if last.kind == kind);
    rewrites! {
        swap_sources: q if q.from.len() > 1 => edited(q, |q| {
            let [first, second, ..] = &mut q.from[..] else { return };
            std::mem::swap(&mut first.source, &mut second.source);
            std::mem::swap(&mut first.alias, &mut second.alias);
            second.kind = match second.kind {
                "LEFT JOIN" => "RIGHT JOIN",
                "RIGHT JOIN" => "LEFT JOIN",
                kind => kind,
            };
        });
        on_as_where: q if ends_in(&q, "JOIN") => edited(q, |q| {
            let on = q.from.last_mut().and_then(|last| last.on.replace(Expr::truth(true)));
            restrict(&mut q.filter, on.expect("an inner join has a condition"));
        });
        where_as_on: q if ends_in(&q, "JOIN") && q.filter.is_some() => edited(q, |q| {
            if let (Some(last), Some(filter)) = (q.from.last_mut(), q.filter.take()) {
                restrict(&mut last.on, filter);
            }
        });
        table_as_query: q if !q.from.is_empty() => edited(q, |q| {
            let chosen = below(q.from.len());
            if let Source::Table(table) = q.from[chosen].source {
                q.from[chosen].source = Source::WholeTable(table);
            }
        });
        limit_beyond_the_end: q if !q.order.is_empty() && q.limit.is_none() =>
            Query { limit: Some((1_000_000, 0)), ..q };
        distinct_before_set_operation: q
            if !q.is_distinct && q.compound.as_ref().is_some_and(|(word, _)| *word != "UNION ALL") =>
            Query { is_distinct: true, ..q };
        distinct_as_grouping: q
            if q.is_distinct && q.keys.is_empty() && q.columns.iter().all(|column| is_own(&q, column)) =>
            edited(q, |q| {
                q.is_distinct = false;
                q.keys = Vec::from_iter(q.columns.iter().filter_map(|column| match column {
                    Column(key) => Some(*key),
                    _ => None,
                }));
            });
    }
}

fn is_own(query: &Query, expr: &Expr) -> bool {
    matches!(expr, Column(column) if query.from.iter().any(|join| join.alias == column.alias))
}
