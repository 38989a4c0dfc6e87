//! The values of a case as text, in the order in which they came about.

use crate::text::keeps_whole;

/// The part that a value plays in a statement.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Part {
    Input,
    /// A transformed input, or any other value on the way.
    Step,
    /// What the function gave for the unchanged input.
    SourceOutput,
    FollowUpOutput,
}

/// One `name = value` line of a report. A step that gives nothing has an empty value.
#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    pub name: String,
    pub value: String,
    pub part: Part,
}

/// The claim that ended a case, where the statement alone does not say which.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct FailedClaim {
    pub text: String,
    /// Its file and line.
    pub place: String,
}

/// Keeps repeated lines, and of a very long case only the two ends.
#[derive(Clone, Debug, Default)]
pub(crate) struct Trace {
    pub lines: Vec<Line>,
    /// How many lines are missing from the middle.
    pub omitted: usize,
}

impl Trace {
    pub(crate) fn push(&mut self, line: Line) {
        let end = if keeps_whole() { 20_000 } else { 400 };
        if self.lines.len() == 3 * end {
            self.lines.drain(end..2 * end);
            self.omitted += end;
        }
        self.lines.push(line);
    }
}
