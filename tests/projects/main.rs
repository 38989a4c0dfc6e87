//! Tests on real cargo projects outside the workspace, as a user has them.

mod calls;
mod citizen;
mod crashes;
mod differential;
mod docs;
mod environment;
mod mistakes;
mod pins;
mod project;
mod reports;
