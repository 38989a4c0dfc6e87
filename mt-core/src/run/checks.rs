//! Decides whether a run in which no case failed has checked anything.

use super::rate::wilson;
use super::settings::{DEFAULT_CASES, Settings};
use crate::case::evidence::{Evidence, Extent, Label, Sign, SignKind};
use crate::outcome::{Counts, Outcome, Problem, ProblemKind, Warning};

/// Fewer random cases, or fewer fixtures, are too few to judge.
const ENOUGH_CASES: u64 = 20;
const ENOUGH_FIXTURES: u64 = 3;
const MAX_DISCARDS: u64 = 1_000;
const MAX_ERRORS: u64 = 10;

/// Four standard deviations: a share is called too low or too high by chance once in 30,000 runs.
const SURE: f64 = 4.0;

fn is_missing(sign: &Sign, settings: &Settings) -> bool {
    !sign.seen && !settings.allowed.contains(&check_name(sign.kind))
}

fn check_name(kind: SignKind) -> &'static str {
    match kind {
        SignKind::InputChanged => "unchanged_input",
        SignKind::OutputVaried => "constant_output",
        SignKind::SetHadElements => "empty_sets",
        SignKind::OutputBeyondTolerance => "wide_tolerance",
    }
}

/// How many cases to have run. Rather than raise an alarm on thin evidence, a run goes on.
pub(super) fn cases_needed(evidence: &Evidence, settings: &Settings, checked: u64) -> u64 {
    if checked < ENOUGH_CASES || settings.keeps_values() {
        return checked;
    }
    if checked < DEFAULT_CASES && evidence.signs.iter().any(|sign| is_missing(sign, settings)) {
        return (2 * checked).min(DEFAULT_CASES);
    }
    let in_doubt = |label: &Label| {
        (label.count as f64) < label.required * checked as f64
            && wilson(label.count as f64, checked as f64, SURE).1 >= label.required
    };
    if checked < 16 * settings.cases && evidence.labels.iter().any(in_doubt) { 2 * checked } else { checked }
}

fn discard_advice(counts: &Counts) -> String {
    let (reason, times) = counts.discard_reasons.iter().max_by_key(|(_, times)| *times).cloned().unwrap_or_default();
    let all = counts.discarded + counts.held + counts.violated + counts.errored;
    format!(
        "{} of {all} cases were discarded, {times} of them by {reason}\n\
         generate inputs that meet it instead of filtering, as in `for a in 0..100, b in a..100`",
        counts.discarded
    )
}

pub(super) fn too_many_discards(counts: &Counts, checked: u64, extent: Extent) -> Result<(), Problem> {
    if extent.sampled && counts.discarded >= MAX_DISCARDS.max(extent.fixtures) && counts.discarded > 19 * checked {
        return Err(ProblemKind::Empty.because(discard_advice(counts)));
    }
    Ok(())
}

fn errors(counts: &Counts) -> String {
    let (errored, all) = (counts.errored, counts.errored + counts.held + counts.violated);
    format!(
        "{errored} of {all} runs ended in an error from the system, and were not checked; the first: {}",
        counts.first_error.as_deref().unwrap_or("")
    )
}

pub(super) fn too_many_errors(counts: &Counts) -> Result<(), Problem> {
    if counts.errored >= MAX_ERRORS && counts.errored > counts.held + counts.violated {
        return Err(ProblemKind::Incomplete.because(errors(counts)));
    }
    Ok(())
}

pub(super) fn judge(outcome: &mut Outcome, extent: Extent) -> Result<(), Problem> {
    let Outcome { settings, counts, evidence, warnings, .. } = outcome;
    // Each fixture comes up once, so one that gave an error stays unchecked.
    if counts.errored > 0 && (counts.held == 0 || (!extent.sampled && !settings.allowed.contains(&"errors"))) {
        return Err(ProblemKind::Incomplete.because(errors(counts)));
    }
    if counts.held == 0 {
        return Err(ProblemKind::Empty.because(format!("no case ran: {}", discard_advice(counts))));
    }
    let mut warn = |check: &'static str, message: String| {
        if !settings.allowed.contains(&check) {
            warnings.push(Warning { check, message });
        }
    };
    if counts.errored > 0 {
        warn("errors", errors(counts));
    }
    let cases = (counts.held + counts.violated) / settings.repeat;
    let enough = if extent.sampled { ENOUGH_CASES } else { ENOUGH_FIXTURES };
    let tried = (cases + counts.discarded) as f64;
    let least_discarded =
        if extent.sampled { wilson(counts.discarded as f64, tried, SURE).0 } else { counts.discarded as f64 / tried };
    if least_discarded > 0.5 && (if extent.sampled { cases } else { cases + counts.discarded }) >= enough {
        warn("many_discards", discard_advice(counts));
    }
    if cases < enough {
        return Ok(());
    }
    for Sign { kind, subject, .. } in evidence.signs.iter().filter(|sign| is_missing(sign, settings)) {
        let message = match kind {
            SignKind::InputChanged => {
                return Err(ProblemKind::Empty.because(format!(
                    "the follow-up input equalled the source input in all {cases} cases: {subject}\n\
                     fix the transformation, or generate inputs that it changes; `#[mt(allow(unchanged_input))]` accepts this"
                )));
            }
            SignKind::OutputVaried => {
                format!("`{subject}` gave one output in all {cases} cases, and a constant meets every invariance")
            }
            SignKind::SetHadElements => {
                format!("`{subject}` only saw empty sets in {cases} cases; generate inputs that give results")
            }
            SignKind::OutputBeyondTolerance => {
                format!("the tolerance ({subject}) was wider than every output in {cases} cases; tighten it")
            }
        };
        warn(check_name(*kind), message);
    }
    match evidence.labels.iter().find(|label| (label.count as f64) < label.required * counts.held as f64) {
        Some(Label { name, count, required, .. }) => Err(ProblemKind::Empty.because(format!(
            "{name:?} covered {count} of {} cases ({:.1}%), and `cover` needs {:.1}%; generate more such inputs",
            counts.held,
            100.0 * *count as f64 / counts.held as f64,
            100.0 * required
        ))),
        None => Ok(()),
    }
}
