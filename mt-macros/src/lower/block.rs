//! The statements of a block, in which changes last and claims may stand anywhere.

use std::collections::HashSet;

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use syn::{Block, Expr, Pat, Stmt};

use super::scope::Access;
use super::{Lower, Position, Use, code};
use crate::forms::{
    any_in_step, bare, core_of, each_in, is_assertion, is_assignment, is_call, is_cfg, is_claim,
    macro_name, name_of, owner_of, tails, take_attributes,
};
use crate::parse::bound_names;
use crate::syntax::Statement;
use crate::text::{first_span, text, words};

/// Functions whose call as a statement is neither a step worth a line nor a lost claim.
const SILENT: [&str; 4] = ["classify", "cover", "note", "drop"];

/// How far the rewriting of a relation has come.
#[derive(Default)]
pub(super) struct Progress {
    /// The names in the outermost statement being rewritten.
    words: Vec<Ident>,
    /// The calls so far, and whether each is sure to have answered.
    pub calls: HashSet<(String, bool)>,
    /// Whether a `where` after the steps may still rule the case out.
    pub has_late_condition: bool,
    /// Whether the block has no last claim, so that assertions must say that they ran.
    pub counts_assertions: bool,
    /// Whether the statement may change a variable between two of its parts.
    pub is_changing: bool,
    /// The names that the `let`s still to come bind.
    pub later_locals: Vec<Ident>,
    dropped_calls: u32,
}

impl Progress {
    pub(super) fn mentions(&self, name: &Ident) -> usize {
        self.words.iter().filter(|word| *word == name).count()
    }
}

fn changes_in_sight(part: &Expr) -> bool {
    match part {
        Expr::Reference(reference) => reference.mutability.is_some(),
        Expr::Binary(pair) => is_assignment(&pair.op),
        other => matches!(other, Expr::Assign(_)),
    }
}

/// Whether overflow in later statements may be found before this one runs, with no verdict lost.
fn is_transparent(step: &Stmt) -> bool {
    let is_plain = match step {
        Stmt::Local(_) | Stmt::Item(_) => true,
        Stmt::Macro(call) => macro_name(&call.mac).ends_with("assume"),
        Stmt::Expr(call, _) => is_silent(call),
    };
    is_plain
        && !any_in_step(step, |part| {
            changes_in_sight(part)
                || matches!(part, Expr::Return(_))
                || matches!(part, Expr::Macro(call) if is_assertion(&call.mac))
        })
}

fn is_silent(call: &Expr) -> bool {
    matches!(call, Expr::Call(call) if text(&call.func).rsplit("::").next().is_some_and(|name| SILENT.contains(&name)))
}

