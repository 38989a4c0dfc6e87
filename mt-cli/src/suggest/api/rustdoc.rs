//! Reads the public items from rustdoc's JSON.
//!
//! The JSON is read by the names of its fields, which change far less often than its version.

use std::collections::{BTreeSet, HashMap, VecDeque};

use serde_json::Value;

use super::docs::Docs;
use super::function::{Function, Syntax};
use super::reader::{Reader, items, last_name};
use super::surface::{Api, OwnType};
use super::types::Ty;

/// The format in which a path got the name of its field.
const OLDEST_FORMAT: u64 = 39;

const OPERATORS: [(&str, &str); 8] = [
    ("Add", "+"),
    ("Sub", "-"),
    ("Mul", "*"),
    ("Div", "/"),
    ("Rem", "%"),
    ("BitAnd", "&"),
    ("BitOr", "|"),
    ("BitXor", "^"),
];

/// The shortest public path of each item, and the items in that order.
fn public_items<'a>(
    index: &'a Value,
    root: &'a Value,
    name: &str,
) -> (HashMap<String, String>, Vec<&'a Value>) {
    let mut paths = HashMap::new();
    let mut found = Vec::new();
    let mut modules = VecDeque::from([(root, name.to_owned())]);
    let mut globs = BTreeSet::new();
    while let Some((module, prefix)) = modules.pop_front() {
        for listed in items(&module["inner"]["module"]["items"]).map(|id| &index[id.to_string()]) {
            let import = &listed["inner"]["use"];
            let item = if import.is_null() {
                listed
            } else {
                &index[import["id"].to_string()]
            };
            let id = item["id"].to_string();
            if import["is_glob"] == true {
                modules.extend(globs.insert(id).then(|| (item, prefix.clone())));
            } else if let Some(name) = import["name"]
                .as_str()
                .or(item["name"].as_str())
                .filter(|_| !item.is_null() && !paths.contains_key(&id))
            {
                paths.insert(id, format!("{prefix}::{name}"));
                modules.extend(
                    item["inner"]
                        .get("module")
                        .map(|_| (item, format!("{prefix}::{name}"))),
                );
                found.push(item);
            }
        }
    }
    (paths, found)
}

fn function(item: &Value, reader: &Reader<'_>, path: String) -> Option<Function> {
    let inner = item["inner"]
        .get("function")
        .filter(|_| item["deprecation"].is_null())?;
    let reader = reader.with(&inner["generics"]);
    let parameter = |pair: &Value| {
        (
            pair[0].as_str().unwrap_or_default().to_owned(),
            reader.read(&pair[1]),
        )
    };
    let parameters = Vec::from_iter(items(&inner["sig"]["inputs"]).map(parameter));
    let is_method = parameters.first().is_some_and(|(name, _)| name == "self");
    Some(Function {
        name: item["name"].as_str()?.into(),
        syntax: if is_method {
            Syntax::Method
        } else {
            Syntax::Path(path.clone())
        },
        path,
        parameters,
        is_borrowed: items(&inner["sig"]["inputs"])
            .map(|pair| pair[1]["borrowed_ref"]["is_mutable"] == false)
            .collect(),
        output: reader.read(&inner["sig"]["output"]),
        owner: reader.settled.get("Self").cloned(),
        import: None,
        is_standard: false,
        is_unsafe: inner["header"]["is_unsafe"] == true,
        is_async: inner["header"]["is_async"] == true,
        docs: Docs::read(item["docs"].as_str().unwrap_or_default()),
        view: None,
    })
}

/// A reader for the inside of an `impl` block.
fn inside<'a>(block: &'a Value, outer: &Reader<'a>) -> Reader<'a> {
    let mut reader = outer.with(&block["generics"]);
    reader
        .settled
        .insert("Self".into(), reader.read(&block["for"]));
    for item in items(&block["items"]).map(|id| &outer.index[id.to_string()]) {
        if let (Some(name), Some(ty)) = (
            item["name"].as_str(),
            item["inner"]["assoc_type"].get("type"),
        ) {
            reader.settled.insert(name.into(), reader.read(ty));
        }
    }
    reader
}

