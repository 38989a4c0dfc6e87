//! Proposes candidates: each law of the tables, on each function and partner that it fits.

mod documented;
mod law;
mod methods;
mod names;
mod pairs;
mod shapes;
mod single;
mod subject;

use std::cmp::Reverse;

use super::api::Ty;
use super::binder::{Binder, snake_case};
use super::candidate::{Candidate, Standing};
use super::claim::{Claim, Test};
use super::inputs::{Breadth, Inputs};
use super::probes::probe;
use super::recipe::Recipe;
use law::{Law, law};
use subject::Subject;

/// How many other functions one law is tried with, besides those that the docs name.
const MOST_PARTNERS: usize = 2;

const SMOKE: Law = law("always_returns", "returns on any input", |f, _| {
    Claim::new(Test::Returns).after([f.step()])
})
.documented(|f, _| f.function.docs.promises_no_panic());

fn candidate(law: &Law, f: &Subject<'_>, g: &Subject<'_>) -> Option<Candidate> {
    let claim = (law.claim)(f, g)?;
    let fill = |text: &str, partner| {
        text.replace("{g}", partner)
            .replace("{x}", &f.binders[0].name)
    };
    let mut candidate = Candidate::new(&fill(law.name, &g.name), &f.all_binders(), claim);
    let owner = match &f.function.owner {
        Some(Ty::Own(path, _)) if f.name == f.function.name => snake_case(path) + "_",
        _ => String::new(),
    };
    candidate.name = format!("{owner}{}_{}", f.name, candidate.law);
    candidate.doc = format!("{} {}.", f.words, fill(law.doc, &g.words));
    candidate.family = Some(fill(law.family, &g.name));
    candidate.quote = (law.quote)(f, g).map(|promise| promise.sentence.into());
    candidate.functions = vec![f.position, g.position];
    candidate.functions.dedup();
    candidate.is_agreement = law.is_agreement && g.position < f.position;
    if candidate.quote.is_some() || (law.is_promised)(f, g) {
        candidate.standing = Standing::Promise;
    } else if (law.is_expected)(f, g) {
        candidate.standing = Standing::Law;
    }
    Some(candidate)
}

/// One function at each breadth of its inputs.
struct Breadths<'a> {
    usual: Subject<'a>,
    moderate: Subject<'a>,
    wide: Subject<'a>,
}

impl<'a> Breadths<'a> {
    fn of(inputs: &'a Inputs<'a>, position: usize) -> Option<Self> {
        Some(Self {
            usual: Subject::of(inputs, position, Breadth::USUAL)?,
            moderate: Subject::of(inputs, position, Breadth::MODERATE)?,
            wide: Subject::of(inputs, position, Breadth::WIDE)?,
        })
    }

    /// The law on the usual inputs, and on others where those may show a bug.
    fn candidates(&self, law: &Law, g: &Subject<'a>) -> Vec<Candidate> {
        let Some(mut usual) = candidate(law, &self.usual, g) else {
            return Vec::new();
        };
        // No sentence means to cover floats that overflow.
        let is_wide =
            law.is_wide && !(usual.quote.is_some() && self.usual.inputs.iter().any(Ty::is_float));
        let mut all = Vec::new();
        all.extend(is_wide.then(|| candidate(law, &self.wide, g)).flatten());
        let is_hunted = !is_wide && usual.seeks_a_bug();
        // Examples are alike, so it says little that a law fails on few of them.
        let has_examples = self.usual.binders != self.moderate.binders;
        if usual.standing == Standing::Law && has_examples && !self.usual.output.is_fallible() {
            usual.standing = Standing::Guess;
        }
        all.push(usual);
        all.extend(
            is_hunted
                .then(|| candidate(law, &self.moderate, g))
                .flatten(),
        );
        all.dedup_by(|a, b| a.binders == b.binders);
        all
    }

