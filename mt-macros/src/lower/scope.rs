//! Tells inputs from the names that the statement binds itself, and tracks how each is used.

use std::collections::HashMap;

use proc_macro2::{Ident, TokenStream};
use quote::ToTokens;
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, Pat};

use super::{Lower, code, derived};

#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    /// Copied or lent like an input, while it has further uses.
    Shared,
    /// As in plain Rust, while it has further uses.
    AsWritten,
    /// Given away, because this is its last use.
    Last,
}

#[derive(Clone)]
pub struct Local {
    name: Ident,
    pub access: Access,
    depth: usize,
    /// Whether something may still borrow from it.
    lent: bool,
    /// Whether a `let` of the user's declared it `mut`.
    pub is_mut_let: bool,
    /// Whether it may be a `&mut` or a guard, whose changes must not go to a copy.
    pub may_be_a_loan: bool,
    /// Whether it has moved into a `Variable`.
    pub is_wrapped: bool,
    /// What holds its true value, if it is a difference that may be below zero.
    pub exact: Option<Ident>,
    /// Whether it comes from a call.
    pub is_output: bool,
}

/// How a statement uses its names, which the code before each use has to know.
#[derive(Clone, Default)]
pub struct Survey {
    /// The inputs met, in order.
    pub inputs: Vec<Ident>,
    /// Those that a step may change.
    pub changed_inputs: Vec<Ident>,
    /// Locals that a step passes to a function, which may take them by `&mut`.
    pub(super) passed: Vec<Ident>,
    /// Locals that may be borrowed mutably.
    pub(super) borrowed: Vec<Ident>,
    /// Locals that are assigned to, or bound a second time.
    pub(super) reassigned: Vec<Ident>,
    /// Locals in a macro that we cannot see into, which must keep their names.
    pub(super) in_macros: Vec<Ident>,
}

pub(super) fn add(names: &mut Vec<Ident>, name: &Ident) {
    if !names.contains(name) {
        names.push(name.clone());
    }
}

#[derive(Clone)]
pub struct Scope {
    pub locals: Vec<Local>,
    /// How often each name is still to come, which tells its last use.
    remaining: HashMap<String, usize>,
}

impl Scope {
    pub(super) fn new(tokens: &impl ToTokens) -> Self {
        let mut remaining = HashMap::new();
        crate::text::words(tokens)
            .iter()
            .for_each(|word| *remaining.entry(word.to_string()).or_default() += 1);
        Self {
            locals: Vec::new(),
            remaining,
        }
    }

    /// The same locals, for code after which nothing else runs.
    pub(super) fn ending_with(&self, tokens: &impl ToTokens) -> Self {
        let locals = self
            .locals
            .iter()
            .map(|local| Local {
                lent: false,
                ..local.clone()
            })
            .collect();
        Self {
            locals,
            ..Self::new(tokens)
        }
    }

    pub(super) fn expect_uses(&mut self, name: &Ident, count: usize) {
        self.remaining.insert(name.to_string(), count);
    }

    pub(super) fn remaining(&self, name: &Ident) -> usize {
        self.remaining.get(&name.to_string()).copied().unwrap_or(0)
    }

    pub(super) fn count_use(&mut self, name: &Ident) -> usize {
        let remaining = self.remaining.entry(name.to_string()).or_default();
        *remaining = remaining.saturating_sub(1);
        *remaining
    }
}

struct Binding<'a>(&'a mut Lower, Access);

impl VisitMut for Binding<'_> {
    fn visit_pat_ident_mut(&mut self, pattern: &mut syn::PatIdent) {
        let Self(lower, usual) = self;
        let is_plain = pattern.mutability.is_none() && pattern.by_ref.is_none();
        if lower.local(&pattern.ident).is_some() {
            add(&mut lower.found.reassigned, &pattern.ident);
        }
        lower.scope.count_use(&pattern.ident);
        lower.scope.locals.push(Local {
            name: pattern.ident.clone(),
            access: if is_plain { *usual } else { Access::AsWritten },
            depth: lower.position.depth,
            lent: false,
            is_mut_let: *usual == Access::Shared
                && pattern.mutability.is_some()
                && pattern.by_ref.is_none(),
            may_be_a_loan: *usual == Access::AsWritten,
            is_wrapped: false,
            exact: None,
            is_output: false,
        });
        visit_mut::visit_pat_ident_mut(self, pattern);
    }

    fn visit_pat_guard_mut(&mut self, pattern: &mut syn::PatGuard) {
        self.visit_pat_mut(&mut pattern.pat);
        *pattern.guard = Expr::Verbatim(self.0.condition_value(&pattern.guard));
    }

    fn visit_expr_mut(&mut self, _: &mut Expr) {}

    fn visit_type_mut(&mut self, _: &mut syn::Type) {}
}

