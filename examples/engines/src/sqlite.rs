//! SQLite in memory, through rusqlite.

use metamorphic::sql::{Connection, Value};
use rusqlite::types::Value as Field;

pub struct Sqlite(rusqlite::Connection);

pub fn open() -> Sqlite {
    Sqlite(rusqlite::Connection::open_in_memory().unwrap())
}

impl Connection for Sqlite {
    fn run(&mut self, statement: &str) -> Result<Vec<Vec<Value>>, String> {
        let value = |field| match field {
            Field::Null => Value::Null,
            Field::Integer(number) => Value::Integer(number),
            Field::Real(number) => Value::Real(number),
            Field::Text(text) => Value::Text(text),
            Field::Blob(bytes) => Value::Blob(bytes),
        };
        let rows = self.0.prepare(statement).and_then(|mut prepared| {
            let columns = prepared.column_count();
            let fields =
                |row: &rusqlite::Row| (0..columns).map(|i| row.get(i).map(value)).collect();
            prepared.query_map([], fields)?.collect()
        });
        rows.map_err(|error| error.to_string())
    }
}
