//! Decides whether a run in which no case failed has checked anything.

use mt_options::{Check, DEFAULT_CASES, Options};

use crate::model::interval::wilson;
use crate::model::{
    Counts, Evidence, Extent, Label, Outcome, Outputs, Problem, ProblemKind, Sign, SignKind,
};

/// Fewer random cases, or fewer fixtures, are too few to judge.
const ENOUGH_CASES: u64 = 20;
const ENOUGH_FIXTURES: u64 = 3;
const MAX_DISCARDS: u64 = 1_000;
const MAX_ERRORS: u64 = 10;

/// Four standard deviations: a share is called too low or too high by chance once in 30,000 runs.
const SURE: f64 = 4.0;

/// `where a < b` discards half of the cases by nature, and the ties besides.
const MANY_DISCARDS: f64 = 0.7;

fn check_of(kind: SignKind) -> Check {
    match kind {
        SignKind::InputChanged => Check::UnchangedInput,
        SignKind::OutputVaried | SignKind::AnyOutputVaried => Check::ConstantOutput,
        SignKind::SetHadElements => Check::EmptySets,
        SignKind::OutputBeyondTolerance => Check::WideTolerance,
        SignKind::DroppedCallChanged => Check::DroppedResult,
        SignKind::PartAccepted => Check::RefusedPart,
        SignKind::StepTaken => Check::UntakenStep,
        SignKind::StepErrorChecked => Check::DroppedError,
        SignKind::ResultCompared => Check::NothingCompared,
        SignKind::RuleApplied => Check::UnusedRule,
    }
}

/// One case shows a dropped result as well as any number.
fn needs_many_cases(kind: SignKind) -> bool {
    !matches!(
        kind,
        SignKind::DroppedCallChanged | SignKind::StepErrorChecked
    )
}

fn missing_signs<'a>(evidence: &'a Evidence, options: &Options) -> Vec<&'a Sign> {
    let any_output_varied = evidence
        .signs
        .iter()
        .any(|sign| sign.seen && check_of(sign.kind) == Check::ConstantOutput);
    let is_excused = |sign: &Sign| {
        options.allows(check_of(sign.kind))
            || (sign.kind == SignKind::AnyOutputVaried && any_output_varied)
    };
    evidence
        .signs
        .iter()
        .filter(|sign| !sign.seen && !is_excused(sign))
        .collect()
}

fn has_only_errors(evidence: &Evidence, options: &Options) -> bool {
    evidence.refusals > 100 * evidence.answers && !options.allows(Check::OnlyErrors)
}

/// A function with one output, or with only errors, has a check of its own.
fn nearly_all_empty<'a>(evidence: &'a Evidence, options: &Options) -> Option<&'a Outputs> {
    let has_varied = |function: &str| {
        let mut signs = evidence
            .signs
            .iter()
            .filter(|sign| sign.subject == function);
        signs.any(|sign| sign.seen && check_of(sign.kind) == Check::ConstantOutput)
    };
    let excuses = [
        Check::EmptyOutputs,
        Check::ConstantOutput,
        Check::OnlyErrors,
    ];
    if excuses.into_iter().any(|check| options.allows(check)) || has_only_errors(evidence, options)
    {
        return None;
    }
    let mut all = evidence.outputs.iter();
    all.find(|outputs| outputs.empty > 50 * outputs.others && has_varied(&outputs.function))
}

/// How many cases to have run. Rather than raise an alarm on thin evidence, a run goes on.
pub(super) fn cases_needed(evidence: &Evidence, options: &Options, checked: u64) -> u64 {
    if checked < ENOUGH_CASES || options.is_costly() {
        return checked;
    }
    let seems_empty = nearly_all_empty(evidence, options).is_some();
    if checked < DEFAULT_CASES
        && (seems_empty
            || has_only_errors(evidence, options)
            || !missing_signs(evidence, options).is_empty())
    {
        return (2 * checked).min(DEFAULT_CASES);
    }
    let is_in_doubt = |label: &Label| {
        (label.held as f64) < label.required * checked as f64
            && wilson(label.held as f64, checked as f64, SURE).1 >= label.required
    };
    let may_answer_enough = has_only_errors(evidence, options) && evidence.answers > 0;
    if checked < options.cases().saturating_mul(16)
        && (may_answer_enough || seems_empty || evidence.labels.iter().any(is_in_doubt))
    {
        2 * checked
    } else {
        checked
    }
}

fn discard_advice(counts: &Counts) -> String {
    let (reason, times) = counts
        .discard_reasons
        .iter()
        .max_by_key(|(_, times)| *times)
        .cloned()
        .unwrap_or_default();
    let all = counts.discarded + counts.held + counts.violated + counts.errored;
    let advice = if counts.declined > 0 {
        "add fixtures that it applies to"
    } else {
        "generate inputs that meet it instead of filtering, as in `for a in 0..100, b in a..100`; for text, start from examples, as in `for s in like([\"1 + 2\"])`"
    };
    format!(
        "{} of {all} cases were discarded, {times} of them by {reason}\n{advice}",
        counts.discarded
    )
}

pub(super) fn too_many_discards(
    counts: &Counts,
    checked: u64,
    extent: Extent,
) -> Result<(), Problem> {
    if extent.sampled
        && counts.discarded >= MAX_DISCARDS.max(extent.fixtures)
        && counts.discarded > 19 * checked
    {
        return Err(ProblemKind::Empty.because(discard_advice(counts)));
    }
    Ok(())
}

