//! Looks, while cases run, for the signs that a run checked something.
//!
//! Each sign is looked for only until it is seen, so a healthy relation pays for a case or two.

use std::cell::{Cell, RefCell};

use crate::model::{Ending, Evidence, Extent, Outputs, Sign, SignKind};

/// The bits below these belong to the watched functions, and then to the dropped calls.
const FIRST_DROPPED_CALL: u32 = 32;
const DROPPED_CALLS: u32 = 28;
const INPUT_CHANGED: u64 = 1 << 63;
const SET_HAD_ELEMENTS: u64 = 1 << 62;
const BEYOND_TOLERANCE: u64 = 1 << 61;

#[derive(Default)]
pub struct Watch {
    /// One bit for each sign that was seen.
    settled: Cell<u64>,
    /// Positions in the evidence of the labels that apply to the running case.
    labels: RefCell<Vec<usize>>,
    is_labelled: Cell<bool>,
    extent: Cell<Extent>,
    evidence: RefCell<Evidence>,
    /// The signs of [`Self::expect`], of which there may be many, so they are sent only once.
    expected: RefCell<Vec<Sign>>,
    has_news: Cell<bool>,
    /// Whether every case's follow-up is looked at, and if one was, whether it changed its input.
    pub(super) sees_all_follow_ups: Cell<bool>,
    pub(super) has_changed: Cell<Option<bool>>,
}

impl Watch {
    fn wants(&self, bit: u64) -> bool {
        self.settled.get() & bit == 0
    }

    fn settle(&self, bit: u64, is_settled: bool) {
        if is_settled {
            self.settled.set(self.settled.get() | bit);
        }
    }

    fn sign(&self, bit: u64, kind: SignKind, subject: &str, seen: bool) {
        let sign = Sign {
            kind,
            subject: subject.into(),
            seen,
            output: None,
        };
        self.settle(bit, self.evidence.borrow_mut().add_sign(sign));
    }

    /// Says that `subject` should happen in some case of the run, and whether it just has.
    pub fn expect(&self, kind: SignKind, subject: &str, happened: bool) {
        let expected = &mut *self.expected.borrow_mut();
        for sign in expected.iter_mut() {
            if sign.subject == subject && sign.kind == kind {
                if happened && !sign.seen {
                    sign.seen = true;
                    self.has_news.set(true);
                }
                return;
            }
        }
        expected.push(Sign {
            kind,
            subject: subject.into(),
            seen: happened,
            output: None,
        });
        self.has_news.set(true);
    }

    /// A step of a `states!` that only reads gave an `Err`, which nothing checks.
    pub fn saw_dropped_error(&self, step: &str) {
        self.expect(SignKind::StepErrorChecked, step, false);
    }

    #[inline(always)]
    pub fn wants_output(&self, function: u32) -> bool {
        self.settled.get() & (1 << function) == 0
    }

    /// `hash` is `None` for an output that cannot be told from another. `is_answer` is `None`
    /// for one that is neither a `Result` nor an `Option`.
    pub(crate) fn saw_output(
        &self,
        function: u32,
        kind: SignKind,
        name: &str,
        hash: Option<u64>,
        is_answer: Option<bool>,
        is_empty: bool,
    ) {
        let evidence = &mut *self.evidence.borrow_mut();
        let has_varied = evidence.add_sign(Sign {
            kind,
            subject: name.into(),
            seen: hash.is_none(),
            output: hash,
        });
        evidence.answers += u64::from(is_answer == Some(true));
        evidence.refusals += u64::from(is_answer == Some(false));
        let answers_often = evidence.answers >= 4 && evidence.answers * 25 >= evidence.refusals;
        let outputs = evidence.add_outputs(Outputs {
            function: name.into(),
            empty: is_empty.into(),
            others: (!is_empty).into(),
        });
        let is_seldom_empty =
            outputs.empty == 0 || (outputs.others >= 4 && outputs.others * 10 >= outputs.empty);
        self.settle(
            1 << function,
            has_varied && is_seldom_empty && (is_answer.is_none() || answers_often),
        );
    }

