//! Checks a syntax tree and flattens it: each relation with its inputs, options and name.

mod applied;
mod names;

use proc_macro2::{Ident, Span, TokenTree};
use quote::quote;
use syn::{Error, Expr, Result, Stmt};

use crate::manifest::Manifest;
use crate::naming;
use crate::options::{Options, Replacement};
use crate::syntax::{Binder, Item, Kind, Statement, Use};
use crate::text::{text, words};
use crate::tokens::is_in_an_editor;

#[derive(Default)]
pub struct Model {
    pub entries: Vec<Entry>,
}

pub struct Entry {
    pub name: Ident,
    pub is_named: bool,
    pub options: Options,
    pub what: What,
}

pub enum What {
    Relation(Box<Relation>),
    Use(Box<Applied>),
    /// A group's `catches`, over the entries in this range.
    Control(Box<Replacement>, std::ops::Range<usize>),
}

#[derive(Clone)]
pub struct Relation {
    pub statement: Statement,
    pub text: String,
    /// The text of its groups' `classify` and `cover`.
    pub labels: String,
    /// `None` outside a `for`, where free names are inputs.
    pub binders: Option<Vec<Binder>>,
}

/// A `use`, with its arguments in the pack's order.
pub struct Applied {
    pub used: Use,
    pub values: Vec<Expr>,
    /// Empty until the pack's macro has been asked.
    pub manifest: Manifest,
}

#[derive(Clone, Default)]
struct Scope {
    options: Options,
    binders: Option<Vec<Binder>>,
    labels: Vec<Stmt>,
}

struct Checker<'a> {
    model: Model,
    manifests: std::slice::Iter<'a, Manifest>,
    errors: &'a mut Vec<Error>,
}

/// `manifests` has one for each `use`, or none at all if only names are to be checked.
pub fn check(
    items: &[Item],
    options: Options,
    manifests: &[Manifest],
    errors: &mut Vec<Error>,
) -> Model {
    let mut checker = Checker {
        model: Model::default(),
        manifests: manifests.iter(),
        errors,
    };
    checker.items(
        items,
        &Scope {
            options,
            ..Scope::default()
        },
    );
    checker.model
}

/// An editor would give the test as a second definition of the statement's first word.
fn place_of_the_test(statement: &Statement) -> Span {
    let mut tokens = statement.tokens.clone().into_iter();
    let operator = tokens.find(|token| is_in_an_editor() && matches!(token, TokenTree::Punct(_)));
    operator.map_or(statement.span, |operator| operator.span())
}

/// `classify("label", …)` or `cover(0.1, "label", …)` on its own, which applies to its block.
fn as_label(item: &Item) -> Option<Stmt> {
    let Kind::Relation(statement) = &item.kind else {
        return None;
    };
    let Some(Expr::Call(call)) = &statement.claim else {
        return None;
    };
    let label = match text(&call.func).rsplit("::").next()? {
        "classify" if call.args.len() == 2 => &call.args[0],
        "cover" if call.args.len() == 3 => &call.args[1],
        _ => return None,
    };
    let cfg = item
        .attributes
        .iter()
        .filter(|attribute| crate::forms::is_cfg(attribute))
        .cloned()
        .collect();
    (item.name.is_none() && matches!(label, Expr::Lit(_))).then(|| {
        Stmt::Expr(
            Expr::Call(syn::ExprCall {
                attrs: cfg,
                ..call.clone()
            }),
            Some(Default::default()),
        )
    })
}

