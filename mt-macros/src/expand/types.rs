//! The code that settles the types of inputs.

use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;
use syn::ext::IdentExt;

use super::strategy::owned;
use crate::emit;
use crate::forms::is_range;
use crate::passes::{Plan, settings::Settings};
use crate::syntax::Binder;
use crate::tokens::{code, input_hole};

/// What the binders say of their types.
pub fn settings(inputs: &[Binder]) -> Settings {
    let names = |test: &dyn Fn(&Binder) -> bool| {
        let plain = inputs
            .iter()
            .filter(|input| input.pattern.is_none() && test(input));
        plain.map(|input| input.name.clone()).collect()
    };
    Settings {
        untyped: names(&|input| input.ty.is_none() && input.strategy.as_ref().is_none_or(is_range)),
        numbers: names(&|input| input.strategy.as_ref().is_some_and(is_range)),
        drawn: names(&|input| input.strategy.as_ref().is_some_and(|from| !is_range(from))),
        types: inputs
            .iter()
            .filter_map(|input| Some((input.name.clone(), input.ty.clone()?)))
            .collect(),
        ..Settings::default()
    }
}

/// Declares a hole for each input's type, and the dead code that settles those not written.
pub fn settle(inputs: &[Binder], plan: &Plan, at: Span) -> TokenStream {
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
    let calls = emit::dead_calls(plan);
    let hints = emit::hints(plan, |name| inferred.contains(&name));
    let demand = demand_types(&inferred);
    code!(at => #(#holes)* #calls if false { #hints #demand })
}

/// The ends of a range leave open which kind of number it is.
pub fn settle_number(input: &Binder, plan: &Plan) -> TokenStream {
    if input.ty.is_some() || !input.strategy.as_ref().is_some_and(is_range) {
        return TokenStream::new();
    }
    let (at, hole) = (input.name.span(), input_hole(&input.name));
    let hints = emit::hints(plan, |hinted| *hinted == input.name);
    let default = emit::is_a_receiver(plan, &input.name).then(|| {
        code!(at =>
            (&&&&&&&&__mt::pair(#hole, __mt::hole::<f64>())).hint();
            (&&&&&&&&__mt::pair(#hole, __mt::hole::<i32>())).hint();
        )
    });
    quote!(#hints #default)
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
            let _: &dyn KnownType = &so_far.report((&&#hole).inferred()).subject();
        }
        let so_far = so_far.and((&&#hole).inferred());
        )
    });
    names
        .first()
        .map(|first| code!(first.span() => let so_far = __mt::Settled; #(#demands)*))
        .unwrap_or_default()
}
