//! Wraps each body in a descriptor, and that in a `#[test]` or in an element of a suite.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote};
use syn::ext::IdentExt;
use syn::{Error, Result};

use super::body::{self, Surroundings};
use super::{typed, usage};
use crate::model::{Applied, Entry, Model, What};
use crate::options::{self, Options, Replacement};
use crate::text::text;
use crate::tokens::{code, for_the_compiler, pointing_at};

/// One future test.
struct Descriptor {
    name: Ident,
    statement: String,
    docs: String,
    binders: String,
    labels: String,
    pack: String,
    options: Vec<(String, String)>,
    body: Option<TokenStream>,
    controls: Vec<TokenStream>,
    at: Span,
}

/// The functions that an entry needs, and its descriptors.
struct Expanded {
    functions: TokenStream,
    descriptors: Vec<Descriptor>,
}

struct Writer<'a> {
    runtime: &'a TokenStream,
    /// How the descriptors of a `use` reach its functions.
    outer: TokenStream,
    functions: TokenStream,
    count: usize,
}

fn written_options(options: &[(String, String)]) -> TokenStream {
    let (names, values): (Vec<_>, Vec<_>) = options.iter().cloned().unzip();
    quote!(&[#((#names, #values)),*])
}

fn optional(runtime: &TokenStream, body: Option<&TokenStream>) -> TokenStream {
    body.map_or_else(
        || quote!(#runtime::None),
        |body| quote!(#runtime::Some(#body)),
    )
}

/// The relations of a pack that a `use` keeps: position, description and merged options.
pub fn kept<'a>(
    applied: &'a Applied,
    options: &'a Options,
) -> impl Iterator<Item = (usize, crate::manifest::Relation)> + 'a {
    let relations = applied.manifest.relations.iter().cloned().enumerate();
    relations
        .filter(|(_, relation)| options.skip.iter().all(|skipped| *skipped != relation.name))
        .map(|(position, mut relation)| {
            relation.options.extend(options.values.iter().cloned());
            for generator in &applied.used.generators {
                relation.binders += &format!("; {}", text(&generator.tokens));
            }
            (position, relation)
        })
}

impl Writer<'_> {
    fn function(&mut self, entry: &Entry, which: &TokenStream, code: &TokenStream) -> TokenStream {
        self.count += 1;
        let runtime = self.runtime;
        let outer = &self.outer;
        let at = entry.name.span();
        let name = format_ident!(
            "__mt_{}_{}",
            entry.name.unraw(),
            self.count,
            span = pointing_at(at).resolved_at(Span::call_site())
        );
        let lints = entry
            .options
            .passed
            .iter()
            .filter(|attribute| attribute.path().is_ident("allow"));
        let cfg = &entry.options.cfg;
        let code = for_the_compiler(code);
        self.functions.extend(code!(at => #(#cfg)* #(#lints)* fn #name(case: &#runtime::Case #which) { use #runtime::{self as __mt, levels::*}; #code }));
        quote!(#outer #name)
    }

    /// The name, options and body of each relation of an entry.
    fn bodies(
        &mut self,
        entry: &Entry,
        replacement: Option<&Replacement>,
    ) -> Result<Vec<Descriptor>> {
        let options = &entry.options;
        let at = entry.name.span();
        Ok(match &entry.what {
            What::Relation(relation) => {
                let body = body::of(relation, options, replacement, &Surroundings::default())?;
                let binders = body::describe(&body.inputs);
                let body = Some(self.function(entry, &quote!(), &body.code));
                let name = entry.name.clone();
                let statement = relation.text.clone();
                let docs = options.docs.clone();
                let options = options.values.clone();
                vec![Descriptor {
                    name,
                    statement,
                    docs,
                    binders,
                    labels: relation.labels.clone(),
                    pack: String::new(),
                    options,
                    body,
                    controls: Vec::new(),
                    at,
                }]
            }
            What::Use(applied) => {
                let code = usage::of(applied, options, replacement, &Surroundings::default())?;
                let function = self.function(entry, &code!(at => , which: usize), &code);
                let at = applied.used.span;
                let arguments =
                    Vec::from_iter(
                        applied.manifest.parameters.iter().zip(&applied.values).map(
                            |(parameter, value)| format!("{} = {}", parameter.name, text(value)),
                        ),
                    );
                let descriptor =
                    |(position, relation): (usize, crate::manifest::Relation)| Descriptor {
                        name: Ident::new(&relation.name, Span::call_site().located_at(at)),
                        statement: relation.statement,
                        docs: relation.docs,
                        binders: format!("{}; {}", relation.binders, arguments.join(", ")),
                        labels: String::new(),
                        pack: text(&applied.used.path),
                        options: relation.options,
                        body: Some(code!(at => |case| #function(case, #position))),
                        controls: Vec::new(),
                        at,
                    };
                kept(applied, options).map(descriptor).collect()
            }
            What::Control(..) => Vec::new(),
        })
    }

    fn control(&mut self, replacement: &Replacement, members: &[Entry]) -> Result<TokenStream> {
        let mut attempts = Vec::new();
        for member in members
            .iter()
            .filter(|member| member.what.calls(replacement))
        {
            let replaced = self.bodies(member, Some(replacement))?;
            let warns = |descriptor: &Descriptor| options::typed(&descriptor.options).warn;
            let unreplaced = if replaced.iter().any(warns) {
                self.bodies(member, None)?
            } else {
                Vec::new()
            };
            for (position, descriptor) in replaced.iter().enumerate() {
                let runtime = self.runtime;
                let cfg = &member.options.cfg;
                let name = descriptor.name.to_string();
                let options = typed::code(&options::typed(&descriptor.options), runtime);
                let body = &descriptor.body;
                let unreplaced = optional(
                    runtime,
                    unreplaced
                        .get(position)
                        .filter(|_| warns(descriptor))
                        .and_then(|same| same.body.as_ref()),
                );
                attempts.push(quote!(#(#cfg)* #runtime::Attempt { name: #name, options: #options, body: #body, unreplaced: #unreplaced }));
            }
        }
        let runtime = self.runtime;
        let replacement = replacement.text();
        Ok(quote!(#runtime::Control { replacement: #replacement, attempts: &[#(#attempts),*] }))
    }

    /// The test that stands for a `catches` over several relations.
    fn control_test(
        &mut self,
        name: Ident,
        replacement: &Replacement,
        entry: &Entry,
        members: &[Entry],
    ) -> Result<Descriptor> {
        let statement = format!("catches({})", replacement.text());
        let controls = vec![self.control(replacement, members)?];
        let at = name.span();
        Ok(Descriptor {
            name,
            statement,
            docs: String::new(),
            binders: String::new(),
            labels: String::new(),
            pack: String::new(),
            options: entry.options.values.clone(),
            body: None,
            controls,
            at,
        })
    }

    fn entry(mut self, entry: &Entry, model: &Model) -> Result<Expanded> {
        let mut descriptors = self.bodies(entry, None)?;
        let itself = std::slice::from_ref(entry);
        if let What::Control(replacement, members) = &entry.what {
            descriptors.push(self.control_test(
                entry.name.clone(),
                replacement,
                entry,
                &model.entries[members.clone()],
            )?);
        }
        for replacement @ Replacement { target, with } in &entry.options.catches {
            if let What::Use(applied) = &entry.what {
                let name = Ident::new(
                    &crate::naming::from_text(quote!(catches #target as #with)),
                    Span::call_site().located_at(applied.used.span),
                );
                descriptors.push(Descriptor {
                    pack: text(&applied.used.path),
                    ..self.control_test(name, replacement, entry, itself)?
                });
            } else {
                descriptors[0]
                    .controls
                    .push(self.control(replacement, itself)?);
                descriptors[0]
                    .options
                    .push(("catches".into(), replacement.text()));
            }
        }
        Ok(Expanded {
            functions: self.functions,
            descriptors,
        })
    }
}

impl Descriptor {
    /// `module` is the part of its path that `module_path!` does not give.
    fn code(&self, runtime: &TokenStream, module: &str) -> TokenStream {
        let Self {
            statement,
            docs,
            binders,
            labels,
            pack,
            controls,
            at,
            ..
        } = self;
        let path = format!("::{module}{}\0", self.name);
        let flags = format!("\0{}", crate::target::cargo_flags());
        let written = written_options(&self.options);
        let options = typed::code(&options::typed(&self.options), runtime);
        let body = optional(runtime, self.body.as_ref());
        let (file, line) = crate::text::location(*at);
        quote!(#runtime::Relation {
            description: #runtime::Description {
                id: ::core::concat!("\0metamorphic-relation:", ::core::module_path!(), #path, ::core::env!("CARGO_PKG_NAME"), "\0", ::core::env!("CARGO_MANIFEST_DIR"), #flags),
                statement: #statement, docs: #docs, binders: #binders, labels: #labels, pack: #pack, file: #file, line: #line, written: #written, options: #options,
            },
            body: #body, controls: &[#(#controls),*],
        })
    }

    fn test(
        &self,
        runtime: &TokenStream,
        attributes: &[&syn::Attribute],
        functions: &TokenStream,
    ) -> TokenStream {
        let options = options::typed(&self.options);
        let ignored = options.is_ignored()
            && !attributes
                .iter()
                .any(|attribute| attribute.path().is_ident("ignore"));
        let reason = if options.live {
            "live: run it with `cargo test -- --ignored`"
        } else {
            "ignored by its pack"
        };
        let ignore = ignored.then(|| quote!(#[ignore = #reason]));
        let name = &self.name;
        let descriptor = self.code(runtime, "");
        // With one span for all, the compiler objects only once to a block inside an `impl`.
        let test = code!(Span::call_site() => #[::core::prelude::v1::test]);
        code!(self.at => #(#attributes)* #ignore #test fn #name() {
            #functions
            const __MT_RELATION: #runtime::Relation = #descriptor;
            #runtime::submit! { __MT_RELATION }
            #runtime::test(&__MT_RELATION);
        })
    }
}

fn each_entry(
    model: &Model,
    runtime: &TokenStream,
    errors: &mut Vec<Error>,
    outer: &TokenStream,
    write: impl Fn(&Entry, Expanded) -> TokenStream,
) -> Vec<TokenStream> {
    let one = |entry: &Entry| {
        let outer = if matches!(entry.what, What::Use(_)) {
            outer.clone()
        } else {
            TokenStream::new()
        };
        let expanded = Writer {
            runtime,
            outer,
            functions: TokenStream::new(),
            count: 0,
        }
        .entry(entry, model);
        expanded
            .map(|expanded| write(entry, expanded))
            .map_err(|error| errors.push(error))
            .unwrap_or_default()
    };
    model.entries.iter().map(one).collect()
}

pub fn tests(model: &Model, runtime: &TokenStream, errors: &mut Vec<Error>) -> Vec<TokenStream> {
    each_entry(
        model,
        runtime,
        errors,
        &quote!(super::),
        |entry,
         Expanded {
             functions,
             descriptors,
         }| {
            let name = &entry.name;
            let cfg = &entry.options.cfg;
            let mut attributes = Vec::from_iter(&entry.options.passed);
            if !matches!(entry.what, What::Use(_)) {
                let test = descriptors[0].test(runtime, &attributes, &functions);
                return quote!(#(#cfg)* #test);
            }
            attributes.retain(|attribute| !attribute.path().is_ident("doc"));
            let tests = descriptors
                .iter()
                .map(|descriptor| descriptor.test(runtime, &attributes, &TokenStream::new()));
            // The expressions of `system(…)` name what is in scope at the `use`.
            let mut values = entry.options.values.iter();
            let is_computed = values.any(|(_, value)| value.starts_with(mt_options::COMPUTED));
            let scope = is_computed.then(|| {
                quote!(
                    use super::*;
                )
            });
            quote!(#functions #(#cfg)* mod #name { #scope #(#tests)* })
        },
    )
}

pub fn suite(model: &Model, runtime: &TokenStream, errors: &mut Vec<Error>) -> Vec<TokenStream> {
    each_entry(
        model,
        runtime,
        errors,
        &TokenStream::new(),
        |entry,
         Expanded {
             functions,
             descriptors,
         }| {
            let module = if matches!(entry.what, What::Use(_)) {
                format!("{}::", entry.name)
            } else {
                String::new()
            };
            let cfg = &entry.options.cfg;
            let descriptors = descriptors
                .iter()
                .map(|descriptor| descriptor.code(runtime, &module));
            code!(Span::call_site() => #(#cfg)* { #functions #(relations.push(const { #descriptors });)* })
        },
    )
}
