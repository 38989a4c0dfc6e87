//! Tests through the public macros, in one binary so that they link once.

mod language;
mod subjects;
