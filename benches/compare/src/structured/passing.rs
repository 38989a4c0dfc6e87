//! The time of a passing case, on a derived struct and on a map's steps.

use std::collections::BTreeMap;
use std::hint::black_box;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use hegel::{TestCase, generators as gs};
use proptest::prelude::*;
use proptest_state_machine::{ReferenceStateMachine, StateMachineTest};

use crate::peers::{CASES, hegel_finds, proptest_finds, proptest_machine_finds};

static CASES_RUN: AtomicU64 = AtomicU64::new(0);
static STEPS_TAKEN: AtomicU64 = AtomicU64::new(0);

#[derive(
    Clone, Debug, metamorphic::Generate, proptest_derive::Arbitrary, hegel::DefaultGenerator,
)]
struct Order {
    id: u64,
    quantity: i32,
    is_paid: bool,
    discount: Option<u8>,
    note: String,
}

fn is_sound(order: Order) -> bool {
    CASES_RUN.fetch_add(1, Relaxed);
    black_box((
        order.id,
        order.quantity,
        order.is_paid,
        order.discount,
        order.note,
    ));
    true
}

#[derive(Debug)]
struct Map(BTreeMap<u8, u8>);

impl Map {
    fn new() -> Self {
        CASES_RUN.fetch_add(1, Relaxed);
        Self(BTreeMap::new())
    }

    fn set(&mut self, key: u8, value: Option<u8>) {
        STEPS_TAKEN.fetch_add(1, Relaxed);
        match value {
            Some(value) => self.0.insert(key, value),
            None => self.0.remove(&key),
        };
    }
}

#[hegel::state_machine]
impl Map {
    #[rule]
    fn insert(&mut self, tc: TestCase) {
        self.set(tc.draw(gs::integers()), Some(tc.draw(gs::integers())));
    }

    #[rule]
    fn remove(&mut self, tc: TestCase) {
        self.set(tc.draw(gs::integers()), None);
    }
}

impl ReferenceStateMachine for Map {
    type State = ();
    type Transition = (u8, Option<u8>);

    fn init_state() -> BoxedStrategy<()> {
        Just(()).boxed()
    }

    fn transitions((): &()) -> BoxedStrategy<Self::Transition> {
        any::<Self::Transition>().boxed()
    }

    fn apply((): (), _: &Self::Transition) {}
}

impl StateMachineTest for Map {
    type SystemUnderTest = Self;
    type Reference = Self;

    fn init_test((): &()) -> Self {
        Self::new()
    }

    fn apply(mut map: Self, (): &(), (key, value): (u8, Option<u8>)) -> Self {
        map.set(key, value);
        map
    }
}

/// Microseconds a case as the best of five rounds, and the mean number of steps.
fn timed(finds: impl Fn(u64) -> bool) -> String {
    let mut best = f64::MAX;
    let mut steps = 0;
    for seed in 0..5 {
        let started = Instant::now();
        assert!(!finds(seed));
        let cases = CASES_RUN.swap(0, Relaxed);
        best = best.min(started.elapsed().as_secs_f64() * 1e6 / cases as f64);
        steps += STEPS_TAKEN.swap(0, Relaxed) / cases;
    }
    if steps == 0 {
        format!("{best:.1}")
    } else {
        format!("{best:.0} ({} steps)", steps / 5)
    }
}

pub fn run() {
    fn maps() -> metamorphic::generate::States<Map> {
        metamorphic::states! {
            let mut map = Map::new();
            for key: u8, value: u8 {
                map.set(key, Some(value));
                map.set(key, None);
            }
        }
    }
    let ours = metamorphic::suite! {
        is_sound(order);
        for map in maps() { map.0.len() <= 256 }
    };
    let ours = |row: usize| timed(|seed| ours[row].runner().seed(seed).run().is_violated());
    println!(
        "| µs a case, derived struct | {} | {} | {} |",
        ours(0),
        timed(|seed| proptest_finds(seed, any::<Order>(), is_sound)),
        timed(|seed| hegel_finds(seed, CASES, |tc| assert!(is_sound(
            tc.draw_silent(gs::default::<Order>())
        )))),
    );
    println!(
        "| µs a case, steps on a map | {} | {} | {} |",
        ours(1),
        timed(proptest_machine_finds::<Map>),
        timed(
            |seed| hegel_finds(seed, CASES, |tc| hegel::stateful::machine(Map::new())
                .run(tc))
        ),
    );
}
