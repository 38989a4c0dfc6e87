//! The source of a program that tries candidates.

use std::collections::BTreeSet;
use std::ops::Range;
use std::time::Duration;

use crate::suggest::api::Api;
use crate::suggest::binder::{Binder, group};
use crate::suggest::candidate::{Candidate, Standing};
use crate::suggest::claim::Step;
use crate::suggest::expr::expr;
use crate::suggest::inputs::{Inputs, needed};

/// The written relations have these, so that they pass as they did here.
pub const SEED: u64 = 1;
pub const CASES: u64 = 500;

/// As macros, these are no calls that a relation would watch and report.
const MACROS: &str = "\
macro_rules! calling { ($($text:tt)*) => { crate::runner::calling(format!($($text)*)) } }
macro_rules! returned { () => { crate::runner::returned() } }
";

/// What a file of relations starts with, if it calls the functions at these positions.
pub fn imports(api: &Api, functions: impl Iterator<Item = usize>, generates: bool) -> String {
    let library = if generates {
        "{generate, prelude::*}"
    } else {
        "prelude::*"
    };
    let traits = functions.filter_map(|position| api.functions[position].import.as_ref());
    let mut lines = BTreeSet::from_iter(traits.map(|path| format!("use {path} as _;\n")));
    lines.insert(format!("use metamorphic::{library};\n"));
    let declared = match &api.crate_to_declare {
        Some(name) => format!("extern crate metamorphic;\nextern crate {name};\n\n"),
        None => String::new(),
    };
    declared + &String::from_iter(lines)
}

/// Has the candidate say its input before each call, in case that never returns.
fn announce_calls(candidate: &mut Candidate) {
    let names = candidate
        .binders
        .iter()
        .map(|one| format!("{} = {{:?}}", one.name));
    let text = Vec::from_iter(names).join(", ");
    let values = candidate.binders.iter().map(Binder::variable);
    let steps = &mut candidate.claim.steps;
    steps.insert(0, Step::Do(expr!(calling!(#text, #(&#values),*))));
    steps.push(Step::Do(expr!(returned!())));
}

fn function(position: usize, mut candidate: Candidate, hunt: Duration) -> String {
    let mut options = match candidate.standing {
        Standing::Guess => "shrink_time = \"0s\"",
        Standing::Smoke => "shrink_time = \"1s\"",
        _ => "shrink_time = \"300ms\"",
    }
    .to_owned();
    if candidate.seeks_a_bug() {
        options += &format!(", time = \"{}ms\"", hunt.as_millis().max(1));
    }
    if candidate.standing == Standing::Smoke && candidate.helpers.is_empty() {
        announce_calls(&mut candidate);
    }
    let helpers = String::from_iter(candidate.helpers.iter().map(|one| one.code.as_str()));
    let relation = group(&candidate.binders, &candidate.written(""));
    format!(
        "fn candidate_{position}() -> Vec<metamorphic::Relation> {{\n{helpers}metamorphic::suite! {{ #[mt({options})]\n{relation}}} }}\n"
    )
}

/// The program that tries the candidates, and the lines that each has in it.
pub fn program(
    candidates: &[Candidate],
    kept: &[usize],
    inputs: &Inputs<'_>,
    hunt: Duration,
) -> (String, Vec<Range<usize>>) {
    let api = inputs.api;
    let mut code = "#![allow(warnings)]\nextern crate serde_json;\n".to_owned();
    code += &(imports(api, 0..api.functions.len(), true) + MACROS);
    let names = kept.iter().flat_map(|&at| candidates[at].names()).collect();
    code.extend(
        needed(&inputs.helpers(), names)
            .iter()
            .map(|one| one.code.as_str()),
    );
    let mut line = code.lines().count() + 1;
    let mut places = Vec::new();
    let mut table = String::new();
    for &position in kept {
        let candidate = &candidates[position];
        let source = function(position, candidate.clone(), hunt);
        places.push(line..line + source.lines().count());
        line += source.lines().count();
        code += &source;
        table += &format!(
            "({position}, {}, candidate_{position}),",
            candidate.seeks_a_bug()
        );
    }
    code += &format!(
        "const CANDIDATES: &[(usize, bool, fn() -> Vec<metamorphic::Relation>)] = &[{table}];\nconst SEED: u64 = {SEED};\nconst CASES: u64 = {CASES};\n"
    );
    (code + include_str!("runner.rs.in"), places)
}
