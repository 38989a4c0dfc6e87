//! What a candidate states, and how that is written.

use std::collections::BTreeSet;

use proc_macro2::TokenStream;
use quote::quote;

use super::api::Ty;
use super::expr::{Expr, ident, indented, names_in, statement};

#[derive(Clone)]
pub enum Test {
    Holds(Expr),
    Close(Expr, Expr),
    /// The call after a `use`.
    Pack(Expr),
    /// Nothing but that the steps return.
    Returns,
}

#[derive(Clone)]
pub enum Step {
    Let(&'static str, Expr),
    /// A call whose result is dropped.
    Discard(Expr),
    Do(Expr),
}

#[derive(Clone)]
pub struct Claim {
    pub steps: Vec<Step>,
    pub test: Test,
    pub condition: Option<Expr>,
    /// The names of checks that may warn.
    pub allowed: Vec<&'static str>,
    /// For a pack, a type of the crate and the strategy for it.
    pub generator: Option<(Ty, Expr)>,
}

/// `Some` claim that an expression is true, built as `quote!` builds tokens.
macro_rules! holds {
    ($($tokens:tt)*) => {{
        use $crate::suggest::claim::{Claim, Test};
        Some(Claim::new(Test::Holds($crate::suggest::expr::expr!($($tokens)*))))
    }};
}
pub(super) use holds;

impl Step {
    fn tokens(&self) -> TokenStream {
        match self {
            Self::Let(name, value) => {
                let name = ident(name);
                quote!(let #name = #value;)
            }
            Self::Discard(call) => quote!(let _ = #call;),
            Self::Do(call) => quote!(#call;),
        }
    }
}

impl Claim {
    pub fn new(test: Test) -> Self {
        Self {
            steps: Vec::new(),
            test,
            condition: None,
            allowed: Vec::new(),
            generator: None,
        }
    }

    pub fn after(mut self, steps: impl IntoIterator<Item = Step>) -> Option<Self> {
        self.steps.extend(steps);
        Some(self)
    }

    pub fn given(mut self, condition: Option<Expr>) -> Option<Self> {
        self.condition = condition;
        Some(self)
    }

    pub fn allowing(mut self, check: &'static str) -> Option<Self> {
        self.allowed.push(check);
        Some(self)
    }

    pub fn is_pack(&self) -> bool {
        matches!(self.test, Test::Pack(_))
    }

    pub fn names(&self) -> BTreeSet<String> {
        let steps = self.steps.iter().map(Step::tokens);
        let test = match &self.test {
            Test::Holds(one) | Test::Pack(one) => quote!(#one),
            Test::Close(left, right) => quote!(#left #right),
            Test::Returns => quote!(),
        };
        let (condition, generator) = (&self.condition, self.generator.as_ref().map(|(_, it)| it));
        names_in(quote!(#(#steps)* #test #condition #generator))
    }

    /// What it needs in `#[mt(…)]`.
    pub fn options(&self) -> Vec<String> {
        let allowed = self.allowed.iter().map(|check| format!("allow({check})"));
        let generator = self
            .generator
            .iter()
            .map(|(ty, values)| format!("generate({ty} = {values})"));
        allowed.chain(generator).collect()
    }

    /// As a statement of `metamorphic!`.
    pub fn written(&self, name: &str) -> String {
        let mut test = match &self.test {
            Test::Holds(claim) => claim.to_string(),
            Test::Close(left, right) => format!("{left} ~= {right}"),
            Test::Pack(call) => format!("use {call}"),
            Test::Returns => "true".into(),
        };
        if let Some(condition) = &self.condition {
            let gap = if test.len() > 50 { "\n    " } else { " " };
            test += &format!("{gap}where {condition}");
        }
        if !self.steps.is_empty() {
            let steps = statement(self.steps.iter().map(Step::tokens).collect());
            format!("{name}: {{\n{}{}}}\n", indented(&steps), indented(&test))
        } else if name.len() + test.len() > 88 || test.contains('\n') {
            format!("{name}:\n{}", indented(&(test + ";")))
        } else {
            format!("{name}: {test};\n")
        }
    }
}
