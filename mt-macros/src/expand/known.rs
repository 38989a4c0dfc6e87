//! The code of the `known` option, whose conditions read the inputs.

use proc_macro2::{Ident, TokenStream};
use syn::ext::IdentExt;
use syn::{Error, Expr, Result};

use super::adapter::listed;
use super::strategy::{self, Strategy};
use crate::manifest::Manifest;
use crate::options::Options;
use crate::resolve::Scope;
use crate::text::first_span;
use crate::tokens::{code, input_hole};
use crate::tree::Origin;

fn resolved(
    condition: &Expr,
    scope: &Scope,
    inputs: &[Ident],
) -> Result<(Vec<Ident>, TokenStream)> {
    let Strategy {
        mut reads,
        preamble,
        built,
    } = strategy::of(condition, &scope.clone().with(inputs, Origin::Outer));
    reads.retain(|name| inputs.contains(name));
    if reads.is_empty() {
        let message = "this condition reads no input, so it would set aside every violation or none; \
            to let the relation fail quietly, write `#[mt(warn)]`";
        return Err(Error::new_spanned(condition, message));
    }
    Ok((reads, code!(first_span(condition) => { #preamble #built })))
}

/// For a relation that has `filled` some of the `declared` inputs. A condition that reads another
/// is meant for another relation of the group.
pub fn in_relation(
    options: &Options,
    scope: &Scope,
    declared: &[Ident],
    filled: &[Ident],
) -> Result<TokenStream> {
    let mut code = TokenStream::new();
    for (name, condition) in &options.known {
        let (reads, test) = resolved(condition, scope, declared)?;
        if reads.iter().all(|input| filled.contains(input)) {
            let label = name.unraw().to_string();
            code.extend(code!(name.span() => __mt::known(case, #label, || #test);));
        }
    }
    Ok(code)
}

pub fn in_use(options: &Options, scope: &Scope, manifest: &Manifest) -> Result<TokenStream> {
    let mut code = TokenStream::new();
    for (name, condition) in &options.known {
        let (at, label) = (name.span(), name.unraw().to_string());
        let type_of = |word: &Ident| {
            let input = manifest.inputs.iter().find(|input| *word == input.name)?;
            Some(listed(*input.ty.first()?, at))
        };
        let mut inputs = crate::text::words(condition);
        inputs.retain(|word| type_of(word).is_some());
        let (reads, test) = resolved(condition, scope, &inputs)?;
        let (names, positions) = (reads.iter().map(Ident::to_string), 0..reads.len());
        let (holes, types) = (reads.iter().map(input_hole), reads.iter().map(type_of));
        code.extend(
            code!(at => __mt::known_in_pack(case, #label, &[#(#names),*], move |values| {
            #(let #holes = #types; let #reads = __mt::known_input(#holes, values[#positions]);)*
            #test
        });),
        );
    }
    Ok(code)
}
