//! What the passes know besides the statement: its options, and the types that are written down.

use proc_macro2::Ident;
use syn::{Type, TypeFnPtr};

use crate::text::{text, words};

#[derive(Clone, Default)]
pub struct Settings {
    pub options: mt_options::Options,
    /// The variables whose types are still to be learnt.
    pub untyped: Vec<Ident>,
    /// The types of those that are declared.
    pub types: Vec<(Ident, Type)>,
    /// The variables that are drawn from a range.
    pub numbers: Vec<Ident>,
    /// Those that are drawn from another strategy, which may be a `states!`.
    pub drawn: Vec<Ident>,
    /// Whether `~=` may meet types that only a `use` knows.
    pub in_pack: bool,
    /// The functions that a pack is given.
    pub signatures: Vec<(Ident, TypeFnPtr)>,
    /// The parameter of a pack that this code is the argument for.
    pub parameter: Option<String>,
}

const PRIMITIVES: &str = "bool char f32 f64 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize";
const CONTAINERS: &str = "String Vec Option VecDeque BTreeMap BTreeSet HashMap HashSet";

impl Settings {
    fn is_made_of(&self, name: &Ident, lists: &[&str]) -> bool {
        let is_listed = |word: &Ident| {
            lists
                .iter()
                .flat_map(|list| list.split(' '))
                .any(|known| word == known)
        };
        let mut declared = self.types.iter().filter(|(known, _)| known == name);
        declared.any(|(_, ty)| !text(ty).contains(['&', '_']) && words(ty).iter().all(is_listed))
    }

    /// Whether its declaration shows it to be `Copy`, which spares the compiler some questions.
    pub fn is_copy(&self, name: &Ident) -> bool {
        self.numbers.contains(name) || self.is_made_of(name, &[PRIMITIVES])
    }

    pub fn is_clone(&self, name: &Ident) -> bool {
        self.is_copy(name) || self.is_made_of(name, &[PRIMITIVES, CONTAINERS])
    }

    pub fn signature(&self, function: &str) -> Option<&TypeFnPtr> {
        let mut all = self.signatures.iter();
        all.find(|(name, _)| name == function)
            .map(|(_, signature)| signature)
    }
}
