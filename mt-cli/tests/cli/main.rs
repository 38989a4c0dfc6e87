//! The tool on real temporary cargo projects.

mod auditing;
mod fuzzing;
mod locking;
mod paying;
mod project;
mod reporting;
mod reproducing;
mod running;
mod stored;
mod suggesting;
