//! A Markdown summary, as for a pull request.

use mt_core::text::printable;

use crate::baseline::{Change, describe};
use crate::records::Records;

/// Keeps the summary within what CI systems accept.
const MAX_ROWS: usize = 200;
const MAX_FIXTURES: usize = 20;

fn escaped(text: &str) -> String {
    printable(text)
        .chars()
        .flat_map(|character| {
            character
                .is_ascii_punctuation()
                .then_some('\\')
                .into_iter()
                .chain([character])
        })
        .collect()
}

fn change(change: &Change) -> String {
    let [before, after] = change.systems.each_ref().map(|system| escaped(system));
    let mut text = format!(
        "\n## Since the baseline: {}\n\n| | Before {before} | After {after} | Change |\n|---|---|---|---|\n",
        escaped(&change.path)
    );
    for row in &change.rows {
        text += &format!(
            "| {} | {} | {} | {} |\n",
            escaped(&row.name),
            describe(&row.before),
            describe(&row.after),
            row.verdict
        );
    }
    text.push('\n');
    for (word, fixtures) in [("Broke", &change.broken), ("Mended", &change.mended)] {
        text.extend(
            fixtures
                .iter()
                .take(MAX_FIXTURES)
                .map(|fixture| format!("- {word}: {}\n", escaped(fixture))),
        );
        text.extend(
            (fixtures.len() > MAX_FIXTURES)
                .then(|| format!("- {word}: {} more\n", fixtures.len() - MAX_FIXTURES)),
        );
    }
    text
}

pub(super) fn render(records: &Records) -> Result<String, String> {
    let mut page = format!("# Metamorphic report\n\n{}\n", super::summary(records));
    page.extend(
        records
            .gaps
            .iter()
            .map(|gap| format!("\n**Incomplete:** {}\n", escaped(gap))),
    );
    page.extend(records.changes.iter().flatten().take(MAX_ROWS).map(change));
    for record in records
        .all
        .iter()
        .filter(|record| !record.passed || record.is_warning())
        .take(MAX_ROWS)
    {
        // An indented block has no fence that a value could close.
        let report = String::from_iter(
            record
                .report
                .lines()
                .map(|line| format!("    {}\n", printable(line))),
        );
        page += &format!(
            "\n## {}: {}\n\n{report}",
            if record.passed { "Warning" } else { "Failed" },
            escaped(&record.relation.path)
        );
    }
    page += "\n| Relation | Status | Held | Discarded |\n|---|---|---|---|\n";
    for record in records.all.iter().take(MAX_ROWS) {
        let path = escaped(&record.relation.path);
        let counts = &record.counts;
        page += &format!(
            "| {path} | {} | {} | {} |\n",
            super::status(record),
            counts.held,
            counts.discarded
        );
    }
    if records.all.len() > MAX_ROWS {
        page += &format!(
            "\n{} more are in the HTML report.\n",
            records.all.len() - MAX_ROWS
        );
    }
    Ok(page)
}
