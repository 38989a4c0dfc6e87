//! The faults that the generators have not been developed against, with the time of a `cargo test`.

use std::time::{Duration, Instant};

use faults::fresh::*;
use hegel::generators as gs;
use proptest::prelude::any;

use crate::peers::{CASES, fails, hegel_finds, proptest_finds};
use crate::plain_test;
use crate::witnesses::WITNESSES;

const RUNS: u64 = 20;

/// A plain test runs 256 cases, and more until this time is used. So does every tool here.
const SPARE_TIME: Duration = Duration::from_millis(50);

/// The number of runs that find the fault. `finds` runs 256 cases for a seed.
fn count(finds: impl Fn(u64) -> bool) -> usize {
    let run = |run: &u64| {
        let started = Instant::now();
        let rounds = (0..).take_while(|round| *round == 0 || started.elapsed() < SPARE_TIME);
        rounds.into_iter().any(|round| finds(run << 32 | round))
    };
    (0..RUNS).filter(run).count()
}

macro_rules! rows {
    ($($fault:ident($($input:ident: $type:ty),*);)*) => {
        let mut witnesses = WITNESSES.into_iter();
        $(
            let is_confirmed = fails(witnesses.next().unwrap());
            println!(
                "| {}{} | {} | {} | {} |",
                stringify!($fault),
                if is_confirmed { "" } else { " (not confirmed)" },
                plain_test::finds(stringify!($fault), RUNS),
                count(|seed| proptest_finds(seed, any::<($($type,)*)>(), |($($input,)*)| $fault($($input),*))),
                count(|seed| hegel_finds(seed, CASES, |tc| assert!($fault($(tc.draw_silent(gs::default::<$type>())),*)))),
            );
        )*
    };
}

pub fn run() {
    std::panic::set_hook(Box::new(|_| {}));
    if std::env::args()
        .nth(2)
        .is_some_and(|word| word == "confirm")
    {
        return println!("{:?}", WITNESSES.map(fails));
    }
    println!("| Fault | ours | proptest | hegeltest |\n|---|---|---|---|");
    faults::with_fresh_faults!(rows);
}
