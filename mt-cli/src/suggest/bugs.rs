//! Decides which failures are likely bugs, and what is said of each.

use mt_core::text::{cut, printable};

use super::api::{Api, Function, Ty};
use super::candidate::{Candidate, Standing};
use super::trial::{Failure, Fate, Tried, Verdict};

/// A law that holds for this many cases, on the mean, holds on nearly all inputs.
const NEARLY_ALWAYS: u64 = 100;
const MOST_VALUES: usize = 16;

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
    /// Whether it hangs or crashes, and so needs a process of its own.
    pub stalls: bool,
    /// The other functions that seem to fail for the same cause.
    pub alike: Vec<String>,
    /// What the failures of one fault share: the place of a panic, or else a type and a law.
    pub cause: String,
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

fn is_unplanned(message: &str, function: &Function) -> bool {
    // An index that is out of range, or a sum that overflows, is the caller's fault unless the
    // function can say no.
    let has_number = function.types().iter().any(|ty| {
        holds_numbers(ty)
            || matches!(ty, Ty::Own(..) | Ty::Range(_)) && !function.changes_its_receiver()
    });
    let divides_unasked = message.contains("by zero") && !function.needs_positive_numbers();
    let is_the_languages = UNPLANNED.iter().any(|words| message.contains(words));
    let is_a_fault =
        function.output.is_fallible() || is_the_languages && (divides_unasked || !has_number);
    is_a_fault && !function.docs.admits_a_panic()
}

fn is_a_bug(tried: &Tried, failure: &Failure, candidate: &Candidate, function: &Function) -> bool {
    if failure.is_doubtful || tried.verdict != Verdict::Violated {
        return false;
    }
    match (candidate.standing, &failure.panic) {
        (Standing::Smoke, Some(_)) if candidate.quote.is_some() => true,
        // An operator panics as those of numbers do.
        (Standing::Smoke, _) if function.is_standard && !function.output.is_fallible() => false,
        (Standing::Smoke | Standing::Promise, Some((_, message))) => {
            is_unplanned(message, function)
        }
        (Standing::Promise, None) => true,
        (Standing::Law, None) => tried.held >= NEARLY_ALWAYS,
        _ => false,
    }
}

fn counterexample(failure: &Failure) -> Vec<String> {
    let mut lines = Vec::new();
    for (name, value) in failure.values.iter().filter(|(name, value)| name != value) {
        let line = if value.is_empty() {
            name.clone()
        } else {
            format!("{name} = {value}")
        };
        let is_new = value.is_empty() || !lines.contains(&line);
        lines.extend(is_new.then_some(line));
    }
    lines.truncate(MOST_VALUES);
    lines.extend(
        failure
            .panic
            .iter()
            .map(|(_, message)| format!("panicked: {message}")),
    );
    lines.extend(failure.explanation.lines().map(String::from));
    lines
}

impl Bug {
    pub fn of(candidate: &Candidate, fate: &Fate, api: &Api) -> Option<Self> {
        let function = &api.functions[candidate.functions[0]];
        let bug = |counterexample, cause| Self {
            candidate: candidate.clone(),
            counterexample,
            stalls: matches!(fate, Fate::Stalled(_)),
            alike: Vec::new(),
            cause,
        };
        if let Fate::Stalled(stall) = fate {
            let lines = vec![stall.input.clone()?, format!("it {}", stall.cause.words())];
            return stall.is_a_bug.then(|| bug(lines, candidate.name.clone()));
        }
        let results = fate.results();
        let failures = results
            .iter()
            .filter_map(|one| Some((one, one.failure.as_ref()?)));
        let (tried, failure) =
            { failures }.find(|(one, failure)| is_a_bug(one, failure, candidate, function))?;
        let cause = match (&failure.panic, &function.owner) {
            (Some((place, _)), _) => place.clone(),
            (None, Some(owner)) => format!("{owner} {}", candidate.law),
            _ => candidate.name.clone(),
        };
        let mut bug = bug(counterexample(failure), cause);
        if candidate.claim.is_pack() {
            let others = results.iter().filter(|other| other.name != tried.name);
            bug.candidate.skipped = others.map(|other| other.name.clone()).collect();
            bug.candidate.name += "_fault";
        }
        Some(bug)
    }

    /// What is said of it, line by line.
    pub fn lines(&self) -> Vec<String> {
        let alike = format!("Failing in the same way: {}.", self.alike.join(", "));
        let all = self
            .counterexample
            .iter()
            .chain((!self.alike.is_empty()).then_some(&alike));
        all.map(|line| printable(&cut(line, 400))).collect()
    }
}
