//! Turns a failing case into a counterexample: confirmed, shrunk and with its values.

use std::cell::RefCell;
use std::time::Instant;

use proptest::strategy::ValueTree;
use proptest::test_runner::TestCaseError;

use super::executor::Executor;
use super::settings::Settings;
use crate::case::choice::Choice;
use crate::case::trial::{Detail, Ending, Pinned, Plan, Trial};
use crate::generate::test_runner;
use crate::outcome::{Counterexample, Found, Shown, Shrinking};
use crate::shrink::Shrinker;

impl Shown {
    pub(super) fn of(trial: &Trial) -> Self {
        let sides = trial.notes.as_ref().map(|notes| notes.sides.clone()).unwrap_or_default();
        Self { ending: trial.ending.clone(), lines: trial.lines().to_vec(), sides }
    }
}

struct Hunt<'a> {
    executor: &'a mut Executor,
    settings: &'a Settings,
    ending: Ending,
}

impl Hunt<'_> {
    /// Runs `plan` up to `repeat` times: `Ok` with the first run that fails as before.
    fn reproduce(&mut self, plan: &Plan, detail: Detail) -> Result<Trial, Trial> {
        let mut tries = self.settings.repeat;
        loop {
            let trial = self.executor.run(plan, detail);
            tries -= 1;
            if trial.ending.same_failure(&self.ending) {
                return Ok(trial);
            }
            if tries == 0 || matches!(trial.ending, Ending::OutOfCalls | Ending::Discarded { .. }) {
                return Err(trial);
            }
        }
    }

    /// The pin for a case, by value if that brings the failure back and by its choices if not.
    fn pin(&mut self, trial: &Trial) -> Option<Pinned> {
        let notes = trial.notes.as_ref().filter(|_| self.settings.pins && !self.ending.blames_the_generator())?;
        let mut pin = Pinned {
            inputs: notes.stored.clone(),
            draws: notes.record.as_ref()?.item(1).clone(),
            drawn: notes.drawn.clone(),
        };
        if pin.inputs.is_empty() && pin.draws.items().is_empty() {
            return None;
        }
        let costly = self.settings.keeps_values() || self.ending == Ending::TimedOut;
        if !costly && self.reproduce(&Plan::Pinned(Box::new(pin.clone())), Detail::Values).is_err() {
            pin.inputs.iter_mut().for_each(|input| input.json = None);
        }
        Some(pin)
    }
}

pub(super) fn counterexample(
    executor: &mut Executor,
    settings: &Settings,
    plan: &Plan,
    first: Trial,
    number: u64,
) -> Counterexample {
    let mut hunt = Hunt { executor, settings, ending: first.ending.clone() };
    let report = |trial: &Trial, rerun: Option<&Trial>, shrinking, pin| Counterexample {
        case: Shown::of(trial),
        rerun: rerun.map(Shown::of),
        found: Found::Case(number),
        shrinking,
        pin,
    };
    if settings.shrink_time.is_zero() {
        return report(&first, None, Shrinking::default(), None);
    }
    let confirmed = match hunt.reproduce(plan, Detail::Values) {
        Ok(trial) => trial,
        Err(Trial { ending: Ending::OutOfCalls, .. }) => {
            return report(
                &first,
                None,
                Shrinking { stopped_by: Some("`max_calls`"), ..Shrinking::default() },
                hunt.pin(&first),
            );
        }
        Err(rerun) => return report(&first, Some(&rerun), Shrinking::default(), None),
    };
    let (smallest, shrinking) = shrink(&mut hunt, confirmed.clone());
    let shown = match smallest.record() {
        Some(record) if !settings.keeps_values() && shrinking.steps > 0 => {
            hunt.reproduce(&Plan::Replay { record: record.clone(), redraw: None }, Detail::Values)
        }
        _ => Ok(smallest.clone()),
    };
    match shown {
        Ok(shown) => report(&shown, None, shrinking, hunt.pin(&shown)),
        Err(rerun) => report(&smallest, Some(&rerun), shrinking, None),
    }
}

/// The state of shrinking, which proptest's runner drives as a value tree.
struct Descent<'a, 'b> {
    hunt: &'a mut Hunt<'b>,
    shrinker: Shrinker,
    proposal: Option<Plan>,
    answer: Option<Choice>,
    best: Trial,
    shrinking: Shrinking,
    started: Instant,
}

fn shrink(hunt: &mut Hunt<'_>, best: Trial) -> (Trial, Shrinking) {
    let Some(record) = best.record() else { return (best, Shrinking::default()) };
    let (shrinker, shrinking) = (Shrinker::new(record.clone(), true), Shrinking::default());
    let descent = RefCell::new(Descent {
        hunt,
        shrinker,
        proposal: None,
        answer: None,
        best,
        shrinking,
        started: Instant::now(),
    });
    let _ = test_runner(0).run_one(Tree(&descent), |plan| match plan {
        Some(plan) if !descent.borrow_mut().fails(&plan) => Ok(()),
        _ => Err(TestCaseError::fail("")),
    });
    let Descent { best, shrinking, .. } = descent.into_inner();
    (best, shrinking)
}

impl Descent<'_, '_> {
    fn fails(&mut self, plan: &Plan) -> bool {
        self.shrinking.calls += 1;
        let detail = if self.hunt.settings.keeps_values() { Detail::Values } else { Detail::Record };
        match self.hunt.reproduce(plan, detail) {
            Ok(trial) if trial.record().is_some_and(|record| self.shrinker.improves(record)) => {
                self.shrinking.steps += 1;
                (self.answer, self.best) = (trial.record().cloned(), trial);
            }
            Err(Trial { ending: Ending::OutOfCalls, .. }) => self.shrinking.stopped_by = Some("`max_calls`"),
            _ => {}
        }
        self.answer.is_some()
    }

    fn advance(&mut self) -> bool {
        if self.started.elapsed() >= self.hunt.settings.shrink_time {
            self.shrinking.stopped_by = Some("`shrink_time`");
        } else if self.hunt.executor.has_too_many_hung_threads() {
            self.shrinking.stopped_by = Some("too many hung threads");
        }
        self.proposal = if self.shrinking.stopped_by.is_none() { self.shrinker.next(self.answer.take()) } else { None };
        self.proposal.is_some()
    }
}

struct Tree<'a, 'b, 'c>(&'a RefCell<Descent<'b, 'c>>);

impl ValueTree for Tree<'_, '_, '_> {
    /// `None` stands for the best case so far, which is known to fail.
    type Value = Option<Plan>;

    fn current(&self) -> Option<Plan> {
        self.0.borrow().proposal.clone()
    }

    fn simplify(&mut self) -> bool {
        self.0.borrow_mut().advance()
    }

    fn complicate(&mut self) -> bool {
        self.0.borrow_mut().advance()
    }
}
