//! A relation, or the use of a pack, that may or may not hold.

use std::collections::BTreeSet;

use mt_core::text::printable;

use super::binder::Binder;
use super::claim::Claim;
use super::expr::names_in;
use super::recipe::Helper;

/// How much it would mean if a candidate failed.
#[derive(Clone, Copy, PartialEq)]
pub enum Standing {
    /// Nothing. It is only worth keeping if it holds.
    Guess,
    /// Something, if it fails on few inputs.
    Law,
    /// The names or the documentation promise it.
    Promise,
    /// It only calls the function. It is never kept, and only a stall or an unplanned panic counts.
    Smoke,
}

#[derive(Clone)]
pub struct Candidate {
    pub name: String,
    /// The end of its name, which the same law on other functions shares.
    pub law: String,
    pub doc: String,
    /// The sentence of the crate's documentation that promises it.
    pub quote: Option<String>,
    pub binders: Vec<Binder>,
    pub claim: Claim,
    /// Those that no other candidate has.
    pub helpers: Vec<Helper>,
    /// The relations of its pack that are left out.
    pub skipped: Vec<String>,
    /// The positions in the API of the functions that it is about, the main one first.
    pub functions: Vec<usize>,
    pub standing: Standing,
    /// An earlier candidate of the same function and family implies this one.
    pub family: Option<String>,
    /// Whether it says that its two functions are one, so that the main one needs no laws.
    pub is_agreement: bool,
    /// Whether it is a law of a type's traits, which only stands under one of its functions.
    pub is_about_a_type: bool,
}

impl Candidate {
    /// It keeps those of the binders that the claim uses, or that those depend on.
    pub fn new(name: &str, binders: &[Binder], claim: Claim) -> Self {
        let names = if claim.is_pack() {
            BTreeSet::new()
        } else {
            claim.names()
        };
        let used = Vec::from_iter(binders.iter().filter(|one| names.contains(&one.name)));
        let is_needed = |one: &&Binder| used.iter().any(|used| used == one || used.depends_on(one));
        Self {
            name: name.into(),
            law: name.into(),
            doc: String::new(),
            quote: None,
            binders: binders.iter().filter(is_needed).cloned().collect(),
            claim,
            helpers: Vec::new(),
            skipped: Vec::new(),
            functions: Vec::new(),
            standing: Standing::Guess,
            family: None,
            is_agreement: false,
            is_about_a_type: false,
        }
    }

    pub fn seeks_a_bug(&self) -> bool {
        self.standing != Standing::Guess
    }

    pub fn implies(&self, later: &Self) -> bool {
        self.family.is_some()
            && self.functions.first() == later.functions.first()
            && self.family == later.family
    }

    /// Whether it may show a bug although that one held: it has other inputs, or is documented.
    pub fn is_hunted_after(&self, stronger: &Self) -> bool {
        self.seeks_a_bug() && self.law == stronger.law || self.quote.is_some()
    }

    /// The names in its code, which has those of the helpers that it needs.
    pub fn names(&self) -> BTreeSet<String> {
        let mut names = self.claim.names();
        names.extend(self.binders.iter().flat_map(|one| names_in(one.strategy())));
        names.extend(self.helpers.iter().flat_map(|one| one.uses.iter().cloned()));
        names
    }

    /// Its lines, without the group around it.
    pub fn written(&self, attributes: &str) -> String {
        let quote = self
            .quote
            .iter()
            .map(|it| format!("The documentation says: \"{it}\""));
        let docs = [self.doc.clone()].into_iter().chain(quote);
        let mut text = String::from_iter(docs.map(|line| format!("/// {}\n", printable(&line))));
        text += attributes;
        let mut options = self.claim.options();
        if !self.skipped.is_empty() {
            options.push(format!("skip({})", self.skipped.join(", ")));
        }
        if !options.is_empty() {
            text += &format!("#[mt({})]\n", options.join(", "));
        }
        text + &self.claim.written(&self.name)
    }
}
