//! PostgreSQL on loopback. A session's temporary tables serve as an empty database.

use metamorphic::sql::{Connection, Value};
use postgres::{Client, Row, types::Type};

pub struct Postgres(std::sync::MutexGuard<'static, Client>);

pub fn open() -> Postgres {
    let mut client = crate::server::session();
    let empty = "DISCARD TEMP; SET search_path = pg_temp";
    client.batch_execute(empty).unwrap();
    Postgres(client)
}

impl Connection for Postgres {
    fn run(&mut self, statement: &str) -> Result<Vec<Vec<Value>>, String> {
        let value = |row: &Row, i: usize| match *row.columns()[i].type_() {
            Type::BOOL => row.get::<_, Option<_>>(i).map(Value::Boolean),
            Type::INT4 => (row.get::<_, Option<i32>>(i)).map(|n| Value::Integer(n.into())),
            Type::INT8 => row.get::<_, Option<_>>(i).map(Value::Integer),
            Type::FLOAT8 => row.get::<_, Option<_>>(i).map(Value::Real),
            _ => row.get::<_, Option<_>>(i).map(Value::Text),
        };
        let fields =
            |row| Vec::from_iter((0..Row::len(row)).map(|i| value(row, i).unwrap_or(Value::Null)));
        let rows = self
            .0
            .query_typed(statement, &[])
            .map_err(|e| format!("{e:?}"))?;
        Ok(rows.iter().map(fields).collect())
    }
}
