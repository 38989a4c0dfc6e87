//! Confidence intervals for shares, which the runtime and the tool work out alike.

/// Standard deviations in a two-sided 95% interval.
pub const Z: f64 = 1.959_964;

/// Wilson's score interval for a share.
pub fn wilson(hits: f64, all: f64, z: f64) -> (f64, f64) {
    if all <= 0.0 {
        return (0.0, 1.0);
    }
    let centre = (hits + z * z / 2.0) / (all + z * z);
    let half = z * (hits * (all - hits) / all + z * z / 4.0).sqrt() / (all + z * z);
    ((centre - half).max(0.0), (centre + half).min(1.0))
}

/// The 95% interval of a group in which `held` of `runs` held. Repeats of one input say no more
/// than one run of it, and a group rests on at most its distinct `inputs`.
pub fn of_group(held: u64, runs: u64, repeat: u64, inputs: Option<u64>) -> (f64, f64) {
    let distinct = (runs as f64 / repeat.max(1) as f64).min(inputs.unwrap_or(u64::MAX) as f64);
    wilson(distinct * held as f64 / runs.max(1) as f64, distinct, Z)
}
