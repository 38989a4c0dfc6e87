//! A crash or a hang does not lose its input.

use crate::project::Failing;

#[test]
fn an_abort_is_shrunk_and_pinned() {
    let failing = Failing::new();
    failing
        .run("aborting", &[])
        .expect(false, &["x  = 7", "the process crashed"]);
    failing
        .run("aborting", &[])
        .expect(false, &["pin 1 of", "x  = 7"]);
}

#[test]
fn a_stack_overflow_is_shrunk_without_an_edit() {
    Failing::new()
        .run("overflows_the_stack", &[("METAMORPHIC_FORK", "1")])
        .expect(false, &["x  = 100", "stack overflow", "METAMORPHIC_FORK=1"]);
}

#[test]
fn forking_changes_no_result() {
    Failing::new()
        .run("order", &[("METAMORPHIC_FORK", "1")])
        .expect(false, &["[0, 0, -1]"]);
    Failing::new()
        .run("constant", &[("METAMORPHIC_FORK", "1")])
        .expect(true, &["gave one output"]);
}

#[test]
fn a_hang_is_shrunk() {
    Failing::new()
        .run("hanging", &[])
        .expect(false, &["x  = 2", "timed out"]);
}