impl Api {
    /// `None` for JSON of another shape than we know.
    pub fn read(document: &Value, crate_name: &str) -> Option<Self> {
        document["format_version"]
            .as_u64()
            .filter(|format| *format >= OLDEST_FORMAT)?;
        let index = &document["index"];
        let root = &index[document["root"].to_string()];
        root["inner"]["module"]["items"].as_array()?;
        let (paths, public) = public_items(index, root, crate_name);
        let reader = Reader {
            index,
            paths: &paths,
            origins: &document["paths"],
            bounds: HashMap::new(),
            settled: HashMap::new(),
        };
        let mut api = Self::default();
        for item in public {
            let path = &paths[&item["id"].to_string()];
            api.functions.extend(function(item, &reader, path.clone()));
            if let Some(definition) = item["inner"].get("struct").or(item["inner"].get("enum")) {
                api.add_type(definition, &reader, path);
            }
            if let Some(definition) = item["inner"].get("trait") {
                api.add_trait(definition, &reader, path);
            }
        }
        let own = index
            .as_object()?
            .values()
            .filter(|item| item["crate_id"] == 0);
        let docs = own.filter_map(|item| item["docs"].as_str());
        api.examples = docs.flat_map(|text| Docs::read(text).examples).collect();
        api.reach_views();
        Some(api)
    }

    fn add_type(&mut self, definition: &Value, reader: &Reader<'_>, path: &str) {
        let get = |id: &Value| &reader.index[id.to_string()];
        let mut blocks =
            Vec::from_iter(items(&definition["impls"]).map(|id| &get(id)["inner"]["impl"]));
        blocks.retain(|block| block["blanket_impl"].is_null() && block["is_synthetic"] != true);
        blocks.sort_by_key(|block| !block["trait"].is_null());
        let is_this = |ty: &Ty| matches!(ty, Ty::Own(own, _) if own == path);
        let Some(ty) = blocks
            .iter()
            .map(|block| reader.with(&block["generics"]).read(&block["for"]))
            .find(is_this)
        else {
            return;
        };
        let mut traits = BTreeSet::new();
        for block in blocks {
            let reader = inside(block, reader);
            let name = last_name(&block["trait"]);
            if !is_this(&reader.settled["Self"]) {
                continue;
            }
            if block["for"].get("borrowed_ref").is_none() {
                traits.insert(name.to_owned());
            }
            let operator = OPERATORS
                .iter()
                .find(|(known, _)| *known == name)
                .map(|(_, sign)| *sign);
            for item in items(&block["items"]).map(get) {
                let Some(mut found) = function(
                    item,
                    &reader,
                    format!("{path}::{}", item["name"].as_str().unwrap_or_default()),
                ) else {
                    continue;
                };
                found.is_standard = !name.is_empty();
                found.syntax = match (name, operator, &found.syntax) {
                    ("" | "Default" | "From" | "TryFrom", _, Syntax::Path(_)) => {
                        Syntax::Path(format!("{}::{}", ty.as_path(), found.name))
                    }
                    ("", ..) => Syntax::Method,
                    ("IntoIterator", ..) if block["for"].get("borrowed_ref").is_none() => {
                        Syntax::Method
                    }
                    ("FromStr", ..) => Syntax::Path(format!("str::parse::<{ty}>")),
                    (_, Some(sign), _) => Syntax::Operator {
                        sign,
                        borrows: block["for"].get("borrowed_ref").is_some(),
                    },
                    _ => continue,
                };
                let is_known = |known: &Function| {
                    known.path == found.path
                        && (!found.is_standard || known.types() == found.types())
                };
                if !self.functions.iter().any(is_known) {
                    self.functions.push(found);
                }
            }
        }
        let plain = items(&definition["variants"])
            .map(get)
            .filter(|variant| variant["inner"]["variant"]["kind"] == "plain");
        self.types.push(OwnType {
            constants: plain
                .filter_map(|variant| Some(format!("{path}::{}", variant["name"].as_str()?)))
                .collect(),
            lifetimes: items(&definition["generics"]["params"])
                .filter(|parameter| parameter["kind"].get("lifetime").is_some())
                .count(),
            ty,
            traits,
        });
    }

    fn add_trait(&mut self, definition: &Value, reader: &Reader<'_>, path: &str) {
        let get = |id: &Value| &reader.index[id.to_string()];
        let readers = items(&definition["implementations"])
            .map(|id| inside(&get(id)["inner"]["impl"], reader));
        let rank = |reader: &Reader<'_>| reader.settled["Self"].rank_as_implementor();
        let Some(mut reader) = readers.min_by_key(rank) else {
            return;
        };
        reader
            .settled
            .insert("Owned".into(), reader.settled["Self"].clone());
        for item in items(&definition["items"]).map(get) {
            if let Some(mut found) = function(
                item,
                &reader,
                format!("{path}::{}", item["name"].as_str().unwrap_or_default()),
            ) {
                // The standard library may have, or come to have, a method of the same name.
                if !matches!(reader.settled["Self"], Ty::Own(..) | Ty::Text)
                    || found.syntax != Syntax::Method
                {
                    found.syntax = Syntax::Path(format!(
                        "<{} as {path}>::{}",
                        reader.settled["Self"], found.name
                    ));
                } else {
                    found.import = Some(path.into());
                }
                self.functions.push(found);
            }
        }
    }
}
