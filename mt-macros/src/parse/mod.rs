//! Tokens to syntax tree. An item that does not parse is reported and skipped, so that the
//! others still expand.

mod clause;
mod function;
mod pack;
mod statement;
mod states;
mod types;

use proc_macro2::{Delimiter, Group, Ident, Spacing, TokenStream, TokenTree};
use quote::ToTokens;
use syn::parse::{ParseStream, Parser};
use syn::visit_mut::{self, VisitMut};
use syn::{Attribute, Error, Expr, Pat, Result, Token};

use crate::forms::bound_names;
use crate::syntax::{Argument, Binder, Item, Kind, Use};
pub use function::{function, function_parts};
pub use pack::packs;
pub use states::machine;
pub use types::{list_of_types, types};

/// Reads what stands in the place of a relation.
type ReadStatement = fn(&[TokenTree]) -> Result<crate::syntax::Statement>;

pub fn is_punct(token: Option<&TokenTree>, wanted: char) -> bool {
    matches!(token, Some(TokenTree::Punct(punct)) if punct.as_char() == wanted)
}

pub fn is_word(token: Option<&TokenTree>, wanted: &str) -> bool {
    matches!(token, Some(TokenTree::Ident(word)) if word == wanted)
}

pub fn braces(token: Option<&TokenTree>) -> Option<&Group> {
    match token {
        Some(TokenTree::Group(group)) if group.delimiter() == Delimiter::Brace => Some(group),
        _ => None,
    }
}

fn stream(tokens: &[TokenTree]) -> TokenStream {
    tokens.iter().cloned().collect()
}

fn attributes_end(tokens: &[TokenTree]) -> usize {
    2 * tokens
        .chunks(2)
        .take_while(|pair| {
            is_punct(pair.first(), '#') && matches!(pair.get(1), Some(TokenTree::Group(_)))
        })
        .count()
}

/// The name in `name: …`, but not in `name::…`.
fn label(tokens: &[TokenTree]) -> Option<&Ident> {
    match tokens {
        [TokenTree::Ident(name), TokenTree::Punct(colon), rest @ ..] if colon.as_char() == ':' => {
            (colon.spacing() == Spacing::Alone || !is_punct(rest.first(), ':')).then_some(name)
        }
        _ => None,
    }
}

/// The position of the braces that end a `for`, and not those of a macro or a closure in it.
fn group_body(tokens: &[TokenTree]) -> Option<usize> {
    (1..tokens.len()).find(|&at| {
        let goes_on = is_punct(tokens.get(at + 1), ',')
            || is_punct(tokens.get(at + 1), '.')
            || is_word(tokens.get(at + 1), "else")
            // The braces of a struct pattern.
            || is_punct(tokens.get(at + 1), ':') && !is_punct(tokens.get(at + 2), ':')
            || is_word(tokens.get(at + 1), "in");
        braces(tokens.get(at)).is_some()
            && !is_punct(tokens.get(at - 1), '!')
            && !goes_on
            && braces(tokens.get(at + 1)).is_none()
    })
}

pub fn items(tokens: TokenStream, errors: &mut Vec<Error>) -> Vec<Item> {
    items_of(tokens, statement::parse, errors)
}

/// The tokens of one item: its attributes, its name and its body.
pub struct Piece<'a> {
    tokens: &'a [TokenTree],
    attributes_end: usize,
    body_start: usize,
    /// Whether it is the last, and has neither braces nor a `;`.
    ends_bare: bool,
}

impl<'a> Piece<'a> {
    pub fn attributes(&self) -> Result<Vec<Attribute>> {
        Attribute::parse_outer.parse2(stream(&self.tokens[..self.attributes_end]))
    }

    pub fn body(&self) -> &'a [TokenTree] {
        &self.tokens[self.body_start..]
    }
}

fn items_of(tokens: TokenStream, read: ReadStatement, errors: &mut Vec<Error>) -> Vec<Item> {
    let mut items = Vec::new();
    for piece in pieces(&Vec::from_iter(tokens)) {
        match item(&piece, read, errors) {
            Ok(mut item) => {
                if let Kind::Relation(statement) = &mut item.kind {
                    statement.ends_bare |= piece.ends_bare;
                }
                items.push(item);
            }
            Err(error) => errors.push(error),
        }
    }
    items
}

