//! Text from a grammar, in pest's notation or in ABNF.
//!
//! Each of the first cases is steered to one alternative, until all have been reached. Cases
//! shrink and mutate as trees of rules.

mod analysis;
mod derivation;
mod from_abnf;
mod from_pest;
mod rules;

use std::cell::OnceCell;
use std::fmt;

use mt_core::case::unusable;
use mt_core::generate::{Gen, into_gen, recipe};
use proptest::strategy::{NewTree, Strategy};
use proptest::test_runner::TestRunner;

use analysis::Analysis;
use rules::{Replacements, Rules};

type Reader = fn(&str, &str, &Replacements) -> Result<Rules, String>;

/// The texts of a grammar, as a strategy.
///
/// ```
/// use metamorphic::grammar::{Grammar, abnf};
///
/// fn versions() -> Grammar {
///     abnf(r#"version = 1*DIGIT 2("." 1*DIGIT)"#, "version")
/// }
///
/// let relations = metamorphic::suite! { for text in versions() { text.split('.').count() == 3 } };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
#[derive(Clone)]
pub struct Grammar {
    read: Reader,
    source: String,
    start: String,
    replacements: Replacements,
    /// Built at the first case, as `with` may yet supply a rule that is missing.
    generator: OnceCell<Gen<String>>,
}

/// The texts that the rule `start` of a [pest](https://pest.rs) grammar matches whole.
///
/// Each is checked with pest's own interpreter, so lookahead, ordered choice and the stack hold.
///
/// ```
/// const SUMS: &str = r#"
///     sum = { number ~ ("+" ~ number)* }
///     number = @{ !"0" ~ ASCII_DIGIT+ }
///     WHITESPACE = _{ " " }
/// "#;
///
/// let relations = metamorphic::suite! {
///     for text in metamorphic::grammar::pest(SUMS, "sum") { !text.starts_with('0') }
/// };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
pub fn pest(grammar: &str, start: &str) -> Grammar {
    Grammar::new(from_pest::read, grammar, start)
}

/// The texts of the rule `start` in ABNF (RFC 5234 and RFC 7405).
///
/// The core rules, such as `DIGIT`, are known. A number such as `%xE9` is a char, not a byte.
///
/// ```
/// let relations = metamorphic::suite! {
///     for text in metamorphic::grammar::abnf(r##"color = "#" 6HEXDIG"##, "color") { text.len() == 7 }
/// };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
pub fn abnf(grammar: &str, start: &str) -> Grammar {
    Grammar::new(from_abnf::read, grammar, start)
}

impl Grammar {
    fn new(read: Reader, source: &str, start: &str) -> Self {
        Self {
            read,
            source: mt_core::files::plain_lines(source),
            start: start.into(),
            replacements: Replacements::default(),
            generator: OnceCell::new(),
        }
    }

    /// Takes the texts of `rule` from a strategy, such as a regex.
    ///
    /// In ABNF, this also supplies a rule that is undefined or is prose. With pest, the whole text
    /// must still parse.
    ///
    /// ```
    /// let relations = metamorphic::suite! {
    ///     for text in metamorphic::grammar::abnf(r#"host = 1*ALPHA ":" port"#, "host").with("port", "80|443") {
    ///         text.ends_with(":80") || text.ends_with(":443")
    ///     }
    /// };
    /// assert!(relations[0].runner().seed(1).run().passed());
    /// ```
    #[must_use]
    pub fn with(mut self, rule: &str, strategy: impl Strategy<Value = String> + 'static) -> Self {
        self.replacements
            .insert(0, (rule.into(), into_gen(strategy)));
        self.generator.take();
        self
    }

    fn build(&self) -> Gen<String> {
        let analysis = (self.read)(&self.source, &self.start, &self.replacements)
            .and_then(Analysis::of)
            .unwrap_or_else(|cause| unusable(format!("the grammar cannot be used: {cause}")));
        recipe(move |case| derivation::text(case, &analysis))
    }
}

impl Strategy for Grammar {
    type Tree = <Gen<String> as Strategy>::Tree;
    type Value = String;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        self.generator.get_or_init(|| self.build()).new_tree(runner)
    }
}

impl fmt::Debug for Grammar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Grammar({})", self.start)
    }
}
