//! Tells inputs from the names that the statement binds itself.

use proc_macro2::Ident;
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, Pat};

use super::{Lower, input_variable};

#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    /// Copied or lent like an input, while it has further uses.
    Shared,
    /// As in plain Rust, while it has further uses.
    AsWritten,
    /// Given away, because this is its last use.
    Last,
}

pub struct Local {
    name: Ident,
    access: Access,
    depth: usize,
    /// Whether something may still borrow from it.
    lent: bool,
}

struct Binding<'a>(&'a mut Lower, Access);

impl VisitMut for Binding<'_> {
    fn visit_pat_ident_mut(&mut self, pattern: &mut syn::PatIdent) {
        let access = if pattern.mutability.is_some() || pattern.by_ref.is_some() { Access::AsWritten } else { self.1 };
        self.0.count_use(&pattern.ident);
        self.0.locals.push(Local { name: pattern.ident.clone(), access, depth: self.0.depth, lent: false });
        visit_mut::visit_pat_ident_mut(self, pattern);
    }

    fn visit_pat_guard_mut(&mut self, pattern: &mut syn::PatGuard) {
        self.visit_pat_mut(&mut pattern.pat);
        self.0.visit_expr_mut(&mut pattern.guard);
    }

    fn visit_expr_mut(&mut self, _: &mut Expr) {}

    fn visit_type_mut(&mut self, _: &mut syn::Type) {}
}

impl Lower {
    pub(super) fn bind(&mut self, pattern: &mut Pat, access: Access) {
        Binding(self, access).visit_pat_mut(pattern);
    }

    pub(super) fn local(&self, name: &Ident) -> Option<&Local> {
        self.locals.iter().rev().find(|local| local.name == *name)
    }

    /// Whether it is certainly an input, even where it is called or inside an unknown macro.
    pub(super) fn is_known_input(&self, name: &Ident) -> bool {
        self.local(name).is_none() && self.context.inputs.contains(name)
    }

    pub(super) fn is_input(&self, name: &Ident) -> bool {
        let is_free_name =
            || name != "self" && name.to_string().trim_start_matches('_').starts_with(char::is_lowercase);
        self.is_known_input(name) || (self.context.open && self.local(name).is_none() && is_free_name())
    }

    pub(super) fn use_input(&mut self, name: &Ident) -> Ident {
        if !self.used.contains(name) {
            self.used.push(name.clone());
        }
        input_variable(name)
    }

    fn count_use(&mut self, name: &Ident) -> usize {
        let remaining = self.remaining.entry(name.to_string()).or_default();
        *remaining = remaining.saturating_sub(1);
        *remaining
    }

    /// Notes a use of a name that is left as it is.
    pub(super) fn pass_name(&mut self, name: &Ident) {
        self.count_use(name);
    }

    /// Notes a use of a local as an argument, and says how to pass it.
    pub(super) fn access(&mut self, name: &Ident) -> Option<Access> {
        let position = self.locals.iter().rposition(|local| local.name == *name)?;
        let is_last = self.count_use(name) == 0;
        let local = &mut self.locals[position];
        if is_last && !local.lent && local.depth == self.depth {
            return Some(Access::Last);
        }
        local.lent = true;
        Some(local.access)
    }
}
