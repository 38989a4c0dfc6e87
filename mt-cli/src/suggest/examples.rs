//! The texts and bytes that a crate's doc examples and tests pass to its functions.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use syn::punctuated::Punctuated;
use syn::visit::{self, Visit};
use syn::{Expr, Lit, Pat};

use super::api::{Function, Syntax, Ty};

const MOST: usize = 12;
const LONGEST: usize = 200;

/// These give their receiver in another type.
const CONVERSIONS: [&str; 7] = [
    "as_bytes",
    "to_vec",
    "to_string",
    "to_owned",
    "into",
    "iter",
    "as_str",
];

pub type Values = Vec<Vec<u8>>;

struct Call {
    name: String,
    /// The type in its path.
    owner: Option<String>,
    is_method: bool,
    /// With a receiver first.
    arguments: Vec<Values>,
}

#[derive(Default)]
pub struct Examples {
    calls: Vec<Call>,
    /// The literals in arrays, which are likely to be tables of test cases.
    tables: Values,
    variables: HashMap<String, Values>,
    is_in_a_test: bool,
}

fn is_for_tests(attributes: &[syn::Attribute]) -> bool {
    attributes.iter().any(|attribute| {
        let is_test = |name: syn::Ident| name == "test";
        attribute.path().is_ident("test")
            || attribute.path().is_ident("cfg") && attribute.parse_args().is_ok_and(is_test)
    })
}

impl Examples {
    /// `files` are in the package's `folder`. What does not parse has no examples.
    pub fn read(snippets: &[String], folder: &Path, files: impl Iterator<Item = PathBuf>) -> Self {
        let mut examples = Self::default();
        for snippet in snippets {
            examples.is_in_a_test = true;
            if let Ok(block) = syn::parse_str(&format!("{{ {snippet} }}")) {
                examples.visit_block(&block);
            }
        }
        for path in files {
            let names = ["test", "tests", "test.rs", "tests.rs"];
            let mut parts = path.strip_prefix(folder).unwrap_or(&path).iter();
            examples.is_in_a_test = parts.any(|part| names.iter().any(|name| part == *name));
            let code = mt_core::files::read_text(&path).unwrap_or_default();
            if let Ok(file) = syn::parse_file(&code) {
                examples.visit_file(&file);
            }
        }
        examples
    }

    /// What the expression may stand for.
    fn values(&self, expr: &Expr) -> Values {
        match expr {
            Expr::Lit(literal) => match &literal.lit {
                Lit::Str(text) => vec![text.value().into()],
                Lit::ByteStr(bytes) => vec![bytes.value()],
                _ => Vec::new(),
            },
            Expr::Reference(inner) => self.values(&inner.expr),
            Expr::Array(all) => all.elems.iter().flat_map(|one| self.values(one)).collect(),
            Expr::MethodCall(call) if CONVERSIONS.iter().any(|name| call.method == name) => {
                self.values(&call.receiver)
            }
            Expr::Path(path) => {
                let name = path.path.get_ident().map(ToString::to_string);
                let known = name.and_then(|name| self.variables.get(&name));
                known.cloned().unwrap_or_default()
            }
            _ => Vec::new(),
        }
    }

    fn bind(&mut self, pattern: &Pat, value: &Expr) {
        match pattern {
            Pat::Ident(name) => {
                _ = self
                    .variables
                    .insert(name.ident.to_string(), self.values(value))
            }
            Pat::Type(typed) => self.bind(&typed.pat, value),
            _ => {}
        }
    }

