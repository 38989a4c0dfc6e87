//! Runs a fault's relation as `cargo test` does: with its spare time, and so with no seed.

use std::process::Command;
use std::sync::LazyLock;

static BINARY: LazyLock<String> = LazyLock::new(|| {
    let arguments = "test -p faults -p compare --lib --no-run --message-format=json";
    let built = Command::new("cargo").args(arguments.split(' ')).output();
    let messages = String::from_utf8(built.unwrap().stdout).unwrap();
    let executable = |line: &str| {
        let message: serde_json::Value = serde_json::from_str(line).ok()?;
        Some(message["executable"].as_str()?.to_owned())
    };
    messages
        .lines()
        .find_map(executable)
        .expect("the tests of `faults` build")
});

/// The number of runs that find the fault.
pub fn finds(fault: &str, runs: u64) -> usize {
    let is_violated = |_: &u64| {
        let output = Command::new(&*BINARY)
            .args([
                &format!("fuzzed::{fault}::relation"),
                "--exact",
                "--ignored",
            ])
            .envs([("METAMORPHIC_PINS", "0"), ("METAMORPHIC_SHRINK_TIME", "0s")])
            .env("RUST_BACKTRACE", "0")
            .output();
        String::from_utf8_lossy(&output.unwrap().stdout).contains("relation violated")
    };
    (0..runs).filter(is_violated).count()
}

/// Takes the number of runs.
pub fn run() {
    let runs = crate::bugs::runs();
    println!("| Fault | Runs that found it |\n|---|---|");
    macro_rules! rows {
        ($($fault:ident $inputs:tt;)*) => {
            $(println!("| {} | {} |", stringify!($fault), finds(stringify!($fault), runs));)*
        };
    }
    faults::with_all_faults!(rows);
    faults::with_named_faults!(rows);
}
