//! Rewrites a user's expressions so that inputs are copied or lent as needed, calls are
//! observed, and the statement's own overflow discards.
//!
//! A user's expression is only ever put in the scrutinee of a `match` or in an argument, never
//! in a block of ours, so that its temporaries live as long as they would in plain Rust.

mod argument;
mod arithmetic;
mod call;
mod claim;
mod hints;
mod macros;
mod method;
mod scope;
mod walk;

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote_spanned};
use syn::visit_mut::VisitMut;
use syn::{Expr, Stmt};

use crate::options::Replacement;
use crate::roles::{Roles, bare, is_comparison, name_of};
use crate::text::{first_span, text};
pub use call::has_open_type;
pub use hints::Inference;
use scope::{Access, Local};

/// Like `quote!`, for code that is ours but whose errors belong at a user's token.
macro_rules! code {
    ($at:expr => $($tokens:tt)*) => {{
        let span = proc_macro2::Span::mixed_site().located_at($at);
        quote::quote_spanned!(span => $($tokens)*)
    }};
}

pub(crate) use code;

/// A name of ours, which no name of the user's can clash with.
pub fn private(name: &str, at: Span) -> Ident {
    Ident::new(name, Span::mixed_site().located_at(at))
}

/// The `&T` that holds an input.
pub fn input_variable(name: &Ident) -> Ident {
    private(&format!("input_{}", syn::ext::IdentExt::unraw(name)), name.span())
}

/// The hole that stands for an input's type.
pub fn input_hole(name: &Ident) -> Ident {
    private(&format!("type_of_{}", syn::ext::IdentExt::unraw(name)), name.span())
}

#[derive(Clone, Default)]
pub struct Context {
    /// The names that are inputs where nothing shadows them.
    pub inputs: Vec<Ident>,
    /// Whether every other free lower-case name is one too.
    pub open: bool,
    /// The names whose types are still to be learnt.
    pub untyped: Vec<Ident>,
    pub roles: Roles,
    pub replacement: Option<Replacement>,
    pub counts_calls: bool,
    /// Whether calls become lines of the report.
    pub notes: bool,
    /// Whether `~=` may meet types that only a `use` knows.
    pub in_pack: bool,
    /// Functions that are known to return a value, and so never yield an argument.
    pub returning: Vec<Ident>,
    /// Whether only the inputs are wanted, so that the code may be left unfinished.
    pub surveys: bool,
}

pub struct Lower {
    context: Context,
    /// The inputs met so far, in order.
    pub used: Vec<Ident>,
    pub inference: Inference,
    locals: Vec<Local>,
    /// How often each name is still to come, which tells a local's last use.
    remaining: std::collections::HashMap<String, usize>,
    /// Declarations that must come before the statement being rewritten.
    preamble: Vec<TokenStream>,
    /// How many closures and loops the code is in.
    depth: usize,
    in_closure: bool,
    in_strategy: bool,
    /// Whether the code may be skipped, so that its arithmetic cannot be checked ahead.
    conditional: bool,
    names: usize,
}

impl Lower {
    pub fn new(context: Context, tokens: &impl ToTokens) -> Self {
        let mut remaining = std::collections::HashMap::new();
        crate::text::words(tokens).iter().for_each(|word| *remaining.entry(word.to_string()).or_default() += 1);
        let (used, inference, locals, preamble) = Default::default();
        Self {
            context,
            used,
            inference,
            locals,
            remaining,
            preamble,
            depth: 0,
            in_closure: false,
            in_strategy: false,
            conditional: false,
            names: 0,
        }
    }

    fn fresh(&mut self, stem: &str, at: Span) -> Ident {
        self.names += 1;
        private(&format!("{stem}{}", self.names), at)
    }

    /// Runs `lower`, and gives the declarations that its result needs before it.
    pub fn declaring<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> (TokenStream, T) {
        let outer = std::mem::take(&mut self.preamble);
        let result = lower(self);
        (std::mem::replace(&mut self.preamble, outer).into_iter().collect(), result)
    }

    pub fn value(&mut self, expression: &Expr) -> TokenStream {
        let mut expression = expression.clone();
        self.visit_expr_mut(&mut expression);
        expression.into_token_stream()
    }

