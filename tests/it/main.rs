//! Tests through the public macros, in one binary so that they link once.

mod checks;
mod comparators;
mod faults;
mod generators;
mod language;
mod pack_uses;
mod reports;
mod shrinking;
mod subjects;
