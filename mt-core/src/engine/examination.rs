//! Runs a counterexample once more in a process of its own, for what it prints and for values too
//! long to keep in a run.
//!
//! Stable Rust cannot read or clear what the test harness has captured, so only another process
//! can tell one case's output from that of the others.

use std::io::{self, Read, Write};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use super::relation::Relation;
use super::worker::Worker;
use crate::case::{Meter, Policy};
use crate::codec::{self, ToJson};
use crate::model::{Detail, Ending, Outcome, Plan, Shown, Trial};
use crate::text::{is_cut, keep_whole};

/// Holds the name of the test that is to answer.
const ROLE: &str = "__METAMORPHIC_EXAMINE";
const BEGIN: &str = "\u{1}metamorphic-case\n";
const END: &str = "\u{1}metamorphic-trial:";

/// The most that is read of a child's output.
const MAX_BYTES: u64 = 256 << 20;
/// How much longer than the whole run the one case may take.
const GRACE: Duration = Duration::from_secs(10);

/// Adds to each counterexample what its case shows alone. Without a child, the report stands as it is.
pub(crate) fn examine(outcome: &mut Outcome) {
    if Policy::of(&outcome.settings.options).may_record {
        return;
    }
    for found in outcome.counterexample.iter_mut().chain(&mut outcome.others) {
        if let Some(plan) = &found.plan
            && found.rerun.is_none()
            && found.case.ending != Ending::TimedOut
            && let Ok(output) = output(outcome.relation.test_name(), plan, outcome.elapsed + GRACE)
        {
            take_over(&mut found.case, &output);
        }
    }
}

fn output(test: &str, plan: &Plan, limit: Duration) -> io::Result<String> {
    let (reader, writer) = io::pipe()?;
    let mut child = Command::new(std::env::current_exe()?)
        .args([test, "--exact", "--include-ignored", "--nocapture"])
        .env(ROLE, test)
        .stdin(Stdio::piped())
        .stdout(writer.try_clone()?)
        .stderr(writer)
        .spawn()?;
    let (stdin, plan) = (child.stdin.take(), plan.to_json().to_string());
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        let _ = stdin.map(|mut stdin| stdin.write_all(plan.as_bytes()));
        let mut bytes = Vec::new();
        let _ = reader.take(MAX_BYTES).read_to_end(&mut bytes);
        sender.send(bytes)
    });
    let bytes = receiver.recv_timeout(limit);
    let _ = child.kill();
    child.wait()?;
    Ok(String::from_utf8_lossy(&bytes.unwrap_or_default()).into_owned())
}

/// Takes nothing from a run that ended otherwise.
fn take_over(case: &mut Shown, output: &str) {
    let Some((_, output)) = output.split_once(BEGIN) else {
        return;
    };
    let Some((printed, reply)) = output.rsplit_once(END) else {
        if matches!(case.ending, Ending::Crashed { .. }) {
            case.printed = output.trim().into();
        }
        return;
    };
    let reply = codec::parse(reply.lines().next().unwrap_or_default()).ok();
    let Some(alone) = reply.as_ref().and_then(Trial::from_json) else {
        return;
    };
    let alone = Shown::of(&alone);
    if !alone.ending.same_failure(&case.ending) || alone.claim != case.claim {
        return;
    }
    let mut lines = case.trace.lines.iter().chain(&case.sides);
    let is_message_cut =
        matches!(&case.ending, Ending::Panicked { message, .. } if is_cut(message));
    if case.trace.omitted > 0 || is_message_cut || lines.any(|line| is_cut(&line.value)) {
        *case = alone;
    } else if case.backtrace.is_none() {
        case.backtrace = alone.backtrace;
    }
    case.printed = printed.into();
}

/// In such a process, runs the case and exits. Otherwise does nothing.
pub(crate) fn serve_if_asked(relation: &Relation) {
    let description = relation.description;
    if std::env::var_os(ROLE).is_none_or(|name| name != description.test_name()) {
        return;
    }
    let request = io::read_to_string(io::stdin()).unwrap_or_default();
    let plan = codec::parse(&request).ok();
    if let (Some(body), Some(plan)) = (relation.body, plan.as_ref().and_then(Plan::from_json)) {
        keep_whole();
        let policy = Policy::of(&(description.options)());
        let worker = Worker::new(description, body, policy, Meter::default(), None);
        let _ = io::stdout().write_all(BEGIN.as_bytes());
        let mut trial = worker.run(&plan, Detail::Values);
        if let Some(notes) = &mut trial.notes {
            (notes.record, notes.stored) = Default::default();
        }
        let _ = io::stdout().write_all(format!("{END}{}\n", trial.to_json()).as_bytes());
    }
    std::process::exit(0);
}
