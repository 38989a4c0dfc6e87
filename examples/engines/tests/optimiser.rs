//! Rewrites on the optimising compiler of fasteval.

use std::fmt;

use fasteval::{Compiler, Evaler, Parser, Slab};
use metamorphic::{Generate, Rewrite, Rewrites, draw, rewrites, suite};

/// Small whole numbers and a few levels, so that floats are exact.
#[derive(Clone, Debug, Generate, Rewrite)]
enum Expr {
    Number(#[mt(strategy = 0..4u8)] u8),
    X,
    Y,
    Minus(Box<Expr>),
    Not(Box<Expr>),
    Binary(Box<Expr>, Operator, Box<Expr>),
}

#[derive(Clone, Copy, Debug, Generate)]
enum Operator {
    Add,
    Subtract,
    Times,
    Less,
    Greater,
    Equal,
    And,
    Or,
}

use {Expr::*, Operator::*};

impl fmt::Display for Expr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Number(n) => write!(f, "{n}"),
            X => write!(f, "x"),
            Y => write!(f, "y"),
            Minus(e) => write!(f, "(-{e})"),
            Not(e) => write!(f, "(!{e})"),
            Binary(a, operator, b) => {
                let symbol = ["+", "-", "*", "<", ">", "==", "&&", "||"][*operator as usize];
                write!(f, "({a} {symbol} {b})")
            }
        }
    }
}

fn equivalences() -> Rewrites<Expr> {
    rewrites! {
        commute: Binary(a, operator @ (Add | Times | Equal), b) => Binary(b, operator, a);
        mirror: Binary(a, Less, b) => Binary(b, Greater, a);
        add_negative: Binary(a, Subtract, b) => Binary(a, Add, Minus(b).into());
        not_as_equal: Not(e) => Binary(e, Equal, Number(0).into());
        // A constant that the compiler cannot fold.
        hide_constant: Number(n) => {
            let zero = Binary(X.into(), Subtract, X.into());
            Binary(Number(n).into(), Add, zero.into())
        };
        add_and_take: e => {
            let n = draw(0..4u8);
            Binary(Binary(e.into(), Add, Number(n).into()).into(), Subtract, Number(n).into())
        };
    }
}

/// `None` for an expression that is too long or too deep for the parser.
fn compiled(text: &str, x: i8, y: i8) -> Option<f64> {
    let mut slab = Slab::with_capacity(1_024);
    let parsed = Parser::new().parse(text, &mut slab.ps).ok()?;
    let program = parsed.from(&slab.ps).compile(&slab.ps, &mut slab.cs);
    let mut variables = |name: &str, _: Vec<f64>| Some(f64::from(if name == "x" { x } else { y }));
    Some(program.eval(&slab, &mut variables).unwrap())
}

fn run(e: &Expr, x: i8, y: i8) -> f64 {
    let value = compiled(&e.to_string(), x, y);
    metamorphic::assume!(value.is_some());
    value.unwrap()
}

#[test]
fn the_rewrites_find_a_fault() {
    let relations = suite! {
        for e: Expr, x in -2..=2i8, y in -2..=2i8 {
            run(equivalences().apply(e), x, y) == run(e, x, y);
        }
    };
    let outcome = relations[0].runner().seed(1).cases(5_000).run();
    assert_eq!(outcome.value("e"), Some("Not(Not(X))"), "{outcome}");
}

#[test]
fn the_compiler_drops_a_double_negation() {
    let mut x = |_: &str, _: Vec<f64>| Some(2.0);
    assert_eq!(fasteval::ez_eval("!(!x)", &mut x), Ok(1.0));
    assert_eq!(compiled("!(!x)", 2, 0), Some(2.0));
}
