//! Reads a type from rustdoc's JSON.

use std::collections::HashMap;

use serde_json::Value;

use super::types::{Ty, listed};

pub(super) fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

pub(super) fn last_name(path: &Value) -> &str {
    path["path"]
        .as_str()
        .unwrap_or_default()
        .rsplit("::")
        .next()
        .unwrap_or_default()
}

/// Reads types with each generic parameter settled on one plain type.
#[derive(Clone)]
pub(super) struct Reader<'a> {
    pub index: &'a Value,
    /// The public path of each item, by its id.
    pub paths: &'a HashMap<String, String>,
    /// Where each item is defined, those of other crates too.
    pub origins: &'a Value,
    /// The bounds of the parameters in scope.
    pub bounds: HashMap<String, Vec<&'a Value>>,
    pub settled: HashMap<String, Ty>,
}

impl<'a> Reader<'a> {
    pub fn with(&self, generics: &'a Value) -> Self {
        let mut reader = self.clone();
        for parameter in items(&generics["params"]) {
            let name = parameter["name"].as_str().unwrap_or_default();
            reader
                .bounds
                .entry(name.into())
                .or_default()
                .extend(items(&parameter["kind"]["type"]["bounds"]));
        }
        for predicate in
            items(&generics["where_predicates"]).map(|predicate| &predicate["bound_predicate"])
        {
            let subject = predicate["type"]
                .get("borrowed_ref")
                .map_or(&predicate["type"], |reference| &reference["type"]);
            if let Some(name) = subject["generic"].as_str() {
                reader
                    .bounds
                    .entry(name.into())
                    .or_default()
                    .extend(items(&predicate["bounds"]));
            }
        }
        reader
    }

    pub fn read(&self, ty: &Value) -> Ty {
        let Some((kind, inner)) = ty.as_object().and_then(|ty| ty.iter().next()) else {
            return Ty::Tuple(Vec::new());
        };
        match kind.as_str() {
            "primitive" if inner == "str" => Ty::Text,
            "primitive" if inner != "never" => Ty::of(inner.as_str().unwrap_or_default()),
            "borrowed_ref" if inner["is_mutable"] == true => {
                Ty::Mutable(self.read(&inner["type"]).into())
            }
            "borrowed_ref" => self.read(&inner["type"]),
            "slice" => Ty::List(self.read(inner).into()),
            "array" => Ty::Standard(format!(
                "[{}; {}]",
                self.read(&inner["type"]),
                length(&inner["len"])
            )),
            "tuple" => Ty::Tuple(items(inner).map(|part| self.read(part)).collect()),
            "generic" => self.generic(inner.as_str().unwrap_or_default()),
            "impl_trait" => self.meeting(&Vec::from_iter(items(inner))),
            "resolved_path" => self.named(inner),
            "qualified_path" => self
                .settled
                .get(inner["name"].as_str().unwrap_or_default())
                .cloned()
                .unwrap_or(Ty::Unknown("an associated type".into())),
            other => Ty::Unknown(format!("a {}", other.replace('_', " "))),
        }
    }

    fn generic(&self, name: &str) -> Ty {
        if let Some(ty) = self.settled.get(name) {
            return ty.clone();
        }
        // Without its own bounds, which may name it again.
        let mut inner = self.clone();
        let bounds = inner.bounds.remove(name).unwrap_or_default();
        inner.meeting(&bounds)
    }

    pub fn arguments(&self, path: &Value) -> Vec<Ty> {
        let list = &path["args"]["angle_bracketed"];
        let constants = |argument: &Value| {
            argument
                .get("const")
                .map(|value| Ty::Standard(length(&value["expr"])))
        };
        let stated = items(&list["args"]).filter_map(|argument| {
            argument
                .get("type")
                .map(|ty| self.read(ty))
                .or(constants(argument))
        });
        let bound = items(&list["constraints"])
            .filter_map(|constraint| constraint["binding"]["equality"].get("type"));
        stated.chain(bound.map(|ty| self.read(ty))).collect()
    }

    /// For `Into<Options>`, a number or a text that the crate's `Options` can be made from.
    fn plain_source(&self, into: &Value) -> Option<Ty> {
        let get = |id: &Value| &self.index[id.to_string()]["inner"];
        let target = &into["args"]["angle_bracketed"]["args"][0]["type"]["resolved_path"];
        let definition = get(&target["id"]).as_object()?.values().next()?;
        items(&definition["impls"])
            .map(|id| &get(id)["impl"])
            .filter(|block| block["blanket_impl"].is_null() && last_name(&block["trait"]) == "From")
            .flat_map(|block| self.arguments(&block["trait"]))
            .find(|source| matches!(source, Ty::Primitive(_) | Ty::Text))
    }

