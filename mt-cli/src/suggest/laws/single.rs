//! Candidates about one function: packs that fit its shape, algebra, and transformed arguments.

use super::pairs::works_on_a_layer;
use super::{Proposer, Subject, letters};
use crate::suggest::api::Ty;
use crate::suggest::candidate::Standing;
use crate::suggest::values::Binder;

const SYMMETRIC: &str = "distance dist similarity levenshtein damerau hamming jaro dice gcd lcm union intersection min max add mul bitand bitor bitxor average midpoint disjoint";
const IDEMPOTENT: &str = "normalize normalise normalized trim clean sort sorted dedup canonical canonicalize simplify abs floor ceil round trunc dedent slugify sanitize snake kebab lowercase uppercase";

/// A change to one argument.
struct Transformation {
    name: &'static str,
    /// Completes "when `x` …".
    words: &'static str,
    code: String,
    more: Vec<Binder>,
    /// Whether it makes the argument larger or longer.
    grows: bool,
}

fn transformations(ty: &Ty, binder: &Binder) -> Vec<Transformation> {
    let x = &binder.name;
    let more = binder.twin("_more");
    let y = &more.name;
    let plain = |name, words, code| Transformation {
        name,
        words,
        code,
        more: Vec::new(),
        grows: false,
    };
    let longer = |code| Transformation {
        name: "longer",
        words: "gets longer",
        code,
        more: vec![more.clone()],
        grows: true,
    };
    match ty {
        Ty::Text => vec![
            plain(
                "case",
                "is in upper case",
                format!("{x}.to_ascii_uppercase()"),
            ),
            plain(
                "padding",
                "has a space before it",
                format!("format!(\" {{{x}}}\")"),
            ),
            longer(format!("format!(\"{{{x}}}{{{y}}}\")")),
        ],
        Ty::List(_) => vec![
            plain("order", "is shuffled", format!("shuffle({x})")),
            longer(format!("metamorphic::sequence::concatenate({x}, {y})")),
        ],
        _ if ty.is_number() => {
            let one = if ty.is_float() { "1.0" } else { "1" };
            let mut all = vec![Transformation {
                grows: true,
                ..plain("larger", "grows", format!("{x} + {one}"))
            }];
            all.extend(
                ty.is_signed()
                    .then(|| plain("sign", "is negated", format!("-{x}"))),
            );
            all
        }
        _ => Vec::new(),
    }
}

impl Proposer<'_, '_> {
    pub(super) fn smoke(&mut self, subject: &Subject<'_>) {
        if !subject.function.documents_a_panic && !subject.function.is_standard
            || subject.function.name == "from_str"
        {
            let code = format!("{{ {}; true }}", subject.statement());
            self.add(subject, "does_not_panic", "documents no panic", &[], code)
                .standing = Standing::Smoke;
        }
    }

    pub(super) fn alone(&mut self, subject: &Subject<'_>) {
        self.packs(subject);
        if self.same(&subject.output, "", "").is_none() {
            return;
        }
        self.on_its_own_result(subject);
        self.on_a_sum(subject);
        self.on_its_own_text(subject);
        if let [first, second, ..] = &subject.inputs[..]
            && first == second
        {
            self.on_two_alike(subject);
        }
        for (position, (ty, binder)) in subject
            .inputs
            .iter()
            .zip(&subject.binders)
            .enumerate()
            .take(3)
        {
            let is_an_index = binder.source.contains(".len");
            for transformation in transformations(ty, binder)
                .into_iter()
                .filter(|_| !is_an_index)
            {
                self.transformed(subject, position, &transformation);
            }
        }
    }

