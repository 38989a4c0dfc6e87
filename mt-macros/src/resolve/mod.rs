//! Syntax to [`Tree`]: finds what each name refers to, and what is done with each expression.

mod block;
mod call;
mod control;
mod expression;
mod macros;
mod names;

use proc_macro2::{Ident, Span};
use syn::{Attribute, Expr, Lifetime, Pat};

use crate::forms::is_cfg;
use crate::options::Replacement;
use crate::syntax::Statement;
use crate::tree::{Flow, Id, Kind, Node, Origin, Position, Setting, Tree, Usage, VariableId};

/// What the code can refer to.
#[derive(Clone, Default)]
pub struct Scope {
    pub names: Vec<(Ident, Origin)>,
    /// Whether every other free lower-case name is an input.
    pub is_open: bool,
    pub replacement: Option<Replacement>,
}

impl Scope {
    pub fn with(mut self, names: &[Ident], origin: Origin) -> Self {
        self.names
            .extend(names.iter().map(|name| (name.clone(), origin)));
        self
    }
}

/// Where `continue` and `break` lead. A closure is one too, whose `return` leads to its end.
struct Target {
    label: Option<Lifetime>,
    /// `None` for a block.
    start: Option<usize>,
    end: usize,
    is_closure: bool,
}

struct Resolver<'a> {
    scope: &'a Scope,
    tree: Tree,
    /// The variables in scope, innermost last.
    visible: Vec<VariableId>,
    parent: Option<Id>,
    position: Position,
    targets: Vec<Target>,
}

pub fn statement(statement: &Statement, scope: &Scope, setting: Setting) -> Tree {
    Tree {
        ends_bare: statement.ends_bare,
        ..Resolver::run(scope, setting, |resolver| resolver.statement(statement))
    }
}

/// `parameters` are those of an adapter.
pub fn expression(body: &Expr, parameters: &[Pat], scope: &Scope, setting: Setting) -> Tree {
    Resolver::run(scope, setting, |resolver| {
        for pattern in parameters {
            resolver.bind(&mut pattern.clone(), Origin::Parameter, None);
        }
        resolver.expression(body, Usage::Value)
    })
}

impl<'a> Resolver<'a> {
    fn run(scope: &'a Scope, setting: Setting, resolve: impl FnOnce(&mut Self) -> Id) -> Tree {
        let mut resolver = Self {
            scope,
            tree: Tree {
                nodes: Vec::new(),
                variables: Vec::new(),
                flow: Flow::new(),
                setting,
                ends_bare: false,
            },
            visible: Vec::new(),
            parent: None,
            position: Position::default(),
            targets: Vec::new(),
        };
        for (name, origin) in &scope.names {
            resolver.declare(name, *origin);
        }
        resolve(&mut resolver);
        resolver.drop_false_inputs();
        resolver.tree
    }

    /// Adds a node, whose children are those that `kind` adds.
    fn node(
        &mut self,
        (text, span): (String, Span),
        attributes: Vec<Attribute>,
        usage: Usage,
        kind: impl FnOnce(&mut Self) -> Kind,
    ) -> Id {
        let id = self.tree.nodes.len();
        let outer = self.position;
        if attributes.iter().any(is_cfg) {
            self.position.under_cfg = true;
            self.position.is_conditional = true;
        }
        let parent = self.parent.replace(id);
        if let Some(parent) = parent {
            self.tree.nodes[parent].children.push(id);
        }
        self.tree.nodes.push(Node {
            kind: Kind::Block,
            parent,
            children: Vec::new(),
            usage,
            position: self.position,
            text,
            span,
            attributes,
            is_parenthesized: false,
        });
        self.tree.nodes[id].kind = kind(self);
        self.parent = parent;
        self.position = outer;
        id
    }

    fn at<T>(
        &mut self,
        change: impl FnOnce(&mut Position),
        resolve: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = self.position;
        change(&mut self.position);
        let result = resolve(self);
        self.position = outer;
        result
    }

    /// Code whose names end with it.
    fn scoped<T>(&mut self, resolve: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.visible.len();
        let result = resolve(self);
        self.visible.truncate(outer);
        result
    }

    /// Code that may be skipped.
    fn optional<T>(&mut self, resolve: impl FnOnce(&mut Self) -> T) -> T {
        let end = self.tree.flow.junction();
        self.tree.flow.link(end);
        let result = self.at(|position| position.is_conditional = true, resolve);
        self.tree.flow.go_to(end);
        result
    }
}
