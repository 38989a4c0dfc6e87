//! Sorts the results into likely bugs, relations that are worth reading, and the rest.

use std::collections::BTreeSet;

use mt_core::text::printable;

use super::api::{Api, Ty};
use super::candidate::{Candidate, Standing};
use super::trial::{Tried, Verdict};

/// A law that holds for this many cases, on the mean, holds on nearly all inputs.
const NEARLY_ALWAYS: u64 = 100;
const MOST_FOR_A_FUNCTION: usize = 8;

/// What the language or the standard library says. An author's own message is a precondition.
const UNPLANNED: [&str; 8] = [
    "index out of bounds",
    "char boundary",
    "byte index",
    "out of range for slice",
    "called `",
    "unreachable",
    "slice index",
    "attempt to",
];

pub struct Bug {
    pub candidate: Candidate,
    /// The values and the message of its smallest counterexample.
    pub counterexample: Vec<String>,
    /// The other functions that seem to fail for the same cause.
    pub alike: Vec<String>,
    cause: String,
}

impl Bug {
    /// What is said of it, line by line.
    pub fn lines(&self) -> Vec<String> {
        let alike = format!("Failing in the same way: {}.", self.alike.join(", "));
        let mut lines = Vec::from_iter(
            self.counterexample
                .iter()
                .map(|line| printable(line).to_string()),
        );
        lines.extend((!self.alike.is_empty()).then_some(alike));
        lines
    }
}

#[derive(Default)]
pub struct Chosen {
    pub bugs: Vec<Bug>,
    pub relations: Vec<Candidate>,
}

/// Bytes are data, and floats neither index nor overflow, so neither counts.
fn holds_numbers(ty: &Ty) -> bool {
    match ty {
        Ty::Mutable(inner) | Ty::Option(inner) => holds_numbers(inner),
        Ty::List(item) => !item.is("u8") && holds_numbers(item),
        Ty::Tuple(parts) => parts.iter().any(holds_numbers),
        other => other.is_integer(),
    }
}

fn is_unplanned_panic(tried: &Tried, candidate: &Candidate, api: &Api) -> bool {
    let function = &api.functions[candidate.functions[0]];
    let Some((_, message)) = tried
        .report
        .split_once("panicked at ")
        .filter(|_| tried.verdict == Verdict::Panicked && !function.documents_a_panic)
    else {
        return false;
    };
    // An index that is out of range, or a sum that overflows, is the caller's fault unless the
    // function can say no.
    let has_number = function.types().iter().any(|ty| {
        holds_numbers(ty)
            || matches!(ty, Ty::Own(..) | Ty::Range(_)) && !function.changes_its_receiver()
    });
    let is_in_a_step =
        function.changes_its_receiver() && function.types().iter().any(|ty| ty.is("usize"));
    let can_refuse = function.output.is_fallible();
    let divides_unasked = message.contains("by zero") && !function.needs_positive_numbers();
    let is_unplanned = UNPLANNED.iter().any(|words| message.contains(words));
    can_refuse || is_unplanned && (divides_unasked || !(has_number || is_in_a_step))
}

fn is_a_bug(tried: &Tried, candidate: &Candidate, api: &Api) -> bool {
    if tried.report.starts_with("generator panicked") || tried.report.contains("nondeterminism") {
        return false;
    }
    match (candidate.standing, tried.verdict) {
        (Standing::Smoke | Standing::Promise, Verdict::Panicked) => {
            is_unplanned_panic(tried, candidate, api)
        }
        (Standing::Promise, Verdict::Violated) => true,
        (Standing::Law, Verdict::Violated) => tried.held >= NEARLY_ALWAYS,
        _ => false,
    }
}

fn counterexample(report: &str) -> Vec<String> {
    let lines = report
        .lines()
        .skip_while(|line| !line.is_empty())
        .map(str::trim)
        .filter(|line| !line.is_empty());
    let tidy = |line: &str| match (line.split_once("  = "), line.strip_prefix("panicked at ")) {
        (Some((name, value)), _) => format!("{} = {value}", name.trim_end()),
        // The place is one in the copy of the tree.
        (_, Some(rest)) => format!(
            "panicked: {}",
            rest.split_once(": ").map_or(rest, |(_, message)| message)
        ),
        _ => line.into(),
    };
    lines.take(16).map(tidy).collect()
}

