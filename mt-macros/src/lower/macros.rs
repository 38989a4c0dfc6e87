//! Inputs inside macro calls.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use syn::parse::{ParseStream, Parser};
use syn::{Expr, Lit, Macro};

use super::place::copier;
use super::scope::add;
use super::{Lower, Position, code, private};
use crate::forms::{arguments_of, is_assertion, macro_name};
use crate::text::{captures, first_span, text, words};

/// Macros that take expressions by reference, and the position of their format string.
const FORMATTING: [(&str, usize); 22] = [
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
    ("debug_assert_eq", 2),
    ("debug_assert_ne", 2),
    ("prop_assert", 1),
    ("prop_assume", 1),
    ("prop_assert_eq", 2),
    ("prop_assert_ne", 2),
    ("unimplemented", 0),
    ("format_args", 0),
];

/// Variables that a macro must find under the user's own names, and their values.
#[derive(Default)]
struct Bound {
    names: Vec<Ident>,
    values: Vec<TokenStream>,
}

impl Lower {
    pub(super) fn macro_call(&mut self, call: &Macro) -> TokenStream {
        let name = macro_name(call);
        let at = first_span(call);
        let arguments = arguments_of(&call.tokens);
        if let ("assume", Some([condition])) = (name.as_str(), arguments.as_deref()) {
            return self.assumption(call, condition);
        }
        // proptest's macros return an error, so they get a closure to return from.
        let is_proptests = name.starts_with("prop_ass") && self.has_case();
        let position = Position {
            is_enclosed: self.position.is_enclosed || is_proptests,
            ..self.position
        };
        let mut code = self.at(position, |lower| {
            lower.macro_with_inputs(call, &name, arguments)
        });
        if is_proptests {
            let exit = self.exit(at);
            code = code!(at => if __mt::prop_fails(case, __mt::apply((), |()| -> __mt::TestCaseResult { #code; __mt::Ok(()) })) { #exit });
        }
        if is_assertion(call) && self.progress.counts_assertions {
            code = code!(at => { __mt::asserting(); #code });
        }
        code
    }

    /// Still through the user's macro, so that its import counts as used.
    fn assumption(&mut self, call: &Macro, condition: &Expr) -> TokenStream {
        let at = first_span(call);
        let discard = self.discard(&format!("`assume!({})`", text(condition)), at);
        let condition = self.condition_value(condition);
        let holds = Macro {
            tokens: quote!(@holds #condition),
            ..call.clone()
        };
        code!(at => if !(#holds) #discard)
    }

    fn macro_with_inputs(
        &mut self,
        call: &Macro,
        name: &str,
        arguments: Option<Vec<Expr>>,
    ) -> TokenStream {
        let mut bound = Bound::default();
        let format_at = FORMATTING
            .iter()
            .find(|(known, _)| *known == name)
            .map(|(_, position)| *position);
        let tokens = match (name, arguments, format_at) {
            ("vec" | "dbg", Some(elements), _) => {
                let elements = elements.iter().map(|element| self.value(element));
                quote!(#(#elements),*)
            }
            (_, Some(arguments), Some(format_at)) => {
                self.formatted(name, &arguments, format_at, &mut bound)
            }
            _ => self.partly_parsed(name, &call.tokens, &mut bound),
        };
        let call = Macro {
            tokens,
            ..call.clone()
        };
        let Bound { names, values } = bound;
        if names.is_empty() {
            return call.into_token_stream();
        }
        let at = first_span(&call);
        let result = private("result", at);
        code!(at => (match (#(#values,)*) { (#(#names,)*) => { #(let _ = &#names;)* let #result = #call; #result } }))
    }

    fn formatted(
        &mut self,
        name: &str,
        arguments: &[Expr],
        format_at: usize,
        bound: &mut Bound,
    ) -> TokenStream {
        let is_named = |name: &Ident| {
            arguments
                .iter()
                .any(|argument| matches!(argument, Expr::Assign(pair) if *name == text(&pair.left)))
        };
        if let Some(Expr::Lit(syn::ExprLit {
            lit: Lit::Str(format),
            ..
        })) = arguments.get(format_at)
        {
            for name in captures(&format.token().to_string(), format.span())
                .into_iter()
                .filter(|name| !is_named(name))
            {
                let is_ours = self.is_input(&name) || self.wrapper(&name).is_some();
                let place = self.named(&name);
                if is_ours && !bound.names.contains(&name) {
                    bound.values.push(code!(name.span() => &#place));
                    bound.names.push(name);
                }
            }
        }
        let failed = format!("assertion failed: {}", text(&arguments.first()));
        let arguments = arguments
            .iter()
            .enumerate()
            .map(|(position, argument)| match argument {
                Expr::Assign(pair) => {
                    let name = &pair.left;
                    let value = self.place(&pair.right);
                    quote!(#name = #value)
                }
                _ if position == 0 && name.starts_with("write") => self
                    .changed_place(argument)
                    .unwrap_or_else(|| self.place(argument)),
                _ if position == 0 && format_at == 1 => self.condition_value(argument),
                // These take their operands away, which the user does not expect of an input.
                _ if position < format_at && name.starts_with("prop_") => self.side(argument),
                Expr::Lit(_) | Expr::Macro(_) => self.value(argument),
                _ => self.place(argument),
            });
        let mut arguments = Vec::from_iter(arguments);
        // The macro's own message would quote our code, and not the user's.
        if name.ends_with("assert") && arguments.len() == 1 {
            arguments.push(quote!("{}", #failed));
        }
        quote!(#(#arguments),*)
    }

    fn partly_parsed(
        &mut self,
        name: &str,
        tokens: &TokenStream,
        bound: &mut Bound,
    ) -> TokenStream {
        let first_and_rest =
            |input: ParseStream<'_>| Ok((input.parse::<Expr>()?, input.parse::<TokenStream>()?));
        let Some((first, rest)) = first_and_rest
            .parse2(tokens.clone())
            .ok()
            .filter(|_| name == "vec" || name == "matches")
        else {
            self.bind_words(tokens, bound);
            return tokens.clone();
        };
        let first = self.value(&first);
        let mut after = rest.clone().into_iter();
        let semicolon = after.next();
        match syn::parse2::<Expr>(after.collect())
            .ok()
            .filter(|_| name == "vec")
        {
            Some(count) => {
                let count = self.value(&count);
                quote!(#first #semicolon #count)
            }
            None => {
                self.bind_words(&rest, bound);
                quote!(#first #rest)
            }
        }
    }

    /// Tokens that we cannot read get a copy of each input that they name.
    fn bind_words(&mut self, tokens: &TokenStream, bound: &mut Bound) {
        for word in words(tokens) {
            if self.local(&word).is_some() {
                add(&mut self.found.in_macros, &word);
                self.named(&word);
            } else if self.is_known_input(&word) && !bound.names.contains(&word) {
                let place = self.named(&word);
                let copier = copier(&place, true);
                bound.values.push(code!(word.span() => #copier.of(&#place)));
                bound.names.push(word);
            }
        }
    }
}