    /// A plain type that is likely to meet the bounds.
    fn meeting(&self, bounds: &[&Value]) -> Ty {
        let telling = |bound: &&Value| {
            let path = &bound["trait_bound"]["trait"];
            let first = || {
                self.arguments(path)
                    .into_iter()
                    .next()
                    .unwrap_or(Ty::of("u8"))
            };
            Some(match last_name(path) {
                "Into" if !path["args"].is_null() => self.plain_source(path).unwrap_or_else(first),
                "AsRef" | "Borrow" if !path["args"].is_null() => first(),
                "IntoIterator" => Ty::List(first().into()),
                "Iterator" | "DoubleEndedIterator" | "ExactSizeIterator" => Ty::Iterator,
                "RangeBounds" => Ty::Range(first().into()),
                name if name.ends_with("Range") => Ty::Range(Ty::of("usize").into()),
                "Float" | "Real" | "FloatCore" => Ty::of("f64"),
                "Integer" | "PrimInt" | "Num" | "Signed" | "Roots" | "Average" => Ty::of("i32"),
                "Unsigned" => Ty::of("u32"),
                "Fn" | "FnMut" | "FnOnce" => {
                    let signature = &path["args"]["parenthesized"];
                    Ty::Closure(
                        items(&signature["inputs"]).count(),
                        self.read(&signature["output"]).into(),
                    )
                }
                name @ ("BuildHasher" | "Hasher" | "Read" | "Write" | "Serializer"
                | "Deserializer" | "Rng") => Ty::Unknown(format!("an `impl {name}`")),
                _ => return None,
            })
        };
        let implementor = |bound: &&Value| self.implementor(&bound["trait_bound"]["trait"]);
        let known = bounds.iter().find_map(telling);
        known
            .or_else(|| bounds.iter().find_map(implementor))
            .unwrap_or(Ty::of("u8"))
    }

    /// The plainest type that implements a trait of the crate.
    fn implementor(&self, path: &Value) -> Option<Ty> {
        let get = |id: &Value| &self.index[id.to_string()]["inner"];
        items(&get(&path["id"])["trait"]["implementations"])
            .map(|id| &get(id)["impl"])
            .filter(|block| items(&block["generics"]["params"]).count() == 0)
            .map(|block| self.read(&block["for"]))
            .min_by_key(Ty::rank_as_implementor)
    }

    fn named(&self, path: &Value) -> Ty {
        let mut arguments = self.arguments(path);
        let first = Box::new(arguments.first().cloned().unwrap_or(Ty::Tuple(Vec::new())));
        let id = path["id"].to_string();
        let item = &self.index[&id]["inner"];
        // A `use … as` may have renamed it.
        let defined = items(&self.origins[&id]["path"]).last();
        let name = defined.and_then(Value::as_str).unwrap_or(last_name(path));
        if name == "Result" {
            return Ty::Result(first);
        }
        if let Some(alias) = item.get("type_alias").filter(|_| arguments.is_empty()) {
            return self.read(&alias["type"]);
        }
        if let Some(public) = self.paths.get(&id) {
            let definition = item
                .as_object()
                .and_then(|kinds| kinds.values().next())
                .unwrap_or(&Value::Null);
            let is_needed = |parameter: &&Value| {
                parameter["kind"].get("lifetime").is_none()
                    && parameter["kind"]["type"]["default"].is_null()
            };
            arguments.truncate(
                items(&definition["generics"]["params"])
                    .filter(is_needed)
                    .count(),
            );
            return Ty::Own(public.clone(), arguments);
        }
        match name {
            "String" => Ty::Text,
            "Vec" => Ty::List(first),
            "Option" => Ty::Option(first),
            "Cow" | "Box" => *first,
            "Range" => Ty::Range(first),
            "RangeInclusive" => Ty::Standard(format!("std::ops::RangeInclusive<{first}>")),
            "Duration" | "SystemTime" => Ty::Standard(format!("std::time::{name}")),
            "Ordering" => Ty::Standard("std::cmp::Ordering".into()),
            "IpAddr" | "Ipv4Addr" | "Ipv6Addr" | "SocketAddr" => {
                Ty::Standard(format!("std::net::{name}"))
            }
            "HashMap" | "HashSet" | "BTreeMap" | "BTreeSet" | "VecDeque" => {
                Ty::Standard(format!("std::collections::{name}<{}>", listed(&arguments)))
            }
            "Chars" | "Iter" | "IntoIter" => Ty::Iterator,
            _ if name.starts_with("NonZero") && arguments.is_empty() => {
                Ty::Standard(format!("std::num::{name}"))
            }
            _ => Ty::Unknown(format!("`{name}`")),
        }
    }
}

/// A const parameter is settled on 8.
fn length(expression: &Value) -> String {
    expression
        .as_str()
        .filter(|digits| digits.parse::<u32>().is_ok())
        .unwrap_or("8")
        .into()
}
