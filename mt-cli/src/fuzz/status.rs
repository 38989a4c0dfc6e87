//! Shows how the searchers are getting on, from their journals.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use mt_core::model::fuzzing::Progress;

use crate::output::say;

/// Lines come often at first, and then ever more seldom.
const FIRST_WAIT: Duration = Duration::from_secs(1);
const LONGEST_WAIT: Duration = Duration::from_secs(15);

/// `before` has each journal's count of cases at the last line.
fn show(scratch: &Path, before: &mut HashMap<PathBuf, u64>, since: Duration) -> bool {
    let mut relations = BTreeMap::<String, Progress>::new();
    let earlier = std::mem::take(before);
    for entry in std::fs::read_dir(scratch).into_iter().flatten().flatten() {
        let path = entry.path();
        if path
            .extension()
            .is_none_or(|extension| extension != "journal")
        {
            continue;
        }
        let text = std::fs::read_to_string(&path).unwrap_or_default();
        let Some((progress, relation)) = Progress::of_journal(&text) else {
            continue;
        };
        let sum = relations.entry(relation.into()).or_default();
        sum.cases += progress
            .cases
            .saturating_sub(earlier.get(&path).copied().unwrap_or(0));
        sum.edges = sum.edges.max(progress.edges);
        sum.corpus = sum.corpus.max(progress.corpus);
        sum.restarts += progress.restarts;
        before.insert(path, progress.cases);
    }
    for (
        relation,
        Progress {
            cases,
            edges,
            corpus,
            restarts,
            ..
        },
    ) in &relations
    {
        let speed = *cases as f64 / since.as_secs_f64();
        let restarts = match restarts {
            0 => String::new(),
            count => format!(" (restarts after a crash, a hang or a leak: {count})"),
        };
        say(&format!(
            "      {speed:>8.0} cases/s {edges:>6} edges {corpus:>5} in the corpus  {relation}{restarts}"
        ));
    }
    !relations.is_empty()
}

pub fn shown_during<T>(scratch: &Path, work: impl FnOnce() -> T) -> T {
    let (working, ended) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let mut before = HashMap::new();
            let mut wait = FIRST_WAIT;
            let mut last = Instant::now();
            while ended.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
                if show(scratch, &mut before, last.elapsed()) {
                    wait = wait.mul_f64(1.2).min(LONGEST_WAIT);
                }
                last = Instant::now();
            }
        });
        let result = work();
        drop(working);
        result
    })
}
