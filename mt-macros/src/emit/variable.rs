//! Variables: their declarations, their places, and copies of them.

use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::ext::IdentExt;

use super::{Emitter, flag, is_remote};
use crate::passes::Plan;
use crate::passes::borrows::Need;
use crate::passes::changes::{self, Change};
use crate::passes::ownership::Access;
use crate::tokens::{code, input_hole};
use crate::tree::{Id, Origin, Place, Projection, Usage, VariableId};

/// What the variables of one origin need before the code can use them.
pub fn declarations(plan: &Plan, origin: Origin) -> TokenStream {
    let variables =
        (0..plan.tree.variables.len()).filter(|id| plan.tree.variables[*id].origin == origin);
    variables.flat_map(|id| declaration(plan, id)).collect()
}

pub(super) fn declaration(plan: &Plan, id: VariableId) -> Vec<TokenStream> {
    let variable = &plan.tree.variables[id];
    let (name, hole) = (&variable.name, input_hole(&variable.name));
    let at = name.span();
    let mut usages = plan.tree.uses_of(id).map(|id| plan.tree[id].usage);
    // Otherwise a `mut` would be called needless.
    let use_mutably = code!(at => __mt::forget(&mut #name););
    match variable.origin {
        Origin::Pattern => Vec::new(),
        Origin::Outer => Vec::from_iter(usages.next().map(|_| code!(at => let #name = &#name;))),
        _ if plan.ownership.wrapped.contains(&id) => {
            let own_type = variable
                .origin
                .is_local()
                .then(|| code!(at => let #hole = __mt::Hole::of(&#name);));
            let wrap = code!(at => let mut #name = __mt::Variable(__mt::Shared(#name)););
            let before = variable.is_mut.then(|| use_mutably.clone());
            before
                .into_iter()
                .chain(own_type)
                .chain([wrap, use_mutably])
                .collect()
        }
        _ if !variable.is_mut
            && usages.any(|usage| {
                matches!(
                    usage,
                    Usage::Changed | Usage::Assigned | Usage::Receiver | Usage::Opaque
                )
            }) =>
        {
            vec![code!(at => let mut #name = #name;), use_mutably]
        }
        _ => Vec::new(),
    }
}

/// The value of a variable of the code around, after its [`declarations`].
pub fn value_of(plan: &Plan, name: &Ident) -> TokenStream {
    let is_wrapped = plan
        .ownership
        .wrapped
        .iter()
        .map(|id| &plan.tree.variables[*id])
        .any(|variable| variable.name == *name && !variable.origin.is_local());
    if is_wrapped {
        code!(name.span() => #name.0.0)
    } else {
        quote!(#name)
    }
}

impl Emitter<'_> {
    /// The variable's name here. That of an input may have come from another macro.
    pub(super) fn variable(&self, place: &Place) -> Ident {
        let variable = &self.tree.variables[place.variable];
        let mut name = place.name.clone();
        if !variable.origin.is_local() {
            name.set_span(name.span().resolved_at(variable.name.span()));
        }
        name
    }

    pub(super) fn whole(&self, place: &Place) -> TokenStream {
        let name = self.variable(place);
        match self.tree.variables[place.variable].origin {
            Origin::Outer => code!(name.span() => (*#name)),
            _ if self.plan.ownership.wrapped.contains(&place.variable) => {
                quote::quote_spanned!(name.span() => #name.0.0)
            }
            _ => quote!(#name),
        }
    }

    /// The place, as a part of `root`.
    pub(super) fn place_in(&mut self, place: &Place, root: &TokenStream) -> TokenStream {
        place
            .template
            .fill(&mut |gap| gap.map_or_else(|| root.clone(), |index| self.node(index)))
    }

    pub(super) fn place(&mut self, id: Id) -> TokenStream {
        let place = self.tree.place(id);
        place
            .map(|place| self.place_in(place, &self.whole(place)))
            .unwrap_or_default()
    }

    /// In an aside nothing is moved, as the code in its own place still needs it.
    pub(super) fn access(&self, id: Id) -> Option<Access> {
        let access = self.plan.ownership.access.get(&id).cloned();
        let is_outer = self
            .tree
            .variable(id)
            .is_some_and(|variable| !variable.origin.is_local());
        match access {
            _ if self.aside == 0 || !is_outer => access,
            Some(Access::Moved) => Some(Access::Shared),
            Some(Access::ByType(_)) => Some(Access::ByType(Need::Again)),
            None if self.tree[id].usage == Usage::Value => Some(Access::Copy),
            _ => access,
        }
    }

    pub(super) fn value(&mut self, id: Id) -> TokenStream {
        let at = self.tree[id].span;
        let held = code!(at => __mt::Hole::of(held));
        match (self.access(id), self.tree.place(id)) {
            (Some(Access::Copy), _) => {
                let (place, copier) = (self.place(id), self.copier(id, &held));
                code!(at => (match &#place { held => __mt::copy(held, #copier) }))
            }
            (Some(Access::Subject), _) => {
                let place = self.place(id);
                code!(at => (*match &#place { held => (&&#held).copier().subject(held) }))
            }
            (Some(Access::ByType(need)), Some(place)) if self.tree[id].usage == Usage::Value => {
                let (name, may_empty) = (self.variable(place), self.may_empty(id, &need));
                let copier = self.variable_copier(id, &need);
                code!(at => __mt::Source::owned(#name[#may_empty].get().source(#copier, false)))
            }
            _ => self.place(id),
        }
    }

    /// What copies the place, whose type `hole` has.
    pub(super) fn copier(&self, id: Id, hole: &TokenStream) -> TokenStream {
        let is_whole = self
            .tree
            .place(id)
            .is_some_and(|place| place.projection == Projection::Whole);
        self.copier_of(id, hole, is_whole)
    }

    fn copier_of(&self, id: Id, hole: &TokenStream, is_whole: bool) -> TokenStream {
        let at = self.tree[id].span;
        let Some(input) = self
            .tree
            .variable(id)
            .filter(|variable| is_whole && variable.origin == Origin::Input)
        else {
            return code!(at => (&&#hole).copier());
        };
        let is_changed = match self.plan.ownership.rebuilt.get(&id) {
            Some(earlier) => self.any_changes(earlier),
            None if self.plan.settings.is_clone(&input.name) => return code!(at => __mt::Clones),
            None => {
                let is_changed = self
                    .tree
                    .earlier_uses(id)
                    .iter()
                    .any(|id| changes::of(self.tree, *id) != Change::No);
                quote!(#is_changed)
            }
        };
        let name = input.name.unraw().to_string();
        let is_only_passed = |id: &Id| {
            !self.tree[*id].position.is_step
                && matches!(self.tree[*id].usage, Usage::Argument | Usage::Value)
        };
        let may_be_a_state = self.plan.settings.drawn.contains(&input.name)
            && self.tree.earlier_uses(id).iter().all(is_only_passed);
        let unshared = may_be_a_state.then(|| code!(at => .unshared(#name)));
        code!(at => (&&#hole).copier().or_rebuilt(#name, #is_changed) #unshared)
    }

    /// What copies the whole variable of a place, or stands in for it.
    pub(super) fn variable_copier(&self, id: Id, need: &Need) -> TokenStream {
        let hole = self
            .tree
            .variable(id)
            .map(|variable| input_hole(&variable.name));
        let copier = self.copier_of(id, &quote!(#hole), true);
        match need {
            Need::IfBorrowedBy(_) => {
                code!(self.tree[id].span => __mt::OrDefault((&&#hole).default_if_any(), #copier))
            }
            _ => copier,
        }
    }

    /// The answer to whether the value may be taken out of its variable.
    pub(super) fn may_empty(&self, id: Id, need: &Need) -> TokenStream {
        let at = self.tree[id].span;
        let Need::IfBorrowedBy(holders) = need else {
            return code!(at => __mt::No);
        };
        let flags = holders
            .iter()
            .map(|holder| flag(self.plan, "borrows", *holder));
        code!(at => __mt::No #(.or(__mt::answer(#flags)))* .opposite())
    }

    /// Whether any of these uses may have changed its variable, as a `bool`.
    pub(super) fn any_changes(&self, uses: &[Id]) -> TokenStream {
        let changes = uses
            .iter()
            .filter_map(|id| match changes::of(self.tree, *id) {
                Change::No => None,
                Change::Asked => Some(self.has_changed(*id)),
                Change::Yes | Change::Unknown => Some(quote!(true)),
            });
        code!(self.tree[0].span => (false #(|| #changes)*))
    }

    /// Whether any of these uses, none of which plainly writes, got its variable as a `&mut`.
    pub(super) fn any_written(&self, uses: &[Id]) -> TokenStream {
        let asked = uses.iter().filter(|id| self.plan.asked.contains(id));
        let answers = asked.map(|id| flag(self.plan, "changes", *id));
        code!(self.tree[0].span => (false #(|| __mt::is_yes(#answers))*))
    }

    fn has_changed(&self, id: Id) -> TokenStream {
        let (node, changes) = (&self.tree[id], flag(self.plan, "changes", id));
        let mut code = code!(node.span => __mt::is_yes(#changes));
        if let Some(call) = node.parent.filter(|call| {
            self.plan.ownership.yielding.contains(call) && is_remote(self.tree, *call)
        }) {
            let yields = flag(self.plan, "yields", call);
            code = code!(node.span => (#code && !__mt::is_yes(#yields)));
        }
        // A call that gives nothing wanted is there for what it does, if need be through a `&`.
        match self
            .tree
            .variable(id)
            .filter(|variable| !variable.origin.is_local())
        {
            Some(variable) if self.tree.is_in_dropped_call(id) => {
                let hole = input_hole(&variable.name);
                code!(node.span => (#code || !(&&#hole).is_frozen()))
            }
            _ => code,
        }
    }

    /// `move` would take the variable away from the code after the closure.
    pub(super) fn copy_for_closure(&self, id: Id) -> TokenStream {
        let Some(place) = self.tree.place(id) else {
            return TokenStream::new();
        };
        let (name, whole, at) = (self.variable(place), self.whole(place), self.tree[id].span);
        let copier = self.variable_copier(id, &Need::Again);
        let mut copy = code!(at => __mt::copy(&#whole, #copier));
        if self.plan.ownership.wrapped.contains(&place.variable) {
            copy = code!(at => __mt::Variable(__mt::Shared(#copy)));
        }
        code!(at => let mut #name = #copy; __mt::forget(&mut #name);)
    }
}
