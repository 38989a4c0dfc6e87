//! The code that gives each input its value.

use proc_macro2::{Span, TokenStream};
use quote::ToTokens;
use syn::Expr;

use super::body::Surroundings;
use super::strategy::{self, Strategy, typed_strategy};
use super::types::settle_number;
use crate::forms::bare;
use crate::passes::Plan;
use crate::syntax::Binder;
use crate::text::{first_span, words};
use crate::tokens::{code, derived, input_hole};
use crate::tree::Origin;

pub fn fills(
    inputs: &[Binder],
    plan: &Plan,
    around: &Surroundings,
    has_given_generators: bool,
) -> TokenStream {
    let mut code = TokenStream::new();
    let mut batch = Vec::new();
    for (position, input) in inputs.iter().enumerate() {
        let hole = input_hole(&input.name);
        let Some(written) = &input.strategy else {
            let at = input.name.span();
            let generator = if around.in_pack || has_given_generators {
                code!(at => (&&&&&#hole).generator().optional())
            } else {
                required_generator(&hole, at)
            };
            batch.push((input, code!(at => __mt::Supply::Default(#generator))));
            continue;
        };
        let at = first_span(written);
        let earlier = Vec::from_iter(inputs[..position].iter().flat_map(Binder::names));
        let Strategy {
            reads,
            preamble,
            built,
        } = strategy::of(
            written,
            &around
                .scope(Origin::Outer, None)
                .with(&earlier, Origin::Outer),
        );
        let built = typed_strategy(written, &hole, built);
        let is_shared = matches!(bare(written), Expr::Call(call) if words(&call.func).last().is_some_and(|last| last == "shared"));
        let supply = if reads.iter().any(|name| earlier.contains(name)) {
            code.extend(fill(&std::mem::take(&mut batch), plan, false));
            code!(at => __mt::Supply::Dependent(&|| { #preamble __mt::draw(#built) }))
        } else if is_shared {
            let name = input.label();
            code!(at => __mt::Supply::Fixed(&|| {
                let set_up = || { #preamble __mt::into_gen(#built) };
                (&&&__mt::result_of(&set_up)).sharer()(case, #name, &set_up)
            }))
        } else {
            let name = input.label();
            code!(at => __mt::Supply::Fixed(&|| { #preamble __mt::input_gen(#name, #built) }))
        };
        batch.push((input, supply));
    }
    code.extend(fill(&batch, plan, true));
    code
}

/// The generator of a hole's type, or a compile error if it has none.
pub fn required_generator(hole: &impl ToTokens, at: Span) -> TokenStream {
    code!(at => match (&&&&&#hole).generator() { found => {
        if false { let _: &dyn __mt::HasGenerator = found.subject(); }
        found.optional()
    } })
}

/// Fills inputs that do not depend on each other.
fn fill(batch: &[(&Binder, TokenStream)], plan: &Plan, is_last: bool) -> TokenStream {
    let mut cells = Vec::new();
    let mut parts = Vec::new();
    let mut bindings = Vec::new();
    for (input, supply) in batch {
        let (name, at) = (input.label(), input.name.span());
        let (hole, cell) = (input_hole(&input.name), derived("cell", &input.name));
        cells.push(code!(at => let #cell = #hole.cell();));
        parts.push(code!(at => &__mt::Input {
            name: #name, slot: &#cell, source: #supply, abilities: (&&&&#hole).abilities(), is_clone: (&&#hole).copier().is_clone(),
        }));
        bindings.push(bind(input, &code!(at => __mt::filled(#cell))));
        bindings.push(settle_number(input, plan));
    }
    code!(Span::call_site() => #(#cells)* __mt::fill(case, &[#(#parts),*], #is_last); #(#bindings)*)
}

/// Declares an input under the user's name, or each name of its pattern.
pub fn bind(input: &Binder, value: &TokenStream) -> TokenStream {
    let (name, at) = (&input.name, input.name.span());
    let Some(pattern) = &input.pattern else {
        return code!(at => let #name = #value; let _ = &#name;);
    };
    let names = input.names();
    let holes = names.iter().map(input_hole);
    code!(at => let #pattern = #value; #(let #holes = __mt::Hole::of(&#names);)*)
}
