//! Turns a failing case into a counterexample: confirmed, shrunk and with its values.

use std::time::Instant;

use super::executor::Executor;
use crate::choice::Record;
use crate::model::{
    Cause, Counterexample, Detail, Ending, Found, Pinned, Plan, Settings, Shown, Shrinking, Trial,
};
use crate::shrink::{Proposal, Proposer};

/// Confirms and shrinks the failure of the case with this number.
pub(super) fn shrink(
    executor: &mut Executor,
    settings: &Settings,
    plan: &Plan,
    failure: Trial,
    number: u64,
) -> Counterexample {
    let mut shrinker = Shrinker::new(executor, settings, plan, failure, number);
    if let Some(record) = shrinker.confirmed.take() {
        shrinker.minimise(executor, Proposer::new(record, true));
    }
    shrinker.finish(executor)
}

struct Shrinker {
    settings: Settings,
    /// The number of its case.
    number: u64,
    best: Trial,
    /// The best case run again, if that ended otherwise.
    rerun: Option<Trial>,
    shrinking: Shrinking,
    /// The choices of the failure. `None` if it did not come back, and so cannot be shrunk.
    confirmed: Option<Record>,
    started: Instant,
}

impl Shrinker {
    /// Runs the case again to confirm it, and to record its choices.
    fn new(
        executor: &mut Executor,
        settings: &Settings,
        plan: &Plan,
        first: Trial,
        number: u64,
    ) -> Self {
        let mut shrinker = Self {
            settings: settings.clone(),
            number,
            best: first,
            rerun: None,
            shrinking: Shrinking::default(),
            confirmed: None,
            started: Instant::now(),
        };
        match shrinker.reproduce(executor, plan, Detail::Values) {
            Ok(confirmed) => {
                shrinker.confirmed = confirmed.record().cloned();
                shrinker.best = confirmed;
            }
            Err(Trial {
                ending: Ending::OutOfCalls,
                ..
            }) => shrinker.shrinking.stopped_by = Some("`max_calls`"),
            Err(rerun) => shrinker.rerun = Some(rerun),
        }
        shrinker.started = Instant::now();
        shrinker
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
            if trial.ending.same_failure(&self.best.ending) && trial.claim() == self.best.claim() {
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

    fn minimise(&mut self, executor: &mut Executor, mut proposer: Proposer) {
        proposer.end_at(self.started.checked_add(self.settings.shrink_time()));
        let mut improvement = None;
        loop {
            self.shrinking.stopped_by = self.limit_reached(executor);
            if self.shrinking.stopped_by.is_some() {
                return;
            }
            let Some(Proposal { record, redraw }) = proposer.next(improvement) else {
                let is_late = self.started.elapsed() >= self.settings.shrink_time();
                self.shrinking.stopped_by = is_late.then_some("`shrink_time`");
                return;
            };
            improvement = self.attempt(executor, &Plan::Replay { record, redraw }, &proposer);
        }
    }

    /// Runs a proposal, and gives its record if it is a smaller form of the same failure.
    fn attempt(
        &mut self,
        executor: &mut Executor,
        plan: &Plan,
        proposer: &Proposer,
    ) -> Option<Record> {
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
                    .is_some_and(|record| proposer.improves(record))
                    && self.keeps_cause(&trial) =>
            {
                self.shrinking.steps += 1;
                self.best = trial;
                return self.best.record().cloned();
            }
            Err(Trial {
                ending: Ending::OutOfCalls,
                ..
            }) => self.shrinking.stopped_by = Some("`max_calls`"),
            _ => {}
        }
        None
    }

    /// A search for all causes would lose this one if shrinking turned it into another.
    fn keeps_cause(&self, trial: &Trial) -> bool {
        !self.settings.searches_on || Cause::of(trial).explains(&Cause::of(&self.best))
    }

    fn finish(mut self, executor: &mut Executor) -> Counterexample {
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
            plan: self.best.record().map(|record| Plan::Replay {
                record: record.clone(),
                redraw: None,
            }),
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
