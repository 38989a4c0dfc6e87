//! The file of suggestions.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{Seek, Write};
use std::process::Command;

use cargo_metadata::Package;
use mt_core::text::{cut, printable};

use super::binder::{Binder, group};
use super::bugs::Bug;
use super::candidate::Candidate;
use super::choose::Chosen;
use super::expr::indented;
use super::inputs::{Inputs, needed};
use super::trial::{CALL_LIMIT, CASES, LIBRARY, SEED, imports};

const WIDTH: usize = 96;

fn bug(bug: &Bug) -> String {
    let Bug {
        candidate,
        counterexample,
        ..
    } = bug;
    let is_an_input = |line: &&String| {
        candidate
            .binders
            .iter()
            .any(|one| line.starts_with(&format!("{} = ", one.name)))
    };
    let inputs = Vec::from_iter(
        counterexample
            .iter()
            .filter(is_an_input)
            .map(String::as_str),
    );
    let start = if inputs.is_empty() {
        candidate.doc.clone()
    } else {
        inputs.join(", ")
    };
    let reason = format!("likely bug: {}", cut(&start, 160));
    let statement = candidate.written(&format!("#[ignore = {reason:?}]\n"));
    let guards = match bug.stalls {
        true => format!(", fork, timeout = \"{CALL_LIMIT:?}\""),
        false => String::new(),
    };
    let comments = String::from_iter(bug.lines().iter().map(|line| format!("// {line}\n")));
    format!(
        "{comments}#[mt(time = \"20s\"{guards})]\n{}",
        group(&candidate.binders, &statement)
    )
}

/// The relations, with those of one function under one `for` where their binders allow it.
fn groups(relations: &[Candidate]) -> Vec<String> {
    let mut groups: Vec<(Vec<Binder>, Vec<&Candidate>)> = Vec::new();
    for relation in relations {
        let fits = |(binders, members): &&mut (Vec<Binder>, Vec<&Candidate>)| {
            // The order of the binders decides which cases a seed gives.
            let shared = binders.iter().zip(&relation.binders).all(|(a, b)| a == b);
            members[0].functions[0] == relation.functions[0]
                && binders.is_empty() == relation.binders.is_empty()
                && !relation.claim.is_pack()
                && shared
        };
        match groups.iter_mut().find(fits) {
            Some((binders, members)) => {
                binders.extend(relation.binders.iter().skip(binders.len()).cloned());
                members.push(relation);
            }
            None => groups.push((relation.binders.clone(), vec![relation])),
        }
    }
    let written = groups.iter().map(|(binders, members)| {
        let statements = Vec::from_iter(members.iter().map(|one| one.written("")));
        let group = group(binders, &statements.join("\n"));
        // With `strict`, a change that leaves a relation nothing to check fails it.
        format!("#[mt(seed = {SEED}, cases = {CASES}, strict)]\n{group}")
    });
    written.collect()
}

fn block(items: &[String]) -> String {
    format!("metamorphic! {{\n{}}}\n\n", indented(&items.join("\n")))
}

fn comment(start: &str, text: &str) -> String {
    let (mut done, mut line) = (String::new(), start.to_owned());
    for word in printable(text).split(' ') {
        if line.len() + word.len() > WIDTH {
            done += &(std::mem::replace(&mut line, start.into()) + "\n");
        }
        line += &format!(" {word}");
    }
    done + &line + "\n"
}

pub struct Written {
    pub code: String,
    /// The positions of the functions that some relation calls.
    pub related: BTreeSet<usize>,
    /// A sentence for each reason why others are in none.
    pub left_out: Vec<String>,
}

/// `reason` says why a function is in no relation.
pub fn file(
    chosen: &Chosen,
    inputs: &Inputs<'_>,
    crate_name: &str,
    reason: &dyn Fn(usize) -> Option<String>,
) -> Written {
    let functions = &inputs.api.functions;
    let all = Vec::from_iter(
        chosen
            .bugs
            .iter()
            .map(|bug| &bug.candidate)
            .chain(&chosen.relations),
    );
    let mut names = BTreeSet::from_iter(all.iter().flat_map(|one| one.names()));
    let shared = inputs.helpers();
    let mut helpers = needed(&shared, names.clone());
    helpers.extend(all.iter().flat_map(|one| &one.helpers));
    names.extend(helpers.iter().flat_map(|one| one.uses.iter().cloned()));
    let called = helpers.iter().flat_map(|one| &one.functions);
    let related = BTreeSet::from_iter(
        all.iter()
            .flat_map(|one| &one.functions)
            .chain(called)
            .copied(),
    );

    let json = if names.contains("serde_json") {
        " and serde_json"
    } else {
        ""
    };
    let mut code = comment(
        "//!",
        &format!("Relations that `cargo metamorphic suggest` found in `{crate_name}`."),
    );
    code += "//!\n";
    code += &comment(
        "//!",
        &format!(
            "They describe what the code does. A person must confirm that it should, and delete those that hold by accident. \
         Remove a `seed` to try new cases in every run. This file needs {LIBRARY}{json} under `[dev-dependencies]`."
        ),
    );
    let generates =
        names.contains("generate") || helpers.iter().any(|one| !one.functions.is_empty());
    code += &format!(
        "\n{}\n",
        imports(inputs.api, related.iter().copied(), generates)
    );
    if !chosen.bugs.is_empty() {
        code += "// Likely bugs, each with its smallest counterexample. `cargo test -- --ignored` runs them.\n";
        code += &block(&Vec::from_iter(chosen.bugs.iter().map(bug)));
    }
    if !chosen.relations.is_empty() {
        code += &block(&groups(&chosen.relations));
    }
    code.extend(helpers.iter().map(|helper| format!("{}\n", helper.code)));

    let mut reasons = BTreeMap::<String, Vec<&str>>::new();
    for (position, function) in functions.iter().enumerate() {
        let is_left_out = !related.contains(&position) && !function.is_standard;
        if let Some(reason) = is_left_out.then(|| reason(position)).flatten() {
            let path = function.path.split_once("::").map_or("", |(_, path)| path);
            reasons.entry(reason).or_default().push(path);
        }
    }
    let sentence = |(reason, paths): (String, Vec<&str>)| {
        format!("In no relation, as {reason}: {}.", paths.join(", "))
    };
    let left_out = Vec::from_iter(reasons.into_iter().map(sentence));
    code.extend(left_out.iter().map(|sentence| comment("//", sentence)));
    Written {
        code: code.trim_end().to_owned() + "\n",
        related,
        left_out,
    }
}

/// The code as `cargo fmt` would leave it in this package, if rustfmt is installed.
pub fn formatted(code: &str, package: &Package) -> Option<String> {
    let mut input = tempfile::tempfile().ok()?;
    input
        .write_all(code.as_bytes())
        .and_then(|()| input.rewind())
        .ok()?;
    let output = Command::new(std::env::var_os("RUSTFMT").unwrap_or("rustfmt".into()))
        .arg(format!("--edition={}", package.edition))
        .current_dir(package.manifest_path.parent()?)
        .stdin(input)
        .output();
    String::from_utf8(output.ok().filter(|one| one.status.success())?.stdout).ok()
}