    /// Each law with the first of the partners that it fits.
    fn with(&self, laws: &[Law], partners: &[&Subject<'a>], most: usize) -> Vec<Candidate> {
        let mut all = Vec::new();
        for law in laws {
            let mut fitting = 0;
            for g in partners {
                if fitting < most || (law.quote)(&self.usual, g).is_some() {
                    let found = self.candidates(law, g);
                    fitting += usize::from(!found.is_empty());
                    all.extend(found);
                }
            }
        }
        all
    }

    fn alone(&self, laws: &[Law]) -> Vec<Candidate> {
        self.with(laws, &[&self.usual], 1)
    }

    /// Plain calls. They show effects and stalls, so they run before any law.
    fn smoke(&self) -> Vec<Candidate> {
        let calls = [&self.usual, &self.wide].map(|f| candidate(&SMOKE, f, f));
        let mut calls = Vec::from_iter(calls.into_iter().flatten());
        calls.dedup_by(|a, b| a.binders == b.binders);
        calls
            .iter_mut()
            .for_each(|one| one.standing = Standing::Smoke);
        calls
    }

    fn of_a_function(&self, reading: &[&Subject<'a>]) -> Vec<Candidate> {
        let f = &self.usual;
        let mut others = reading.to_vec();
        others.retain(|g| g.position != f.position);
        others.sort_by_cached_key(|g| {
            (
                Reverse(names::likeness(f, g)),
                g.position.abs_diff(f.position),
            )
        });
        let follow_ups = f.follow_ups();
        [
            self.with(pairs::OF_A_PAIR, &others, MOST_PARTNERS),
            self.alone(shapes::OF_A_SHAPE),
            self.alone(single::OF_ONE_INPUT),
            self.alone(single::OF_TWO_INPUTS),
            self.with(
                single::OF_A_FOLLOW_UP,
                &Vec::from_iter(&follow_ups),
                usize::MAX,
            ),
        ]
        .concat()
    }

    fn of_a_method(&self, reading: &[&Subject<'a>]) -> Vec<Candidate> {
        let f = &self.usual;
        let mut observers = reading.to_vec();
        observers.retain(|g| g.inputs[0] == f.inputs[0] && g.function.owner == f.function.owner);
        observers.sort_by_key(|g| !g.is_named("len count size get contains peek"));
        let mut all = self.with(methods::OF_AN_OBSERVED_METHOD, &observers, MOST_PARTNERS);
        all.extend(self.alone(methods::OF_A_METHOD));
        all.extend(f.recipe().and_then(|recipe| in_any_history(f, recipe)));
        all
    }
}

/// For a method that failed as a step after others.
fn in_any_history(f: &Subject<'_>, recipe: &Recipe) -> Option<Candidate> {
    let step = recipe
        .failing
        .iter()
        .find(|step| step.function == f.position)?;
    let recipe = recipe.with_steps(&f.name, std::slice::from_ref(step));
    Some(Candidate {
        name: format!("{}_{}_fits_any_history", recipe.noun, f.name),
        doc: format!("{} leaves a state that the other methods accept.", f.words),
        standing: Standing::Smoke,
        ..probe(&recipe, Some(f.position))
    })
}

/// The laws of a type's traits, which stand under its parser or its first function.
fn of_a_type(inputs: &Inputs<'_>, recipe: &Recipe, usable: &[usize]) -> Vec<Candidate> {
    let functions = &inputs.api.functions;
    let own = usable
        .iter()
        .filter(|&&at| functions[at].owner.as_ref() == Some(&recipe.ty));
    let Some(&position) = own.min_by_key(|&&at| functions[at].name != "from_str") else {
        return Vec::new();
    };
    let value = Binder::new(&recipe.noun, recipe.values());
    let subject = Subject {
        known: inputs,
        position,
        function: &functions[position],
        arguments: vec![value.variable()],
        binders: vec![value],
        inputs: vec![recipe.ty.clone()],
        output: recipe.ty.clone(),
        name: recipe.name.clone(),
        words: format!("`{}`", recipe.ty),
        change: None,
    };
    let all = shapes::OF_A_TYPE
        .iter()
        .filter_map(|law| candidate(law, &subject, &subject));
    all.map(|one| Candidate {
        is_about_a_type: true,
        ..one
    })
    .collect()
}

/// `usable` has the positions of the functions that may be run.
pub fn propose(inputs: &Inputs<'_>, usable: &[usize]) -> Vec<Candidate> {
    let subjects = Vec::from_iter(usable.iter().filter_map(|&at| Breadths::of(inputs, at)));
    let changes = |f: &Subject<'_>| f.function.changes_its_receiver();
    let reading = Vec::from_iter(
        subjects
            .iter()
            .map(|one| &one.usual)
            .filter(|f| !changes(f)),
    );
    let mut all = Vec::from_iter(subjects.iter().flat_map(Breadths::smoke));
    for subject in &subjects {
        all.extend(match changes(&subject.usual) {
            true => subject.of_a_method(&reading),
            false => subject.of_a_function(&reading),
        });
    }
    all.extend(
        inputs
            .recipes
            .iter()
            .flat_map(|recipe| of_a_type(inputs, recipe, usable)),
    );
    all
}
