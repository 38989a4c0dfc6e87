//! Calls of functions, methods and constructors.

use quote::ToTokens;
use syn::{Expr, ExprCall, ExprMethodCall, Pat};

use super::Resolver;
use crate::forms::{bare, is_constructor, name_of};
use crate::text::text;
use crate::tree::{Callee, Kind, Shape, Template, Usage};

impl Resolver<'_> {
    pub(super) fn call(&mut self, call: &ExprCall) -> Kind {
        let replacement = self.replacement(bare(&call.func));
        if is_constructor(&call.func) && replacement.is_none() {
            let mut call = call.clone();
            for argument in &mut call.args {
                self.replace(argument, Usage::Value);
            }
            let shape = if text(&call.func) == "Some" {
                Shape::Some
            } else {
                Shape::Other
            };
            return Kind::Composite(shape, Template::of(call));
        }
        let function = replacement.as_ref().unwrap_or(&call.func);
        let is_local = name_of(function).is_some_and(|name| self.known(name).is_some());
        let callee = match bare(function) {
            Expr::Closure(closure)
                if closure.inputs.len() == call.args.len()
                    && closure.asyncness.is_none()
                    && (replacement.is_some()
                        || closure
                            .inputs
                            .iter()
                            .any(|input| matches!(input, Pat::Type(_)))) =>
            {
                if replacement.is_none() {
                    self.mention_all(&closure.body);
                }
                Callee::Closure {
                    closure: Box::new(closure.clone()),
                    replaced: replacement
                        .as_ref()
                        .map(|_| bare(&call.func).to_token_stream()),
                }
            }
            path @ Expr::Path(_) if !is_local => Callee::Function(path.to_token_stream()),
            _ => {
                self.expression(function, Usage::Receiver);
                Callee::Value
            }
        };
        for argument in &call.args {
            self.expression(argument, Usage::Argument);
        }
        Kind::Call(callee)
    }

    pub(super) fn method_call(&mut self, call: &ExprMethodCall) -> Kind {
        let receiver = self.expression(&call.receiver, Usage::Receiver);
        let can_run_ahead = self.tree.within(receiver).all(|id| {
            !matches!(
                self.tree[id].kind,
                Kind::Place(_) | Kind::Try(_) | Kind::Await(_) | Kind::Closure { .. }
            )
        });
        for argument in &call.args {
            self.expression(argument, Usage::Argument);
        }
        Kind::Call(Callee::Method {
            name: call.method.clone(),
            turbofish: call.turbofish.clone(),
            constant_receiver: can_run_ahead.then(|| call.receiver.to_token_stream()),
        })
    }
}
