//! SQLite through rusqlite: its planner with an index, and its full-text search.

use metamorphic::prelude::*;
use metamorphic::search::Document;
use rusqlite::{Connection, Params};

fn ids(corpus: &[Document], sql: &str, parameters: impl Params) -> rusqlite::Result<Vec<i64>> {
    let database = Connection::open_in_memory()?;
    database.execute_batch(
        "CREATE TABLE items (id INTEGER PRIMARY KEY, price INTEGER);
         CREATE INDEX by_price ON items (price);
         CREATE VIRTUAL TABLE texts USING fts5 (text);",
    )?;
    for document in corpus {
        database.execute(
            "INSERT INTO items VALUES (?, ?)",
            (document.id as i64, document.price),
        )?;
        database.execute(
            "INSERT INTO texts (rowid, text) VALUES (?, ?)",
            (document.id as i64, &document.text),
        )?;
    }
    database
        .prepare(sql)?
        .query_map(parameters, |row| row.get(0))?
        .collect()
}

fn select(corpus: &[Document], condition: String) -> Vec<i64> {
    ids(
        corpus,
        &format!("SELECT id FROM items WHERE {condition}"),
        (),
    )
    .unwrap()
}

fn priced(corpus: &[Document], low: i64, high: i64) -> Vec<i64> {
    ids(
        corpus,
        "SELECT id FROM items WHERE price >= ? AND price < ?",
        (low, high),
    )
    .unwrap()
}

fn page(corpus: &[Document], query: &str, offset: usize, limit: usize) -> Vec<i64> {
    let sql = "SELECT rowid FROM texts WHERE texts MATCH ? ORDER BY rank, rowid LIMIT ? OFFSET ?";
    ids(corpus, sql, (query, limit as i64, offset as i64)).unwrap()
}

fn search(corpus: &[Document], query: &str) -> Vec<i64> {
    page(corpus, query, 0, corpus.len())
}

metamorphic! {
    use packs::search::predicate_partition(select);
    use packs::search::range_filter(priced);
    use packs::search::keyword_search(search);
    use packs::search::paging(page);
}
