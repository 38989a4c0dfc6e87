//! What the `use` of a pack gives to the statement of one of its relations.

use std::collections::BTreeMap;

use mt_core::model::record::Relation;
use syn::parse::Parser;
use syn::punctuated::Punctuated;
use syn::{Expr, ExprAssign, Token};

use super::moves::mentions;
use super::sources::Sources;
use super::transcript::key;

/// The arguments stand last in the text of its generators, after a `;`.
fn arguments(generators: &str) -> Option<BTreeMap<String, Expr>> {
    let parser = Punctuated::<ExprAssign, Token![,]>::parse_terminated;
    let mut starts = generators.match_indices("; ");
    let list = starts.find_map(|(start, _)| parser.parse_str(&generators[start + 2..]).ok())?;
    Some(
        list.into_iter()
            .map(|given| (key(&given.left), *given.right))
            .collect(),
    )
}

/// `None` unless the statement needs only values, and functions whose signatures can be read.
pub fn parameters(relation: &Relation, sources: &Sources) -> Option<BTreeMap<String, Expr>> {
    let text = &relation.statement;
    let mut words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
    let names_a_type = words.any(|word| {
        word.starts_with(char::is_uppercase) && !["Some", "None", "Ok", "Err"].contains(&word)
    });
    let (tokens, given) = (text.parse().ok()?, arguments(&relation.generators)?);
    let is_plain = |(name, value): (&String, &Expr)| {
        mentions(Clone::clone(&tokens), name) == 0
            || matches!(value, Expr::Lit(_)) && !text.contains("within")
            || key(value)
                .rsplit("::")
                .next()
                .is_some_and(|last| sources.function(last).is_some())
    };
    (!names_a_type && given.iter().all(is_plain)).then_some(given)
}
