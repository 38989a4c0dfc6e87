//! Lets one relation hunt on several cores: copies of it run with seeds of their own, and their
//! records become one.

use std::path::Path;

use serde_json::Value;

use crate::discover::Relation;

/// Copies with a fixed seed would try the same cases, and those of a costly relation would
/// overspend its budget.
pub fn can_be_copied(relation: &Relation) -> bool {
    std::env::var_os("METAMORPHIC_SEED").is_none_or(|seed| seed.is_empty())
        && ["seed", "live", "repeat", "pass_rate", "max_calls"].iter().all(|name| !relation.options.contains_key(*name))
}

fn add(sum: &mut Value, more: &Value) {
    match more {
        Value::Object(fields) => fields.iter().for_each(|(name, field)| add(&mut sum[name], field)),
        _ => *sum = (sum.as_u64().unwrap_or(0) + more.as_u64().unwrap_or(0)).into(),
    }
}

/// Writes to `folder` the record in the first of `copies`, with the counts of the others added.
fn merge_records(copies: &[&Path], folder: &Path) -> std::io::Result<()> {
    for entry in std::fs::read_dir(copies[0])? {
        let name = entry?.file_name();
        let read = |copy: &&Path| serde_json::from_slice::<Value>(&std::fs::read(copy.join(&name)).ok()?).ok();
        let Some(mut record) = read(&copies[0]) else { continue };
        // A copy that ended early ran the same fixtures or pins, or failed.
        let used_its_time = |other: &Value| other["seconds"].as_f64() >= other["settings"]["time"].as_f64();
        for other in copies[1..].iter().filter_map(read).filter(used_its_time) {
            ["counts", "discards", "labels"].into_iter().for_each(|field| add(&mut record[field], &other[field]));
        }
        mt_core::files::write_atomically(&folder.join(name), &format!("{record:#}\n"))?;
    }
    Ok(())
}

/// `run` takes a record folder, and gives whether it passed and what it has to say. The worst
/// result stands for all.
pub fn run(count: usize, folder: &Path, run: impl Fn(&Path) -> (bool, String) + Sync) -> (bool, String) {
    if count == 1 {
        return run(folder);
    }
    let together = || {
        let folders = (0..count).map(|_| tempfile::tempdir()).collect::<Result<Vec<_>, _>>()?;
        let mut results = std::thread::scope(|scope| {
            let copies = Vec::from_iter(folders.iter().map(|own| (scope.spawn(|| run(own.path())), own.path())));
            Vec::from_iter(copies.into_iter().map(|(copy, own)| (copy.join().unwrap_or_default(), own)))
        });
        results.sort_by_key(|((passed, words), _)| (*passed, words.is_empty()));
        merge_records(&Vec::from_iter(results.iter().map(|(_, own)| *own)), folder)?;
        std::io::Result::Ok(results.swap_remove(0).0)
    };
    together().unwrap_or_else(|error| (false, format!("cannot write its record to {}: {error}", folder.display())))
}
