//! The closures that fit a pack's arguments to its signatures.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use syn::{Expr, ExprClosure, Pat};

use super::scope::Access;
use super::{Lower, Use};
use crate::roles::Role;

impl Lower {
    /// The body of a closure that takes `parameters` and calls a pack's argument with them.
    pub fn adapter(&mut self, function: &Expr, parameters: &[Ident]) -> TokenStream {
        let arguments = Vec::from_iter(parameters.iter().map(|name| {
            Expr::Path(syn::ExprPath {
                attrs: Vec::new(),
                qself: None,
                path: name.clone().into(),
            })
        }));
        for name in parameters {
            self.scope.expect_uses(name, 2);
            let binding = syn::PatIdent {
                attrs: Vec::new(),
                by_ref: None,
                mutability: None,
                ident: name.clone(),
                subpat: None,
            };
            self.bind(&mut Pat::Ident(binding), Access::Shared);
        }
        self.repeatedly(self.context.retries, |lower| {
            lower.function_call(function, &arguments, "", &Role::default(), Use::Value)
        })
    }

    /// The parameters and the body of a closure with no types, read like a statement.
    pub fn untyped_adapter(&mut self, closure: &ExprClosure) -> (TokenStream, TokenStream) {
        let mut parameters = closure.inputs.clone();
        parameters
            .iter_mut()
            .for_each(|pattern| _ = self.bind(pattern, Access::Shared));
        let changeable = self.make_changeable(0);
        self.preamble.push(quote!(#(#changeable)*));
        (
            parameters.into_token_stream(),
            self.repeatedly(self.context.retries, |lower| lower.value(&closure.body)),
        )
    }
}
