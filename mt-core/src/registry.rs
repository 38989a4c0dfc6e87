//! The description of each relation, and the list of all that are in this binary.

use crate::case::Body;
use crate::run::Runner;
use crate::sorting::sorted;

/// Starts every relation's id, so that a tool can find one in a test binary without running it.
const MARKER: &str = "\0metamorphic-relation:";

/// Options as written, outermost first.
pub type Options = &'static [(&'static str, &'static str)];

/// One statement of a `metamorphic!` block.
#[derive(Clone, Copy, Debug)]
pub struct Relation(#[doc(hidden)] pub Parts);

#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub struct Parts {
    /// The marker, the path with its crate, a NUL, the package, a NUL, and the package's folder.
    pub id: &'static str,
    pub statement: &'static str,
    pub docs: &'static str,
    pub binders: &'static str,
    pub pack: &'static str,
    pub file: &'static str,
    pub line: u32,
    pub options: Options,
    /// `None` for the test that runs a group's negative controls.
    pub body: Option<Body>,
    pub controls: &'static [Control],
}

/// One `catches`: a replacement, and the relations of which one must then fail.
#[derive(Debug)]
pub struct Control {
    pub replacement: &'static str,
    pub attempts: &'static [(&'static str, Options, Body)],
}

inventory::collect!(Relation);

/// Every relation that `metamorphic!` put into this binary, in the order of the source.
pub fn relations() -> Vec<&'static Relation> {
    sorted(Vec::from_iter(inventory::iter::<Relation>), |a, b| {
        (a.file(), a.line(), a.path()).cmp(&(b.file(), b.line(), b.path()))
    })
}

impl Relation {
    fn id(&self, part: usize) -> &'static str {
        self.0.id.strip_prefix(MARKER).and_then(|id| id.split('\0').nth(part)).unwrap_or_default()
    }

    /// The name of its test function.
    pub fn name(&self) -> &'static str {
        self.path().rsplit("::").next().unwrap_or_default()
    }

    /// The name with its crate and modules.
    pub fn path(&self) -> &'static str {
        self.id(0)
    }

    /// The statement as written.
    pub fn statement(&self) -> &'static str {
        self.0.statement
    }

    /// Its doc comment, or an empty string.
    pub fn docs(&self) -> &'static str {
        self.0.docs
    }

    /// The file of the statement, or of the `use` of its pack.
    pub fn file(&self) -> &'static str {
        self.0.file
    }

    /// The line in [`Self::file`].
    pub fn line(&self) -> u32 {
        self.0.line
    }

    /// The names and values of its options, outermost first. A flag's value is `true`.
    pub fn options(&self) -> &'static [(&'static str, &'static str)] {
        self.0.options
    }

    /// The path of the pack that it comes from, as its `use` spells it.
    pub fn pack(&self) -> Option<&'static str> {
        Some(self.0.pack).filter(|pack| !pack.is_empty())
    }

    /// Prepares a run that gives its outcome as a value, with no pins and no environment.
    pub fn runner(&self) -> Runner {
        Runner::new(*self)
    }

    /// The name that the test harness knows it by.
    pub(crate) fn test_name(&self) -> &'static str {
        self.path().split_once("::").map_or("", |(_, name)| name)
    }

    pub(crate) fn package(&self) -> &'static str {
        self.id(1)
    }

    /// The package's folder. The runner's word counts first, as an archived binary has moved.
    pub(crate) fn root(&self) -> std::path::PathBuf {
        let same_package = std::env::var("CARGO_PKG_NAME").is_ok_and(|package| package == self.package());
        std::env::var_os("CARGO_MANIFEST_DIR").filter(|_| same_package).map_or_else(|| self.id(2).into(), Into::into)
    }

    pub(crate) fn is_ignored(&self) -> bool {
        self.options().iter().any(|option| matches!(option, ("ignore" | "live", "true")))
    }
}
