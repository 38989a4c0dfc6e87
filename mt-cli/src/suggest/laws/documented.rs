//! The sentences of a doc comment that promise a law.

use syn::visit_mut::{self, VisitMut};

use super::names::{are_opposite, start_opposite};
use super::subject::{Change, Subject};
use crate::suggest::api::{Promise, Syntax, Ty};
use crate::suggest::expr::{Expr, expr};

const INVERSE: &str = "inverse of|inverse operation of|inverse function of|reverse of|undoes";
const EQUIVALENT: &str =
    "equivalent to|the same as|same as|identical to|alias for|alias of|shorthand for";
const ANY_ORDER: &str = "does not depend on the order|doesn't depend on the order|\
    independent of the order|regardless of the order|regardless of order|order-independent|\
    order does not matter|order doesn't matter|order of the arguments does not matter|\
    order of the elements does not matter|order of the items does not matter";

/// A promise in the docs of `f` whose object is `g`.
fn about<'a>(f: &Subject<'a>, phrases: &str, g: &Subject<'_>) -> Option<Promise<'a>> {
    let promise = f.function.docs.promise(phrases)?;
    let named = promise.object()?.trim_end_matches("()");
    let relative = ["crate::", "Self::", "self::", "super::"];
    let named = relative
        .iter()
        .fold(named, |path, start| path.trim_start_matches(start));
    let is_in_reach =
        named.contains("::") || g.function.owner.is_none() || g.function.owner == f.function.owner;
    (is_in_reach && g.function.path.ends_with(&format!("::{named}"))).then_some(promise)
}

/// That `back` undoes `forth`. A decoder accepts more than its encoder writes, so "the inverse"
/// is taken in that direction only, whichever of the two says it.
pub fn inverse<'a>(forth: &Subject<'a>, back: &Subject<'a>) -> Option<Promise<'a>> {
    let decodes = |g: &Subject<'_>, f: &Subject<'_>| {
        let can_refuse = g.output.is_fallible() && !f.output.is_fallible();
        can_refuse || are_opposite(f, g) || start_opposite(f, g)
    };
    let said_by_back = about(back, INVERSE, forth).filter(|_| !decodes(forth, back));
    said_by_back.or_else(|| about(forth, INVERSE, back).filter(|_| decodes(back, forth)))
}

pub fn agreement<'a>(f: &Subject<'a>, g: &Subject<'a>) -> Option<Promise<'a>> {
    about(f, EQUIVALENT, g)
}

fn is_about_arguments(f: &Subject<'_>, promise: &Promise<'_>) -> bool {
    let has_a_list = f.inputs.iter().any(|ty| matches!(ty, Ty::List(_)));
    promise.has_word("arguments operands parameters") || !has_a_list && promise.has_word("inputs")
}

pub fn symmetry<'a>(f: &Subject<'a>, _: &Subject<'a>) -> Option<Promise<'a>> {
    let docs = &f.function.docs;
    let of_order = docs
        .promise(ANY_ORDER)
        .filter(|promise| is_about_arguments(f, promise));
    of_order.or(docs
        .promise("is symmetric|is commutative")
        .filter(|it| it.rest.len() <= 1))
}

pub fn any_order<'a>(f: &Subject<'a>, g: &Subject<'a>) -> Option<Promise<'a>> {
    let promise = f.function.docs.promise(ANY_ORDER)?;
    // Of several lists, only one that the sentence names is meant.
    let lists = f.inputs.iter().filter(|ty| matches!(ty, Ty::List(_)));
    let is_meant = lists.count() == 1
        || promise
            .object()
            .is_some_and(|name| g.words.starts_with(&format!("`{name}`")));
    (g.change == Some(Change::Order) && is_meant && !is_about_arguments(f, &promise))
        .then_some(promise)
}

pub fn equivalence<'a>(f: &Subject<'a>, _: &Subject<'a>) -> Option<Promise<'a>> {
    f.function.docs.promise(EQUIVALENT)
}

/// Gives the names in a doc comment's code the meaning that they have in a test.
struct Resolver<'a, 'b>(&'b Subject<'a>);

impl Resolver<'_, '_> {
    fn resolve(&self, path: &syn::Path) -> Option<Expr> {
        let Self(f) = self;
        let names = Vec::from_iter(path.segments.iter().map(|one| one.ident.to_string()));
        if let Some(position) = f
            .function
            .parameters
            .iter()
            .position(|(name, _)| names == [name.as_str()])
        {
            return Some(f.arguments[position].clone());
        }
        let place = f.function.path.strip_suffix(&f.function.name)?;
        let end = format!("::{}", names.join("::").trim_start_matches("crate::"));
        let functions = f.known.api.functions.iter();
        let meant = functions.filter(|g| match end.strip_prefix("::Self::") {
            Some(name) => g.path == format!("{place}{name}"),
            None => g.path.ends_with(&end) && (names.len() > 1 || g.owner.is_none()),
        });
        let meant = meant.min_by_key(|g| !g.path.starts_with(place))?;
        Some(Expr::atom(match &meant.syntax {
            Syntax::Path(path) => path,
            _ => &meant.path,
        }))
    }
}

impl VisitMut for Resolver<'_, '_> {
    fn visit_expr_mut(&mut self, expr: &mut syn::Expr) {
        match expr {
            syn::Expr::Path(named) => {
                if let Some(resolved) = self.resolve(&named.path) {
                    *expr = syn::parse_quote!(#resolved);
                }
            }
            _ => visit_mut::visit_expr_mut(self, expr),
        }
    }
}

/// The code that `f` is said to be equivalent to, as in "equivalent to `self.len() == 0`".
pub fn equivalent_code(f: &Subject<'_>) -> Option<Expr> {
    let mut code: syn::Expr = syn::parse_str(equivalence(f, f)?.object()?).ok()?;
    Resolver(f).visit_expr_mut(&mut code);
    let code = expr!(#code);
    // Code that leaves out an input is a sketch, or the name of a function.
    let names = crate::suggest::expr::names_in(&code);
    f.binders
        .iter()
        .all(|binder| names.contains(&binder.name))
        .then_some(code)
}
