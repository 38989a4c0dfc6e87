//! The tool on real temporary cargo projects.

mod auditing;
mod locking;
mod project;
mod reporting;
mod running;
