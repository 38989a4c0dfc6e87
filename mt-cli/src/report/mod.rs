//! `report`: records as a page for people, or as a file for CI.

mod html;
mod junit;
mod markdown;

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use crate::baseline::{self, Change, status};
use crate::cargo::Selection;
use crate::lock;
use crate::output::{Finding, say};
use crate::records::{self, Records};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum FailOn {
    /// A relation, or one of its groups, got worse beyond noise
    Worse,
}

#[derive(Args)]
pub struct Options {
    /// Record folders, such as one for each shard [default: those of the last `run`]
    folders: Vec<PathBuf>,
    /// Write a self-contained page [default: metamorphic-report.html, if no format is named]
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Show what changed since the records in this folder, such as those of another prompt
    #[arg(long, value_name = "DIR")]
    baseline: Option<PathBuf>,
    /// Also exit with 1 on this change since the baseline
    #[arg(long, value_name = "CHANGE", requires = "baseline")]
    fail_on: Option<FailOn>,
    /// Write JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Write a Markdown summary
    #[arg(long, value_name = "FILE")]
    markdown: Option<PathBuf>,
}

type Render = fn(&Records) -> Result<String, String>;

fn summary(records: &Records) -> String {
    let failed = records.all.iter().filter(|record| !record.passed).count();
    let warned = records
        .all
        .iter()
        .filter(|record| record.is_warning())
        .count();
    format!(
        "{}: {failed} failed, {warned} warned, {} passed",
        crate::output::relations(records.all.len()),
        records.all.len() - failed - warned
    )
}

fn say_change(change: &Change) {
    let whole = &change.rows[0];
    say(&format!(
        "{}: {} -> {}, {}; fixtures: {} broke, {} mended",
        change.path,
        baseline::describe(&whole.before),
        baseline::describe(&whole.after),
        whole.verdict,
        change.broken.len(),
        change.mended.len()
    ));
    for group in change.rows[1..].iter().filter(|row| row.verdict == "worse") {
        let [before, after] = [&group.before, &group.after].map(baseline::describe);
        say(&format!("  {}: {before} -> {after}, worse", group.name));
    }
    for warning in &change.warnings {
        say(&format!("  warning: {warning}"));
    }
}

pub fn report(options: &Options) -> Finding {
    let folders = match (&options.folders[..], records::folder_from_environment()) {
        ([], Some(folder)) => vec![folder],
        ([], None) => vec![records::default_folder(&Selection::default())?],
        (folders, _) => folders.to_vec(),
    };
    // Several folders are meant to make up a whole run, and the lock file knows what that has.
    let lock = PathBuf::from(lock::FILE);
    let mut records = records::read(
        &folders,
        &if folders.len() > 1 && lock.exists() {
            lock::read(&lock)?
        } else {
            Vec::new()
        },
    )?;
    if let Some(folder) = &options.baseline {
        let before = records::read(std::slice::from_ref(folder), &[])
            .map_err(|cause| format!("cannot use the baseline: {cause}"))?;
        records.gaps.extend(
            before
                .gaps
                .iter()
                .map(|gap| format!("in the baseline, {gap}")),
        );
        records
            .changes
            .insert(baseline::compare(&before.all, &records.all))
            .iter()
            .for_each(say_change);
    }
    let html = options.html.clone().or_else(|| {
        (options.junit.is_none() && options.markdown.is_none())
            .then(|| "metamorphic-report.html".into())
    });
    let formats: [(_, Render); 3] = [
        (&html, html::render),
        (&options.junit, junit::render),
        (&options.markdown, markdown::render),
    ];
    for (path, render) in formats {
        if let Some(path) = path {
            let text = render(&records)?;
            let folder = std::fs::create_dir_all(path.parent().unwrap_or(path));
            folder
                .and_then(|()| std::fs::write(path, text))
                .map_err(|error| format!("cannot write {}: {error}", path.display()))?;
            say(&format!("wrote {}", path.display()));
        }
    }
    for gap in &records.gaps {
        say(&format!("incomplete: {gap}"));
    }
    say(&summary(&records));
    let changes = records.changes.iter().flatten();
    let worse = changes.filter(|change| change.is_worse()).count();
    if options.fail_on == Some(FailOn::Worse) && worse > 0 {
        say(&format!("{} got worse", crate::output::relations(worse)));
        return Ok(false);
    }
    Ok(records.gaps.is_empty() && records.all.iter().all(|record| record.passed))
}