    fn packs(&mut self, subject: &Subject<'_>) {
        let is_floats = |ty: &Ty| matches!(ty, Ty::List(item) if item.is("f64"));
        let output = &subject.output;
        let mut packs: Vec<(&str, &str)> = Vec::new();
        match &subject.inputs[..] {
            [Ty::Own(..) | Ty::Text | Ty::List(_), switches @ ..]
                if self.values.api.is_iterator(output)
                    && switches.iter().all(|ty| ty.is("bool")) =>
            {
                packs.extend([("stateful::iterator", "*"), ("stateful::double_ended", "*")]);
            }
            [only @ Ty::List(_)] if only == output => packs.extend([
                ("sequence::sorting", "sort sorted"),
                ("sequence::dedup", "dedup unique"),
                ("sequence::filter", ""),
            ]),
            [only] if is_floats(only) && output.is_float() => packs.extend([
                ("numeric::mean_like", "mean median average"),
                ("numeric::norm", "norm"),
            ]),
            [Ty::List(_)] if matches!(output, Ty::List(_)) => packs.push(("sequence::map", "")),
            [only] if only.is("f64") && output.is("f64") => {
                packs.push(("numeric::rounding", "round floor ceil trunc"))
            }
            [a, b] if a == b && *output == Ty::Standard("std::cmp::Ordering".into()) => {
                packs.push(("general::ordering", "*"))
            }
            [a, b] if a == b && a.is_sequence() && output.is_number() => {
                packs.push(("numeric::metric", "distance"))
            }
            _ => {}
        }
        for (pack, promising) in packs {
            let closure = if pack.starts_with("stateful") {
                let mut switches = Vec::from_iter((1..subject.inputs.len()).map(|at| (at, "true")));
                let Binder { name, .. } = &subject.binders[0];
                let is_consumed = !subject.function.is_lent[0];
                let copy = format!("{name}.clone()");
                switches.extend(is_consumed.then_some((0, copy.as_str())));
                let call = subject.call_with(&switches);
                format!("|{name}: &{}| {call}", subject.inputs[0])
            } else {
                format!("|{}| {}", subject.names().join(", "), subject.call())
            };
            let ty = match (&subject.inputs[0], pack) {
                (_, "numeric::mean_like" | "numeric::norm" | "numeric::rounding") => String::new(),
                (Ty::List(item), _) if pack.starts_with("sequence") => format!("::<{item}>"),
                (ty, _) => format!("::<{ty}>"),
            };
            let option = self
                .values
                .recipe(&subject.inputs[0])
                .map(|recipe| format!("generate({} = {})", recipe.ty, recipe.values()));
            let name = pack.rsplit("::").next().unwrap_or_default();
            let candidate = self.add(
                subject,
                name,
                &format!("meets the laws of `{pack}`"),
                &[],
                format!("use packs::{pack}{ty}({closure})"),
            );
            candidate.options.extend(option);
            if promising == "*" || subject.is_named(promising) {
                candidate.law(true);
            }
            if name == "metric" {
                candidate.family("symmetry");
            }
        }
    }

