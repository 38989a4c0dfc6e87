//! What is called a likely bug, and what is not.

use crate::project::{Project, expect};

/// The names of the likely bugs in a written file, in order of the alphabet.
fn bugs(written: &str) -> Vec<&str> {
    let statements = written.split("#[ignore = ").skip(1);
    let mut names = Vec::from_iter(statements.filter_map(|rest| {
        let mut lines = rest.lines().skip(1).map(str::trim);
        lines.find(|line| !line.starts_with('#'))?.split(':').next()
    }));
    names.sort();
    names
}

const STALLING: &str = r#"
pub fn zeros(mut n: u32) -> u32 { let mut count = 0u32; while n % 2 == 0 { n /= 2; count = count.wrapping_add(1) } count }
pub fn depth(n: u32) -> u32 { if n == 1 { 0 } else { 1 + depth(n / 2) } }
pub fn nap(seconds: u8) { std::thread::sleep(std::time::Duration::from_secs(seconds.into())) }
pub fn triangle(n: u32) -> u64 { if n == 0 { 0 } else { u64::from(n) + triangle(n - 1) } }
"#;

#[test]
#[ignore = "builds the library again"]
fn a_hang_or_an_endless_recursion_is_a_bug_and_a_slow_or_deep_one_is_not() {
    let project = Project::new("stalling", STALLING);
    let said = [
        "n = 0\n    it did not return in time",
        "n = 0\n    it overflowed the stack",
    ];
    project.tool("suggest --write tests/suggested.rs", 0, &said);
    let written = project.read("tests/suggested.rs");
    assert_eq!(
        bugs(&written),
        ["depth_always_returns", "zeros_always_returns"]
    );
    assert!(written.contains("triangle("), "{written}");
    let mut bugs = project.command("cargo", "test --test suggested -- --ignored");
    bugs.env("METAMORPHIC_SHRINK_TIME", "0s");
    expect(&mut bugs, 101, &["0 passed; 2 failed"]);
}

const DOCUMENTED: &str = r#"
pub fn wrap(n: u8) -> u8 { n.wrapping_add(3) }
/// Opens it. This is the inverse of [`wrap`].
pub fn open(n: u8) -> u8 { n.saturating_sub(3) }
/// Roughly the inverse of [`wrap`].
pub fn guess(n: u8) -> u8 { n / 2 }

/// The result does not depend on the order of the items.
pub fn digest(items: &[u8]) -> u8 { items.iter().fold(0, |sum, item| sum.rotate_left(1) ^ item) }
/// The result does not depend on the order of the items.
pub fn parity(items: &[u8]) -> u8 { items.iter().fold(0, |sum, item| sum ^ item) }

/// Equivalent to `text.trim().is_empty()`.
pub fn is_blank(text: &str) -> bool { text.bytes().all(|byte| byte == b' ') }

/// This function never panics.
pub fn share(parts: u16) -> u16 { assert!(parts < 60_000, "too many"); parts / 2 }
/// Panics if there are too many.
pub fn half(parts: u16) -> u16 { assert!(parts < 60_000, "too many"); parts / 2 }

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rank { Less, Equal, Greater }
pub fn near(a: i8, b: i8) -> Rank {
    if a.abs_diff(b) < 2 { Rank::Equal } else if a < b { Rank::Less } else { Rank::Greater }
}
pub fn by_length(a: &str, b: &str) -> std::cmp::Ordering { a.len().cmp(&b.len()) }

#[derive(Clone, Debug, PartialEq, PartialOrd)]
pub struct Tag<'a>(&'a str);
impl<'a> Tag<'a> {
    /// Reads a tag, and not "some prose".
    ///
    /// ```
    /// assert!(documented::Tag::from("tag:from-the-docs").is_some());
    /// ```
    pub fn from(text: &'a str) -> Option<Self> { text.strip_prefix(concat!("ta", "g:")).map(Self) }
}

#[test]
fn reads_a_tag() {
    let text = "tag:from-a-test";
    Tag::from(text).expect("a message");
    assert_ne!(parity(b"some bytes"), 0);
}
"#;

#[test]
#[ignore = "builds the library again"]
fn a_broken_promise_is_quoted_and_a_kept_one_is_a_relation() {
    let project = Project::new("documented", DOCUMENTED);
    let said = [
        "the documentation says: \"This is the inverse of `wrap`.\"",
        "not transitive",
    ];
    project.tool("suggest --write tests/suggested.rs", 0, &said);
    let written = project.read("tests/suggested.rs");
    let expected = [
        "digest_same_with_items_order",
        "is_blank_is_as_documented",
        "near_is_an_order",
        "share_always_returns",
        "wrap_is_undone_by_open",
    ];
    assert_eq!(bugs(&written), expected, "{written}");
    for wanted in [
        "parity_same_with_items_order",
        "by_length_is_an_order",
        "tag_is_an_order",
        "generate::like([",
        "&b\"some bytes\"[..]",
        "\"tag:from-the-docs\"",
        "\"tag:from-a-test\"",
    ] {
        assert!(written.contains(wanted), "no `{wanted}` in\n{written}");
    }
    assert!(!written.contains("some prose") && !written.contains("a message"));
    super::passes_as_written(&project);
    let mut bugs = project.command("cargo", "test --test suggested -- --ignored");
    expect(&mut bugs, 101, &["0 passed; 5 failed"]);
}

const LOG: &str = r#"
#[derive(Clone, Debug, Default)]
pub struct Log(Vec<u8>);
impl Log {
    pub fn push(&mut self, item: u8) { self.0.push(item) }
    pub fn is_empty(&self) -> bool { self.0.is_empty() }
}

#[derive(Clone, Debug, Default)]
pub struct Bag(Vec<u8>);
impl Bag {
    pub fn push(&mut self, item: u8) { self.0.push(item) }
    pub fn clear(&mut self) { self.0.clear() }
    pub fn len(&self) -> usize { self.0.len() }
}
"#;

#[test]
#[ignore = "builds the library again"]
fn a_law_that_could_see_nothing_is_not_written() {
    let project = Project::new("unobserved", LOG);
    project.tool("suggest --write tests/suggested.rs", 0, &[]);
    let written = project.read("tests/suggested.rs");
    assert!(written.contains("bag_clear_can_be_repeated"), "{written}");
    assert!(
        !written.contains("push_can_be_repeated") && !written.contains("log_clone"),
        "{written}"
    );
    super::passes_as_written(&project);
}
