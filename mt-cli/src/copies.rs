//! Lets one relation search on several cores: copies of it run with seeds of their own, and their
//! records become one.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use mt_core::codec::ToJson;
use mt_core::model::record::Record;
use mt_options::Options;

use crate::ended::Ended;
use crate::records;

/// Copies with a fixed seed would try the same cases, and those of a costly relation would
/// overspend its budget.
pub fn can_be_copied(options: &Options) -> bool {
    let is_set = |name: &str| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    let is_seeded =
        options.seed.is_some() || is_set("METAMORPHIC_SEED") || is_set("PROPTEST_RNG_SEED");
    !is_seeded && !options.is_costly()
}

fn add_counts(sum: &mut BTreeMap<String, u64>, more: BTreeMap<String, u64>) {
    for (name, count) in more {
        *sum.entry(name).or_default() += count;
    }
}

fn add(sum: &mut Record, more: Record) {
    sum.counts.held += more.counts.held;
    sum.counts.violated += more.counts.violated;
    sum.counts.discarded += more.counts.discarded;
    sum.counts.errored += more.counts.errored;
    add_counts(&mut sum.discards, more.discards);
    for (name, label) in more.labels {
        let total = sum.labels.entry(name).or_default();
        total.held += label.held;
        total.violated += label.violated;
    }
}

/// Writes to `folder` the record in the first of `copies`, with the counts of the others added.
fn merge_records(copies: &[&Path], folder: &Path) -> io::Result<()> {
    for entry in std::fs::read_dir(copies[0])? {
        let name = entry?.file_name();
        let Ok(mut record) = records::read_one(&copies[0].join(&name)) else {
            continue;
        };
        for other in copies[1..]
            .iter()
            .flat_map(|copy| records::read_one(&copy.join(&name)))
        {
            // A copy that ended early ran the same fixtures or pins, or failed.
            if Some(other.seconds) >= other.settings.time {
                add(&mut record, other);
            }
        }
        mt_core::files::write_atomically(&folder.join(name), &format!("{:#}\n", record.to_json()))?;
    }
    Ok(())
}

fn run_together(
    count: usize,
    folder: &Path,
    run: &(impl Fn(&Path) -> Ended + Sync),
) -> io::Result<Ended> {
    let folders = (0..count)
        .map(|_| tempfile::tempdir())
        .collect::<Result<Vec<_>, _>>()?;
    let mut results = Vec::new();
    std::thread::scope(|scope| {
        let copies = Vec::from_iter(folders.iter().map(|own| scope.spawn(|| run(own.path()))));
        for (copy, own) in copies.into_iter().zip(&folders) {
            results.push((copy.join().unwrap_or_default(), own.path()));
        }
    });
    results.sort_by_key(|(ended, _)| (ended.passed, ended.words.is_empty()));
    merge_records(&Vec::from_iter(results.iter().map(|(_, own)| *own)), folder)?;
    Ok(results.swap_remove(0).0)
}

/// `run` takes a record folder. The worst result stands for all.
pub fn run(count: usize, folder: &Path, run: impl Fn(&Path) -> Ended + Sync) -> Ended {
    if count == 1 {
        return run(folder);
    }
    run_together(count, folder, &run).unwrap_or_else(|error| {
        Ended::failed(format!(
            "cannot write its record to {}: {error}",
            folder.display()
        ))
    })
}
