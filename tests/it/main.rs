//! Tests through the public macros, in one binary so that they link once.

mod answers;
mod borrowed_results;
mod changes;
mod checks;
mod claims;
mod comparators;
mod errors;
mod everyday;
mod faults;
mod fixtures;
mod generators;
mod language;
mod layers;
mod limits;
mod noisy;
mod own_types;
mod pack_uses;
mod reports;
mod services;
mod shrinking;
mod signatures;
mod stateful;
mod states;
mod subjects;
mod wording;
