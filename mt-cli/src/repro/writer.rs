//! What all parts of one test share: its imports, and the comments on what could not be written.

use std::collections::BTreeMap;

use mt_core::model::protocol::Typed;
use mt_core::text::cut;
use syn::{Expr, parse_quote};

use super::types::Speller;

pub struct Writer<'a> {
    pub speller: Speller<'a>,
    /// For each gap, the number in its `todo!` and what belongs there.
    pub gaps: Vec<String>,
    pub notes: Vec<String>,
    /// For a relation of a pack, what its `use` gives for each parameter.
    pub parameters: Option<BTreeMap<String, Expr>>,
    /// The text of the claim that failed, without spaces, if the report names it.
    pub failed: Option<String>,
    /// The `Debug` texts of its sides.
    pub sides: &'a [String],
}

impl Writer<'_> {
    pub fn given(&self, parameter: &str) -> Option<&Expr> {
        self.parameters.as_ref()?.get(parameter)
    }

    pub fn gap(&mut self, comment: String) -> Expr {
        self.gaps.push(comment);
        let label = format!("gap {}", self.gaps.len());
        parse_quote!(todo!(#label))
    }

    pub fn value(&mut self, name: &str, Typed { ty, text }: &Typed) -> Expr {
        let code = self
            .speller
            .value(ty, text)
            .and_then(|code| syn::parse2(code).ok());
        code.unwrap_or_else(|| {
            let text = cut(text, 2_000);
            self.gap(format!(
                "`{name}`, a `{ty}`, cannot be written as code. It is {text}"
            ))
        })
    }
}
