//! Runs the cases of a costly relation up to their first call, to show what would be asked.

use super::executor::Executor;
use super::runner::Runner;
use super::target::Target;
use crate::case::calling::PREVIEWED;
use crate::case::{Meter, Policy};
use crate::model::{Detail, Ending, Plan, Shown};

/// Cases beyond these are planned for without being looked at.
const MOST_CASES: u64 = 10_000;

pub(crate) struct Preview {
    pub cases: Vec<Shown>,
    /// How many cases would be checked, and with how many calls to each function.
    pub planned: u64,
    pub calls: Vec<(String, u64)>,
}

pub(crate) fn preview(runner: &Runner) -> Preview {
    let mut preview = Preview {
        cases: Vec::new(),
        planned: 0,
        calls: Vec::new(),
    };
    let Some(body) = runner.relation.body else {
        return preview;
    };
    let relation = runner.relation.description;
    let mut settings = runner.settings.clone();
    settings.options.fork = false;
    let options = &settings.options;
    let policy = Policy {
        previews: true,
        ..Policy::of(options)
    };
    let mut executor = Executor::with(
        Target {
            relation,
            control: None,
            body,
        },
        &settings,
        policy,
        Meter::default(),
    );
    for number in 0..MOST_CASES {
        let extent = executor.extent();
        let sample = options.sample.filter(|sample| *sample < extent.fixtures);
        let wants_more = extent.sampled && preview.planned < options.cases() && sample.is_none();
        if number > 0 && number >= sample.unwrap_or(extent.fixtures) && !wants_more {
            break;
        }
        let index = sample.map_or(number, |sample| number * extent.fixtures / sample);
        let trial = executor.run(
            &Plan::Fresh {
                seed: settings.seed(),
                index,
                attempt: 0,
                round: 0,
            },
            Detail::Values,
        );
        let mut case = Shown::of(&trial);
        if let Ending::Discarded { reason } = &trial.ending
            && let Some(function) = reason.strip_prefix(PREVIEWED)
        {
            case.ending = Ending::Held;
            preview.planned += 1;
            let calls = relation
                .statement
                .matches(&format!("{function}("))
                .count()
                .max(1) as u64
                * options.repeat();
            match preview
                .calls
                .iter_mut()
                .find(|(known, _)| known == function)
            {
                Some((_, sum)) => *sum += calls,
                None => preview.calls.push((function.into(), calls)),
            }
        }
        let is_broken = !matches!(case.ending, Ending::Held | Ending::Discarded { .. });
        preview.cases.push(case);
        if is_broken {
            break;
        }
    }
    preview
}
