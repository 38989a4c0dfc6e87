//! [`Plan`] to code. Nothing is decided here.
//!
//! A user's expression is only ever put in the scrutinee of a `match` or in an argument, never
//! in a block of ours, so that its temporaries live as long as they would in plain Rust.

mod argument;
mod arithmetic;
mod block;
mod call;
mod claim;
mod errors;
mod expression;
mod inference;
mod receiver;
mod step;
mod variable;
mod watch;

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use crate::forms::is_cfg;
use crate::passes::Plan;
use crate::tokens::{code, private};
use crate::tree::{Id, Origin, Tree};
pub use inference::{dead_calls, hints, is_a_receiver, unused_arguments};
pub use variable::{declarations, value_of};

struct Emitter<'a> {
    plan: &'a Plan,
    tree: &'a Tree,
    /// Declarations that must come before the whole statement.
    top: Vec<TokenStream>,
    /// Those that must come before the step being written.
    preamble: Vec<TokenStream>,
    /// Above zero in code that is written a second time, where it may move nothing.
    aside: usize,
    asides: usize,
    /// What a step of `states!` does with its last `value`.
    at_last_result: Option<TokenStream>,
}

/// The code of a case after its inputs are filled and declared.
pub fn statement(plan: &Plan) -> TokenStream {
    step(plan, None)
}

/// The same for a step of `states!`.
pub fn step(plan: &Plan, at_last_result: Option<TokenStream>) -> TokenStream {
    let mut emitter = Emitter::new(plan);
    emitter.at_last_result = at_last_result;
    let steps = emitter.root();
    let top = emitter.top;
    quote!(#(#top)* #steps)
}

/// The declarations that an expression needs before it, and its code.
pub fn expression(plan: &Plan) -> (TokenStream, TokenStream) {
    let mut emitter = Emitter::new(plan);
    let (preamble, code) = emitter.declaring(|emitter| emitter.node(0));
    let variables = [Origin::Outer, Origin::Parameter].map(|origin| declarations(plan, origin));
    let top = emitter.top;
    (quote!(#(#variables)* #(#top)* #preamble), code)
}

impl<'a> Emitter<'a> {
    fn new(plan: &'a Plan) -> Self {
        let flag = |stem: &str, id: Id| {
            let name = flag(plan, stem, id);
            code!(name.span() => let #name = __mt::hole();)
        };
        let holders = plan.tree.ids().filter(|id| plan.ownership.is_holder(*id));
        let yielding = plan
            .ownership
            .yielding
            .iter()
            .filter(|id| is_remote(&plan.tree, **id));
        let top = (plan.asked.iter().map(|id| flag("changes", *id)))
            .chain(holders.map(|id| flag("borrows", id)))
            .chain(yielding.map(|id| flag("yields", *id)))
            .chain(errors::declarations(plan));
        Self {
            plan,
            tree: &plan.tree,
            top: top.collect(),
            preamble: Vec::new(),
            aside: 0,
            asides: 0,
            at_last_result: None,
        }
    }

    /// A name for something that belongs to this copy of a node.
    fn name(&self, stem: &str, id: Id) -> Ident {
        match self.aside {
            0 => flag(self.plan, stem, id),
            copy => private(&format!("{stem}{id}_{copy}"), self.tree[id].span),
        }
    }

    /// Runs `emit`, and gives the declarations that its result needs before it.
    fn declaring<T>(&mut self, emit: impl FnOnce(&mut Self) -> T) -> (TokenStream, T) {
        let outer = std::mem::take(&mut self.preamble);
        let result = emit(self);
        let own = std::mem::replace(&mut self.preamble, outer);
        (own.into_iter().collect(), result)
    }

    /// Code that its `cfg` may leave out, and its declarations with it.
    fn under_cfg<T>(&mut self, id: Id, emit: impl FnOnce(&mut Self) -> T) -> T {
        let cfg = Vec::from_iter(
            self.tree[id]
                .attributes
                .iter()
                .filter(|attribute| is_cfg(attribute)),
        );
        let earlier = self.preamble.len();
        let result = emit(self);
        for declaration in self.preamble[earlier..]
            .iter_mut()
            .filter(|_| !cfg.is_empty())
        {
            *declaration = quote!(#(#cfg)* #declaration);
        }
        result
    }

    fn aside<T>(&mut self, emit: impl FnOnce(&mut Self) -> T) -> T {
        self.asides += 1;
        let outer = std::mem::replace(&mut self.aside, self.asides);
        let result = emit(self);
        self.aside = outer;
        result
    }

    /// Leaves a case that has ended. A `return` poisons no lock, unlike an unwind.
    fn exit(&self, id: Id) -> TokenStream {
        let at = self.tree[id].span;
        if self.tree.has_case(id) && !self.tree[id].position.is_enclosed {
            code!(at => return)
        } else {
            code!(at => __mt::unwind())
        }
    }

    /// A block that discards the case.
    fn discard(&self, id: Id, reason: &str) -> TokenStream {
        let (at, exit) = (self.tree[id].span, self.exit(id));
        if self.tree.has_case(id) {
            code!(at => { __mt::discarded(case, #reason); #exit })
        } else {
            code!(at => { __mt::discard(#reason) })
        }
    }
}

/// A name for something that belongs to a node, and to all its copies.
fn flag(plan: &Plan, stem: &str, id: Id) -> Ident {
    private(&format!("{stem}{id}"), plan.tree[id].span)
}

/// Whether the code there can use a declaration at the top, and is sure to settle its type.
fn is_remote(tree: &Tree, id: Id) -> bool {
    !tree[id].position.in_closure && !tree[id].position.under_cfg
}
