//! How often the source runs and the follow-ups of a costly system failed at their first try.

use crate::codec::json_structs;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Failures {
    pub calls: u64,
    pub failed: u64,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct FirstTries {
    pub sources: Failures,
    pub follow_ups: Failures,
}

impl FirstTries {
    pub(crate) fn add(&mut self, other: Self) {
        for (own, other) in [
            (&mut self.sources, other.sources),
            (&mut self.follow_ups, other.follow_ups),
        ] {
            own.calls += other.calls;
            own.failed += other.failed;
        }
    }
}

json_structs! {
    Failures { calls, failed }
    FirstTries { sources, follow_ups }
}
