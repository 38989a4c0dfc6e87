//! A set of rules, and how some of them are drawn and applied.

use std::fmt::{self, Debug};
use std::marker::PhantomData;
use std::rc::Rc;

use mt_core::case::{cause, current, note};
use mt_core::generate::structure::{alternative, several, site};
use mt_core::model::SignKind;

use super::tree::{Rewrite, find};

const MAX_STEPS: usize = 6;

/// Takes a rule's name and a subtree. If the rule matches, it asks whether to apply it.
type Arms<T> = dyn Fn(&str, T, &mut dyn FnMut() -> bool) -> T;

/// Rules that replace a `T` by one that means the same. [`rewrites!`](super::rewrites) makes them.
///
/// ```
/// let spellings: metamorphic::Rewrites<String> = metamorphic::rewrites! {
///     pad: word => format!(" {word}");
/// };
/// assert_eq!(format!("{spellings:?}"), r#"["pad"]"#);
/// ```
#[derive(Clone)]
pub struct Rewrites<T> {
    names: &'static [&'static str],
    arms: Rc<Arms<T>>,
}

impl<T> Debug for Rewrites<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.names.fmt(f)
    }
}

impl<T: Clone + Debug + Rewrite> Rewrites<T> {
    /// The marker takes `T` from the expected type, before the arms need it.
    #[doc(hidden)]
    pub fn from_arms(
        names: &'static [&'static str],
        _: PhantomData<T>,
        arms: impl Fn(&str, T, &mut dyn FnMut() -> bool) -> T + 'static,
    ) -> Self {
        let arms = Rc::new(arms);
        Self { names, arms }
    }

    /// Applies one to six rules, each at a random subtree that it matches. `tree` is a `T`, or
    /// holds some. A failure shrinks to the rules that cause it, and its report names them.
    ///
    /// ```
    /// fn spellings() -> metamorphic::Rewrites<String> {
    ///     metamorphic::rewrites! { pad: word => format!(" {word}"); }
    /// }
    ///
    /// fn count(words: Vec<String>) -> usize {
    ///     words.join(" ").split_whitespace().count()
    /// }
    ///
    /// let relations = metamorphic::suite! { count(spellings().apply(words)) == count(words) };
    /// assert!(relations[0].runner().seed(1).run().passed());
    /// ```
    pub fn apply<Tree: Rewrite>(&self, mut tree: Tree) -> Tree {
        let mut applied = Vec::new();
        self.apply_with(&mut tree, &mut |name, subtree| {
            applied.push(name);
            cause(name);
            note(&format!("rewrite {}: {name}", applied.len()), subtree);
        });
        if let Some(case) = current() {
            for name in self.names {
                case.watch
                    .expect(SignKind::RuleApplied, name, applied.contains(name));
            }
        }
        tree
    }

    /// Tells `report` of each rule that was applied, and of the subtree that it made.
    pub(crate) fn apply_with(
        &self,
        tree: &mut dyn Rewrite,
        report: &mut dyn FnMut(&'static str, &T),
    ) {
        let mut spare = None;
        several(
            1..=MAX_STEPS,
            |rng| 1 + rng.below(MAX_STEPS).min(rng.below(MAX_STEPS)),
            |_| self.step(tree, &mut spare, report),
        );
    }

    fn step(
        &self,
        tree: &mut dyn Rewrite,
        spare: &mut Option<T>,
        report: &mut dyn FnMut(&'static str, &T),
    ) {
        // The rule is recorded by its place among all, which stays as the tree shrinks.
        let mut counted = None;
        let rule = alternative(self.names.len(), |rng| {
            let mut untried = Vec::from_iter(0..self.names.len());
            while !untried.is_empty() {
                let rule = untried.swap_remove(rng.below(untried.len()));
                if *counted.insert(self.matches(self.names[rule], tree, spare)) > 0 {
                    return rule;
                }
            }
            0
        });
        let name = self.names[rule];
        let matches = counted.unwrap_or_else(|| self.matches(name, tree, spare));
        if matches == 0 {
            return;
        }
        let (chosen, mut seen) = (site(matches), 0);
        find(tree, &mut |subtree| {
            self.offer(name, subtree, spare, &mut || {
                seen += 1;
                seen > chosen
            });
            if seen > chosen {
                report(name, subtree);
            }
            seen > chosen
        });
    }

    fn matches(&self, name: &str, tree: &mut dyn Rewrite, spare: &mut Option<T>) -> usize {
        let mut count = 0;
        find(tree, &mut |subtree| {
            self.offer(name, subtree, spare, &mut || {
                count += 1;
                false
            });
            false
        });
        count
    }

    /// Rules take a subtree by value. `spare` stands in its place meanwhile, which saves a clone.
    fn offer(
        &self,
        name: &str,
        subtree: &mut T,
        spare: &mut Option<T>,
        is_chosen: &mut dyn FnMut() -> bool,
    ) {
        let stand_in = spare.take().unwrap_or_else(|| subtree.clone());
        let taken = std::mem::replace(subtree, stand_in);
        *spare = Some(std::mem::replace(
            subtree,
            (self.arms)(name, taken, is_chosen),
        ));
    }
}
