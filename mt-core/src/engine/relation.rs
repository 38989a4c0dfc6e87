//! A relation's description with its code, and the list of all that are in this binary.

use crate::case::Body;
use crate::model::Description;
use crate::sorting::sorted;

/// One statement of a `metamorphic!` block.
///
/// ```
/// let relations = metamorphic::suite! {
///     /// Halving never grows a number.
///     for x: u32 { halves: x / 2 <= x; }
/// };
/// assert_eq!(relations[0].name(), "halves");
/// assert_eq!(relations[0].statement(), "x / 2 <= x");
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Relation {
    #[doc(hidden)]
    pub description: Description,
    /// `None` for the test that runs a group's negative controls.
    #[doc(hidden)]
    pub body: Option<Body>,
    #[doc(hidden)]
    pub controls: &'static [Control],
}

/// One `catches`: a replacement, and the relations of which one must then fail.
#[derive(Debug)]
pub struct Control {
    pub replacement: &'static str,
    pub attempts: &'static [Attempt],
}

/// One relation with the replacement in it.
#[derive(Debug)]
pub struct Attempt {
    pub name: &'static str,
    pub options: fn() -> mt_options::Options,
    pub body: Body,
    /// The relation without the replacement, if `warn` lets that fail unnoticed.
    pub unreplaced: Option<Body>,
}

inventory::collect!(Relation);

/// Every relation that `metamorphic!` put into this binary, in the order of the source.
pub fn relations() -> Vec<&'static Relation> {
    sorted(Vec::from_iter(inventory::iter::<Relation>), |a, b| {
        (a.file(), a.line(), a.path()).cmp(&(b.file(), b.line(), b.path()))
    })
}

impl Relation {
    /// The name of its test function.
    pub fn name(&self) -> &'static str {
        self.description.name()
    }

    /// The name with its crate and modules.
    pub fn path(&self) -> &'static str {
        self.description.path()
    }

    /// The statement as written.
    pub fn statement(&self) -> &'static str {
        self.description.statement
    }

    /// Its doc comment, or an empty string.
    pub fn docs(&self) -> &'static str {
        self.description.docs
    }

    /// The file of the statement, or of the `use` of its pack.
    pub fn file(&self) -> &'static str {
        self.description.file
    }

    /// The line in [`Self::file`].
    pub fn line(&self) -> u32 {
        self.description.line
    }

    /// The names and values of its options, outermost first. A flag's value is `true`.
    pub fn options(&self) -> &'static [(&'static str, &'static str)] {
        self.description.written
    }

    /// The path of the pack that it comes from, as its `use` spells it.
    pub fn pack(&self) -> Option<&'static str> {
        self.description.pack()
    }
}
