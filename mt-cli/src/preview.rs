//! `preview`: the follow-ups and planned calls of costly relations, without making any call.

use clap::Args;
use mt_core::model::protocol::{CANNOT_RUN, PREVIEW};

use crate::cargo::Selection;
use crate::discover;
use crate::output::{Finding, say};

#[derive(Args)]
pub struct Options {
    /// Only relations whose path contains this
    filter: Option<String>,
    /// How many cases of each relation to show
    #[arg(long, default_value_t = 3)]
    show: usize,
    #[command(flatten)]
    selection: Selection,
}

pub fn preview(options: &Options) -> Finding {
    let mut tests = discover::tests(&options.selection, None)?;
    let filter = options.filter.as_deref().unwrap_or_default();
    tests.retain(|test| {
        test.options.is_costly() && test.relation.path.contains(filter) && !test.is_a_control()
    });
    if tests.is_empty() {
        return Err("no costly relation matches; mark those that call a service with `#[mt(live)]`, `pass_rate` or `max_calls`".into());
    }
    let mut all_can_run = true;
    for test in tests {
        // A library that lists no labels knows no previews either, and would make the paid calls.
        if test.relation.labels.is_none() {
            return Err("this metamorphic-testing is too old for previews; upgrade it".into());
        }
        let output = test
            .command()
            .arg("--nocapture")
            .env(PREVIEW, options.show.to_string())
            .output();
        let output =
            output.map_err(|error| format!("cannot run {}: {error}", test.relation.path))?;
        let answer = String::from_utf8_lossy(&output.stdout);
        let Some((_, text)) = answer.split_once(&format!("{PREVIEW}\n")) else {
            return Err(format!(
                "{} ended without a preview ({}); see whether its inputs can be set up\n{}",
                test.relation.path,
                output.status,
                String::from_utf8_lossy(&output.stderr)
            ));
        };
        all_can_run &= !text.lines().any(|line| line.starts_with(CANNOT_RUN));
        say(text);
    }
    Ok(all_can_run)
}