pub fn pieces(tokens: &[TokenTree]) -> Vec<Piece<'_>> {
    let mut pieces = Vec::new();
    let mut rest = tokens;
    while !rest.is_empty() {
        let attributes = attributes_end(rest);
        let start = attributes
            + if label(&rest[attributes..]).is_some() {
                2
            } else {
                0
            };
        let body = &rest[start..];
        let to_semicolon = body
            .iter()
            .position(|token| is_punct(Some(token), ';'))
            .unwrap_or(body.len());
        let ends_here = !matches!(body.get(1), Some(TokenTree::Punct(punct)) if !matches!(punct.as_char(), '#' | ';' | '!'));
        let len = match body.first() {
            first if is_word(first, "for") => {
                group_body(&body[..to_semicolon]).map_or(to_semicolon, |at| at + 1)
            }
            first
                if braces(first).is_some()
                    && ends_here
                    && !is_word(body.get(1), "where")
                    && !is_word(body.get(1), "within") =>
            {
                1
            }
            _ => to_semicolon,
        };
        if start + len > 0 {
            pieces.push(Piece {
                tokens: &rest[..start + len],
                attributes_end: attributes,
                body_start: start,
                ends_bare: start + len == rest.len() && braces(body.first()).is_none(),
            });
        }
        rest = &rest[(start + len).max(1)..];
    }
    pieces
}

fn item(piece: &Piece<'_>, read: ReadStatement, errors: &mut Vec<Error>) -> Result<Item> {
    let tokens = piece.tokens;
    let name = label(&tokens[piece.attributes_end..])
        .map(|name| syn::parse2::<Ident>(name.to_token_stream()))
        .transpose()?;
    let kind = match piece.body() {
        [] => {
            return Err(Error::new_spanned(
                stream(tokens),
                "expected a relation after this, such as `f(x) == f(-x);`",
            ));
        }
        [first, rest @ ..] if is_word(Some(first), "for") => {
            if let Some(name) = name {
                return Err(Error::new(
                    name.span(),
                    "a `for` group has no name; name the relations inside it",
                ));
            }
            let body = braces(rest.last()).ok_or_else(|| {
                Error::new(
                    first.span(),
                    "a `for` needs a body: `for x: i32 { f(x) == f(-x); }`",
                )
            })?;
            if rest.len() == 1 {
                return Err(Error::new(
                    first.span(),
                    "a `for` needs at least one input: `for x: i32 { … }`",
                ));
            }
            if body.stream().is_empty() {
                return Err(Error::new(
                    body.span(),
                    "this `for` has no relations, so it checks nothing; add one or remove it",
                ));
            }
            group(&rest[..rest.len() - 1], body, read, errors)?
        }
        [first, rest @ ..] if is_word(Some(first), "use") => Kind::Use(pack_use(first, rest)?),
        [only] if braces(Some(only)).is_some() && name.is_none() => {
            return Err(Error::new(
                only.span(),
                "a block needs a name: `my_relation: { … }`",
            ));
        }
        body => Kind::Relation(Box::new(read(body)?)),
    };
    Ok(Item {
        attributes: piece.attributes()?,
        name,
        suffix: String::new(),
        kind,
        tokens: stream(tokens),
    })
}

fn group(
    binders: &[TokenTree],
    body: &Group,
    read: ReadStatement,
    errors: &mut Vec<Error>,
) -> Result<Kind> {
    let Some(types) = types::each(binders, body) else {
        return Ok(Kind::Group {
            binders: Some(self::binders(binders)?),
            items: items_of(body.stream(), read, errors),
        });
    };
    let mut items = Vec::new();
    for (ty, tokens) in types? {
        // A mistake would be reported once for each type.
        let earlier = errors.len();
        let mut own = items_of(tokens, read, errors);
        let suffix = crate::naming::of_type(&ty);
        own.iter_mut().for_each(|item| item.add_suffix(&suffix));
        items.extend(own);
        if errors.len() > earlier {
            break;
        }
    }
    Ok(Kind::Group {
        binders: None,
        items,
    })
}

