//! Candidates about two functions: one undoes the other, or they agree.

use std::cmp::Reverse;

use super::{Proposer, Subject, letters};
use crate::suggest::api::Ty;

const MOST_PARTNERS: usize = 2;

const LAYERS: [(&str, &str); 7] = [
    ("encode", "decode"),
    ("serialize", "deserialize"),
    ("compress", "decompress"),
    ("escape", "unescape"),
    ("quote", "unquote"),
    ("encrypt", "decrypt"),
    ("pack", "unpack"),
];

const CONVERSIONS: [(&str, &str); 5] = [
    ("format", "parse"),
    ("print", "parse"),
    ("to", "from"),
    ("into", "from"),
    ("as", "from"),
];

fn words<'a>(subject: &Subject<'a>) -> impl Iterator<Item = &'a str> + use<'a> {
    subject.function.name.split('_')
}

pub(super) fn works_on_a_layer(subject: &Subject<'_>) -> bool {
    words(subject).any(|word| LAYERS.iter().any(|&(on, off)| word == on || word == off))
}

/// Whether the names differ only in a pair of opposite words.
fn are_opposite(forth: &Subject<'_>, back: &Subject<'_>) -> bool {
    let is_pair = |pair: (&str, &str)| {
        pair.0 == pair.1 || LAYERS.contains(&pair) || CONVERSIONS.contains(&pair)
    };
    let place = |subject: &Subject<'_>| {
        subject
            .function
            .path
            .rsplit_once("::")
            .map(|(place, _)| place.to_owned())
    };
    forth.function.name != back.function.name
        && words(forth).count() == words(back).count()
        && words(forth).zip(words(back)).all(is_pair)
        && place(forth) == place(back)
}

/// The others whose names are most like this one's.
fn closest<'a, 'b>(
    subject: &Subject<'a>,
    others: impl Iterator<Item = &'b Subject<'a>>,
) -> Vec<&'b Subject<'a>> {
    let likeness = |other: &Subject<'_>| {
        let shared_words = words(subject).filter(|word| words(other).any(|known| known == *word));
        // For names whose words run together, as `sincos` has those of `sin` and `cos`.
        let [own, theirs] = [subject, other].map(|one| one.function.name.as_bytes());
        let shared_letters = theirs
            .windows(3)
            .filter(|run| own.windows(3).any(|known| known == *run));
        (
            4 * usize::from(are_opposite(subject, other)) + shared_words.count(),
            100 * shared_letters.count() / theirs.len(),
        )
    };
    let mut others = Vec::from_iter(others.filter(|other| other.position != subject.position));
    others.sort_by_key(|other| {
        (
            Reverse(likeness(other)),
            other.position.abs_diff(subject.position),
        )
    });
    others.truncate(MOST_PARTNERS);
    others
}

/// Whether the names start with a pair of opposite words.
fn start_opposite(forth: &Subject<'_>, back: &Subject<'_>) -> bool {
    let first = words(forth).zip(words(back)).next();
    first.is_some_and(|pair| LAYERS.contains(&pair) || CONVERSIONS.contains(&pair))
}

