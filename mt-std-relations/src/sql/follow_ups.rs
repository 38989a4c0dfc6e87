//! For each relation, the scripts that put it to the test.

use mt_core::case::{discard, unusable};
use mt_core::generate::{Gen, from_fn};

use super::choices::{list, weighted};
use super::expressions::Scope;
use super::print::Printer;
use super::queries::Grouping;
use super::schema::{Change, Schema};
use super::script::{Check, Script, Statement};
use super::syntax::{Expr, Query, restrict};
use super::value::Compared;
use super::{Dialect, Feature, equivalences};
use crate::rewrite::{Rewrite, Rewrites};

/// Opening a database costs far more than a query, so one serves many.
const CHECKS: [usize; 4] = [1, 16, 24, 32];

/// Some features are sound only apart, so each case takes one side. Arithmetic on large integers
/// would overflow into reals, whose sums depend on the order of rows.
fn narrowed(dialect: Dialect) -> Dialect {
    let plain = dialect
        .without(Feature::Coercion)
        .without(Feature::LargeInteger);
    weighted(&[
        (5, plain),
        (
            dialect.weight(Feature::Coercion, 2),
            plain.with(Feature::Coercion),
        ),
        (
            dialect.weight(Feature::LargeInteger, 1),
            plain
                .with(Feature::LargeInteger)
                .without(Feature::Arithmetic),
        ),
    ])
}

fn scripts<Make>(
    dialect: Dialect,
    change: Change,
    checks: impl Fn(Dialect) -> Make + 'static,
) -> Gen<Script>
where
    Make: Fn(Scope<'_>, &mut Printer) -> Check,
{
    from_fn(move || {
        let dialect = narrowed(dialect);
        let (make, mut printer) = (checks(dialect), Printer::new(dialect));
        let mut checks = list(&CHECKS, |_| make(Scope::new(dialect), &mut printer));
        checks.retain(
            |Check {
                 source, follow_ups, ..
             }| {
                let is_new = change != Change::Nothing || follow_ups[0].text != source.text;
                is_new
                    && follow_ups
                        .iter()
                        .all(|query| dialect.has_all(query.features))
            },
        );
        let [setup, later] =
            Schema::any(dialect, change).statements(dialect, printer.usage, change);
        if checks.is_empty() || (change != Change::Nothing && later.is_empty()) {
            discard("a database with nothing to compare");
        }
        Script {
            setup,
            change: later,
            checks,
        }
    })
}

fn require(dialect: Dialect, features: &[Feature], relation: &str) {
    if let Some(missing) = features.iter().find(|feature| !dialect.has(**feature)) {
        unusable(format!(
            "the dialect lacks `Feature::{missing:?}`; add `#[mt(skip({relation}))]` to the `use`"
        ));
    }
}

fn check(query: &Query, source: Statement, follow_ups: Vec<Statement>) -> Check {
    let compared = if query.order.is_empty() {
        Compared::Multiset
    } else {
        Compared::List
    };
    Check {
        source,
        follow_ups,
        probes: Vec::new(),
        compared,
        rules: Vec::new(),
    }
}

pub(super) fn partitions(dialect: Dialect) -> Gen<Script> {
    fn partition(scope: Scope<'_>, printer: &mut Printer) -> Check {
        let grouping = scope.grouping(false);
        scope.select(None, grouping, |mut query, inner| {
            let (source, test) = (printer.statement(&query), inner.condition());
            let clause: fn(&mut Query) -> &mut Option<Expr> = match grouping {
                Grouping::None => |query| &mut query.filter,
                _ => |query| &mut query.having,
            };
            let unknown = test.is_null();
            let parts = [test.clone(), test.not(), unknown].map(|part| {
                let whole = clause(&mut query).clone();
                restrict(clause(&mut query), part);
                let statement = printer.statement(&query);
                *clause(&mut query) = whole;
                statement
            });
            let compared = if query.is_distinct {
                Compared::Set
            } else {
                Compared::Multiset
            };
            Check {
                compared,
                ..check(&query, source, parts.into())
            }
        })
    }
    scripts(dialect, Change::Nothing, |_| partition)
}

pub(super) fn unoptimised(dialect: Dialect) -> Gen<Script> {
    fn counts(scope: Scope<'_>, printer: &mut Printer) -> Check {
        scope.select(Some(&[]), Grouping::None, |mut query, inner| {
            restrict(&mut query.filter, inner.condition());
            query.columns = vec![Expr::count(None)];
            let source = printer.statement(&query);
            let one_if_met = query
                .filter
                .take()
                .map(|test| test.when(Expr::integer(1), None));
            query.columns = vec![Expr::count(one_if_met)];
            check(&query, source, vec![printer.statement(&query)])
        })
    }
    require(
        dialect,
        &[Feature::Aggregate, Feature::Case],
        "unoptimised_form",
    );
    scripts(dialect, Change::Nothing, |_| counts)
}

fn again(scope: Scope<'_>, printer: &mut Printer) -> Check {
    let query = scope.query(None);
    let source = printer.statement(&query);
    check(&query, source.clone(), vec![source])
}

pub(super) fn indexed(dialect: Dialect) -> Gen<Script> {
    require(dialect, &[Feature::Index], "ignores_indexes");
    scripts(dialect, Change::AddIndexes, |_| again)
}

pub(super) fn reordered(dialect: Dialect) -> Gen<Script> {
    scripts(dialect, Change::ReorderRows, |_| again)
}

/// Without coercion, as a column's affinity is lost in any expression around it.
fn rewritten<T: Clone + std::fmt::Debug + Rewrite>(
    dialect: Dialect,
    rules: fn(Dialect) -> Rewrites<T>,
) -> Gen<Script> {
    scripts(
        dialect.without(Feature::Coercion),
        Change::Nothing,
        move |dialect| {
            let rules = rules(dialect);
            move |scope: Scope<'_>, printer: &mut Printer| {
                let mut query = scope.query(None);
                let source = printer.statement(&query);
                let mut names = Vec::new();
                rules.apply_with(&mut query, &mut |name, _| names.push(name.into()));
                Check {
                    rules: names,
                    ..check(&query, source, vec![printer.statement(&query)])
                }
            }
        },
    )
}

pub(super) fn rewritten_expressions(dialect: Dialect) -> Gen<Script> {
    rewritten(dialect, equivalences::of_expressions)
}

pub(super) fn rewritten_queries(dialect: Dialect) -> Gen<Script> {
    rewritten(dialect, equivalences::of_queries)
}

pub(super) fn folded(dialect: Dialect) -> Gen<Script> {
    fn fold(scope: Scope<'_>, printer: &mut Printer) -> Check {
        let query = Scope {
            closes: true,
            ..scope
        }
        .query(None);
        let source = printer.statement(&query);
        printer.probes = Some(Vec::new());
        let follow_up = printer.statement(&query);
        let probes = printer.probes.take().unwrap_or_default();
        Check {
            probes,
            ..check(&query, source, vec![follow_up])
        }
    }
    scripts(dialect.without(Feature::Coercion), Change::Nothing, |_| {
        fold
    })
}
