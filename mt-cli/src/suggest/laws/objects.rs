//! Candidates about a type: what its methods change, and what its standard traits promise.

use super::{Proposer, Subject};
use crate::suggest::api::Ty;
use crate::suggest::candidate::{Candidate, Standing};
use crate::suggest::recipes::Listed;
use crate::suggest::values::{Binder, Recipe};

/// How many of each kind of reading method a changing one is held against.
const MOST_OBSERVERS: usize = 2;

impl Proposer<'_, '_> {
    pub(super) fn effects(&mut self, method: &Subject<'_>, reading: &[Subject<'_>]) {
        let statement = method.statement();
        let mut observers = Vec::from_iter(reading.iter().filter(|other| {
            other.inputs[0] == method.inputs[0] && other.function.owner == method.function.owner
        }));
        observers.sort_by_key(|other| !other.is_named("len count size get contains peek"));
        let sizes = observers
            .iter()
            .filter(|other| other.inputs.len() == 1 && other.output.is_integer());
        for size in sizes.take(MOST_OBSERVERS) {
            let name = &size.function.name;
            let read = size.function.call(&method.names()[..1]);
            let outcomes = [
                ("clears", "zeroes", "== 0"),
                ("keeps", "keeps", "== before"),
                ("increments", "adds one to", "== before + 1"),
                (
                    "decrements",
                    "takes one, if it can, from",
                    "== before.saturating_sub(1)",
                ),
                ("never_lowers", "never lowers", ">= before"),
                ("never_raises", "never raises", "<= before"),
            ];
            for (kind, doc, rest) in outcomes {
                let before = if rest.contains("before") {
                    format!("let before = {read}; ")
                } else {
                    String::new()
                };
                let block = format!("{{ {before}{statement}; {read} {rest} }}");
                self.add(
                    method,
                    &format!("{kind}_{name}"),
                    &format!("{doc} `{name}`"),
                    &[],
                    block,
                )
                .with(size.position)
                .family(name);
            }
        }
        self.emptying(method, &observers);
        self.equality(method, &observers);
        self.in_place(method, &observers);
        let lookups = observers.iter().filter(|other| {
            other.inputs.len() == 2
                && (method.inputs.get(1) == Some(&other.inputs[1])
                    || method.output == other.inputs[1])
        });
        for lookup in lookups
            .filter(|other| other.output.is("bool") || matches!(other.output, Ty::Option(_)))
            .take(MOST_OBSERVERS)
        {
            self.against_a_lookup(method, lookup);
        }
        if let Some(recipe) = self.values.recipe(&method.inputs[0]).filter(|recipe| {
            !recipe.steps.is_empty() && self.values.api.implements(&recipe.ty, "Clone")
        }) {
            let state = &method.binders[0].name;
            let alike = format!(
                "metamorphic::behave_alike({state}, before, {})",
                recipe.values()
            );
            let block =
                format!("{{ {statement}; let before = {state}.clone(); {statement}; {alike} }}");
            self.add(
                method,
                "can_be_repeated",
                "has nothing left to do the second time",
                &[],
                block,
            );
        }
    }

    /// A method that takes something out, and gives `None` if there is nothing.
    fn emptying(&mut self, method: &Subject<'_>, observers: &[&Subject<'_>]) {
        let [state] = &method.names()[..] else { return };
        if !matches!(method.output, Ty::Option(_)) {
            return;
        }
        let taken = method.call();
        let is_promised = method.is_named("pop dequeue");
        for other in observers.iter().filter(|other| other.inputs.len() == 1) {
            let name = &other.function.name;
            let read = other.function.call(&[state]);
            let (kind, doc, block) = if name == "len" {
                let block = format!("{{ let before = {read}; {taken}.is_some() == (before > 0) }}");
                (
                    "drains",
                    "gives `None` just when there is nothing in",
                    block,
                )
            } else if other.output == method.output {
                // As text, since one of them lends what the other gives.
                let shown = |call: &str| format!("format!(\"{{:?}}\", {call})");
                let (before, after) = (shown(&read), shown(&taken));
                let block = format!("{{ let before = {before}; {after} == before }}");
                ("gives", "gives what was shown by", block)
            } else {
                continue;
            };
            let (name, doc) = (format!("{kind}_{name}"), format!("{doc} `{name}`"));
            let candidate = self.add(method, &name, &doc, &[], block);
            candidate
                .with(other.position)
                .law(is_promised && kind == "drains");
        }
    }

    /// A method that does in place what another gives as a new value, or that walks every item.
    fn in_place(&mut self, method: &Subject<'_>, observers: &[&Subject<'_>]) {
        let names = method.names();
        let walks = self.values.api.is_iterator(&method.output);
        for other in observers.iter().filter(|one| one.inputs == method.inputs) {
            let name = &other.function.name;
            let (doc, rest) = if walks && name == "len" {
                let claim = format!("{}.count() == before", method.call());
                ("gives as many items as were counted by", claim)
            } else if other.output == method.inputs[0] && names.len() > 1 {
                let claim = format!("{}; {} == before", method.statement(), names[0]);
                ("does in place the work of", claim)
            } else {
                continue;
            };
            let block = format!("{{ let before = {}; {rest} }}", other.function.call(&names));
            let doc = format!("{doc} `{name}`");
            self.add(method, &format!("follows_{name}"), &doc, &[], block)
                .with(other.position)
                .family("in place");
        }
    }

    /// `==` notices what a step does to the items.
    fn equality(&mut self, method: &Subject<'_>, observers: &[&Subject<'_>]) {
        let api = self.values.api;
        let is_comparable = ["PartialEq", "Clone"]
            .iter()
            .all(|name| api.implements(&method.inputs[0], name));
        let items = observers.iter().find(|other| other.function.name == "iter");
        if let (true, Some(items)) = (is_comparable && method.inputs.len() > 1, items) {
            let state = &method.binders[0].name;
            let block = format!(
                "{{ let before = {state}.clone(); {}; {state} != before || same_elements({state}.iter().collect::<Vec<_>>(), before.iter().collect::<Vec<_>>()) }}",
                method.statement()
            );
            let doc = "leaves an equal value only if it leaves the items";
            let candidate = self.add(method, "is_seen_by_eq", doc, &[], block);
            candidate.with(items.position).law(true);
        }
    }

    pub(super) fn panicking_steps(&mut self, recipe: &Recipe, changing: &[Subject<'_>]) {
        for step in &recipe.panicking {
            let is_it = |method: &&Subject<'_>| Some(method.position) == step.function;
            let Some(method) = changing.iter().find(is_it) else {
                continue;
            };
            let noun = &recipe.noun;
            let block = format!("{{ let _ = &{noun}; true }}");
            let doc = "documents no panic, and leaves a state that the other methods accept";
            let candidate = self.add(method, "fits_any_history", doc, &[], block);
            candidate.standing = Standing::Smoke;
            candidate.binders = vec![Binder {
                name: noun.clone(),
                source: format!(" in {}", recipe.states_with(std::slice::from_ref(step))),
            }];
        }
    }

    fn against_a_lookup(&mut self, method: &Subject<'_>, lookup: &Subject<'_>) {
        let names = method.names();
        let step = method.call();
        let statement = method.statement();
        let name = &lookup.function.name;
        let is_keyed =
            method.inputs.get(1) == Some(&lookup.inputs[1]) && method.output != lookup.inputs[1];
        let read = lookup.function.call(&[
            names[0].as_str(),
            if is_keyed { &names[1] } else { "result" },
        ]);
        let present = if lookup.output.is("bool") {
            read.clone()
        } else {
            format!("{read}.is_some()")
        };
        let first = if is_keyed {
            statement
        } else {
            format!("let result = {step}")
        };
        let mut outcomes = Vec::new();
        if let (Ty::Option(value), Some(last)) = (&lookup.output, method.inputs[1..].last())
            && **value == *last
        {
            outcomes.push((
                "stores",
                "stores what is then given by",
                format!("{{ {first}; {read} == Some(&{}) }}", names[names.len() - 1]),
                "after",
            ));
        }
        outcomes.push((
            "adds",
            "makes its key known to",
            format!("{{ {first}; {present} }}"),
            "after",
        ));
        outcomes.push((
            "removes",
            "makes its key unknown to",
            format!("{{ {first}; !{present} }}"),
            "after",
        ));
        if is_keyed {
            outcomes.push((
                "preserves",
                "changes nothing for",
                format!("{{ let before = {present}; {first}; {present} == before }}"),
                "after",
            ));
            outcomes.push((
                "flips",
                "turns around the answer of",
                format!("{{ let before = {present}; {first}; {present} != before }}"),
                "after",
            ));
            if let Some(said) = [
                (method.output.is("bool"), ""),
                (matches!(method.output, Ty::Option(_)), ".is_some()"),
            ]
            .iter()
            .find(|(fits, _)| *fits)
            {
                let block = |sign: &str| {
                    format!(
                        "{{ let before = {present}; let result = {step}{}; result {sign} before }}",
                        said.1
                    )
                };
                outcomes.push((
                    "reports",
                    "reports what was known to",
                    block("=="),
                    "result",
                ));
                outcomes.push((
                    "reports_news",
                    "reports what was unknown to",
                    block("!="),
                    "result",
                ));
            }
        }
        for (kind, doc, block, family) in outcomes {
            let candidate = self
                .add(
                    method,
                    &format!("{kind}_{name}"),
                    &format!("{doc} `{name}`"),
                    &[],
                    block,
                )
                .with(lookup.position)
                .family(format!("{family} {name}"));
            if matches!(kind, "stores" | "adds") && method.is_named("insert put")
                || kind == "removes" && method.is_named("remove")
            {
                candidate.law(false);
            }
        }
    }

    pub(super) fn traits(&mut self, recipe: &Recipe, functions: &[Listed<'_>]) {
        let api = self.values.api;
        let Recipe { ty, noun, .. } = recipe;
        let has = |names: &str| names.split(' ').all(|name| api.implements(ty, name));
        let own = Vec::from_iter(
            functions
                .iter()
                .filter(|(_, function)| function.owner.as_ref() == Some(ty)),
        );
        let Some((first, _)) = own
            .iter()
            .find(|(_, function)| function.name == "from_str")
            .or(own.first())
        else {
            return;
        };
        let values = recipe.values();
        let mut laws = Vec::new();
        if has("Display FromStr") {
            let back = format!("{noun}.to_string().parse::<{ty}>()?");
            laws.extend(self.same(ty, &back, noun).map(|claim| {
                (
                    "reads_back",
                    "What is printed parses back to the same value.",
                    claim,
                )
            }));
        }
        if has("Serialize Deserialize") {
            let back = format!("serde_json::from_str::<{ty}>(&serde_json::to_string(&{noun})?)?");
            laws.extend(self.same(ty, &back, noun).map(|claim| {
                (
                    "survives_json",
                    "What is serialised reads back as the same value.",
                    claim,
                )
            }));
        }
        if has("Ord Hash Clone") {
            laws.push((
                "order",
                "`Eq`, `Ord` and `Hash` agree.",
                format!("use packs::general::eq_ord_hash::<{ty}>()"),
            ));
        }
        if has("Clone") && !recipe.steps.is_empty() {
            laws.push((
                "clone",
                "A clone behaves like its original.",
                format!("use packs::stateful::copying({values}, Clone::clone)"),
            ));
        }
        for (name, doc, code) in laws {
            let mut candidate = Candidate::new(&format!("{noun}_{name}"), doc, Vec::new(), code);
            match name {
                "order" => candidate.options.push(format!("generate({ty} = {values})")),
                "clone" => {}
                _ => candidate.binders.push(Binder {
                    name: noun.clone(),
                    source: format!(" in {values}"),
                }),
            }
            // What a clone shows may differ in spare capacity, which no name promises.
            candidate.with(*first).law(name != "clone");
            self.candidates.push(candidate);
        }
    }
}
