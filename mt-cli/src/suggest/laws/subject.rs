//! A function with its inputs: what the claim of a law is built from.

use crate::suggest::api::{Function, Ty};
use crate::suggest::binder::Binder;
use crate::suggest::claim::{Claim, Step, Test};
use crate::suggest::expr::{Expr, expr};
use crate::suggest::inputs::{Breadth, Inputs};
use crate::suggest::recipe::Recipe;

#[derive(Clone)]
pub struct Subject<'a> {
    pub known: &'a Inputs<'a>,
    pub position: usize,
    pub function: &'a Function,
    pub binders: Vec<Binder>,
    pub arguments: Vec<Expr>,
    /// The inputs' types, and the output's. A function that works in place yields its input.
    pub inputs: Vec<Ty>,
    pub output: Ty,
    /// How it is called in the name of a relation, and in its doc comment.
    pub name: String,
    pub words: String,
    /// For a follow-up, what was done to one argument.
    pub change: Option<Change>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Change {
    Case,
    Padding,
    Order,
    Longer,
    Larger,
    Sign,
}

impl<'a> Subject<'a> {
    pub fn of(known: &'a Inputs<'a>, position: usize, breadth: Breadth) -> Option<Self> {
        let function = &known.api.functions[position];
        let types = function.types();
        let changed = types.iter().find(|ty| matches!(ty, Ty::Mutable(_)));
        let is_in_place = function.output.is_unit() && !function.changes_its_receiver();
        let output = changed
            .filter(|_| is_in_place)
            .map_or(&function.output, |ty| ty.owned());
        let binders = known
            .binders(function, breadth)
            .ok()
            .filter(|all| !all.is_empty())?;
        Some(Self {
            known,
            position,
            function,
            arguments: binders.iter().map(Binder::variable).collect(),
            binders,
            inputs: types.iter().map(|ty| ty.owned().clone()).collect(),
            output: output.clone(),
            name: function.name.clone(),
            words: format!("`{}`", function.name),
            change: None,
        })
    }

    /// Its own binders, and all others that a law may name.
    pub fn all_binders(&self) -> Vec<Binder> {
        let first = self.binders[0].strategy();
        let twins = self.binders.iter().map(|binder| binder.twin("more"));
        let others = [
            Binder::new("values", expr!(vec(#first, 2..16))),
            Binder::new("ascii", expr!("[ -~]{0,30}")),
        ];
        self.binders
            .iter()
            .cloned()
            .chain(twins)
            .chain(others)
            .collect()
    }

    /// Its first input.
    pub fn x(&self) -> Expr {
        self.binders[0].variable()
    }

    /// Another input like the one at this position.
    pub fn more(&self, position: usize) -> Expr {
        self.binders[position].twin("more").variable()
    }

    pub fn call(&self) -> Expr {
        self.function.call(&self.arguments)
    }

    /// The call with its first arguments replaced.
    pub fn on<const N: usize>(&self, first: [&Expr; N]) -> Expr {
        let arguments = first.into_iter().chain(&self.arguments[N..]);
        self.function.call(&Vec::from_iter(arguments.cloned()))
    }

    /// The call with the arguments of another.
    pub fn like(&self, other: &Self) -> Expr {
        self.function.call(&other.arguments)
    }

    /// The call, with a `?` if it may refuse.
    pub fn answer(&self) -> Expr {
        self.function.answer(self.call())
    }

    /// The condition that it does not refuse, if it may.
    pub fn accepts(&self) -> Option<Expr> {
        let call = self.call();
        match self.output {
            Ty::Option(_) => Some(expr!(#call.is_some())),
            Ty::Result(_) => Some(expr!(#call.is_ok())),
            _ => None,
        }
    }

    pub fn step(&self) -> Step {
        if self.function.output.is_unit() {
            Step::Do(self.call())
        } else {
            Step::Discard(self.call())
        }
    }

    pub fn is_named(&self, words: &str) -> bool {
        self.function.is_named(words)
    }

    pub fn gives_an_iterator(&self) -> bool {
        self.known.api.is_iterator(&self.output)
    }

    /// Whether the type has all of these traits.
    pub fn has(&self, ty: &Ty, traits: &str) -> bool {
        traits
            .split(' ')
            .all(|name| self.known.api.implements(ty, name))
    }

    /// That of its first input.
    pub fn recipe(&self) -> Option<&'a Recipe> {
        self.known.recipe(&self.inputs[0])
    }

    /// The claim that two values of this type are the same, if they can be compared.
    pub fn same(&self, ty: &Ty, left: &Expr, right: &Expr) -> Option<Claim> {
        Some(Claim::new(match ty {
            Ty::Mutable(_) => return None,
            _ if ty.is_unit() => return None,
            Ty::Own(..) if !self.has(ty, "PartialEq") && !self.known.api.is_iterator(ty) => {
                let shown = || Test::Holds(expr!(#left.to_string() == #right.to_string()));
                self.has(ty, "Display").then(shown)?
            }
            Ty::Result(_) => Test::Holds(expr!(#left.ok() == #right.ok())),
            _ if ty.answer().is_float() => Test::Close(left.clone(), right.clone()),
            _ => Test::Holds(expr!(#left == #right)),
        }))
    }

    pub fn same_output(&self, left: &Expr, right: &Expr) -> Option<Claim> {
        self.same(&self.output, left, right)
    }

    /// The follow-ups of its call, each with one argument changed.
    pub fn follow_ups(&self) -> Vec<Self> {
        let mut all = Vec::new();
        for (position, binder) in self.binders.iter().enumerate().take(3) {
            // An index must stay within its collection.
            if binder.depends_on(&self.binders[0]) {
                continue;
            }
            let changes = changes(
                &self.inputs[position],
                &binder.variable(),
                &self.more(position),
            );
            for (change, name, words, value) in changes {
                let mut follow_up = self.clone();
                follow_up.arguments[position] = value;
                follow_up.name = format!("{}_{name}", binder.name);
                follow_up.words = format!("`{}` {words}", binder.name);
                follow_up.change = Some(change);
                all.push(follow_up);
            }
        }
        all
    }
}

/// Each change that fits the type, with its name, its words and the changed `x`.
fn changes(ty: &Ty, x: &Expr, more: &Expr) -> Vec<(Change, &'static str, &'static str, Expr)> {
    let longer = |value| (Change::Longer, "longer", "gets longer", value);
    let larger = |value| (Change::Larger, "larger", "grows", value);
    let mut all = match ty {
        Ty::Text => vec![
            (
                Change::Case,
                "case",
                "is in upper case",
                expr!(#x.to_ascii_uppercase()),
            ),
            (
                Change::Padding,
                "padding",
                "has a space before it",
                expr!(format!(" {}", #x)),
            ),
            longer(joined(x, more)),
        ],
        Ty::List(_) => vec![
            (Change::Order, "order", "is shuffled", expr!(shuffle(#x))),
            longer(expr!(metamorphic::sequence::concatenate(#x, #more))),
        ],
        _ if ty.is_float() => vec![larger(expr!(#x + 1.0))],
        _ if ty.is_integer() => vec![larger(expr!(#x + 1))],
        _ => Vec::new(),
    };
    all.extend(
        ty.is_signed()
            .then(|| (Change::Sign, "sign", "is negated", expr!(-#x))),
    );
    all
}

pub fn joined(first: &Expr, second: &Expr) -> Expr {
    expr!(format!("{}{}", #first, #second))
}

/// A text without its case and punctuation.
pub fn letters(text: &Expr) -> Expr {
    expr!(#text.to_uppercase().replace(|c: char| !c.is_alphanumeric(), ""))
}