/// What the failures of one fault share: the place of a panic, or else a type and a law.
fn cause(tried: &Tried, candidate: &Candidate, api: &Api) -> String {
    let function = &api.functions[candidate.functions[0]];
    let place = tried.report.rsplit_once("panicked at ");
    match (place, &function.owner) {
        (Some((_, rest)), _) => rest.split(": ").next().unwrap_or(rest).into(),
        (None, Some(owner)) if !candidate.law.is_empty() => format!("{owner} {}", candidate.law),
        _ => candidate.name.clone(),
    }
}

fn add_bug(bugs: &mut Vec<Bug>, candidate: &Candidate, results: &[Tried], api: &Api) {
    let main = candidate.functions[0];
    let Some(failure) = results.iter().find(|tried| is_a_bug(tried, candidate, api)) else {
        return;
    };
    let name = &api.functions[main].name;
    let cause = cause(failure, candidate, api);
    if bugs.iter().any(|bug| bug.candidate.functions[0] == main) {
        return;
    }
    if let Some(known) = bugs.iter_mut().find(|bug| bug.cause == cause) {
        known
            .alike
            .extend((!known.alike.contains(name)).then(|| name.clone()));
        return;
    }
    let mut candidate = narrowed(candidate, results, |tried| tried.name == failure.name);
    candidate.name += if candidate.is_pack() { "_fault" } else { "" };
    bugs.push(Bug {
        candidate,
        counterexample: counterexample(&failure.report),
        alike: Vec::new(),
        cause,
    });
}

/// The use of a pack with only those of its relations that are `wanted`.
fn narrowed(
    candidate: &Candidate,
    results: &[Tried],
    wanted: impl Fn(&Tried) -> bool,
) -> Candidate {
    let mut candidate = candidate.clone();
    let skipped = Vec::from_iter(
        results
            .iter()
            .filter(|tried| !wanted(tried))
            .map(|tried| tried.name.as_str()),
    );
    if candidate.is_pack() && !skipped.is_empty() {
        candidate
            .options
            .push(format!("skip({})", skipped.join(", ")));
    }
    candidate
}

pub fn choose(candidates: &[Candidate], results: &[Vec<Tried>], api: &Api) -> Chosen {
    let mut chosen = Chosen::default();
    let mut families = BTreeSet::new();
    let mut aliases = BTreeSet::new();
    for (candidate, results) in candidates.iter().zip(results) {
        let main = candidate.functions[0];
        let family = candidate.family.as_ref().map(|family| (main, family));
        let is_an_alias = aliases.contains(&main) && !candidate.is_about_a_type();
        let is_implied = family.is_some_and(|family| families.contains(&family)) || is_an_alias;
        if is_implied {
            continue;
        }
        add_bug(&mut chosen.bugs, candidate, results, api);
        let held = results
            .iter()
            .filter(|tried| tried.verdict == Verdict::Held)
            .count();
        // A pack that was only guessed at says little if much of it fails.
        let needed = if candidate.standing == Standing::Promise {
            1
        } else {
            (3 * results.len()).div_ceil(4).max(1)
        };
        let has_room = chosen
            .relations
            .iter()
            .filter(|known| known.functions[0] == main)
            .count()
            < MOST_FOR_A_FUNCTION;
        if held >= needed
            && candidate.standing != Standing::Smoke
            && (has_room || candidate.standing == Standing::Promise)
        {
            families.extend(family);
            aliases.extend(candidate.is_agreement.then_some(main));
            chosen.relations.push(narrowed(candidate, results, |tried| {
                tried.verdict == Verdict::Held
            }));
        }
    }
    chosen
        .relations
        .sort_by_key(|candidate| (candidate.functions[0], candidate.is_pack()));
    let mut names = BTreeSet::new();
    for candidate in chosen
        .bugs
        .iter_mut()
        .map(|bug| &mut bug.candidate)
        .chain(&mut chosen.relations)
    {
        let stem = candidate
            .name
            .to_lowercase()
            .split('_')
            .filter(|word| !word.is_empty())
            .collect::<Vec<_>>()
            .join("_");
        let numbered = (2..).map(|number| format!("{stem}_{number}"));
        candidate.name = [stem.clone()]
            .into_iter()
            .chain(numbered)
            .find(|name| names.insert(name.clone()))
            .unwrap_or_default();
    }
    chosen
}
