//! The time that `cargo metamorphic fuzz` and libFuzzer take to find each fault, on one core each.

use std::process::{Command, Stdio};
use std::time::Instant;

const LIMIT: f64 = 10.0;
const TARGET: &str = "x86_64-unknown-linux-gnu";

/// What cargo-fuzz passes with `--sanitizer none`, which is how it runs on stable Rust.
const LIBFUZZER_FLAGS: &str = "-Cpasses=sancov-module -Cllvm-args=-sanitizer-coverage-level=4 \
    -Cllvm-args=-sanitizer-coverage-inline-8bit-counters -Cllvm-args=-sanitizer-coverage-pc-table \
    -Cllvm-args=-sanitizer-coverage-trace-compares -Cllvm-args=-simplifycfg-branch-fold-threshold=0 \
    -Cdebug-assertions";

fn ours(fault: &str, seed: u64) -> Option<f64> {
    let folder = format!("target/fuzzing/{fault}");
    let _ = std::fs::remove_dir_all(&folder);
    let output = Command::new("cargo")
        .args([
            "metamorphic",
            "fuzz",
            &format!("::{fault}::"),
            "-p",
            "faults",
            "--include-ignored",
            "--fail-fast",
            "-j1",
        ])
        .args([
            format!("--time={LIMIT}s"),
            format!("--corpus={folder}/corpus"),
            format!("--record={folder}/records"),
        ])
        .envs([
            ("METAMORPHIC_PINS", "0"),
            ("METAMORPHIC_SHRINK_TIME", "0s"),
            ("METAMORPHIC_SEED", &seed.to_string()),
        ])
        .output()
        .unwrap();
    assert!(
        matches!(output.status.code(), Some(0 | 1)),
        "install cargo-metamorphic: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    let file = std::fs::read_dir(format!("{folder}/records"))
        .unwrap()
        .next()
        .unwrap()
        .unwrap();
    let record: serde_json::Value =
        serde_json::from_slice(&std::fs::read(file.path()).unwrap()).unwrap();
    (record["status"] == "violated").then(|| record["seconds"].as_f64().unwrap())
}

fn libfuzzer(fault: &str, seed: u64) -> Option<f64> {
    let started = Instant::now();
    let status = Command::new(format!("target/libfuzzer/{TARGET}/release/libfuzzer"))
        .args([
            format!("-max_total_time={LIMIT}"),
            format!("-seed={}", seed + 1),
        ])
        .args(["-timeout=2", "-exact_artifact_path=target/libfuzzer/crash"])
        .env("FAULT", fault)
        .env("RUST_BACKTRACE", "0")
        .stderr(Stdio::null())
        .status();
    (!status.unwrap().success()).then(|| started.elapsed().as_secs_f64())
}

/// The number of runs that found it, and the median time with a miss as the limit.
fn summary(times: Vec<Option<f64>>) -> (usize, f64) {
    let mut seconds = Vec::from_iter(times.iter().map(|time| time.unwrap_or(LIMIT)));
    seconds.sort_by(f64::total_cmp);
    (times.iter().flatten().count(), seconds[seconds.len() / 2])
}

/// Takes the number of runs, and then the names of faults if not all are wanted.
pub fn run() {
    let runs: u64 = std::env::args()
        .nth(2)
        .map_or(3, |runs| runs.parse().expect("the number of runs"));
    let mut names = Vec::from_iter(std::env::args().skip(3));
    if names.is_empty() {
        macro_rules! add {
            ($($fault:ident $inputs:tt;)*) => { names.extend([$(stringify!($fault).to_owned()),*]); };
        }
        faults::with_all_faults!(add);
    }
    let built = Command::new("cargo")
        .args([
            "build",
            "--release",
            "-p",
            "libfuzzer",
            "--target",
            TARGET,
            "--target-dir",
            "target/libfuzzer",
        ])
        .env("RUSTFLAGS", LIBFUZZER_FLAGS)
        .status();
    assert!(built.unwrap().success());
    println!("| Fault | ours found | seconds | libFuzzer found | seconds |\n|---|---|---|---|---|");
    for name in &names {
        let all = |tool: fn(&str, u64) -> Option<f64>| {
            summary((0..runs).map(|seed| tool(name, seed)).collect())
        };
        let (by_us, by_libfuzzer) = std::thread::scope(|scope| {
            let theirs = scope.spawn(|| all(libfuzzer));
            (all(ours), theirs.join().unwrap())
        });
        println!(
            "| {name} | {} | {:.3} | {} | {:.3} |",
            by_us.0, by_us.1, by_libfuzzer.0, by_libfuzzer.1
        );
    }
}
