//! The tool on real temporary cargo projects.

mod auditing;
mod fuzzing;
mod locking;
mod project;
mod reporting;
mod running;
