//! Checked model to code.
//!
//! A `use` cannot expand until its pack's macro has handed over the manifest. That macro calls
//! back here with the same tokens and the manifest in front, once for each `use`.

mod adapter;
mod body;
mod descriptor;
mod inputs;
mod known;
mod options;
mod pack;
mod signature;
#[cfg(test)]
mod snapshots;
mod states;
mod strategy;
mod typed;
mod types;
mod usage;

use proc_macro2::{Delimiter, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::Error;

use crate::manifest::{Carried, Manifest};
use crate::model::{self, Model};
use crate::options::Options;
use crate::syntax::{self, Item, Kind, Use};
use crate::tokens::{code, is_in_an_editor};
use crate::{editor, parse};

pub use strategy::as_generator;

struct Call {
    /// The path of the runtime's support module.
    runtime: TokenStream,
    /// In the order of their uses.
    manifests: Vec<Manifest>,
    errors: Vec<Error>,
}

pub fn entry(input: TokenStream) -> TokenStream {
    let mut tokens = input.into_iter().peekable();
    let mut manifests = Vec::new();
    while let Some(manifest) = tokens.next_if(
        |token| matches!(token, TokenTree::Group(group) if group.delimiter() == Delimiter::Bracket),
    ) {
        manifests.splice(..0, Manifest::read(manifest));
    }
    let (Some(TokenTree::Group(runtime)), Some(mode)) = (tokens.next(), tokens.next()) else {
        return Error::new(Span::call_site(), "use `metamorphic!`, `suite!` or `pack!`")
            .into_compile_error();
    };
    let mut call = Call {
        runtime: runtime.stream(),
        manifests,
        errors: Vec::new(),
    };
    let tokens: TokenStream = tokens.collect();
    let mode = mode.to_string();
    // Once, and not again when a pack calls back.
    let has_view = is_in_an_editor() && call.manifests.is_empty();
    let view = has_view.then(|| editor::of(&mode, tokens.clone(), &call.runtime));
    let code = match mode.as_str() {
        "packs" => call.packs(tokens),
        "states" => states::expand(tokens, &call.runtime, &mut call.errors),
        "suite" => call.block(tokens, "suite", descriptor::suite),
        _ => call.tests(tokens),
    };
    let errors = call.errors.into_iter().map(Error::into_compile_error);
    if mode == "suite" || mode == "states" {
        quote!({ #view #(#errors)* #code })
    } else {
        quote!(#view #(#errors)* #code)
    }
}

/// The code for a function under `#[relation]`, which has no `$crate` to go by.
pub fn attribute(arguments: TokenStream, function: TokenStream) -> TokenStream {
    let mut errors = Vec::new();
    if !arguments.is_empty() {
        let message =
            "options go in an attribute of their own, below this one: `#[mt(cases = 1000)]`";
        errors.push(Error::new_spanned(arguments, message));
    }
    let runtime = quote!(::metamorphic::__support);
    let view = is_in_an_editor().then(|| editor::of_function(function.clone(), &runtime));
    let item = parse::function(function).map_err(|error| errors.push(error));
    let mut model = model::check(&Vec::from_iter(item), Options::default(), &[], &mut errors);
    let is_usable = model.settle_names(true, &mut errors).is_empty();
    let tests = descriptor::tests(&model, &runtime, &mut errors);
    let errors = errors.into_iter().map(Error::into_compile_error);
    view.into_iter()
        .chain(errors)
        .chain(tests.into_iter().filter(|_| is_usable))
        .collect()
}

impl Call {
    /// Asks for the next manifest, if one of `uses` still lacks its own.
    fn ask(&self, uses: &[&Use], mode: &str, tokens: &TokenStream) -> Option<TokenStream> {
        let used = uses.get(self.manifests.len())?;
        let mut path = used.path.clone();
        path.segments
            .iter_mut()
            .for_each(|segment| segment.arguments = syn::PathArguments::None);
        let runtime = &self.runtime;
        let mode = crate::tokens::private(mode, used.span);
        let earlier = self.manifests.iter().rev().map(Carried::write);
        Some(
            code!(used.span => #path! { [#runtime::expand] #(#earlier)* (#runtime) #mode #tokens }),
        )
    }

    fn block(
        &mut self,
        tokens: TokenStream,
        mode: &str,
        write: fn(&Model, &TokenStream, &mut Vec<Error>) -> Vec<TokenStream>,
    ) -> TokenStream {
        let mut errors = Vec::new();
        let items = parse::items(tokens.clone(), &mut errors);
        if let Some(question) = self.ask(&syntax::uses(&items), mode, &tokens) {
            return question;
        }
        self.errors.append(&mut errors);
        let mut model = model::check(
            &items,
            Options::default(),
            &self.manifests,
            &mut self.errors,
        );
        let clashes = model.settle_names(mode != "suite", &mut self.errors);
        let entries = write(&model, &self.runtime, &mut self.errors)
            .into_iter()
            .enumerate();
        let entries = entries
            .filter(|(position, _)| !clashes.contains(position))
            .map(|(_, code)| code);
        let runtime = &self.runtime;
        if mode == "suite" {
            return code!(Span::call_site() => let mut relations = #runtime::Vec::<#runtime::Relation>::new(); #(#entries)* relations);
        }
        entries.collect()
    }

    /// Each top-level `use` expands apart, so that a wrong or `cfg`-ed out one hurts no other.
    fn tests(&mut self, tokens: TokenStream) -> TokenStream {
        let mut errors = Vec::new();
        let items = if self.manifests.is_empty() {
            parse::items(tokens.clone(), &mut errors)
        } else {
            Vec::new()
        };
        if !items.iter().any(|item| matches!(item.kind, Kind::Use(_))) {
            return self.block(tokens, "tests", descriptor::tests);
        }
        self.errors.append(&mut errors);
        let (uses, others): (Vec<Item>, Vec<Item>) = items
            .into_iter()
            .partition(|item| matches!(item.kind, Kind::Use(_)));
        let mut code = self.block(
            others
                .iter()
                .flat_map(|Item { tokens, .. }| quote!(#tokens;))
                .collect(),
            "tests",
            descriptor::tests,
        );
        let uses = Vec::from_iter(uses.into_iter().filter(|item| {
            Options::default()
                .with(&item.attributes)
                .map_err(|error| self.errors.push(error))
                .is_ok()
        }));
        let mut named = model::check(&uses, Options::default(), &[], &mut self.errors);
        let clashes = named.settle_names(false, &mut self.errors);
        for (_, (item, entry)) in uses
            .iter()
            .zip(&named.entries)
            .enumerate()
            .filter(|(position, _)| !clashes.contains(position))
        {
            let attributes = &item.attributes;
            let name = &entry.name;
            let cfg = &entry.options.cfg;
            let unlabelled = item
                .tokens
                .clone()
                .into_iter()
                .skip_while(|token| !matches!(token, TokenTree::Ident(word) if word == "use"));
            let question = self.ask(
                &syntax::uses(std::slice::from_ref(item)),
                "tests",
                &quote!(#(#attributes)* #name: #(#unlabelled)*),
            );
            quote!(#(#cfg)* #question).to_tokens(&mut code);
        }
        code
    }

    fn packs(&mut self, tokens: TokenStream) -> TokenStream {
        let mut errors = Vec::new();
        let packs = parse::packs(tokens, &mut errors);
        // On a call back, these errors have been reported already.
        if self.manifests.is_empty() {
            self.errors.append(&mut errors);
        }
        let one = |pack: &syntax::Pack| {
            let cfg = pack
                .attributes
                .iter()
                .filter(|attribute| attribute.path().is_ident("cfg"));
            match self.ask(&syntax::uses(&pack.items), "packs", &pack.tokens) {
                Some(question) => quote!(#(#cfg)* #question),
                None => pack::define(pack, &self.manifests, &self.runtime, &mut self.errors),
            }
        };
        packs.iter().map(one).collect()
    }
}
