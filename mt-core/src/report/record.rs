//! The JSON record of a run, which `cargo metamorphic` reads.

use std::path::Path;

use serde_json::{Map, Value, json};

use super::terminal;
use super::text::cut;
use crate::case::trial::{Ending, Line, Part};
use crate::files;
use crate::outcome::{Outcome, ProblemKind, Shown};
use crate::registry::Relation;

const FORMAT: u64 = 1;
const VALUE_WIDTH: usize = 16 * 1024;

pub(crate) fn describe(relation: &Relation) -> Value {
    let mut options = Map::new();
    for &(name, value) in relation.options() {
        let earlier = options.get(name).and_then(Value::as_str).filter(|_| matches!(name, "allow" | "catches"));
        let value = earlier.map_or_else(|| value.into(), |earlier| format!("{earlier}, {value}"));
        options.insert(name.into(), value.into());
    }
    json!({
        "package": relation.package(),
        "path": relation.path(),
        "statement": relation.statement(),
        "generators": relation.0.binders,
        "docs": relation.docs(),
        "pack": relation.pack(),
        "file": relation.file(),
        "line": relation.line(),
        "options": options,
    })
}

fn case(case: &Shown, outcome: &Outcome) -> Value {
    let line = |line: &Line| {
        let part = match line.part {
            Part::Input => "input",
            Part::Step => "step",
            Part::SourceOutput => "source_output",
            Part::FollowUpOutput => "follow_up_output",
        };
        json!({ "name": line.name, "part": part, "value": cut(&line.value, VALUE_WIDTH) })
    };
    json!({
        "ending": match case.ending {
            Ending::Held => "held",
            Ending::Discarded { .. } => "discarded",
            Ending::Errored { .. } => "errored",
            _ => "violated",
        },
        "explanation": terminal::explain(&case.ending, outcome).map(|text| cut(&text, VALUE_WIDTH)),
        "values": Value::from_iter(case.lines.iter().map(line)),
        "sides": Value::from_iter(case.sides.iter().map(line)),
    })
}

/// The commit of the tree, so that records of different commits are not merged unawares.
fn commit(root: &Path) -> Option<&'static str> {
    static COMMIT: std::sync::OnceLock<Option<String>> = std::sync::OnceLock::new();
    let from_git = || {
        let output = std::process::Command::new("git").args(["rev-parse", "HEAD"]).current_dir(root).output().ok()?;
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
    };
    COMMIT
        .get_or_init(|| std::env::var("METAMORPHIC_COMMIT").ok().or_else(from_git))
        .as_deref()
        .filter(|commit| !commit.is_empty())
}

fn record(outcome: &Outcome) -> Value {
    let Outcome { relation, settings, counts, evidence, .. } = outcome;
    json!({
        "format": FORMAT,
        "relation": describe(relation),
        "commit": commit(&relation.root()),
        "shard": std::env::var("METAMORPHIC_SHARD").ok(),
        "passed": outcome.passed(),
        "status": match outcome.problem.as_ref().map(|problem| problem.kind) {
            None => "held",
            Some(ProblemKind::Violated) => "violated",
            Some(ProblemKind::Empty) => "empty",
            Some(ProblemKind::Incomplete | ProblemKind::Undecided) => "incomplete",
            Some(ProblemKind::Unusable) => "unusable",
        },
        "seed": format!("{:016x}", settings.seed),
        "seconds": outcome.elapsed.as_secs_f64(),
        "settings": {
            "cases": settings.cases,
            "time": settings.time.map(|time| time.as_secs_f64()),
            "timeout": settings.timeout.map(|time| time.as_secs_f64()),
            "warn": settings.warn,
            "strict": settings.strict,
            "fork": settings.fork,
            "repeat": settings.repeat,
            "pass_rate": settings.pass_rate,
            "max_calls": settings.max_calls,
        },
        "counts": { "held": counts.held, "violated": counts.violated, "discarded": counts.discarded, "errored": counts.errored, "pins": counts.pins },
        "discards": Map::from_iter(counts.discard_reasons.iter().map(|(reason, count)| (reason.clone(), json!(count)))),
        "labels": Map::from_iter(evidence.labels.iter().map(|label| (label.name.clone(), json!({ "held": label.count, "violated": label.violated })))),
        "calls": Map::from_iter(evidence.calls.iter().map(|(function, count)| (function.clone(), json!(count)))),
        "origins": evidence.origins,
        "warnings": Value::from_iter(outcome.warnings.iter().map(|warning| json!({ "check": warning.check, "message": warning.message }))),
        "rate": outcome.rate.as_ref().map(|rate| json!({
            "held": rate.held,
            "runs": rate.runs,
            "low": rate.interval.0,
            "high": rate.interval.1,
            "threshold": rate.threshold,
            "noise_pairs": rate.noise_pairs,
            "disagreements": rate.disagreements,
        })),
        "caught": Map::from_iter(outcome.caught.iter().map(|(replacement, by)| ((*replacement).into(), json!(by)))),
        "samples": Value::from_iter(outcome.samples.iter().map(|sample| case(sample, outcome))),
        "counterexample": outcome.counterexample.as_ref().map(|found| case(&found.case, outcome)),
        "replay": terminal::replay(outcome),
        "report": outcome.to_string(),
    })
}

pub(crate) fn write(outcome: &Outcome, folder: &Path) -> Result<(), String> {
    let relation = &outcome.relation;
    // A library and a binary of one package can have the same paths, but not the same files.
    let name = format!(
        "{}.{}-{:04x}.json",
        relation.package(),
        files::name_for(relation.path()),
        files::stable_hash(relation.file()) as u16
    );
    let path = folder.join(name);
    files::write_atomically(&path, &format!("{:#}\n", record(outcome))).map_err(|error| {
        format!(
            "cannot write the record {}: {error}\nset METAMORPHIC_RECORD to a folder that can be written",
            path.display()
        )
    })
}
