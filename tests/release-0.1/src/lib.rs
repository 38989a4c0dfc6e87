//! Programs written against release 0.1.
#![cfg(test)]
#![allow(dead_code)]

mod behaviour;
mod language;
mod packs;
mod signatures;
mod subjects;
