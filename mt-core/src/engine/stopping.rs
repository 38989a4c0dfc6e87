//! The rule that says when a run has seen enough cases.

use std::time::{Duration, Instant};

use mt_options::Options;

use super::checks;
use super::crash_note::BLOCK;
use super::executor::Executor;
use super::tally::Tally;
use crate::model::{Extent, Settings};

/// A cheap test with no count of its own goes on for this long, to at most so many cases.
const SPARE_TIME: Duration = Duration::from_millis(50);
pub const MOST_SPARE_CASES: u64 = 20_000;
/// Most edits of an example are close to it, so a relation with examples needs more cases.
const SPARE_TIME_WITH_EXAMPLES: Duration = Duration::from_millis(500);

pub(super) struct StoppingRule {
    options: Options,
    is_test: bool,
    /// Whether cases run on several threads.
    pub is_concurrent: bool,
    started: Instant,
    /// How many checked cases the run sets out to have.
    goal: u64,
    /// Whether it has all that it needs, and only uses its spare time.
    is_extended: bool,
    /// The clock ends no run before it has got as far as the one that died.
    least_started: u64,
    /// Whether only the goal can end the run, which spares most cases the other questions.
    is_counting: bool,
}

impl StoppingRule {
    pub(super) fn new(settings: &Settings) -> Self {
        Self {
            options: settings.options.clone(),
            is_test: settings.is_test,
            is_concurrent: false,
            started: Instant::now(),
            goal: settings.options.cases(),
            is_extended: false,
            least_started: settings.forks_from.map_or(0, |first| first + BLOCK),
            is_counting: false,
        }
    }

    /// `started` cases have run.
    pub(super) fn has_seen_enough(
        &mut self,
        started: u64,
        tally: &mut Tally,
        executor: &mut Executor,
    ) -> bool {
        let checked = tally.checked;
        if self.is_counting && checked < self.goal {
            return false;
        }
        let extent = executor.extent();
        if let Some(sample) = self.sample(extent) {
            return started >= sample;
        }
        match self.options.time {
            _ if started < extent.fixtures => false,
            _ if extent.examples > 0 && started < extent.examples + self.edits() => false,
            _ if !extent.sampled => true,
            Some(time) => self.started.elapsed() >= time && started >= self.least_started,
            None if self.is_extended => !self.has_spare_time(started, checked, extent),
            None if checked < self.goal => {
                self.is_counting = self.options.sample.is_none();
                false
            }
            None => {
                self.goal = checks::cases_needed(executor.evidence(), &self.options, checked);
                self.is_extended = checked >= self.goal && self.may_extend(executor);
                tally.limits_discards = !self.is_extended;
                checked >= self.goal
                    && !(self.is_extended && self.has_spare_time(started, checked, extent))
            }
        }
    }

    fn may_extend(&self, executor: &Executor) -> bool {
        let Options { cases, seed, .. } = self.options;
        // More cases would only move a share that has just been found to be enough.
        let has_shares = executor.has_required_labels();
        self.is_test
            && cases.is_none()
            && seed.is_none()
            && !self.options.is_costly()
            && !self.is_concurrent
            && !has_shares
    }

    /// How many cases follow the examples at least. They would otherwise use up the default count.
    fn edits(&self) -> u64 {
        match (self.options.cases, self.options.time) {
            (None, None) => self.options.cases(),
            _ => 0,
        }
    }

    fn has_spare_time(&self, started: u64, checked: u64, extent: Extent) -> bool {
        let time = match extent.examples > 0 && !self.options.fork {
            true => SPARE_TIME_WITH_EXAMPLES,
            false => SPARE_TIME,
        };
        checked < MOST_SPARE_CASES
            && (self.started.elapsed() < time || started < self.least_started)
    }

    /// Does `work` without counting its time, which is for cases.
    pub(super) fn off_the_clock<T>(&mut self, work: impl FnOnce() -> T) -> T {
        let paused = Instant::now();
        let result = work();
        self.started += paused.elapsed();
        result
    }

    /// How many fixtures `sample` runs, if it leaves any out.
    fn sample(&self, extent: Extent) -> Option<u64> {
        match self.options.sample {
            Some(sample) if sample < extent.fixtures => Some(sample),
            _ => None,
        }
    }

    /// The index of the run's case with this number. A sample is spread evenly over the fixtures.
    #[inline(always)]
    pub(super) fn index_of(&self, number: u64, executor: &Executor) -> u64 {
        let Some(_) = self.options.sample else {
            return number;
        };
        let extent = executor.extent();
        self.sample(extent)
            .map_or(number, |sample| number * extent.fixtures / sample)
    }

    /// How many cases from `number` on the run is sure to need, unless it fails. `None` if only the
    /// clock can tell.
    pub(super) fn still_needed(&self, number: u64, checked: u64, extent: Extent) -> Option<u64> {
        let fixtures_left = extent.fixtures.saturating_sub(number);
        match (self.sample(extent), self.options.time) {
            (Some(sample), _) => Some(sample - number),
            (None, Some(_)) if extent.sampled => None,
            (None, _) if extent.sampled => {
                Some(self.goal.saturating_sub(checked).max(fixtures_left))
            }
            (None, _) => Some(fixtures_left),
        }
    }

    /// How many cases the run set out to have. `is_cut_short` if it ended early, after its first.
    pub(super) fn planned(&self, extent: Extent, is_cut_short: bool) -> Option<u64> {
        if let Some(sample) = self.sample(extent) {
            return Some(sample);
        }
        let Extent {
            fixtures, sampled, ..
        } = extent;
        let may_have_more = sampled || fixtures == 0 || (is_cut_short && fixtures == 1);
        self.options.time.is_none().then_some(if may_have_more {
            self.goal.max(fixtures)
        } else {
            fixtures
        })
    }
}
