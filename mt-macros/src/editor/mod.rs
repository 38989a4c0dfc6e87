//! What rust-analyzer gets in place of a relation's body: its statement as plain Rust.
//!
//! In the real code, dozens of our tokens point at each of the user's, and an editor would offer
//! them all. A view has each token once. It is made without parsing the statement, so that one
//! that is half typed has a view too. The compiler never sees it.

mod plain;

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::quote;

use crate::forms::{is_cfg, is_range};
use crate::parse::{self, Piece, braces, is_punct, is_word};
use crate::syntax::{Binder, Pack};
use crate::text::words;

/// rust-analyzer puts this at the cursor, and expects all code before it to stay as it was.
const CURSOR: &str = "raCompletionMarker";

/// The names from around a statement, where all others are inputs. `None` inside a `for`.
type Outer<'a> = Option<&'a [Ident]>;

/// The view of a macro's body: items, or for `states!` a statement.
pub fn of(mode: &str, tokens: TokenStream, runtime: &TokenStream) -> TokenStream {
    match mode {
        "packs" => parse::packs(tokens, &mut Vec::new())
            .iter()
            .map(|pack| of_pack(pack, runtime))
            .collect(),
        "states" => of_states(&Vec::from_iter(tokens), runtime),
        _ => in_an_item(&quote!(()), &items(tokens, Some(&[])), runtime),
    }
}

