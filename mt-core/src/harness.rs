//! What a relation's `#[test]` does around the run: the environment, pins, records and output.

use std::io::{self, IsTerminal, Write};
use std::sync::Once;

use crate::codec::ToJson;
use crate::engine::{self, CrashNote, Relation, Runner, relations};
use crate::model::protocol::{LIST, PREVIEW, REPRO, RUN};
use crate::model::{Counterexample, Ending, Found, Outcome, ProblemKind};
use crate::pin;
use crate::report::{long_case, preview, record, terminal, whole};
use crate::text::printable;

/// The exit code of an answer to the tool, which keeps that from passing for a test.
const LISTED: i32 = 75;

/// The body of every generated test.
pub fn test(relation: &Relation) {
    engine::serve_if_child(relation);
    engine::examination::serve_if_asked(relation);
    if std::env::var_os(LIST).is_some() {
        let listing = Vec::from_iter(
            relations()
                .into_iter()
                .map(|relation| record::describe(&relation.description)),
        );
        let _ = writeln!(io::stdout(), "\n{LIST}{}", listing.to_json());
        std::process::exit(LISTED);
    }
    if let Some(most) = std::env::var(PREVIEW)
        .ok()
        .and_then(|most| most.parse().ok())
    {
        let text = preview::render(
            &relation.description,
            &engine::preview(&prepare(relation)),
            most,
        );
        let _ = writeln!(io::stdout(), "\n{PREVIEW}\n{text}");
        std::process::exit(LISTED);
    }
    let mut runner = prepare(relation);
    if let Some(pin) = std::env::var(REPRO).ok().and_then(|pin| pin.parse().ok()) {
        engine::transcribe(runner, pin);
        std::process::exit(LISTED);
    }
    let note = if std::env::var_os(RUN).is_some() {
        engine::exit_with_parent();
        None
    } else {
        CrashNote::new(&relation.description, &mut runner.settings)
    };
    let mut outcome = run(runner, relation);
    let is_saved = save_failures(&mut outcome);
    let is_crash = |found: &Counterexample| {
        matches!(found.case.ending, Ending::Crashed { .. }) && !(is_saved && found.pin.is_some())
    };
    if let Some(note) = note.filter(|_| outcome.counterexample.as_ref().is_some_and(is_crash)) {
        note.leave();
    }
    if !outcome.passed() {
        engine::examination::examine(&mut outcome);
    }
    whole::keep(&mut outcome);
    if let Some(folder) = &outcome.settings.record
        && let Err(cause) = record::write(&outcome, &outcome.relation.root().join(folder))
    {
        eprintln!("{}", rendered(&outcome));
        outcome.problem = Some(ProblemKind::Unusable.because(cause));
        outcome.counterexample = None;
    }
    conclude(&outcome);
}

/// Pins the failures, and says whether it did. If not, the replay line holds those that no seed gives.
fn save_failures(outcome: &mut Outcome) -> bool {
    let failures = || outcome.counterexample.iter().chain(&outcome.others);
    let is_wanted = outcome.settings.pins && !outcome.passed();
    let add =
        |found: &Counterexample| Some(pin::add(&outcome.relation, found, found.pin.as_ref()?));
    let mut notes = Vec::from_iter(failures().filter(|_| is_wanted).filter_map(add));
    notes.dedup();
    let is_saved = is_wanted && notes.iter().all(Result::is_ok);
    if !is_saved
        && failures().any(|found| matches!(found.found, Found::Pin(_)) && found.pin.is_some())
    {
        outcome.settings.given_pin = pin::to_give(&outcome.relation, failures());
    }
    let notes = Vec::from_iter(notes.into_iter().map(|(Ok(note) | Err(note))| note));
    outcome.pin_note = Some(notes.join("\n"));
    is_saved
}

#[cfg_attr(not(all(feature = "fuzz", unix)), expect(unused_variables))]
fn run(runner: Runner, relation: &Relation) -> Outcome {
    #[cfg(all(feature = "fuzz", unix))]
    if let Some(job) = engine::guided::job() {
        engine::guided::serve_if_searcher(relation, &job);
        return engine::guided::run(runner, relation, &job);
    }
    runner.run()
}

fn prepare(relation: &Relation) -> Runner {
    let mut runner = Runner::new(*relation);
    runner.settings.on_long_case =
        Some(|outcome| say_aloud(&long_case::render(outcome, engine::PATIENCE)));
    runner.pins = runner.pins.and_then(|none| {
        runner.settings.apply_environment()?;
        let mut pins = match &runner.settings.given_pin {
            Some(given) => pin::given(&relation.description, given)?,
            None => none,
        };
        if !runner.settings.pins {
            return Ok(pins);
        }
        static REPORTED: Once = Once::new();
        REPORTED.call_once(|| {
            for file in pin::unread_files(&relation.description) {
                say_aloud(&printable(&format!("warning: no relation of this build reads {file}; rename it after its relation, or delete it")));
            }
        });
        pins.extend(pin::read(&relation.description)?);
        Ok(pins)
    });
    runner
}

fn rendered(outcome: &Outcome) -> String {
    let colour = io::stderr().is_terminal()
        && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    terminal::render(outcome, colour)
}

/// Straight to the stream, because the harness hides what a passing test prints.
fn say_aloud(text: &str) {
    let _ = io::stderr().write_all(format!("\n{text}\n").as_bytes());
}

fn conclude(outcome: &Outcome) {
    if !outcome.passed() {
        eprintln!("{}", rendered(outcome));
        // Unlike `panic!`, this adds no message or backtrace of its own below the report.
        std::panic::resume_unwind(Box::new(outcome.to_string()));
    }
    let evidence = &outcome.evidence;
    let is_qualified = outcome.problem.is_some()
        || !outcome.warnings.is_empty()
        || outcome.counts.unchecked_fixtures > 0
        || outcome.has_declined_most_fixtures()
        || outcome.fixtures_sampled().is_some();
    if is_qualified || outcome.rate.is_some() || !evidence.origins.is_empty() {
        say_aloud(&rendered(outcome));
    } else if !evidence.labels.is_empty() || !outcome.caught.is_empty() {
        eprintln!("{}", rendered(outcome));
    }
}