impl Lower {
    /// Gives the position of the first new local.
    pub(super) fn bind(&mut self, pattern: &mut Pat, access: Access) -> usize {
        let first = self.scope.locals.len();
        Binding(self, access).visit_pat_mut(pattern);
        first
    }

    /// The statements that let the locals from `first` on be changed, where the block needs that.
    pub(super) fn make_changeable(&mut self, first: usize) -> Vec<TokenStream> {
        let Some(survey) = &self.context.survey else {
            return Vec::new();
        };
        let mut statements = Vec::new();
        for local in self.scope.locals[first..]
            .iter_mut()
            .filter(|local| local.access == Access::Shared || local.is_mut_let)
        {
            let name = &local.name;
            local.is_wrapped = survey.passed.contains(name) && !survey.in_macros.contains(name);
            if local.is_wrapped {
                let wrapper = derived("local", name);
                let keep_mut = local
                    .is_mut_let
                    .then(|| code!(name.span() => __mt::forget(&mut #name);));
                statements.extend(keep_mut);
                statements
                    .push(code!(name.span() => let mut #wrapper = __mt::Variable::new(#name);));
            } else if survey.borrowed.contains(name) && !local.is_mut_let {
                statements.push(code!(name.span() => let mut #name = #name;));
            }
        }
        statements
    }

    pub(super) fn local(&self, name: &Ident) -> Option<&Local> {
        self.scope
            .locals
            .iter()
            .rev()
            .find(|local| local.name == *name)
    }

    /// Whether it is certainly an input, even where it is called or inside an unknown macro.
    pub(super) fn is_known_input(&self, name: &Ident) -> bool {
        self.local(name).is_none() && self.context.inputs.contains(name)
    }

    pub(super) fn is_input(&self, name: &Ident) -> bool {
        let is_free_name = || {
            name != "self"
                && name
                    .to_string()
                    .trim_start_matches('_')
                    .starts_with(char::is_lowercase)
        };
        self.is_known_input(name)
            || (self.context.open && self.local(name).is_none() && is_free_name())
    }

    /// Whether the input is in a `Variable`.
    pub(super) fn is_changeable(&self, name: &Ident) -> bool {
        self.is_input(name)
            && self
                .context
                .survey
                .as_ref()
                .is_some_and(|survey| survey.changed_inputs.contains(name))
    }

    /// Notes that the code may change a variable or a part of it, and says whether it can.
    pub(super) fn may_change(&mut self, name: &Ident) -> bool {
        if self.local(name).is_some() {
            add(&mut self.found.borrowed, name);
            return true;
        }
        let can = self.is_input(name) && self.position.changes && self.context.notes;
        if can {
            add(&mut self.found.changed_inputs, name);
        }
        can
    }

    pub(super) fn use_input(&mut self, name: &Ident) {
        add(&mut self.found.inputs, name);
        self.scope.count_use(name);
    }

    /// Whether the next use of a name is its last, and the only one in its statement.
    pub(super) fn is_last_use(&self, name: &Ident) -> bool {
        self.position.depth == 0
            && !self.position.repeats
            && self.scope.remaining(name) == 1
            && self.progress.mentions(name) == 1
    }

    /// How to pass a local as an argument. Its use is counted when its place is written.
    pub(super) fn access(&mut self, name: &Ident) -> Option<Access> {
        let is_last = self.scope.remaining(name) <= 1 && !self.position.repeats;
        let local = self
            .scope
            .locals
            .iter_mut()
            .rfind(|local| local.name == *name)?;
        if is_last && !local.lent && local.depth == self.position.depth {
            return Some(Access::Last);
        }
        local.lent = true;
        Some(local.access)
    }
}
