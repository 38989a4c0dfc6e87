//! The flags with which cargo builds the test that is being compiled, for its replay line.
//!
//! Cargo tells a test nothing about its features, but the macro runs inside the compiler, whose
//! arguments have them.

use std::path::Path;

pub fn cargo_flags() -> String {
    let arguments =
        Vec::from_iter(std::env::args_os().map(|argument| argument.to_string_lossy().into_owned()));
    let variable = |name| std::env::var(name).ok();
    let Some(crate_name) = variable("CARGO_CRATE_NAME") else {
        return String::new();
    };
    flags(
        &arguments,
        &crate_name,
        variable("CARGO_BIN_NAME"),
        variable("CARGO_TARGET_TMPDIR").is_some(),
    )
}

fn flags(arguments: &[String], crate_name: &str, binary: Option<String>, is_apart: bool) -> String {
    let source = Path::new(
        arguments
            .iter()
            .find(|argument| argument.ends_with(".rs"))
            .map_or("", String::as_str),
    );
    // The crate's name has `_` for the `-` of its target's.
    let parts = source
        .iter()
        .map(|part| part.to_string_lossy().trim_end_matches(".rs").to_owned());
    let name = parts
        .rev()
        .find(|part| part.replace('-', "_") == crate_name)
        .unwrap_or_else(|| crate_name.into());
    let is_under = |folder: &str| source.iter().rev().take(3).any(|part| part == folder);
    let mut flags = match binary {
        Some(binary) if is_under("examples") && !is_under("src") => format!("--example {binary}"),
        Some(binary) => format!("--bin {binary}"),
        None if is_apart && is_under("benches") => format!("--bench {name}"),
        None if is_apart => format!("--test {name}"),
        None => "--lib".into(),
    };
    let features = arguments
        .iter()
        .filter_map(|argument| argument.strip_prefix("feature=\"")?.strip_suffix('"'));
    let (default, others): (Vec<_>, Vec<_>) = features.partition(|feature| *feature == "default");
    if default.is_empty()
        && arguments
            .iter()
            .any(|argument| argument.starts_with("cfg(feature") && argument.contains("\"default\""))
    {
        flags += " --no-default-features";
    }
    if !others.is_empty() {
        flags += &format!(" --features {}", others.join(","));
    }
    if (arguments.windows(2)).any(|pair| pair[0] == "--out-dir" && is_release(pair[1].as_ref())) {
        flags += " --release";
    }
    flags
}

/// The profile's folder holds `deps` or `examples`, or in cargo's newer layout `build/<package>/<hash>/out`.
fn is_release(out_dir: &Path) -> bool {
    let parts = Vec::from_iter(out_dir.iter().map(|part| part.to_str().unwrap_or_default()));
    matches!(
        parts[..],
        [.., "release", "deps" | "examples"] | [.., "release", "build", _, _, "out" | "deps"]
    )
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_profile_is_found_in_both_layouts() {
        let is_release = |folder: &str| super::is_release(folder.as_ref());
        assert!(is_release("target/release/build/demo/0123abcd/out"));
        assert!(!is_release("target/debug/build/release/0123abcd/out"));
        assert!(!is_release("release/debug/deps"));
    }

    #[test]
    fn flags_name_the_target_and_its_features() {
        let arguments = [
            "rustc",
            "member/tests/my-suite.rs",
            "feature=\"fast\"",
            "cfg(feature, values(\"default\", \"fast\"))",
            "--out-dir",
            "target/release/deps",
        ];
        assert_eq!(
            super::flags(&arguments.map(String::from), "my_suite", None, true),
            "--test my-suite --no-default-features --features fast --release"
        );
    }
}
