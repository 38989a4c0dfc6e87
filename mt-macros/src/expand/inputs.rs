//! The code that gives each input its value.

use proc_macro2::{Ident, TokenStream};

use syn::Expr;

use super::body::{Surroundings, is_range, typed_strategy};
use crate::forms::bare;
use crate::lower::{Context, Lower, code, derived, input_hole, input_variable, private};
use crate::syntax::Binder;
use crate::text::{first_span, words};

fn cell_of(input: &Binder) -> Ident {
    derived("cell", &input.name)
}

pub fn fills(
    inputs: &[Binder],
    statement: &Lower,
    around: &Surroundings,
    has_given_generators: bool,
) -> TokenStream {
    let mut code = TokenStream::new();
    let mut batch = Vec::new();
    for (position, input) in inputs.iter().enumerate() {
        let earlier = Vec::from_iter(inputs[..position].iter().flat_map(Binder::names));
        let hole = input_hole(&input.name);
        let at = input
            .strategy
            .as_ref()
            .map_or(input.name.span(), first_span);
        let source = match &input.strategy {
            Some(strategy) => {
                let context = Context {
                    inputs: [&earlier[..], &around.values].concat(),
                    ..Context::default()
                };
                let may_depend = words(strategy).iter().any(|word| earlier.contains(word));
                let is_dependent = may_depend
                    && Lower::strategy(context.clone(), strategy, |built| built)
                        .0
                        .inputs
                        .iter()
                        .any(|name| earlier.contains(name));
                if is_dependent {
                    code.extend(fill(&std::mem::take(&mut batch), statement, false));
                }
                let [kind, consumer] = if is_dependent {
                    ["Dependent", "draw"]
                } else {
                    ["Fixed", "into_gen"]
                }
                .map(|name| private(name, at));
                let (_, build) = Lower::strategy(context, strategy, |built| {
                    let typed = typed_strategy(strategy, &hole, built);
                    code!(at => __mt::#consumer(#typed))
                });
                let is_shared = matches!(bare(strategy), Expr::Call(call) if words(&call.func).last().is_some_and(|last| last == "shared"));
                if is_shared && !is_dependent {
                    let name = input.label();
                    code!(at => __mt::Source::Fixed(&|| {
                        let set_up = || { #build };
                        (&&&__mt::result_of(&set_up)).sharer()(case, #name, &set_up)
                    }))
                } else {
                    code!(at => __mt::Source::#kind(&|| { #build }))
                }
            }
            None if around.in_pack || has_given_generators => {
                code!(at => __mt::Source::Default((&&&&&#hole).generator().optional()))
            }
            None => code!(at => __mt::Source::Default((&&&&&#hole).generator().required(#hole))),
        };
        batch.push((input, source));
    }
    code.extend(fill(&batch, statement, true));
    code
}

/// Fills inputs that do not depend on each other.
fn fill(batch: &[(&Binder, TokenStream)], statement: &Lower, is_last: bool) -> TokenStream {
    let mut cells = Vec::new();
    let mut parts = Vec::new();
    let mut bindings = Vec::new();
    for (input, source) in batch {
        let name = input.label();
        let at = input.name.span();
        let hole = input_hole(&input.name);
        let variable = input_variable(&input.name);
        let cell = cell_of(input);
        cells.push(code!(at => let #cell = #hole.cell();));
        parts.push(code!(at => &__mt::Input {
            name: #name, slot: &#cell, source: #source, abilities: (&&&&#hole).abilities(), is_clone: (&&#hole).copier().is_clone(),
        }));
        bindings.push(code!(at => let #variable = __mt::filled(&#cell);));
        bindings.extend(
            input
                .pattern
                .as_ref()
                .map(|pattern| destructured(input, pattern)),
        );
        // The ends of a range leave open which kind of number it is.
        if input.ty.is_none() && input.strategy.as_ref().is_some_and(is_range) {
            bindings.push(statement.inference.hints(|hinted| *hinted == input.name));
            if statement.inference.receivers.contains(&input.name) {
                bindings.push(code!(at => (&&&&&&&__mt::pair(#hole, __mt::hole::<f64>())).hint(); (&&&&&&&__mt::pair(#hole, __mt::hole::<i32>())).hint();));
            }
        }
    }
    code!(proc_macro2::Span::call_site() => #(#cells)* __mt::fill(case, &[#(#parts),*], #is_last); #(#bindings)*)
}

/// Makes each name in a binder's pattern an input of its own.
pub fn destructured(input: &Binder, pattern: &syn::Pat) -> TokenStream {
    let whole = input_variable(&input.name);
    let names = input.names();
    let variables = Vec::from_iter(names.iter().map(input_variable));
    let holes = names.iter().map(input_hole);
    code!(input.name.span() =>
        let (#(#variables,)*) = { let #pattern = #whole; (#(#names,)*) };
        #(let #holes = __mt::Hole::of(#variables);)*
    )
}

/// Moves an input that the block may change into a `Variable`.
pub fn changeable(name: &Ident, inputs: &[Binder]) -> TokenStream {
    let at = name.span();
    let variable = input_variable(name);
    match inputs.iter().find(|input| input.name == *name) {
        Some(input) => {
            let cell = cell_of(input);
            let label = input.label();
            code!(at => let mut #variable = __mt::Variable::of_input(#cell); __mt::relocate(case, #label, &#variable.exclusive.shared.value);)
        }
        None => {
            code!(at => let mut #variable = __mt::Variable::new(__mt::Clone::clone(#variable));)
        }
    }
}