    fn add<'a>(
        &mut self,
        name: String,
        owner: Option<String>,
        is_method: bool,
        arguments: impl Iterator<Item = &'a Expr>,
    ) {
        let arguments = arguments.map(|one| self.values(one)).collect();
        let call = Call {
            name,
            owner,
            is_method,
            arguments,
        };
        self.calls.extend(self.is_in_a_test.then_some(call));
    }

    fn within(&mut self, attributes: &[syn::Attribute], visit: impl FnOnce(&mut Self)) {
        let outer = self.is_in_a_test;
        self.is_in_a_test |= is_for_tests(attributes);
        visit(self);
        self.is_in_a_test = outer;
    }

    /// The values for one parameter. A parser with few also gets the tables, which reach it by loops.
    pub fn of(&self, function: &Function, position: usize) -> Values {
        let ty = &function.parameters[position].1;
        if *ty != Ty::Text && *ty != Ty::List(Ty::of("u8").into()) {
            return Vec::new();
        }
        let owner = match &function.owner {
            Some(Ty::Own(path, _)) => path.rsplit("::").next(),
            _ => None,
        };
        let is_it = |call: &&Call| {
            call.name == function.name
                && call.arguments.len() == function.parameters.len()
                && (!call.is_method || function.syntax == Syntax::Method)
                && (call.owner.is_none() || call.owner.as_deref() == owner)
        };
        let calls = self.calls.iter().filter(is_it);
        let mut values = spread(calls.flat_map(|call| &call.arguments[position]), MOST);
        let is_a_parser =
            function.output.is_fallible() && function.types().iter().all(|ty| ty.is_sequence());
        if is_a_parser && values.len() < MOST / 2 {
            let others = self.tables.iter().filter(|one| !values.contains(one));
            values.extend(spread(others, MOST));
        }
        values
    }
}

/// At most so many distinct values, from all over the list.
fn spread<'a>(values: impl Iterator<Item = &'a Vec<u8>>, most: usize) -> Values {
    let distinct = std::collections::BTreeSet::from_iter(values.filter(|one| one.len() <= LONGEST));
    let step = distinct.len().div_ceil(most).max(1);
    distinct.into_iter().step_by(step).cloned().collect()
}

/// The literals anywhere in a row of a table.
struct Literals<'a>(&'a mut Values);

impl Visit<'_> for Literals<'_> {
    fn visit_lit_str(&mut self, text: &syn::LitStr) {
        self.0.push(text.value().into());
    }
}

impl Visit<'_> for Examples {
    fn visit_item_mod(&mut self, module: &syn::ItemMod) {
        self.within(&module.attrs, |this| visit::visit_item_mod(this, module));
    }

    fn visit_item_fn(&mut self, function: &syn::ItemFn) {
        self.within(&function.attrs, |this| this.visit_block(&function.block));
    }

    fn visit_local(&mut self, local: &syn::Local) {
        visit::visit_local(self, local);
        if let Some(init) = &local.init {
            self.bind(&local.pat, &init.expr);
        }
    }

    fn visit_expr_for_loop(&mut self, repeated: &syn::ExprForLoop) {
        self.bind(&repeated.pat, &repeated.expr);
        visit::visit_expr_for_loop(self, repeated);
    }

    fn visit_expr_array(&mut self, table: &syn::ExprArray) {
        if self.is_in_a_test {
            Literals(&mut self.tables).visit_expr_array(table);
        }
        visit::visit_expr_array(self, table);
    }

    fn visit_expr_call(&mut self, call: &syn::ExprCall) {
        if let Expr::Path(callee) = &*call.func {
            let mut names = callee.path.segments.iter().map(|one| one.ident.to_string());
            let name = names.next_back().unwrap_or_default();
            let owner = names
                .next_back()
                .filter(|name| name.starts_with(char::is_uppercase));
            self.add(name, owner, false, call.args.iter());
        }
        visit::visit_expr_call(self, call);
    }

    fn visit_expr_method_call(&mut self, call: &syn::ExprMethodCall) {
        let arguments = std::iter::once(&*call.receiver).chain(&call.args);
        if call.method == "parse" && call.args.is_empty() {
            self.add("from_str".into(), None, false, arguments);
        } else {
            self.add(call.method.to_string(), None, true, arguments);
        }
        visit::visit_expr_method_call(self, call);
    }

    fn visit_macro(&mut self, used: &syn::Macro) {
        let parsed = used.parse_body_with(Punctuated::<Expr, syn::Token![,]>::parse_terminated);
        for argument in parsed.iter().flatten() {
            if used.path.is_ident("vec") && self.is_in_a_test {
                Literals(&mut self.tables).visit_expr(argument);
            }
            self.visit_expr(argument);
        }
    }
}
