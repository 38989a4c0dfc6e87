//! The closures that fit the arguments of a `use` to its pack's signatures.

use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::{Error, Expr, ExprClosure, Pat, Result, parse_quote, parse_quote_spanned};

use crate::emit;
use crate::forms::bare;
use crate::manifest::{Fitting, Parameter};
use crate::options::Options;
use crate::passes::{self, settings::Settings};
use crate::resolve::{self, Scope};
use crate::text::{first_span, text};
use crate::tokens::{code, input_hole, private};
use crate::tree::{Callee, Setting};

/// The hole for one of the types that the pack lists.
pub fn listed(position: usize, at: proc_macro2::Span) -> TokenStream {
    let index = syn::Index::from(position);
    code!(at => types.#index)
}

/// Code that settles the pack's types is added to `setup`.
pub fn of(
    parameter: &Parameter,
    value: &Expr,
    scope: &Scope,
    written: &Options,
    setup: &mut TokenStream,
) -> Result<TokenStream> {
    let at = first_span(value);
    if !parameter.is_function {
        return Ok(given_value(parameter, value, scope, setup));
    }
    let options = written.typed();
    let compare = written.compare.as_ref();
    let compare = compare
        .filter(|_| parameter.fitting == Fitting::Compared)
        .map(comparison);
    let mut parameter = parameter.clone();
    // An `Err` is no answer here, so what is compared is what an `Ok` holds.
    if parameter.fitting == Fitting::Compared && (options.is_costly() || compare.is_some()) {
        parameter.fitting = Fitting::Measured;
    }
    let parameter = &parameter;
    let (patterns, body) = as_closure(parameter, value)?;
    let names = Vec::from_iter(patterns.iter().enumerate().map(
        |(position, pattern)| match pattern {
            Pat::Ident(pattern) => pattern.ident.clone(),
            _ => generated(position, value),
        },
    ));
    let settings = Settings {
        options: options.clone(),
        untyped: names.clone(),
        parameter: Some(parameter.name.clone()),
        ..Settings::default()
    };
    let plan = passes::run(
        resolve::expression(&body, &patterns, scope, Setting::Adapter),
        settings,
    );
    let (preamble, body) = emit::expression(&plan);
    let holes = names.iter().map(input_hole);
    let types = parameter.takes.iter().map(|&position| listed(position, at));
    let (calls, hints) = (emit::dead_calls(&plan), emit::hints(&plan, |_| true));
    let mut inference = quote!(#(let #holes = #types;)* #calls);
    // A signature is read ahead of all closures, which may need the types it settles.
    if matches!(plan.tree.callee(0), Some(Callee::Closure { .. }))
        || matches!(bare(value), Expr::Path(_))
    {
        let unused = emit::unused_arguments(&plan);
        setup.extend(code!(at => if false { #inference #hints #unused }));
    } else {
        inference.extend(hints);
    }
    let is_open = plan.tree.has_open_type(0);
    let name = &parameter.name;
    let mut preview = None;
    let call = if options.is_costly() {
        let shown = names.iter().filter(|_| {
            patterns
                .iter()
                .all(|pattern| matches!(pattern, Pat::Ident(_)))
        });
        preview = Some(code!(at =>
            #(__mt::service::preview_argument(#name, &(&&__mt::Hole::of(&#shown)).show().of(&#shown));)*
            __mt::service::stop_if_previewing(#name);
        ));
        costly_call(parameter, value, &body, is_open)
    } else {
        let result = fitted_output(parameter, is_open, at);
        code!(at => match (#body) { output => #result })
    };
    let answered = options.is_costly()
        .then(|| code!(at => __mt::answered(#name, &result, &(&&__mt::Hole::of(&result)).show().of(&result));));
    Ok(code!(at => &|#(#patterns),*| {
        #inference #preview #preamble
        let wanted = __mt::hole();
        if false { return wanted.value(); }
        let result = #call;
        #answered #compare
        result
    }))
}

/// Hands the `compare` option to the pack, for answers of the type of `result`.
fn comparison(compare: &Expr) -> TokenStream {
    let at = first_span(compare);
    let is_typed = |input: &Pat| matches!(input, Pat::Type(_));
    let closure = match bare(compare) {
        Expr::Closure(closure) if !closure.inputs.iter().any(is_typed) => quote!(#closure),
        Expr::Closure(_) => {
            code!(at => |first, second| { let compare = #compare; compare(first, second) })
        }
        Expr::Path(_) => code!(at => |first, second| #compare.agrees(first, second)),
        _ => code!(at => |first, second| __mt::service::once(|| #compare).agrees(first, second)),
    };
    code!(at => __mt::comparing::compare_with(&result, #closure);)
}

fn given_value(
    parameter: &Parameter,
    value: &Expr,
    scope: &Scope,
    setup: &mut TokenStream,
) -> TokenStream {
    let at = first_span(value);
    let is_borrowed = parameter.fitting == Fitting::Borrowed;
    // What is borrowed is built once, where the values of a pack around it are plain variables.
    let scope = Scope {
        names: scope
            .names
            .iter()
            .filter(|_| !is_borrowed)
            .cloned()
            .collect(),
        ..scope.clone()
    };
    let plan = passes::run(
        resolve::expression(value, &[], &scope, Setting::Adapter),
        Settings::default(),
    );
    let (preamble, code) = emit::expression(&plan);
    let calls = emit::dead_calls(&plan);
    if !is_borrowed {
        return code!(at => &|| { #calls #preamble #code });
    }
    setup.extend([calls, preamble]);
    let borrow = (!matches!(bare(value), Expr::Reference(_) | Expr::Lit(_))).then(|| quote!(&));
    code!(at => #borrow #code)
}

fn generated(position: usize, function: &Expr) -> Ident {
    private(&format!("parameter{position}"), first_span(function))
}

/// The argument as the parameters and the body of a closure whose parameters have the pack's types.
fn as_closure(parameter: &Parameter, value: &Expr) -> Result<(Vec<Pat>, Expr)> {
    let count = parameter.takes.len();
    let wrong = |what: &str| {
        Error::new_spanned(
            value,
            format!(
                "`{}` must be {what}: `{}`",
                parameter.name, parameter.signature
            ),
        )
    };
    match bare(value) {
        Expr::Closure(closure) if closure.inputs.len() != count => {
            Err(wrong(&format!("a closure of {count} parameter(s)")))
        }
        Expr::Closure(closure) if closure.asyncness.is_none() => Ok(without_types(closure, value)),
        Expr::Lit(_) | Expr::Array(_) | Expr::Tuple(_) | Expr::Range(_) => {
            Err(wrong("a function or a closure"))
        }
        _ => {
            let names = Vec::from_iter((0..count).map(|position| generated(position, value)));
            let call = parse_quote_spanned!(first_span(value) => (#value)(#(#names),*));
            Ok((names.iter().map(|name| parse_quote!(#name)).collect(), call))
        }
    }
}

/// `|a: A, b| body` becomes `|first, b| (|a: A| body)(first)`, so that only `a` is fitted.
fn without_types(closure: &ExprClosure, value: &Expr) -> (Vec<Pat>, Expr) {
    let mut inner = closure.clone();
    let mut patterns = Vec::from_iter(std::mem::take(&mut inner.inputs));
    let mut arguments = Vec::new();
    for (position, pattern) in patterns
        .iter_mut()
        .enumerate()
        .filter(|(_, pattern)| matches!(pattern, Pat::Type(_)))
    {
        let name = generated(position, value);
        inner
            .inputs
            .push(std::mem::replace(pattern, parse_quote!(#name)));
        arguments.push(name);
    }
    if arguments.is_empty() {
        return (patterns, *inner.body);
    }
    (
        patterns,
        parse_quote_spanned!(first_span(value) => (#inner)(#(#arguments),*)),
    )
}

fn costly_call(
    parameter: &Parameter,
    value: &Expr,
    body: &TokenStream,
    is_open: bool,
) -> TokenStream {
    let (at, name) = (first_span(body), &parameter.name);
    let result = fitted_output(parameter, is_open, at);
    let waited = (parameter.fitting != Fitting::Borrowed && !is_open)
        .then(|| code!(at => let output = (&&__mt::Hole::of(&output)).waiter()(output);));
    let failure = if is_open {
        code!(at => __mt::None)
    } else {
        code!(at => (&&__mt::Hole::of(&output)).failure()(&output))
    };
    // A `rate` belongs to the user's function, whatever each pack calls it.
    let service = match bare(value) {
        Expr::Path(path) => text(path),
        _ => name.clone(),
    };
    code!(at => {
        let mut tries = __mt::service::tries(#name, __mt::service::role());
        loop {
            let call = __mt::service::start_call_to(#service, #name, __mt::service::Counter::System);
            match (#body) { output => { #waited call.returned(); if !tries.again(#failure) { break #result; } } }
        }
    })
}

/// Turns `output` into the type of the hole `wanted`.
fn fitted_output(parameter: &Parameter, is_open: bool, at: proc_macro2::Span) -> TokenStream {
    let marker = match parameter.fitting {
        Fitting::Boxed => return code!(at => __mt::Box::new(output)),
        _ if is_open => return code!(at => output),
        Fitting::Borrowed => return code!(at => output),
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
