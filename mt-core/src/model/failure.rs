//! A counterexample as plain fields, for the programs that `cargo metamorphic suggest` runs.

use super::outcome::Outcome;
use super::trial::Ending;

#[derive(Clone, Debug)]
pub struct Failure {
    /// The name and the text of each input, step and side.
    pub values: Vec<(String, String)>,
    /// The place and the message of a panic.
    pub panic: Option<(String, String)>,
    /// What a comparator or a failed `?` said.
    pub explanation: String,
    pub blames_the_test: bool,
    pub is_flaky: bool,
}

impl Outcome {
    #[doc(hidden)]
    pub fn failure(&self) -> Option<Failure> {
        let found = self.counterexample.as_ref()?;
        let lines = found.case.trace.lines.iter().chain(&found.case.sides);
        let (panic, explanation) = match found.case.ending.clone() {
            Ending::Panicked { place, message, .. } => (Some((place, message)), String::new()),
            Ending::Violated { explanation: text } | Ending::Errored { message: text, .. } => {
                (None, text)
            }
            _ => (None, String::new()),
        };
        Some(Failure {
            values: lines
                .map(|line| (line.name.clone(), line.value.clone()))
                .collect(),
            panic,
            explanation,
            blames_the_test: found.case.ending.blames_the_test(),
            is_flaky: found.rerun.is_some(),
        })
    }
}
