//! The code of a strategy, which may read the inputs before it.

use proc_macro2::{Ident, TokenStream};
use quote::ToTokens;
use syn::Expr;

use crate::forms::bare;
pub(super) use crate::forms::owned;
use crate::passes::{self, settings::Settings};
use crate::resolve::{self, Scope};
use crate::text::first_span;
use crate::tokens::code;
use crate::tree::{Origin, Setting};

pub struct Strategy {
    /// The variables around it that it reads.
    pub reads: Vec<Ident>,
    /// What must come before `built`.
    pub preamble: TokenStream,
    pub built: TokenStream,
}

pub fn of(strategy: &Expr, scope: &Scope) -> Strategy {
    let plan = passes::run(
        resolve::expression(strategy, &[], scope, Setting::Strategy),
        Settings::default(),
    );
    let (preamble, built) = crate::emit::expression(&plan);
    Strategy {
        reads: plan.tree.used(Origin::Outer),
        preamble,
        built,
    }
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
