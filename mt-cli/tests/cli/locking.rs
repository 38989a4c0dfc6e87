use crate::project::{Project, SOURCE};

#[test]
fn weakening_fails_and_adding_or_moving_passes() {
    let project = Project::new("locked", SOURCE);
    project.tool("check", 3, &["make it with `cargo metamorphic lock`"]);
    project.tool("lock", 0, &["locked 3 relations"]);
    let moved = SOURCE
        .replace("mod tests", "\n\nmod moved")
        .replace("300", "301")
        .replace("idle:", "more: x >= 0; idle:")
        .replace("/ 2", "/2");
    project.write("src/lib.rs", &moved);
    project.tool("check", 0, &["new: locked::moved::more", "all 3 locked"]);
    project.write(
        "src/lib.rs",
        &SOURCE
            .replace("cases = 300", "cases = 3, warn")
            .replace("x != 5", "x > 5")
            .replace("0..9", "0..2"),
    );
    project.tool(
        "check",
        1,
        &[
            "- cases: 300\n  + cases: 3",
            "+ warn: true",
            "+ statement: double(x) / 2 == i32::from(x) where x > 5",
            "+ generators: x in 0..2",
        ],
    );
    project.write(
        "src/lib.rs",
        &SOURCE
            .replace("undone:", "#[cfg_attr(all(), ignore)] undone:")
            .replace("idle:", "#[cfg(any())] idle:"),
    );
    project.tool(
        "check",
        1,
        &[
            "+ ignore: true",
            "removed or rewritten: locked::tests::idle",
        ],
    );
}

/// The sample stands for what users have stored, and must never be changed.
#[test]
fn format_1_still_opens_however_it_was_saved() {
    let project = Project::new("sample", SOURCE);
    let sample = include_str!("samples/lock-1.json");
    project.write(
        "metamorphic.lock",
        &format!("\u{feff}{}\r\n", sample.replace('\n', "\r\n")),
    );
    project.tool("check", 0, &["all 3 locked"]);
    let newer = sample.replace("\"format\": 1", "\"format\": 2");
    project.write("metamorphic.lock", &newer);
    project.tool("lock", 3, &["upgrade cargo-metamorphic"]);
    assert_eq!(project.read("metamorphic.lock"), newer);
}

#[test]
fn every_way_to_catch_less_fails() {
    let source = r#"#![cfg(test)]
        use metamorphic::prelude::*;
        fn text(_: char, text: &str) -> &str { text }
        metamorphic! {
            for x: u8 { plain: x / 2 <= x; }
            #[mt(fork, max_calls = 9000)]
            for x: u8 { guarded: x / 3 <= x; }
            for x: u8 { quoted: text('"', "a  b").len() + usize::from(x) > 0; }
            for x: u8 {
                cover(0.1, "large", x > 9);
                covered: x / 4 <= x;
            }
            for x: u8 {
                classify("large", x > 8);
                classified: x / 5 <= x;
            }
        }"#;
    let project = Project::new("weakened", source);
    project.tool("lock", 0, &["locked 5 relations"]);
    let weaker = source
        .replace("plain:", "#[should_panic] plain:")
        .replace("#[mt(fork, max_calls = 9000)]", "")
        .replace("a  b", "ab")
        .replace(r#"cover(0.1, "large", x > 9);"#, "")
        .replace("x > 8", "{ metamorphic::assume!(x < 200); x > 8 }");
    project.write("src/lib.rs", &weaker);
    project.tool(
        "check",
        1,
        &[
            "5 of 5",
            "+ should_panic",
            "- fork",
            "- max_calls",
            "+ labels: (none)",
        ],
    );
}

#[test]
fn a_count_of_cases_or_a_lost_step_fails() {
    let source = r#"#![cfg(test)]
        fn stacks() -> metamorphic::generate::States<Vec<u8>> {
            metamorphic::states! {
                let mut stack = Vec::<u8>::new();
                for x: u8 { stack.push(x); }
                /// Takes one.
                take: { stack.pop(); }
                stack.reverse();
            }
        }
        fn wrapped() -> metamorphic::generate::States<Vec<u8>> { stacks() }
        metamorphic::metamorphic! {
            for x: u8 { plain: x / 2 <= x; }
            for s in wrapped() { stepped: s.len() < 999; }
        }"#;
    let project = Project::new("stepped", source);
    project.tool("lock", 0, &["locked 2 relations"]);
    let stronger = source
        .replace("plain:", "#[mt(cases = 50000)] plain:")
        .replace("stack.reverse();", "")
        .replace("/// Takes one.", "stack.clear(); stack\n.reverse();");
    project.write("src/lib.rs", &stronger);
    project.tool("check", 0, &["all 2 locked", "were not compared"]);
    let weaker = source
        .replace(
            "plain:",
            "#[mt(cases = 256, known(zero = x == 0, one = x == 1))] plain:",
        )
        .replace("stack.push(x);", "stack.truncate(x.into());");
    project.write("src/lib.rs", &weaker);
    project.tool(
        "check",
        1,
        &[
            "+ known: zero = x == 0",
            "+ known: one = x == 1",
            "2 of 2",
            "ends after 256 cases",
            "- step: for x",
        ],
    );
}
