//! The file of suggestions.

use std::collections::{BTreeMap, BTreeSet};

use super::candidate::{Candidate, group};
use super::choose::{Bug, Chosen};
use super::trial::{CASES, SEED, imports};
use super::values::{Binder, Values};

const WIDTH: usize = 96;

fn mentions(code: &str, name: &str) -> bool {
    code.split(|letter: char| !letter.is_alphanumeric() && letter != '_')
        .any(|word| word == name)
}

/// Those of its binders that it uses, or that those depend on.
fn needed(candidate: &Candidate) -> Vec<Binder> {
    let is_used = |binder: &Binder| mentions(&candidate.code, &binder.name);
    let is_needed = |binder: &&Binder| {
        is_used(binder)
            || candidate
                .binders
                .iter()
                .any(|other| is_used(other) && mentions(&other.source, &binder.name))
    };
    candidate
        .binders
        .iter()
        .filter(is_needed)
        .cloned()
        .collect()
}

fn item(binders: &[Binder], lines: Vec<String>, options: &str) -> String {
    let mut lines = group(binders, lines);
    let after_docs = lines
        .iter()
        .take_while(|line| line.starts_with("//"))
        .count();
    lines.insert(after_docs, format!("#[mt({options})]"));
    lines
        .iter()
        .map(|line| {
            if line.is_empty() {
                "\n".into()
            } else {
                format!("    {line}\n")
            }
        })
        .collect()
}

fn bug(bug: &Bug) -> String {
    let Bug {
        candidate,
        counterexample,
        ..
    } = bug;
    let mut lines = candidate.lines();
    let reason = format!(
        "likely bug: {}",
        mt_core::text::cut(
            &counterexample[..counterexample.len().min(2)].join(", "),
            160
        )
    );
    lines.insert(1, format!("#[ignore = {reason:?}]"));
    lines.splice(0..0, bug.lines().iter().map(|line| format!("// {line}")));
    item(&needed(candidate), lines, "time = \"20s\"")
}

/// The relations, with those of one function under one `for`.
fn groups(relations: &[Candidate]) -> Vec<String> {
    // With `strict`, a change that leaves a relation nothing to check fails it.
    let options = format!("seed = {SEED}, cases = {CASES}, strict");
    let shares_a_group = |a: &Candidate, b: &Candidate| {
        let fits = |binder: &Binder| {
            a.binders
                .iter()
                .all(|other| other.name != binder.name || other == binder)
        };
        a.functions[0] == b.functions[0]
            && !a.is_pack()
            && !b.is_pack()
            && b.binders.iter().all(fits)
    };
    let together = |members: &[Candidate]| {
        let mut binders: Vec<Binder> = Vec::new();
        for binder in members.iter().flat_map(|member| &member.binders) {
            if !binders.contains(binder)
                && members.iter().any(|member| needed(member).contains(binder))
            {
                binders.push(binder.clone());
            }
        }
        item(
            &binders,
            Vec::from_iter(members.iter().map(Candidate::lines)).join(&String::new()),
            &options,
        )
    };
    relations.chunk_by(shares_a_group).map(together).collect()
}

fn comment(start: &str, text: &str) -> String {
    let mut lines = vec![start.to_owned()];
    for word in text.split(' ') {
        if lines
            .last()
            .is_some_and(|line| line.len() + word.len() > WIDTH)
        {
            lines.push(start.into());
        }
        lines
            .last_mut()
            .into_iter()
            .for_each(|line| *line += &format!(" {word}"));
    }
    lines.join("\n") + "\n"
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
    values: &Values<'_>,
    crate_name: &str,
    reason: &dyn Fn(usize) -> Option<String>,
) -> Written {
    let mut blocks = String::new();
    if !chosen.bugs.is_empty() {
        let bugs = Vec::from_iter(chosen.bugs.iter().map(bug)).join("\n");
        blocks += &format!(
            "// Likely bugs, each with its smallest counterexample. `cargo test -- --ignored` runs them.\nmetamorphic! {{\n{bugs}}}\n\n"
        );
    }
    if !chosen.relations.is_empty() {
        blocks += &format!(
            "metamorphic! {{\n{}}}\n\n",
            groups(&chosen.relations).join("\n")
        );
    }
    let (helpers, recipes) = values.helpers(&blocks);
    let all = chosen
        .bugs
        .iter()
        .map(|bug| &bug.candidate)
        .chain(&chosen.relations);
    let parts = recipes
        .iter()
        .flat_map(|recipe| recipe.makers.iter().chain(&recipe.steps));
    let related = BTreeSet::from_iter(
        all.flat_map(|candidate| candidate.functions.clone())
            .chain(parts.filter_map(|part| part.function)),
    );
    let functions = &values.api.functions;
    let needs = if blocks.contains("serde_json::") {
        "metamorphic-testing and serde_json"
    } else {
        "metamorphic-testing"
    };
    let mut code = comment(
        "//!",
        &format!("Relations that `cargo metamorphic suggest` found in `{crate_name}`."),
    ) + "//!\n";
    code += &comment(
        "//!",
        &format!(
            "They describe what the code does. A person must confirm that it should, and delete those that hold by accident. \
         Remove a `seed` to try new cases in every run. This file needs {needs} under `[dev-dependencies]`."
        ),
    );
    code += &format!(
        "\n{}\n{blocks}{helpers}",
        imports(
            &(helpers.clone() + &blocks),
            values.api,
            related
                .iter()
                .filter_map(|&position| functions[position].import.as_ref())
        )
    );
    let mut left_out = BTreeMap::<String, Vec<&str>>::new();
    for position in (0..functions.len())
        .filter(|position| !related.contains(position) && !functions[*position].is_standard)
    {
        if let Some(reason) = reason(position) {
            left_out.entry(reason).or_default().push(
                functions[position]
                    .path
                    .split_once("::")
                    .map_or("", |(_, path)| path),
            );
        }
    }
    let sentence = |(reason, paths): (String, Vec<&str>)| {
        format!("In no relation, as {reason}: {}.", paths.join(", "))
    };
    let left_out = Vec::from_iter(left_out.into_iter().map(sentence));
    code.extend(left_out.iter().map(|sentence| comment("//", sentence)));
    Written {
        code: code.trim_end().to_owned() + "\n",
        related,
        left_out,
    }
}
