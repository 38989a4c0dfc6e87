//! Macro calls. Those of the standard library are read, and any other gets the variables as they are.

use proc_macro2::TokenStream;
use quote::quote;
use syn::parse::{ParseStream, Parser};
use syn::{Expr, Lit, Macro, Pat, Token};

use super::Resolver;
use crate::forms::{arguments_of, macro_name};
use crate::text::{captures, first_span, text};
use crate::tree::{Kind, Shape, Template, Usage};

/// The position of the format string, in a macro that has one.
fn format_position(name: &str) -> Option<usize> {
    match name
        .trim_start_matches("debug_")
        .trim_start_matches("prop_")
    {
        "format" | "format_args" | "print" | "println" | "eprint" | "eprintln" => Some(0),
        "panic" | "unreachable" | "todo" | "unimplemented" => Some(0),
        "write" | "writeln" | "assert" => Some(1),
        "assume" if name.starts_with("prop_") => Some(1),
        "assert_eq" | "assert_ne" => Some(2),
        _ => None,
    }
}

fn repeated(input: ParseStream<'_>) -> syn::Result<(Expr, Token![;], Expr)> {
    Ok((input.parse()?, input.parse()?, input.parse()?))
}

fn matched(input: ParseStream<'_>) -> syn::Result<(Expr, Pat, Option<Expr>)> {
    let value = input.parse()?;
    input.parse::<Token![,]>()?;
    let pattern = Pat::parse_multi_with_leading_vert(input)?;
    let guard = input
        .parse::<Option<Token![if]>>()?
        .map(|_| input.parse())
        .transpose()?;
    input.parse::<Option<Token![,]>>()?;
    Ok((value, pattern, guard))
}

impl Resolver<'_> {
    pub(super) fn macro_call(&mut self, call: &Macro) -> Kind {
        let name = macro_name(call);
        let with = |tokens: TokenStream| {
            Template::of(Macro {
                tokens,
                ..call.clone()
            })
        };
        match (arguments_of(&call.tokens), format_position(&name)) {
            (Some(arguments), Some(position)) => return self.formatted(call, arguments, position),
            (Some(mut elements), _) if name == "vec" || name == "dbg" => {
                for element in &mut elements {
                    self.replace(element, Usage::Value);
                }
                let shape = if name == "vec" {
                    Shape::Vec
                } else {
                    Shape::Other
                };
                return Kind::Composite(shape, with(quote!(#(#elements),*)));
            }
            _ => {}
        }
        if name == "vec"
            && let Ok((mut element, semicolon, mut count)) = repeated.parse2(call.tokens.clone())
        {
            self.replace(&mut element, Usage::Value);
            self.replace(&mut count, Usage::Value);
            return Kind::Composite(Shape::Other, with(quote!(#element #semicolon #count)));
        }
        if name == "matches"
            && let Ok((mut value, mut pattern, mut guard)) = matched.parse2(call.tokens.clone())
        {
            self.test_pattern(&mut value, &mut pattern, guard.as_mut());
            let guard = guard.into_iter();
            return Kind::Rust(with(quote!(#value, #pattern #(if #guard)*)));
        }
        self.mention_all(&call.tokens);
        Kind::Macro {
            call: call.clone(),
            arguments: vec![Template::of(&call.tokens)],
            captures: Vec::new(),
        }
    }

    fn formatted(&mut self, call: &Macro, mut arguments: Vec<Expr>, format_at: usize) -> Kind {
        let name = macro_name(call);
        // proptest's macros return an error, so they get a closure to return from.
        let is_proptests = name.starts_with("prop_");
        self.position.is_enclosed |= is_proptests;
        let mut captured = match arguments.get(format_at) {
            Some(Expr::Lit(syn::ExprLit {
                lit: Lit::Str(format),
                ..
            })) => captures(&format.token().to_string(), format.span()),
            _ => Vec::new(),
        };
        captured.sort();
        captured.dedup();
        // The macro's own message would quote our code, and not the user's.
        let message = (name.ends_with("assert") && arguments.len() == 1)
            .then(|| format!("assertion failed: {}", text(&arguments[0])));
        for (position, argument) in arguments.iter_mut().enumerate() {
            match argument {
                Expr::Assign(named) => {
                    captured.retain(|name| *name != text(&named.left));
                    self.replace(&mut named.right, Usage::Borrowed)
                }
                _ if position == 0 && name.starts_with("write") => {
                    self.replace(argument, Usage::Changed)
                }
                _ if position == 0 && format_at == 1 => self.replace(argument, Usage::Test),
                // These take their operands away, which the user does not expect of an input.
                _ if position < format_at && is_proptests => {
                    *argument = syn::parse_quote_spanned!(first_span(argument) => &(#argument));
                    self.replace(argument, Usage::Value)
                }
                _ => self.replace(argument, Usage::Borrowed),
            };
        }
        let captures = Vec::from_iter(
            captured
                .iter()
                .filter_map(|name| self.mention(name, Usage::Borrowed)),
        );
        if ["panic", "unreachable", "todo", "unimplemented"].contains(&name.as_str()) {
            self.tree.flow.diverge();
        }
        let mut arguments = Vec::from_iter(arguments.iter().map(Template::of));
        arguments.extend(message.map(|message| Template::of(quote!("{}", #message))));
        Kind::Macro {
            call: call.clone(),
            arguments,
            captures,
        }
    }
}
