//! Draws from any proptest strategy, feeding it random words from the case's record.

use std::any::{Any, type_name};
use std::cell::{Cell, RefCell};

use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

use super::scalar::Scalar;
use super::{Gen, States, label_of, of, patching, recipe};
use crate::case::{Case, Echo, discard, reuse};
use crate::choice::{Choice, Feed, NOTHING, Opaque, Record, Rng};
use crate::model::Plan;

/// How often a strategy's filters may refuse before the case is discarded.
const MAX_REJECTS: u32 = 4_096;

/// The most direct generator for `strategy`.
pub fn into_gen<S: Strategy + 'static>(strategy: S) -> Gen<S::Value> {
    if let Some(own) = (&strategy as &dyn Any).downcast_ref::<Gen<S::Value>>() {
        return own.clone();
    }
    if let Some(states) = (&strategy as &dyn Any).downcast_ref::<States<S::Value>>() {
        return states.generator();
    }
    if let Some(Ok(own)) = whole_type(&strategy).map(|own| own.downcast::<Gen<S::Value>>()) {
        return *own;
    }
    match Scalar::of(&strategy) {
        Some(scalar) => recipe(move |case| scalar.build(case)),
        None => recipe(move |case| build(case, &strategy)),
    }
}

/// Our generator in place of proptest's `any::<T>()`, where both cover the same values.
fn whole_type(strategy: &dyn Any) -> Option<Box<dyn Any>> {
    macro_rules! among {
        ($($any:ty => $value:ty),*) => {$(
            if strategy.is::<$any>() {
                return Some(Box::new(of::<$value>()));
            }
        )*};
    }
    use proptest::num as n;
    among!(n::i8::Any => i8, n::i16::Any => i16, n::i32::Any => i32, n::i64::Any => i64, n::u8::Any => u8);
    among!(n::u16::Any => u16, n::u32::Any => u32, n::u64::Any => u64, n::usize::Any => usize, proptest::bool::Any => bool);
    None
}

/// A runner that ignores proptest's environment variables for what we decide ourselves.
pub(crate) fn test_runner(seed: u64) -> TestRunner {
    runner_on(stream_of(Feed::from_seed(seed)), MAX_REJECTS)
}

fn stream_of(feed: Feed) -> TestRng {
    TestRng::from_seed(RngAlgorithm::XorShift, &feed.seed_bytes())
}

/// A new runner each time: a reused one keeps its count of rejects.
fn runner_on(rng: TestRng, max_local_rejects: u32) -> TestRunner {
    let config = Config {
        failure_persistence: None,
        max_local_rejects,
        max_global_rejects: u32::MAX,
        max_shrink_iters: u32::MAX - 1,
        max_shrink_time: 0,
        verbose: 0,
        ..Config::default()
    };
    TestRunner::new_with_rng(config, rng)
}

/// Whether `S` is one of our strategies, or has the tree of one, and so chooses through the case. A downcast would rule
/// out those that borrow.
fn is_ours<S: Strategy>() -> bool {
    let prefix = type_name::<Gen<()>>().trim_end_matches("Gen<()>");
    type_name::<S>().trim_start_matches('&').starts_with(prefix)
        || type_name::<S::Tree>().starts_with(prefix)
}

/// Our generators inside `strategy` choose through the case, next to its own entry.
pub(super) fn build<S: Strategy>(case: &Case, strategy: &S) -> S::Value {
    if is_ours::<S>() {
        return case.chooser.group(0, || build_ours(case, strategy));
    }
    let label = if case.chooser.is_recording() {
        label_of::<S::Value>()
    } else {
        0
    };
    case.chooser.group(label, || {
        let outer = std::mem::replace(&mut case.inputs.extras().echo, Echo::Listening(Vec::new()));
        let value = build_theirs(case, strategy);
        case.inputs.extras().echo = outer;
        value
    })
}

fn build_ours<S: Strategy>(case: &Case, strategy: &S) -> S::Value {
    thread_local! {
        static SPARE_RUNNERS: RefCell<Vec<TestRunner>> = const { RefCell::new(Vec::new()) };
    }
    // Stored pins have an entry here, and seeded recordings a step of the random stream, as they
    // do for any other strategy.
    reuse::next_state(&case.chooser);
    if case.chooser.is_recording() {
        let mut tape = case.chooser.tape();
        tape.read();
        tape.write(NOTHING.clone());
    }
    let mut runner = SPARE_RUNNERS
        .with_borrow_mut(Vec::pop)
        .unwrap_or_else(|| test_runner(0));
    let tree = strategy.new_tree(&mut runner);
    SPARE_RUNNERS.with_borrow_mut(|spare| spare.push(runner));
    tree.unwrap_or_else(|reason| discard(reason.message()))
        .current()
}

fn build_theirs<S: Strategy>(case: &Case, strategy: &S) -> S::Value {
    let random = |rng: &mut Rng, _| {
        // A pass rate is a share of the inputs as the user's strategy gives them.
        let feed = if case.options.pass_rate.is_none() && rng.one_in(2) {
            Feed::with_ends(rng)
        } else {
            Feed::from_seed(rng.bits())
        };
        Opaque {
            feed,
            ..Opaque::default()
        }
    };
    let decode = |choice: &Choice| match choice {
        Choice::Opaque(opaque) => Opaque {
            open: false,
            ..opaque.clone()
        },
        _ => Opaque {
            feed: Feed::from_seed(0),
            ..Opaque::default()
        },
    };
    let mut opaque = case
        .chooser
        .choose(random, decode, |opaque| Choice::Opaque(opaque.clone()));
    let mut runner = match patching::patched_stream(&opaque, strategy) {
        Some(stream) => runner_on(stream, patching::MAX_REJECTS),
        None => runner_on(stream_of(opaque.feed), MAX_REJECTS),
    };
    let tree = strategy.new_tree(&mut runner);
    let mut tree =
        tree.unwrap_or_else(|reason| discard(&format!("a strategy's filter ({reason})")));
    let has_moved = opaque.steps.iter().fold(true, |_, &simplify| {
        if simplify {
            tree.simplify()
        } else {
            tree.complicate()
        }
    });
    let echo = std::mem::take(&mut case.inputs.extras().echo);
    if let Echo::Listening(heard) = echo {
        case.inputs.extras().echo = Echo::Repeating(heard);
    }
    let value = tree.current();
    if case.chooser.is_recording() {
        opaque.open = has_moved && can_simplify(tree);
        patching::describe(&mut opaque, strategy, &value, runner.rng());
        if let Some(entries) = case.chooser.tape().written() {
            entries[0] = Choice::Opaque(opaque);
        }
    }
    value
}

/// Tried in a case of its own, as the strategy's closures may draw.
fn can_simplify(tree: impl ValueTree) -> bool {
    let tree = RefCell::new(tree);
    let is_open = Cell::new(false);
    let plan = Plan::Replay {
        record: Record::default(),
        redraw: Some(0),
    };
    Case::run_alone(&plan, &|_| is_open.set(tree.borrow_mut().simplify()));
    is_open.get()
}
