//! Takes types apart, and spells them as the test can.

use std::collections::BTreeSet;

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::visit_mut::{self, VisitMut};
use syn::{GenericArgument, Generics, Ident, Item, PathArguments, Type, parse_quote};

use super::sources::{Definition, Sources};

/// The standard types that the prelude lacks, by their module.
const STANDARD: [(&str, &[&str]); 14] = [
    ("borrow", &["Cow"]),
    ("cell", &["Cell", "RefCell"]),
    ("cmp", &["Ordering", "Reverse"]),
    (
        "collections",
        &[
            "BTreeMap",
            "BTreeSet",
            "BinaryHeap",
            "HashMap",
            "HashSet",
            "LinkedList",
            "VecDeque",
        ],
    ),
    ("ffi", &["OsString"]),
    ("marker", &["PhantomData"]),
    (
        "net",
        &[
            "IpAddr",
            "Ipv4Addr",
            "Ipv6Addr",
            "SocketAddr",
            "SocketAddrV4",
            "SocketAddrV6",
        ],
    ),
    ("num", &["NonZero", "Saturating", "Wrapping"]),
    (
        "ops",
        &[
            "Bound",
            "Range",
            "RangeFrom",
            "RangeInclusive",
            "RangeTo",
            "RangeToInclusive",
        ],
    ),
    ("path", &["Path", "PathBuf"]),
    ("rc", &["Rc"]),
    ("sync", &["Arc"]),
    ("time", &["Duration", "SystemTime"]),
    ("prelude", &["Box", "Option", "Result", "String", "Vec"]),
];

pub const NUMBERS: [&str; 14] = [
    "i8", "i16", "i32", "i64", "i128", "isize", "u8", "u16", "u32", "u64", "u128", "usize", "f32",
    "f64",
];

/// By its `type_name`. Only as far as that shows.
pub fn is_copy(ty: &str) -> bool {
    let mut words = ty
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty());
    let is_plain = |word: &str| {
        NUMBERS.contains(&word)
            || ["bool", "char", "core", "option", "Option"].contains(&word)
            || word.parse::<u64>().is_ok()
    };
    ty.starts_with('&') || words.all(is_plain)
}

/// A type with a name.
pub struct Named<'a> {
    pub name: Ident,
    pub arguments: Vec<Type>,
    /// `None` for a type that the workspace does not define.
    pub definition: Option<&'a Definition>,
}

/// Writes types and values, and keeps the imports that they need.
pub struct Speller<'a> {
    pub sources: &'a Sources,
    pub imports: BTreeSet<String>,
}

impl<'a> Speller<'a> {
    /// `module` is where the type is written.
    pub fn named(&self, ty: &Type, module: &[String]) -> Option<Named<'a>> {
        let Type::Path(path) = ty else { return None };
        let last = path.path.segments.last()?;
        let mut written =
            Vec::from_iter(path.path.segments.iter().map(|part| part.ident.to_string()));
        let name = written.pop()?;
        let definition = match written.first().map(String::as_str) {
            Some("std" | "core" | "alloc") => None,
            None | Some("self" | "super") => {
                self.sources.type_named(&name, module).filter(|found| {
                    found.module == module
                        || STANDARD
                            .iter()
                            .all(|(_, names)| !names.contains(&&name[..]))
                })
            }
            Some("crate") => self
                .sources
                .type_named(&name, &[module.get(..1)?, &written[1..]].concat()),
            Some(first) => {
                let near = if module.is_empty() {
                    written.clone()
                } else {
                    [module, &written].concat()
                };
                let found = self.sources.type_named(&name, &near);
                found.filter(|found| found.module.iter().any(|part| part == first))
            }
        };
        let mut arguments = Vec::new();
        if let PathArguments::AngleBracketed(list) = &last.arguments {
            arguments.extend(list.args.iter().filter_map(|argument| match argument {
                GenericArgument::Type(ty) => Some(ty.clone()),
                _ => None,
            }));
        }
        Some(Named {
            name: last.ident.clone(),
            arguments,
            definition,
        })
    }

    /// Makes the name usable in the test. `None` if it is unknown.
    pub fn import(
        &mut self,
        Named {
            name, definition, ..
        }: &Named<'_>,
    ) -> Option<()> {
        let name = name.to_string();
        match definition {
            Some(found) if found.module == self.sources.home => {}
            Some(found) => drop(
                self.imports
                    .insert(self.sources.path_to(&name, &found.module)),
            ),
            None if NUMBERS.contains(&&name[..])
                || ["bool", "char", "str"].contains(&&name[..]) => {}
            None => {
                let (module, _) = STANDARD
                    .iter()
                    .find(|(_, names)| names.contains(&&name[..]))?;
                self.imports
                    .extend((*module != "prelude").then(|| format!("std::{module}::{name}")));
            }
        }
        Some(())
    }

    /// A `type_name` with short names, and `_` for what cannot be named.
    pub fn spelled(&mut self, ty: &str) -> TokenStream {
        let mut ty = syn::parse_str(ty).unwrap_or(parse_quote!(_));
        self.visit_type_mut(&mut ty);
        ty.into_token_stream()
    }
}

impl VisitMut for Speller<'_> {
    fn visit_type_mut(&mut self, ty: &mut Type) {
        if let (Some(named), Type::Path(path)) = (self.named(ty, &[]), &*ty) {
            let last = path.path.segments.last();
            *ty = match self.import(&named) {
                Some(()) => parse_quote!(#last),
                None => parse_quote!(_),
            };
        }
        visit_mut::visit_type_mut(self, ty);
    }
}

fn generics(item: &Item) -> Option<&Generics> {
    match item {
        Item::Struct(item) => Some(&item.generics),
        Item::Enum(item) => Some(&item.generics),
        Item::Type(item) => Some(&item.generics),
        _ => None,
    }
}

/// A type that is written in the definition of `whole`, with `Self` and its parameters filled in.
pub fn filled(ty: &Type, whole: &Type, named: &Named<'_>) -> Type {
    struct Filler(Vec<(String, Type)>);

    impl VisitMut for Filler {
        fn visit_type_mut(&mut self, ty: &mut Type) {
            let written = quote!(#ty).to_string();
            match self.0.iter().find(|(name, _)| *name == written) {
                Some((_, value)) => *ty = value.clone(),
                None => visit_mut::visit_type_mut(self, ty),
            }
        }
    }

    let generics = named.definition.and_then(|found| generics(&found.item));
    let names = generics.into_iter().flat_map(Generics::type_params);
    let mut values = Vec::from_iter(
        names
            .map(|name| name.ident.to_string())
            .zip(named.arguments.clone()),
    );
    values.push(("Self".into(), whole.clone()));
    let mut ty = ty.clone();
    Filler(values).visit_type_mut(&mut ty);
    ty
}
