//! The client, and a whole release gate, against servers on loopback.

#![cfg(feature = "chat")]

mod assistant;
mod client;
mod flaws;
mod gate;
mod server;
