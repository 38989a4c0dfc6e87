//! The pack for SQL engines.

use super::follow_ups::{
    folded, indexed, partitions, reordered, rewritten_expressions, rewritten_queries, unoptimised,
};
use super::run::RunScript;
use super::{Connection, Dialect, Script};

crate::pack! {
    /// For a SQL engine. `open` gives a connection to a new, empty database.
    pub engine<C: Connection>(open: fn() -> C, dialect: Dialect) {
        for script: Script in partitions(dialect) {
            /// Applies to three-valued logic: a condition is true, false or null for each row.
            three_parts_add_up: { let db = open(); db.results_agree(&script) }
        }
        for script: Script in unoptimised(dialect) {
            /// Applies always: `WHERE` keeps as many rows as its condition is true for.
            unoptimised_form: { let db = open(); db.results_agree(&script) }
        }
        for script: Script in indexed(dialect) {
            /// Applies to an engine that has `CREATE INDEX`.
            ignores_indexes: { let db = open(); db.results_agree(&script) }
        }
        for script: Script in reordered(dialect) {
            /// Applies to an engine that has `DELETE`.
            ignores_row_order: { let db = open(); db.results_agree(&script) }
        }
        for script: Script in rewritten_expressions(dialect) {
            /// Applies always: an expression is written another way.
            equivalent_expressions: { let db = open(); db.results_agree(&script) }
        }
        for script: Script in rewritten_queries(dialect) {
            /// Applies always: a join, a source or a clause is written another way.
            equivalent_queries: { let db = open(); db.results_agree(&script) }
        }
        for script: Script in folded(dialect) {
            /// Applies to an engine that has `SELECT` without `FROM`: a subexpression is replaced by its value.
            value_in_place: { let db = open(); db.results_agree(&script) }
        }
    }
}
