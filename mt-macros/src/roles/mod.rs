//! Works out which calls of a statement are the source run, the follow-up runs and the outputs.

mod finder;

use std::collections::HashMap;

use proc_macro2::Ident;
use syn::{Expr, Stmt};

use crate::forms::{
    any_in_step, bare, core_of, each_in, each_in_step, is_assignment, is_call, is_constructor,
    undressed,
};
use crate::options::Replacement;
use crate::syntax::Statement;
use crate::text::text;
use finder::Finder;

/// The runtime keeps one bit for each watched function.
const MAX_WATCHED: usize = 32;

#[derive(Clone, Default)]
pub struct Role {
    /// `Some(true)` for the source run's output, `Some(false)` for a follow-up's.
    pub is_source: Option<bool>,
    /// The number and name of its function, if its outputs must vary.
    pub watched: Option<(u32, String)>,
    /// Whether that function runs only once in the statement.
    pub is_alone: bool,
    /// The arguments that differ from the source run's, by position. A receiver is first.
    pub changed: HashMap<usize, Change>,
    /// The run that this one follows up, so that an error here breaks the claim if that answers.
    pub source: Option<Expr>,
    /// Whether its result is compared with what went into it, so that any error breaks the claim.
    pub is_round_trip: bool,
    /// For a follow-up the source run, and for the source the first follow-up.
    pub twin: Option<Expr>,
    /// Whether it only helps to make a follow-up's input.
    pub is_transformation: bool,
}

#[derive(Clone)]
pub struct Change {
    /// The source run's argument.
    pub original: Expr,
    /// Whether several calls make the new one, which may undo each other on purpose.
    pub is_chain: bool,
}

/// Roles by the text of the call.
pub type Roles = HashMap<String, Role>;

pub fn is_target(path: &str, replacement: &Replacement) -> bool {
    let plain = |path: &str| {
        path.trim_start_matches("self::")
            .split("::<")
            .next()
            .unwrap_or_default()
            .to_owned()
    };
    plain(path) == plain(&text(&replacement.target))
}

/// Visits every expression of the steps and the claim, outer ones first.
pub fn each(statement: &Statement, mut visit: impl FnMut(&Expr)) {
    statement
        .steps
        .iter()
        .for_each(|step| each_in_step(step, &mut visit));
    statement
        .claim
        .iter()
        .for_each(|claim| each_in(claim, &mut visit));
}

fn add_path(paths: &mut Vec<(String, bool)>, expression: &Expr) {
    match expression {
        Expr::Call(call) => paths.push((text(&call.func), true)),
        Expr::Path(path) => paths.push((text(path), false)),
        _ => {}
    }
}

/// The paths in a statement, and whether each is called.
pub fn paths(statement: &Statement) -> Vec<(String, bool)> {
    let mut paths = Vec::new();
    each(statement, |expression| add_path(&mut paths, expression));
    paths
}

pub fn paths_in(expression: &Expr) -> Vec<(String, bool)> {
    let mut paths = Vec::new();
    each_in(expression, |expression| add_path(&mut paths, expression));
    paths
}

struct Call {
    whole: Expr,
    text: String,
    function: String,
    arguments: Vec<Expr>,
}

fn as_call(expression: &Expr) -> Option<Call> {
    let (function, arguments) = match expression {
        Expr::Call(call) if !is_constructor(&call.func) => {
            (text(&call.func), call.args.iter().cloned().collect())
        }
        Expr::MethodCall(call) if call.method != "clone" => (
            format!(".{}", call.method),
            [&*call.receiver]
                .into_iter()
                .chain(&call.args)
                .cloned()
                .collect(),
        ),
        _ => return None,
    };
    Some(Call {
        whole: expression.clone(),
        text: text(expression),
        function,
        arguments,
    })
}

/// Whether a step may change a variable, so that a name no longer stands for one value.
fn changes_variables(step: &Stmt) -> bool {
    let is_label = |call: &Expr| {
        ["classify", "cover", "note"].iter().any(|name| {
            text(call)
                .split('(')
                .next()
                .is_some_and(|path| path.ends_with(name))
        })
    };
    matches!(step, Stmt::Expr(call, _) if !is_label(call) && (is_call(call) || !crate::forms::is_claim(call)))
        || any_in_step(step, |part| match part {
            Expr::Reference(reference) => reference.mutability.is_some(),
            Expr::Binary(pair) => is_assignment(&pair.op),
            other => matches!(other, Expr::Assign(_)),
        })
}

