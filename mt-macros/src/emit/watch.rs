//! What the report, the empty checks and a costly system's meter see of a call.

use proc_macro2::TokenStream;

use super::{Emitter, flag};
use crate::passes::borrows::Need;
use crate::passes::costly::{Stop, Swap};
use crate::passes::ownership::Access;
use crate::passes::rows::is_shown;
use crate::tokens::{code, private};
use crate::tree::{Id, Setting, Usage};

impl Emitter<'_> {
    /// Adds the line of a call's result, after any `?` and `.await`.
    pub(super) fn observed(&self, id: Id, code: TokenStream) -> TokenStream {
        let tree = self.tree;
        let (node, call) = (&tree[id], tree.core(id));
        let run = self.plan.observation.runs.get(&call);
        let is_comparator = node.usage == Usage::Claim && id == call && tree.method(call).is_none();
        if !is_shown(tree, id, run.is_some())
            || is_comparator
            || node.usage == Usage::Dropped
            || !tree.has_case(id)
            || tree.finished(call) != id
        {
            return code;
        }
        let at = node.span;
        let name = self.plan.rows.names.get(&id).unwrap_or(&node.text);
        let part = private(
            run.map_or("Step", |run| {
                if run.is_source {
                    "SourceOutput"
                } else {
                    "FollowUpOutput"
                }
            }),
            at,
        );
        let is_in_claim = !node.position.is_step && !node.position.in_loop;
        let is_alone = run.is_some_and(|run| run.is_alone);
        // Code that seldom runs has seen too few outputs to judge.
        let (is_wanted, watched, imprint) = match run
            .filter(|_| (!node.position.is_conditional || node.position.in_loop) && self.aside == 0)
        {
            Some(run) => {
                let (number, function) = (run.function, tree.function(call));
                (
                    code!(at => __mt::observes(case, #number)),
                    code!(at => __mt::Some((#number, #function))),
                    code!(at => (&&&&__mt::Hole::of(&output)).imprint()),
                )
            }
            None => (
                // The steps of a state add no lines of their own.
                match tree.setting {
                    Setting::StateStep => code!(at => case.journal.is_transcribed),
                    _ => code!(at => case.journal.wants_values()),
                },
                code!(at => __mt::None),
                code!(at => __mt::no_imprint),
            ),
        };
        let text = &node.text;
        let is_in_place =
            if self.plan.ownership.yielding.contains(&call) && tree.method(call).is_none() {
                let yields = flag(self.plan, "yields", call);
                code!(at => __mt::is_yes(#yields))
            } else {
                code!(at => false)
            };
        let site = code!(at => __mt::Site { name: #name, call: #text, is_in_place: #is_in_place, part: __mt::Part::#part, is_in_claim: #is_in_claim, watched: #watched, is_alone: #is_alone });
        code!(at => (match (#code) { output => {
            if #is_wanted { __mt::observe(case, &#site, &output, (&&__mt::Hole::of(&output)).show(), #imprint); }
            output
        } }))
    }

    /// The statements that add the lines of the variables that a `let` or a block starts with.
    pub(super) fn bound(&self, id: Id) -> Vec<TokenStream> {
        let variables = self.plan.rows.variables.get(&id).into_iter().flatten();
        let line = |variable: &usize| {
            let name = &self.tree.variables[*variable].name;
            let text = name.to_string();
            code!(name.span() => if case.journal.wants_values() {
                __mt::bound(case, #text, &(&&__mt::Hole::of(&#name)).show().of(&#name));
            })
        };
        variables.filter(|_| self.aside == 0).map(line).collect()
    }

    /// Tells `repro` the way of an argument to its parameter.
    pub(super) fn passed(&self, id: Id, call: Id) -> Option<TokenStream> {
        let tree = self.tree;
        let position = tree.arguments(call).position(|own| own == id)? as u64;
        let (text, hole) = (&tree[call].text, self.name("argument", id));
        tree.has_case(id).then(|| code!(tree[id].span =>
            if case.journal.is_transcribed { __mt::transcript::passed(case, #text, #position, #hole); }
        ))
    }

    /// Tells `repro` how a method that was probed takes its receiver.
    pub(super) fn received(&mut self, call: Id) {
        let node = &self.tree[call];
        let (text, mode) = (&node.text, self.name("mode", node.children[0]));
        self.preamble.extend(self.tree.has_case(call).then(|| {
            code!(node.span =>
                if case.journal.is_transcribed { __mt::transcript::received(case, #text, &#mode); }
            )
        }));
    }

    /// What looks at the argument that `held` refers to, before the call is made.
    pub(super) fn watch_argument(&mut self, id: Id, call: Id) -> Option<TokenStream> {
        let (at, name) = (self.tree[id].span, &self.tree[id].text);
        let meter = self.plan.costly.meters.get(&self.tree.awaited(call));
        let stop = meter.filter(|meter| meter.stop == Some(Stop::After(id))).map(|meter| {
            let function = &meter.function;
            code!(at =>
                __mt::service::preview_argument(#name, &(&&__mt::Hole::of(held)).show().of(held));
                __mt::service::stop_if_previewing(#function);
            )
        });
        let change = self.watch_follow_up(id);
        (change.is_some() || stop.is_some()).then(|| code!(at => #change #stop))
    }

    /// Compares what `held` refers to with the source run's argument.
    fn watch_follow_up(&mut self, id: Id) -> Option<TokenStream> {
        let tree = self.tree;
        let follow_up = self
            .plan
            .observation
            .follow_ups
            .get(&id)
            .filter(|_| self.aside == 0)?;
        let (node, at) = (&tree[id], tree[id].span);
        if node.position.is_conditional && !node.position.in_loop {
            return Some(
                code!(at => if case.watch.wants_follow_up() { let _ = held; case.watch.saw_follow_up("", true); }),
            );
        }
        let pair = format!("`{}` was `{}`", node.text, tree[follow_up.original].text);
        let original = self.place(follow_up.original);
        let differs = if self.is_intact(follow_up.original, id) {
            code!(at => (&&&&(__mt::Hole::of(held), __mt::Hole::of(&#original))).differs()(held, &#original))
        } else {
            let text = flag(self.plan, "original", id);
            self.top.push(code!(at => let #text = __mt::text_if(case.watch.wants_follow_up(), &(&&__mt::Hole::of(&#original)).show().of(&#original));));
            code!(at => #text != __mt::text_if(true, &(&&__mt::Hole::of(held)).show().of(held)))
        };
        let is_round_trip = follow_up
            .is_chain
            .then(|| code!(at => !__mt::has_drawn(case) ||));
        Some(
            code!(at => if case.watch.wants_follow_up() { case.watch.saw_follow_up(#pair, #is_round_trip #differs); }),
        )
    }

    /// Whether no use up to the end of `node` can have moved the input of `place`.
    fn is_intact(&self, place: Id, node: Id) -> bool {
        let tree = self.tree;
        let end = tree.within(node).end;
        let stays = |id: Id| {
            matches!(tree[id].usage, Usage::Borrowed | Usage::Side)
                || matches!(
                    self.access(id),
                    Some(Access::Shared | Access::Copy | Access::ByType(Need::Again))
                )
        };
        place >= end
            || tree.place(place).is_some_and(|place| {
                self.plan.settings.is_copy(&place.name)
                    || tree
                        .uses_of(place.variable)
                        .filter(|id| *id < end)
                        .all(stays)
            })
    }

    /// Watches a receiver that is a place, ahead of its statement.
    pub(super) fn watch_place(&mut self, id: Id) {
        if let Some(watch) = self.watch_follow_up(id) {
            let place = self.place(id);
            self.preamble
                .push(code!(self.tree[id].span => match &#place { held => { #watch } }));
        }
    }

    pub(super) fn watched_receiver(&mut self, id: Id) -> TokenStream {
        let value = self.node(id);
        if self.tree.place(id).is_some() {
            self.watch_place(id);
            return value;
        }
        match self.watch_follow_up(id) {
            Some(watch) => {
                code!(self.tree[id].span => (match (#value) { value => { let held = &value; #watch value } }))
            }
            None => value,
        }
    }

    /// Counts and times a costly call.
    pub(super) fn metered(&self, id: Id, code: TokenStream) -> TokenStream {
        let Some(meter) = self.plan.costly.meters.get(&id) else {
            return code;
        };
        let (at, function) = (self.tree[id].span, &meter.function);
        let stop = (meter.stop == Some(Stop::Before))
            .then(|| code!(at => __mt::service::stop_if_previewing(#function);));
        let counter = private(if meter.is_system { "System" } else { "Helper" }, at);
        code!(at => (match { #stop __mt::service::start_call(#function, __mt::service::Counter::#counter) } {
            call => match (#code) { output => { call.returned(); output } }
        }))
    }

    /// An argument, which counts as a call each time if it is a function for an adaptor.
    pub(super) fn counted(&mut self, id: Id) -> TokenStream {
        let function = self.node(id);
        if !self.plan.costly.passed.contains(&id) {
            return function;
        }
        let name = self.tree[id].text.trim_start_matches("self::");
        code!(self.tree[id].span => |item| {
            let call = __mt::service::start_call(#name, __mt::service::Counter::System);
            let output = #function(item);
            call.returned();
            output
        })
    }

    /// A run that may have to give way to its twin.
    pub(super) fn swapped(&mut self, id: Id, by_items: bool) -> TokenStream {
        let own = self.shown(id, by_items);
        let Some((swap, twin)) = self.plan.costly.swaps.get(&id).filter(|_| self.aside == 0) else {
            return own;
        };
        let at = self.tree[id].span;
        let condition = match swap {
            Swap::InPreview => code!(at => __mt::service::is_previewing()),
            Swap::ForNoise => code!(at => __mt::service::is_noise_probe(case)),
        };
        let twin = self.aside(|emitter| emitter.shown(*twin, by_items));
        code!(at => (if #condition { #twin } else { #own }))
    }
}
