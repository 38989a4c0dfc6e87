//! Turns the `Debug` text of a value into code that builds it, guided by its type.

use proc_macro2::{Delimiter, Literal, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{Attribute, Fields, Item, Type};

use super::types::{NUMBERS, Named, Speller, filled};

type Tokens<'t> = &'t [TokenTree];

fn is(token: &TokenTree, mark: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == mark)
}

/// The parts between the commas of a bracket.
fn parts(bracket: &TokenTree) -> Option<Vec<Vec<TokenTree>>> {
    let TokenTree::Group(group) = bracket else {
        return None;
    };
    let tokens = Vec::from_iter(group.stream());
    let parts = tokens
        .split(|token| is(token, ','))
        .filter(|part| !part.is_empty());
    Some(parts.map(<[_]>::to_vec).collect())
}

/// The two sides of `key: value`.
fn entry(tokens: Tokens<'_>) -> Option<(Tokens<'_>, Tokens<'_>)> {
    let colon = tokens.iter().position(|token| is(token, ':'))?;
    Some((&tokens[..colon], &tokens[colon + 1..]))
}

fn joined(tokens: Tokens<'_>) -> String {
    tokens.iter().map(ToString::to_string).collect()
}

fn literal(tokens: Tokens<'_>) -> Option<TokenStream> {
    let code = TokenStream::from_iter(tokens.to_vec());
    syn::parse2::<syn::Lit>(code.clone()).ok().map(|_| code)
}

fn has(attributes: &[Attribute], word: &str) -> bool {
    let mut others = attributes
        .iter()
        .filter(|attribute| !attribute.path().is_ident("doc"));
    others.any(|attribute| attribute.to_token_stream().to_string().contains(word))
}

