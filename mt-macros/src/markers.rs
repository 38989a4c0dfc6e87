//! Rust cannot parse `~=` and `within`, so a comparison carries them as attributes.

use syn::visit_mut::{self, VisitMut};
use syn::{Attribute, BinOp, Expr, ExprBinary};

pub const APPROXIMATE: &str = "__mt_approximate";
pub const WITHIN: &str = "__mt_within";

/// Takes the first marker of this name out of an expression.
pub fn take_marker(expression: &mut Expr, name: &str) -> Option<Attribute> {
    struct Taker<'a>(&'a str, Option<Attribute>);

    impl VisitMut for Taker<'_> {
        fn visit_attributes_mut(&mut self, attributes: &mut Vec<Attribute>) {
            if let (None, Some(at)) = (
                &self.1,
                attributes
                    .iter()
                    .position(|attribute| attribute.path().is_ident(self.0)),
            ) {
                self.1 = Some(attributes.remove(at));
            }
        }

        /// Its own marker is settled already, and what follows its operator is not the start.
        fn visit_expr_binary_mut(&mut self, pair: &mut ExprBinary) {
            self.visit_expr_mut(&mut pair.left);
        }
    }

    let mut taker = Taker(name, None);
    taker.visit_expr_mut(expression);
    taker.1
}

/// Moves the marker of each `~=` from its right side to the comparison.
pub struct Tildes;

impl VisitMut for Tildes {
    fn visit_expr_binary_mut(&mut self, pair: &mut ExprBinary) {
        visit_mut::visit_expr_binary_mut(self, pair);
        if let BinOp::Eq(_) = pair.op {
            pair.attrs.extend(take_marker(&mut pair.right, APPROXIMATE));
        }
    }
}

pub fn settle_tildes(expression: &mut Expr) {
    Tildes.visit_expr_mut(expression);
}

/// Whether it was written with `~=`.
pub fn is_approximate(pair: &ExprBinary) -> bool {
    pair.attrs
        .iter()
        .any(|attribute| attribute.path().is_ident(APPROXIMATE))
}

/// What follows its `within`.
pub fn tolerance_of(pair: &ExprBinary) -> Option<Expr> {
    pair.attrs
        .iter()
        .find(|attribute| attribute.path().is_ident(WITHIN))?
        .parse_args()
        .ok()
}
