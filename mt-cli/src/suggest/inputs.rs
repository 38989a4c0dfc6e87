//! Where the inputs of a candidate come from: ranges, examples, constructors and steps.

use std::collections::{BTreeSet, HashMap};

use proc_macro2::Literal;
use quote::{ToTokens, quote};

use super::api::{Api, Function, Ty};
use super::binder::{Binder, Source, snake_case, variable};
use super::examples::{Examples, Values};
use super::expr::{Expr, expr, ident, tokens};
use super::recipe::{Helper, Recipe};

/// How far the inputs range.
#[derive(Clone, Copy, PartialEq)]
pub struct Breadth {
    /// Otherwise numbers stay small, since sums overflow and sizes allocate.
    pub is_wide: bool,
    /// Whether a text is like the function's examples, where it has any.
    pub follows_examples: bool,
}

impl Breadth {
    pub const WIDE: Self = Self {
        is_wide: true,
        follows_examples: false,
    };
    pub const MODERATE: Self = Self {
        is_wide: false,
        follows_examples: false,
    };
    pub const USUAL: Self = Self {
        is_wide: false,
        follows_examples: true,
    };
}

pub struct Inputs<'a> {
    pub api: &'a Api,
    /// Each distinct `like`, and the helper that gives it.
    alike: Vec<(Expr, Helper)>,
    /// The call of that helper, by a function's path and a parameter's position and type.
    likes: HashMap<(String, usize, String), Expr>,
    pub recipes: Vec<Recipe>,
}

/// A key that is looked up is none: it would always be absent, or always small.
fn is_an_index(name: &str, function: &Function) -> bool {
    let is_named_so =
        |word| ["index", "idx", "position", "pos", "offset", "at", "i"].contains(&word);
    function.docs.admits_a_panic() || name.split('_').any(is_named_so)
}

/// A literal of a primitive type.
fn number(digits: &str, ty: &Ty) -> Expr {
    Expr::atom(&format!("{digits}{ty}"))
}

