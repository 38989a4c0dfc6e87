//! Runs a peer for one seed, without shrinking, and says whether it found a failure.

use std::panic::{AssertUnwindSafe, catch_unwind};

use hegel::{HealthCheck, Hegel, Phase, Settings, TestCase, Verbosity};
use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::Config;
use proptest_state_machine::{ReferenceStateMachine, StateMachineTest};

use crate::subjects::seeded;

pub const CASES: u32 = 256;

pub fn fails(holds: impl FnOnce() -> bool) -> bool {
    !catch_unwind(AssertUnwindSafe(holds)).unwrap_or(false)
}

pub fn proptest_finds<S: Strategy>(
    seed: u64,
    strategy: S,
    holds: impl Fn(S::Value) -> bool,
) -> bool {
    let mut runner = seeded(seed, CASES);
    (0..CASES).any(|_| fails(|| holds(strategy.new_tree(&mut runner).unwrap().current())))
}

/// With up to 100 steps, which gives about the mean length of our histories and of hegeltest's.
pub fn proptest_machine_finds<T: StateMachineTest>(seed: u64) -> bool {
    proptest_finds(
        seed,
        T::Reference::sequential_strategy(1..100),
        |(start, steps, seen)| {
            T::test_sequential(Config::default(), start, steps, seen);
            true
        },
    )
}

pub fn hegel_finds(seed: u64, cases: u32, test: impl FnMut(TestCase)) -> bool {
    let settings = Settings::new()
        .test_cases(cases.into())
        .seed(Some(seed))
        .database(None)
        .print_blob(false)
        .verbosity(Verbosity::Quiet)
        .phases([Phase::Generate])
        .suppress_health_check(HealthCheck::all());
    fails(|| {
        Hegel::new(test).settings(settings).run();
        true
    })
}