/// From a text such as `1.5ms`.
fn duration(text: &str) -> Option<TokenStream> {
    let (number, unit) = text.split_at(text.find(char::is_alphabetic)?);
    let digits = 3 * ["ns", "µs", "ms", "s"]
        .iter()
        .position(|known| *known == unit)?;
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    let nanos: u128 = format!("{whole}{fraction:0<digits$}").parse().ok()?;
    let [seconds, nanos] =
        [nanos / 1_000_000_000, nanos % 1_000_000_000].map(Literal::u128_unsuffixed);
    Some(quote!(Duration::new(#seconds, #nanos)))
}

impl Speller<'_> {
    /// `ty` is a `type_name`. `None` if the text does not tell how to build the value.
    pub fn value(&mut self, ty: &str, text: &str) -> Option<TokenStream> {
        let tokens = Vec::from_iter(text.parse::<TokenStream>().ok()?);
        let imports = self.imports.clone();
        let code = self.code(&syn::parse_str(ty).ok()?, &[], &tokens);
        if code.is_none() {
            self.imports = imports;
        }
        code
    }

    fn list(
        &mut self,
        ty: &Type,
        module: &[String],
        tokens: Tokens<'_>,
    ) -> Option<Vec<TokenStream>> {
        let [bracket] = tokens else { return None };
        parts(bracket)?
            .iter()
            .map(|part| self.code(ty, module, part))
            .collect()
    }

    /// `module` is where `ty` is written.
    fn code(&mut self, ty: &Type, module: &[String], tokens: Tokens<'_>) -> Option<TokenStream> {
        match ty {
            Type::Paren(inner) => self.code(&inner.elem, module, tokens),
            Type::Reference(inner) if inner.elem.to_token_stream().to_string() == "str" => {
                literal(tokens)
            }
            Type::Reference(inner) => {
                let (target, mutable) = (self.code(&inner.elem, module, tokens)?, inner.mutability);
                Some(quote!(&#mutable #target))
            }
            Type::Array(syn::TypeArray { elem, .. }) | Type::Slice(syn::TypeSlice { elem, .. }) => {
                let items = self.list(elem, module, tokens)?;
                Some(quote!([#(#items),*]))
            }
            Type::Tuple(tuple) => {
                let parts =
                    parts(tokens.first()?).filter(|parts| parts.len() == tuple.elems.len())?;
                let items = tuple
                    .elems
                    .iter()
                    .zip(&parts)
                    .map(|(ty, part)| self.code(ty, module, part));
                let items = items.collect::<Option<Vec<_>>>()?;
                Some(quote!((#(#items,)*)))
            }
            _ => {
                let named = self.named(ty, module)?;
                match named.definition {
                    Some(_) => self.own(ty, &named, tokens),
                    None => self.standard(&named, module, tokens),
                }
            }
        }
    }

    fn standard(
        &mut self,
        named: &Named<'_>,
        module: &[String],
        tokens: Tokens<'_>,
    ) -> Option<TokenStream> {
        let (name, text) = (&named.name, joined(tokens));
        let first = named.arguments.first();
        let kind = name.to_string();
        if kind.starts_with("NonZero") {
            let number = literal(tokens)?;
            return Some(quote!(std::num::NonZero::new(#number).unwrap()));
        }
        let mut part = |ty: Option<&Type>, tokens: Tokens<'_>| self.code(ty?, module, tokens);
        let code = match (&kind[..], tokens) {
            ("f32" | "f64", _) if text == "NaN" => quote!(#name::NAN),
            ("f32" | "f64", _) if text == "inf" => quote!(#name::INFINITY),
            ("f32" | "f64", _) if text == "-inf" => quote!(#name::NEG_INFINITY),
            (kind, _) if NUMBERS.contains(&kind) || ["bool", "char", "str"].contains(&kind) => {
                literal(tokens)?
            }
            ("String" | "PathBuf" | "OsString", _) => {
                let text = literal(tokens)?;
                quote!(#name::from(#text))
            }
            ("Vec", _) => {
                let items = self.list(first?, module, tokens)?;
                quote!(vec![#(#items),*])
            }
            ("VecDeque" | "LinkedList" | "BinaryHeap" | "HashSet" | "BTreeSet", _) => {
                let items = self.list(first?, module, tokens)?;
                quote!(#name::from([#(#items),*]))
            }
            ("HashMap" | "BTreeMap", [bracket]) => {
                let pair = |tokens: &Vec<TokenTree>| {
                    let (key, value) = entry(tokens)?;
                    let (key, value) = (part(first, key)?, part(named.arguments.get(1), value)?);
                    Some(quote!((#key, #value)))
                };
                let pairs = parts(bracket)?
                    .iter()
                    .map(pair)
                    .collect::<Option<Vec<_>>>()?;
                quote!(#name::from([#(#pairs),*]))
            }
            ("Box" | "Rc" | "Arc" | "Cow", _) => {
                let inner = part(first, tokens)?;
                match (&kind[..], first?) {
                    ("Cow", Type::Slice(_)) => quote!(Cow::from(vec! #inner)),
                    (_, ty) if quote!(#ty).to_string() == "str" => quote!(#name::from(#inner)),
                    ("Cow", _) => quote!(Cow::Owned(#inner)),
                    _ => quote!(#name::new(#inner)),
                }
            }
            ("Cell" | "RefCell", [_, fields]) => {
                let inner = part(first, entry(parts(fields)?.first()?)?.1)?;
                quote!(#name::new(#inner))
            }
            ("Option", [none]) => quote!(#none),
            ("Ordering" | "Bound", [variant]) => quote!(#name::#variant),
            (
                "Option" | "Result" | "Bound" | "Reverse" | "Wrapping" | "Saturating",
                [variant, inner],
            ) => {
                let ty = named
                    .arguments
                    .get(usize::from(variant.to_string() == "Err"));
                let inner = part(ty, parts(inner)?.first()?)?;
                let prefix = (kind == "Bound").then(|| quote!(Bound::));
                quote!(#prefix #variant(#inner))
            }
            ("Wrapping" | "Saturating", _) => {
                let inner = part(first, tokens)?;
                quote!(#name(#inner))
            }
            ("Range" | "RangeFrom" | "RangeInclusive" | "RangeTo" | "RangeToInclusive", _) => {
                let dots = tokens.iter().position(|token| is(token, '.'))?;
                let after = dots + 2 + usize::from(kind.ends_with("Inclusive"));
                let mut end = |tokens: Tokens<'_>| match tokens {
                    [] => Some(TokenStream::new()),
                    _ => part(first, tokens),
                };
                let (start, end) = (end(&tokens[..dots])?, end(tokens.get(after..)?)?);
                let operator = &tokens[dots..after];
                return Some(quote!(#start #(#operator)* #end));
            }
            ("Duration", _) => duration(&text)?,
            ("PhantomData", _) => quote!(PhantomData),
            (kind, _) if kind.contains("Addr") => quote!(#text.parse::<#name>().unwrap()),
            _ => return None,
        };
        self.import(named)?;
        Some(code)
    }

    /// A type of the workspace. Only a derived `Debug` is known to show all that it holds.
    fn own(&mut self, ty: &Type, named: &Named<'_>, tokens: Tokens<'_>) -> Option<TokenStream> {
        let (definition, name) = (named.definition?, &named.name);
        let (module, shown) = (&definition.module, tokens.first()?.to_string());
        let (path, fields) = match &definition.item {
            Item::Type(alias) => return self.code(&filled(&alias.ty, ty, named), module, tokens),
            Item::Struct(item) if has(&item.attrs, "Debug") && item.ident == shown => {
                let is_closed = has(&item.attrs, "non_exhaustive")
                    && module.first() != self.sources.home.first();
                let mut fields = item.fields.iter();
                if is_closed || !fields.all(|field| self.sources.sees(&field.vis, module)) {
                    return None;
                }
                (quote!(#name), &item.fields)
            }
            Item::Enum(item) if has(&item.attrs, "Debug") => {
                let variant = item
                    .variants
                    .iter()
                    .find(|variant| variant.ident == shown)?;
                let own = &variant.ident;
                (quote!(#name::#own), &variant.fields)
            }
            _ => return None,
        };
        let parts = tokens.get(1).map_or(Some(Vec::new()), parts)?;
        if parts.len() != fields.len() {
            return None;
        }
        let mut values = Vec::new();
        for (field, part) in fields.iter().zip(&parts) {
            let part = if field.ident.is_some() {
                entry(part)?.1
            } else {
                part
            };
            let value = self.code(&filled(&field.ty, ty, named), module, part)?;
            let label = field.ident.iter();
            values.push(quote!(#(#label:)* #value));
        }
        self.import(named)?;
        let delimiter = match fields {
            Fields::Named(_) => Delimiter::Brace,
            Fields::Unnamed(_) => Delimiter::Parenthesis,
            Fields::Unit => return Some(path),
        };
        let values = proc_macro2::Group::new(delimiter, quote!(#(#values),*));
        Some(quote!(#path #values))
    }
}
