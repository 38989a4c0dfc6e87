//! Writes the JSON record of a run, which `cargo metamorphic` reads.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::{Duration, SystemTime};

use mt_options::StableHasher;

use super::case::explain;
use super::replay::replay;
use crate::codec::ToJson;
use crate::files;
use crate::model::record::{self, Record, Status};
use crate::model::{Description, Ending, Line, Outcome, Part, ProblemKind, Shown};
use crate::secrets::{self, hide};
use crate::text::cut;

const VALUE_WIDTH: usize = 16 * 1024;

pub(crate) fn describe(relation: &Description) -> record::Relation {
    let mut options = BTreeMap::<String, String>::new();
    for &(name, value) in relation.written {
        let value = value.trim_start_matches(mt_options::COMPUTED);
        let separator = match name {
            "allow" | "catches" => Some(", ".into()),
            "example" | "generate" | "known" | "protect" => {
                Some(mt_options::LIST_BREAK.to_string())
            }
            _ => None,
        };
        let value = match options.get(name).zip(separator) {
            Some((earlier, separator)) => format!("{earlier}{separator}{value}"),
            None => value.into(),
        };
        options.insert(name.into(), value);
    }
    record::Relation {
        package: relation.package().into(),
        path: relation.path().into(),
        statement: relation.statement.into(),
        generators: relation.binders.into(),
        labels: Some(relation.labels.into()),
        docs: relation.docs.into(),
        pack: relation.pack().map(String::from),
        file: relation.file.into(),
        line: relation.line.into(),
        options,
    }
}

fn case(case: &Shown, outcome: &Outcome) -> record::Case {
    let short = |line: &Line| Line {
        value: cut(&line.value, VALUE_WIDTH),
        ..line.clone()
    };
    record::Case {
        ending: match case.ending {
            Ending::Held => record::Ending::Held,
            Ending::Discarded { .. } => record::Ending::Discarded,
            Ending::Errored { .. } => record::Ending::Errored,
            _ => record::Ending::Violated,
        },
        explanation: explain(&case.ending, outcome).map(|text| cut(&text, VALUE_WIDTH)),
        values: case.trace.lines.iter().map(short).collect(),
        sides: case.sides.iter().map(short).collect(),
    }
}

/// Whether `name` is a whole argument, or a part of one, of a call in the text `call`.
fn is_argument(name: &str, call: &str) -> bool {
    let arguments = call.split_once('(').unwrap_or_default().1;
    let is_in_word = |next: Option<char>| next.is_some_and(|c| c.is_alphanumeric() || c == '_');
    arguments.match_indices(name).any(|(start, _)| {
        !is_in_word(arguments[..start].chars().next_back())
            && !is_in_word(arguments[start + name.len()..].chars().next())
    })
}

/// A sample keeps its inputs, and the arguments and results of the compared calls. Any other step
/// may be a client, with its credentials.
fn sample(shown: &Shown, outcome: &Outcome) -> record::Case {
    let mut sample = case(shown, outcome);
    let is_run = |line: &&Line| matches!(line.part, Part::SourceOutput | Part::FollowUpOutput);
    let runs = Vec::from_iter(shown.trace.lines.iter().filter(is_run));
    let is_passed = |name: &str| runs.iter().any(|run| is_argument(name, &run.name));
    // What the statement does not spell is a note, or a part of an input's history.
    let squeezed = |code: &str| String::from_iter(code.split_whitespace());
    let statement = squeezed(outcome.relation.statement);
    sample.values.retain(|line| {
        line.part != Part::Step
            || is_passed(&line.name)
            || !statement.contains(&squeezed(&line.name))
    });
    sample
}

/// Hides secrets before a value is cut, as the start of one would no longer be found.
fn without_secrets(outcome: &Outcome) -> Outcome {
    let mut outcome = outcome.clone();
    let found = outcome.counterexample.iter_mut().chain(&mut outcome.others);
    let failures = found.flat_map(|found| [&mut found.case].into_iter().chain(&mut found.rerun));
    for shown in failures.chain(&mut outcome.samples) {
        for line in shown.trace.lines.iter_mut().chain(&mut shown.sides) {
            line.value = hide(&line.value);
        }
        if let Ending::Violated { explanation: text }
        | Ending::Errored { message: text }
        | Ending::Panicked { message: text, .. } = &mut shown.ending
        {
            *text = hide(text);
        }
    }
    let problem = outcome
        .problem
        .iter_mut()
        .map(|problem| &mut problem.message);
    let warnings = outcome
        .warnings
        .iter_mut()
        .map(|warning| &mut warning.message);
    let declined = outcome.counts.first_declined.iter_mut();
    for text in problem
        .chain(warnings)
        .chain(declined.map(|(fixture, _)| fixture))
    {
        *text = hide(text);
    }
    outcome
}

