//! Runs a relation's cases as the body of a proptest test.

use std::cell::{Cell, RefCell};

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
    let end = RefCell::new(None);
    // PROPTEST_TIMEOUT is a limit for one case, so proptest may not hold a batch against it.
    let has_returned = Cell::new(false);
    let batch = |()| {
        let next_case = &mut *next_case.borrow_mut();
        let mut room = BATCH;
        while room > 0 {
            match next_case() {
                Ok(true) => room -= 1,
                Ok(false) => {
                    end.replace(Some(Ok(())));
                    break;
                }
                Err(failure) => {
                    end.replace(Some(Err(failure)));
                    return Err(TestCaseError::fail("a case failed"));
                }
            }
        }
        has_returned.set(true);
        Ok(())
    };
    let mut runner = test_runner(0);
    loop {
        let verdict = runner.run_one(Just(()), batch);
        if let Some(end) = end.take() {
            return Ok(end);
        }
        if !has_returned.take()
            && let Err(TestError::Fail(reason, ()) | TestError::Abort(reason)) = verdict
        {
            return Err(reason.to_string());
        }
    }
}
