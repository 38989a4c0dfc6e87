//! How the SQL pack treats errors, silence and panics. `examples/engines` proves it on real engines.

use metamorphic::packs::sql::engine;
use metamorphic::sql::{Connection, Dialect, Feature, Script, Value};
use metamorphic::{Outcome, Relation, suite};

type Answer = Result<Vec<Vec<Value>>, String>;

struct Fake(fn(&str) -> Answer);

impl Connection for Fake {
    fn run(&mut self, statement: &str) -> Answer {
        self.0(statement)
    }
}

fn one_row(_: &str) -> Answer {
    Ok(vec![vec![Value::Integer(1)]])
}

fn lacks_full_joins(statement: &str) -> Answer {
    if statement.contains("FULL JOIN") {
        Err("no full joins".into())
    } else {
        one_row(statement)
    }
}

fn run(relations: &[Relation], name: &str) -> Outcome {
    let relation = relations.iter().find(|relation| relation.name() == name);
    relation.unwrap().runner().seed(1).cases(30).run()
}

#[test]
fn a_feature_that_always_fails_is_named_and_can_be_turned_off() {
    let relations = suite! { use engine(|| Fake(lacks_full_joins), Dialect::sqlite()) };
    let outcome = run(&relations, "ignores_indexes");
    let report = outcome.to_string();
    assert!(outcome.passed(), "{report}");
    assert_eq!(outcome.warnings(), ["errors"], "{report}");
    assert!(report.contains("the first: no full joins"), "{report}");
    assert!(report.contains("`.without(Feature::FullJoin)`"), "{report}");
    assert!(
        report.contains("statements with `Feature::LeftJoin` gave an error"),
        "{report}"
    );
    crate::assert_documented(&relations, include_str!("../../docs/sql.md"));

    let relations = suite! { use engine(|| Fake(lacks_full_joins), Dialect::sqlite().without(Feature::FullJoin)) };
    for name in ["ignores_indexes", "equivalent_queries"] {
        let outcome = run(&relations, name);
        assert!(
            outcome.passed() && !outcome.to_string().contains("error"),
            "{outcome}"
        );
    }
}

#[test]
fn an_engine_that_answers_nothing_does_not_pass() {
    let silent = suite! { use engine(|| Fake(|_| Ok(Vec::new())), Dialect::standard()) };
    let broken = suite! { use engine(|| Fake(|_| Err("down".into())), Dialect::standard()) };
    for relations in [silent, broken] {
        let outcome = run(&relations, "three_parts_add_up");
        assert!(!outcome.passed() && !outcome.is_violated(), "{outcome}");
    }
}

#[test]
fn a_relation_that_the_dialect_cannot_write_says_how_to_skip_it() {
    let relations =
        suite! { use engine(|| Fake(one_row), Dialect::postgres().without(Feature::Index)) };
    let outcome = run(&relations, "ignores_indexes");
    assert!(
        !outcome.passed() && outcome.to_string().contains("skip(ignores_indexes)"),
        "{outcome}"
    );
}

#[test]
fn a_panic_comes_with_its_script() {
    fn panics_on_like(statement: &str) -> Answer {
        assert!(!statement.contains("LIKE"), "no patterns");
        one_row(statement)
    }
    let relations = suite! { use engine(|| Fake(panics_on_like), Dialect::sqlite()) };
    let report = run(&relations, "equivalent_queries").to_string();
    assert!(
        report.contains("the engine panicked: no patterns\n  ```sql\n  CREATE TABLE t0"),
        "{report}"
    );
    assert!(report.contains("'' LIKE ''"), "{report}");
}

#[test]
fn a_script_stored_in_format_1_opens() {
    let json = r#"[["CREATE TABLE t0 (i INTEGER)"],["DELETE FROM t0"],[["SELECT - 1",["SELECT ?"],["SELECT - 1"],"multiset",[]]]]"#;
    let script: Script = serde_json::from_str(json).unwrap();
    assert_eq!(serde_json::to_string(&script).unwrap(), json);
    assert!(serde_json::from_str::<Script>(&json.replace("multiset", "bag")).is_err());
}
