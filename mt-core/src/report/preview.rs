//! The text of `cargo metamorphic preview` for one relation.

use crate::engine::Preview;
use crate::model::protocol::CANNOT_RUN;
use crate::model::{Description, Ending};
use crate::text::{cut, printable};

const VALUE_WIDTH: usize = 300;

/// Shows `most` cases that would be asked, and as many that would not.
pub(crate) fn render(relation: &Description, preview: &Preview, most: usize) -> String {
    let mut lines = vec![format!("{}: {}", relation.path(), relation.statement)];
    let calls = preview
        .calls
        .iter()
        .map(|(function, calls)| format!(", {calls} calls to `{function}`"));
    let declined = preview
        .cases
        .iter()
        .filter(|case| matches!(case.ending, Ending::Discarded { .. }))
        .count();
    lines.push(format!(
        "  planned: {} cases{}; {declined} more are discarded",
        preview.planned,
        String::from_iter(calls)
    ));
    let asked = preview
        .cases
        .iter()
        .filter(|case| case.ending == Ending::Held)
        .take(most);
    let others = preview
        .cases
        .iter()
        .filter(|case| case.ending != Ending::Held)
        .take(most);
    for case in asked.chain(others) {
        lines.push(String::new());
        // Systems and word lists are the same in every case.
        let values = case
            .trace
            .lines
            .iter()
            .filter(|line| !line.value.starts_with('<'));
        let mut values = Vec::from_iter(values);
        values.dedup_by_key(|line| &line.value);
        lines.extend(
            values
                .iter()
                .map(|line| format!("  {} = {}", line.name, cut(&line.value, VALUE_WIDTH))),
        );
        lines.extend(match &case.ending {
            Ending::Discarded { reason } => Some(format!("  discarded by {reason}")),
            Ending::Unusable { message }
            | Ending::Errored { message }
            | Ending::Panicked { message, .. } => Some(format!("{CANNOT_RUN}{message}")),
            _ => None,
        });
    }
    lines.iter().map(|line| printable(line) + "\n").collect()
}
