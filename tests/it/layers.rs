//! Modules depend on each other in one direction only.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// The runtime's modules. Each may use those before it.
const ORDER: [&str; 19] = [
    "text",
    "sorting",
    "files",
    "literals",
    "codec",
    "secrets",
    "choice",
    "shrink",
    "mutate",
    "model",
    "case",
    "compare",
    "generate",
    "engine",
    "pin",
    "report",
    "harness",
    "requirements",
    "support",
];

/// A crate's sources, and a module in it whose children must form no ring of imports.
const RING_FREE: &[(&str, &[&str])] = &[
    ("mt-cli/src", &[]),
    ("mt-core/src", &["engine"]),
    ("mt-macros/src", &[]),
];

type Name = Vec<String>;

/// For each child of a module, the other children that it uses.
type Graph = BTreeMap<String, BTreeSet<String>>;

/// What the code of one file refers to, in its tests and macros too.
#[derive(Default)]
struct Scan {
    /// Paths that start at `crate` or `super`, made absolute.
    paths: Vec<Name>,
    /// What its outermost `use` items name, as written.
    imports: Vec<Name>,
    macros: Vec<String>,
}

/// The paths that `start` and the tokens spell. A `{…}` gives several.
fn paths(mut start: Name, tokens: &[TokenTree]) -> Vec<Name> {
    let is = |token: &TokenTree, text: &str| token.to_string() == text;
    match tokens {
        [TokenTree::Ident(name), a, b, rest @ ..] if is(a, ":") && is(b, ":") => {
            start.push(name.to_string());
            paths(start, rest)
        }
        [TokenTree::Group(list), ..] if list.delimiter() == Delimiter::Brace => {
            let items = Vec::from_iter(list.stream());
            let items = items
                .split(|token| is(token, ","))
                .filter(|item| !item.is_empty());
            items.flat_map(|item| paths(start.clone(), item)).collect()
        }
        _ => vec![
            start
                .into_iter()
                .chain(tokens.first().map(ToString::to_string))
                .collect(),
        ],
    }
}

fn absolute(module: &[String], path: Name) -> Name {
    let mut whole = module.to_vec();
    for part in path {
        match part.as_str() {
            "crate" => whole.clear(),
            "super" => drop(whole.pop()),
            "self" => {}
            _ => whole.push(part),
        }
    }
    whole
}

impl Scan {
    fn add(&mut self, module: &[String], code: TokenStream, is_outermost: bool) {
        let tokens = Vec::from_iter(code);
        let word = |at: usize| match tokens.get(at) {
            Some(TokenTree::Group(_)) | None => String::new(),
            Some(token) => token.to_string(),
        };
        for (at, token) in tokens.iter().enumerate() {
            let before = |steps: usize| word(at.wrapping_sub(steps));
            match (token, word(at).as_str()) {
                (TokenTree::Group(body), _) => {
                    let inner = (before(2) == "mod").then(|| before(1));
                    let module = Vec::from_iter(module.iter().cloned().chain(inner));
                    self.add(&module, body.stream(), false);
                }
                (_, "crate" | "super")
                    if word(at + 1) == ":" && !(before(3) == "super" && before(1) == ":") =>
                {
                    let found = paths(Vec::new(), &tokens[at..]).into_iter();
                    self.paths.extend(found.map(|path| absolute(module, path)));
                }
                (_, "use") if is_outermost => {
                    self.imports.extend(paths(Vec::new(), &tokens[at + 1..]))
                }
                (_, "macro_rules") => self.macros.push(word(at + 2)),
                _ => {}
            }
        }
    }
}

