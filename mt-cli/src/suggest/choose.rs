//! Sorts the fates into likely bugs, relations that are worth reading, and the rest.

use std::collections::BTreeSet;

use super::api::Api;
use super::bugs::Bug;
use super::candidate::{Candidate, Standing};
use super::trial::{Fate, Verdict};

const MOST_FOR_A_FUNCTION: usize = 8;

#[derive(Default)]
pub struct Chosen {
    pub bugs: Vec<Bug>,
    pub relations: Vec<Candidate>,
}

impl Chosen {
    /// A function has one bug: the first that breaks its documentation, or else the first.
    fn add_bug(&mut self, bug: Bug, api: &Api) {
        let main = bug.candidate.functions[0];
        let is_quoted = bug.candidate.quote.is_some();
        let is_of_it = |known: &&mut Bug| {
            known.candidate.functions[0] == main
                && known.candidate.is_about_a_type == bug.candidate.is_about_a_type
        };
        if let Some(known) = self.bugs.iter_mut().find(is_of_it) {
            if is_quoted && known.candidate.quote.is_none() {
                *known = bug;
            }
        } else if let Some(known) = self
            .bugs
            .iter_mut()
            .find(|known| known.cause == bug.cause && !is_quoted)
        {
            let name = match bug.candidate.is_about_a_type {
                true => &bug.candidate.name,
                false => &api.functions[main].name,
            };
            known
                .alike
                .extend((!known.alike.contains(name)).then(|| name.clone()));
        } else {
            self.bugs.push(bug);
        }
    }

    fn add_relation(&mut self, candidate: &Candidate, fate: &Fate) {
        let results = fate.results();
        let failing = Vec::from_iter(results.iter().filter(|one| one.verdict != Verdict::Held));
        let held = results.len() - failing.len();
        let is_of_it = |known: &&Candidate| known.functions[0] == candidate.functions[0];
        let is_worth_it = match candidate.standing {
            Standing::Smoke => false,
            Standing::Promise => true,
            // A pack that was only guessed at says little if much of it fails.
            _ => {
                4 * held >= 3 * results.len()
                    && self.relations.iter().filter(is_of_it).count() < MOST_FOR_A_FUNCTION
            }
        };
        if held > 0 && is_worth_it {
            self.relations.push(Candidate {
                skipped: failing.iter().map(|one| one.name.clone()).collect(),
                ..candidate.clone()
            });
        }
    }

    /// Makes the names plain and distinct.
    fn rename(&mut self) {
        let mut names = BTreeSet::new();
        let bugs = self.bugs.iter_mut().map(|bug| &mut bug.candidate);
        for candidate in bugs.chain(&mut self.relations) {
            let words = candidate.name.split('_').filter(|word| !word.is_empty());
            let stem = Vec::from_iter(words).join("_").to_lowercase();
            let numbered = (2..).map(|number| format!("{stem}_{number}"));
            let mut all = [stem.clone()].into_iter().chain(numbered);
            candidate.name = all
                .find(|name| names.insert(name.clone()))
                .unwrap_or_default();
        }
    }
}

pub fn choose<'a>(tried: impl Iterator<Item = (&'a Candidate, &'a Fate)>, api: &Api) -> Chosen {
    let mut chosen = Chosen::default();
    for (candidate, fate) in tried {
        let is_an_alias = |known: &Candidate| {
            known.is_agreement
                && known.functions[0] == candidate.functions[0]
                && !candidate.is_about_a_type
        };
        let stronger = chosen
            .relations
            .iter()
            .find(|known| known.implies(candidate) || is_an_alias(known));
        let is_implied = stronger.is_some();
        if stronger.is_none_or(|stronger| candidate.is_hunted_after(stronger))
            && let Some(bug) = Bug::of(candidate, fate, api)
        {
            chosen.add_bug(bug, api);
        }
        if !is_implied {
            chosen.add_relation(candidate, fate);
        } else if fate.is(&[Verdict::Violated]) {
            // It held on texts like the examples only.
            chosen.relations.retain(|known| {
                known.name != candidate.name || known.functions != candidate.functions
            });
        }
    }
    chosen
        .relations
        .sort_by_key(|one| (one.functions[0], one.claim.is_pack()));
    chosen.rename();
    chosen
}
