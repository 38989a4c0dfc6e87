//! The types and functions that the workspace's sources define.

use std::path::Path;

use cargo_metadata::Metadata;
use mt_core::model::record::Relation;
use quote::ToTokens;
use syn::{Item, Signature, UseTree, Visibility};

pub struct Definition {
    pub item: Item,
    /// The path of its module, from the crate's name on.
    pub module: Vec<String>,
}

#[derive(Default)]
pub struct Sources {
    definitions: Vec<Definition>,
    /// The module of the relation, where the test is to stand.
    pub home: Vec<String>,
}

fn name_of(item: &Item) -> Option<&syn::Ident> {
    match item {
        Item::Struct(item) => Some(&item.ident),
        Item::Enum(item) => Some(&item.ident),
        Item::Type(item) => Some(&item.ident),
        _ => None,
    }
}

/// The first and the last name of each path that a `use` spells. A glob's last is `*`.
fn imports(tree: &UseTree, first: Option<&syn::Ident>) -> Vec<(String, String)> {
    let pair = |last: String| vec![(first.map(ToString::to_string).unwrap_or_default(), last)];
    match tree {
        UseTree::Path(path) => imports(&path.tree, first.or(Some(&path.ident))),
        UseTree::Name(name) => pair(name.ident.to_string()),
        UseTree::Rename(name) => pair(name.rename.to_string()),
        UseTree::Glob(_) => pair("*".into()),
        UseTree::Group(group) => {
            Vec::from_iter(group.items.iter().flat_map(|tree| imports(tree, first)))
        }
    }
}

impl Sources {
    pub fn read(workspace: &Metadata, relation: &Relation) -> Self {
        let mut sources = Self::default();
        sources
            .home
            .extend(relation.path.split("::").map(String::from));
        sources.home.pop();
        if relation.pack.is_some() {
            sources.home.pop();
        }
        for target in workspace
            .packages
            .iter()
            .flat_map(|package| &package.targets)
        {
            let name = target.name.replace('-', "_");
            if target.is_lib() || target.is_rlib() || sources.home.first() == Some(&name) {
                let root = target.src_path.as_std_path();
                sources.add_file(root, root.parent().unwrap_or(root), &[name]);
            }
        }
        sources
    }

    /// `folder` holds the files of its modules.
    fn add_file(&mut self, path: &Path, folder: &Path, module: &[String]) {
        let text = mt_core::files::read_text(path).unwrap_or_default();
        if let Ok(file) = syn::parse_file(&text) {
            self.add(file.items, path, folder, module);
        }
    }

    fn add(&mut self, items: Vec<Item>, file: &Path, folder: &Path, module: &[String]) {
        for mut item in items {
            if let Item::Mod(inner) = &mut item {
                let name = inner.ident.to_string();
                let below = folder.join(name.trim_start_matches("r#"));
                let module = [module, &[name]].concat();
                match (inner.content.take(), written_path(&inner.attrs)) {
                    (Some((_, items)), _) => self.add(items, file, &below, &module),
                    (None, Some(path)) => {
                        let path = file.with_file_name("").join(path);
                        self.add_file(&path, &path.with_file_name(""), &module);
                    }
                    (None, None) => {
                        for path in [below.with_extension("rs"), below.join("mod.rs")] {
                            self.add_file(&path, &below, &module);
                        }
                    }
                }
            }
            let module = module.to_vec();
            self.definitions.push(Definition { item, module });
        }
    }

    /// The type of that name whose module has the most in common with `near`.
    pub fn type_named(&self, name: &str, near: &[String]) -> Option<&Definition> {
        let named = |found: &&Definition| name_of(&found.item).is_some_and(|own| own == name);
        let closeness = |found: &&Definition| {
            let pairs = found.module.iter().zip(near);
            (
                pairs.take_while(|(a, b)| a == b).count(),
                found.module == near,
            )
        };
        self.definitions.iter().filter(named).max_by_key(closeness)
    }

    pub fn function(&self, name: &str) -> Option<&Signature> {
        let functions = self
            .definitions
            .iter()
            .filter_map(|found| match &found.item {
                Item::Fn(function) if function.sig.ident == name => Some((found, &function.sig)),
                _ => None,
            });
        let nearest = functions.max_by_key(|(found, _)| self.home.starts_with(&found.module));
        nearest.map(|(_, signature)| signature)
    }

    /// Whether a path that starts with this name leads into this library, at the relation.
    pub fn is_ours(&self, first: &str) -> bool {
        const PRELUDE: [&str; 17] = [
            "close",
            "disjoint",
            "draw",
            "overlap",
            "prefix",
            "rel",
            "reverse",
            "same_elements",
            "same_partition",
            "shuffle",
            "subsequence",
            "subset",
            "superset",
            "ulps",
            "Graph",
            "Node",
            "Verdict",
        ];
        let around = |found: &&Definition| self.home.starts_with(&found.module);
        let imports = self
            .definitions
            .iter()
            .filter(around)
            .flat_map(|found| match &found.item {
                Item::Use(item) => imports(&item.tree, None),
                _ => Vec::new(),
            });
        match Vec::from_iter(imports)
            .iter()
            .rfind(|(_, last)| last == first)
        {
            Some((origin, _)) => origin == "metamorphic",
            None => {
                let is_own =
                    self.function(first).is_some() || self.type_named(first, &[]).is_some();
                first == "metamorphic" || PRELUDE.contains(&first) && !is_own
            }
        }
    }

    /// Whether the test can name something of this visibility in that module.
    pub fn sees(&self, visibility: &Visibility, module: &[String]) -> bool {
        match visibility {
            Visibility::Public(_) => true,
            Visibility::Inherited => self.home.starts_with(module),
            _ => self.home.first() == module.first(),
        }
    }

    /// The path to import a type by. One in a private module is taken to be exported above it.
    pub fn path_to(&self, name: &str, module: &[String]) -> String {
        let is_seen = |end: &usize| {
            self.definitions.iter().any(|found| {
                matches!(&found.item, Item::Mod(inner) if inner.ident == module[*end]
                    && found.module == module[..*end]
                    && self.sees(&inner.vis, &found.module))
            })
        };
        let mut path = module[..1 + (1..module.len()).take_while(is_seen).count()].to_vec();
        if self.home.first() == path.first() {
            path[0] = "crate".into();
        }
        format!("{}::{name}", path.join("::"))
    }
}

fn written_path(attributes: &[syn::Attribute]) -> Option<String> {
    let attribute = attributes
        .iter()
        .find(|attribute| attribute.path().is_ident("path"))?;
    let value = &attribute.meta.require_name_value().ok()?.value;
    syn::parse2::<syn::LitStr>(value.to_token_stream())
        .ok()
        .map(|path| path.value())
}
