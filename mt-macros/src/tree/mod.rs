//! A resolved statement as plain data: its steps, claims, calls and places, and the order in
//! which they run.

mod flow;
mod query;
mod template;

use proc_macro2::{Ident, Span, TokenStream};
use syn::{AngleBracketedGenericArguments, Attribute, BinOp, ExprClosure, Macro};

pub use flow::{Event, Flow};
pub use template::Template;

/// A position in [`Tree::nodes`].
pub type Id = usize;
/// A position in [`Tree::variables`].
pub type VariableId = usize;

pub struct Tree {
    /// Parents come before their children, so the root is first.
    pub nodes: Vec<Node>,
    pub variables: Vec<Variable>,
    pub flow: Flow,
    pub setting: Setting,
    /// Whether it ends as only a claim would.
    pub ends_bare: bool,
}

/// What the code is.
#[derive(Clone, Copy, PartialEq)]
pub enum Setting {
    Relation,
    /// A step of `states!`.
    StateStep,
    /// An argument in the `use` of a pack.
    Adapter,
    Strategy,
}

pub struct Variable {
    pub name: Ident,
    pub origin: Origin,
    /// The expression that a local takes its first value from.
    pub source: Option<Id>,
    pub is_mut: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Origin {
    Input,
    /// A value that a pack is given.
    Given,
    /// A part of the state in `states!`, which outlives the step.
    State,
    /// It belongs to the code around, as an earlier input does to a strategy, and is only read.
    Outer,
    /// A parameter of an adapter.
    Parameter,
    Let,
    /// Bound by a closure, a loop or a `match`, or by a `let` that gives it no value.
    Pattern,
}

pub struct Node {
    pub kind: Kind,
    pub parent: Option<Id>,
    /// In the order in which they run.
    pub children: Vec<Id>,
    pub usage: Usage,
    pub position: Position,
    pub text: String,
    pub span: Span,
    pub attributes: Vec<Attribute>,
    pub is_parenthesized: bool,
}

/// What the code around does with an expression.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Usage {
    Value,
    Dropped,
    /// It is the result of a closure.
    Returned,
    Borrowed,
    /// It is borrowed mutably, or updated as by `+=`.
    Changed,
    Assigned,
    /// A pattern binds parts of it by value.
    Matched,
    Argument,
    Receiver,
    /// One side of a comparison.
    Side,
    /// It gives a `Verdict`.
    Claim,
    /// Rust wants a `bool` here, and a `Verdict` will do.
    Test,
    /// It is named in code that we cannot read, such as an unknown macro.
    Opaque,
}

#[derive(Clone, Copy, Default)]
pub struct Position {
    pub in_closure: bool,
    pub in_loop: bool,
    /// Whether it may be skipped.
    pub is_conditional: bool,
    pub under_cfg: bool,
    /// Whether `f(x)` changes `x` for an `f` that takes `&mut`. In a claim it changes a copy.
    pub is_step: bool,
    /// Whether it is in a closure of ours, from which `return` would not leave the case.
    pub is_enclosed: bool,
}

pub enum Kind {
    /// Code that keeps its form.
    Rust(Template),
    /// A variable or a part of one. Its children are indices.
    Place(Place),
    Reference {
        is_mut: bool,
    },
    /// Its children are the receiver or the called value, if any, and then the arguments.
    Call(Callee),
    /// A value that is made of its children.
    Composite(Shape, Template),
    Try(Span),
    Await(Span),
    /// A third child is its tolerance.
    Comparison {
        operator: BinOp,
        is_approximate: bool,
    },
    Logical(BinOp),
    Not,
    Arithmetic(BinOp),
    Negation,
    /// Such as `+=`. Its children are the value and then the target.
    Update(BinOp),
    Closure {
        template: Template,
        is_move: bool,
    },
    /// `captures` are the variables in its format string.
    Macro {
        call: Macro,
        arguments: Vec<Template>,
        captures: Vec<Id>,
    },
    /// `return` with a claim.
    Return,
    /// Its children are statements, but for a tail.
    Block,
    Statement(Statement),
}

pub enum Statement {
    /// An item, a loop, an assignment or a macro.
    Rust(Template),
    Let {
        template: Template,
        variables: Vec<VariableId>,
        /// What discards the case if the pattern of a `where let` does not match.
        reason: Option<String>,
    },
    /// A call whose result is dropped, unless its type shows it to be a claim.
    Call,
    /// `classify`, `cover` or `note`.
    Label,
    Claim {
        is_last: bool,
    },
    /// A `where`, or an `assume!` with its macro.
    Condition {
        reason: String,
        call: Option<Macro>,
    },
}

pub struct Place {
    /// The variable as it is written here.
    pub name: Ident,
    pub variable: VariableId,
    /// The fields that lead to it, up to the first index or `*`.
    pub fields: Vec<String>,
    pub projection: Projection,
    /// With [`Template::root`] for the variable.
    pub template: Template,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Projection {
    Whole,
    Field,
    Element,
    /// Behind a `*`, or a slice, which has no size.
    Indirect,
}

pub enum Callee {
    Function(TokenStream),
    /// The first child: a local, a field or a closure.
    Value,
    /// A typed closure in the place of a function. Its untyped parameters take their types from
    /// `replaced`, which `catches` took out.
    Closure {
        closure: Box<ExprClosure>,
        replaced: Option<TokenStream>,
    },
    Method {
        name: Ident,
        turbofish: Option<AngleBracketedGenericArguments>,
        /// The receiver as written, if it mentions no variable.
        constant_receiver: Option<TokenStream>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    Tuple,
    Array,
    Vec,
    Some,
    /// Another variant, or a struct.
    Other,
    Cast,
    Range,
    /// A literal or a path.
    Constant,
    Text,
}
