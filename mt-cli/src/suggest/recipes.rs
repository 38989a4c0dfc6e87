//! Finds out, by trying, which constructors and methods can make values of the crate's types.

use std::cmp::Reverse;

use super::api::{Function, Ty};
use super::candidate::Candidate;
use super::trial::{Bench, Tried, Verdict};
use super::values::{Binder, Part, Recipe, Values, snake_case, states, variable};

const MOST_MAKERS: usize = 6;

/// A function with its position in the API.
pub type Listed<'a> = (usize, &'a Function);

fn maker<'a>(values: &Values<'a>, (position, function): Listed<'a>) -> Option<Part> {
    let argument = |(index, binder): (usize, &Binder)| function.argument(index, &binder.drawn());
    let binders = values.binders(function, true).ok()?;
    let call = function.call(&Vec::from_iter(binders.iter().enumerate().map(argument)));
    let code = match function.output {
        Ty::Result(_) => format!("accepted(|| {call}.ok())"),
        Ty::Option(_) => format!("accepted(|| {call})"),
        _ => call,
    };
    Some(Part {
        code,
        function: Some(position),
    })
}

fn step<'a>(
    values: &Values<'a>,
    recipe: &Recipe,
    (position, function): Listed<'a>,
) -> Option<Part> {
    let mut binders = values.binders(function, false).ok()?;
    for binder in &mut binders[1..] {
        if !recipe.is_clone && binder.source.contains(&recipe.values()) {
            return None;
        }
        binder.source = binder.source.replace(
            &format!(" {}", recipe.values()),
            &format!(" new_{}", recipe.values()),
        );
    }
    let call = function.call(&Vec::from_iter(binders.iter().map(|binder| &binder.name)));
    let call = format!("{call};");
    let code = match &binders[1..] {
        [] => call,
        binders => format!(
            "for {} {{ {call} }}",
            Vec::from_iter(binders.iter().map(Binder::code)).join(", ")
        ),
    };
    Some(Part {
        code,
        function: Some(position),
    })
}

fn probe(strategy: &str) -> Candidate {
    let binder = Binder {
        name: "value".into(),
        source: format!(" in {strategy}"),
    };
    Candidate::new("probe", "", vec![binder], "{ let _ = &value; true }".into())
}

fn held(results: &[Tried]) -> bool {
    matches!(results, [only] if only.verdict == Verdict::Held)
}

/// The parts whose probes hold, for each recipe.
fn working(
    bench: &Bench,
    values: &Values<'_>,
    tried: Vec<Vec<(Part, Candidate)>>,
) -> Result<Vec<Vec<Part>>, String> {
    let probes = Vec::from_iter(tried.iter().flatten().map(|(_, probe)| probe.clone()));
    let mut verdicts = bench
        .try_all("constructors and steps", &probes, values)?
        .into_iter();
    let mut holds = || verdicts.next().is_some_and(|results| held(&results));
    Ok(tried
        .into_iter()
        .map(|parts| {
            parts
                .into_iter()
                .filter(|_| holds())
                .map(|(part, _)| part)
                .collect()
        })
        .collect())
}

/// Adds a recipe for each type that can be made from those that have one.
fn add_makers<'a>(
    bench: &Bench,
    values: &mut Values<'a>,
    functions: &[Listed<'a>],
) -> Result<(), String> {
    let api = values.api;
    let types = Vec::from_iter(api.types.iter().filter(|own| {
        !own.borrows
            && own.traits.contains("Debug")
            && !own.traits.contains("Error")
            && values.recipe(&own.ty).is_none()
    }));
    let mut tried = Vec::new();
    for own in &types {
        let mut makers = Vec::from_iter(functions.iter().filter(|(_, function)| {
            *function.output.answer() == own.ty
                && !function.changes_its_receiver()
                && function.view.is_none()
        }));
        makers.sort_by_key(|(_, function)| (function.name != "from_str", function.is_standard));
        let mut parts = Vec::from_iter(
            makers
                .into_iter()
                .filter_map(|listed| maker(values, *listed))
                .take(2 * MOST_MAKERS),
        );
        if !own.constants.is_empty() && own.traits.contains("Clone") {
            parts.insert(
                0,
                Part {
                    code: format!("draw(generate::one_of([{}]))", own.constants.join(", ")),
                    function: None,
                },
            );
        }
        let with_probe = |part: Part| {
            let mut probe = probe(&states("made", "make()", &[]));
            probe.helper = format!("fn make() -> {} {{ {} }}", own.ty, part.code);
            (part, probe)
        };
        tried.push(parts.into_iter().map(with_probe).collect());
    }
    for (own, mut makers) in types.into_iter().zip(working(bench, values, tried)?) {
        makers.truncate(MOST_MAKERS);
        if let (Ty::Own(path, _), false) = (&own.ty, makers.is_empty()) {
            let mut noun = variable(&snake_case(path));
            while values.recipes.iter().any(|known| known.noun == noun) {
                noun.insert_str(0, "other_");
            }
            values.recipes.push(Recipe {
                ty: own.ty.clone(),
                noun,
                is_clone: own.traits.contains("Clone"),
                makers,
                steps: Vec::new(),
                panicking: Vec::new(),
            });
        }
    }
    Ok(())
}

