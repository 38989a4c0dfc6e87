//! Writes what a transformation gave in place of its call.

use mt_core::model::protocol::{Call, Typed};
use quote::format_ident;
use syn::visit::{self, Visit};
use syn::{Expr, ExprCall, parse_quote};

use super::statement::Rewriter;
use super::transcript::key;

/// Finds a call of a function that is no variant and no marker.
#[derive(Default)]
struct Callee(Option<String>);

impl Visit<'_> for Callee {
    fn visit_expr_call(&mut self, call: &ExprCall) {
        let path = key(&call.func);
        if path
            .rsplit("::")
            .next()
            .is_some_and(|name| name.starts_with(char::is_lowercase))
        {
            self.0.get_or_insert(path);
        }
        visit::visit_expr_call(self, call);
    }
}

impl Rewriter<'_, '_> {
    /// What stands for a call that drew, or that is ours. Its arguments are rewritten already.
    pub fn frozen(&mut self, name: &str, call: &Expr, results: &[Call]) -> Expr {
        let mut inner = Callee::default();
        if let Expr::Call(call) = call {
            call.args
                .iter()
                .for_each(|argument| inner.visit_expr(argument));
        }
        // A value made from a function's output would stay wrong after the function's repair.
        if let (Some(function), Expr::Call(call), Some(first)) = (inner.0, call, results.first()) {
            let (list, ty) = (&call.args[0], &first.value.ty);
            match self.is_ours(call) && key(&call.func).rsplit("::").next() == Some("reverse") {
                true if ty.ends_with("::String") => return parse_quote!(String::from_iter(#list.chars().rev())),
                true if ty.starts_with("alloc::vec::Vec<") => return parse_quote!(Vec::from_iter(#list.iter().rev().cloned())),
                _ => self.writer.notes.push(format!(
                    "The value of `{name}` is made from what `{function}` gave in this case; change it if a repair changes that."
                )),
            }
        }
        self.drawn(
            name,
            &Vec::from_iter(results.iter().map(|call| &call.value)),
        )
    }

    /// A new variable for what a call gave.
    fn named_after(&mut self, call: &str) -> syn::Ident {
        let words = call
            .split(|c: char| !c.is_ascii_alphanumeric())
            .filter(|word| word.starts_with(char::is_alphabetic));
        let stem = Vec::from_iter(words.take(3)).join("_").to_lowercase();
        let mut names = (1..).map(|number| match number {
            1 => format!("{stem}_value"),
            number => format!("{stem}_value_{number}"),
        });
        let name = names
            .find(|name| !self.values.contains(name))
            .unwrap_or_default();
        self.values.push(name.clone());
        format_ident!("{name}")
    }

    fn drawn(&mut self, call: &str, values: &[&Typed]) -> Expr {
        let earlier = self.met.get(call).cloned().unwrap_or_default();
        let Some(first) = values.first() else {
            return self.writer.gap(format!(
                "`{call}` needs the library, and gave no value in this case"
            ));
        };
        let ty = self.writer.speller.spelled(&first.ty);
        if !self.repeats && self.text.matches(call).count() == values.len() {
            let value = self
                .writer
                .value(call, values.get(earlier.len()).unwrap_or(first));
            let name = self.named_after(call);
            self.met.entry(call.into()).or_default().push(name.clone());
            self.hoisted.push(parse_quote!(let #name: #ty = #value;));
            return parse_quote!(#name);
        }
        let name = earlier
            .first()
            .cloned()
            .unwrap_or_else(|| self.named_after(call));
        if earlier.is_empty() {
            self.met.insert(call.into(), vec![name.clone()]);
            let values = Vec::from_iter(values.iter().map(|value| self.writer.value(call, value)));
            self.hoisted
                .push(parse_quote!(let mut #name = Vec::<#ty>::from([#(#values),*]).into_iter();));
        }
        // The case ended after its last value, and so does the test once it passes.
        parse_quote!(match #name.next() { Some(value) => value, None => return })
    }
}
