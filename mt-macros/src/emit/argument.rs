//! Fits each argument of a call to its parameter.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};

use super::{Emitter, flag};
use crate::forms::is_cfg;
use crate::passes::costly::Stop;
use crate::passes::ownership::{Access, Declared, declared};
use crate::tokens::{code, private};
use crate::tree::{Id, Kind, Projection, Setting, Shape};

/// What all arguments of one call share.
pub(super) struct Site {
    pub call: Id,
    /// Whether the `Argument`s are declared already, for dead code that shares them.
    pub has_holes: bool,
    /// The hole for the call's result, if the call is a claim.
    pub claim: Option<Ident>,
    /// Whether the call yields a copy, as a `bool`.
    pub changes_a_copy: TokenStream,
}

pub(super) struct Passed {
    pub code: TokenStream,
    /// Its `Argument` and its slots, if the function may change it.
    pub fitted: Option<(TokenStream, Ident)>,
}

/// An argument whose way to the parameter depends on types.
struct Held {
    /// The value, or a reference to the place. It is bound to `held`.
    value: TokenStream,
    is_place: bool,
    /// How `way` gets at it.
    source: TokenStream,
}

impl Emitter<'_> {
    pub(super) fn argument(&mut self, id: Id, site: &Site) -> Passed {
        let at = self.tree[id].span;
        if self.tree[id].attributes.iter().any(is_cfg) {
            let error = syn::Error::new(
                at,
                "an argument cannot have a `cfg` here; put it on a statement",
            );
            return Passed {
                code: error.into_compile_error(),
                fitted: None,
            };
        }
        let Some(held) = self.held(id, site) else {
            return self.as_written(id, site);
        };
        let Held {
            value,
            is_place,
            source,
        } = held;
        let borrow = (!is_place).then(|| code!(at => &));
        let watch = self
            .watch_argument(id, site.call)
            .map(|watch| code!(at => { let held = #borrow held; #watch }));
        let (hole, slot) = (self.name("argument", id), self.name("slot", id));
        self.preamble
            .extend((!site.has_holes).then(|| code!(at => let #hole = __mt::argument();)));
        self.preamble
            .push(code!(at => let mut #slot = (__mt::None, __mt::None);));
        let passed = code!(at => match (&&&&&&&&#hole.holding(#borrow held)).fit() { way => way.pass(#source, &mut #slot.0, &mut #slot.1) });
        let passed = self.if_last(id, site, passed);
        let told = self.passed(id, site.call);
        Passed {
            code: code!(at => match (#value) { held => { #watch #told if false { #hole.parameter() } else { #passed } } }),
            fitted: Some((hole.into_token_stream(), slot)),
        }
    }

    /// `None` for an argument that is passed as in plain Rust.
    fn held(&mut self, id: Id, site: &Site) -> Option<Held> {
        let tree = self.tree;
        let (node, at) = (&tree[id], tree[id].span);
        let is_method = tree.method(site.call).is_some();
        let is_slice = tree
            .place(id)
            .is_some_and(|place| place.projection == Projection::Indirect)
            && node.text.ends_with(']');
        let is_fitted = match &node.kind {
            _ if declared(tree, &self.plan.settings, id).is_some() => false,
            Kind::Place(_) => self.access(id).is_some() || is_slice,
            Kind::Call(_)
            | Kind::Try(_)
            | Kind::Await(_)
            | Kind::Macro { .. }
            | Kind::Composite(Shape::Vec, _) => true,
            _ if is_method => false,
            Kind::Reference { is_mut: true } => {
                site.changes_a_copy.to_string() != "false"
                    && tree.callee(node.children[0]).is_some()
            }
            // The elements of `&[…]` may need the parameter's type to coerce to.
            Kind::Reference { .. } => !matches!(
                tree[node.children[0]].kind,
                Kind::Composite(Shape::Array, _)
            ),
            Kind::Closure { .. } | Kind::Composite(Shape::Range | Shape::Constant, _) => false,
            _ => true,
        };
        if !is_fitted {
            return None;
        }
        let may_change = private(if node.position.is_step { "Yes" } else { "No" }, at);
        let answer = |may_empty: TokenStream| code!(at => way.borrows_mutably(#may_empty, __mt::#may_change));
        let changes = self.note_change(id, &answer(code!(at => __mt::No)));
        let changes_a_copy = &site.changes_a_copy;
        let (is_place, source) = match (self.access(id).filter(|_| !is_slice), tree.place(id)) {
            (Some(Access::ByType(need)), Some(place)) => {
                let (name, answer) = (self.variable(place), answer(self.may_empty(id, &need)));
                let copier = self.variable_copier(id, &need);
                (
                    true,
                    code!(at => { #changes #name[#answer].get().source(#copier, #changes_a_copy) }),
                )
            }
            (Some(Access::Shared), _) => {
                let copier = self.copier(id, &code!(at => __mt::Hole::of(held)));
                let written = &node.text;
                let is_lost = if node.position.is_step {
                    code!(at => (!#changes_a_copy).then_some(#written))
                } else {
                    code!(at => __mt::None)
                };
                (
                    true,
                    code!(at => { #changes __mt::Place(held, #copier, #is_lost) }),
                )
            }
            _ => (false, code!(at => { #changes __mt::Value(held) })),
        };
        let value = match &node.kind {
            Kind::Place(_) if is_place || is_slice => {
                let place = self.place(id);
                code!(at => &#place)
            }
            Kind::Place(_) => self.place(id),
            // A value that is changed in place, to be yielded.
            Kind::Reference { is_mut: true } => self.node(node.children[0]),
            _ => self.node(id),
        };
        Some(Held {
            value,
            is_place,
            source,
        })
    }

    /// The statement that answers whether this use changes its variable, if that is asked.
    pub(super) fn note_change(&self, id: Id, answer: &TokenStream) -> Option<TokenStream> {
        let changes = flag(self.plan, "changes", id);
        (self.plan.asked.contains(&id) && self.aside == 0)
            .then(|| code!(changes.span() => #changes.is(#answer);))
    }

    fn as_written(&mut self, id: Id, site: &Site) -> Passed {
        let tree = self.tree;
        let at = tree[id].span;
        let declared = declared(tree, &self.plan.settings, id);
        let answer = private(if declared.is_some() { "No" } else { "Yes" }, at);
        let changes = self.note_change(id, &code!(at => __mt::#answer));
        self.preamble.extend(changes);
        let mut fitted = None;
        let is_vec = tree.setting == Setting::Strategy
            && tree
                .function(site.call)
                .is_some_and(|name| name.rsplit("::").next() == Some("vec"));
        let mut value = match (&tree[id].kind, declared) {
            (_, Some(declared)) => self.as_declared(id, site.call, declared),
            (Kind::Reference { is_mut: true }, _)
                if self.plan.ownership.yielding.contains(&site.call) =>
            {
                let (target, slot) = (tree[id].children[0], self.name("slot", id));
                let (place, changes_a_copy) = (self.node(target), &site.changes_a_copy);
                let copier = self.copier(target, &code!(at => __mt::Hole::of(&*held)));
                self.preamble
                    .push(code!(at => let mut #slot = ((), __mt::None);));
                let value = code!(at => (match &mut #place { held => match #copier { copier => __mt::Changeable::changed(__mt::Mutable(held, copier, #changes_a_copy), &mut #slot.1) } }));
                fitted = Some((code!(at => __mt::written_mut()), slot));
                value
            }
            (Kind::Composite(Shape::Range, _), _)
                if is_vec && tree[site.call].children[0] == id =>
            {
                let range = self.node(id);
                code!(at => __mt::elements(#range))
            }
            _ => self.counted(id),
        };
        let meter = self.plan.costly.meters.get(&tree.awaited(site.call));
        if let Some(meter) = meter.filter(|meter| meter.stop == Some(Stop::After(id))) {
            let function = &meter.function;
            value = code!(at => __mt::after(#value, __mt::service::stop_if_previewing(#function)));
        }
        if declared.is_none()
            && self.aside == 0
            && self.plan.observation.follow_ups.contains_key(&id)
        {
            value = code!(at => __mt::after(#value, case.watch.saw_follow_up("", true)));
        }
        if site.has_holes {
            let hole = self.name("argument", id);
            let typed = code!(at => #hole.as_written().is(#value));
            // Clippy objects to any argument of type `()` but the literal.
            if tree[id].text == "()" {
                self.preamble.push(code!(at => #typed;));
            } else {
                value = typed;
            }
        }
        Passed {
            code: self.if_last(id, site, value),
            fitted,
        }
    }

    /// An argument of a pack's own function, whose signature is written down.
    fn as_declared(&mut self, id: Id, call: Id, declared: Declared) -> TokenStream {
        let at = self.tree[id].span;
        let value = match (declared, self.access(id)) {
            (Declared::ByReference, _) => {
                let value = if self.tree.place(id).is_some() {
                    self.place(id)
                } else {
                    self.node(id)
                };
                code!(at => &(#value))
            }
            (_, Some(Access::Shared | Access::ByType(_))) => {
                let (place, copier) = (
                    self.place(id),
                    self.copier(id, &code!(at => __mt::Hole::of(held))),
                );
                code!(at => match &#place { held => __mt::copy(held, #copier) })
            }
            _ => self.node(id),
        };
        let Some(watch) = self.watch_argument(id, call) else {
            return value;
        };
        let borrow = (declared == Declared::ByValue).then(|| code!(at => &));
        code!(at => match (#value) { value => { let held = #borrow value; #watch value } })
    }

    /// From a claim's last argument on, a panic is the comparator's.
    fn if_last(&self, id: Id, site: &Site, code: TokenStream) -> TokenStream {
        // A closure must meet its parameter directly, to learn its types from it.
        let is_last = self.tree[site.call].children.last() == Some(&id)
            && !matches!(self.tree[id].kind, Kind::Closure { .. });
        match site.claim.as_ref().filter(|_| is_last) {
            Some(result) => code!(self.tree[id].span => __mt::last_argument(case, #result, #code)),
            None => quote!(#code),
        }
    }
}
