//! The syntax tree of a block, as written.

use proc_macro2::{Ident, Span, TokenStream};
use syn::{Attribute, Expr, Generics, Path, Stmt, Type, TypeFnPtr, Visibility};

#[derive(Clone)]
pub struct Item {
    pub attributes: Vec<Attribute>,
    pub name: Option<Ident>,
    pub kind: Kind,
    /// All its tokens, attributes included.
    pub tokens: TokenStream,
}

#[derive(Clone)]
pub enum Kind {
    Relation(Box<Statement>),
    Group { binders: Vec<Binder>, items: Vec<Item> },
    Use(Use),
}

#[derive(Clone)]
pub struct Statement {
    /// The Rust statements before the claim.
    pub steps: Vec<Stmt>,
    /// With `==` in place of `~=`.
    pub claim: Expr,
    pub approximate: bool,
    pub tolerance: Option<Expr>,
    pub condition: Option<Expr>,
    pub tokens: TokenStream,
    pub span: Span,
}

#[derive(Clone)]
pub struct Binder {
    pub name: Ident,
    pub ty: Option<Type>,
    pub strategy: Option<Expr>,
    pub tokens: TokenStream,
}

#[derive(Clone)]
pub struct Use {
    pub path: Path,
    pub arguments: Vec<Argument>,
    pub generators: Vec<Binder>,
    pub span: Span,
}

#[derive(Clone)]
pub struct Argument {
    pub name: Option<Ident>,
    pub value: Expr,
}

#[derive(Clone)]
pub struct Pack {
    pub attributes: Vec<Attribute>,
    pub visibility: Visibility,
    pub name: Ident,
    pub generics: Generics,
    pub parameters: Vec<Parameter>,
    pub items: Vec<Item>,
    pub tokens: TokenStream,
}

#[derive(Clone)]
pub struct Parameter {
    pub name: Ident,
    pub ty: Type,
}

impl Parameter {
    pub fn function(&self) -> Option<&TypeFnPtr> {
        match &self.ty {
            Type::FnPtr(function) => Some(function),
            _ => None,
        }
    }
}

/// Every `use` among `items`, in the order of the source.
pub fn uses(items: &[Item]) -> Vec<&Use> {
    items
        .iter()
        .flat_map(|item| match &item.kind {
            Kind::Use(used) => vec![used],
            Kind::Group { items, .. } => uses(items),
            Kind::Relation(_) => Vec::new(),
        })
        .collect()
}