pub fn find(statement: &Statement, inputs: &[Ident]) -> Roles {
    let finder = Finder::new(statement, inputs);
    let mut calls = Vec::new();
    each(statement, |expression| calls.extend(as_call(expression)));
    let runs_of =
        |function: &str| Vec::from_iter(calls.iter().filter(|call| call.function == function));
    let mut functions = finder.functions();
    // A function that runs twice is the one under test, and the others only help.
    if functions.iter().any(|function| runs_of(function).len() > 1) {
        functions.retain(|function| runs_of(function).len() > 1);
    }
    let mut roles = Roles::new();
    let mut are_changes_visible = !statement.steps.iter().any(changes_variables);
    for (number, function) in functions.iter().enumerate().take(MAX_WATCHED) {
        let runs = runs_of(function);
        let source = finder.source_among(&runs);
        for run in &runs {
            let role = roles.entry(run.text.clone()).or_default();
            role.watched = Some((number as u32, function.trim_start_matches('.').into()));
            role.is_alone = runs.len() == 1;
            role.is_source =
                Some(run.text == source.unwrap_or(runs[0]).text && (number == 0 || runs.len() > 1));
            are_changes_visible &=
                source.is_none_or(|source| find_changes(&finder, run, source, role));
        }
    }
    for function in &functions {
        find_twins(&finder, &runs_of(function), statement, &mut roles);
    }
    if !are_changes_visible {
        roles.values_mut().for_each(|role| role.changed.clear());
    }
    if statement.tokens.to_string().contains('?') {
        for call in &calls {
            let role = roles.entry(call.text.clone()).or_default();
            role.source = finder
                .followed_by(call, &runs_of(&call.function))
                .map(|source| source.whole.clone());
            role.is_round_trip = finder.is_round_trip(call);
        }
    }
    roles
}

/// Pairs the source run with its follow-ups, and marks the calls that only they need.
fn find_twins(finder: &Finder<'_>, runs: &[&Call], statement: &Statement, roles: &mut Roles) {
    let behind = |run: &Call| finder.calls_behind(&run.whole);
    let Some(source) = runs.iter().min_by_key(|run| behind(run).len()) else {
        return;
    };
    let is_plain = finder
        .source_among(runs)
        .is_some_and(|plain| plain.text == source.text);
    let mut needed_by_all = Vec::from_iter(behind(source).into_iter().map(|call| call.function));
    each(statement, |expression| {
        if matches!(expression, Expr::Try(_) | Expr::Await(_)) {
            needed_by_all.extend(as_call(core_of(expression)).map(|call| call.function));
        }
    });
    for run in runs.iter().filter(|run| run.text != source.text) {
        for helper in behind(run)
            .into_iter()
            .filter(|call| !needed_by_all.contains(&call.function))
        {
            roles.entry(helper.text).or_default().is_transformation = true;
        }
        if is_plain {
            roles.entry(run.text.clone()).or_default().twin = Some(source.whole.clone());
            roles
                .entry(source.text.clone())
                .or_default()
                .twin
                .get_or_insert_with(|| run.whole.clone());
        }
    }
}

/// The function of each call, and whether its result is compared with what went in.
pub fn round_trips(statement: &Statement, inputs: &[Ident]) -> Vec<(String, bool)> {
    let finder = Finder::new(statement, inputs);
    let mut calls = Vec::new();
    each(statement, |expression| calls.extend(as_call(expression)));
    let with_role = |call: &Call| (call.function.clone(), finder.is_round_trip(call));
    calls.iter().map(with_role).collect()
}

/// Notes how `run` differs from `source`. False if a difference cannot be watched, or need not
/// be one.
fn find_changes(finder: &Finder<'_>, run: &Call, source: &Call, role: &mut Role) -> bool {
    let mut is_visible = true;
    for (position, (own, original)) in run.arguments.iter().zip(&source.arguments).enumerate() {
        if text(undressed(own)) == text(undressed(original)) {
            continue;
        }
        let is_hidden_receiver = position == 0
            && run.function.starts_with('.')
            && !matches!(bare(own), Expr::Call(_))
            && !finder.is_input(own);
        let makers = finder.calls_behind(own);
        // Idempotence and round trips feed the function's output back, which may equal its input.
        let is_own_output = makers.iter().any(|maker| maker.function == run.function);
        is_visible &= finder.is_input(original) && !is_hidden_receiver && !is_own_output;
        role.changed.insert(
            position,
            Change {
                original: undressed(original).clone(),
                is_chain: makers.len() > 1,
            },
        );
    }
    is_visible
}
