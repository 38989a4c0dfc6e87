//! The SQL pack raises no alarm on SQLite, and catches engines that are SQLite with one fault.

use engines::sqlite::{self, Sqlite};
use metamorphic::sql::{Connection, Dialect, Value};
use metamorphic::{Relation, metamorphic, packs, suite};

metamorphic! {
    #[mt(strict, cases = 150, seed = 1)]
    use packs::sql::engine(sqlite::open, Dialect::sqlite());
}

type Rows = Vec<Vec<Value>>;
type Fault = fn(&mut Sqlite, &str) -> Result<Rows, String>;

struct Faulty(Sqlite, Fault);

impl Connection for Faulty {
    fn run(&mut self, statement: &str) -> Result<Rows, String> {
        self.1(&mut self.0, statement)
    }
}

/// `NOT` of null is true.
fn two_valued_not(db: &mut Sqlite, sql: &str) -> Result<Rows, String> {
    db.run(&sql.replace("NOT (", "TRUE IS NOT ("))
}

/// A filter is taken to reject the nulls of an outer join.
fn outer_join_as_inner(db: &mut Sqlite, sql: &str) -> Result<Rows, String> {
    match sql.contains("WHERE") {
        true => db.run(&sql.replace("LEFT JOIN", "JOIN")),
        false => db.run(sql),
    }
}

/// An index has no entry for null, and is then used for every scan.
fn index_without_nulls(db: &mut Sqlite, sql: &str) -> Result<Rows, String> {
    if let Some((_, target)) = sql
        .strip_prefix("CREATE INDEX")
        .and_then(|rest| rest.split_once(" ON "))
    {
        db.run(&format!(
            "DELETE FROM {} WHERE {} IS NULL",
            &target[..2],
            &target[4..5]
        ))?;
    }
    db.run(sql)
}

/// The limit is taken before the rows are sorted.
fn limit_before_order(db: &mut Sqlite, sql: &str) -> Result<Rows, String> {
    match sql
        .rsplit_once(" ORDER BY ")
        .and_then(|(query, rest)| Some((query, rest.split_once(" LIMIT ")?)))
    {
        Some((query, (order, limit))) if !limit.contains(')') => db.run(&format!(
            "SELECT * FROM ({query} LIMIT {limit}) ORDER BY {order}"
        )),
        _ => db.run(sql),
    }
}

/// Wrong everywhere alike, so that partitions still add up.
fn strict_less_or_equal(db: &mut Sqlite, sql: &str) -> Result<Rows, String> {
    db.run(&sql.replace("<=", "<"))
}

fn right_join_as_left(db: &mut Sqlite, sql: &str) -> Result<Rows, String> {
    db.run(&sql.replace("RIGHT JOIN", "LEFT JOIN"))
}

/// A query with no table is answered by a constant folder, which has no nulls in its comparisons.
fn folds_null_as_a_value(db: &mut Sqlite, sql: &str) -> Result<Rows, String> {
    match sql.starts_with("SELECT") && !sql.contains("FROM") {
        true => db.run(&sql.replace(" = ", " IS ")),
        false => db.run(sql),
    }
}

fn relation(all: Vec<Relation>, name: &str) -> Relation {
    *all.iter().find(|relation| relation.name() == name).unwrap()
}

macro_rules! faults {
    ($($relation:ident: $fault:ident,)*) => {
        [$((
            relation(
                suite! { use packs::sql::engine(|| Faulty(sqlite::open(), $fault), Dialect::sqlite()) },
                stringify!($relation),
            ),
            $fault as Fault,
        )),*]
    };
}

fn median(mut all: Vec<usize>) -> usize {
    all.sort();
    all[all.len() / 2]
}

#[test]
fn each_relation_catches_a_fault_and_prints_a_short_script_that_runs() {
    let faults = faults! {
        three_parts_add_up: two_valued_not,
        unoptimised_form: outer_join_as_inner,
        ignores_indexes: index_without_nulls,
        ignores_row_order: limit_before_order,
        equivalent_expressions: strict_less_or_equal,
        equivalent_queries: right_join_as_left,
        value_in_place: folds_null_as_a_value,
    };
    let (mut rows, mut lengths) = (Vec::new(), Vec::new());
    for (relation, fault) in faults {
        let outcome = relation.runner().seed(1).run();
        let report = outcome.to_string();
        assert!(outcome.is_violated(), "{report}");
        println!("{report}");
        let script = report.split("```").nth(1).unwrap().lines().skip(1);
        let (mut db, mut count, mut longest) = (sqlite::open(), 0, 0);
        for (statement, shown) in script.filter_map(|line| line.trim().split_once(';')) {
            let answer = fault(&mut db, statement).unwrap();
            if statement.starts_with("SELECT") {
                assert_eq!(answer.is_empty(), shown == " -- no rows", "{report}");
                longest = longest.max(statement.len());
            } else if statement.starts_with("INSERT") {
                count += statement.matches('(').count();
            } else if statement.starts_with("DELETE") {
                count = 0;
            }
        }
        rows.push(count);
        lengths.push(longest);
    }
    assert!(median(rows) <= 3 && median(lengths) <= 200);
}

/// SQLite would read it as a test against the rows of the subquery.
#[test]
fn a_list_is_never_one_subquery_alone() {
    fn refuses_one(db: &mut Sqlite, sql: &str) -> Result<Rows, String> {
        for (start, _) in sql.match_indices(" IN ((SELECT") {
            let mut depth = 0;
            let mut is_end = |next: &char| {
                depth += i32::from(*next == '(') - i32::from(*next == ')');
                depth == 0
            };
            let after = sql[start + 5..]
                .chars()
                .skip_while(|next| !is_end(next))
                .nth(1);
            assert_ne!(after, Some(')'), "{sql}");
        }
        db.run(sql)
    }
    let [(relation, _)] = faults! { value_in_place: refuses_one, };
    let outcome = relation.runner().seed(1).run();
    assert!(outcome.passed(), "{outcome}");
}