fn errors(counts: &Counts) -> String {
    let errored = counts.errored;
    let all = errored + counts.held + counts.violated;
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

pub(super) fn judge(outcome: &mut Outcome) -> Result<(), Problem> {
    let counts = outcome.counts.clone();
    let evidence = outcome.evidence.clone();
    let options = outcome.settings.options.clone();
    let is_sampled = evidence.extent.sampled;
    // Each fixture comes up once, so one that gave an error stays unchecked.
    if counts.errored > 0 && (counts.held == 0 || (!is_sampled && !options.allows(Check::Errors))) {
        return Err(ProblemKind::Incomplete.because(errors(&counts)));
    }
    if counts.held == 0 {
        return Err(ProblemKind::Empty.because(format!("no case ran: {}", discard_advice(&counts))));
    }
    if counts.errored > 0 {
        outcome.warn(Check::Errors, errors(&counts));
    }
    for attempts in evidence
        .attempts
        .iter()
        .filter(|kind| kind.nearly_all_failed())
    {
        let first = attempts.first_error.as_deref().unwrap_or("");
        let message = format!("{attempts}; the first: {first}\n{}", attempts.advice);
        outcome.warn(Check::Errors, message);
    }
    let cases = (counts.held + counts.violated) / options.repeat();
    let known: u64 = counts.known().map(|(_, times)| times).sum();
    if has_many_discards(counts.discarded - known, cases, is_sampled) {
        outcome.warn(Check::ManyDiscards, discard_advice(&counts));
    }
    let has_enough = cases
        >= if is_sampled {
            ENOUGH_CASES
        } else {
            ENOUGH_FIXTURES
        };
    for sign in missing_signs(&evidence, &options)
        .into_iter()
        .filter(|sign| has_enough || !needs_many_cases(sign.kind))
    {
        match sign.kind {
            SignKind::InputChanged | SignKind::ResultCompared => {
                return Err(ProblemKind::Empty.because(describe(sign, cases)));
            }
            kind => outcome.warn(check_of(kind), describe(sign, cases)),
        }
    }
    if !has_enough {
        return Ok(());
    }
    if has_only_errors(&evidence, &options) {
        let Evidence {
            answers, refusals, ..
        } = evidence;
        let message = format!(
            "{refusals} of {} outputs were an `Err` or a `None`, and two refusals always agree; generate inputs that are accepted, such as text `like` some examples",
            answers + refusals
        );
        outcome.warn(Check::OnlyErrors, message);
    }
    // Costly calls and fixtures cannot go on until the share is sure.
    if let Some(Outputs {
        function,
        empty,
        others,
    }) = nearly_all_empty(&evidence, &options).filter(|outputs| outputs.empty >= 100)
    {
        let message = format!(
            "{empty} of {} outputs of `{function}` were empty, `None`, `false` or an error, and two such always agree; \
             generate inputs that give results, such as a text made to match its pattern",
            empty + others
        );
        outcome.warn(Check::EmptyOutputs, message);
    }
    evidence
        .labels
        .iter()
        .try_for_each(|label| is_covered(label, counts.held))
}

fn has_many_discards(discarded: u64, cases: u64, is_sampled: bool) -> bool {
    let tried = cases + discarded;
    if is_sampled {
        cases >= ENOUGH_CASES && wilson(discarded as f64, tried as f64, SURE).0 > MANY_DISCARDS
    } else {
        tried >= ENOUGH_FIXTURES && discarded as f64 > MANY_DISCARDS * tried as f64
    }
}

fn describe(Sign { kind, subject, .. }: &Sign, cases: u64) -> String {
    match kind {
        SignKind::InputChanged => format!(
            "the follow-up input equalled the source input in all {cases} cases: {subject}\n\
             fix the transformation, or generate inputs that it changes; `#[mt(allow(unchanged_input))]` accepts this"
        ),
        SignKind::OutputVaried | SignKind::AnyOutputVaried => {
            format!(
                "`{subject}` gave one output in all {cases} cases, and a constant meets every invariance"
            )
        }
        SignKind::SetHadElements => format!(
            "`{subject}` only saw empty sets in {cases} cases; generate inputs that give results"
        ),
        SignKind::OutputBeyondTolerance => format!(
            "the tolerance ({subject}) was wider than every output in {cases} cases; tighten it"
        ),
        SignKind::DroppedCallChanged => {
            format!(
                "the `bool` of `{subject}` is dropped, so it checks nothing; write `assert!({subject});`, or join it to the claim with `&&`"
            )
        }
        SignKind::PartAccepted => format!(
            "{subject} was refused in all {cases} cases, so nothing tested it; give it a generator, with `#[mt(generate(Type = strategy))]` on the relation or `#[mt(strategy = …)]` on the field"
        ),
        SignKind::StepTaken => format!(
            "the step `{subject}` was never taken in {cases} cases; loosen its condition, or add a step that leads to it"
        ),
        SignKind::StepErrorChecked => format!(
            "the step `{subject}` only reads, and its `Err` is dropped, so it checks nothing; add `?` to make an error a violation"
        ),
        SignKind::ResultCompared => format!(
            "`{subject}` compared nothing in {cases} cases, as no step gave a result\n\
             add a step that reads the state, such as `s.len();`; `#[mt(allow(nothing_compared))]` accepts this"
        ),
        SignKind::RuleApplied => format!(
            "the rule `{subject}` never applied in {cases} cases; generate inputs that it matches, or loosen its guard"
        ),
    }
}

fn is_covered(
    Label {
        name,
        held,
        required,
        ..
    }: &Label,
    cases: u64,
) -> Result<(), Problem> {
    if *held as f64 >= required * cases as f64 {
        return Ok(());
    }
    Err(ProblemKind::Empty.because(format!(
        "{name:?} covered {held} of {cases} cases ({:.1}%), and `cover` needs {:.1}%; generate more such inputs",
        100.0 * *held as f64 / cases as f64,
        100.0 * required
    )))
}
