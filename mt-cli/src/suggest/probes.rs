//! Finds out, by trying, which constructors and methods can make values of the crate's types.

use std::cmp::Reverse;

use super::api::Ty;
use super::binder::{Binder, snake_case, variable};
use super::candidate::Candidate;
use super::claim::{self, Claim, Test};
use super::expr::expr;
use super::inputs::Inputs;
use super::parts::{makers, steps};
use super::recipe::{Maker, Recipe, Step};
use super::trial::{Fate, Trials, Verdict};

const MOST_MAKERS: usize = 6;

/// A candidate that only makes values by the recipe.
pub fn probe(recipe: &Recipe, function: Option<usize>) -> Candidate {
    let binder = Binder::new(&recipe.noun, recipe.values());
    let value = binder.variable();
    let mut claim = Claim::new(Test::Returns);
    claim.steps.push(claim::Step::Discard(expr!(&#value)));
    Candidate {
        helpers: recipe.helpers().into(),
        functions: Vec::from_iter(function),
        ..Candidate::new("probe", &[binder], claim)
    }
}

/// For each list, the parts whose probes pass. A step may warn, as it is never taken alone.
fn working<T>(
    trials: &mut Trials,
    inputs: &Inputs<'_>,
    lists: Vec<Vec<(T, Candidate)>>,
    passing: &[Verdict],
) -> Result<Vec<Vec<T>>, String> {
    let probes = Vec::from_iter(lists.iter().flatten().map(|(_, probe)| probe.clone()));
    let mut fates = trials
        .run("constructors and steps", &probes, inputs)?
        .into_iter();
    let mut works = |(part, _)| fates.next().filter(|fate| fate.is(passing)).map(|_| part);
    let lists = lists.into_iter();
    Ok(lists
        .map(|parts| parts.into_iter().filter_map(&mut works).collect())
        .collect())
}

/// Adds a recipe for each type that can be made from those that have one.
fn add_makers(
    trials: &mut Trials,
    inputs: &mut Inputs<'_>,
    usable: &[usize],
) -> Result<(), String> {
    let api = inputs.api;
    let (mut recipes, mut lists) = (Vec::new(), Vec::new());
    for own in &api.types {
        let Ty::Own(path, _) = &own.ty else { continue };
        if !api.can_be_an_input(own) || inputs.recipe(&own.ty).is_some() {
            continue;
        }
        let recipe = Recipe {
            ty: own.ty.clone(),
            written: own.with_static_lifetimes(),
            noun: variable(&snake_case(path)),
            name: "probed".into(),
            is_clone: own.traits.contains("Clone"),
            makers: Vec::new(),
            steps: Vec::new(),
            failing: Vec::new(),
        };
        let with_probe = |maker: Maker| {
            let makers = vec![maker.clone()];
            let probe = probe(
                &Recipe {
                    makers,
                    ..recipe.clone()
                },
                maker.function,
            );
            (maker, probe)
        };
        lists.push(
            makers(inputs, own, usable)
                .into_iter()
                .map(with_probe)
                .collect(),
        );
        recipes.push(recipe);
    }
    let makers = working(trials, inputs, lists, &[Verdict::Held])?;
    for (mut recipe, makers) in recipes.into_iter().zip(makers) {
        recipe.makers.extend(makers.into_iter().take(MOST_MAKERS));
        recipe.name = recipe.noun.clone();
        while inputs.recipes.iter().any(|known| known.name == recipe.name) {
            recipe.name.insert_str(0, "other_");
        }
        inputs
            .recipes
            .extend((!recipe.makers.is_empty()).then_some(recipe));
    }
    Ok(())
}

/// The step that ran last in the history that failed.
fn last_step(inputs: &Inputs<'_>, recipe: &Recipe, fate: &Fate) -> Option<usize> {
    let history = &fate.results().first()?.failure.as_ref()?.values;
    history.iter().rev().find_map(|(code, _)| {
        recipe.steps.iter().position(|step| {
            let name = &inputs.api.functions[step.function].name;
            code.contains(&format!("{}.{name}(", recipe.noun))
        })
    })
}

/// A stall or an effect leaves no history. The steps are then added one by one, those that take
/// the most first, as they are likely to be the ones that fill a value.
fn keep_steps_that_end(
    trials: &mut Trials,
    inputs: &mut Inputs<'_>,
    position: usize,
) -> Result<(), String> {
    let mut waiting = std::mem::take(&mut inputs.recipes[position].steps);
    waiting.sort_by_key(|step| Reverse(step.binders.len()));
    while !waiting.is_empty() {
        let recipe = &inputs.recipes[position];
        let probes = (1..=waiting.len())
            .map(|count| probe(&recipe.with_steps("more", &waiting[..count]), None));
        let fates = trials.run("histories", &Vec::from_iter(probes), inputs)?;
        let sound = fates
            .iter()
            .take_while(|fate| fate.is(&[Verdict::Held]))
            .count();
        let recipe = &mut inputs.recipes[position];
        recipe.steps.extend(waiting.drain(..sound));
        recipe.failing.extend(waiting.drain(..waiting.len().min(1)));
    }
    Ok(())
}

/// Takes out the steps that fail after others, one of each recipe in a round.
fn drop_failing_steps(trials: &mut Trials, inputs: &mut Inputs<'_>) -> Result<(), String> {
    let mut waiting = Vec::from_iter(0..inputs.recipes.len());
    loop {
        waiting.retain(|&at| !inputs.recipes[at].steps.is_empty());
        if waiting.is_empty() {
            return Ok(());
        }
        let probes = Vec::from_iter(waiting.iter().map(|&at| probe(&inputs.recipes[at], None)));
        let fates = trials.run("histories", &probes, inputs)?;
        let tried = std::mem::take(&mut waiting).into_iter().zip(fates);
        for (position, fate) in tried.filter(|(_, fate)| !fate.is(&[Verdict::Held])) {
            let Some(culprit) = last_step(inputs, &inputs.recipes[position], &fate) else {
                keep_steps_that_end(trials, inputs, position)?;
                continue;
            };
            let recipe = &mut inputs.recipes[position];
            recipe.failing.push(recipe.steps.remove(culprit));
            waiting.push(position);
        }
    }
}

/// `usable` has the positions of the functions that may be run.
pub fn find_recipes(
    trials: &mut Trials,
    inputs: &mut Inputs<'_>,
    usable: &[usize],
) -> Result<(), String> {
    add_makers(trials, inputs, usable)?;
    // The second round has the types that are made from those of the first.
    if !inputs.recipes.is_empty() {
        add_makers(trials, inputs, usable)?;
    }
    let lists = inputs.recipes.iter().enumerate().map(|(position, recipe)| {
        let with_probe = |step: Step| {
            let probe = probe(
                &recipe.with_steps("one", std::slice::from_ref(&step)),
                Some(step.function),
            );
            (step, probe)
        };
        steps(inputs, position, usable)
            .into_iter()
            .map(with_probe)
            .collect()
    });
    let steps = working(
        trials,
        inputs,
        lists.collect(),
        &[Verdict::Held, Verdict::Warned],
    )?;
    for (recipe, steps) in inputs.recipes.iter_mut().zip(steps) {
        recipe.steps = steps;
    }
    drop_failing_steps(trials, inputs)
}
