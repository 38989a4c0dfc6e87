//! The source of a program that tries candidates.

use std::collections::BTreeSet;
use std::ops::Range;
use std::time::Duration;

use super::{CASES, SEED};
use crate::suggest::api::Api;
use crate::suggest::candidate::{Candidate, group};
use crate::suggest::values::Values;

/// What a file of relations starts with.
pub fn imports<'a>(code: &str, api: &Api, traits: impl Iterator<Item = &'a String>) -> String {
    let library = if code.contains("generate::") {
        "{generate, prelude::*}"
    } else {
        "prelude::*"
    };
    let mut lines = BTreeSet::from_iter(traits.map(|path| format!("use {path} as _;\n")));
    lines.insert(format!("use metamorphic::{library};\n"));
    let declared = match &api.crate_to_declare {
        Some(name) => format!("extern crate metamorphic;\nextern crate {name};\n\n"),
        None => String::new(),
    };
    declared + &String::from_iter(lines)
}

/// The program that tries the candidates, and the lines that each has in it.
pub fn program(
    candidates: &[Candidate],
    kept: &[usize],
    values: &Values<'_>,
    hunt: Duration,
) -> (String, Vec<Range<usize>>) {
    let sources = Vec::from_iter(kept.iter().map(|&position| {
        let candidate = &candidates[position];
        let options = if candidate.seeks_a_bug() {
            format!("shrink_time = \"100ms\", time = \"{}ms\"", hunt.as_millis().max(1))
        } else {
            "shrink_time = \"0s\"".into()
        };
        let helper = &candidate.helper;
        let lines = group(&candidate.binders, candidate.lines()).join("\n");
        format!("fn candidate_{position}() -> Vec<metamorphic::Relation> {{ {helper} metamorphic::suite! {{ #[mt({options})]\n{lines}\n}} }}\n")
    }));
    let traits = values
        .api
        .functions
        .iter()
        .filter_map(|function| function.import.as_ref());
    let mut code = format!(
        "#![allow(warnings)]\n{}{}",
        imports("generate::", values.api, traits),
        values.helpers(&sources.concat()).0
    );
    let mut line = code.lines().count() + 1;
    let mut places = Vec::new();
    for source in sources {
        places.push(line..line + source.lines().count());
        line += source.lines().count();
        code += &source;
    }
    let table = String::from_iter(
        kept.iter()
            .map(|position| format!("({position}, candidate_{position}),")),
    );
    code += &format!(
        "const CANDIDATES: &[(usize, fn() -> Vec<metamorphic::Relation>)] = &[{table}];\nconst SEED: u64 = {SEED};\nconst CASES: u64 = {CASES};\n"
    );
    (code + include_str!("runner.rs.in"), places)
}
