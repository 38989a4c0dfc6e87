use crate::project::{Project, expect};

// The constants are written in parts, so that only traced comparisons lead to them, and no literal.
const SOURCE: &str = r#"
pub fn number(x: u64) -> bool { x != (0x5ca1_ab1e << 32 | 0x0ddb_a115) }
pub fn keyword(s: &str) -> bool { !s.split(' ').any(|word| word == concat!("thread", "_local")) }
pub fn substring(s: &str) -> bool { !s.contains(concat!("<![CD", "ATA[")) }
pub fn bytes(b: &[u8]) -> bool { !matches!(b, [_, 0x89, 0x17, 0xc3, 0x55, 0x2e, ..]) }
pub fn layout(s: &str) -> bool {
    !matches!(s.as_bytes(), [b'0'..=b'9', b'0'..=b'9', b'-', b'A'..=b'Z', b'A'..=b'Z', b'/', b'0'..=b'9', b'a'..=b'z', b'0'..=b'9'])
}
pub fn sound(b: &[u8]) -> usize { b.iter().filter(|byte| **byte == 7).count() }

pub fn fragile(x: u32) -> bool {
    const FIRST: u32 = 111_222 * 1000 + 333;
    const SECOND: u32 = 444_555 * 1000 + 666;
    const THIRD: u32 = 777_888 * 1000 + 999;
    match x {
        FIRST => panic!("first"),
        SECOND => panic!("second"),
        THIRD => std::process::abort(),
        _ => true,
    }
}

pub fn endless(x: u32) -> bool {
    if x == 123_456 * 1000 + 789 { loop { std::thread::park(); } }
    true
}

#[cfg(test)]
mod tests {
    use super::*;
    metamorphic::metamorphic! {
        magic_number: number(x);
        magic_keyword: keyword(s);
        magic_substring: substring(s);
        magic_bytes: bytes(b);
        magic_layout: layout(s);
        holds: sound(metamorphic::sequence::reverse(b)) == sound(b);
        breaks: fragile(x);
        #[mt(shrink_time = "1s")]
        hangs: endless(x);
    }
}
"#;

#[test]
#[ignore = "slow: it makes an optimised build"]
fn fuzzing_finds_what_chance_does_not_and_pins_it() {
    let project = Project::new("fuzzed", SOURCE);
    let test = |filter: &str, code, wanted: &[&str]| {
        expect(
            &mut project.command("cargo", &format!("test --lib {filter}")),
            code,
            wanted,
        )
    };
    let mut by_chance = project.command("cargo", "test --lib tests");
    expect(by_chance.env("METAMORPHIC_SEED", "1"), 0, &["8 passed"]);

    let found = [
        "6674804268309651733",
        r#""thread_local""#,
        r#""<![CDATA[""#,
        r#""00-AA/0a0""#,
        "[0, 137, 23, 195, 85, 46]",
    ];
    project.tool(
        "fuzz magic --time 20s --corpus corpus",
        1,
        &[&found[..], &["cases/s", "0 passed, 5 failed"]].concat(),
    );
    test("magic", 101, &found);

    project.tool(
        "fuzz breaks --time 5s --corpus corpus",
        1,
        &[
            "first",
            "second",
            "777888999",
            "the process crashed",
            "failure 3",
        ],
    );
    project.tool(
        "fuzz hangs --time 8s --corpus corpus",
        1,
        &["123456789", "timed out"],
    );
    test("hangs", 101, &["123456789", "timed out"]);

    project.tool(
        "fuzz holds --time 2s --corpus corpus --record records",
        0,
        &["1 passed"],
    );
    project.tool("report records --markdown report.md", 0, &[]);
    let folder = "fuzzed/fuzzed.tests.holds";
    assert!(
        std::fs::read_dir(project.path(&format!("corpus/{folder}")))
            .unwrap()
            .count()
            > 5
    );

    // A stored case of format 1 is what the next run starts from.
    project.write(
        &format!("shard/{folder}/sample.json"),
        include_str!("samples/corpus-1.json"),
    );
    project.write("src/lib.rs", &SOURCE.replace(".count() }", ".count() + usize::from(b.iter().fold(0u64, |hash, byte| hash.wrapping_mul(257) ^ u64::from(*byte)) % 1_000_000_007 == SAMPLE) }").replace("SAMPLE", &sample_hash().to_string()));
    project.tool(
        "fuzz holds --time 2s --corpus corpus --merge shard",
        1,
        &["1 new cases", "[200, 13, 99, 41, 250, 6]"],
    );

    project.write(&format!("corpus/{folder}/newer.json"), r#"{"format": 2}"#);
    project.write("src/lib.rs", SOURCE);
    project.tool(
        "fuzz holds --time 2s --corpus corpus",
        1,
        &["newer.json", "upgrade"],
    );
}

const HARD: &str = r#"#![cfg(test)]
fn is_deep(x: u32) -> bool { x == 123_456 * 1000 + 789 }
fn layered(x: u32) -> bool {
    assert!(x % 5 != 1, "shallow");
    assert!(!is_deep(x), "deep");
    x % 5 != 2
}
fn stalls(x: u32) -> bool {
    if x % 512 == 77 { loop { std::thread::park(); } }
    !is_deep(x)
}
fn leaks(x: u32) -> u32 { std::hint::black_box(vec![1u8; 20_000].leak()); x }

metamorphic::metamorphic! {
    behind: layered(x);
    stalling: stalls(x);
    leaking: leaks(x) == x;
    #[mt(warn)]
    for x: u32, s in metamorphic::prelude::Just(String::from("it's \u{202e}")) { tolerated: !is_deep(x) || s.is_empty(); }
}
"#;

#[test]
#[ignore = "slow: it makes an optimised build"]
fn the_search_goes_on_behind_failures_hangs_and_leaks() {
    let project = Project::new("hard", HARD);
    let manifest = project.read("Cargo.toml");
    project.write(
        "Cargo.toml",
        &manifest.replace("debug = false", "debug = false\nlto = true"),
    );
    let fuzz = |arguments: &str, code, wanted: &[&str]| {
        project.tool(
            &format!("fuzz {arguments} --corpus corpus --jobs 1"),
            code,
            wanted,
        )
    };
    let report = fuzz("behind --time 4s", 1, &["shallow", "deep", "failure 3"]);
    assert!(!report.contains("failure 4"), "{report}");
    fuzz(
        "stalling --time 10s",
        1,
        &["timed out", "123456789", "restarts after"],
    );
    fuzz("leaking --time 6s", 0, &["restarts after"]);

    let report = fuzz("tolerated --time 4s", 0, &["123456789"]);
    let line = report.lines().find_map(|line| line.split_once("replay: "));
    project.write("Cargo.toml", &manifest);
    let mut shell = project.command("sh", "-c");
    expect(
        shell.arg(line.unwrap().1),
        0,
        &["warning: relation violated", "123456789"],
    );
}

#[test]
#[cfg(unix)]
#[ignore = "slow: it makes an optimised build"]
fn searchers_end_with_the_tool() {
    let project = Project::new("deserted", crate::project::CALLS_HOME);
    // Two searchers, and the child that runs the usual cases.
    project.tests_end_with("fuzz --time 60s --jobs 2 --corpus corpus", 3);
}

fn sample_hash() -> u64 {
    [200, 13, 99, 41, 250, 6]
        .into_iter()
        .fold(0u64, |hash, byte| hash.wrapping_mul(257) ^ byte)
        % 1_000_000_007
}
