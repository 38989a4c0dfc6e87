//! Reads the registry out of test binaries, without running a test of the user's.

use std::collections::HashSet;
use std::path::Path;
use std::process::{Command, Output};

use mt_core::codec::{self, ToJson};
use mt_core::model::protocol::LIST;
use mt_core::model::record::Relation;
use mt_options::Options;

use crate::cargo::Selection;
use crate::launch::Binary;

/// Each relation's id starts with this, and any relation's test prints the registry on request.
const MARKER: &[u8] = b"\0metamorphic-relation:";

pub struct Test {
    pub relation: Relation,
    pub options: Options,
    pub binary: Binary,
}

impl Test {
    /// Whether it runs another relation on a wrong implementation.
    pub fn is_a_control(&self) -> bool {
        self.relation.statement.starts_with("catches(")
    }

    /// Runs this test alone.
    pub fn command(&self) -> Command {
        let mut command = self.binary.command();
        command.args([self.relation.test_name(), "--exact", "--include-ignored"]);
        command
    }
}

fn unusable(binary: &Binary, cause: impl std::fmt::Display) -> String {
    format!(
        "cannot use the test binary {}: {cause}",
        binary.executable.display()
    )
}

fn ask(binary: &Binary, arguments: &[&str]) -> Result<Output, String> {
    let output = binary.command().args(arguments).env(LIST, "1").output();
    output.map_err(|error| unusable(binary, error))
}

/// The names of the tests that the harness lists.
fn listed(binary: &Binary, arguments: &[&str]) -> Result<HashSet<String>, String> {
    let output = ask(binary, arguments)?;
    if !output.status.success() {
        let errors = String::from_utf8_lossy(&output.stderr);
        let cause = format!(
            "it does not start ({}); see whether `cargo test` can run it\n{errors}",
            output.status
        );
        return Err(unusable(binary, cause));
    }
    let text = String::from_utf8_lossy(&output.stdout);
    Ok(text
        .lines()
        .filter_map(|line| line.strip_suffix(": test"))
        .map(String::from)
        .collect())
}

/// The test names of the relations that were compiled into the binary.
fn marked_names(binary: &Binary) -> Result<Vec<String>, String> {
    let bytes = std::fs::read(&binary.executable).map_err(|error| unusable(binary, error))?;
    let name_at = |start: usize| {
        let path = bytes[start + MARKER.len()..]
            .split(|byte| *byte == 0)
            .next()?;
        let (_, name) = str::from_utf8(path).ok()?.split_once("::")?;
        (!name.contains(' ')).then(|| name.to_owned())
    };
    Ok(memchr::memmem::find_iter(&bytes, MARKER)
        .filter_map(name_at)
        .collect())
}

fn registry(binary: &Binary) -> Result<Vec<Relation>, String> {
    let names = marked_names(binary)?;
    if names.is_empty() {
        return Ok(Vec::new());
    }
    // A marker may belong to a `suite!`, which has no test.
    let tests = listed(binary, &["--list"])?;
    let Some(name) = names.iter().find(|name| tests.contains(*name)) else {
        return Ok(Vec::new());
    };
    let answer = ask(
        binary,
        &[name, "--exact", "--include-ignored", "--nocapture"],
    )?;
    let answer = String::from_utf8_lossy(&answer.stdout);
    let listing = answer
        .lines()
        .find_map(|line| codec::parse(line.strip_prefix(LIST)?).ok());
    let Some(mut relations) = listing.as_ref().and_then(Vec::<Relation>::from_json) else {
        let cause = "it did not list its relations; use the same version of this tool and of metamorphic-testing";
        return Err(unusable(binary, cause));
    };
    // The harness knows of an `ignore` that `cfg_attr` added.
    let ignored = listed(binary, &["--list", "--ignored"])?;
    for relation in &mut relations {
        if ignored.contains(relation.test_name()) {
            relation.options.insert("ignore".into(), "true".into());
        }
    }
    Ok(relations)
}

/// Every relation's test, which may be none.
pub fn all(selection: &Selection, target_folder: Option<&Path>) -> Result<Vec<Test>, String> {
    let mut tests = Vec::new();
    for binary in selection.build(target_folder)? {
        for relation in registry(&binary)? {
            let options = relation
                .typed_options()
                .map_err(|cause| unusable(&binary, cause))?;
            tests.push(Test {
                relation,
                options,
                binary: binary.clone(),
            });
        }
    }
    tests.sort_by_key(|Test { relation, .. }| {
        (
            relation.package.clone(),
            relation.file.clone(),
            relation.line,
            relation.path.clone(),
        )
    });
    Ok(tests)
}

pub fn tests(selection: &Selection, target_folder: Option<&Path>) -> Result<Vec<Test>, String> {
    let tests = all(selection, target_folder)?;
    if tests.is_empty() {
        return Err("no relations found; add metamorphic-testing to [dev-dependencies] and write one in a test module, \
             such as `metamorphic! { sort(shuffle(x)) == sort(x); }`, or turn on the features that yours need".into());
    }
    Ok(tests)
}