    pub fn wants_follow_up(&self) -> bool {
        self.settled.get() & INPUT_CHANGED == 0 || self.sees_all_follow_ups.get()
    }

    pub fn saw_follow_up(&self, pair: &str, changed: bool) {
        self.has_changed.update(|any| any.max(Some(changed)));
        self.sign(INPUT_CHANGED, SignKind::InputChanged, pair, changed);
    }

    pub(crate) fn saw_dropped_bool(&self, number: u32, call: &str, could_change: bool) {
        let bit = 1 << (FIRST_DROPPED_CALL + number % DROPPED_CALLS);
        if self.wants(bit) || number >= DROPPED_CALLS {
            self.sign(
                bit * u64::from(number < DROPPED_CALLS),
                SignKind::DroppedCallChanged,
                call,
                could_change,
            );
        }
    }

    pub(crate) fn saw_tolerance(&self, tolerance: &dyn std::fmt::Display, beyond: bool) {
        if self.wants(BEYOND_TOLERANCE) {
            let subject = if beyond {
                String::new()
            } else {
                tolerance.to_string()
            };
            self.sign(
                BEYOND_TOLERANCE,
                SignKind::OutputBeyondTolerance,
                &subject,
                beyond,
            );
        }
    }

    pub(crate) fn saw_sets(&self, comparator: &str, had_elements: bool) {
        if self.wants(SET_HAD_ELEMENTS) {
            self.sign(
                SET_HAD_ELEMENTS,
                SignKind::SetHadElements,
                comparator,
                had_elements,
            );
        }
    }

    pub(super) fn saw_label(&self, name: &str, required: f64, applies: bool) {
        let position = self.evidence.borrow_mut().label(name, required);
        let labels = &mut self.labels.borrow_mut();
        if applies && !labels.contains(&position) {
            labels.push(position);
            self.is_labelled.set(true);
        }
    }

    /// Adds to the run's count of one kind of request.
    pub fn attempted(&self, attempts: crate::model::Attempts) {
        attempts.add_to(&mut self.evidence.borrow_mut().attempts);
    }

    pub(super) fn saw_origin(&self, origin: &str) {
        self.evidence.borrow_mut().add_origin(origin);
    }

    #[inline(always)]
    pub(super) fn end_case(&self, ending: &Ending, fixtures: u64, sampled: bool) {
        self.extent.set(self.extent.get().with(Extent {
            fixtures,
            examples: 0,
            sampled,
        }));
        if self.is_labelled.replace(false) {
            for position in self.labels.borrow_mut().drain(..) {
                let label = &mut self.evidence.borrow_mut().labels[position];
                label.held += u64::from(*ending == Ending::Held);
                label.violated += u64::from(ending.is_failure());
            }
        }
    }

    pub(crate) fn saw_examples(&self, examples: u64) {
        self.extent.set(self.extent.get().with(Extent {
            examples,
            ..Extent::default()
        }));
    }

    #[inline(always)]
    pub(crate) fn extent(&self) -> Extent {
        self.extent.get()
    }

    /// What was seen since this was last called, to be merged into the run's evidence.
    pub(crate) fn take(&self) -> Evidence {
        let mut evidence = self.evidence.borrow_mut();
        let kept = Evidence {
            signs: evidence.signs.clone(),
            ..Evidence::default()
        };
        if self.has_news.replace(false) {
            evidence.signs.extend_from_slice(&self.expected.borrow());
        }
        Evidence {
            extent: self.extent.take(),
            ..std::mem::replace(&mut evidence, kept)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_expected_thing_may_happen_on_any_thread() {
        let (one, other, mut run) = (Watch::default(), Watch::default(), Evidence::default());
        for step in ["push", "pop"] {
            one.expect(SignKind::StepTaken, step, false);
        }
        other.expect(SignKind::StepTaken, "push", true);
        other.expect(SignKind::StepTaken, "push", false);
        run.merge(one.take());
        run.merge(other.take());
        let seen: Vec<_> = run.signs.iter().map(|s| (&*s.subject, s.seen)).collect();
        assert_eq!(seen, [("push", true), ("pop", false)]);
        assert!(one.take().signs.is_empty());
    }
}
