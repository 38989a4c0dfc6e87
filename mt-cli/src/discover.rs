//! Reads the registry out of test binaries, without running a test of the user's.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde::{Deserialize, Serialize};

use crate::cargo::{Binary, Selection};

/// Each relation's id starts with this, and any relation's test prints the registry on request.
const MARKER: &[u8] = b"\0metamorphic-relation:";
const LIST: &str = "__METAMORPHIC_LIST";

#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Relation {
    pub package: String,
    pub path: String,
    pub statement: String,
    pub generators: String,
    pub docs: String,
    pub pack: Option<String>,
    pub file: String,
    pub line: u32,
    pub options: BTreeMap<String, String>,
}

impl Relation {
    pub fn test_name(&self) -> &str {
        without_crate(&self.path)
    }

    pub fn place(&self) -> String {
        format!("{}:{}", self.file, self.line)
    }

    pub fn is_ignored(&self) -> bool {
        self.options.contains_key("ignore")
    }
}

fn without_crate(path: &str) -> &str {
    path.split_once("::").map_or(path, |(_, name)| name)
}

pub struct Test {
    pub relation: Relation,
    pub executable: PathBuf,
    package_folder: PathBuf,
}

impl Test {
    /// Runs this test alone, where and how cargo would.
    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.executable);
        command.args([self.relation.test_name(), "--exact", "--include-ignored"]).current_dir(&self.package_folder);
        command.env("CARGO_MANIFEST_DIR", &self.package_folder).env("CARGO_PKG_NAME", &self.relation.package);
        command
    }
}

fn registry(binary: &Binary) -> Result<Vec<Relation>, String> {
    let failed = |error| format!("cannot use the test binary {}: {error}", binary.executable.display());
    let bytes = std::fs::read(&binary.executable).map_err(failed)?;
    let path_at =
        |start: usize| std::str::from_utf8(bytes[start + MARKER.len()..].split(|byte| *byte == 0).next()?).ok();
    let paths = Vec::from_iter(
        memchr::memmem::find_iter(&bytes, MARKER)
            .filter_map(path_at)
            .filter(|path| path.contains("::") && !path.contains(' ')),
    );
    if paths.is_empty() {
        return Ok(Vec::new());
    }
    let ask = |arguments: &[&str]| {
        let output = Command::new(&binary.executable)
            .args(arguments)
            .env(LIST, "1")
            .current_dir(&binary.package_folder)
            .output();
        output.map(|output| String::from_utf8_lossy(&output.stdout).into_owned()).map_err(failed)
    };
    let listed = |text: String| {
        std::collections::HashSet::<String>::from_iter(
            text.lines().filter_map(|line| Some(line.strip_suffix(": test")?.into())),
        )
    };
    // A marker may belong to a `suite!`, which has no test.
    let (tests, ignored) = (listed(ask(&["--list"])?), listed(ask(&["--list", "--ignored"])?));
    let Some(name) = paths.into_iter().map(without_crate).find(|name| tests.contains(*name)) else {
        return Ok(Vec::new());
    };
    let answer = ask(&[name, "--exact", "--include-ignored", "--nocapture"])?;
    let relations =
        answer.lines().find_map(|line| serde_json::from_str::<Vec<Relation>>(line.strip_prefix(LIST)?).ok());
    let mut relations = relations.ok_or_else(|| {
        format!(
            "{} did not list its relations; use the same version of this tool and of metamorphic-testing",
            binary.executable.display()
        )
    })?;
    // The harness knows of an `ignore` that `cfg_attr` added.
    for relation in relations.iter_mut().filter(|relation| ignored.contains(relation.test_name())) {
        relation.options.insert("ignore".into(), "true".into());
    }
    Ok(relations)
}

/// Every relation's test, which may be none.
pub fn all(selection: &Selection, target_folder: Option<&Path>) -> Result<Vec<Test>, String> {
    let mut tests = Vec::new();
    for binary in selection.build(target_folder)? {
        let test = |relation| Test {
            relation,
            executable: binary.executable.clone(),
            package_folder: binary.package_folder.clone(),
        };
        tests.extend(registry(&binary)?.into_iter().map(test));
    }
    tests.sort_by_key(|Test { relation, .. }| {
        (relation.package.clone(), relation.file.clone(), relation.line, relation.path.clone())
    });
    Ok(tests)
}

pub fn tests(selection: &Selection, target_folder: Option<&Path>) -> Result<Vec<Test>, String> {
    Some(all(selection, target_folder)?).filter(|tests| !tests.is_empty()).ok_or_else(|| {
        "no relations found; add metamorphic-testing to [dev-dependencies] and write one in a test module, \
         such as `metamorphic! { sort(shuffle(x)) == sort(x); }`, or turn on the features that yours need"
            .into()
    })
}
