//! What a relation's `#[test]` does around the run: the environment, pins, records and output.

use std::io::{self, IsTerminal, Write};

use super::{Runner, child};
use crate::outcome::ProblemKind;
use crate::pin::PinFile;
use crate::registry::{Relation, relations};
use crate::report::{record, terminal};

/// Asks for the registry, in place of a run. The exit code keeps that from passing for a test.
const LIST: &str = "__METAMORPHIC_LIST";
const LISTED: i32 = 75;

/// The body of every generated test.
pub fn test(relation: &Relation) {
    child::serve_if_child(relation);
    if std::env::var_os(LIST).is_some() {
        let listing = serde_json::Value::from_iter(relations().into_iter().map(record::describe));
        let _ = writeln!(io::stdout(), "\n{LIST}{listing}");
        std::process::exit(LISTED);
    }
    let mut runner = Runner::new(*relation);
    runner.invalid = runner.invalid.and_then(|()| runner.settings.apply_environment());
    let mut outcome = runner.run();
    let pin = outcome.counterexample.as_ref().and_then(|found| found.pin.as_ref());
    outcome.pin_note = pin.filter(|_| !outcome.passed()).map(|pin| PinFile::of(relation).add(pin));
    let recorded = outcome
        .settings
        .record
        .as_ref()
        .map_or(Ok(()), |folder| record::write(&outcome, &relation.root().join(folder)));
    let colour = io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    if let Err(cause) = recorded {
        eprintln!("{}", terminal::render(&outcome, colour));
        (outcome.problem, outcome.counterexample) = (Some(ProblemKind::Unusable.because(cause)), None);
    }
    if !outcome.passed() {
        eprintln!("{}", terminal::render(&outcome, colour));
        // Unlike `panic!`, this adds no message or backtrace of its own below the report.
        std::panic::resume_unwind(Box::new(terminal::render(&outcome, false)));
    }
    let evidence = &outcome.evidence;
    if outcome.problem.is_some()
        || !outcome.warnings.is_empty()
        || outcome.rate.is_some()
        || !evidence.origins.is_empty()
    {
        // Straight to the stream, because the harness hides what a passing test prints.
        let _ = io::stderr().write_all(format!("\n{}\n", terminal::render(&outcome, colour)).as_bytes());
    } else if !evidence.labels.is_empty() || !outcome.caught.is_empty() {
        eprintln!("{}", terminal::render(&outcome, colour));
    }
}
