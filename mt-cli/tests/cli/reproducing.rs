//! `repro`: each printed test compiles without the library, fails, and passes after the repair.

use crate::project::{Project, expect};

const SOURCE: &str = include_str!("samples/reproduced.rs");

const WRITABLE: [&str; 13] = [
    "order",
    "derived",
    "round_trip",
    "looped",
    "stepped",
    "in_a_step",
    "close",
    "near",
    "crash",
    "standard",
    "turned",
    "panics",
    "packed::ignores_order",
];

#[test]
fn a_pin_becomes_a_plain_test() {
    let project = Project::new("reproduced", SOURCE);
    let cargo = |arguments: &str| project.command(env!("CARGO"), arguments);
    expect(
        cargo("test --lib").env("METAMORPHIC_SEED", "1"),
        101,
        &["relation violated"],
    );

    let tests = WRITABLE.map(|name| project.tool(&format!("repro {name}"), 0, &[]));
    let expected = "\
#[test]
fn order_repro() {
    let x: Vec<i32> = vec![";
    assert!(
        tests[0].starts_with(expected)
            && tests[0].contains("let shuffle_x_value: Vec<i32> = vec!["),
        "{}",
        tests[0]
    );
    assert!(tests[1].contains("mirrored(tree.clone())"), "{}", tests[1]);
    assert!(tests[4].contains("cache.put(key, &value);"), "{}", tests[4]);
    project.tool(
        "repro opaque",
        0,
        &["// gap 1: `g`, a ", "cannot be written as code. It is "],
    );
    project.tool("repro unpinned", 3, &["has no pin"]);
    project.tool("repro order --pin 2", 3, &["has no pin 2"]);
    project.tool("repro rder", 3, &["no relation is named `rder`"]);

    // The same crate, with no dependency.
    let (before, rest) = SOURCE.split_once("// FROM HERE").unwrap();
    let (_, after) = rest.split_once("// TO HERE").unwrap();
    let before = before.replace("#[cfg_attr(test, derive(metamorphic::Generate))]", "");
    let tests = tests.concat();
    let source = format!("#![deny(warnings)]\n{before}{tests}{after}");
    project.write("src/lib.rs", &source);
    project.write(
        "Cargo.toml",
        "[package]\nname = \"reproduced\"\nedition = \"2024\"\n[workspace]\n",
    );
    expect(
        &mut cargo("test --lib -- --skip crash"),
        101,
        &["0 passed; 12 failed"],
    );
    expect(&mut cargo("test --lib crash"), 101, &["SIGABRT"]);
    expect(cargo("test --lib").env("REPAIRED", "1"), 0, &["13 passed"]);
}
