//! The values of a case as text, in the order in which they came about.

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

/// Keeps repeated lines, and of a very long case only the two ends.
#[derive(Clone, Debug, Default)]
pub(crate) struct Trace {
    pub lines: Vec<Line>,
    /// How many lines are missing after the first [`Trace::END`].
    pub omitted: usize,
}

impl Trace {
    pub(crate) const END: usize = 400;

    pub(crate) fn push(&mut self, line: Line) {
        if self.lines.len() == 3 * Self::END {
            self.lines.drain(Self::END..2 * Self::END);
            self.omitted += Self::END;
        }
        self.lines.push(line);
    }
}
