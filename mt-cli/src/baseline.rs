//! What changed since an earlier run, such as that of another prompt or model.

use std::collections::BTreeSet;

use mt_core::model::interval;
use mt_core::model::record::{Label, Record};
use serde::Serialize;

/// A share of runs that held, with its 95% interval.
#[derive(Serialize)]
pub struct Share {
    held: u64,
    runs: u64,
    low: f64,
    high: f64,
}

/// A whole relation, or one of its groups.
#[derive(Serialize)]
pub struct Row {
    pub name: String,
    pub before: Option<Share>,
    pub after: Option<Share>,
    pub verdict: &'static str,
}

#[derive(Serialize)]
pub struct Change {
    pub path: String,
    /// The facts of `system(…)` before and after.
    pub systems: [String; 2],
    pub rows: Vec<Row>,
    /// Fixtures that always held and are now violated, and the reverse.
    pub broken: Vec<String>,
    pub mended: Vec<String>,
}

pub fn describe(share: &Option<Share>) -> String {
    share.as_ref().map_or(
        "no runs".into(),
        |Share {
             held,
             runs,
             low,
             high,
         }| {
            format!(
                "{held} of {runs}, {:.1}% ({:.1}% to {:.1}%)",
                100.0 * *held as f64 / *runs as f64,
                100.0 * low,
                100.0 * high
            )
        },
    )
}

fn share(record: &Record, Label { held, violated, .. }: &Label) -> Option<Share> {
    let runs = held + violated;
    let inputs = record.rate.as_ref().and_then(|rate| rate.inputs);
    let (low, high) = interval::of_group(*held, runs, record.settings.repeat, inputs);
    (runs > 0).then_some(Share {
        held: *held,
        runs,
        low,
        high,
    })
}

fn overall(record: &Record) -> Option<Share> {
    match &record.rate {
        Some(rate) if rate.runs > 0 => Some(Share {
            held: rate.held,
            runs: rate.runs,
            low: rate.low,
            high: rate.high,
        }),
        _ => share(
            record,
            &Label {
                held: record.counts.held,
                violated: record.counts.violated,
                ..Label::default()
            },
        ),
    }
}

/// A change is called one only if the intervals do not overlap.
fn row(name: &str, before: Option<Share>, after: Option<Share>) -> Row {
    let verdict = match (&before, &after) {
        (None, _) => "new",
        (_, None) => "gone",
        (Some(before), Some(after)) if after.high < before.low => "worse",
        (Some(before), Some(after)) if after.low > before.high => "better",
        (Some(before), Some(after)) if before.held * after.runs == after.held * before.runs => {
            "same"
        }
        _ => "within noise",
    };
    Row {
        name: name.into(),
        before,
        after,
        verdict,
    }
}

fn system(record: Option<&Record>) -> String {
    let options = record
        .into_iter()
        .flat_map(|record| &record.relation.options);
    let facts = options
        .filter_map(|(name, value)| Some(format!("{} = {value}", name.strip_prefix("system.")?)));
    Vec::from_iter(facts).join(", ")
}

/// The fixtures that held in every run of `first`, and were violated in `second`.
fn flipped(first: Option<&Record>, second: Option<&Record>) -> Vec<String> {
    let Some((first, second)) = first.zip(second) else {
        return Vec::new();
    };
    let is_violated = |name: &String| {
        second
            .fixtures
            .get(name)
            .is_some_and(|counts| counts.violated > 0)
    };
    let flips = first
        .fixtures
        .iter()
        .filter(|(name, counts)| counts.violated == 0 && is_violated(name));
    flips.map(|(name, _)| name.clone()).collect()
}

fn change(path: &str, before: Option<&Record>, after: Option<&Record>) -> Change {
    let mut rows = vec![row(
        "all cases",
        before.and_then(overall),
        after.and_then(overall),
    )];
    for group in BTreeSet::from_iter(
        before
            .iter()
            .chain(&after)
            .flat_map(|record| record.labels.keys()),
    ) {
        let of = |record: Option<&Record>| share(record?, record?.labels.get(group)?);
        rows.push(row(group, of(before), of(after)));
    }
    Change {
        path: path.into(),
        systems: [before, after].map(system),
        rows,
        broken: flipped(before, after),
        mended: flipped(after, before),
    }
}

/// One change for each relation that has a pass rate or fixtures, or whose status differs.
pub fn compare(before: &[Record], after: &[Record]) -> Vec<Change> {
    let mut changes = Vec::new();
    for (package, path) in BTreeSet::from_iter(
        before
            .iter()
            .chain(after)
            .map(|record| (&record.relation.package, &record.relation.path)),
    ) {
        let [before, after] = [before, after].map(|records| {
            records
                .iter()
                .find(|record| record.relation.package == *package && record.relation.path == *path)
        });
        let is_measured = before
            .iter()
            .chain(&after)
            .any(|record| record.rate.is_some() || !record.fixtures.is_empty());
        if is_measured || before.map(|record| record.status) != after.map(|record| record.status) {
            changes.push(change(path, before, after));
        }
    }
    changes.sort_by_key(|change| {
        (
            change.rows.iter().all(|row| row.verdict != "worse"),
            change.broken.is_empty(),
        )
    });
    changes
}
