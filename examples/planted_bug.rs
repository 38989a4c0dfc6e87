//! Finds and shrinks a planted bug: `cargo run --example planted_bug`.

use metamorphic::prelude::*;

/// A bubble sort that stops after one pass.
fn sort(xs: &mut [i32]) {
    for i in 1..xs.len() {
        if xs[i - 1] > xs[i] {
            xs.swap(i - 1, i);
        }
    }
}

fn main() {
    // In a test module this would be `metamorphic! { … }`, and each statement a `#[test]`.
    let relations = metamorphic::suite! {
        same_elements(sort(x), x);
        sort(shuffle(x)) == sort(x);
    };
    let outcomes = Vec::from_iter(relations.iter().map(|relation| relation.runner().run()));
    outcomes.iter().for_each(|outcome| println!("{outcome}"));
    assert!(
        outcomes[0].passed() && outcomes[1].is_violated(),
        "the planted bug was missed"
    );
    println!(
        "This is the expected result: the bug is planted, and the second relation found and shrank it."
    );
}

#[test]
fn finds_the_bug() {
    main();
}
