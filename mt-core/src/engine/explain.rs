//! Turns a failing case into a counterexample: confirmed, shrunk and with its values.

use std::time::Instant;

use super::executor::Executor;
use crate::choice::Record;
use crate::model::{
    Counterexample, Detail, Ending, Found, Pinned, Plan, Settings, Shown, Shrinking, Trial,
};
use crate::shrink::Shrinker;

/// A failure that is being explained.
pub(super) struct Descent {
    settings: Settings,
    /// The number of its case.
    number: u64,
    best: Trial,
    /// The best case run again, if that ended otherwise.
    rerun: Option<Trial>,
    shrinking: Shrinking,
    /// `None` for a failure that cannot be shrunk, or is not to be.
    shrinker: Option<Shrinker>,
    proposal: Option<Plan>,
    answer: Option<Record>,
    started: Instant,
}

impl Descent {
    /// Runs the case again to confirm it, and to record its choices.
    pub(super) fn new(
        executor: &mut Executor,
        settings: &Settings,
        plan: &Plan,
        first: Trial,
        number: u64,
    ) -> Self {
        let mut descent = Self {
            settings: settings.clone(),
            number,
            best: first,
            rerun: None,
            shrinking: Shrinking::default(),
            shrinker: None,
            proposal: None,
            answer: None,
            started: Instant::now(),
        };
        match descent.reproduce(executor, plan, Detail::Values) {
            Ok(confirmed) => {
                descent.shrinker = confirmed
                    .record()
                    .map(|record| Shrinker::new(record.clone(), true));
                descent.best = confirmed;
            }
            Err(Trial {
                ending: Ending::OutOfCalls,
                ..
            }) => descent.shrinking.stopped_by = Some("`max_calls`"),
            Err(rerun) => descent.rerun = Some(rerun),
        }
        descent.started = Instant::now();
        descent
    }

    /// Runs `plan` up to `repeat` times: `Ok` with the first run that fails as before.
    fn reproduce(
        &self,
        executor: &mut Executor,
        plan: &Plan,
        detail: Detail,
    ) -> Result<Trial, Trial> {
        let mut tries = self.settings.options.repeat();
        loop {
            let trial = executor.run(plan, detail);
            tries -= 1;
            if trial.ending.same_failure(&self.best.ending) {
                return Ok(trial);
            }
            if tries == 0 || matches!(trial.ending, Ending::OutOfCalls | Ending::Discarded { .. }) {
                return Err(trial);
            }
        }
    }

    fn limit_reached(&self, executor: &Executor) -> Option<&'static str> {
        if self.started.elapsed() >= self.settings.shrink_time() {
            Some("`shrink_time`")
        } else if self
            .settings
            .max_shrink_calls
            .is_some_and(|most| self.shrinking.calls >= most)
        {
            Some("PROPTEST_MAX_SHRINK_ITERS")
        } else if executor.has_too_many_hung_threads() {
            Some("too many hung threads")
        } else {
            self.shrinking.stopped_by
        }
    }

    pub(super) fn propose(&mut self, executor: &Executor) -> bool {
        if self.shrinker.is_some() {
            self.shrinking.stopped_by = self.limit_reached(executor);
        }
        let shrinker = self
            .shrinker
            .as_mut()
            .filter(|_| self.shrinking.stopped_by.is_none());
        let proposal = shrinker.and_then(|shrinker| shrinker.next(self.answer.take()));
        self.proposal = proposal.map(|proposal| Plan::Replay {
            record: proposal.record,
            redraw: proposal.redraw,
        });
        self.proposal.is_some()
    }

    pub(super) fn proposal_fails(&mut self, executor: &mut Executor) -> bool {
        let (Some(plan), Some(shrinker)) = (&self.proposal, &self.shrinker) else {
            return false;
        };
        self.shrinking.calls += 1;
        let detail = if self.settings.options.is_costly() {
            Detail::Values
        } else {
            Detail::Record
        };
        match self.reproduce(executor, plan, detail) {
            Ok(trial)
                if trial
                    .record()
                    .is_some_and(|record| shrinker.improves(record)) =>
            {
                self.shrinking.steps += 1;
                self.answer = trial.record().cloned();
                self.best = trial;
            }
            Err(Trial {
                ending: Ending::OutOfCalls,
                ..
            }) => self.shrinking.stopped_by = Some("`max_calls`"),
            _ => {}
        }
        self.answer.is_some()
    }

    pub(super) fn finish(mut self, executor: &mut Executor) -> Counterexample {
        let lacks_values = self.shrinking.steps > 0 && !self.settings.options.is_costly();
        if let Some(record) = self.best.record().filter(|_| lacks_values).cloned() {
            match self.reproduce(
                executor,
                &Plan::Replay {
                    record,
                    redraw: None,
                },
                Detail::Values,
            ) {
                Ok(shown) => self.best = shown,
                Err(rerun) => self.rerun = Some(rerun),
            }
        }
        Counterexample {
            pin: self.pin(executor),
            case: Shown::of(&self.best),
            rerun: self.rerun.as_ref().map(Shown::of),
            found: Found::Case(self.number),
            shrinking: self.shrinking,
        }
    }

    fn unwritten_timeout(&self) -> Option<u64> {
        let Settings {
            options, written, ..
        } = &self.settings;
        let is_needed = self.best.ending == Ending::TimedOut && written.timeout.is_none();
        options
            .timeout
            .filter(|_| is_needed)
            .map(|timeout| timeout.as_millis() as u64)
    }

    /// By value if that brings the failure back, and by its choices if not.
    fn pin(&self, executor: &mut Executor) -> Option<Pinned> {
        let is_wanted =
            self.settings.pins && self.rerun.is_none() && !self.best.ending.blames_the_generator();
        let notes = self.best.notes.as_ref().filter(|_| is_wanted)?;
        let mut pin = Pinned {
            inputs: notes.stored.clone(),
            draws: notes.record.as_ref()?.draws.clone(),
            drawn: notes.drawn.clone(),
            hangs_for: self.unwritten_timeout(),
        };
        if pin.inputs.is_empty() && pin.draws.items().is_empty() {
            return None;
        }
        let is_costly = self.settings.options.is_costly() || self.best.ending == Ending::TimedOut;
        if !is_costly
            && self
                .reproduce(
                    executor,
                    &Plan::Pinned(Box::new(pin.clone())),
                    Detail::Values,
                )
                .is_err()
        {
            pin.inputs.iter_mut().for_each(|input| input.json = None);
        }
        Some(pin)
    }
}
