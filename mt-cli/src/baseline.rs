//! What changed since an earlier run, such as that of another prompt or model.

use std::collections::{BTreeMap, BTreeSet};

use mt_core::codec::ToJson;
use mt_core::model::interval;
use mt_core::model::record::{Label, Record, Status};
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

/// A fixture that fared otherwise than before, with each call's name and answer before and after.
#[derive(Serialize)]
pub struct Flip {
    pub fixture: String,
    pub answers: [Vec<[String; 2]>; 2],
}

#[derive(Serialize)]
pub struct Change {
    pub path: String,
    /// The facts of `system(…)` before and after.
    pub systems: [String; 2],
    pub rows: Vec<Row>,
    /// Fixtures that always held and are now violated, and the reverse.
    pub broken: Vec<Flip>,
    pub mended: Vec<Flip>,
    /// The status, and how often each answer came, before and after.
    pub statuses: [Option<String>; 2],
    pub answers: [BTreeMap<String, u64>; 2],
    /// What the later run said of a system that nearly always gives one answer.
    pub warnings: Vec<String>,
}

impl Change {
    /// Whether the relation, or one of its groups, got worse beyond noise.
    pub fn is_worse(&self) -> bool {
        self.rows.iter().any(|row| row.verdict == "worse")
    }
}

pub fn status(record: &Record) -> String {
    record.status.to_json().as_str().unwrap_or_default().into()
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

fn share(record: &Record, group: &str, Label { held, violated, .. }: &Label) -> Option<Share> {
    let runs = held + violated;
    let rate = record.rate.as_ref();
    let inputs = rate.and_then(|rate| rate.groups.get(group).copied().or(rate.inputs));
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
            "",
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

/// The fixtures that both runs have, of which `flips` holds for how they fared before and after.
fn flipped(
    before: Option<&Record>,
    after: Option<&Record>,
    flips: fn(bool, bool) -> bool,
) -> Vec<Flip> {
    let answers = |fared: &Label| {
        let lines = fared.answers.iter();
        Vec::from_iter(lines.map(|line| [line.name.clone(), line.value.clone()]))
    };
    let flip = |(fixture, earlier): (&String, &Label)| {
        let later = after?.fixtures.get(fixture)?;
        flips(earlier.violated == 0, later.violated == 0).then(|| Flip {
            fixture: fixture.clone(),
            answers: [earlier, later].map(answers),
        })
    };
    let fixtures = before.into_iter().flat_map(|record| &record.fixtures);
    fixtures.filter_map(flip).collect()
}

fn change(path: &str, before: Option<&Record>, after: Option<&Record>) -> Change {
    let mut rows = vec![row(
        "all cases",
        before.and_then(overall),
        after.and_then(overall),
    )];
    // Without a pass rate, a run ends at its first violation, and its share says nothing.
    if let Some((before, after)) = before.zip(after).filter(|(_, after)| after.rate.is_none()) {
        match (before.status, after.status) {
            (Status::Held, Status::Violated) => rows[0].verdict = "worse",
            (Status::Violated, Status::Held) => rows[0].verdict = "better",
            _ => {}
        }
    }
    for group in BTreeSet::from_iter(
        before
            .iter()
            .chain(&after)
            .flat_map(|record| record.labels.keys()),
    ) {
        let of = |record: Option<&Record>| share(record?, group, record?.labels.get(group)?);
        rows.push(row(group, of(before), of(after)));
    }
    Change {
        path: path.into(),
        systems: [before, after].map(system),
        rows,
        broken: flipped(before, after, |held, holds| held && !holds),
        mended: flipped(before, after, |held, holds| !held && holds),
        statuses: [before, after].map(|record| record.map(status)),
        answers: [before, after].map(|record| {
            record
                .map(|record| record.answers.clone())
                .unwrap_or_default()
        }),
        warnings: (after.iter().flat_map(|record| &record.warnings))
            .filter(|warning| warning.check == mt_options::Check::ConstantOutput.name())
            .map(|warning| warning.message.clone())
            .collect(),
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
    changes.sort_by_key(|change| (!change.is_worse(), change.broken.is_empty()));
    changes
}
