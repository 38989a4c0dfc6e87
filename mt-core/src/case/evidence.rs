//! Gathers, across the cases of a run, the signs that it checked something.
//!
//! Each sign is looked for only until it is seen, so a healthy relation pays for a case or two.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::panic::{AssertUnwindSafe, catch_unwind};

use super::panics::end_case;
use super::trial::Ending;
use super::{Case, current};

/// A thing that should happen in at least one case.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Sign {
    pub kind: SignKind,
    pub subject: String,
    pub seen: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum SignKind {
    InputChanged,
    OutputVaried,
    SetHadElements,
    OutputBeyondTolerance,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Label {
    pub name: String,
    /// Cases that held and were of this kind.
    pub count: u64,
    pub violated: u64,
    /// The share of cases that `cover` demands.
    pub required: f64,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Evidence {
    pub signs: Vec<Sign>,
    pub labels: Vec<Label>,
    /// Calls to each function of the statement, when they are capped.
    pub calls: Vec<(String, u64)>,
    /// Where answers came from, if not from the real system: `replayed` or `stubbed`.
    pub origins: Vec<String>,
}

/// Whether the cases can be counted off instead of sampled.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Extent {
    pub fixtures: u64,
    pub sampled: bool,
}

/// An output in a form that outlives its case.
pub enum Imprint {
    Hash(u64),
    Value(Box<dyn Any>, fn(&dyn Any, &dyn Any) -> bool),
    Unknown,
}

const INPUT_CHANGED: u64 = 1 << 63;
const SET_HAD_ELEMENTS: u64 = 1 << 62;
const BEYOND_TOLERANCE: u64 = 1 << 61;

#[derive(Default)]
pub(crate) struct Watch {
    /// One bit for each sign that was seen. The low ones are for outputs.
    settled: Cell<u64>,
    first_outputs: RefCell<Vec<(u32, Imprint)>>,
    labelled: Cell<bool>,
    /// Positions in `evidence.labels` that apply to the running case.
    pending_labels: RefCell<Vec<usize>>,
    pub evidence: RefCell<Evidence>,
    pub extent: Cell<Extent>,
    pub max_calls: Cell<Option<u64>>,
}

impl Watch {
    #[inline(always)]
    fn wants(&self, bit: u64) -> bool {
        self.settled.get() & bit == 0
    }

    fn sign(&self, bit: u64, kind: SignKind, subject: &str, seen: bool) {
        if seen {
            self.settled.set(self.settled.get() | bit);
        }
        let signs = &mut self.evidence.borrow_mut().signs;
        let same = |sign: &&mut Sign| sign.kind == kind && (kind != SignKind::OutputVaried || sign.subject == subject);
        match signs.iter_mut().find(same) {
            Some(sign) => sign.seen |= seen,
            None => signs.push(Sign { kind, subject: subject.into(), seen }),
        }
    }

    #[inline(always)]
    pub(super) fn end_case(&self, ending: &Ending, fixtures: u64, sampled: bool) {
        let so_far = self.extent.get();
        let fixtures = if fixtures > so_far.fixtures { fixtures } else { so_far.fixtures };
        self.extent.set(Extent { fixtures, sampled: sampled | so_far.sampled });
        if self.labelled.get() {
            for position in self.pending_labels.borrow_mut().drain(..) {
                let label = &mut self.evidence.borrow_mut().labels[position];
                label.count += u64::from(*ending == Ending::Held);
                label.violated += u64::from(ending.is_failure());
            }
        }
    }
}

impl Case {
    #[inline(always)]
    pub fn watches_output(&self, function: u32) -> bool {
        self.watch.wants(1 << function)
    }

    pub fn saw_output<T>(&self, function: u32, name: &str, output: &T, imprint: fn(&T) -> Imprint) {
        self.saw_imprint(function, name, &|| imprint(output));
    }

    fn saw_imprint(&self, function: u32, name: &str, imprint: &dyn Fn() -> Imprint) {
        let imprint = catch_unwind(AssertUnwindSafe(imprint)).unwrap_or(Imprint::Unknown);
        let mut firsts = self.watch.first_outputs.borrow_mut();
        let first = firsts.iter().find(|(seen, _)| *seen == function).map(|(_, first)| first);
        let varied = match (first, &imprint) {
            (_, Imprint::Unknown) => true,
            (None, _) => false,
            (Some(Imprint::Hash(first)), Imprint::Hash(hash)) => first != hash,
            (Some(Imprint::Value(first, _)), Imprint::Value(value, equal)) => !equal(&**first, &**value),
            _ => true,
        };
        if first.is_none() {
            firsts.push((function, imprint));
        }
        self.watch.sign(1 << function, SignKind::OutputVaried, name, varied);
    }

    #[inline(always)]
    pub fn watches_follow_up(&self) -> bool {
        self.watch.wants(INPUT_CHANGED)
    }

    pub fn saw_follow_up(&self, pair: &str, changed: bool) {
        self.watch.sign(INPUT_CHANGED, SignKind::InputChanged, pair, changed);
    }

    pub(crate) fn saw_tolerance(&self, tolerance: &dyn std::fmt::Display, beyond: bool) {
        if self.watch.wants(BEYOND_TOLERANCE) {
            let subject = if beyond { String::new() } else { tolerance.to_string() };
            self.watch.sign(BEYOND_TOLERANCE, SignKind::OutputBeyondTolerance, &subject, beyond);
        }
    }
}

pub(crate) fn saw_sets(comparator: &str, had_elements: bool) {
    if let Some(case) = current().filter(|case| case.watch.wants(SET_HAD_ELEMENTS)) {
        case.watch.sign(SET_HAD_ELEMENTS, SignKind::SetHadElements, comparator, had_elements);
    }
}

/// Counts a call that is about to happen, and ends the case instead if it is one too many.
/// A macro cannot tell which function is the costly one, so each gets the whole allowance.
pub fn count_call(function: &str) {
    let Some(case) = current() else { return };
    let Some(limit) = case.watch.max_calls.get() else { return };
    let calls = &mut case.watch.evidence.borrow_mut().calls;
    let position = calls.iter().position(|(name, _)| name == function).unwrap_or_else(|| {
        calls.push((function.into(), 0));
        calls.len() - 1
    });
    if calls[position].1 >= limit {
        end_case(Ending::OutOfCalls);
    }
    calls[position].1 += 1;
}

/// Labels the running relation's answers as not coming from the real system.
pub fn label_origin(origin: &str) {
    if let Some(case) = current() {
        let origins = &mut case.watch.evidence.borrow_mut().origins;
        if !origins.iter().any(|seen| seen == origin) {
            origins.push(origin.into());
        }
    }
}

/// Counts the cases in which `condition` holds, under `label`.
pub fn classify(label: &str, condition: bool) {
    cover(0.0, label, condition);
}

/// Like [`classify`], and fails the relation if fewer than `share` of its cases are of this kind.
pub fn cover(share: f64, label: &str, condition: bool) {
    if !(0.0..=1.0).contains(&share) {
        super::panics::unusable(format!(
            "the share in `cover({share}, {label:?}, …)` must be from 0 to 1, such as 0.1 for 10%"
        ));
    }
    let Some(case) = current() else { return };
    let labels = &mut case.watch.evidence.borrow_mut().labels;
    let position = labels.iter().position(|known| known.name == label).unwrap_or_else(|| {
        labels.push(Label { name: label.into(), count: 0, violated: 0, required: 0.0 });
        labels.len() - 1
    });
    labels[position].required = labels[position].required.max(share);
    let pending = &mut case.watch.pending_labels.borrow_mut();
    if condition && !pending.contains(&position) {
        pending.push(position);
        case.watch.labelled.set(true);
    }
}
