//! The syntax tree of a block, as written.

use proc_macro2::{Ident, Span, TokenStream};
use syn::{Attribute, Expr, Generics, Pat, Path, Stmt, Type, TypeFnPtr, Visibility};

#[derive(Clone)]
pub struct Item {
    pub attributes: Vec<Attribute>,
    pub name: Option<Ident>,
    /// Ends its name, in a list of types.
    pub suffix: String,
    pub kind: Kind,
    /// All its tokens, attributes included.
    pub tokens: TokenStream,
}

impl Item {
    pub fn add_suffix(&mut self, suffix: &str) {
        self.suffix.insert_str(0, &format!("_{suffix}"));
        if let Kind::Group { items, .. } = &mut self.kind {
            items.iter_mut().for_each(|item| item.add_suffix(suffix));
        }
    }
}

#[derive(Clone)]
pub enum Kind {
    Relation(Box<Statement>),
    Group {
        /// `None` for a list of types.
        binders: Option<Vec<Binder>>,
        items: Vec<Item>,
    },
    Use(Use),
}

#[derive(Clone)]
pub struct Statement {
    /// The `classify` and `cover` of its groups.
    pub labels: Vec<Stmt>,
    /// The Rust statements before the claim.
    pub steps: Vec<Stmt>,
    /// `None` for a block that ends in an assertion, or in a loop or a branch that holds its claims.
    pub claim: Option<Expr>,
    pub condition: Option<Expr>,
    /// Whether it ends as only a claim would: with no `;`, or after a `=>`.
    pub ends_bare: bool,
    pub tokens: TokenStream,
    pub span: Span,
}

impl Statement {
    /// The paths in it, and whether each is called.
    pub fn paths(&self) -> Vec<(String, bool)> {
        let steps = self.steps.iter().flat_map(crate::forms::paths_in_step);
        steps
            .chain(self.claim.iter().flat_map(crate::forms::paths_in))
            .collect()
    }
}

#[derive(Clone)]
pub struct Binder {
    pub name: Ident,
    /// If it is one, `name` is made up.
    pub pattern: Option<Pat>,
    pub ty: Option<Type>,
    pub strategy: Option<Expr>,
    pub tokens: TokenStream,
}

impl Binder {
    /// An input that no `for` declares.
    pub fn free(name: &Ident) -> Self {
        Self {
            name: name.clone(),
            pattern: None,
            ty: None,
            strategy: None,
            tokens: quote::quote!(#name),
        }
    }

    /// The names that it gives to the statement.
    pub fn names(&self) -> Vec<Ident> {
        self.pattern
            .as_ref()
            .map_or_else(|| vec![self.name.clone()], crate::forms::bound_names)
    }

    /// Its name in reports and pins.
    pub fn label(&self) -> String {
        self.pattern.as_ref().map_or_else(
            || syn::ext::IdentExt::unraw(&self.name).to_string(),
            crate::text::text,
        )
    }
}

/// The body of `states!`.
pub struct Machine {
    pub pattern: Pat,
    pub start: Expr,
    pub items: Vec<Item>,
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
    /// The type parameters that stand for an `impl Trait`.
    pub anonymous: Vec<Ident>,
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
