//! Turso in memory.

use metamorphic::sql::{Connection, Value};
use std::sync::Arc;
use turso_core::{Database, MemoryIO, Numeric, SqliteDialect, Value as Field};

pub struct Turso(Arc<turso_core::Connection>);

pub fn open() -> Turso {
    let (io, dialect) = (Arc::new(MemoryIO::new()), Arc::new(SqliteDialect));
    let database = Database::open_file(io, ":memory:", dialect).unwrap();
    Turso(database.connect().unwrap())
}

impl Connection for Turso {
    fn run(&mut self, statement: &str) -> Result<Vec<Vec<Value>>, String> {
        let value = |field: &Field| match field {
            Field::Null => Value::Null,
            Field::Numeric(Numeric::Integer(number)) => Value::Integer(*number),
            Field::Numeric(Numeric::Float(number)) => Value::Real((*number).into()),
            Field::Text(text) => Value::Text(text.as_str().into()),
            Field::Blob(bytes) => Value::Blob(bytes.to_vec()),
        };
        let prepared = self.0.prepare(statement);
        let rows = prepared.and_then(|mut prepared| prepared.run_collect_rows());
        let rows = rows.map_err(|error| error.to_string())?;
        Ok(Vec::from_iter(
            rows.iter().map(|row| row.iter().map(value).collect()),
        ))
    }
}
