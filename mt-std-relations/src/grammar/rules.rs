//! A grammar of either notation, as a graph of nodes.

use mt_core::generate::Gen;

/// The position of a node.
pub(super) type Id = usize;

/// The strategies that `with` gave, by the names of their rules.
pub(super) type Replacements = Vec<(String, Gen<String>)>;

/// Says whether a text is acceptable.
pub(super) type Check = Box<dyn Fn(&str) -> bool>;

pub(super) enum Node {
    Literal(String),
    AnyCase(String),
    /// One char of these ranges, whose ends are included.
    Chars(Vec<(char, char)>),
    Supplied(Gen<String>),
    Rule {
        name: String,
        line: usize,
        body: Id,
    },
    Sequence(Vec<Id>),
    Alternatives(Vec<Id>),
    /// pest's implicit whitespace: alternatives of which the first is empty.
    Gap(Vec<Id>),
    Repetition {
        min: usize,
        max: usize,
        element: Id,
        gap: Option<Id>,
    },
    /// What follows a lookahead, which may also read beyond it.
    Checked(Id, Check),
    Push(Id),
    Stack(Stack),
}

/// A use of pest's stack.
#[derive(Clone, Copy)]
pub(super) enum Stack {
    Peek,
    Pop,
    Drop,
    PeekAll,
    PopAll,
    Slice(i32, Option<i32>),
}

impl Node {
    pub(super) fn children(&self) -> Vec<Id> {
        match self {
            Self::Rule { body: only, .. } | Self::Checked(only, _) | Self::Push(only) => {
                vec![*only]
            }
            Self::Sequence(all) | Self::Alternatives(all) | Self::Gap(all) => all.clone(),
            Self::Repetition { element, gap, .. } => [*element].into_iter().chain(*gap).collect(),
            _ => Vec::new(),
        }
    }

    pub(super) fn repetition(min: usize, max: usize, element: Id, gap: Option<Id>) -> Self {
        Self::Repetition {
            min,
            max,
            element,
            gap,
        }
    }
}

/// The nodes that the start rule reaches. It is the first.
#[derive(Default)]
pub(super) struct Rules {
    pub nodes: Vec<Node>,
    /// For a notation in which not every derivation parses.
    pub check: Option<Check>,
}

impl Rules {
    pub(super) fn add(&mut self, node: Node) -> Id {
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    /// A rule is added before its body, which may refer to it.
    pub(super) fn declare(&mut self, name: &str, line: usize) -> Id {
        self.add(Node::Rule {
            name: name.into(),
            line,
            body: 0,
        })
    }

    pub(super) fn define(&mut self, rule: Id, node: Id) {
        if let Node::Rule { body, .. } = &mut self.nodes[rule] {
            *body = node;
        }
    }
}

pub(super) fn no_such_rule<'a>(name: &str, names: impl Iterator<Item = &'a str>) -> String {
    let names = Vec::from_iter(names);
    let shown = names[..names.len().min(20)].join(", ");
    let more = if names.len() > 20 { ", …" } else { "" };
    format!("it has no rule `{name}`; its rules are: {shown}{more}")
}