impl Checker<'_> {
    fn items(&mut self, items: &[Item], outer: &Scope) {
        let mut scope = outer.clone();
        scope.labels.extend(items.iter().filter_map(as_label));
        if let Some(label) = items.iter().find(|item| as_label(item).is_some())
            && items
                .iter()
                .all(|item| as_label(item).is_some() || matches!(item.kind, Kind::Use(_)))
        {
            self.errors.push(Error::new_spanned(
                &label.tokens,
                "this labels the relations written beside it, and there are none; add one",
            ));
        }
        for item in items.iter().filter(|item| as_label(item).is_none()) {
            let mut manifests = self.manifests.clone();
            if let Err(error) = self.item(item, &scope) {
                self.errors.push(error);
                manifests
                    .by_ref()
                    .take(crate::syntax::uses(std::slice::from_ref(item)).len())
                    .for_each(drop);
                self.manifests = manifests;
            }
        }
    }

    fn push(&mut self, item: &Item, unnamed: String, span: Span, options: Options, what: What) {
        let mut name = item
            .name
            .clone()
            .unwrap_or_else(|| Ident::new(&unnamed, Span::call_site().located_at(span)));
        if !item.suffix.is_empty() {
            name = quote::format_ident!("{name}{}", item.suffix);
        }
        self.model.entries.push(Entry {
            name,
            is_named: item.name.is_some(),
            options,
            what,
        });
    }

    fn item(&mut self, item: &Item, scope: &Scope) -> Result<()> {
        let options = scope.options.with(&item.attributes)?;
        if let (Some(skipped), false) = (options.skip.first(), matches!(item.kind, Kind::Use(_))) {
            return Err(Error::new(
                skipped.span(),
                "`skip` leaves out a relation of a pack, so it goes on a `use`; here, use `#[ignore]`",
            ));
        }
        match &item.kind {
            Kind::Relation(written) => {
                let mut statement = Statement::clone(written);
                statement.labels.clone_from(&scope.labels);
                let what = What::Relation(Box::new(Relation {
                    statement,
                    text: text(&written.tokens),
                    labels: Vec::from_iter(scope.labels.iter().map(text)).join(" "),
                    binders: scope.binders.clone(),
                }));
                options
                    .catches
                    .iter()
                    .try_for_each(|replacement| replaces_something(replacement, [&what]))?;
                self.push(
                    item,
                    naming::from_text(written.tokens.clone()),
                    place_of_the_test(written),
                    options,
                    what,
                );
            }
            Kind::Use(used) => {
                let manifest = self.manifests.next();
                let mut applied = Applied {
                    used: used.clone(),
                    values: Vec::new(),
                    manifest: manifest.cloned().unwrap_or_default(),
                };
                if manifest.is_some() {
                    applied.bind(&options, scope.binders.as_deref().unwrap_or_default())?;
                }
                let what = What::Use(Box::new(applied));
                options
                    .catches
                    .iter()
                    .filter(|_| manifest.is_some())
                    .try_for_each(|replacement| replaces_something(replacement, [&what]))?;
                let pack = used.path.segments.last().map(|last| &last.ident);
                let values = used.arguments.iter().map(|argument| &argument.value);
                self.push(
                    item,
                    naming::from_text(quote!(#pack #(#values)*)),
                    used.span,
                    options,
                    what,
                );
            }
            Kind::Group { binders, items } => self.group(
                item,
                binders.as_deref(),
                items,
                Scope {
                    options,
                    ..scope.clone()
                },
            )?,
        }
        Ok(())
    }

    fn group(
        &mut self,
        item: &Item,
        binders: Option<&[Binder]>,
        items: &[Item],
        mut scope: Scope,
    ) -> Result<()> {
        if binders.is_some() {
            scope.binders.get_or_insert_default();
        }
        for binder in binders.into_iter().flatten() {
            let all = scope.binders.get_or_insert_default();
            if let Some(name) = binder
                .names()
                .into_iter()
                .find(|name| all.iter().any(|earlier| earlier.names().contains(name)))
            {
                return Err(Error::new(
                    name.span(),
                    format!("the input `{name}` is declared twice; rename one"),
                ));
            }
            all.push(binder.clone());
        }
        let first = self.model.entries.len();
        self.items(items, &scope);
        let members = first..self.model.entries.len();
        for replacement in &scope.options.catches {
            match replaces_something(
                replacement,
                self.model.entries[members.clone()]
                    .iter()
                    .map(|entry| &entry.what),
            ) {
                Ok(()) => {
                    let Replacement { target, with } = replacement;
                    let name = naming::from_text(quote!(catches #target as #with));
                    let what = What::Control(Box::new(replacement.clone()), members.clone());
                    self.push(
                        item,
                        name,
                        crate::text::first_span(target),
                        Options {
                            catches: Vec::new(),
                            ..scope.options.clone()
                        },
                        what,
                    );
                }
                Err(error) => self.errors.push(error),
            }
        }
        Ok(())
    }
}

fn replaces_something<'a>(
    replacement: &Replacement,
    among: impl IntoIterator<Item = &'a What>,
) -> Result<()> {
    if among.into_iter().any(|what| what.calls(replacement)) {
        return Ok(());
    }
    let message = format!(
        "nothing here calls `{}`, so there is nothing to replace; name the function as the statement spells it",
        text(&replacement.target)
    );
    Err(Error::new_spanned(&replacement.target, message))
}

impl What {
    pub fn calls(&self, replacement: &Replacement) -> bool {
        match self {
            Self::Relation(relation) => relation
                .statement
                .paths()
                .iter()
                .any(|(path, _)| replacement.replaces(path)),
            Self::Use(applied) => {
                applied.manifest.relations.is_empty()
                    || (0..applied.values.len()).any(|at| {
                        applied.is_replaced(at, replacement) || applied.calls(at, replacement)
                    })
            }
            Self::Control(..) => false,
        }
    }
}

impl Relation {
    /// The binders that the statement needs, directly or through another's strategy.
    pub fn needed(&self, used: &[Ident]) -> Vec<Binder> {
        let mut wanted = used.to_vec();
        let mut needed = Vec::new();
        for binder in self.binders.iter().flatten().rev() {
            if binder.names().iter().any(|name| wanted.contains(name)) {
                wanted.extend(words(&binder.strategy));
                needed.insert(0, binder.clone());
            }
        }
        needed
    }
}