fn ranges(end: &Ty, dots: &str, shortest: usize) -> Expr {
    let (last, longest) = (number("40", end), number("20", end));
    let (dots, shortest) = (tokens(dots), Literal::usize_unsuffixed(shortest));
    expr!(generate::from_fn(|| {
        let start = draw(0..#last);
        start #dots start + draw(#shortest..#longest)
    }))
}

fn has_a_generator(ty: &Ty) -> bool {
    match ty {
        Ty::Primitive(_) | Ty::Text | Ty::Standard(_) => true,
        Ty::List(inner) | Ty::Option(inner) | Ty::Range(inner) => has_a_generator(inner),
        Ty::Tuple(parts) => parts.iter().all(has_a_generator),
        _ => false,
    }
}

fn like(ty: &Ty, examples: &Values) -> Option<Expr> {
    let literal = |bytes: &Vec<u8>| match ty {
        Ty::Text => str::from_utf8(bytes).ok().map(|text| expr!(#text)),
        _ => {
            let bytes = Literal::byte_string(bytes);
            Some(expr!(&#bytes[..]))
        }
    };
    let literals = Vec::from_iter(examples.iter().filter_map(literal));
    (!literals.is_empty()).then(|| expr!(generate::like([#(#literals),*])))
}

/// The helpers that are the same for every crate.
fn fixed_helpers() -> Vec<Helper> {
    let file = syn::parse_file(include_str!("fixed.rs.in"));
    let helper = |item| match item {
        syn::Item::Fn(function) => Some(Helper::new(
            &function.sig.ident.to_string(),
            function.to_token_stream(),
        )),
        _ => None,
    };
    file.into_iter()
        .flat_map(|file| file.items)
        .filter_map(helper)
        .collect()
}

impl<'a> Inputs<'a> {
    pub fn new(api: &'a Api, examples: &Examples) -> Self {
        let mut inputs = Self {
            api,
            alike: Vec::new(),
            likes: HashMap::new(),
            recipes: Vec::new(),
        };
        for function in &api.functions {
            for (position, (parameter, ty)) in function.parameters.iter().enumerate() {
                if let Some(strategy) = like(ty, &examples.of(function, position)) {
                    let name = format!("{}_{}_inputs", function.name, variable(parameter));
                    let call = inputs.add_like(name, ty, strategy);
                    inputs
                        .likes
                        .insert((function.path.clone(), position, ty.to_string()), call);
                }
            }
        }
        inputs
    }

    /// The call of a helper for the strategy. Parameters with the same examples share one.
    fn add_like(&mut self, mut name: String, ty: &Ty, strategy: Expr) -> Expr {
        if let Some((_, known)) = self.alike.iter().find(|(known, _)| *known == strategy) {
            name = known.name.clone();
        } else {
            while self.alike.iter().any(|(_, known)| known.name == name) {
                name.insert_str(0, "other_");
            }
            let helper = ident(&name);
            let code = quote!(fn #helper() -> generate::Gen<#ty> { #strategy });
            self.alike.push((strategy, Helper::new(&name, code)));
        }
        let helper = ident(&name);
        expr!(#helper())
    }

    pub fn recipe(&self, ty: &Ty) -> Option<&Recipe> {
        self.recipes.iter().find(|recipe| recipe.ty == *ty)
    }

    fn source(&self, ty: &Ty, is_wide: bool) -> Option<Source> {
        let is_called = |end| matches!(ty, Ty::Standard(name) if name.ends_with(end));
        Some(Source::Strategy(match ty {
            _ if ty.is("usize") => expr!(0..70usize),
            _ if ty.is_number() && !is_wide && !ty.is("i8") && !ty.is("u8") => {
                let end = number(if ty.is_float() { "1e3" } else { "1_000" }, ty);
                if ty.is_signed() {
                    expr!(-#end..#end)
                } else {
                    expr!(0..#end)
                }
            }
            _ if is_called("NonZeroUsize") => {
                expr!((1..9usize).prop_map(|n| std::num::NonZeroUsize::new(n).unwrap()))
            }
            _ if is_called("SystemTime") && !is_wide => {
                expr!(
                    (0..u64::MAX)
                        .prop_map(|n| std::time::UNIX_EPOCH + std::time::Duration::from_nanos(n))
                )
            }
            _ if is_called("RangeInclusive<u8>") => ranges(&Ty::of("u8"), "..=", 0),
            // Code that takes a range of keys often refuses an empty one.
            Ty::Range(end) if end.is_integer() => ranges(end, "..", usize::from(!end.is("usize"))),
            Ty::List(item) if item.is_float() => {
                let end = number("1e3", item);
                expr!(vec(-#end..#end, 0..20))
            }
            Ty::List(item) if matches!(**item, Ty::Own(..)) => {
                let items = self.recipe(item)?.values();
                expr!(vec(#items, 0..8))
            }
            Ty::Closure(_, result) if matches!(**result, Ty::Result(_)) => {
                return self.source(result.answer(), is_wide);
            }
            Ty::Closure(_, result) if !result.is_unit() => return self.source(result, is_wide),
            Ty::Mutable(inner) => return self.source(inner, is_wide),
            Ty::Own(..) => self.recipe(ty)?.values(),
            _ => return has_a_generator(ty).then(|| Source::Type(ty.clone())),
        }))
    }

    /// A binder for each parameter, or the type that has no generator.
    pub fn binders(&self, function: &'a Function, breadth: Breadth) -> Result<Vec<Binder>, &'a Ty> {
        let mut binders: Vec<Binder> = Vec::new();
        let receiver = function
            .parameters
            .first()
            .filter(|(name, _)| name == "self");
        let receiver = receiver.map(|(_, ty)| ty.owned());
        // A function that can refuse is also tried out of bounds.
        let is_bounded =
            function.docs.admits_a_panic() || function.output.is_fallible() && !breadth.is_wide;
        for (position, (name, ty)) in function.parameters.iter().enumerate() {
            let mut name = match (name.as_str(), receiver) {
                ("self", Some(Ty::Own(path, _))) => variable(&snake_case(path)),
                ("self", _) => "x".into(),
                (name, _) => variable(name),
            };
            while binders.iter().any(|known| known.name == name) {
                name.push('_');
            }
            let length = receiver
                .and_then(|ty| self.api.length(ty, &name))
                .zip(binders.first())
                .map(|(getter, state)| getter.call(&[state.variable()]));
            let strategy = match (ty, length) {
                (_, Some(length))
                    if is_bounded && ty.is("usize") && is_an_index(&name, function) =>
                {
                    Some(expr!(0..#length))
                }
                _ if function.needs_positive_numbers() && !breadth.is_wide && ty.is_integer() => {
                    let end = number("100", ty);
                    Some(expr!(1..#end))
                }
                (Ty::Range(end), Some(length)) if end.is("usize") => {
                    Some(expr!((0..=#length).prop_map(|end| end / 3..end)))
                }
                _ if breadth.follows_examples => self
                    .likes
                    .get(&(function.path.clone(), position, ty.to_string()))
                    .cloned(),
                _ => None,
            };
            let source = strategy.map(Source::Strategy);
            let source = source
                .or_else(|| self.source(ty, breadth.is_wide))
                .ok_or(ty)?;
            binders.push(Binder { name, source });
        }
        Ok(binders)
    }

    /// Whether some step only reads the state, and gives more than a yes or a no.
    pub fn shows_its_state(&self, recipe: &Recipe) -> bool {
        let mut steps = recipe
            .steps
            .iter()
            .map(|step| &self.api.functions[step.function]);
        steps.any(|one| !one.changes_its_receiver() && !one.output.is("bool"))
    }

    /// Every helper that a candidate may name.
    pub fn helpers(&self) -> Vec<Helper> {
        let own = self.recipes.iter().flat_map(Recipe::helpers);
        let alike = self.alike.iter().map(|(_, helper)| helper.clone());
        own.chain(alike).chain(fixed_helpers()).collect()
    }
}

/// The helpers that code with these names needs, directly or through each other.
pub fn needed(helpers: &[Helper], mut names: BTreeSet<String>) -> Vec<&Helper> {
    loop {
        let needed = Vec::from_iter(helpers.iter().filter(|one| names.contains(&one.name)));
        let known = names.len();
        names.extend(needed.iter().flat_map(|one| one.uses.iter().cloned()));
        if names.len() == known {
            return needed;
        }
    }
}
