//! A Markdown summary, as for a pull request.

use std::collections::BTreeMap;

use mt_core::text::{cut, printable};

use crate::baseline::{Change, Flip, describe};
use crate::records::Records;

/// Keeps the summary within what CI systems accept.
const MAX_ROWS: usize = 200;
const MAX_FIXTURES: usize = 20;
const MAX_ANSWERS: usize = 5;
const ANSWER_WIDTH: usize = 100;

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

/// The most frequent answers, with their counts.
fn distribution(answers: &BTreeMap<String, u64>) -> String {
    let mut all = Vec::from_iter(answers);
    all.sort_by_key(|(_, times)| std::cmp::Reverse(**times));
    let shown = all.iter().take(MAX_ANSWERS);
    let mut parts = Vec::from_iter(
        shown.map(|(answer, times)| format!("{times} × {}", escaped(&cut(answer, ANSWER_WIDTH)))),
    );
    parts.extend((all.len() > MAX_ANSWERS).then(|| "…".into()));
    parts.join(", ")
}

fn flip(word: &str, Flip { fixture, answers }: &Flip) -> String {
    let mut text = format!("- {word}: {}\n", escaped(fixture));
    for (when, calls) in ["before", "after"].iter().zip(answers) {
        for [name, answer] in calls {
            text += &format!(
                "  - {when}: {} = {}\n",
                escaped(name),
                escaped(&cut(answer, ANSWER_WIDTH))
            );
        }
    }
    text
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
    if change.answers.iter().any(|answers| !answers.is_empty()) {
        let [before, after] = change.answers.each_ref().map(distribution);
        text += &format!("| answers | {before} | {after} | |\n");
    }
    for warning in &change.warnings {
        text += &format!("\n**Warning:** {}\n", escaped(warning));
    }
    text.push('\n');
    for (word, fixtures) in [("Broke", &change.broken), ("Mended", &change.mended)] {
        text.extend(
            fixtures
                .iter()
                .take(MAX_FIXTURES)
                .map(|fixture| flip(word, fixture)),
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
