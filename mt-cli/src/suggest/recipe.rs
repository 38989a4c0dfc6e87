//! How values of one of the crate's types are made, and the functions that are written for it.

use std::collections::BTreeSet;

use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::api::Ty;
use super::binder::{Binder, group};
use super::expr::{Expr, expr, ident, indented, item, names_in};

/// A function that is written beside the relations that need it.
#[derive(Clone)]
pub struct Helper {
    pub name: String,
    pub code: String,
    /// The names in its code.
    pub uses: BTreeSet<String>,
    /// The positions in the API of the functions that it calls.
    pub functions: Vec<usize>,
}

impl Helper {
    pub fn new(name: &str, code: TokenStream) -> Self {
        Self {
            name: name.into(),
            uses: names_in(&code),
            code: item(code),
            functions: Vec::new(),
        }
    }
}

#[derive(Clone)]
pub struct Maker {
    pub value: Expr,
    pub function: Option<usize>,
}

#[derive(Clone)]
pub struct Step {
    pub binders: Vec<Binder>,
    pub call: Expr,
    pub function: usize,
}

#[derive(Clone)]
pub struct Recipe {
    pub ty: Ty,
    /// The type with its lifetimes.
    pub written: Ty,
    /// The variable for a value, such as `lru_cache`.
    pub noun: String,
    /// What its helpers are named after.
    pub name: String,
    /// Without `Clone`, only `states!` can make it an input.
    pub is_clone: bool,
    pub makers: Vec<Maker>,
    pub steps: Vec<Step>,
    /// Steps that are not among those, as they fail in some histories.
    pub failing: Vec<Step>,
}

impl Recipe {
    /// The strategy for its values.
    pub fn values(&self) -> Expr {
        let name = ident(&format!("{}_values", self.name));
        expr!(#name())
    }

    /// The strategy for values on which no step was taken.
    pub fn new_values(&self) -> Expr {
        let new = ident(&format!("new_{}", self.name));
        expr!(generate::from_fn(#new))
    }

    /// A copy with more steps, whose helpers have other names.
    pub fn with_steps(&self, suffix: &str, more: &[Step]) -> Self {
        Self {
            name: format!("{}_with_{suffix}", self.name),
            steps: [&self.steps, more].concat(),
            ..self.clone()
        }
    }

    fn constructor(&self) -> Helper {
        let (ty, new) = (&self.written, ident(&format!("new_{}", self.name)));
        let values = Vec::from_iter(self.makers.iter().map(|maker| &maker.value));
        let body = match values.split_last() {
            Some((last, others @ [_, ..])) => {
                let count = Literal::usize_unsuffixed(values.len());
                let numbers = (0..others.len()).map(Literal::usize_unsuffixed);
                quote!(match draw(0..#count) { #(#numbers => #others,)* _ => #last })
            }
            _ => quote!(#(#values)*),
        };
        Helper {
            functions: self.makers.iter().filter_map(|one| one.function).collect(),
            ..Helper::new(&new.to_string(), quote!(fn #new() -> #ty { #body }))
        }
    }

    fn strategy(&self) -> Helper {
        let Self { written, noun, .. } = self;
        let name = format!("{}_values", self.name);
        let (values, new) = (self.new_values(), ident(&format!("new_{}", self.name)));
        if self.is_clone && self.steps.is_empty() {
            let function = ident(&name);
            return Helper::new(
                &name,
                quote!(fn #function() -> generate::Gen<#written> { #values }),
            );
        }
        // A report shows what was drawn, if it can keep a copy.
        let start = if self.is_clone {
            expr!(draw(#values))
        } else {
            expr!(#new())
        };
        let mut uses = names_in(&start);
        let mut body = format!("let mut {noun} = {start};\n");
        for Step { binders, call, .. } in &self.steps {
            body += &group(binders, &format!("{call};\n"));
            uses.extend(binders.iter().flat_map(|one| names_in(one.strategy())));
        }
        if self.steps.is_empty() {
            body += &format!("std::hint::black_box(&mut {noun});\n");
        }
        let states = indented(&format!("metamorphic::states! {{\n{}}}", indented(&body)));
        Helper {
            code: format!("fn {name}() -> generate::States<{written}> {{\n{states}}}\n"),
            name,
            uses,
            functions: self.steps.iter().map(|step| step.function).collect(),
        }
    }

    pub fn helpers(&self) -> [Helper; 2] {
        [self.constructor(), self.strategy()]
    }
}
