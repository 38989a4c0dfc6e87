//! Branches, loops, closures and jumps, which decide what may run after what.

use quote::quote;
use syn::{Block, Expr, ExprClosure, ExprIf, ExprMatch, Label, Lifetime, Pat};

use super::names::usage_by;
use super::{Resolver, Target};
use crate::tree::{Kind, Origin, Setting, Template, Usage};

impl Resolver<'_> {
    pub(super) fn control(&mut self, mut expression: Expr, usage: Usage) -> Kind {
        let tail = match usage {
            Usage::Dropped | Usage::Returned => usage,
            _ => Usage::Value,
        };
        let template = match &mut expression {
            Expr::Block(inner) if inner.label.is_none() => {
                self.statements(&inner.block.stmts, tail);
                return Kind::Block;
            }
            Expr::Block(syn::ExprBlock { label, block, .. }) => {
                let block = self.exits(label.as_ref(), false, |inner| inner.block(block, tail));
                quote!(#label #block)
            }
            Expr::Unsafe(syn::ExprUnsafe {
                unsafe_token,
                block,
                ..
            }) => {
                let block = self.block(block, tail);
                quote!(#unsafe_token #block)
            }
            Expr::Async(syn::ExprAsync {
                async_token,
                capture,
                block,
                ..
            }) => {
                let block = self.deferred(false, |inner| inner.block(block, Usage::Returned));
                return Kind::Closure {
                    template: Template::of(quote!(#async_token #capture #block)),
                    is_move: capture.is_some(),
                };
            }
            Expr::Closure(closure) => return self.closure(closure, usage),
            Expr::If(choice) => self.choice(choice, tail),
            Expr::Match(choice) => self.arms(choice, tail),
            Expr::Let(test) => {
                let source = self.replace(&mut test.expr, usage_by([&*test.pat]));
                self.bind(&mut test.pat, Origin::Pattern, Some(source));
                quote!(#test)
            }
            Expr::ForLoop(syn::ExprForLoop {
                label,
                for_token,
                pat,
                in_token,
                expr,
                body,
                ..
            }) => {
                let source = self.replace(expr, Usage::Value);
                let body = self.exits(label.as_ref(), true, |inner| {
                    inner.may_leave();
                    inner.bind(pat, Origin::Pattern, Some(source));
                    inner.block(body, Usage::Dropped)
                });
                quote!(#label #for_token #pat #in_token #expr #body)
            }
            Expr::While(syn::ExprWhile {
                label,
                while_token,
                cond,
                body,
                ..
            }) => {
                let body = self.exits(label.as_ref(), true, |inner| {
                    inner.replace(cond, Usage::Test);
                    inner.may_leave();
                    inner.block(body, Usage::Dropped)
                });
                quote!(#label #while_token #cond #body)
            }
            Expr::Loop(syn::ExprLoop {
                label,
                loop_token,
                body,
                ..
            }) => {
                let body = self.exits(label.as_ref(), true, |inner| {
                    inner.block(body, Usage::Dropped)
                });
                quote!(#label #loop_token #body)
            }
            Expr::Assign(assignment) => {
                self.replace(&mut assignment.right, Usage::Value);
                self.target(&mut assignment.left);
                quote!(#assignment)
            }
            Expr::Break(_) | Expr::Continue(_) | Expr::Return(_) => return self.jump(expression),
            _ => return self.plain(expression),
        };
        Kind::Rust(Template::of(template))
    }

    /// A loop, or a block with a label.
    fn exits<T>(
        &mut self,
        label: Option<&Label>,
        repeats: bool,
        body: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let (start, end) = (self.tree.flow.junction(), self.tree.flow.junction());
        self.tree.flow.go_to(start);
        self.targets.push(Target {
            label: label.map(|label| label.name.clone()),
            start: repeats.then_some(start),
            end,
            is_closure: false,
        });
        let result = self.at(
            |position| {
                position.in_loop |= repeats;
                position.is_conditional = true;
            },
            |inner| inner.scoped(body),
        );
        self.targets.pop();
        self.tree.flow.link(if repeats { start } else { end });
        self.tree.flow.cursor = end;
        result
    }

    fn may_leave(&mut self) {
        if let Some(target) = self.targets.last() {
            self.tree.flow.link(target.end);
        }
    }

    /// The body of a closure or of an `async` block, which may not run at all.
    fn deferred<T>(&mut self, repeats: bool, body: impl FnOnce(&mut Self) -> T) -> T {
        self.optional(|inner| {
            let (start, end) = (inner.tree.flow.junction(), inner.tree.flow.junction());
            inner.tree.flow.go_to(start);
            inner.targets.push(Target {
                label: None,
                start: None,
                end,
                is_closure: true,
            });
            let result = inner.at(
                |position| position.in_closure = true,
                |inner| inner.scoped(body),
            );
            inner.targets.pop();
            inner.tree.flow.go_to(end);
            if repeats {
                inner.tree.flow.link(start);
            }
            result
        })
    }

    fn closure(&mut self, closure: &mut ExprClosure, usage: Usage) -> Kind {
        // What `then`, `unwrap_or_else` or `spawn` is given may move what it captures.
        let runs_once = closure.inputs.is_empty() && usage == Usage::Argument;
        let call = self.parent.and_then(|closure| self.tree[closure].parent);
        let first = call.and_then(|call| self.tree[call].children.first().copied());
        let receiver = first.filter(|first| self.tree[*first].usage == Usage::Receiver);
        self.deferred(!runs_once, |inner| {
            for pattern in &mut closure.inputs {
                inner.bind(pattern, Origin::Pattern, receiver);
            }
            let body = inner.expression(&closure.body, Usage::Returned);
            let gap = Template::gap(body);
            *closure.body = Expr::Verbatim(quote!(#gap));
        });
        let ExprClosure {
            lifetimes,
            asyncness,
            capture,
            inputs_begin,
            inputs,
            inputs_end,
            output,
            body,
            ..
        } = closure;
        Kind::Closure {
            template: Template::of(
                quote!(#lifetimes #asyncness #capture #inputs_begin #inputs #inputs_end #output #body),
            ),
            is_move: capture.is_some(),
        }
    }

    /// One of several paths from `fork` to `end`.
    fn branch<T>(&mut self, (fork, end): (usize, usize), body: impl FnOnce(&mut Self) -> T) -> T {
        self.tree.flow.cursor = fork;
        let result = self.at(
            |position| position.is_conditional = true,
            |inner| inner.scoped(body),
        );
        self.tree.flow.go_to(end);
        result
    }

    fn choice(&mut self, choice: &mut ExprIf, tail: Usage) -> proc_macro2::TokenStream {
        let ExprIf {
            if_token,
            cond,
            then_branch,
            else_branch,
            ..
        } = choice;
        let tail = if else_branch.is_some() {
            tail
        } else {
            Usage::Dropped
        };
        let (paths, first) = self.scoped(|inner| {
            inner.replace(cond, Usage::Test);
            let paths = (inner.tree.flow.cursor, inner.tree.flow.junction());
            (
                paths,
                inner.branch(paths, |inner| inner.block(then_branch, tail)),
            )
        });
        let second = self.branch(paths, |inner| {
            let (keyword, other) = else_branch.as_mut()?;
            inner.replace(other, tail);
            Some(quote!(#keyword #other))
        });
        quote!(#if_token #cond #first #second)
    }

    fn arms(&mut self, choice: &mut ExprMatch, tail: Usage) -> proc_macro2::TokenStream {
        let usage = usage_by(choice.arms.iter().map(|arm| &arm.pat));
        let source = self.replace(&mut choice.expr, usage);
        let (mut fork, end) = (self.tree.flow.cursor, self.tree.flow.junction());
        for arm in &mut choice.arms {
            let under_cfg = !arm.attrs.is_empty();
            fork = self.branch((fork, end), |inner| {
                inner.position.under_cfg |= under_cfg;
                inner.bind(&mut arm.pat, Origin::Pattern, Some(source));
                // The next arm is tried after this one's guard.
                let refused = inner.tree.flow.cursor;
                inner.replace(&mut arm.body, tail);
                refused
            });
            arm.comma.get_or_insert_default();
        }
        quote!(#choice)
    }

    fn jump(&mut self, expression: Expr) -> Kind {
        let is_for = |target: &Target, label: &Option<Lifetime>| match label {
            Some(_) => target.label == *label,
            None => target.start.is_some(),
        };
        let point = self
            .targets
            .iter()
            .rev()
            .find_map(|target| match &expression {
                Expr::Break(jump) if is_for(target, &jump.label) => Some(target.end),
                Expr::Continue(jump) if is_for(target, &jump.label) => target.start,
                Expr::Return(_) if target.is_closure => Some(target.end),
                _ => None,
            });
        let kind = match &expression {
            Expr::Return(syn::ExprReturn {
                expr: Some(claim), ..
            }) if point.is_none()
                && matches!(self.tree.setting, Setting::Relation | Setting::StateStep) =>
            {
                self.claim(claim);
                Kind::Return
            }
            _ => self.plain(expression),
        };
        point
            .into_iter()
            .for_each(|point| self.tree.flow.link(point));
        self.tree.flow.diverge();
        kind
    }

    /// A block in a template.
    pub(super) fn block(&mut self, block: &Block, tail: Usage) -> Expr {
        let label = (String::new(), block.brace_token.span.join());
        Template::gap(self.node(label, Vec::new(), tail, |inner| {
            inner.statements(&block.stmts, tail);
            Kind::Block
        }))
    }

    /// `matches!(value, pattern if guard)`.
    pub(super) fn test_pattern(
        &mut self,
        value: &mut Expr,
        pattern: &mut Pat,
        guard: Option<&mut Expr>,
    ) {
        let source = self.replace(value, usage_by([&*pattern]));
        self.scoped(|inner| {
            inner.bind(pattern, Origin::Pattern, Some(source));
            guard.map(|guard| inner.optional(|inner| inner.replace(guard, Usage::Test)))
        });
    }
}