impl Proposer<'_, '_> {
    /// What turns the result of `forth` into the first input of `back`, if anything does.
    fn bridge(&self, forth: &Subject<'_>, back: &Subject<'_>) -> Option<&'static str> {
        let middle = forth.output.answer();
        let is_meant = start_opposite(forth, back) || are_opposite(forth, back);
        match &back.inputs[0] {
            same if same == middle => Some(""),
            Ty::Text if is_meant && self.values.api.implements(middle, "Display") => {
                Some(".to_string()")
            }
            Ty::List(item) if is_meant && item.is("u8") && *middle == Ty::Text => {
                Some(".as_bytes().to_vec()")
            }
            _ => None,
        }
    }

    pub(super) fn inverses(&mut self, forth: &Subject<'_>, all: &[Subject<'_>]) {
        if forth.function.changes_its_receiver() {
            return;
        }
        let middle = forth.output.answer();
        let takes_it = |back: &&Subject<'_>| {
            self.bridge(forth, back).is_some()
                && *back.output.answer() == forth.inputs[0]
                && back.inputs[1..] == forth.inputs[1..]
                && !back.function.changes_its_receiver()
        };
        for back in closest(forth, all.iter().filter(takes_it)) {
            let is_promised = are_opposite(forth, back);
            // Among functions from a type to itself, only the names can single out an inverse.
            if *middle == forth.inputs[0]
                && !is_promised
                && !matches!(back.function.name.as_str(), "sub" | "div")
            {
                continue;
            }
            let there = forth.call() + forth.mark();
            let mut arguments = forth.names();
            arguments[0] = there.clone() + self.bridge(forth, back).unwrap_or_default();
            let and_back = back.function.call(&arguments) + back.mark();
            let Some(claim) = self.same(&forth.inputs[0], &and_back, &forth.binders[0].name) else {
                continue;
            };
            let other = &back.function.name;
            let family = format!("undone by {other}");
            let name = format!("is_undone_by_{other}");
            let doc = format!("is undone by `{other}`");
            let candidate = self.add(forth, &name, &doc, &[], claim);
            candidate.with(back.position).family(&family);
            if is_promised {
                candidate.law(true);
            }
            // A format that rounds loses something once, and nothing after that.
            let again = forth.call_with(&[(0, &and_back)]) + forth.mark();
            if let Some(claim) = self.same(middle, &again, &there)
                && start_opposite(forth, back)
            {
                let name = format!("is_stable_through_{other}");
                let doc = format!("gives the same again for what `{other}` reads back");
                let candidate = self.add(forth, &name, &doc, &[], claim);
                candidate.with(back.position).family(family);
            }
        }
    }

    pub(super) fn partners(&mut self, subject: &Subject<'_>, all: &[Subject<'_>]) {
        let alike = all.iter().filter(|other| {
            other.inputs == subject.inputs && other.function.path != subject.function.path
        });
        let earlier = alike
            .clone()
            .filter(|other| other.position < subject.position && other.output == subject.output);
        let own = subject.call();
        for other in closest(subject, earlier) {
            let name = &other.function.name;
            let theirs = other.function.call(&subject.names());
            let mut outcomes = Vec::from_iter(
                self.same(&subject.output, &own, &theirs)
                    .map(|claim| ("agrees_with", "agrees with", claim)),
            );
            if subject.output.is_number() || subject.output.is("bool") {
                outcomes.push(("is_at_most", "is never above", format!("{own} <= {theirs}")));
                outcomes.push((
                    "is_at_least",
                    "is never below",
                    format!("{own} >= {theirs}"),
                ));
            }
            if subject.output.is("bool") {
                outcomes.insert(
                    1,
                    (
                        "contradicts",
                        "is the opposite of",
                        format!("{own} != {theirs}"),
                    ),
                );
            }
            if subject.output == Ty::Text {
                outcomes.push((
                    "has_the_letters_of",
                    "differs only in case and punctuation from",
                    format!("{} == {}", letters(&own), letters(&theirs)),
                ));
            }
            for (kind, doc, claim) in outcomes {
                let candidate = self
                    .add(
                        subject,
                        &format!("{kind}_{name}"),
                        &format!("{doc} `{name}`"),
                        &[],
                        claim,
                    )
                    .with(other.position)
                    .family(name);
                candidate.is_agreement = kind == "agrees_with";
            }
        }
        for other in closest(
            subject,
            alike.filter(|other| other.output != subject.output),
        ) {
            let theirs = other.function.call(&subject.names());
            let claims = match (&subject.output, &other.output) {
                (Ty::Option(_), _) if other.function.name == "is_empty" => {
                    vec![format!("{own}.is_none() == {theirs}")]
                }
                (_, Ty::Text | Ty::List(_)) if subject.function.name == "is_empty" => {
                    vec![format!("{own} == {theirs}.is_empty()")]
                }
                (yes, Ty::Option(_)) if yes.is("bool") => {
                    vec![format!("{own} == {theirs}.is_some()")]
                }
                (yes, Ty::Result(_)) if yes.is("bool") => {
                    vec![format!("{own} == {theirs}.is_ok()")]
                }
                (yes, number) if yes.is("bool") && number.is_integer() => {
                    vec![format!("{own} == ({theirs} == 0)")]
                }
                (Ty::Tuple(parts), whole) => (0..parts.len())
                    .filter(|&at| parts[at] == *whole)
                    .filter_map(|at| self.same(whole, &format!("{own}.{at}"), &theirs))
                    .collect(),
                (Ty::Option(inner) | Ty::Result(inner), plain) if **inner == *plain => {
                    Vec::from_iter(self.same(plain, &format!("{own}?"), &theirs))
                }
                _ => continue,
            };
            let name = &other.function.name;
            let doc = format!("says what `{name}` does");
            for claim in claims {
                self.add(subject, &format!("matches_{name}"), &doc, &[], claim)
                    .with(other.position)
                    .family(format!("matches {name}"))
                    .law(false);
            }
        }
    }

    /// An iterator against the functions that count its items, or give one of its ends.
    pub(super) fn summaries(&mut self, subject: &Subject<'_>, all: &[Subject<'_>]) {
        if !self.values.api.is_iterator(&subject.output) {
            return;
        }
        let own = subject.call();
        let alike = all.iter().filter(|other| other.inputs == subject.inputs);
        let counts = alike.clone().filter(|other| other.output.is("usize"));
        let lengths = counts.clone().filter(|other| other.function.name == "len");
        let others = closest(subject, counts.filter(|other| other.function.name != "len"));
        for count in lengths.chain(others) {
            let name = &count.function.name;
            let claim = format!("{own}.count() == {}", count.function.call(&subject.names()));
            let doc = format!("gives as many items as `{name}` says");
            self.add(subject, &format!("has_{name}_items"), &doc, &[], claim)
                .with(count.position)
                .law(name == "len" && subject.is_named("iter keys values"))
                .family("count");
        }
        let ends = alike.filter(|other| matches!(other.output, Ty::Option(_)));
        for end in closest(subject, ends) {
            let name = &end.function.name;
            for (place, method) in [("starts", "next"), ("ends", "last")] {
                let claim = format!(
                    "{own}.{method}() == {}",
                    end.function.call(&subject.names())
                );
                let doc = format!("{place} with what `{name}` gives");
                self.add(subject, &format!("{place}_with_{name}"), &doc, &[], claim)
                    .with(end.position)
                    .family(place);
            }
        }
    }
}