    fn on_its_own_result(&mut self, subject: &Subject<'_>) {
        let Subject {
            inputs,
            output,
            binders,
            ..
        } = subject;
        let x = &binders[0].name;
        let once = subject.call();
        let mark = subject.mark();
        // Adding or taking off a layer only seems to obey these, on inputs that need none.
        if *output.answer() == inputs[0] && !works_on_a_layer(subject) {
            let twice = subject.call_with(&[(0, &format!("{once}{mark}"))]) + mark;
            let is_promised = subject.is_named(IDEMPOTENT) && inputs.len() == 1;
            if let Some(claim) = self.same(&inputs[0], &twice, &format!("{once}{mark}")) {
                let doc = "leaves its own result as it is";
                self.add(subject, "is_idempotent", doc, &[], claim)
                    .law(is_promised)
                    .family("twice");
            }
            if let Some(claim) = self.same(&inputs[0], &twice, x) {
                self.add(subject, "undoes_itself", "is its own inverse", &[], claim)
                    .law(subject.is_named("reverse reversed invert negate transpose"))
                    .family("twice");
            }
        }
        if inputs[0] == Ty::Text && *output == Ty::Text {
            let claim = format!("{} == {}", letters(&once), letters(x));
            let doc = "keeps the letters and digits of ASCII text";
            self.add(subject, "keeps_the_letters", doc, &[], claim)
                .binders[0]
                .source = " in \"[ -~]{0,30}\"".into();
        }
        let (result, input) = match (&inputs[0], output.answer()) {
            (a, b) if a == b && a.is_number() => (format!("{once}{mark}"), x.clone()),
            (a, b) if a.is_sequence() && b.is_sequence() => {
                (format!("{once}{mark}.len()"), format!("{x}.len()"))
            }
            (a, b) if a.is_sequence() && b.is("usize") && inputs.len() == 1 => {
                (format!("{once}{mark}"), format!("{x}.len()"))
            }
            _ => return,
        };
        for (name, doc, sign) in [
            ("keeps_the_size", "as large as", "=="),
            ("never_shrinks", "at least as large as", ">="),
            ("never_grows", "at most as large as", "<="),
        ] {
            self.add(
                subject,
                name,
                &format!("gives something {doc} `{x}`"),
                &[],
                format!("{result} {sign} {input}"),
            )
            .family("size");
        }
        if inputs.len() == 1 && output.is_sequence() && inputs[0] == Ty::Text {
            let more = [binders[0].twin("_more")];
            let whole =
                subject.call_with(&[(0, &format!("format!(\"{{{x}}}{{{}}}\")", more[0].name))]);
            let claim = format!(
                "{whole}[..] == [&{once}[..], &{}[..]].concat()[..]",
                subject.call_with(&[(0, &more[0].name)])
            );
            self.add(
                subject,
                "works_piecewise",
                "treats each part of its input alone",
                &more,
                claim,
            )
            .family("0 longer");
        }
    }

    /// A conversion of units, for example.
    fn on_a_sum(&mut self, subject: &Subject<'_>) {
        let output = &subject.output;
        let can_be_added = output.is_number() || self.values.api.implements(output, "Add");
        if !matches!(&subject.inputs[..], [only] if only.is_integer()) || !can_be_added {
            return;
        }
        let more = [subject.binders[0].twin("_more")];
        let (x, y) = (&subject.binders[0].name, &more[0].name);
        let whole = subject.call_with(&[(0, &format!("{x} + {y}"))]);
        let parts = format!("{} + {}", subject.call(), subject.call_with(&[(0, y)]));
        if let Some(claim) = self.same(output, &whole, &parts) {
            let doc = "of a sum is the sum of its results";
            self.add(subject, "is_additive", doc, &more, claim)
                .family("0 larger");
        }
    }

    /// A pattern, a range or a requirement that is read from a value's text accepts that value.
    fn on_its_own_text(&mut self, subject: &Subject<'_>) {
        let api = self.values.api;
        let [pattern, value] = &subject.inputs[..] else {
            return;
        };
        let fits = api.implements(pattern, "FromStr") && api.implements(value, "Display");
        if fits && pattern != value && subject.output.is("bool") {
            let name = &subject.binders[1].name;
            let read = format!("{name}.to_string().parse::<{pattern}>()?");
            let doc = "accepts the value whose text it was read from";
            let claim = subject.call_with(&[(0, &read)]);
            self.add(subject, "accepts_its_source", doc, &[], claim);
        }
    }