/// The commit of the tree, so that records of different commits are not merged unawares.
fn commit(root: &Path) -> Option<&'static str> {
    static COMMIT: std::sync::OnceLock<Option<String>> = std::sync::OnceLock::new();
    let from_git = || {
        let output = std::process::Command::new("git")
            .args(["rev-parse", "HEAD"])
            .current_dir(root)
            .output()
            .ok()?;
        output
            .status
            .success()
            .then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
    };
    COMMIT
        .get_or_init(|| std::env::var("METAMORPHIC_COMMIT").ok().or_else(from_git))
        .as_deref()
        .filter(|commit| !commit.is_empty())
}

fn status(outcome: &Outcome) -> Status {
    match outcome.problem.as_ref().map(|problem| problem.kind) {
        None => Status::Held,
        Some(ProblemKind::Violated) => Status::Violated,
        Some(ProblemKind::Empty) => Status::Empty,
        Some(ProblemKind::Incomplete | ProblemKind::Undecided) => Status::Incomplete,
        Some(ProblemKind::Unusable) => Status::Unusable,
    }
}

/// Without `collect`, whose sort is slow to compile.
fn map<T>(entries: impl IntoIterator<Item = (String, T)>) -> BTreeMap<String, T> {
    let mut map = BTreeMap::new();
    map.extend(entries);
    map
}

fn tokens(outcome: &Outcome) -> BTreeMap<String, u64> {
    let calls = || outcome.calls.iter();
    let input = calls().map(|calls| calls.input_tokens).sum::<u64>();
    let output = calls().map(|calls| calls.output_tokens).sum();
    let both = [("input".into(), input), ("output".into(), output)];
    map(both.into_iter().filter(|_| input + output > 0))
}

fn record(outcome: &Outcome) -> Record {
    let Outcome {
        relation,
        settings,
        counts,
        evidence,
        ..
    } = outcome;
    let options = &settings.options;
    let mut described = describe(relation);
    for (name, value) in &options.system {
        described
            .options
            .insert(format!("system.{name}"), value.clone());
    }
    Record {
        format: record::FORMAT,
        relation: described,
        commit: commit(&relation.root()).map(String::from),
        shard: std::env::var("METAMORPHIC_SHARD").ok(),
        timestamp: SystemTime::UNIX_EPOCH
            .elapsed()
            .ok()
            .map(|time| time.as_secs()),
        passed: outcome.passed(),
        status: status(outcome),
        seed: format!("{:016x}", settings.seed()),
        seconds: outcome.elapsed.as_secs_f64(),
        settings: record::Settings {
            cases: options.cases(),
            time: options.time.as_ref().map(Duration::as_secs_f64),
            timeout: options.timeout.as_ref().map(Duration::as_secs_f64),
            warn: options.warn,
            strict: options.strict,
            fork: options.fork,
            repeat: options.repeat(),
            pass_rate: options.pass_rate,
            max_calls: options.max_calls,
        },
        counts: record::Counts {
            held: counts.held,
            violated: counts.violated,
            discarded: counts.discarded,
            errored: counts.errored,
            pins: counts.pins,
        },
        discards: map(counts.discard_reasons.clone()),
        labels: map(evidence.labels.iter().map(|label| {
            (
                label.name.clone(),
                record::Label {
                    held: label.held,
                    violated: label.violated,
                    answers: Vec::new(),
                },
            )
        })),
        calls: map(outcome
            .calls
            .iter()
            .map(|calls| (calls.function.clone(), calls.count))),
        latency: map(outcome
            .calls
            .iter()
            .filter(|calls| calls.timed > 0)
            .map(|calls| {
                let latency = record::Latency {
                    mean: calls.seconds / calls.timed as f64,
                    longest: calls.longest,
                };
                (calls.function.clone(), latency)
            })),
        tokens: tokens(outcome),
        fixtures: outcome.fixtures.clone(),
        answers: counts.answers.clone(),
        origins: evidence.origins.clone(),
        warnings: outcome
            .warnings
            .iter()
            .map(|warning| record::Warning {
                check: warning.check.name().into(),
                message: warning.message.clone(),
            })
            .collect(),
        rate: outcome.rate.clone(),
        caught: map(outcome.caught.iter().map(|(replacement, by)| {
            (
                replacement.to_string(),
                by.iter().map(ToString::to_string).collect(),
            )
        })),
        samples: outcome
            .samples
            .iter()
            .map(|shown| sample(shown, outcome))
            .collect(),
        counterexample: outcome
            .counterexample
            .as_ref()
            .map(|found| case(&found.case, outcome)),
        replay: replay(outcome),
        report: outcome.to_string(),
    }
}

pub(crate) fn write(outcome: &Outcome, folder: &Path) -> Result<(), String> {
    let relation = &outcome.relation;
    // A library and a binary of one package can have the same paths, but not the same files.
    let file = StableHasher::of_text(relation.file) as u16;
    let path = folder.join(format!(
        "{}.{}-{file:04x}.json",
        relation.package(),
        files::name_for(relation.path())
    ));
    let json = secrets::in_json(record(&without_secrets(outcome)).to_json(), hide);
    files::write_atomically(&path, &format!("{json:#}\n")).map_err(|error| {
        format!("cannot write the record {}: {error}\nset METAMORPHIC_RECORD to a folder that can be written", path.display())
    })
}
