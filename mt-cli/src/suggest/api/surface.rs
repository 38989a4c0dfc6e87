//! All that a crate makes public, and questions about it.

use std::collections::BTreeSet;

use super::function::{Function, Syntax};
use super::types::Ty;

pub struct OwnType {
    pub ty: Ty,
    /// The names of the traits that it implements.
    pub traits: BTreeSet<String>,
    /// Its variants without fields.
    pub constants: Vec<String>,
    pub lifetimes: usize,
}

impl OwnType {
    /// As it is written for a value that borrows nothing that ends.
    pub fn with_static_lifetimes(&self) -> Ty {
        let mut ty = self.ty.clone();
        if let Ty::Own(_, arguments) = &mut ty {
            arguments.splice(0..0, vec![Ty::Standard("'static".into()); self.lifetimes]);
        }
        ty
    }
}

#[derive(Default)]
pub struct Api {
    pub functions: Vec<Function>,
    pub types: Vec<OwnType>,
    /// The code of the examples in all its doc comments.
    pub examples: Vec<String>,
    /// Its name, if its edition needs an `extern crate`.
    pub crate_to_declare: Option<String>,
}

impl Api {
    pub fn own(&self, ty: &Ty) -> Option<&OwnType> {
        let Ty::Own(path, _) = ty else { return None };
        self.types
            .iter()
            .find(|own| matches!(&own.ty, Ty::Own(known, _) if known == path))
    }

    pub fn implements(&self, ty: &Ty, name: &str) -> bool {
        self.own(ty).is_some_and(|own| own.traits.contains(name))
    }

    pub fn is_iterator(&self, ty: &Ty) -> bool {
        *ty == Ty::Iterator || self.implements(ty, "Iterator")
    }

    /// The type's `len`, or the one such as `len_chars` that fits an index such as `char_idx`.
    pub fn length(&self, ty: &Ty, index: &str) -> Option<&Function> {
        let unit = index.split('_').next().unwrap_or_default();
        let getters = self.functions.iter().filter(|function| {
            function.types() == [ty] && function.output.is("usize") && function.view.is_none()
        });
        let fitting = format!("len_{unit}");
        let mut named =
            getters.filter(|getter| getter.name == "len" || getter.name.starts_with(&fitting));
        named.next()
    }

    /// Whether values of the type can be inputs. One that borrows is made from leaked texts or lists.
    pub fn can_be_an_input(&self, own: &OwnType) -> bool {
        let parses_it = |function: &Function| {
            *function.output.answer() == own.ty
                && function.syntax != Syntax::Method
                && matches!(function.types()[..], [source] if source.is_sequence())
        };
        let is_parsed = || !self.is_iterator(&own.ty) && self.functions.iter().any(parses_it);
        own.traits.contains("Debug")
            && !own.traits.contains("Error")
            && (own.lifetimes == 0 || is_parsed())
    }

    /// The methods of any other type that borrows take what it is made from.
    pub(super) fn reach_views(&mut self) {
        for own in &self.types {
            if own.lifetimes == 0 || self.can_be_an_input(own) {
                continue;
            }
            let makes_it = |function: &&Function| {
                let is_an_input = |ty: &Ty| {
                    ty.is_sequence() || self.own(ty).is_some_and(|own| own.lifetimes == 0)
                };
                *function.output.answer() == own.ty
                    && !function.is_unsafe
                    && matches!(function.types()[..], [source] if is_an_input(source))
            };
            let makers = self.functions.iter().filter(makes_it);
            let Some(maker) = makers
                .min_by_key(|maker| maker.types()[0].is_sequence())
                .cloned()
            else {
                continue;
            };
            for function in &mut self.functions {
                if function.syntax == Syntax::Method && function.parameters[0].1 == own.ty {
                    function.parameters[0].1 = maker.parameters[0].1.clone();
                    function.view = Some(maker.clone().into());
                }
            }
        }
    }
}
