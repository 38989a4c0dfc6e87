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

fn sample_hash() -> u64 {
    [200, 13, 99, 41, 250, 6]
        .into_iter()
        .fold(0u64, |hash, byte| hash.wrapping_mul(257) ^ byte)
        % 1_000_000_007
}
