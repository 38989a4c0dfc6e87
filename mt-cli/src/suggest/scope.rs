//! Which package and which functions a run is about, and which of them may be run.

use cargo_metadata::{Metadata, Package, Target};

use super::api::{Api, Function};
use crate::cargo::Selection;

pub fn package<'a>(
    workspace: &'a Metadata,
    selection: &Selection,
) -> Result<(&'a Package, &'a Target), String> {
    let all = &workspace.packages;
    let mut packages = Vec::from_iter(all.iter().filter(|one| selection.covers(&one.name)));
    if packages.len() > 1 && selection.package.is_empty() {
        let defaults = workspace.workspace_default_packages();
        packages.retain(|package| defaults.contains(package));
    }
    let [package] = packages[..] else {
        let names = Vec::from_iter(all.iter().map(|one| one.name.as_str())).join(", ");
        return Err(format!(
            "suggest works on one package; name one of {names} with --package"
        ));
    };
    let library = package
        .targets
        .iter()
        .find(|one| one.is_lib() || one.is_rlib());
    library.map(|target| (package, target)).ok_or(format!(
        "{} has no library, so a test cannot call it; move its functions to src/lib.rs",
        package.name
    ))
}

/// Whether `item` is the function's path or its type's, with or without the start.
fn names_directly(item: &str, function: &Function) -> bool {
    let owner = function
        .path
        .rsplit_once("::")
        .filter(|_| function.owner.is_some());
    let mut paths = owner
        .map(|(owner, _)| owner)
        .into_iter()
        .chain([function.path.as_str()]);
    paths.any(|path| format!("::{path}").ends_with(&format!("::{item}")))
}

fn is_within(item: &str, function: &Function) -> bool {
    format!("::{}::", function.path).contains(&format!("::{item}::"))
}

pub struct Scope<'a> {
    items: Vec<&'a str>,
    has_a_fence: bool,
}

impl<'a> Scope<'a> {
    pub fn new(
        items: &'a [String],
        api: &Api,
        crate_name: &str,
        has_a_fence: bool,
    ) -> Result<Self, String> {
        let items = Vec::from_iter(items.iter().map(|item| item.trim_start_matches("crate::")));
        let is_unknown = |item: &&&str| !api.functions.iter().any(|one| is_within(item, one));
        match items.iter().find(is_unknown) {
            Some(item) => Err(format!(
                "`{item}` names no public function of {crate_name}, nor a type or module that has one; write a path such as `{crate_name}::parse`"
            )),
            None => Ok(Self { items, has_a_fence }),
        }
    }

    /// Whether relations are to be found for it.
    pub fn wants(&self, function: &Function) -> bool {
        self.items.is_empty() || self.items.iter().any(|item| is_within(item, function))
    }

    /// Why it is not run, not even to make an input or as the partner of another.
    pub fn objection(&self, function: &Function) -> Option<&'static str> {
        let is_named = self.items.iter().any(|item| names_directly(item, function));
        let is_asked_for = |one: &Function| self.items.iter().any(|item| is_within(item, one));
        if function.is_unsafe && !is_named {
            Some("it is `unsafe` (name it to run it)")
        } else if self.has_a_fence
            || is_asked_for(function) && function.view.as_deref().is_none_or(is_asked_for)
        {
            None
        } else {
            Some("what makes its receiver was not named")
        }
    }
}
