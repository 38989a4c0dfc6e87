//! GlueSQL in memory.

use gluesql_core::prelude::{Glue, Payload, Value as Field};
use gluesql_memory_storage::MemoryStorage;
use metamorphic::sql::{Connection, Value};

pub struct GlueSql(Glue<MemoryStorage>);

pub fn open() -> GlueSql {
    GlueSql(Glue::new(MemoryStorage::default()))
}

impl Connection for GlueSql {
    fn run(&mut self, statement: &str) -> Result<Vec<Vec<Value>>, String> {
        let value = |field| match field {
            Field::Null => Ok(Value::Null),
            Field::Bool(truth) => Ok(Value::Boolean(truth)),
            Field::I64(number) => Ok(Value::Integer(number)),
            Field::F64(number) => Ok(Value::Real(number)),
            Field::Str(text) => Ok(Value::Text(text)),
            other => Err(format!("unexpected value {other:?}")),
        };
        let row = |row: Vec<Field>| row.into_iter().map(value).collect();
        match self.0.execute(statement).map_err(|e| e.to_string())?.pop() {
            Some(Payload::Select { rows, .. }) => rows.into_iter().map(row).collect(),
            _ => Ok(Vec::new()),
        }
    }
}
