//! `cargo metamorphic`: what the relations check, what happened, and what they would miss.

mod audit;
mod baseline;
mod cargo;
mod copies;
mod discover;
mod ended;
mod fuzz;
mod launch;
mod list;
mod lock;
mod output;
mod preview;
mod records;
mod report;
mod repro;
mod run;
mod suggest;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, Parser, Subcommand};
use mt_core::text::printable;

const AFTER_HELP: &str = "\
Examples:
  cargo metamorphic list --json
  cargo metamorphic run sort -p my-crate --time 10m
  cargo metamorphic fuzz --time 10m
  cargo metamorphic report --html report.html --junit junit.xml
  cargo metamorphic audit
  cargo metamorphic lock && cargo metamorphic check

Exit codes:
  0  all is well
  1  a relation failed, a mutant survived, the lock was weakened, or records are incomplete
  2  the command line is wrong
  3  the command could not do its work, such as on a build error";

#[derive(Parser)]
#[command(name = "cargo", bin_name = "cargo")]
enum Cargo {
    /// See what your metamorphic relations check, and what they miss
    #[command(subcommand, version, after_help = AFTER_HELP)]
    Metamorphic(Command),
}

#[derive(Subcommand)]
enum Command {
    /// Propose relations from a crate's signatures, test them, and write those that hold
    #[command(after_help = "Example:\n  cargo metamorphic suggest --write tests/suggested.rs")]
    Suggest(suggest::Options),
    /// Print every relation, without running any
    #[command(after_help = "Example:\n  cargo metamorphic list -p my-crate --json")]
    List {
        /// Print JSON and not a table
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        selection: cargo::Selection,
    },
    /// Run the relations on every core, and keep their records
    #[command(after_help = "Example:\n  cargo metamorphic run sort --features fast --time 10m")]
    Run(run::Options),
    /// Search with coverage as a guide, for a minute unless --time says otherwise
    #[command(after_help = "Example:\n  cargo metamorphic fuzz parse --time 10m --corpus corpus")]
    Fuzz(fuzz::Options),
    /// Show the follow-ups and planned calls of costly relations, without making any
    #[command(after_help = "Example:\n  cargo metamorphic preview robustness --show 10")]
    Preview(preview::Options),
    /// Print a relation's pinned case as a plain test
    #[command(after_help = "Example:\n  cargo metamorphic repro idempotent")]
    Repro(repro::Options),
    /// Turn records into an HTML page, JUnit XML or Markdown
    #[command(
        after_help = "Example:\n  cargo metamorphic report shard-1 shard-2 --html report.html --markdown summary.md"
    )]
    Report(report::Options),
    /// Run cargo-mutants with only the relations as tests
    #[command(after_help = "Example:\n  cargo metamorphic audit -p my-crate -- --file src/sort.rs")]
    Audit(audit::Options),
    /// Write metamorphic.lock, which records what each relation checks
    #[command(after_help = "Example:\n  cargo metamorphic lock --all-features")]
    Lock(Locking),
    /// Fail if a relation was removed or weakened since metamorphic.lock
    #[command(after_help = "Example:\n  cargo metamorphic check --all-features")]
    Check(Locking),
}

#[derive(Args)]
struct Locking {
    /// The lock file [default: metamorphic.lock in the workspace's root]
    #[arg(long)]
    file: Option<PathBuf>,
    #[command(flatten)]
    selection: cargo::Selection,
}

fn main() -> ExitCode {
    if let Some(code) = fuzz::wrap_rustc_if_asked() {
        return code;
    }
    // Cargo passes the subcommand's name, and a direct call does not.
    let mut arguments = Vec::from_iter(std::env::args_os());
    if arguments.get(1).is_none_or(|first| first != "metamorphic") {
        arguments.insert(1, "metamorphic".into());
    }
    let Cargo::Metamorphic(command) = Cargo::parse_from(arguments);
    let finding = match command {
        Command::List { json, selection } => list::list(json, &selection),
        Command::Run(options) => run::run(&options, None),
        Command::Fuzz(options) => fuzz::fuzz(options),
        Command::Preview(options) => preview::preview(&options),
        Command::Repro(options) => repro::repro(&options),
        Command::Report(options) => report::report(&options),
        Command::Audit(options) => audit::audit(&options),
        Command::Suggest(options) => suggest::suggest(&options),
        Command::Lock(Locking { file, selection }) => lock::write(file, &selection),
        Command::Check(Locking { file, selection }) => lock::check(file, &selection),
    };
    match finding {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::from(1),
        Err(message) => {
            for line in format!("error: {message}").lines() {
                eprintln!("{}", printable(line));
            }
            ExitCode::from(3)
        }
    }
}