/// The graph of the children of `parent`. A name that belongs to none of them is an error: an item
/// of the parent's own would tie the child to all that the parent uses.
fn graph(files: &[(Name, String)], parent: &[&str]) -> Result<Graph, String> {
    let parent = Name::from_iter(parent.iter().map(|part| part.to_string()));
    let mut scans = Vec::new();
    let mut owners = BTreeMap::new();
    let mut imports = Vec::new();
    for (module, code) in files {
        let mut scan = Scan::default();
        scan.add(module, code.parse().unwrap(), true);
        match module.strip_prefix(&parent[..]) {
            Some([]) => imports = scan.imports,
            Some([child, ..]) => {
                for name in scan.macros.iter().chain([child]) {
                    owners.entry(name.clone()).or_insert(child.clone());
                }
                scans.push((module, child, scan.paths));
            }
            None => {}
        }
    }
    let mut graph = Graph::from_iter(
        scans
            .iter()
            .map(|(_, child, _)| (child.to_string(), BTreeSet::new())),
    );
    for mut import in imports {
        let name = import.pop().unwrap();
        let source = import
            .into_iter()
            .find(|part| part != "self")
            .unwrap_or_default();
        owners.entry(name).or_insert(source);
    }
    for (module, child, paths) in scans {
        for path in paths {
            let Some([name, ..]) = path.strip_prefix(&parent[..]) else {
                continue;
            };
            let owner = if graph.contains_key(name) {
                Some(name)
            } else {
                owners.get(name)
            };
            let owner = owner.ok_or(format!(
                "{module:?} uses `{name}`, which is in no sibling module"
            ))?;
            if owner != child && graph.contains_key(owner) {
                graph
                    .entry(child.clone())
                    .or_default()
                    .insert(owner.clone());
            }
        }
    }
    Ok(graph)
}

/// The modules that are in a ring, or use one.
fn rings(mut graph: Graph) -> Graph {
    while let Some(leaf) = graph
        .iter()
        .find(|(_, used)| used.is_empty())
        .map(|(leaf, _)| leaf.clone())
    {
        graph.remove(&leaf);
        for used in graph.values_mut() {
            used.remove(&leaf);
        }
    }
    graph
}

fn below(path: PathBuf) -> Vec<PathBuf> {
    match fs::read_dir(&path) {
        Ok(entries) => entries
            .flat_map(|entry| below(entry.unwrap().path()))
            .collect(),
        Err(_) => Vec::from_iter(
            path.extension()
                .is_some_and(|end| end == "rs")
                .then_some(path),
        ),
    }
}

/// Each file's module and code.
fn sources(folder: &str) -> Vec<(Name, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
    let read = |file: PathBuf| {
        let path = file.strip_prefix(&root).unwrap().with_extension("");
        let mut module = Name::from_iter(path.iter().map(|part| part.to_str().unwrap().into()));
        module.pop_if(|last| ["mod", "lib", "main"].contains(&last.as_str()));
        let code = fs::read_to_string(&file).unwrap();
        assert!(code.starts_with("//! "), "{file:?} does not say its job");
        (module, code)
    };
    below(root.clone()).into_iter().map(read).collect()
}

#[test]
fn no_import_goes_against_the_direction() {
    let layer = |name: &String| {
        let position = ORDER.iter().position(|known| known == name);
        position.unwrap_or_else(|| panic!("`{name}` needs its place in ORDER"))
    };
    for (module, used) in graph(&sources("mt-core/src"), &[]).unwrap() {
        let own = layer(&module);
        for used in used {
            assert!(layer(&used) < own, "{module} uses the later module {used}");
        }
    }
}

#[test]
fn no_imports_form_a_ring() {
    for (folder, parent) in RING_FREE {
        let graph = graph(&sources(folder), parent).unwrap();
        assert!(
            graph.values().any(|used| !used.is_empty()),
            "{folder} {parent:?}"
        );
        assert_eq!(rings(graph), Graph::new(), "in {folder} {parent:?}");
    }
}

#[test]
fn imports_are_seen_however_they_are_written() {
    let has_ring = |code: &str| {
        let files = [
            ("", "use b::{Other, Thing}; fn own() {}"),
            ("a", code),
            ("b", "use crate::a;"),
        ];
        let files = files.map(|(name, code)| {
            (
                Name::from_iter(name.split_terminator('/').map(Into::into)),
                code.into(),
            )
        });
        graph(&files, &[]).map(|graph| !rings(graph).is_empty())
    };
    for code in [
        "use crate::b::Thing;",
        "use super::{a, b::{self, Thing}};",
        "fn f(x: crate::Thing) {}",
        "macro_rules! m { () => { $crate::b::f() } }",
        "mod tests { use super::super::b; }",
        "mod tests {} use crate::b;",
    ] {
        assert_eq!(has_ring(code), Ok(true), "{code}");
    }
    for code in [
        "// crate::b",
        "const S: &str = \"crate::b\";",
        "mod tests { use super::b; }",
        "pub(crate) fn b() {}",
    ] {
        assert_eq!(has_ring(code), Ok(false), "{code}");
    }
    for code in ["use crate::own;", "use crate::*;", "use super::unknown;"] {
        assert!(has_ring(code).is_err(), "{code}");
    }
}
