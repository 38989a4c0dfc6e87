//! A public function, and how a call to it is written.

use super::docs::Docs;
use super::types::Ty;
use crate::suggest::expr::{Expr, expr, ident, tokens};

#[derive(Clone, PartialEq)]
pub enum Syntax {
    /// What stands before the arguments.
    Path(String),
    Method,
    Operator {
        sign: &'static str,
        borrows: bool,
    },
}

#[derive(Clone)]
pub struct Function {
    /// As the user names it, such as `my_crate::Cache::get`.
    pub path: String,
    pub name: String,
    pub syntax: Syntax,
    /// With a receiver first.
    pub parameters: Vec<(String, Ty)>,
    /// Which of them are shared references.
    pub is_borrowed: Vec<bool>,
    pub output: Ty,
    pub owner: Option<Ty>,
    /// The trait that has to be in scope.
    pub import: Option<String>,
    /// Whether it is one of a standard trait, and no item of the crate's own.
    pub is_standard: bool,
    pub is_unsafe: bool,
    pub is_async: bool,
    pub docs: Docs,
    /// For a method of a type that borrows, what makes its receiver from the first argument.
    pub view: Option<Box<Function>>,
}

impl Function {
    pub fn call(&self, arguments: &[Expr]) -> Expr {
        let passed = |(value, (_, ty)): (&Expr, &(String, Ty))| match ty {
            Ty::Closure(count, result) => {
                let ignored = vec![tokens("_"); *count];
                match **result {
                    Ty::Result(_) => expr!(|#(#ignored),*| Ok::<_, ()>(#value)),
                    _ => expr!(|#(#ignored),*| #value),
                }
            }
            _ => value.clone(),
        };
        let mut arguments = Vec::from_iter(arguments.iter().zip(&self.parameters).map(passed));
        if let Some(maker) = &self.view {
            arguments[0] = maker.answer(maker.call(&[maker.argument(0, &arguments[0])]));
        }
        let mut call = match (&self.syntax, &arguments[..]) {
            (Syntax::Method, [receiver, rest @ ..]) => {
                let name = ident(&self.name);
                expr!(#receiver.#name(#(#rest),*))
            }
            (Syntax::Operator { sign, borrows }, [left, right]) => {
                let [sign, borrow] = [*sign, if *borrows { "&" } else { "" }].map(tokens);
                expr!(#borrow #left #sign #borrow #right)
            }
            (Syntax::Path(path), _) => {
                let path = tokens(path);
                expr!(#path(#(#arguments),*))
            }
            _ => expr!(),
        };
        if self.is_unsafe {
            call = expr!(unsafe { #call });
        }
        if self.is_async {
            expr!(#call.await)
        } else {
            call
        }
    }

    /// A call of it, with a `?` if it may refuse.
    pub fn answer(&self, call: Expr) -> Expr {
        if self.output.is_fallible() {
            expr!(#call?)
        } else {
            call
        }
    }

    /// A value as its parameter takes it in plain Rust, where nothing is borrowed unasked.
    pub fn argument(&self, position: usize, value: &Expr) -> Expr {
        let is_receiver = position == 0 && self.syntax == Syntax::Method;
        let is_operand = matches!(self.syntax, Syntax::Operator { .. });
        if !self.is_borrowed[position] || is_receiver || is_operand {
            value.clone()
        } else if self.is_standard && self.parameters[position].1.is_sequence() {
            // `From<&str>` does not take a `&String`.
            expr!(&#value[..])
        } else {
            expr!(&#value)
        }
    }

    pub fn changes_its_receiver(&self) -> bool {
        self.syntax == Syntax::Method && matches!(self.parameters[0].1, Ty::Mutable(_))
    }

    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.name.split('_')
    }

    /// Whether its name has one of the words.
    pub fn is_named(&self, words: &str) -> bool {
        self.words()
            .any(|own| words.split(' ').any(|word| word == own))
    }

    /// Whether its name is that of an operation that is not defined on zero, or below it.
    pub fn needs_positive_numbers(&self) -> bool {
        self.is_named("div mod rem multiple root sqrt log ilog")
    }

    pub fn types(&self) -> Vec<&Ty> {
        self.parameters.iter().map(|(_, ty)| ty).collect()
    }
}