/// The step that ran last, by the history in a report.
fn last_step(values: &Values<'_>, recipe: &Recipe, report: &str) -> Option<usize> {
    let seen = |(position, step): (usize, &Part)| {
        let name = &values.api.functions[step.function?].name;
        Some((report.rfind(&format!("{}.{name}(", recipe.noun))?, position))
    };
    let last = recipe.steps.iter().enumerate().filter_map(seen).max();
    last.map(|(_, position)| position)
}

/// A crash or a hang leaves no report. The steps are then added one by one, those that take the
/// most first, as they are likely to be the ones that fill a value.
fn keep_steps_that_end(
    bench: &Bench,
    values: &mut Values<'_>,
    position: usize,
) -> Result<(), String> {
    let mut waiting = std::mem::take(&mut values.recipes[position].steps);
    let inputs = |step: &Part| {
        step.function
            .map(|at| values.api.functions[at].parameters.len())
    };
    waiting.sort_by_key(|step| Reverse(inputs(step)));
    while !waiting.is_empty() {
        let recipe = &values.recipes[position];
        let probes = (1..=waiting.len()).map(|count| probe(&recipe.states_with(&waiting[..count])));
        let results = bench.try_all("histories", &Vec::from_iter(probes), values)?;
        let sound = results.iter().take_while(|results| held(results)).count();
        let recipe = &mut values.recipes[position];
        recipe.steps.extend(waiting.drain(..sound));
        recipe
            .panicking
            .extend(waiting.drain(..waiting.len().min(1)));
    }
    Ok(())
}

/// Takes out the steps that panic after others, one in each round.
fn drop_panicking_steps(bench: &Bench, values: &mut Values<'_>) -> Result<(), String> {
    loop {
        let probes = Vec::from_iter(values.recipes.iter().map(|recipe| probe(&recipe.values())));
        let mut has_changed = false;
        for (position, results) in bench
            .try_all("histories", &probes, values)?
            .iter()
            .enumerate()
        {
            let recipe = &values.recipes[position];
            if recipe.steps.is_empty() || held(results) {
                continue;
            }
            let report = results.first().map_or("", |result| &result.report);
            let Some(culprit) = last_step(values, recipe, report) else {
                keep_steps_that_end(bench, values, position)?;
                continue;
            };
            let recipe = &mut values.recipes[position];
            recipe.panicking.push(recipe.steps.remove(culprit));
            has_changed = true;
        }
        if !has_changed {
            return Ok(());
        }
    }
}

pub fn find<'a>(
    bench: &Bench,
    values: &mut Values<'a>,
    functions: &[Listed<'a>],
) -> Result<(), String> {
    // The second round has the types that are made from those of the first.
    add_makers(bench, values, functions)?;
    add_makers(bench, values, functions)?;
    let mut tried = Vec::new();
    for (position, recipe) in values.recipes.iter().enumerate() {
        let is_later = |ty: &&Ty| {
            values.recipes[position + 1..]
                .iter()
                .any(|later| later.ty == **ty)
        };
        let changes_it = |(_, function): &&Listed<'_>| {
            function.changes_its_receiver()
                && function.owner.as_ref() == Some(&recipe.ty)
                && !function.types().iter().any(is_later)
        };
        let with_probe = |part: Part| {
            let probe = probe(&recipe.states_with(std::slice::from_ref(&part)));
            (part, probe)
        };
        tried.push(
            functions
                .iter()
                .filter(changes_it)
                .filter_map(|listed| step(values, recipe, *listed))
                .map(with_probe)
                .collect(),
        );
    }
    let steps = working(bench, values, tried)?;
    for (recipe, steps) in values.recipes.iter_mut().zip(steps) {
        recipe.steps = steps;
    }
    if values.recipes.iter().any(|recipe| !recipe.steps.is_empty()) {
        drop_panicking_steps(bench, values)?;
    }
    Ok(())
}
