//! Tests through the public macros, in one binary so that they link once.

mod answers;
mod checks;
mod comparators;
mod faults;
mod fixtures;
mod generators;
mod language;
mod noisy;
mod pack_uses;
mod reports;
mod shrinking;
mod subjects;
