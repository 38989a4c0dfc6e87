//! The code of one case of a relation: learn the types, fill the inputs, run the statement.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::{Error, Expr, Result, Type};

use crate::lower::{Context, Lower, code, input_hole, input_variable, private};
use crate::model::Relation;
use crate::options::{Options, Replacement};
use crate::roles::{self, bare};
use crate::syntax::Binder;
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

/// What every case starts with, whether it is a relation's or a use's.
pub fn opening(options: &Options, tokens: &TokenStream) -> TokenStream {
    let at = first_span(tokens);
    let tolerance = options.tolerance.as_ref().map(|amount| code!(first_span(amount) => case.set_tolerance(#amount);));
    let runtime =
        words(tokens).iter().any(|word| word == "await").then(|| code!(at => let _runtime = __mt::enter_runtime();));
    code!(at => #runtime #tolerance)
}

pub fn of(
    relation: &Relation,
    options: &Options,
    replacement: Option<&Replacement>,
    around: &Surroundings,
) -> Result<Body> {
    let statement = &relation.statement;
    let declared = relation.binders.iter().flatten().map(|binder| binder.name.clone());
    let mut context = Context {
        inputs: declared.chain(around.values.iter().cloned()).collect(),
        open: relation.binders.is_none(),
        replacement: replacement.cloned(),
        counts_calls: options.get("max_calls").is_some(),
        notes: true,
        in_pack: around.in_pack,
        returning: around.returning.clone(),
        ..Context::default()
    };
    let steps = &statement.steps;
    let all_tokens = {
        let (claim, tolerance, condition) = (&statement.claim, &statement.tolerance, &statement.condition);
        quote!(#(#steps)* #claim #tolerance #condition)
    };
    // A first pass finds the inputs, which the second must know from its start.
    let mut first = Lower::new(Context { surveys: true, ..context.clone() }, &all_tokens);
    first.statement(statement);
    first.used.retain(|name| !around.values.contains(name));
    let free = |name: &Ident| Binder { name: name.clone(), ty: None, strategy: None, tokens: name.to_token_stream() };
    let inputs = if context.open { first.used.iter().map(free).collect() } else { relation.needed(&first.used) };
    if inputs.is_empty() {
        let mut runs_code = false;
        roles::each(statement, |part| {
            runs_code |= matches!(part, Expr::Call(_) | Expr::MethodCall(_) | Expr::Macro(_))
        });
        let may_be_a_typo = !context.open
            && words(&statement.claim)
                .iter()
                .any(|word| word.to_string().starts_with(char::is_lowercase) && word != "true" && word != "false");
        if !runs_code && !may_be_a_typo {
            return Err(Error::new_spanned(
                &statement.tokens,
                "this statement has no input and calls nothing; use a lower-case name for a generated value, as in `f(x) == f(-x)`",
            ));
        }
    }
    let names = Vec::from_iter(inputs.iter().map(|input| input.name.clone()));
    context.inputs = [&names[..], &around.values].concat();
    context.untyped = inputs
        .iter()
        .filter(|input| input.ty.is_none() && input.strategy.as_ref().is_none_or(is_range))
        .map(|input| input.name.clone())
        .collect();
    context.roles = roles::find(statement, &names);
    let mut lower = Lower::new(context, &all_tokens);
    let case = lower.statement(statement);

    let holes = inputs.iter().map(|input| {
        let ty = input
            .ty
            .as_ref()
            .map_or_else(|| quote!(_), |ty| if input.strategy.is_some() { quote!(#ty) } else { owned(ty) });
        let hole = input_hole(&input.name);
        code!(input.name.span() => let #hole = __mt::hole::<#ty>();)
    });
    let inferred = Vec::from_iter(
        inputs.iter().filter(|input| input.ty.is_none() && input.strategy.is_none()).map(|input| &input.name),
    );
    let (calls, hints) = (lower.inference.calls(), lower.inference.hints(|name| inferred.contains(&name)));
    let (demand, fills) = (demand_types(&inferred), fills(&inputs, &lower, around));
    let opening = opening(options, &statement.tokens);
    let inference = code!(statement.span => if false { #hints #demand });
    Ok(Body { code: quote!(#opening #(#holes)* #calls #inference #fills #case), inputs })
}

/// Raises one error, at the first of `names` whose type nothing has settled.
fn demand_types(names: &[&Ident]) -> TokenStream {
    let demands = names.iter().map(|name| {
        let (hole, plain) = (input_hole(name), name.unraw());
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
    names.first().map(|first| code!(first.span() => let so_far = __mt::Settled; #(#demands)*)).unwrap_or_default()
}

fn fills(inputs: &[Binder], statement: &Lower, around: &Surroundings) -> TokenStream {
    let (mut code, mut batch) = (TokenStream::new(), Vec::new());
    for (position, input) in inputs.iter().enumerate() {
        let earlier = inputs[..position].iter().map(|input| input.name.clone());
        let context = Context { inputs: earlier.chain(around.values.iter().cloned()).collect(), ..Context::default() };
        let (hole, at) = (input_hole(&input.name), input.strategy.as_ref().map_or(input.name.span(), first_span));
        let mut lower = Lower::new(context.clone(), &input.strategy);
        input.strategy.iter().for_each(|strategy| drop(lower.value(strategy)));
        let is_dependent = lower.used.iter().any(|name| !around.values.contains(name));
        if is_dependent {
            code.extend(fill(&std::mem::take(&mut batch), statement));
        }
        let source = match &input.strategy {
            Some(strategy) => {
                let (kind, consumer) = if is_dependent { ("Dependent", "draw") } else { ("Fixed", "into_gen") };
                let (kind, consumer) = (private(kind, at), private(consumer, at));
                let build = Lower::new(context, strategy).strategy(strategy, |built| match is_range(strategy) {
                    true => code!(at => __mt::#consumer(__mt::ranged(#hole, #built))),
                    false => code!(at => __mt::#consumer(#built)),
                });
                code!(at => __mt::Source::#kind(&|| { #build }))
            }
            None if around.in_pack => code!(at => __mt::Source::Default((&&&&#hole).generator().optional())),
            None => code!(at => __mt::Source::Default((&&&&#hole).generator().required(#hole))),
        };
        batch.push((input, source));
    }
    code.extend(fill(&batch, statement));
    code
}

/// Fills inputs that do not depend on each other.
fn fill(batch: &[(&Binder, TokenStream)], statement: &Lower) -> TokenStream {
    let (mut cells, mut parts, mut bindings) = (Vec::new(), Vec::new(), Vec::new());
    for (input, source) in batch {
        let (name, at) = (input.name.unraw().to_string(), input.name.span());
        let (hole, variable, cell) =
            (input_hole(&input.name), input_variable(&input.name), private(&format!("cell_{name}"), at));
        cells.push(code!(at => let #cell = #hole.cell();));
        parts.push(code!(at => &__mt::Input { name: #name, slot: &#cell, source: #source, abilities: (&&&&#hole).abilities() }));
        bindings.push(code!(at => let #variable = __mt::filled(&#cell);));
        // The ends of a range leave open which kind of number it is.
        if input.ty.is_none() && input.strategy.as_ref().is_some_and(is_range) {
            bindings.push(statement.inference.hints(|hinted| *hinted == input.name));
            if statement.inference.receivers.contains(&input.name) {
                bindings.push(code!(at => (&&&&&__mt::pair(#hole, __mt::hole::<f64>())).hint(); (&&&&&__mt::pair(#hole, __mt::hole::<i32>())).hint();));
            }
        }
    }
    code!(proc_macro2::Span::call_site() => #(#cells)* case.fill(&[#(#parts),*]); #(#bindings)*)
}

pub fn describe(inputs: &[Binder]) -> String {
    Vec::from_iter(inputs.iter().map(|input| text(&input.tokens))).join(", ")
}
