//! Elsewhere there is no fence, and `suggest` runs only what is named.
#![cfg(target_os = "linux")]

mod bugs;
mod fence;

use crate::project::{Project, expect};

/// The file compiles without a warning, passes, and is formatted.
#[track_caller]
fn passes_as_written(project: &Project) {
    let output = project
        .command("cargo", "test --test suggested")
        .output()
        .unwrap();
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(
        output.status.success() && !text.contains("--> tests/suggested.rs"),
        "{text}"
    );
    let mut check = project.command("rustfmt", "--check --edition=2024 tests/suggested.rs");
    expect(&mut check, 0, &[]);
}

const SOURCE: &str = r#"
pub fn encode(text: &str) -> String { text.replace(' ', "+") }
pub fn decode(text: &str) -> String { text.replace('+', " ") }
pub fn distance(a: &str, b: &str) -> usize { a.len().abs_diff(b.len()) }
pub fn save(text: &str) -> bool { keep(text) }
fn keep(text: &str) -> bool { std::fs::write(concat!(env!("CARGO_MANIFEST_DIR"), "/touched"), text).is_ok() }

#[derive(Debug, Default)]
pub struct Stack(Vec<u8>);

impl Stack {
    pub fn push(&mut self, item: u8) { self.0.push(item) }
    pub fn pop(&mut self) -> Option<u8> { self.0.pop() }
    pub fn len(&self) -> usize { self.0.len() }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Level(u8);

impl Level {
    pub fn parse(text: &str) -> Result<Self, std::num::ParseIntError> { text.parse().map(Self) }
    pub fn new(level: u8) -> Self { Self(level) }
}

impl std::str::FromStr for Level {
    type Err = std::num::ParseIntError;
    fn from_str(text: &str) -> Result<Self, Self::Err> { Self::parse(text) }
}

impl std::fmt::Display for Level {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result { self.0.fmt(out) }
}

pub fn seconds(minutes: u32) -> u64 { 60 * u64::from(minutes) }

pub struct Line<'a>(&'a str);

impl<'a> From<&'a str> for Line<'a> {
    fn from(text: &'a str) -> Self { Self(text) }
}

impl Line<'_> {
    pub fn width(&self) -> usize { self.0.chars().count() }
}
"#;

#[test]
#[ignore = "builds the library again"]
fn suggestions_pass_as_written_and_show_the_bug() {
    let project = Project::new("suggesting", SOURCE);
    let said = [
        "left out suggesting::save",
        "likely bug: encode_is_undone_by_decode",
        "text = \"+\"",
    ];
    project.tool("suggest --write tests/suggested.rs", 0, &said);
    let written = project.read("tests/suggested.rs");
    for wanted in [
        "A person must confirm",
        "#[ignore = \"likely bug",
        "states!",
        "stack_push_increments_len",
        "numeric::metric",
        "level_reads_back",
        "seconds_is_additive",
        "Line::from(&x[..]).width()",
    ] {
        assert!(written.contains(wanted), "no `{wanted}` in\n{written}");
    }
    assert!(!written.contains("save("));
    passes_as_written(&project);
    let mut bugs = project.command("cargo", "test --test suggested -- --ignored");
    expect(&mut bugs, 101, &["relation violated"]);

    project.tool(
        "suggest --write tests/suggested.rs",
        3,
        &["is never overwritten"],
    );
    assert_eq!(project.read("tests/suggested.rs"), written);
    std::fs::remove_file(project.path("tests/suggested.rs")).unwrap();
    project.tool("suggest absent", 3, &["`absent` names no public function"]);

    let manifest = project.read("Cargo.toml");
    assert!(manifest.contains("\"2024\""));
    project.write("Cargo.toml", &manifest.replace("\"2024\"", "\"2015\""));
    project.tool("suggest Stack --write tests/oldest.rs", 0, &[]);
    let mut oldest = project.command("cargo", "test --test oldest");
    expect(&mut oldest, 0, &["stack_push_increments_len ... ok"]);

    project.write("src/lib.rs", "pub fn answer() -> u8 { 42 }");
    project.tool(
        "suggest",
        3,
        &["found nothing to relate", "it takes no input"],
    );
    project.write("src/lib.rs", "pub fn answer() -> u8 { \"42\" }");
    project.tool("suggest", 3, &["does not build", "mismatched types"]);
}

#[test]
#[ignore = "builds the library again"]
fn a_patch_a_link_a_target_and_a_folder_named_target_are_no_obstacle() {
    let source = "pub mod target; pub mod linked;";
    let project = Project::new("laid-out", source);
    let patch = "[dependencies]\nversion-compare = \"0.2\"\n[patch.crates-io]\nversion-compare.path = \"patched\"\n";
    project.write("Cargo.toml", &(project.read("Cargo.toml") + patch));
    let manifest =
        "[package]\nname = \"version-compare\"\nversion = \"0.2.99\"\nedition = \"2021\"";
    project.write("patched/Cargo.toml", manifest);
    project.write("patched/src/lib.rs", "pub const ONLY_HERE: u64 = 60;");
    let seconds =
        "pub fn seconds(minutes: u32) -> u64 { version_compare::ONLY_HERE * u64::from(minutes) }";
    project.write("src/target/mod.rs", seconds);
    let outside = tempfile::tempdir().unwrap();
    let width = "pub fn width(text: &str) -> usize { text.chars().count() }";
    std::fs::write(outside.path().join("mod.rs"), width).unwrap();
    std::os::unix::fs::symlink(outside.path(), project.path("src/linked")).unwrap();
    project.write(
        ".cargo/config.toml",
        "build.target = \"thumbv6m-none-eabi\"",
    );
    project.tool("suggest", 0, &["target::seconds(", "linked::width("]);
}

#[test]
#[ignore = "needs cargo-mutants"]
fn an_audit_keeps_the_fewest_that_kill_the_same() {
    let file = tempfile::NamedTempFile::new().unwrap();
    // The mutant with `!=` would remove the file.
    let source = format!(
        "pub fn width(text: &str) -> usize {{
            if text.len() == usize::MAX {{ let _ = std::fs::remove_file({:?}); }}
            text.chars().count()
        }}",
        file.path()
    );
    let project = Project::new("ranking", &source);
    let relations = |text: String| text.matches("    /// ").count();
    let all = relations(project.tool("suggest", 0, &[]));
    let said = ["the suggestions kill 1 of 2 viable mutants"];
    let kept = relations(project.tool("suggest --audit -- --re with.0|with.!=", 0, &said));
    assert!(kept == 1 && all > 1, "{kept} of {all}");
    assert!(file.path().exists());
}

#[test]
#[ignore = "builds the library again"]
fn documentation_of_an_unknown_shape_names_a_toolchain_that_works() {
    use std::os::unix::fs::PermissionsExt;

    let project = Project::new("unreadable", "pub fn half(x: u8) -> u8 { x / 2 }");
    let script = r#"#!/bin/sh
while [ "$1" != -o ]; do shift; done
echo '{"format_version": 999}' > "$2/unreadable.json"
"#;
    project.write("rustdoc", script);
    let executable = std::fs::Permissions::from_mode(0o755);
    std::fs::set_permissions(project.path("rustdoc"), executable).unwrap();
    let tool = env!("CARGO_BIN_EXE_cargo-metamorphic");
    let mut suggest = project.command(tool, "metamorphic suggest");
    suggest.env("RUSTDOC", project.path("rustdoc"));
    expect(&mut suggest, 3, &["format 999", "cargo +1.95"]);
}
