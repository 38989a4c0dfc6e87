//! `list`: every relation, without running any.

use std::io::Write;

use mt_core::codec::ToJson;
use mt_core::text::printable;

use crate::cargo::Selection;
use crate::discover;
use crate::output::{Finding, say};

pub fn list(json: bool, selection: &Selection) -> Finding {
    let relations = Vec::from_iter(
        discover::tests(selection, None)?
            .into_iter()
            .map(|test| test.relation),
    );
    if json {
        let _ = writeln!(std::io::stdout(), "{:#}", relations.to_json());
        return Ok(true);
    }
    let rows = relations.iter().map(|relation| {
        [
            relation.path.clone(),
            relation.place(),
            relation.statement.clone(),
        ]
    });
    let rows = Vec::from_iter(
        [["RELATION", "PLACE", "STATEMENT"].map(String::from)]
            .into_iter()
            .chain(rows),
    );
    let [names, places] = [0, 1].map(|column| {
        rows.iter()
            .map(|row| row[column].chars().count())
            .max()
            .unwrap_or(0)
    });
    for [name, place, statement] in rows {
        say(&format!(
            "{name:names$}  {place:places$}  {}",
            printable(&statement)
        ));
    }
    Ok(true)
}
