//! Passes each argument as the macro passed it.

use syn::{Expr, FnArg, ReturnType, Signature, Type, parse_quote};

use super::moves::{is_place, moved};
use super::statement::Rewriter;
use super::transcript::key;
use super::types::is_copy;

impl Rewriter<'_, '_> {
    pub fn signature(&self, call: &Expr) -> Option<&Signature> {
        let Expr::Call(call) = call else { return None };
        let path = key(self.writer.given(&key(&call.func)).unwrap_or(&call.func));
        self.writer
            .speller
            .sources
            .function(path.rsplit("::").next()?)
    }

    /// The way of an argument of a call that told none, as it was not reached or is in a closure:
    /// by the function's signature, or else like that of another call of the function.
    fn declared_way(&self, call: &Expr, position: usize, argument: &Expr) -> Option<&str> {
        let is_value = self.values.contains(&key(argument))
            || matches!(argument, Expr::Call(_) | Expr::Block(_) | Expr::Match(_));
        let (Expr::Call(written), true) = (call, is_value) else {
            return None;
        };
        let Some(signature) = self.signature(call) else {
            let start = format!("{}(", key(&written.func));
            let mut told = self.calls.arguments.iter();
            let twin =
                told.find(|((other, at), _)| other.starts_with(&start) && *at == position as u64);
            return twin.map(|(_, told)| &told.way[..]);
        };
        match signature.inputs.get(position)? {
            FnArg::Typed(parameter) => match &*parameter.ty {
                Type::Reference(to) if to.mutability.is_some() => Some("Changing"),
                Type::Reference(_) => Some("Borrowed"),
                _ => Some("Moved"),
            },
            FnArg::Receiver(_) => None,
        }
    }

    pub fn returns_nothing(&self, call: &Expr) -> bool {
        let signature = self.signature(call);
        signature.is_some_and(|signature| matches!(signature.output, ReturnType::Default))
    }

    /// `written` is the call before anything in it was rewritten.
    pub fn pass(&mut self, written: &Expr, call: &mut Expr, yields: bool) {
        let arguments = match call {
            Expr::Call(call) => &mut call.args,
            Expr::MethodCall(call) => &mut call.args,
            _ => return,
        };
        let is_given =
            matches!(written, Expr::Call(call) if self.writer.given(&key(&call.func)).is_some());
        let mut changed = None;
        for (position, argument) in arguments.iter_mut().enumerate() {
            // A pack passes by its own signature, which need not be that of the user's function.
            if let (true, Expr::Reference(inner)) = (is_given, &*argument) {
                *argument = (*inner.expr).clone();
            }
            let told = self
                .calls
                .arguments
                .get(&(key(written), position as u64))
                .filter(|_| !is_given);
            let way = told
                .map(|told| &told.way[..])
                .or(self.declared_way(written, position, argument));
            let is_copy = told.map_or(!self.owned.contains(&key(argument)), |told| {
                is_copy(&told.held)
            });
            let own = |value: &Expr| {
                if is_place(value) && !is_copy {
                    moved(value)
                } else {
                    value.clone()
                }
            };
            let value = own(argument);
            let copy = |value: &Expr| -> Expr {
                match is_place(value) {
                    true if key(value).ends_with(']') => parse_quote!(#value.to_owned()),
                    true => moved(value),
                    false => value.clone(),
                }
            };
            *argument = match (way.unwrap_or("Moved"), &*argument) {
                (_, Expr::Reference(inner)) if yields && inner.mutability.is_some() => {
                    changed = Some(copy(&inner.expr));
                    parse_quote!(&mut changed)
                }
                ("Changing", _) if yields => {
                    changed = Some(copy(argument));
                    parse_quote!(&mut changed)
                }
                ("Changing", _) if self.in_claim && !self.is_step => {
                    let copy = copy(argument);
                    parse_quote!(&mut #copy)
                }
                ("Changing", Expr::Binary(_) | Expr::Cast(_)) => parse_quote!(&mut (#argument)),
                ("Changing", _) => parse_quote!(&mut #argument),
                ("Borrowed", Expr::Binary(_) | Expr::Cast(_)) => parse_quote!(&(#argument)),
                ("Borrowed", _) => parse_quote!(&#argument),
                ("Owned", _) => parse_quote!((#argument).to_owned()),
                ("Converted", _) => parse_quote!(#value.into()),
                ("ConvertedAndBorrowed", _) => parse_quote!(&#value.into()),
                ("ClonedAndConverted", _) => parse_quote!(&(#argument).clone().into()),
                ("InSlice", _) => {
                    parse_quote!(&Vec::from_iter(#argument.iter().map(std::borrow::Borrow::borrow)))
                }
                ("InVec", _) => {
                    parse_quote!(Vec::from_iter(#argument.iter().map(std::borrow::Borrow::borrow)))
                }
                ("InOption", _) => {
                    parse_quote!(#argument.as_ref().map(std::borrow::Borrow::borrow))
                }
                _ => value,
            };
        }
        if let Some(changed) = changed {
            *call = parse_quote!({ let mut changed = #changed; #call; changed });
        }
    }
}
