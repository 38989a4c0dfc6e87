//! Finds a real bug in a published crate: `cargo run --example real_bug`.
//!
//! In strsim 0.10.0 the Jaro similarity depends on the order of its arguments. 0.11 fixed that.

fn main() {
    let relations = metamorphic::suite! {
        #[mt(cases = 2000)]
        strsim_0_10::jaro(a, b) ~= strsim_0_10::jaro(b, a);
        strsim::jaro(a, b) ~= strsim::jaro(b, a);
    };
    let old = relations[0].runner().run();
    let new = relations[1].runner().run();
    println!("{old}\n{new}");
    assert!(old.is_violated() && new.passed());
    println!("This is the expected result: version 0.10.0 has the bug, and 0.11 does not.");
}

#[test]
fn finds_the_bug() {
    main();
}
