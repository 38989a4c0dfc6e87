//! Tests a SQL engine with generated schemas, rows and queries.
//!
//! Implement [`Connection`], choose a [`Dialect`], and `use packs::sql::engine(open, dialect)`.

mod choices;
mod dialect;
mod equivalences;
mod expressions;
mod follow_ups;
pub(crate) mod packs;
mod print;
mod queries;
mod run;
mod schema;
mod script;
mod syntax;
mod value;

pub use dialect::{Dialect, Feature, Type};
pub use script::Script;
pub use value::Value;

/// A session on a database of the engine under test.
///
/// ```
/// use metamorphic::sql::{Connection, Value};
///
/// /// Prints what another connection is asked.
/// struct Logged<C>(C);
///
/// impl<C: Connection> Connection for Logged<C> {
///     fn run(&mut self, statement: &str) -> Result<Vec<Vec<Value>>, String> {
///         println!("{statement};");
///         self.0.run(statement)
///     }
/// }
/// ```
pub trait Connection {
    /// Runs one statement. A statement that is no query gives no rows.
    fn run(&mut self, statement: &str) -> Result<Vec<Vec<Value>>, String>;
}
