//! The dead code from which the compiler learns the types of inputs.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::call::{result_hole, typed};
use super::flag;
use crate::passes::Plan;
use crate::passes::inference::{Hint, Known, Subject};
use crate::tokens::{code, input_hole};
use crate::tree::{Callee, Id, Usage};

/// Declares the holes of each call that goes ahead, and makes the call with them.
pub fn dead_calls(plan: &Plan) -> TokenStream {
    let dead_call = |id: &Id| {
        let at = plan.tree[*id].span;
        let holes = Vec::from_iter(
            plan.tree
                .arguments(*id)
                .map(|argument| flag(plan, "argument", argument)),
        );
        let values = holes
            .iter()
            .map(|hole| code!(hole.span() => #hole.parameter()));
        let call = match plan.tree.callee(*id) {
            // A closure has no signature, so it borrows that of the function it replaces.
            Some(
                Callee::Function(path)
                | Callee::Closure {
                    replaced: Some(path),
                    ..
                },
            ) => code!(at => #path(#(#values),*)),
            Some(Callee::Method {
                name,
                turbofish,
                constant_receiver,
            }) => code!(at => #constant_receiver.#name #turbofish(#(#values),*)),
            Some(Callee::Closure { closure, .. }) => {
                let types = closure.inputs.iter().map(|input| typed(input).1);
                code!(at => { #(let _: #types = #values;)* })
            }
            _ => quote!(()),
        };
        let result = flag(plan, "result", *id);
        let declared = result_hole(plan, *id, &result);
        code!(at =>
            #declared
            #(let #holes = __mt::argument();)*
            if false { __mt::forget(#result.is(#call)); __mt::never() }
        )
    };
    plan.inference.ahead.iter().rev().map(dead_call).collect()
}

/// Settles what is left of those holes, where no real call follows.
pub fn unused_arguments(plan: &Plan) -> TokenStream {
    let arguments = plan
        .inference
        .ahead
        .iter()
        .flat_map(|call| plan.tree.arguments(*call));
    let holes = arguments.map(|argument| flag(plan, "argument", argument));
    quote!(#(#holes.as_written();)*)
}

pub fn hints(plan: &Plan, is_wanted: impl Fn(&Ident) -> bool) -> TokenStream {
    let hints = plan.inference.hints.iter();
    hints
        .filter(|hint| is_wanted(&plan.tree.variables[hint.input].name))
        .map(|each| hint(plan, each))
        .collect()
}

fn hint(
    plan: &Plan,
    Hint {
        input,
        subject,
        is_borrowed,
        known,
        ..
    }: &Hint,
) -> TokenStream {
    let hole_of = |variable: usize| input_hole(&plan.tree.variables[variable].name);
    let hole = hole_of(*input);
    let at = hole.span();
    let known = match *known {
        Known::Parameter(argument) => {
            let argument = flag(plan, "argument", argument);
            code!(at => #argument.hole())
        }
        Known::Result(call) => quote::ToTokens::into_token_stream(flag(plan, "result", call)),
        Known::Input(other) => quote::ToTokens::into_token_stream(hole_of(other)),
    };
    let shaped = |shape: TokenStream| code!(at => __mt::pair(__mt::result_of(|| #shape), #known));
    let pair = match subject {
        Subject::Itself => code!(at => __mt::pair(#hole, #known)),
        Subject::Tuple(inputs) => {
            let holes = inputs.iter().map(|input| hole_of(*input));
            shaped(code!(at => (#(#holes.value(),)*)))
        }
        Subject::Array(count) => shaped(code!(at => #hole.array::<#count>())),
        Subject::Vec => shaped(code!(at => __mt::Vec::from(#hole.array::<1>()))),
        Subject::Some => shaped(code!(at => __mt::Some(#hole.value()))),
        Subject::Transformed(calls) => {
            let results = calls.iter().map(|call| flag(plan, "result", *call));
            let start = code!(at => (&&__mt::pair(#hole, #hole)).transformed());
            let kept = results.fold(
                start,
                |kept, result| code!(at => (&&#kept.feeds(#result)).transformed()),
            );
            code!(at => #kept.feeds(#known))
        }
    };
    let by_value = (!is_borrowed).then(|| code!(at => &&));
    code!(at => (#by_value &&&&&& #pair).hint();)
}

/// Whether a method is called on something made of this input, which needs more of a type than
/// "some number".
pub fn is_a_receiver(plan: &Plan, input: &Ident) -> bool {
    let tree = &plan.tree;
    let is_receiver = |id: &Id| {
        tree[*id].usage == Usage::Receiver
            && tree[*id]
                .parent
                .is_some_and(|call| tree.undressed(call) == call)
    };
    tree.ids()
        .filter(is_receiver)
        .any(|id| tree.places_in(id).any(|(_, place)| place.name == *input))
}