/// The view of a function under `#[relation]`.
pub fn of_function(tokens: TokenStream, runtime: &TokenStream) -> TokenStream {
    let Ok(function) = parse::function_parts(tokens) else {
        return TokenStream::new();
    };
    let inputs = function.binders.iter().map(input);
    let body = in_its_own_block(&plain::block(&[function.body]));
    in_an_item(&quote!(()), &quote!(#(#inputs)* #body), runtime)
}

fn of_pack(pack: &Pack, runtime: &TokenStream) -> TokenStream {
    let mut generics = pack.generics.clone();
    for parameter in generics.type_params_mut() {
        parameter.bounds.push(syn::parse_quote!(Clone));
    }
    let clause = &generics.where_clause;
    let names = Vec::from_iter(pack.parameters.iter().map(|one| one.name.clone()));
    let types = pack.parameters.iter().map(|one| &one.ty);
    let last = pack.tokens.clone().into_iter().last();
    let body = braces(last.as_ref()).map(|body| items(body.stream(), Some(&names)));
    let signature = quote!(#generics (#(mut #names: #types),*) #clause);
    in_an_item(&signature, &quote!(#body), runtime)
}

fn of_states(tokens: &[TokenTree], runtime: &TokenStream) -> TokenStream {
    let before = |end: char| tokens.split(move |token| is_punct(Some(token), end));
    let [pattern, start] = ['=', ';'].map(|end| before(end).next().unwrap_or_default());
    let steps = tokens[start.len()..].iter().cloned().collect();
    let steps = items(steps, Some(&words(&quote!(#(#pattern)*))));
    let start = plain::block(start);
    in_a_statement(&quote!(#start #steps), runtime)
}

fn in_an_item(signature: &TokenStream, code: &TokenStream, runtime: &TokenStream) -> TokenStream {
    let statement = in_a_statement(code, runtime);
    quote!(#[allow(unused)] const _: () = { fn __view #signature { #statement } };)
}

fn in_a_statement(code: &TokenStream, runtime: &TokenStream) -> TokenStream {
    quote!(#[allow(unused)] let _ = || { use #runtime as __mt; #code };)
}

/// An `async` block takes `.await`, and any `?` or `return`.
fn in_its_own_block(code: &TokenStream) -> TokenStream {
    quote!(let _ = async { #code loop {} };)
}

fn items(tokens: TokenStream, outer: Outer<'_>) -> TokenStream {
    let tokens = Vec::from_iter(tokens);
    let view = |piece: Piece<'_>| {
        let attributes = piece.attributes().unwrap_or_default();
        let cfg = attributes.into_iter().filter(is_cfg);
        let code = item(piece.body(), outer);
        quote!(#(#cfg)* { #code })
    };
    parse::pieces(&tokens).into_iter().map(view).collect()
}

fn item(tokens: &[TokenTree], outer: Outer<'_>) -> TokenStream {
    match tokens {
        [first, header @ .., last] if is_word(Some(first), "for") => match braces(Some(last)) {
            Some(body) => group(header, body.stream(), outer),
            None => TokenStream::new(),
        },
        [first, path @ .., TokenTree::Group(arguments)] if is_word(Some(first), "use") => {
            let arguments = plain::pack_arguments(arguments);
            let turbofish = path.iter().position(|token| is_punct(Some(token), '<'));
            let path = &path[..turbofish.map_or(path.len(), |at| at.saturating_sub(2))];
            quote!({ use #(#path)*; } #arguments)
        }
        [first, ..] if is_word(Some(first), "use") => quote!(#(#tokens)*;),
        _ => {
            let mut inputs = Vec::new();
            if let Some(outer) = outer {
                free_names(tokens, &mut inputs);
                inputs.retain(|name| !outer.contains(name));
            }
            let statement = in_its_own_block(&plain::block(tokens));
            quote!(#(let mut #inputs = __mt::any();)* #statement)
        }
    }
}

fn group(header: &[TokenTree], body: TokenStream, outer: Outer<'_>) -> TokenStream {
    if let Some((name, list, others)) = parse::list_of_types(header) {
        let first = parse::types(list).unwrap_or_default().into_iter().take(1);
        let rest = match others {
            [] => items(body, outer),
            others => group(others, body, outer),
        };
        return quote!(#(type #name = #first;)* #rest);
    }
    let inputs = parse::binders(header).unwrap_or_default();
    let (inputs, rest) = (inputs.iter().map(input), items(body, None));
    quote!(#(#inputs)* #rest)
}

fn input(binder: &Binder) -> TokenStream {
    let (name, ty) = (&binder.name, binder.ty.iter());
    let pattern = match &binder.pattern {
        Some(pattern) => quote!(#pattern),
        None => quote!(mut #name),
    };
    let value = match &binder.strategy {
        None => quote!(__mt::any()),
        Some(range) if is_range(range) => {
            quote!(__mt::draw(__mt::ranged(__mt::hole(), #range)))
        }
        Some(strategy) => {
            let strategy = plain::code(&Vec::from_iter(quote!(#strategy)));
            quote!(__mt::draw(#strategy))
        }
    };
    quote!(let #pattern #(: #ty)* = #value;)
}

/// The names that may be inputs. One too many does no harm, as the statement's own hides it.
fn free_names(tokens: &[TokenTree], found: &mut Vec<Ident>) {
    for (at, token) in tokens.iter().enumerate() {
        let before = |steps: usize| tokens.get(at.wrapping_sub(steps));
        let is_member = (is_punct(before(1), '.') && !is_punct(before(2), '.'))
            || (is_punct(before(1), ':') && is_punct(before(2), ':'));
        match token {
            TokenTree::Group(group) => free_names(&Vec::from_iter(group.stream()), found),
            TokenTree::Ident(word) if !is_member && plain::is_value(&tokens[at..]) => {
                let name = syn::parse_str::<Ident>(&word.to_string().replace(CURSOR, ""));
                if let Some(mut name) = name.ok().filter(|name| !found.contains(name)) {
                    name.set_span(word.span());
                    found.push(name);
                }
            }
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::CURSOR;

    fn view(statements: &str) -> String {
        super::items(statements.parse().unwrap(), Some(&[])).to_string()
    }

    #[test]
    fn every_form_becomes_rust() {
        let view = view(
            "sort(shuffle(x)) ~= sort(x) && !subset(a, &&b) within 0.1, rel(1e-6) where a < b;
            #[cfg(unix)] named: x > 0 => print(tree)? == x where let Ok(tree) = parse::<A, B>(x);
            for T in [u8, String], (a, b): (T, T), n in 0..4, xs in vec(0..n, 1..3) {
                block: {
                    let s = f(xs, |a, b| a ~= b);
                    for x in xs { s.push(x); s.pop() == Some(x) where x > 0 }
                    if let S { a } = s { a == b } else { return true; }
                    match n { 0 => f(a), _ => {} }
                    n += 1;
                    s.is_empty()
                }
            }
            use packs::sequence::sorting(sort = |x| f(x), x in 0..9, y: u8);",
        );
        if let Err(error) = syn::parse_str::<syn::Block>(&format!("{{ {view} }}")) {
            panic!("{error} in {view}");
        }
    }

    #[test]
    fn the_cursor_changes_nothing_before_it() {
        for typed in [
            "sort_l§",
            "sort(x).§",
            "sort(x) == §",
            "sort(x).l§ == y;",
            "for text: String { parse(text.§) == ; }",
            "for text: String { name: { let y = text.§ } }",
            "f(x) == y where x.§",
            "use packs::sequence::§",
        ] {
            let with_cursor = view(&typed.replace('§', CURSOR));
            let (before, _) = with_cursor.split_once(CURSOR).unwrap();
            let without = view(&typed.replace('§', ""));
            assert!(
                without.starts_with(before.trim_end()),
                "{before}\n{without}"
            );
        }
    }

    #[test]
    fn a_function_is_named_once() {
        let view = view("for x: u8 { name: { let y = subject(x); y == x where x > 0 } }");
        assert_eq!(view.matches("subject").count(), 1);
    }
}
