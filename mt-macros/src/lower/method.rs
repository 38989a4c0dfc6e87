//! Method calls, whose receiver is copied only if the method may change or consume it.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Expr, ExprMethodCall};

use super::argument::Site;
use super::call::Use;
use super::{Lower, code, private};
use crate::roles::{Role, bare, root_of};
use crate::text::{first_span, words};

/// Methods that by convention only read, so that their receiver needs no copy.
const READERS: [&str; 22] = [
    "as_bytes",
    "as_slice",
    "as_str",
    "chars",
    "clone",
    "contains",
    "contains_key",
    "edges",
    "ends_with",
    "get",
    "is_empty",
    "is_none",
    "is_some",
    "iter",
    "keys",
    "len",
    "node_count",
    "nodes",
    "starts_with",
    "to_string",
    "trim",
    "values",
];

impl Lower {
    pub(super) fn method_call(&mut self, call: &ExprMethodCall, name: &str, role: &Role, usage: Use) -> TokenStream {
        let ExprMethodCall { receiver, method, turbofish, dot_token, .. } = call;
        let (arguments, at) = (Vec::from_iter(call.args.iter().cloned()), first_span(receiver));
        let receiver_words = words(receiver);
        let mut is_fixed = receiver_words.iter().all(|word| self.local(word).is_none() && !self.is_known_input(word));
        crate::roles::each_in(receiver, |part| {
            is_fixed &= !matches!(part, Expr::Try(_) | Expr::Await(_) | Expr::Closure(_))
        });
        let ahead = (is_fixed
            && self.can_infer_ahead(&arguments)
            && arguments.iter().any(|argument| self.mentions_untyped(argument)))
        .then(|| {
            self.infer_ahead(
                name,
                &arguments,
                at,
                &|values| code!(at => #receiver #dot_token #method #turbofish(#(#values),*)),
            )
        });
        if method != "clone" {
            self.inference.receivers.extend(receiver_words);
        }
        let target = match bare(receiver) {
            _ if self.is_input_place(receiver) => {
                let (place, change) =
                    (self.place(receiver), self.watch_change(role, 0, receiver, &private("receiver", at)));
                let place = change
                    .map_or(place.clone(), |change| code!(at => (*match &#place { receiver => { #change receiver } })));
                if self.in_closure || READERS.iter().any(|reader| method == reader) {
                    place
                } else if usage == Use::Statement || root_of(receiver).is_none() {
                    // Changing a copy that is then dropped would be a silent mistake.
                    place
                } else {
                    let copy = self.fresh("copy", at);
                    self.preamble.push(code!(at => let mut #copy = __mt::Clone::clone(&#place);));
                    quote!(#copy)
                }
            }
            inner @ (Expr::Call(_) | Expr::MethodCall(_)) => {
                let value = self.call(inner, Use::Receiver);
                let change = self.watch_change(role, 0, receiver, &private("receiver", at));
                change.map_or(
                    value.clone(),
                    |change| code!(at => (match #value { value => { let receiver = &value; #change value } })),
                )
            }
            _ => self.place(receiver),
        };
        let (result, ahead) = ahead.unzip();
        let values = self
            .arguments(&arguments, &Site { role, claim: None, ahead, is_method: true, is_vec: false })
            .into_iter()
            .map(|argument| argument.code);
        let call =
            quote::quote_spanned!(call.paren_token.span.join() => #target #dot_token #method #turbofish(#(#values),*));
        result.map_or(call.clone(), |result| code!(at => #result.is(#call)))
    }
}
