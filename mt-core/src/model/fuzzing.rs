//! What `cargo metamorphic fuzz`, a test and its searchers tell each other. It is not stored.

use crate::codec::json_structs;

/// The variable that holds a [`Job`].
pub const JOB: &str = "__METAMORPHIC_FUZZ";

/// In the scratch folder: a JSON list of the source folders, and the sign that a test took the job.
pub const SOURCES: &str = "sources.json";
pub const TAKEN: &str = "taken";

#[derive(Clone, Debug)]
pub struct Job {
    /// The folder with a corpus for each relation.
    pub corpus: String,
    /// Where each searcher keeps a `.journal` while it runs.
    pub scratch: String,
    pub searchers: usize,
    /// Whether a relation's search ends at its first failure.
    pub fails_fast: bool,
}

/// The first line of a journal: these numbers, and then the relation's path.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Progress {
    pub held: u64,
    pub cases: u64,
    pub edges: u64,
    pub corpus: u64,
    /// How many searchers before this one crashed, hung or grew too large.
    pub restarts: u64,
}

impl Progress {
    pub fn of_journal(journal: &str) -> Option<(Self, &str)> {
        let mut words = journal.lines().next()?.splitn(6, ' ');
        let mut number = || words.next()?.parse().ok();
        let progress = Self {
            held: number()?,
            cases: number()?,
            edges: number()?,
            corpus: number()?,
            restarts: number()?,
        };
        Some((progress, words.next()?))
    }
}

json_structs! {
    Job { corpus, scratch, searchers, fails_fast }
    Progress { held, cases, edges, corpus, restarts }
}
