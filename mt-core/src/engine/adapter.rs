//! Runs a relation's cases as the body of a proptest test.

use std::cell::RefCell;

use proptest::strategy::Just;
use proptest::test_runner::{TestCaseError, TestError};

use crate::generate::test_runner;

/// proptest's runner takes as long for one call as a cheap case does, so a call runs so many.
const BATCH: usize = 16;

/// Runs `next_case` until it says that no case is left, or fails. The outer `Err` is a failure that
/// only proptest saw, which is a panic outside any case.
pub(super) fn run_cases<E>(
    next_case: impl FnMut() -> Result<bool, E>,
) -> Result<Result<(), E>, String> {
    // proptest takes an `Fn`.
    let next_case = RefCell::new(next_case);
    let last = RefCell::new(Ok(true));
    let batch = |()| {
        let (next_case, last) = (&mut *next_case.borrow_mut(), &mut *last.borrow_mut());
        for _ in 0..BATCH {
            *last = next_case();
            match last {
                Ok(true) => {}
                Ok(false) => break,
                Err(_) => return Err(TestCaseError::fail("a case failed")),
            }
        }
        Ok(())
    };
    let mut runner = test_runner(0);
    loop {
        let verdict = runner.run_one(Just(()), batch);
        match (last.replace(Ok(true)), verdict) {
            (Err(failure), _) => return Ok(Err(failure)),
            (_, Err(TestError::Fail(reason, ()) | TestError::Abort(reason))) => {
                return Err(reason.to_string());
            }
            (Ok(false), _) => return Ok(Ok(())),
            (Ok(true), _) => {}
        }
    }
}
