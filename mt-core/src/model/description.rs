//! What the macro knows about a relation, apart from its code.

use std::path::PathBuf;

/// Starts every relation's id, so that a tool can find one in a test binary without running it.
const MARKER: &str = "\0metamorphic-relation:";

#[derive(Clone, Copy, Debug)]
pub struct Description {
    /// The marker, then with a NUL between each two: the path with its crate, the package, the
    /// package's folder, and the flags with which cargo builds this test.
    pub id: &'static str,
    pub statement: &'static str,
    pub docs: &'static str,
    pub binders: &'static str,
    /// The `classify` and `cover` of its groups.
    pub labels: &'static str,
    pub pack: &'static str,
    pub file: &'static str,
    pub line: u32,
    /// Its options as text, outermost first, for records and the lock file.
    pub written: &'static [(&'static str, &'static str)],
    pub options: fn() -> mt_options::Options,
}

impl Description {
    fn id(&self, part: usize) -> &'static str {
        self.id
            .strip_prefix(MARKER)
            .and_then(|id| id.split('\0').nth(part))
            .unwrap_or_default()
    }

    pub(crate) fn path(&self) -> &'static str {
        self.id(0)
    }

    pub(crate) fn name(&self) -> &'static str {
        self.path().rsplit("::").next().unwrap_or_default()
    }

    /// The name that the test harness knows it by.
    pub(crate) fn test_name(&self) -> &'static str {
        self.path().split_once("::").map_or("", |(_, name)| name)
    }

    pub(crate) fn package(&self) -> &'static str {
        self.id(1)
    }

    /// The package's folder. The runner's word counts first, as an archived binary has moved.
    pub(crate) fn root(&self) -> PathBuf {
        let same_package =
            std::env::var("CARGO_PKG_NAME").is_ok_and(|package| package == self.package());
        std::env::var_os("CARGO_MANIFEST_DIR")
            .filter(|_| same_package)
            .map_or_else(|| self.id(2).into(), Into::into)
    }

    /// Such as `--test sorting --features fast`. Empty where cargo did not build the test.
    pub(crate) fn cargo_flags(&self) -> &'static str {
        self.id(3)
    }

    /// `lib`, `bin`, `test`, `example` or `bench`.
    pub(crate) fn target_kind(&self) -> &'static str {
        self.cargo_flags()
            .split(' ')
            .next()
            .and_then(|flag| flag.strip_prefix("--"))
            .unwrap_or("lib")
    }

    pub(crate) fn pack(&self) -> Option<&'static str> {
        Some(self.pack).filter(|pack| !pack.is_empty())
    }
}
