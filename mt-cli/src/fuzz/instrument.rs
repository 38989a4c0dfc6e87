//! The instrumented build. This program is its `RUSTC_WRAPPER`, and picks the flags for each crate.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use cargo_config2::Config;

use crate::cargo::Build;

/// Holds the path of the compiled hooks, and makes this program a wrapper.
const HOOKS: &str = "__METAMORPHIC_HOOKS";

const RUNTIME: &str = "mt-core-runtime";
/// Coverage of these would only reward new ways through the generators.
const OURS: [&str; 11] = [
    RUNTIME,
    "metamorphic-testing",
    "mt-options",
    "mt-std-relations",
    "abnf",
    "pest_meta",
    "pest_vm",
    "proptest",
    "rand",
    "rand_core",
    "rand_xorshift",
];

const COVERAGE: [&str; 7] = [
    "-Cpasses=sancov-module",
    "-Cllvm-args=-sanitizer-coverage-level=3",
    "-Cllvm-args=-sanitizer-coverage-inline-8bit-counters",
    "-Cllvm-args=-sanitizer-coverage-trace-compares",
    // Each part of a condition stays an edge, and each comparison of strings a call.
    "-Cllvm-args=-simplifycfg-branch-fold-threshold=0",
    "-Cllvm-args=-max-loads-per-memcmp=0",
    "-Cllvm-args=-max-loads-per-memcmp-opt-size=0",
];

/// Compiles the hooks into `folder`, and says how cargo is to build the tests there.
pub fn build_in(folder: &Path) -> Result<Build, String> {
    let bad_config =
        |error| format!("cannot read cargo's configuration: {error}; check .cargo/config.toml");
    let config = Config::load().map_err(bad_config)?;
    let host = config.host_triple().map_err(bad_config)?;
    let source = folder.join("hooks/lib.rs");
    let hooks = source.with_file_name("libmt_coverage.rlib");
    let compile = || {
        mt_core::files::write_atomically(&source, mt_coverage::SOURCE)?;
        // Another run may be reading the hooks, so they are replaced in one step.
        let scratch = tempfile::tempdir_in(folder)?;
        let compiled = scratch.path().join("libmt_coverage.rlib");
        let status = Command::from(config.rustc())
            // The working folder is part of a crate's hash, which earlier builds have recorded.
            .current_dir(folder)
            .args([
                "--edition=2024",
                "--crate-type=rlib",
                "--crate-name=mt_coverage",
                "-Copt-level=3",
                "-Ccodegen-units=1",
                "-o",
            ])
            .args([&compiled, &source])
            .status()?;
        if status.success() {
            std::fs::rename(compiled, &hooks)?;
        }
        std::io::Result::Ok(status)
    };
    match compile() {
        Ok(status) if status.success() => {}
        Ok(_) => return Err("the coverage hooks do not compile; use Rust 1.88 or later".into()),
        Err(error) => {
            return Err(format!(
                "cannot compile the coverage hooks in {}: {error}",
                folder.display()
            ));
        }
    }
    let wrapper =
        env::current_exe().map_err(|error| format!("cannot find this program: {error}"))?;
    // With a `--target`, build scripts and macros are compiled apart, and can be told by its lack.
    // The profile keeps its overflow checks, so a pin fails a plain `cargo test` as well.
    let flags = [
        "--tests",
        "--target",
        host,
        "--config",
        "profile.dev.opt-level=2",
        "--config",
        "profile.test.opt-level=2",
    ];
    // The hooks come to the linker as compiled code, and do not link under link-time optimisation.
    let without_lto =
        ["dev", "test", "release"].map(|profile| format!("--config=profile.{profile}.lto=false"));
    let mut variables = vec![
        ("CARGO_INCREMENTAL", "0".into()),
        ("RUSTC_WRAPPER", wrapper),
        (HOOKS, hooks),
    ];
    variables.extend(crate::cargo::building_in(folder));
    Ok(Build {
        flags: flags
            .map(String::from)
            .into_iter()
            .chain(without_lto)
            .collect(),
        variables,
    })
}

fn joined(start: &str, path: &Path) -> OsString {
    OsString::from_iter([start.as_ref(), path.as_os_str()])
}

/// If cargo called this program as its wrapper, runs rustc.
pub fn wrap_rustc_if_asked() -> Option<ExitCode> {
    let hooks = PathBuf::from(env::var_os(HOOKS)?);
    let mut rustc = Command::new(env::args_os().nth(1)?);
    rustc.args(env::args_os().skip(2));
    // A build script that probes the compiler has no crate name.
    if env::args_os().any(|argument| argument == "--target")
        && env::var_os("CARGO_CRATE_NAME").is_some()
    {
        let package = env::var("CARGO_PKG_NAME").unwrap_or_default();
        rustc.arg(joined("-Ldependency=", hooks.parent()?));
        rustc.arg(joined("-Clink-arg=", &hooks));
        if cfg!(target_os = "linux") {
            rustc.arg("-Clink-arg=-Wl,--wrap=bcmp");
        }
        if package == RUNTIME {
            rustc.arg("--cfg=feature=\"fuzz\"");
            rustc.arg(joined("--extern=mt_coverage=", &hooks));
        }
        if !OURS.contains(&package.as_str()) || env::args_os().any(|argument| argument == "--test")
        {
            rustc.args(COVERAGE);
        }
    }
    Some(match rustc.status() {
        Ok(status) if status.success() => ExitCode::SUCCESS,
        Ok(_) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("error: cannot run rustc: {error}");
            ExitCode::FAILURE
        }
    })
}
