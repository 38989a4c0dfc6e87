//! Proposes candidates from signatures and names.

mod objects;
mod pairs;
mod single;

use super::api::{Function, Ty};
use super::candidate::Candidate;
use super::recipes::Listed;
use super::values::{Binder, Values, snake_case};

/// A function that can be called, with its inputs.
#[derive(Clone)]
struct Subject<'a> {
    position: usize,
    function: &'a Function,
    binders: Vec<Binder>,
    /// The inputs' types, and the output's. A function that works in place yields its input.
    inputs: Vec<Ty>,
    output: Ty,
}

impl<'a> Subject<'a> {
    fn of(values: &Values<'a>, (position, function): Listed<'a>, is_wide: bool) -> Option<Self> {
        let plain = |ty: &Ty| ty.owned().clone();
        let inputs = Vec::from_iter(function.types().into_iter().map(plain));
        let changed = function
            .types()
            .into_iter()
            .find(|ty| matches!(ty, Ty::Mutable(_)));
        let output = changed
            .filter(|_| function.output.is_unit() && !function.changes_its_receiver())
            .map_or(function.output.clone(), plain);
        Some(Self {
            position,
            function,
            binders: values.binders(function, is_wide).ok()?,
            inputs,
            output,
        })
    }

    fn names(&self) -> Vec<String> {
        self.binders
            .iter()
            .map(|binder| binder.name.clone())
            .collect()
    }

    fn call(&self) -> String {
        self.function.call(&self.names())
    }

    /// The call as a statement, without its `;`.
    fn statement(&self) -> String {
        if self.function.output.is_unit() {
            self.call()
        } else {
            format!("let _ = {}", self.call())
        }
    }

    /// The call with some arguments replaced.
    fn call_with(&self, replaced: &[(usize, &str)]) -> String {
        let mut arguments = self.names();
        for (position, code) in replaced {
            arguments[*position] = code.to_string();
        }
        self.function.call(&arguments)
    }

    fn is_named(&self, words: &str) -> bool {
        words
            .split(' ')
            .any(|word| self.function.name.split('_').any(|part| part == word))
    }

    fn is_described_as(&self, words: &str) -> bool {
        let mut said = self.function.summary.split(|c: char| !c.is_alphabetic());
        said.any(|said| words.split(' ').any(|word| word == said))
    }

    /// A `?` for a function that may refuse.
    fn mark(&self) -> &'static str {
        if self.output.is_fallible() { "?" } else { "" }
    }
}

/// Code for a text without its case and punctuation.
fn letters(text: &str) -> String {
    format!("{text}.to_uppercase().replace(|c: char| !c.is_alphanumeric(), \"\")")
}

struct Proposer<'a, 'b> {
    values: &'b Values<'a>,
    candidates: Vec<Candidate>,
}

impl Proposer<'_, '_> {
    /// `more` are inputs besides the function's own.
    fn add(
        &mut self,
        subject: &Subject<'_>,
        name: &str,
        doc: &str,
        more: &[Binder],
        code: String,
    ) -> &mut Candidate {
        let function = subject.function;
        let owner = match &function.owner {
            Some(Ty::Own(path, _)) => snake_case(path) + "_",
            _ => String::new(),
        };
        let binders = if code.starts_with("use ") {
            Vec::new()
        } else {
            [&subject.binders, more].concat()
        };
        let mut candidate = Candidate::new(
            &format!("{owner}{}_{name}", function.name),
            &format!("`{}` {doc}.", function.name),
            binders,
            code,
        );
        candidate.law = name.into();
        candidate.functions.push(subject.position);
        self.candidates.push(candidate);
        let last = self.candidates.len() - 1;
        &mut self.candidates[last]
    }

    /// The claim that two values of this type are the same, if they can be compared.
    fn same(&self, ty: &Ty, left: &str, right: &str) -> Option<String> {
        let api = self.values.api;
        let (suffix, sign) = match ty {
            _ if ty.is_unit() => return None,
            Ty::Mutable(_) => return None,
            Ty::Own(..) if !api.implements(ty, "PartialEq") && !api.is_iterator(ty) => (
                api.implements(ty, "Display").then_some(".to_string()")?,
                "==",
            ),
            Ty::Result(_) => (".ok()", "=="),
            _ if ty.answer().is_float() => ("", "~="),
            _ => ("", "=="),
        };
        Some(format!("{left}{suffix} {sign} {right}{suffix}"))
    }
}

pub fn propose<'a>(values: &Values<'a>, functions: &[Listed<'a>]) -> Vec<Candidate> {
    let mut proposer = Proposer {
        values,
        candidates: Vec::new(),
    };
    let subjects = |is_wide| {
        Vec::from_iter(
            functions
                .iter()
                .filter_map(|listed| Subject::of(values, *listed, is_wide))
                .filter(|subject| !subject.inputs.is_empty()),
        )
    };
    let (changing, reading): (Vec<_>, Vec<_>) = subjects(false)
        .into_iter()
        .partition(|subject| subject.function.changes_its_receiver());
    let wide = subjects(true);
    for subject in &wide {
        proposer.smoke(subject);
        proposer.inverses(subject, &wide);
    }
    for subject in &reading {
        // Where an inverse fails on extreme inputs, it may still hold on moderate ones.
        let is_narrower = |other: &Subject<'_>| {
            other.position == subject.position && other.binders != subject.binders
        };
        if wide.iter().any(is_narrower) {
            proposer.inverses(subject, &wide);
        }
        proposer.partners(subject, &reading);
        proposer.summaries(subject, &reading);
        proposer.alone(subject);
    }
    for subject in &changing {
        proposer.effects(subject, &reading);
    }
    for recipe in &values.recipes {
        proposer.traits(recipe, functions);
        proposer.panicking_steps(recipe, &changing);
    }
    proposer.candidates
}
