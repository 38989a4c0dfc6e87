//! The code of one case of a relation: learn the types, fill the inputs, run the statement.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::{Error, Expr, Result, Type};

use super::inputs::changeable;
use crate::forms::bare;
use crate::lower::{Context, Lower, code, input_hole};
use crate::model::Relation;
use crate::options::{Options, Replacement};
use crate::roles;
use crate::syntax::{Binder, Statement};
use crate::text::{first_span, text, words};

/// What a relation can refer to besides its own inputs.
#[derive(Clone, Default)]
pub struct Surroundings {
    pub in_pack: bool,
    /// A pack's parameters that are values, which read like inputs.
    pub values: Vec<Ident>,
    /// A pack's parameters that are functions with a result.
    pub returning: Vec<Ident>,
}

pub struct Body {
    pub code: TokenStream,
    pub inputs: Vec<Binder>,
}

/// The type that is generated for an input declared as `ty`.
pub fn owned(ty: &Type) -> TokenStream {
    let at = first_span(ty);
    match ty {
        Type::Group(inner) => owned(&inner.elem),
        Type::Reference(reference) => match &*reference.elem {
            Type::Slice(syn::TypeSlice { elem, .. }) => code!(at => ::std::vec::Vec<#elem>),
            Type::Path(path) if path.path.is_ident("str") => code!(at => ::std::string::String),
            other => other.to_token_stream(),
        },
        other => other.to_token_stream(),
    }
}

pub fn is_range(strategy: &Expr) -> bool {
    matches!(bare(strategy), Expr::Range(_))
}

/// `built`, the code of `strategy`, with a range's type tied to `hole`.
pub fn typed_strategy(strategy: &Expr, hole: &impl ToTokens, built: TokenStream) -> TokenStream {
    let at = first_span(strategy);
    let is_character = |end: &Option<Box<Expr>>| {
        matches!(
            end.as_deref(),
            Some(Expr::Lit(syn::ExprLit {
                lit: syn::Lit::Char(_),
                ..
            }))
        )
    };
    match bare(strategy) {
        Expr::Range(range) if is_character(&range.start) || is_character(&range.end) => {
            code!(at => __mt::characters(#built))
        }
        Expr::Range(_) => code!(at => __mt::ranged(#hole, #built)),
        _ => built,
    }
}

pub fn as_generator(strategy: &Expr, hole: &impl ToTokens, built: TokenStream) -> TokenStream {
    let typed = typed_strategy(strategy, hole, built);
    code!(first_span(strategy) => __mt::into_gen(#typed))
}

/// Hands over the values of the running example. `hole_of` gives `None` for an input that this
/// relation does not use.
pub fn examples(
    options: &Options,
    hole_of: &dyn Fn(&Ident) -> Result<Option<TokenStream>>,
) -> Result<TokenStream> {
    let mut code = TokenStream::new();
    for (number, example) in (0u64..).zip(&options.examples) {
        for (name, value) in example {
            let Some(hole) = hole_of(name)? else { continue };
            let label = name.unraw().to_string();
            let is_borrowed = matches!(
                value,
                Expr::Array(_)
                    | Expr::Lit(syn::ExprLit {
                        lit: syn::Lit::Str(_),
                        ..
                    })
            );
            let at = first_span(value);
            let value = if is_borrowed {
                code!(at => ::core::convert::Into::into(#value))
            } else {
                quote!(#value)
            };
            code.extend(code!(at => if case.inputs.example() == __mt::Some(#number) { __mt::example(case, #label, #hole, #value); }));
        }
    }
    Ok(code)
}

/// What every case starts with, whether it is a relation's or a use's.
pub fn opening(options: &Options, tokens: &TokenStream) -> TokenStream {
    let at = first_span(tokens);
    let tolerance = options
        .tolerance
        .as_ref()
        .map(|amount| code!(first_span(amount) => __mt::set_tolerance(case, #amount);));
    let runtime = words(tokens)
        .iter()
        .any(|word| word == "await")
        .then(|| code!(at => let _runtime = __mt::enter_runtime();));
    let generators = options.generators.iter().rev().map(|(ty, strategy)| {
        let hole = code!(first_span(ty) => __mt::hole::<#ty>());
        let generator = as_generator(strategy, &hole, quote!(#strategy));
        code!(first_span(strategy) => __mt::generate_with(case, #hole, &|| #generator);)
    });
    code!(at => #runtime #tolerance #(#generators)*)
}

/// Whether a claim may hold between two answers whose texts differ.
fn is_lenient(claim: &Expr) -> bool {
    match bare(claim) {
        Expr::Binary(pair) => crate::forms::is_approximate(pair),
        other => crate::forms::is_call(other),
    }
}

pub fn of(
    relation: &Relation,
    options: &Options,
    replacement: Option<&Replacement>,
    around: &Surroundings,
) -> Result<Body> {
    let statement = &relation.statement;
    let typed = options.typed();
    let declared = relation.binders.iter().flatten().flat_map(Binder::names);
    let mut context = Context {
        inputs: declared.chain(around.values.iter().cloned()).collect(),
        open: relation.binders.is_none(),
        replacement: replacement.cloned(),
        counts_calls: typed.is_costly(),
        retries: typed.retry.is_some(),
        compares_noise: typed.pass_rate.is_some()
            && statement.claim.as_ref().is_some_and(is_lenient),
        notes: true,
        in_pack: around.in_pack,
        returning: around.returning.clone(),
        ..Context::default()
    };
    let Statement {
        steps,
        claim,
        condition,
        ..
    } = statement;
    let all_tokens = quote!(#(#steps)* #claim #condition);
    // A first pass finds the inputs, which the second must know from its start.
    let mut first = Lower::new(context.clone(), &all_tokens);
    first.statement(statement);
    let mut survey = first.found;
    survey.inputs.retain(|name| !around.values.contains(name));
    let inputs = if context.open {
        survey.inputs.iter().map(Binder::free).collect()
    } else {
        relation.needed(&survey.inputs)
    };
    if inputs.is_empty() {
        check_for_something_to_run(statement, context.open)?;
    }
    let names = Vec::from_iter(inputs.iter().flat_map(Binder::names));
    context.inputs = [&names[..], &around.values].concat();
    context.untyped = untyped(&inputs);
    context.roles = roles::find(statement, &names);
    let has_follow_up = context
        .roles
        .values()
        .any(|role| role.is_transformation || role.twin.is_some());
    let watched = context
        .roles
        .values()
        .filter_map(|role| role.watched.clone())
        .min();
    let first_function = watched.map_or("the statement".into(), |(_, function)| function);
    let variables = TokenStream::from_iter(
        survey
            .changed_inputs
            .iter()
            .map(|name| changeable(name, &inputs)),
    );
    context.survey = Some(survey);
    let mut lower = Lower::new(context, &all_tokens);
    let case = lower.statement(statement);

    let inference = settle_types(&inputs, &lower, statement.span);
    let fills = super::inputs::fills(&inputs, &lower, around, !options.generators.is_empty());
    if let (true, Some((name, _))) = (around.in_pack, options.examples.iter().flatten().next()) {
        return Err(Error::new(
            name.span(),
            "an `example` goes on the `use` of a pack, and not inside it",
        ));
    }
    let examples = examples(options, &|name| {
        let is_named = |input: &Binder| input.name == *name;
        if inputs.iter().any(is_named) {
            return Ok(Some(input_hole(name).into_token_stream()));
        }
        if relation.binders.iter().flatten().any(is_named) {
            return Ok(None);
        }
        let known = Vec::from_iter(inputs.iter().map(Binder::label));
        Err(Error::new(
            name.span(),
            format!(
                "`{name}` is no input; {}",
                crate::options::suggest(&name.to_string(), &known)
            ),
        ))
    })?;
    let opening = opening(options, &statement.tokens);
    // With no follow-up to show, a preview has no reason to run any of the user's code.
    let stop = (typed.is_costly() && !has_follow_up)
        .then(|| code!(statement.span => __mt::service::stop_if_previewing(#first_function);));
    Ok(Body {
        code: quote!(#opening #inference #examples #fills #variables #stop #case),
        inputs,
    })
}

/// The inputs whose types are still to be learnt.
pub fn untyped(inputs: &[Binder]) -> Vec<Ident> {
    let is_untyped = |input: &&Binder| {
        input.ty.is_none()
            && input.pattern.is_none()
            && input.strategy.as_ref().is_none_or(is_range)
    };
    inputs
        .iter()
        .filter(is_untyped)
        .map(|input| input.name.clone())
        .collect()
}

/// Declares a hole for each input's type, and the dead code that settles those not written.
pub fn settle_types(inputs: &[Binder], lower: &Lower, at: Span) -> TokenStream {
    let holes = inputs.iter().map(|input| {
        let ty = match &input.ty {
            Some(ty) if input.strategy.is_none() => owned(ty),
            Some(ty) => quote!(#ty),
            None => quote!(_),
        };
        let hole = input_hole(&input.name);
        code!(input.name.span() => let #hole = __mt::hole::<#ty>();)
    });
    let inferred = inputs
        .iter()
        .filter(|input| input.ty.is_none() && input.strategy.is_none());
    let inferred = Vec::from_iter(inferred.map(|input| &input.name));
    let calls = lower.inference.calls();
    let hints = lower.inference.hints(|name| inferred.contains(&name));
    let demand = demand_types(&inferred);
    code!(at => #(#holes)* #calls if false { #hints #demand })
}

fn check_for_something_to_run(statement: &Statement, is_open: bool) -> Result<()> {
    let mut runs_code = false;
    roles::each(statement, |part| {
        runs_code |= matches!(part, Expr::Call(_) | Expr::MethodCall(_) | Expr::Macro(_))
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

/// Raises one error, at the first of `names` whose type nothing has settled.
fn demand_types(names: &[&Ident]) -> TokenStream {
    let demands = names.iter().map(|name| {
        let hole = input_hole(name);
let plain = name.unraw();
        let message = format!("cannot infer the type of the input `{plain}`");
        let note = format!("declare it: `for {plain}: Type {{{{ … }}}}`; to pass a function as a value, write `self::{plain}`");
        code!(name.span() => {
            #[diagnostic::on_unimplemented(message = #message, label = "no function signature settles its type", note = #note)]
            trait KnownType {}
            #[diagnostic::do_not_recommend]
            impl KnownType for __mt::Settled {}
            let _: &dyn KnownType = &so_far.report((&&#hole).inferred());
        }
        let so_far = so_far.and((&&#hole).inferred());
        )
    });
    names
        .first()
        .map(|first| code!(first.span() => let so_far = __mt::Settled; #(#demands)*))
        .unwrap_or_default()
}

pub fn describe(inputs: &[Binder]) -> String {
    Vec::from_iter(inputs.iter().map(|input| text(&input.tokens))).join(", ")
}
