//! Each script under `faults/` shows a fault of its engine: SQLite answers its last query otherwise.

use std::fs;

use metamorphic::sql::Connection;

fn last_answer(mut db: impl Connection, script: &str) -> Result<String, String> {
    let mut rows = Vec::new();
    for statement in script.lines().filter(|line| !line.starts_with("--")) {
        rows = db.run(statement.trim_end_matches(';'))?;
    }
    let fields = |row: &Vec<_>| Vec::from_iter(row.iter().map(ToString::to_string)).join(", ");
    let rows = Vec::from_iter(rows.iter().map(|row| format!("({})", fields(row))));
    Ok(if rows.is_empty() {
        "no rows".into()
    } else {
        rows.join(" ")
    })
}

/// A script ends in a comment with both answers.
fn confirm<C: Connection>(engine: &str, open: fn() -> C) {
    let mut stale = Vec::new();
    for file in fs::read_dir(format!("faults/{engine}")).unwrap() {
        let path = file.unwrap().path();
        let script = fs::read_to_string(&path).unwrap();
        let right = last_answer(engines::sqlite::open(), &script).unwrap();
        let wrong = std::panic::catch_unwind(|| last_answer(open(), &script));
        let wrong = wrong
            .unwrap_or(Ok("a panic".into()))
            .unwrap_or_else(|error| error);
        let answers = format!("-- sqlite: {right}; {engine}: {wrong}");
        if right == wrong || script.lines().last() != Some(&answers) {
            stale.push(format!("{}: {answers}", path.display()));
        }
    }
    assert!(stale.is_empty(), "\n{}", stale.join("\n"));
}

#[test]
fn turso() {
    confirm("turso", engines::turso::open);
}

#[test]
fn gluesql() {
    confirm("gluesql", engines::gluesql::open);
}