    fn on_two_alike(&mut self, subject: &Subject<'_>) {
        let Subject {
            inputs,
            output,
            binders,
            ..
        } = subject;
        let [a, b] = [&binders[0].name, &binders[1].name];
        let third = [binders[0].twin("_other")];
        let c = &third[0].name;
        let on = |first: &str, second: &str| subject.call_with(&[(0, first), (1, second)]);
        let mut laws = vec![(
            "is_symmetric",
            "does not depend on the order of its arguments",
            on(a, b),
            on(b, a),
            "symmetry",
        )];
        if *output == inputs[0] {
            laws.push((
                "is_associative",
                "can be grouped either way",
                on(&on(a, b), c),
                on(a, &on(b, c)),
                "grouping",
            ));
            laws.push((
                "absorbs_a_repeat",
                "of a value and itself is that value",
                on(a, a),
                a.clone(),
                "diagonal",
            ));
        }
        laws.push((
            "ties_alike",
            "gives one result for any value and itself",
            on(a, a),
            on(b, b),
            "diagonal",
        ));
        if inputs[0] == Ty::Text {
            let [first, second] = [a, b].map(|name| format!("format!(\"{{{c}}}{{{name}}}\")"));
            laws.push((
                "ignores_a_common_start",
                "ignores what both texts start with",
                on(&first, &second),
                on(a, b),
                "start",
            ));
        }
        if inputs[0].is_integer() && *output == inputs[0] {
            laws.push((
                "scales",
                "doubles when both arguments do",
                on(&format!("2 * {a}"), &format!("2 * {b}")),
                format!("2 * {}", on(a, b)),
                "scale",
            ));
        }
        for (name, doc, left, right, family) in laws {
            let Some(claim) = self.same(output, &left, &right) else {
                continue;
            };
            let candidate = self.add(subject, name, doc, &third, claim).family(family);
            match name {
                // A result of several parts may have one for each argument.
                "is_symmetric" => {
                    _ = candidate.law(
                        (subject.is_named(SYMMETRIC)
                            || subject.is_described_as("distance similarity"))
                            && (output.answer().is_number()
                                || output.is("bool")
                                || *output == inputs[0]),
                    )
                }
                "ties_alike" => candidate.options.push("allow(constant_output)".into()),
                _ => {}
            }
        }
        if inputs[0] == Ty::Text && output.is("usize") {
            let claim = format!(
                "{} == {b}.chars().count()",
                on(a, &format!("format!(\"{{{a}}}{{{b}}}\")"))
            );
            self.add(
                subject,
                "counts_what_is_added",
                "counts the characters that are appended",
                &[],
                claim,
            )
            .law(false);
        }
        if inputs[0].is_sequence() && output.is_number() {
            for (name, sign) in [("is_least_on_equals", ">"), ("is_greatest_on_equals", "<")] {
                let claim = format!("{} {sign} {} where {a} != {b}", on(a, b), on(a, a));
                self.add(
                    subject,
                    name,
                    "tells different inputs from equal ones",
                    &[],
                    claim,
                )
                .law(false)
                .options
                .push("allow(constant_output)".into());
            }
        }
    }

    fn transformed(&mut self, subject: &Subject<'_>, position: usize, change: &Transformation) {
        let x = &subject.binders[position].name;
        let source = subject.call();
        let follow_up = subject.call_with(&[(position, &change.code)]);
        let output = &subject.output;
        let mut outcomes = Vec::from_iter(
            self.same(output, &follow_up, &source)
                .map(|claim| ("same", "gives the same", claim)),
        );
        let is_ordered = output.is_number()
            || output.is("bool")
            || self.values.api.implements(output, "PartialOrd");
        if change.grows && is_ordered {
            outcomes.push(("rises", "does not fall", format!("{follow_up} >= {source}")));
            outcomes.push(("falls", "does not rise", format!("{follow_up} <= {source}")));
        }
        if change.name == "longer" && output.is_sequence() {
            outcomes.push((
                "extends",
                "only adds to its result",
                format!("prefix({source}, {follow_up})"),
            ));
        }
        if change.name == "sign" && output.is_signed() {
            outcomes.extend(
                self.same(output, &follow_up, &format!("-{source}"))
                    .map(|claim| ("negates", "is negated", claim)),
            );
        }
        for (name, doc, claim) in outcomes {
            let name = format!("{name}_with_{x}_{}", change.name);
            self.add(
                subject,
                &name,
                &format!("{doc} when `{x}` {}", change.words),
                &change.more,
                claim,
            )
            .family(format!("{position} {}", change.name));
        }
    }
}
