//! Keeps the names of a block's tests apart.

use std::collections::{HashMap, HashSet};

use proc_macro2::Ident;
use quote::{ToTokens, quote};
use syn::Error;
use syn::ext::IdentExt;

use super::{Model, What};
use crate::naming;
use crate::syntax::Use;
use crate::text::text;

impl What {
    fn identity(&self) -> String {
        match self {
            Self::Relation(relation) => {
                relation.text.clone()
                    + &String::from_iter(
                        relation
                            .binders
                            .iter()
                            .flatten()
                            .map(|binder| text(&binder.tokens)),
                    )
            }
            Self::Use(applied) => {
                let Use {
                    path,
                    arguments,
                    generators,
                    ..
                } = &applied.used;
                let mut tokens = proc_macro2::TokenStream::new();
                path.to_tokens(&mut tokens);
                arguments
                    .iter()
                    .for_each(|argument| argument.value.to_tokens(&mut tokens));
                generators
                    .iter()
                    .for_each(|generator| generator.tokens.to_tokens(&mut tokens));
                text(&tokens)
            }
            Self::Control(..) => String::new(),
        }
    }
}

impl Model {
    /// Makes the names of unnamed entries distinct, and gives the positions of those that clash.
    pub fn settle_names(
        &mut self,
        hides_functions: bool,
        errors: &mut Vec<Error>,
    ) -> HashSet<usize> {
        let mut counts = HashMap::<String, usize>::new();
        self.entries
            .iter()
            .for_each(|entry| *counts.entry(entry.name.to_string()).or_default() += 1);
        let identities = Vec::from_iter(self.entries.iter().map(|entry| entry.what.identity()));
        let mut called = HashSet::new();
        for entry in &mut self.entries.iter().filter(|_| hides_functions) {
            match &entry.what {
                What::Relation(relation) => called.extend(
                    relation
                        .statement
                        .paths()
                        .into_iter()
                        .filter(|(_, is_called)| *is_called)
                        .map(|(path, _)| path),
                ),
                What::Use(applied) => called.extend(
                    applied
                        .used
                        .arguments
                        .iter()
                        .map(|argument| text(&argument.value)),
                ),
                What::Control(..) => {}
            }
        }
        let mut seen = HashSet::new();
        let mut clashes = HashSet::new();
        for (position, entry) in self.entries.iter_mut().enumerate() {
            if !entry.is_named && counts[&entry.name.to_string()] > 1 {
                let members = if let What::Control(_, members) = &entry.what {
                    members.clone()
                } else {
                    position..position + 1
                };
                // Pins and locks go by these names, so what is hashed must not change.
                let difference = format!(
                    "{}{:?}",
                    identities[members].concat(),
                    Vec::from_iter(
                        entry
                            .options
                            .values
                            .iter()
                            .filter(|(name, _)| name != "should_panic")
                    )
                );
                entry.name = Ident::new(
                    &naming::with_hash(&entry.name.to_string(), &difference),
                    entry.name.span(),
                );
            }
            let name = entry.name.unraw().to_string();
            let cfg = &entry.options.cfg;
            let message = match (
                seen.insert((name.clone(), text(&quote!(#(#cfg)*)))),
                entry.is_named,
            ) {
                (false, true) => format!("the name `{name}` is used twice; rename one"),
                (false, false) => "this is written twice; remove one, or name them".into(),
                _ if called.contains(&name) && matches!(entry.what, What::Relation(_)) => {
                    format!(
                        "a test named `{name}` would hide the function `{name}`; choose another name"
                    )
                }
                _ => continue,
            };
            errors.push(Error::new(entry.name.span(), message));
            clashes.insert(position);
        }
        clashes
    }
}