    /// The body of a closure that builds a strategy and hands it to `consume`.
    pub fn strategy(&mut self, strategy: &Expr, consume: impl FnOnce(TokenStream) -> TokenStream) -> TokenStream {
        self.in_strategy = true;
        let (preamble, strategy) = self.nested(true, |lower| lower.declaring(|lower| lower.value(strategy)));
        let strategy = consume(strategy);
        quote::quote!(#preamble #strategy)
    }

    /// An expression that is only looked at, so that an input in it needs no copy.
    fn place(&mut self, expression: &Expr) -> TokenStream {
        let at = first_span(expression);
        match bare(expression) {
            Expr::Field(field) => {
                let (base, member) = (self.place(&field.base), &field.member);
                code!(at => #base.#member)
            }
            Expr::Index(index) => {
                let (base, position) = (self.place(&index.expr), self.value(&index.index));
                quote_spanned!(index.bracket_token.span.join() => #base[#position])
            }
            other => match name_of(other).filter(|name| self.is_input(name)) {
                Some(name) => {
                    let variable = self.use_input(name);
                    code!(at => (*#variable))
                }
                None => {
                    let value = self.value(expression);
                    if matches!(expression, Expr::Path(_)) { value } else { code!(at => (#value)) }
                }
            },
        }
    }

    /// Whether it is an input, or a part of one that can be copied.
    fn is_input_place(&self, expression: &Expr) -> bool {
        match bare(expression) {
            Expr::Field(field) => self.is_input_place(&field.base),
            Expr::Index(index) => self.is_input_place(&index.expr) && !matches!(bare(&index.index), Expr::Range(_)),
            other => name_of(other).is_some_and(|name| self.is_input(name)),
        }
    }

    fn nested<T>(&mut self, closure: bool, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = (self.depth, self.in_closure);
        (self.depth, self.in_closure) = (self.depth + 1, self.in_closure || closure);
        let result = self.branch(lower);
        (self.depth, self.in_closure) = outer;
        result
    }

    /// Code that may not run, and whose names end with it.
    fn branch<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let (locals, conditional) = (self.locals.len(), std::mem::replace(&mut self.conditional, true));
        let result = lower(self);
        self.locals.truncate(locals);
        self.conditional = conditional;
        result
    }

    pub fn step(&mut self, step: &Stmt) -> TokenStream {
        let (preamble, step) = self.declaring(|lower| match step.clone() {
            Stmt::Local(mut local) => {
                local.init.iter_mut().for_each(|init| lower.visit_local_init_mut(init));
                lower.bind(&mut local.pat, Access::Shared);
                local.into_token_stream()
            }
            Stmt::Expr(expression, Some(semicolon)) => {
                let (is_method, at) = (matches!(expression, Expr::MethodCall(_)), first_span(&expression));
                let expression = if is_method || matches!(expression, Expr::Call(_)) {
                    lower.call(&expression, call::Use::Statement)
                } else {
                    lower.value(&expression)
                };
                code!(at => #expression #semicolon)
            }
            Stmt::Expr(expression, None) => lower.value(&expression),
            Stmt::Macro(call) => {
                let (expression, semicolon) = (lower.macro_call(&call.mac), call.semi_token);
                quote::quote!(#expression #semicolon)
            }
            item @ Stmt::Item(_) => item.into_token_stream(),
        });
        quote::quote!(#preamble #step)
    }

    fn rewritten(&mut self, expression: &Expr) -> Option<TokenStream> {
        let at = first_span(expression);
        Some(match expression {
            Expr::Path(_) | Expr::Field(_) | Expr::Index(_) if self.is_input_place(expression) => {
                let place = self.place(expression);
                code!(at => __mt::Clone::clone(&#place))
            }
            Expr::Path(path) => {
                path.path.get_ident().into_iter().for_each(|name| self.pass_name(name));
                self.replaced(expression)?.into_token_stream()
            }
            Expr::Field(_) | Expr::Index(_) => self.place(expression),
            Expr::Reference(reference) if reference.mutability.is_none() => {
                let (and, place) = (reference.and_token, self.place(&reference.expr));
                quote::quote!(#and #place)
            }
            Expr::Binary(pair) if is_comparison(&pair.op) => {
                let (left, operator, right) = (self.place(&pair.left), pair.op, self.place(&pair.right));
                self.hint_siblings(&pair.left, &pair.right);
                code!(at => (#left #operator #right))
            }
            Expr::Binary(_) | Expr::Unary(_) => self.arithmetic(expression)?,
            Expr::Call(_) | Expr::MethodCall(_) => self.call(expression, call::Use::Value),
            Expr::Try(_) | Expr::Await(_) if !self.in_closure => self.call(expression, call::Use::Value),
            Expr::Macro(call) => self.macro_call(&call.mac),
            _ => return None,
        })
    }

    /// What `catches` puts in the place of this path.
    fn replaced(&self, path: &Expr) -> Option<Expr> {
        let replacement = self.context.replacement.as_ref()?;
        let is_local = name_of(path).is_some_and(|name| self.local(name).is_some());
        (!is_local && crate::roles::is_target(&text(path), replacement)).then(|| replacement.with.clone())
    }

    /// The left side of an assignment. An input there is an error, and not a change to a copy.
    fn target(&mut self, target: &Expr) -> TokenStream {
        match target {
            Expr::Path(_) | Expr::Field(_) | Expr::Index(_) if self.is_input_place(target) => {
                let message = "an input cannot be changed; copy it first, as in `let mut y = x;`";
                let error = syn::Error::new_spanned(target, message).into_compile_error();
                quote::quote!((*#error))
            }
            Expr::Path(_) | Expr::Field(_) | Expr::Index(_) => self.place(target),
            _ => self.value(target),
        }
    }
}
