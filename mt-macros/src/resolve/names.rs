//! Variables: where they are bound, and the places that refer to them.

use proc_macro2::Ident;
use quote::ToTokens;
use syn::visit::{self, Visit};
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, Pat, UnOp};

use super::Resolver;
use crate::forms::{bare, is_variable_name, name_of, owner_of};
use crate::text::{text, words};
use crate::tree::{
    Event, Id, Kind, Origin, Place, Projection, Template, Usage, Variable, VariableId,
};

/// What these patterns do with the value that they are matched against.
pub(super) fn usage_by<'a>(patterns: impl IntoIterator<Item = &'a Pat>) -> Usage {
    struct Bindings(Vec<Usage>);

    impl Visit<'_> for Bindings {
        fn visit_pat_ident(&mut self, binding: &syn::PatIdent) {
            self.0.extend(match (binding.by_ref, binding.mutability) {
                (Some(_), Some(_)) => Some(Usage::Changed),
                (Some(_), None) => Some(Usage::Borrowed),
                (None, _) => is_variable_name(&binding.ident).then_some(Usage::Matched),
            });
            visit::visit_pat_ident(self, binding);
        }

        fn visit_expr(&mut self, _: &Expr) {}
    }

    let mut found = Bindings(Vec::new());
    patterns
        .into_iter()
        .for_each(|pattern| found.visit_pat(pattern));
    let strongest = [Usage::Changed, Usage::Borrowed, Usage::Matched];
    strongest
        .into_iter()
        .find(|usage| found.0.contains(usage))
        .unwrap_or(Usage::Borrowed)
}

struct Binder<'r, 'a> {
    resolver: &'r mut Resolver<'a>,
    origin: Origin,
    source: Option<Id>,
    bound: Vec<VariableId>,
}

impl VisitMut for Binder<'_, '_> {
    fn visit_pat_ident_mut(&mut self, binding: &mut syn::PatIdent) {
        let variables = &self.resolver.tree.variables;
        // Each alternative of a pattern binds the same names.
        let is_new = self
            .bound
            .iter()
            .all(|id| variables[*id].name != binding.ident);
        if is_new && is_variable_name(&binding.ident) {
            let id = self.resolver.declare(&binding.ident, self.origin);
            let variable = &mut self.resolver.tree.variables[id];
            variable.source = self.source;
            variable.is_mut = binding.mutability.is_some() && binding.by_ref.is_none();
            self.bound.push(id);
        }
        visit_mut::visit_pat_ident_mut(self, binding);
    }

    fn visit_pat_guard_mut(&mut self, pattern: &mut syn::PatGuard) {
        self.visit_pat_mut(&mut pattern.pat);
        self.resolver.replace(&mut pattern.guard, Usage::Test);
    }

    fn visit_expr_mut(&mut self, _: &mut Expr) {}

    fn visit_type_mut(&mut self, _: &mut syn::Type) {}
}

impl Resolver<'_> {
    pub(super) fn declare(&mut self, name: &Ident, origin: Origin) -> VariableId {
        let id = self.tree.variables.len();
        self.tree.variables.push(Variable {
            name: name.clone(),
            origin,
            source: None,
            is_mut: false,
        });
        if origin != Origin::Input {
            self.tree.flow.add(Event::Bind(id));
            self.visible.push(id);
        }
        id
    }

    pub(super) fn bind(
        &mut self,
        pattern: &mut Pat,
        origin: Origin,
        source: Option<Id>,
    ) -> Vec<VariableId> {
        let mut binder = Binder {
            resolver: self,
            origin,
            source,
            bound: Vec::new(),
        };
        binder.visit_pat_mut(pattern);
        binder.bound
    }

    /// A variable that is declared, or a free input that has been met.
    pub(super) fn known(&self, name: &Ident) -> Option<VariableId> {
        let variables = &self.tree.variables;
        let inputs = (0..variables.len()).filter(|id| variables[*id].origin == Origin::Input);
        let visible = self.visible.iter().rev().copied();
        visible
            .chain(inputs)
            .find(|id| variables[*id].name == *name)
    }

    pub(super) fn variable(&mut self, name: &Ident) -> Option<VariableId> {
        let is_free = || {
            let plain = name.to_string();
            name != "self"
                && plain
                    .trim_start_matches('_')
                    .starts_with(char::is_lowercase)
        };
        self.known(name).or_else(|| {
            (self.scope.is_open && is_free()).then(|| self.declare(name, Origin::Input))
        })
    }

    /// A free name that stands only where we cannot read the code is no input after all.
    pub(super) fn drop_false_inputs(&mut self) {
        for variable in self.scope.names.len()..self.tree.variables.len() {
            let uses = Vec::from_iter(self.tree.uses_of(variable));
            if self.tree.variables[variable].origin == Origin::Input
                && uses.iter().all(|id| self.tree[*id].usage == Usage::Opaque)
            {
                for id in uses {
                    self.tree.nodes[id].kind = Kind::Rust(Template::of(None::<Ident>));
                }
            }
        }
    }

    /// The expression as a place, if it is a variable or a part of one.
    pub(super) fn place(&mut self, expression: &Expr) -> Option<Kind> {
        let name = owner_of(expression)?.clone();
        let variable = self.variable(&name)?;
        let mut syntax = expression.clone();
        let mut fields = Vec::new();
        let projection = self.project(&mut syntax, &mut fields);
        self.tree.flow.add(Event::Use(self.parent?));
        Some(Kind::Place(Place {
            name,
            variable,
            fields,
            projection,
            template: Template::of(syntax),
        }))
    }

    fn project(&mut self, place: &mut Expr, fields: &mut Vec<String>) -> Projection {
        match place {
            Expr::Paren(syn::ExprParen { expr, .. }) | Expr::Group(syn::ExprGroup { expr, .. }) => {
                self.project(expr, fields)
            }
            Expr::Field(field) => match self.project(&mut field.base, fields) {
                Projection::Whole | Projection::Field => {
                    fields.push(text(&field.member));
                    Projection::Field
                }
                _ => Projection::Element,
            },
            Expr::Index(index) => {
                self.project(&mut index.expr, fields);
                let is_slice = matches!(bare(&index.index), Expr::Range(_));
                self.replace(&mut index.index, Usage::Value);
                if is_slice {
                    Projection::Indirect
                } else {
                    Projection::Element
                }
            }
            Expr::Unary(pointer) if matches!(pointer.op, UnOp::Deref(_)) => {
                self.project(&mut pointer.expr, fields);
                Projection::Indirect
            }
            _ => {
                *place = Template::root();
                Projection::Whole
            }
        }
    }

    /// Adds a use of a variable that is named in a string or in code that we cannot read.
    pub(super) fn mention(&mut self, name: &Ident, usage: Usage) -> Option<Id> {
        self.variable(name)?;
        Some(self.expression(&syn::parse_quote!(#name), usage))
    }

    pub(super) fn mention_all(&mut self, tokens: &impl ToTokens) {
        for word in words(tokens) {
            if syn::parse2::<Ident>(word.to_token_stream()).is_ok() {
                self.mention(&word, Usage::Opaque);
            }
        }
    }

    /// What `catches` puts in the place of this path.
    pub(super) fn replacement(&self, path: &Expr) -> Option<Expr> {
        let replacement = self.scope.replacement.as_ref()?;
        let is_variable = name_of(path).is_some_and(|name| self.known(name).is_some());
        (!is_variable && replacement.replaces(&text(path))).then(|| replacement.with.clone())
    }
}
