//! Inputs inside macro calls.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use syn::parse::{ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{Expr, Lit, Macro, Token};

use super::{Lower, code, private};
use crate::text::{captures, first_span, text, words};

/// Macros that take expressions by reference, and the position of their format string.
const FORMATTING: [(&str, usize); 15] = [
    ("format", 0),
    ("print", 0),
    ("println", 0),
    ("eprint", 0),
    ("eprintln", 0),
    ("panic", 0),
    ("unreachable", 0),
    ("todo", 0),
    ("write", 1),
    ("writeln", 1),
    ("assert", 1),
    ("debug_assert", 1),
    ("assert_eq", 2),
    ("assert_ne", 2),
    ("format_args", 0),
];

impl Lower {
    pub(super) fn macro_call(&mut self, call: &Macro) -> TokenStream {
        let (name, tokens, at) = (
            call.path.segments.last().map(|last| last.ident.to_string()).unwrap_or_default(),
            &call.tokens,
            first_span(call),
        );
        let list = Punctuated::<Expr, Token![,]>::parse_terminated.parse2(tokens.clone()).ok();
        let format_at = FORMATTING.iter().find(|(known, _)| *known == name).map(|(_, position)| *position);
        // Inputs that the macro must find under the user's own names, and their values.
        let (mut names, mut values) = (Vec::<Ident>::new(), Vec::new());
        let mut unparsed = TokenStream::new();
        let arguments = match (name.as_str(), list, format_at) {
            ("assume", Some(list), _) if list.len() == 1 => {
                let (reason, condition) = (format!("`assume!({})`", text(&list[0])), self.value(&list[0]));
                quote!(@#reason #condition)
            }
            ("vec" | "dbg", Some(list), _) => {
                let elements = list.iter().map(|element| self.value(element));
                quote!(#(#elements),*)
            }
            (_, Some(list), Some(format_at)) => {
                let named = Vec::from_iter(list.iter().filter_map(|argument| {
                    if let Expr::Assign(pair) = argument { Some(text(&pair.left)) } else { None }
                }));
                if let Some(Expr::Lit(syn::ExprLit { lit: Lit::Str(format), .. })) = list.get(format_at) {
                    for name in captures(&format.token().to_string(), format.span()) {
                        if self.is_input(&name) && !named.contains(&name.to_string()) && !names.contains(&name) {
                            values.push(self.use_input(&name).into_token_stream());
                            names.push(name);
                        }
                    }
                }
                let arguments = list.iter().map(|argument| match argument {
                    Expr::Assign(pair) => {
                        let (name, value) = (&pair.left, self.place(&pair.right));
                        quote!(#name = #value)
                    }
                    Expr::Lit(_) | Expr::Macro(_) => self.value(argument),
                    _ => self.place(argument),
                });
                quote!(#(#arguments),*)
            }
            (name, ..) => match (|input: ParseStream<'_>| Ok((input.parse::<Expr>()?, input.parse::<TokenStream>()?)))
                .parse2(tokens.clone())
            {
                Ok((first, rest)) if name == "vec" || name == "matches" => {
                    let first = self.value(&first);
                    let count = Vec::from_iter(rest.clone());
                    match (name, count.split_first()) {
                        ("vec", Some((semicolon, count)))
                            if let Ok(count) = syn::parse2::<Expr>(count.iter().cloned().collect()) =>
                        {
                            let count = self.value(&count);
                            quote!(#first #semicolon #count)
                        }
                        _ => {
                            unparsed.clone_from(&rest);
                            quote!(#first #rest)
                        }
                    }
                }
                _ => {
                    unparsed.clone_from(tokens);
                    tokens.clone()
                }
            },
        };
        for word in words(&unparsed) {
            if self.is_known_input(&word) && !names.contains(&word) {
                let variable = self.use_input(&word);
                values.push(code!(word.span() => __mt::Clone::clone(#variable)));
                names.push(word);
            }
        }
        let call = Macro { tokens: arguments, ..call.clone() };
        if names.is_empty() {
            return call.into_token_stream();
        }
        let result = private("result", at);
        code!(at => (match (#(#values,)*) { (#(#names,)*) => { #(let _ = &#names;)* let #result = #call; #result } }))
    }
}
