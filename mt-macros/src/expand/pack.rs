//! Defines a pack: a type whose functions hold the relations, and a macro of the same name that
//! hands over the manifest.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::ext::IdentExt;
use syn::{Error, Result, Visibility};

use super::body::{self, Surroundings};
use super::signature::{self, Parts};
use super::strategy::owned;
use super::{descriptor, usage};
use crate::manifest::{self, Carried, Fitting, Manifest};
use crate::model::{self, Entry, What};
use crate::naming;
use crate::options::Options;
use crate::syntax::{Binder, Pack};
use crate::text::text;
use crate::tokens::{code, for_the_compiler, input_hole};

struct Builder<'a> {
    pack: &'a Pack,
    manifest: Manifest,
    /// The types that a `use` gets holes for.
    types: Vec<TokenStream>,
    /// What inputs are made of.
    generated: Parts,
    /// The function of each call, and whether the call ends a round trip.
    calls: Vec<(String, bool)>,
    arms: Vec<TokenStream>,
}

impl Builder<'_> {
    fn list(&mut self, ty: TokenStream) -> usize {
        let position = self
            .types
            .iter()
            .position(|known| known.to_string() == ty.to_string())
            .unwrap_or(self.types.len());
        if position == self.types.len() {
            self.manifest
                .provided
                .extend(signature::mentions_generics(self.pack, &ty).then_some(position));
            self.types.push(ty);
        }
        position
    }

    fn parameters(&mut self, has_inner_packs: bool) {
        for parameter in &self.pack.parameters {
            let function = parameter.function();
            let inputs = function.into_iter().flat_map(|function| &function.inputs);
            // An inner pack may make inputs of whatever the functions take.
            for input in inputs.clone().filter(|_| has_inner_packs) {
                self.generated.add(self.pack, &input.ty);
            }
            let fitting = signature::fitting(self.pack, parameter);
            if function.is_none() && fitting != Fitting::Borrowed {
                self.generated.add(self.pack, &parameter.ty);
            }
            let takes = inputs
                .map(|input| self.list(signature::taken(&input.ty)))
                .collect();
            let name = parameter.name.to_string();
            let signature = text(&parameter.ty);
            self.manifest.parameters.push(manifest::Parameter {
                name,
                signature,
                is_function: function.is_some(),
                takes,
                fitting,
                is_round_trip: false,
            });
        }
        for parameter in self.pack.generics.type_params() {
            self.list(parameter.ident.to_token_stream());
        }
        // A constant reaches a `use` only as a part of a type.
        let outputs = self.pack.parameters.iter().filter_map(signature::output);
        for ty in outputs.filter(|ty| signature::carries_a_constant(self.pack, ty)) {
            self.list(signature::taken(ty));
        }
    }

    fn input(&mut self, binder: &Binder) -> Result<()> {
        if binder.ty.is_none() && binder.strategy.is_none() {
            return Err(Error::new(
                binder.name.span(),
                format!(
                    "an input of a pack needs a type: `for {}: Type {{ … }}`",
                    binder.name
                ),
            ));
        }
        if let Some(ty) = &binder.ty {
            self.generated.add(self.pack, ty);
        }
        let ty = Vec::from_iter(binder.ty.as_ref().map(|ty| {
            self.list(if binder.strategy.is_some() {
                ty.to_token_stream()
            } else {
                owned(ty)
            })
        }));
        let name = binder.name.unraw().to_string();
        let needs_generator = binder.strategy.is_none();
        match self
            .manifest
            .inputs
            .iter_mut()
            .find(|input| input.name == name)
        {
            Some(known) if !known.ty.is_empty() && !ty.is_empty() && known.ty != ty => {
                return Err(Error::new(
                    binder.name.span(),
                    format!(
                        "`{name}` has another type elsewhere in this pack, so a `use` could not replace it; rename one"
                    ),
                ));
            }
            Some(known) if !known.ty.is_empty() => known.needs_generator |= needs_generator,
            Some(known) => {
                *known = manifest::Input {
                    name,
                    ty,
                    needs_generator,
                }
            }
            None => self.manifest.inputs.push(manifest::Input {
                name,
                ty,
                needs_generator,
            }),
        }
        Ok(())
    }

    fn entry(&mut self, entry: &Entry, around: &Surroundings) -> Result<()> {
        let Entry { name, options, .. } = entry;
        if let Some(cfg) = options.cfg.first() {
            return Err(Error::new_spanned(
                cfg,
                "`cfg` goes on the whole pack, not inside it",
            ));
        }
        let first = self.manifest.relations.len();
        match &entry.what {
            What::Relation(relation) if options.catches.is_empty() => {
                let body = body::of(relation, options, None, around)?;
                body.inputs.iter().try_for_each(|input| self.input(input))?;
                self.calls
                    .extend(crate::passes::outputs::round_trips(&body.plan.tree));
                let statement = relation.text.clone();
                let docs = options.docs.clone();
                let binders = body::describe(&body.inputs);
                self.manifest.relations.push(manifest::Relation {
                    name: name.unraw().to_string(),
                    statement,
                    docs,
                    binders,
                    options: options.values.clone(),
                });
                let code = for_the_compiler(body.code);
                self.arms.push(quote!(#first => { #code }));
            }
            What::Use(applied) if options.catches.is_empty() => {
                let code = for_the_compiler(usage::of(applied, options, None, around)?);
                let mut positions = Vec::new();
                for (position, mut relation) in descriptor::kept(applied, options) {
                    if entry.is_named {
                        relation.name = format!("{}_{}", name.unraw(), relation.name);
                    }
                    if self
                        .manifest
                        .relations
                        .iter()
                        .any(|known| known.name == relation.name)
                    {
                        return Err(Error::new(
                            applied.used.span,
                            format!(
                                "this brings a second relation `{}`; name the use, as in `inner: use …`",
                                relation.name
                            ),
                        ));
                    }
                    positions.push(position);
                    self.manifest.relations.push(relation);
                }
                for input in &applied.manifest.inputs {
                    if self
                        .manifest
                        .inputs
                        .iter()
                        .all(|known| known.name != input.name)
                    {
                        self.manifest.inputs.push(manifest::Input {
                            name: input.name.clone(),
                            ty: Vec::new(),
                            needs_generator: false,
                        });
                    }
                }
                let last = self.manifest.relations.len() - 1;
                self.arms.push(
                    code!(name.span() => #first..=#last => { let which = [#(#positions),*][which - #first]; #code }),
                );
            }
            _ => {
                return Err(Error::new(
                    name.span(),
                    "`catches` names a user's function, so it goes on the `use` of the pack",
                ));
            }
        }
        Ok(())
    }
}

pub fn define(
    pack: &Pack,
    inner: &[Manifest],
    runtime: &TokenStream,
    errors: &mut Vec<Error>,
) -> TokenStream {
    let (mt, attributes): (Vec<_>, Vec<_>) = pack
        .attributes
        .iter()
        .cloned()
        .partition(|attribute| attribute.path().is_ident("mt"));
    let options = Options::default()
        .with(&mt)
        .map_err(|error| errors.push(error))
        .unwrap_or_default();
    let mut model = model::check(&pack.items, options, inner, errors);
    let clashes = model.settle_names(false, errors);
    let mut around = Surroundings {
        in_pack: true,
        ..Surroundings::default()
    };
    for parameter in &pack.parameters {
        let name = parameter.name.clone();
        match parameter.function() {
            Some(function) => around.functions.push((name, function.clone())),
            None => around.values.push((name, parameter.ty.clone())),
        }
    }
    let mut builder = Builder {
        pack,
        manifest: Manifest::default(),
        types: Vec::new(),
        generated: Parts::default(),
        calls: Vec::new(),
        arms: Vec::new(),
    };
    builder.parameters(!inner.is_empty());
    for (_, entry) in model
        .entries
        .iter()
        .enumerate()
        .filter(|(position, _)| !clashes.contains(position))
    {
        errors.extend(builder.entry(entry, &around).err());
    }
    (builder.manifest.generics, builder.manifest.types) =
        (pack.generics.params.len(), builder.types.len());

    let at = pack.name.span();
    let parameters = pack
        .parameters
        .iter()
        .map(|parameter| signature::declared(pack, parameter, runtime));
    let values = pack
        .parameters
        .iter()
        .filter(|parameter| parameter.function().is_none());
    let values = values.map(|parameter| {
        let name = &parameter.name;
        let hole = input_hole(name);
        let call = (signature::fitting(pack, parameter) != Fitting::Borrowed).then(|| quote!(()));
        code!(at => let #name = #name #call; let #hole = __mt::Hole::of(&#name);)
    });
    let generics = signature::bounded_generics(pack, &builder.generated);
    let plain = signature::listing_generics(pack, &builder.types);
    let plain_where_clause = &plain.where_clause;
    for parameter in &mut builder.manifest.parameters {
        let mut calls = builder
            .calls
            .iter()
            .filter(|(function, _)| *function == parameter.name)
            .peekable();
        parameter.is_round_trip =
            calls.peek().is_some() && calls.all(|(_, is_round_trip)| *is_round_trip);
    }
    let Builder {
        types,
        arms,
        manifest,
        ..
    } = &builder;
    let where_clause = &generics.where_clause;
    let visibility = &pack.visibility;
    let tuple = code!(at => (#(#runtime::Hole<#types>,)*));
    let cfg = Vec::from_iter(
        attributes
            .iter()
            .filter(|attribute| attribute.path().is_ident("cfg")),
    );
    // With the macro's own span, so that the lower-case name draws no lint.
    let mut name = pack.name.clone();
    name.set_span(Span::call_site().located_at(at));
    let unique = naming::hash(&format!("{:?}{}", crate::text::location(at), pack.tokens));
    let macro_name = format_ident!("__mt_pack_{}_{unique:016x}", name.unraw());
    let written = manifest.write();
    let export = matches!(visibility, Visibility::Public(_)).then(|| quote!(#[macro_export]));
    let listing = manifest
        .relations
        .iter()
        .map(|relation| format!("- `{}`: `{}`", relation.name, relation.statement));
    let signature = format!(
        "\n\n`{}({})` has these relations:\n",
        pack.name,
        Vec::from_iter(
            manifest
                .parameters
                .iter()
                .map(|parameter| format!("{}: {}", parameter.name, parameter.signature))
        )
        .join(", ")
    );
    let holes_of_types = types.iter().map(|_| code!(at => #runtime::hole()));
    let unused = pack.parameters.iter().map(|parameter| &parameter.name);
    code!(at =>
        #(#attributes)* #[doc = #signature] #(#[doc = #listing])*
        #[derive(Debug, Clone, Copy)]
        #visibility enum #name {}

        #(#cfg)*
        impl #name {
            #[doc(hidden)]
            pub fn types #plain () -> #tuple #plain_where_clause { (#(#holes_of_types,)*) }

            #[doc(hidden)]
            #[inline]
            pub fn run #generics ((case, which): (&#runtime::Case, usize), _: #tuple, #(#parameters,)* provide: &dyn #runtime::Fn()) #where_clause {
                use #runtime::{self as __mt, levels::*};
                #(let _ = #unused;)*
                #(#values)*
                if __mt::needs_providing(case) { provide(); }
                match which { #(#arms)* _ => __mt::never() }
            }
        }

        #(#cfg)* #[doc(hidden)] #export
        macro_rules! #macro_name { ([$($callback:tt)*] $($rest:tt)*) => { $($callback)*! { #written $($rest)* } }; }

        #(#cfg)* #[doc(hidden)]
        #visibility use #macro_name as #name;
    )
}