impl Lower {
    /// The code of a case after its inputs are filled.
    pub fn statement(&mut self, statement: &Statement) -> TokenStream {
        let locals = Vec::from_iter(statement.steps.iter().flat_map(|step| {
            if let Stmt::Local(local) = step {
                bound_names(&local.pat)
            } else {
                Vec::new()
            }
        }));
        // A condition on inputs alone comes first, so that no step sees a case that it rules out.
        let is_early = words(&statement.condition)
            .iter()
            .all(|word| !locals.contains(word));
        self.progress.later_locals = locals;
        self.progress.has_late_condition = !is_early;
        self.progress.counts_assertions = statement.claim.is_none();
        let early = statement
            .condition
            .as_ref()
            .filter(|_| is_early)
            .map(|condition| self.condition(condition));
        let can_contain = !statement.steps.iter().any(|step| {
            matches!(
                step,
                Stmt::Item(_) | Stmt::Local(syn::Local { init: None, .. })
            )
        });
        // Each piece is some statements, after the checks of their arithmetic.
        let mut pieces = vec![(TokenStream::new(), false)];
        let mut pending = TokenStream::new();
        for step in &statement.steps {
            self.progress.words = words(step);
            self.progress.is_changing = any_in_step(step, changes_in_sight);
            let may_hold_a_lock = can_contain && self.may_hold_a_lock(step);
            pending.extend(self.step(step));
            if let Stmt::Local(local) = step {
                self.progress
                    .later_locals
                    .drain(..bound_names(&local.pat).len());
            }
            if !is_transparent(step) || may_hold_a_lock {
                self.flush(&mut pending, &mut pieces, may_hold_a_lock);
            }
        }
        self.progress.is_changing = false;
        self.progress.has_late_condition = false;
        pending.extend(
            statement
                .condition
                .as_ref()
                .filter(|_| !is_early)
                .map(|condition| self.condition(condition)),
        );
        self.progress.words = words(&statement.claim);
        pending.extend(self.last_claim(statement));
        self.flush(&mut pending, &mut pieces, false);
        // What follows a lock runs inside a catch, so that its guard is not dropped by an unwind.
        let code = pieces
            .into_iter()
            .rev()
            .fold(TokenStream::new(), |rest, (piece, is_held)| {
                if is_held {
                    code!(statement.span => #piece case.contain(|| { #rest });)
                } else {
                    quote!(#piece #rest)
                }
            });
        quote!(#early #code)
    }

    fn flush(
        &mut self,
        pending: &mut TokenStream,
        pieces: &mut Vec<(TokenStream, bool)>,
        holds_a_lock: bool,
    ) {
        let checks = std::mem::take(&mut self.inference.overflow_checks);
        let statements = std::mem::take(pending);
        pieces.push((quote!(#(#checks)* #statements), holds_a_lock));
    }

    /// A guard comes from `lock` or `write`, or from a function that no input goes into.
    fn may_hold_a_lock(&self, step: &Stmt) -> bool {
        let Stmt::Local(syn::Local {
            init: Some(init), ..
        }) = step
        else {
            return false;
        };
        let words = words(&init.expr);
        let is_from_nothing = matches!(core_of(bare(&init.expr)), Expr::Call(call) if call.args.is_empty() && name_of(&call.func).is_some());
        is_from_nothing
            || words
                .iter()
                .any(|word| word.to_string().contains("lock") || word == "write")
    }

    fn last_claim(&mut self, statement: &Statement) -> TokenStream {
        if self.context.claims_change {
            return TokenStream::new();
        }
        let Some(claim) = &statement.claim else {
            return code!(statement.span => __mt::conclude_block(case););
        };
        let (preamble, verdict) = self.declaring(|lower| lower.verdict(claim));
        code!(first_span(claim) => #preamble __mt::conclude(case, #verdict);)
    }

    fn condition(&mut self, condition: &Expr) -> TokenStream {
        let at = first_span(condition);
        self.progress.words = [words(condition), words(condition)].concat();
        let discard = self.discard(&format!("`where {}`", text(condition)), at);
        let (preamble, holds) =
            self.branch(|lower| lower.declaring(|lower| lower.condition_value(condition)));
        code!(at => #preamble let holds: bool = #holds; if !holds #discard)
    }

    /// Rewrites a block of the user's, whose value goes to `tail`.
    pub(super) fn block(&mut self, block: &mut Block, tail: Use) {
        let steps = self.at(
            Position {
                in_block: true,
                ..self.position
            },
            |lower| {
                lower.branch(|lower| {
                    let mut code = TokenStream::new();
                    for (position, step) in block.stmts.iter().enumerate() {
                        code.extend(match step {
                            Stmt::Expr(last, None) if position + 1 == block.stmts.len() => {
                                let (preamble, last) =
                                    lower.declaring(|lower| lower.expression(last, tail));
                                quote!(#preamble #last)
                            }
                            step => lower.step(step),
                        });
                    }
                    code
                })
            },
        );
        block.stmts = vec![Stmt::Expr(Expr::Verbatim(steps), None)];
    }

    pub(super) fn step(&mut self, step: &Stmt) -> TokenStream {
        let mut step = step.clone();
        let attributes = match &mut step {
            Stmt::Local(local) => std::mem::take(&mut local.attrs),
            Stmt::Macro(call) => std::mem::take(&mut call.attrs),
            Stmt::Expr(expression, _) => take_attributes(expression),
            Stmt::Item(_) => return step.into_token_stream(),
        };
        let (preamble, statements) = self.declaring(|lower| {
            lower.at(
                Position {
                    changes: true,
                    ..lower.position
                },
                |lower| lower.under(&attributes, |lower| lower.statements_of(step)),
            )
        });
        let cfg = Vec::from_iter(attributes.iter().filter(|attribute| is_cfg(attribute)));
        let (first, rest) = statements.split_at(1);
        let rest = rest.iter().map(|statement| quote!(#(#cfg)* #statement));
        quote!(#preamble #(#attributes)* #(#first)* #(#rest)*)
    }

    fn statements_of(&mut self, step: Stmt) -> Vec<TokenStream> {
        match step {
            Stmt::Local(local) => self.local_statements(local),
            Stmt::Macro(call)
                if macro_name(&call.mac) == "matches" && call.semi_token.is_some() =>
            {
                vec![self.claim_statement(&Expr::Macro(syn::ExprMacro {
                    attrs: Vec::new(),
                    mac: call.mac,
                }))]
            }
            Stmt::Macro(call) => {
                let code = self.macro_call(&call.mac);
                let semicolon = call.semi_token;
                vec![quote!(#code #semicolon)]
            }
            Stmt::Expr(claim, Some(_)) if is_claim(&claim) => vec![self.claim_statement(&claim)],
            Stmt::Expr(expression, Some(_))
                if !is_silent(&expression)
                    && tails(&expression)
                        .into_iter()
                        .flatten()
                        .any(|tail| is_call(tail) || name_of(tail).is_some()) =>
            {
                self.call_statements(&expression)
            }
            Stmt::Expr(expression, semicolon) => {
                let code = self.expression(&expression, Use::Dropped);
                vec![code!(first_span(&expression) => #code #semicolon)]
            }
            Stmt::Item(item) => vec![item.into_token_stream()],
        }
    }

    fn local_statements(&mut self, mut local: syn::Local) -> Vec<TokenStream> {
        let Some(init) = &mut local.init else {
            self.bind(&mut local.pat, Access::AsWritten);
            return vec![local.into_token_stream()];
        };
        let written = (*init.expr).clone();
        let is_unused = bound_names(&local.pat)
            .iter()
            .all(|name| name.to_string().starts_with('_'))
            && init.diverge.is_none();
        let (value, exact) = match self.difference_local(&local.pat, &written) {
            Some((value, exact)) => (value, Some(exact)),
            None => (
                self.expression(&written, if is_unused { Use::Dropped } else { Use::Value }),
                None,
            ),
        };
        *init.expr = Expr::Verbatim(if init.diverge.is_some() {
            code!(first_span(&written) => (#value))
        } else {
            value
        });
        if let Some((_, Expr::Block(otherwise))) = init
            .diverge
            .as_mut()
            .map(|(keyword, otherwise)| (keyword, &mut **otherwise))
        {
            self.block(&mut otherwise.block, Use::Dropped);
        }
        let is_output = self.is_output(&written);
        let is_loan =
            matches!(bare(&written), Expr::Reference(reference) if reference.mutability.is_some());
        let may_be_a_loan = words(&written).iter().map(Ident::to_string).any(|word| {
            word.ends_with("mut") || word.starts_with("or_") || word == "lock" || word == "write"
        });
        let is_named = matches!(&local.pat, Pat::Ident(_) | Pat::Type(_));
        let first = self.bind(
            &mut local.pat,
            if is_loan && is_named {
                Access::AsWritten
            } else {
                Access::Shared
            },
        );
        for bound in &mut self.scope.locals[first..] {
            bound.may_be_a_loan |= may_be_a_loan;
            bound.is_output = is_output;
            bound.exact.clone_from(&exact);
        }
        [vec![local.into_token_stream()], self.make_changeable(first)].concat()
    }

    /// A call whose result is dropped, unless its type shows it to be a claim.
    fn call_statements(&mut self, expression: &Expr) -> Vec<TokenStream> {
        let at = first_span(expression);
        let name = text(expression);
        let number = self.progress.dropped_calls;
        self.progress.dropped_calls += 1;
        let is_step_of_a_state = self.context.claims_change;
        let is_watched = !is_step_of_a_state && self.shows_its_changes(expression);
        let changed = self.variables_in_reach(expression);
        let call = self.expression(expression, Use::Dropped);
        let line = (self.has_case() && is_call(expression)).then(|| {
            if is_step_of_a_state {
                return code!(at => __mt::step_result(case, &(&&__mt::Hole::of(&value)).show().of(&value)););
            }
            code!(at => if case.journal.wants_values() { __mt::step(case, #name, &(&&__mt::Hole::of(&value)).show().of(&value)); })
        });
        let check = self.unless_it_holds(&code!(at => verdict));
        // A step's result is shown, so it is used even if it is a `Result`.
        let rest = if is_step_of_a_state {
            code!(at => __mt::forget(rest))
        } else {
            code!(at => rest)
        };
        let statement = code!(at => match (__mt::Statement::new(#number, #name, #is_watched), #call) { (statement, value) => {
            #line
            let (claim, rest) = (&&&&__mt::Hole::of(&value)).dropped().split(value, statement);
            if let __mt::Some(verdict) = claim { #check }
            #rest
        } };);
        let lines = changed.iter().map(|variable| {
            let name = variable.to_string();
            let place = self.variable(variable);
            code!(at => if case.journal.wants_values() { __mt::changed(case, #name, &(&&__mt::Hole::of(&#place)).show().of(&#place)); })
        });
        [statement].into_iter().chain(lines).collect()
    }

    /// The variables that a call is given whole, and that are used again after it.
    fn variables_in_reach(&self, call: &Expr) -> Vec<Ident> {
        let mut operands = match core_of(bare(call)) {
            _ if !self.has_case() || self.position.depth > 0 => return Vec::new(),
            Expr::Call(call) => Vec::from_iter(&call.args),
            Expr::MethodCall(call) => [&*call.receiver].into_iter().chain(&call.args).collect(),
            _ => return Vec::new(),
        };
        operands.retain(|operand| !matches!(bare(operand), Expr::Reference(reference) if reference.mutability.is_none()));
        let names = operands
            .into_iter()
            .filter_map(|operand| match bare(operand) {
                Expr::Reference(reference) => name_of(&reference.expr),
                other => name_of(other),
            });
        names
            .filter(|name| self.is_changeable(name) && !self.is_last_use(name))
            .cloned()
            .collect()
    }

    /// Whether every change that a call could make to a variable goes through its `Variable`.
    fn shows_its_changes(&self, call: &Expr) -> bool {
        let mut shows = is_call(call);
        each_in(call, |part| match part {
            Expr::Reference(reference) => shows &= reference.mutability.is_none(),
            Expr::Closure(_) => {}
            Expr::Path(_) => {
                shows &= name_of(part)
                    .and_then(|name| self.local(name))
                    .is_none_or(|local| !local.may_be_a_loan)
            }
            Expr::MethodCall(method) => {
                let is_watchable = self.watches_receiver(method)
                    || (owner_of(&method.receiver).is_none() && is_call(&method.receiver));
                shows &= is_watchable || super::method::only_reads(&method.method);
            }
            _ => {}
        });
        shows
    }
}
