//! The code of one case of a relation: learn the types, fill the inputs, run the statement.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use syn::{Error, Result, Type, TypeFnPtr};

use super::options::{examples, opening};
use super::{inputs, known, types};
use crate::emit;
use crate::model::Relation;
use crate::options::{Options, Replacement, suggest};
use crate::passes::{self, Plan};
use crate::resolve::{self, Scope};
use crate::syntax::{Binder, Statement};
use crate::text::{text, words};
use crate::tokens::{code, input_hole};
use crate::tree::{Kind, Origin, Setting, Shape, Tree};

/// What a relation can refer to besides its own inputs.
#[derive(Clone, Default)]
pub struct Surroundings {
    pub in_pack: bool,
    /// A pack's parameters that are values, which read like inputs.
    pub values: Vec<(Ident, Type)>,
    pub functions: Vec<(Ident, TypeFnPtr)>,
}

impl Surroundings {
    pub fn scope(&self, origin: Origin, replacement: Option<&Replacement>) -> Scope {
        Scope {
            names: self
                .values
                .iter()
                .map(|(name, _)| (name.clone(), origin))
                .collect(),
            is_open: false,
            replacement: replacement.cloned(),
        }
    }
}

pub struct Body {
    pub code: TokenStream,
    pub inputs: Vec<Binder>,
    pub plan: Plan,
}

/// A statement's tree, and the binders that it needs.
pub fn resolved(relation: &Relation, scope: Scope, setting: Setting) -> (Tree, Vec<Binder>) {
    let declared = Vec::from_iter(relation.binders.iter().flatten().flat_map(Binder::names));
    let is_open = relation.binders.is_none();
    let scope = Scope { is_open, ..scope }.with(&declared, Origin::Input);
    let tree = resolve::statement(&relation.statement, &scope, setting);
    let used = tree.used(Origin::Input);
    let inputs = if is_open {
        used.iter().map(Binder::free).collect()
    } else {
        relation.needed(&used)
    };
    (tree, inputs)
}

pub fn of(
    relation: &Relation,
    options: &Options,
    replacement: Option<&Replacement>,
    around: &Surroundings,
) -> Result<Body> {
    let statement = &relation.statement;
    let (tree, inputs) = resolved(
        relation,
        around.scope(Origin::Given, replacement),
        Setting::Relation,
    );
    if inputs.is_empty() {
        check_for_something_to_run(statement, &tree, relation.binders.is_none())?;
    }
    if let (true, Some((name, _))) = (around.in_pack, options.examples.iter().flatten().next()) {
        return Err(Error::new(
            name.span(),
            "an `example` goes on the `use` of a pack, and not inside it",
        ));
    }
    let mut settings = types::settings(&inputs);
    settings.options = options.typed();
    settings.in_pack = around.in_pack;
    settings.types.extend(around.values.iter().cloned());
    settings.signatures.clone_from(&around.functions);
    let plan = passes::run(tree, settings);

    let opening = opening(options, &statement.tokens);
    let inference = types::settle(&inputs, &plan, statement.span);
    let examples = examples(options, &|name| hole_for_example(name, relation, &inputs))?;
    let fills = inputs::fills(&inputs, &plan, around, !options.generators.is_empty());
    let names = |binders: &[Binder]| Vec::from_iter(binders.iter().flat_map(Binder::names));
    let declared = names(relation.binders.as_ref().unwrap_or(&inputs));
    let scope = around.scope(Origin::Outer, None);
    let known = known::in_relation(options, &scope, &declared, &names(&inputs))?;
    let variables = [Origin::Given, Origin::Input].map(|origin| emit::declarations(&plan, origin));
    let stop = stop_of_a_preview(&plan);
    let case = emit::statement(&plan);
    let code = quote!(#opening #inference #examples #fills #known #(#variables)* #stop #case);
    Ok(Body { code, inputs, plan })
}

/// `None` for an input that this relation does not use.
fn hole_for_example(
    name: &Ident,
    relation: &Relation,
    inputs: &[Binder],
) -> Result<Option<TokenStream>> {
    let is_named = |input: &Binder| input.name == *name;
    if inputs.iter().any(is_named) {
        return Ok(Some(input_hole(name).into_token_stream()));
    }
    if relation.binders.iter().flatten().any(is_named) {
        return Ok(None);
    }
    let known = Vec::from_iter(inputs.iter().map(Binder::label));
    let message = format!(
        "`{name}` is no input; {}",
        suggest(&name.to_string(), &known)
    );
    Err(Error::new(name.span(), message))
}

/// With no follow-up to show, a preview has no reason to run any of the user's code.
fn stop_of_a_preview(
    Plan {
        tree,
        settings,
        observation,
        ..
    }: &Plan,
) -> Option<TokenStream> {
    let has_follow_up = !observation.transformations.is_empty() || !observation.twins.is_empty();
    let first = observation.runs.iter().min_by_key(|(_, run)| run.function);
    let function = first
        .and_then(|(id, _)| tree.function(*id))
        .unwrap_or("the statement".into());
    (settings.options.is_costly() && !has_follow_up)
        .then(|| code!(tree[0].span => __mt::service::stop_if_previewing(#function);))
}

fn check_for_something_to_run(statement: &Statement, tree: &Tree, is_open: bool) -> Result<()> {
    let runs_code = tree.ids().any(|id| {
        matches!(
            tree[id].kind,
            Kind::Call(_)
                | Kind::Macro { .. }
                | Kind::Composite(Shape::Some | Shape::Other | Shape::Vec, _)
        )
    });
    let is_name = |word: &Ident| {
        word.to_string().starts_with(char::is_lowercase) && word != "true" && word != "false"
    };
    let may_be_a_typo = !is_open && words(&statement.claim).iter().any(is_name);
    if runs_code || may_be_a_typo {
        return Ok(());
    }
    Err(Error::new_spanned(
        &statement.tokens,
        "this statement has no input and calls nothing; use a lower-case name for a generated value, as in `f(x) == f(-x)`",
    ))
}

pub fn describe(inputs: &[Binder]) -> String {
    Vec::from_iter(inputs.iter().map(|input| text(&input.tokens))).join(", ")
}
