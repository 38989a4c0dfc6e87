//! What a test says while one of its cases does not end.

use std::time::Duration;

use super::replay::replay;
use crate::model::{Outcome, Part};
use crate::text::{cut, printable};

const VALUE_WIDTH: usize = 800;
const MOST_LINES: usize = 40;

/// The counterexample of `outcome` is the case, as far as it could be built again.
pub(crate) fn render(outcome: &Outcome, time: Duration) -> String {
    let relation = &outcome.relation;
    let mut lines = vec![
        format!(
            "warning: a case has run for {} s: {}",
            time.as_secs(),
            relation.statement
        ),
        format!("  at {}:{}", relation.file, relation.line),
    ];
    let values = (outcome.counterexample.iter()).flat_map(|found| &found.case.trace.lines);
    let values = Vec::from_iter(values);
    if !values.iter().any(|line| line.part == Part::Input) {
        lines.push("  its inputs or shared systems are slow to build".into());
    }
    for line in &values[values.len().saturating_sub(MOST_LINES)..] {
        lines.push(match cut(&line.value, VALUE_WIDTH).as_str() {
            "" => format!("  {}", line.name),
            value => format!("  {} = {value}", line.name),
        });
    }
    lines.push("  if it hangs, this shrinks and pins it; if it is only slow, a `timeout` ends this warning".into());
    lines.push(format!("  replay: {}", replay(outcome)));
    Vec::from_iter(lines.iter().map(|line| printable(line))).join("\n")
}
