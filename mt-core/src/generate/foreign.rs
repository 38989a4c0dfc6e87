//! Draws from any proptest strategy, keeping its own value tree inside the case's record.

use std::any::Any;
use std::rc::Rc;

use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

use super::scalar::Scalar;
use super::{Gen, of, recipe};
use crate::case::choice::Choice;
use crate::case::panics::discard;
use crate::case::rng::Rng;
use crate::case::{self, Case, Entered};

pub(super) fn running() -> Rc<Case> {
    case::current().expect(
        "`draw`, and transformations such as `shuffle`, work only inside a relation or a `generate::from_fn` generator, \
         on the thread that runs it",
    )
}

/// Takes a value from `strategy` as part of the running case, so that it shrinks, replays and
/// is pinned with the case. An empty range discards the case.
///
/// # Panics
/// If no case is running on this thread.
pub fn draw<S: Strategy>(strategy: S) -> S::Value {
    let case = running();
    let value = case.drawing(|| match Scalar::of(&strategy) {
        Some(scalar) => scalar.build(&case),
        None => build(&case, &strategy),
    });
    if case.wants_values() && case.is_in_statement() {
        case.settle_draw(value, crate::pin::drawn::abilities())
    } else {
        value
    }
}

/// The most direct generator for `strategy`.
pub fn into_gen<S: Strategy + 'static>(strategy: S) -> Gen<S::Value> {
    if let Some(own) = (&strategy as &dyn Any).downcast_ref::<Gen<S::Value>>() {
        return own.clone();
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

/// Tells apart the groups that different generators make. Equal within a process, and across
/// the processes of one binary.
pub(super) fn label_of<T>() -> u64 {
    use std::hash::{Hash, Hasher};
    let mut hasher = std::hash::DefaultHasher::new();
    std::any::type_name::<T>().hash(&mut hasher);
    hasher.finish() | 1
}

fn test_rng(seed: u64) -> TestRng {
    let mut rng = Rng::from_state(seed);
    let state = u128::from(rng.bits()) << 64 | u128::from(rng.bits());
    TestRng::from_seed(RngAlgorithm::XorShift, &state.to_le_bytes())
}

/// A runner that ignores proptest's environment variables for what we decide ourselves.
pub(crate) fn test_runner(seed: u64) -> TestRunner {
    let config = Config {
        failure_persistence: None,
        max_local_rejects: 4_096,
        max_global_rejects: u32::MAX,
        max_shrink_iters: u32::MAX - 1,
        max_shrink_time: 0,
        verbose: 0,
        ..Config::default()
    };
    TestRunner::new_with_rng(config, test_rng(seed))
}

/// Our generators inside `strategy` choose through the case, next to its seed.
fn build<S: Strategy>(case: &Case, strategy: &S) -> S::Value {
    let label = if case.is_recording() { label_of::<S::Value>() } else { 0 };
    case.group(label, || {
        let (seed, steps) = case.choose(
            |rng, _| (rng.bits(), Vec::new()),
            |choice| match choice {
                Choice::Opaque { seed, steps, .. } => (*seed, steps.clone()),
                _ => (0, Vec::new()),
            },
            |(seed, steps)| Choice::Opaque { seed: *seed, steps: steps.clone(), open: false },
        );
        // A new runner each time: a reused one keeps its count of rejects.
        let tree = strategy.new_tree(&mut test_runner(seed));
        let mut tree = tree.unwrap_or_else(|reason| discard(&format!("a strategy's filter ({reason})")));
        let moved = steps.iter().fold(true, |_, &simplify| if simplify { tree.simplify() } else { tree.complicate() });
        let value = tree.current();
        if case.is_recording() && moved {
            let _outside = Entered::new(None);
            if tree.simplify() {
                case.mark_open();
            }
        }
        value
    })
}