fn separated<T>(tokens: TokenStream, one: fn(ParseStream<'_>) -> Result<T>) -> Result<Vec<T>> {
    (|input: ParseStream<'_>| {
        Ok(input
            .parse_terminated(one, Token![,])?
            .into_iter()
            .collect())
    })
    .parse2(tokens)
}

/// Any input may be changed, so a `mut` says nothing.
struct WithoutMut;

impl VisitMut for WithoutMut {
    fn visit_pat_ident_mut(&mut self, binding: &mut syn::PatIdent) {
        binding.mutability = None;
        visit_mut::visit_pat_ident_mut(self, binding);
    }
}

pub fn binders(tokens: &[TokenTree]) -> Result<Vec<Binder>> {
    separated(stream(tokens), binder)
}

pub fn binder(input: ParseStream<'_>) -> Result<Binder> {
    let expected = |span| {
        Error::new(
            span,
            "expected an input's name, as in `x`, `x: i32` or `x in 0..10`",
        )
    };
    let mut pattern = Pat::parse_single(input).map_err(|error| expected(error.span()))?;
    WithoutMut.visit_pat_mut(&mut pattern);
    let mut tokens = pattern.to_token_stream();
    let (name, pattern) = match (
        syn::parse2::<Ident>(tokens.clone()),
        &bound_names(&pattern)[..],
    ) {
        (Ok(name), _) => (name, None),
        (_, []) => return Err(expected(crate::text::first_span(&pattern))),
        (_, [first, ..]) => (
            quote::format_ident!("__pattern_of_{first}", span = first.span()),
            Some(pattern),
        ),
    };
    let mut ty = None;
    let mut strategy = None;
    if let Some(colon) = input.parse::<Option<Token![:]>>()? {
        colon.to_tokens(&mut tokens);
        ty.insert(input.parse::<syn::Type>()?)
            .to_tokens(&mut tokens);
    }
    if input.peek(Token![=]) {
        return Err(input
            .error("an input takes its values from a strategy: write `in`, as in `x in 0..10`"));
    }
    if let Some(keyword) = input.parse::<Option<Token![in]>>()? {
        if input.is_empty() {
            return Err(Error::new(
                keyword.span,
                "expected a strategy after `in`, such as `0..10`",
            ));
        }
        keyword.to_tokens(&mut tokens);
        strategy
            .insert(input.parse::<Expr>()?)
            .to_tokens(&mut tokens);
    }
    if input.peek(Token![where]) {
        return Err(
            input.error("`where` belongs to a relation: `for a, b { f(a) <= f(b) where a <= b; }`")
        );
    }
    Ok(Binder {
        name,
        pattern,
        ty,
        strategy,
        tokens,
    })
}

fn pack_use(keyword: &TokenTree, tokens: &[TokenTree]) -> Result<Use> {
    let (path, arguments) = match tokens {
        [path @ .., TokenTree::Group(arguments)]
            if arguments.delimiter() == Delimiter::Parenthesis && !path.is_empty() =>
        {
            (path, arguments)
        }
        _ => {
            let message = "here `use` applies a pack, as in `use packs::sequence::sorting(sort);`; put imports outside the macro";
            return Err(Error::new(keyword.span(), message));
        }
    };
    let mut used = Use {
        path: syn::parse2(stream(path))?,
        arguments: Vec::new(),
        generators: Vec::new(),
        span: path[path.len() - 1].span(),
    };
    used.span = used
        .path
        .segments
        .last()
        .map_or(used.span, |last| last.ident.span());
    let parts = separated(arguments.stream(), |input| {
        if input.peek(syn::Ident)
            && (input.peek2(Token![in]) || (input.peek2(Token![:]) && !input.peek2(Token![::])))
        {
            return binder(input).map(Err);
        }
        let named = input.peek(syn::Ident) && input.peek2(Token![=]) && !input.peek2(Token![==]);
        let name = if named {
            Some((input.parse::<Ident>()?, input.parse::<Token![=]>()?).0)
        } else {
            None
        };
        Ok(Ok(Argument {
            name,
            value: input.parse()?,
        }))
    })?;
    for part in parts {
        match part {
            Ok(argument) => used.arguments.push(argument),
            Err(generator) => used.generators.push(generator),
        }
    }
    Ok(used)
}
