//! `repro`: a pinned case as a plain test that needs nothing of this library.
//!
//! The test binary runs the pin and tells its values, their types, and how each argument was
//! passed. The user's sources say how those types are built.

mod arguments;
mod claims;
mod clauses;
mod comparators;
mod drawn;
mod moves;
mod pack;
mod sources;
mod statement;
mod test;
mod transcript;
mod types;
mod value;
mod writer;

use clap::Args;

use crate::cargo::Selection;
use crate::discover::{self, Test};
use crate::output::{Finding, say};
use sources::Sources;
use transcript::Transcript;

#[derive(Args)]
pub struct Options {
    /// The relation's name, or the end of its path
    name: String,
    /// The number of the pin [default: the first that fails]
    #[arg(long, value_parser = clap::value_parser!(u64).range(1..))]
    pin: Option<u64>,
    /// Run the pin of a costly relation, which makes its calls
    #[arg(long)]
    live: bool,
    #[command(flatten)]
    selection: Selection,
}

fn named(name: &str, mut tests: Vec<Test>) -> Result<Test, String> {
    let ending = format!("::{name}");
    tests.retain(|test| format!("::{}", test.relation.path).ends_with(&ending));
    if tests.len() > 1 {
        let paths = Vec::from_iter(tests.iter().map(|test| test.relation.path.as_str()));
        return Err(format!(
            "several relations are named `{name}`; give one of these paths, or pass -p:\n{}",
            paths.join("\n")
        ));
    }
    tests.pop().ok_or(format!(
        "no relation is named `{name}`; `cargo metamorphic list` shows them"
    ))
}

/// The pin that was asked for, or the first that fails, or else the last.
fn chosen(test: &Test, pin: Option<u64>) -> Result<Transcript, String> {
    let mut last = None;
    for number in pin.unwrap_or(1)..=pin.unwrap_or(u64::MAX) {
        match Transcript::of(test, number)? {
            Some(found) if found.has_failed => return Ok(found),
            Some(found) => last = Some(found),
            None => break,
        }
    }
    last.ok_or(format!(
        "{} has no pin{}; a failing run of its test writes one, unless CI is set",
        test.relation.path,
        pin.map(|number| format!(" {number}")).unwrap_or_default()
    ))
}

pub fn repro(options: &Options) -> Finding {
    let test = named(&options.name, discover::tests(&options.selection, None)?)?;
    if test.options.is_costly() && !options.live {
        return Err(format!(
            "the pin must run once, and the calls of {} are costly; pass --live to make them",
            test.relation.path
        ));
    }
    let transcript = chosen(&test, options.pin)?;
    if !transcript.has_failed {
        eprintln!("note: this pin no longer fails, so the test passes");
    }
    let sources = Sources::read(&options.selection.workspace()?, &test.relation);
    say(&test::write(&test.relation, &transcript, &sources)?);
    Ok(true)
}
