//! The code of a `use`: adapt each argument to the pack's signature, and run one of its relations.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use syn::{Error, Expr, Pat, Result};

use super::body::{Surroundings, as_generator, examples, opening, owned};
use crate::forms::bare;
use crate::lower::{Context, Lower, code, has_open_type, input_hole, private};
use crate::manifest::{Fitting, Parameter};
use crate::model::Applied;
use crate::options::{Options, Replacement};
use crate::text::first_span;

/// The hole for one of the types that the pack lists.
fn listed(position: usize, at: proc_macro2::Span) -> TokenStream {
    let index = syn::Index::from(position);
    code!(at => types.#index)
}

/// Expects `case`, and the position of the relation in `which`.
pub fn of(
    applied: &Applied,
    options: &Options,
    replacement: Option<&Replacement>,
    around: &Surroundings,
) -> Result<TokenStream> {
    let Applied {
        used,
        manifest,
        values,
    } = applied;
    let at = applied.used.span;
    let mut path = used.path.clone();
    let mut generics = match path
        .segments
        .last_mut()
        .map(|last| std::mem::take(&mut last.arguments))
    {
        Some(syn::PathArguments::AngleBracketed(list)) if list.args.len() > manifest.generics => {
            return Err(Error::new_spanned(
                list,
                format!(
                    "too many types; this pack takes at most {}",
                    manifest.generics
                ),
            ));
        }
        Some(syn::PathArguments::AngleBracketed(list)) => {
            list.args.iter().map(ToTokens::to_token_stream).collect()
        }
        _ => Vec::new(),
    };
    generics.resize(manifest.generics, quote!(_));
    let context = Context {
        inputs: around.values.clone(),
        replacement: replacement.cloned(),
        ..Context::default()
    };
    let mut setup = TokenStream::new();
    let mut late = TokenStream::new();
    for generator in &used.generators {
        let name = generator.name.to_string();
        let at = generator.name.span();
        let position = manifest
            .inputs
            .iter()
            .find(|input| input.name == name)
            .and_then(|input| input.ty.first());
        let hole = position.map_or_else(
            || code!(at => __mt::hole()),
            |&position| listed(position, at),
        );
        setup.extend(
            generator
                .ty
                .as_ref()
                .map(owned)
                .filter(|_| position.is_some())
                .map(|ty| code!(at => #hole.same(__mt::hole::<#ty>());)),
        );
        if let Some(strategy) = &generator.strategy {
            let at = first_span(strategy);
            let (_, build) = Lower::strategy(context.clone(), strategy, |built| {
                as_generator(strategy, &hole, built)
            });
            setup.extend(code!(at => __mt::replace(case, #name, #hole, &|| { #build });));
        }
    }
    let mut adapters = Vec::new();
    for (position, (parameter, value)) in manifest.parameters.iter().zip(values).enumerate() {
        let value = replacement
            .filter(|replacement| applied.is_replaced(position, replacement))
            .map_or(value, |replacement| &replacement.with);
        adapters.push(adapter(
            parameter,
            value,
            context.clone(),
            &options.typed(),
            &mut setup,
        )?);
    }
    // An input that no longer matters needs no generator, so a use that skips is not held to it.
    for input in manifest.inputs.iter().filter(|input| {
        input.needs_generator
            && !around.in_pack
            && options.skip.is_empty()
            && options.generators.is_empty()
    }) {
        if used
            .generators
            .iter()
            .all(|generator| generator.name != input.name || generator.strategy.is_none())
        {
            late.extend(
                input
                    .ty
                    .iter()
                    .map(|&position| listed(position, at))
                    .map(|hole| code!(at => (&&&&&#hole).generator().required(#hole);)),
            );
        }
    }
    for hole in manifest
        .provided
        .iter()
        .map(|&position| listed(position, at))
    {
        late.extend(code!(at =>
            __mt::provide(case, (&&&&&#hole).generator().optional());
            __mt::provide(case, (&&#hole).approx_if_any());
            __mt::provide_abilities(case, (&&&&#hole).abilities());
        ));
    }
    let examples = examples(options, &|name| {
        let Some(input) = manifest.inputs.iter().find(|input| *name == input.name) else {
            let known = Vec::from_iter(manifest.inputs.iter().map(|input| &input.name));
            return Err(Error::new(
                name.span(),
                format!(
                    "`{name}` is no input of this pack; {}",
                    crate::options::suggest(&name.to_string(), &known)
                ),
            ));
        };
        Ok(Some(input.ty.first().map_or_else(
            || code!(at => __mt::hole()),
            |&position| listed(position, at),
        )))
    })?;
    let opening = opening(options, &quote!(#(#values)*));
    Ok(code!(at =>
        #opening
        let types = #path::types::<#(#generics),*>();
        #setup
        #examples
        #path::run((case, which), types, #(#adapters,)* &|| { #late });
    ))
}

/// Turns `output` into the type of the hole `wanted`.
fn fitted_output(parameter: &Parameter, is_open: bool, at: proc_macro2::Span) -> TokenStream {
    let marker = match parameter.fitting {
        Fitting::Boxed => return code!(at => __mt::Box::new(output)),
        _ if is_open => return code!(at => output),
        Fitting::Lent => return code!(at => output),
        Fitting::Passed => quote!(Passed),
        Fitting::Compared => quote!(Compared),
        Fitting::Measured => quote!(Measured),
    };
    let Parameter {
        name,
        is_round_trip,
        ..
    } = parameter;
    code!(at => {
        let output = (&&__mt::Hole::of(&output)).waiter()(output);
        let output = (&&&__mt::Hole::of(&output)).owner()(output);
        let callee = __mt::output::Callee { name: #name, is_round_trip: #is_round_trip };
        (&&&&&__mt::output::giving(&output, wanted, __mt::output::#marker)).fitter()(output, callee)
    })
}

/// A closure with the pack's signature. Code that settles the pack's types is added to `setup`.
fn adapter(
    parameter: &Parameter,
    value: &Expr,
    mut context: Context,
    options: &mt_options::Options,
    setup: &mut TokenStream,
) -> Result<TokenStream> {
    let at = first_span(value);
    if !parameter.is_function {
        let written = value;
        let (_, (preamble, value)) = Lower::twice(context, value, |lower| {
            lower.declaring(|lower| lower.value(value))
        });
        if parameter.fitting == Fitting::Lent {
            setup.extend(preamble);
            let loan =
                (!matches!(bare(written), Expr::Reference(_) | Expr::Lit(_))).then(|| quote!(&));
            return Ok(code!(at => #loan #value));
        }
        return Ok(code!(at => &|| { #preamble #value }));
    }
    let wrong = |what: &str| {
        Error::new_spanned(
            value,
            format!(
                "`{}` must be {what}: `{}`",
                parameter.name, parameter.signature
            ),
        )
    };
    let untyped = match bare(value) {
        Expr::Closure(closure) if closure.inputs.len() != parameter.takes.len() => {
            return Err(wrong(&format!(
                "a closure of {} parameter(s)",
                parameter.takes.len()
            )));
        }
        Expr::Closure(closure) => Some(closure).filter(|closure| {
            closure
                .inputs
                .iter()
                .all(|input| !matches!(input, Pat::Type(_)))
        }),
        Expr::Lit(_) | Expr::Array(_) | Expr::Tuple(_) | Expr::Range(_) => {
            return Err(wrong("a function or a closure"));
        }
        _ => None,
    };
    let generated = |position| private(&format!("parameter{position}"), at);
    let names = Vec::<Ident>::from_iter((0..parameter.takes.len()).map(|position| {
        match untyped.map(|closure| &closure.inputs[position]) {
            Some(Pat::Ident(pattern)) => pattern.ident.clone(),
            _ => generated(position),
        }
    }));
    context.untyped.clone_from(&names);
    context.retries = options.retry.is_some();
    context.parameter = Some(parameter.name.clone());
    let (lower, (preamble, (parameters, body))) = Lower::twice(context, value, |lower| {
        lower.declaring(|lower| match untyped {
            Some(closure) => lower.untyped_adapter(closure),
            None => (quote!(#(#names),*), lower.adapter(value, &names)),
        })
    });
    let holes = names.iter().map(input_hole);
    let types = parameter.takes.iter().map(|&position| listed(position, at));
    let links = quote!(#(let #holes = #types;)*);
    let calls = lower.inference.calls();
    let hints = lower.inference.hints(|_| true);
    // A function's signature is read ahead of all closures, which may need the types it settles.
    if matches!(bare(value), Expr::Path(_)) {
        let alone = lower.inference.calls_alone();
        setup.extend(code!(at => if false { #links #alone #hints }));
    }
    let is_open = untyped.is_some_and(|closure| has_open_type(&closure.body));
    let result = fitted_output(parameter, is_open, at);
    let name = &parameter.name;
    let answered = (options.is_costly() && !options.allows(mt_options::Check::Errors)).then(|| code!(at => __mt::answered(#name, &result, &(&&__mt::Hole::of(&result)).show().of(&result));));
    let mut preview = TokenStream::new();
    let call = if options.is_costly() {
        let shown = names
            .iter()
            .filter(|_| untyped.is_none_or(has_plain_parameters));
        let waited = (parameter.fitting != Fitting::Lent && !is_open)
            .then(|| code!(at => let output = (&&__mt::Hole::of(&output)).waiter()(output);));
        let failure = if is_open {
            quote!(false)
        } else {
            code!(at => (&&__mt::Hole::of(&output)).failure()(&output))
        };
        let tries = options
            .retry
            .map(|_| code!(at => let mut tries = __mt::service::tries();));
        let exit = code!(at => break #result;);
        let exit = if tries.is_some() {
            code!(at => if !tries.again(#failure) { #exit })
        } else {
            exit
        };
        preview = code!(at =>
            #(__mt::service::preview_argument(#name, &(&&__mt::Hole::of(&#shown)).show().of(&#shown));)*
            __mt::service::stop_if_previewing(#name);
        );
        code!(at => { #tries loop {
            let call = __mt::service::start_call(#name, __mt::service::Counter::System);
            match #body { output => { #waited call.returned(); #exit } }
        } })
    } else {
        code!(at => match #body { output => #result })
    };
    Ok(code!(at => &|#parameters| {
        #links #calls #hints #preview #preamble
        let wanted = __mt::hole();
        if false { return wanted.value(); }
        let result = #call;
        #answered
        result
    }))
}

fn has_plain_parameters(closure: &syn::ExprClosure) -> bool {
    closure
        .inputs
        .iter()
        .all(|input| matches!(input, Pat::Ident(_)))
}
