//! An adapter for each SQL engine, under the feature of its name.

#[cfg(feature = "gluesql")]
pub mod gluesql;
#[cfg(feature = "postgres")]
pub mod postgres;
#[cfg(feature = "postgres")]
pub mod server;
#[cfg(feature = "sqlite")]
pub mod sqlite;
#[cfg(feature = "turso")]
pub mod turso;
