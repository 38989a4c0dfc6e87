//! Rewrites a user's expressions so that inputs are copied, lent or changed as needed, calls are
//! observed, and the statement's own overflow discards.
//!
//! A user's expression is only ever put in the scrutinee of a `match` or in an argument, never
//! in a block of ours, so that its temporaries live as long as they would in plain Rust.

mod adapter;
mod argument;
mod arithmetic;
mod block;
mod call;
mod claim;
mod difference;
mod fallible;
mod hints;
mod macros;
mod method;
mod place;
mod receiver;
mod scope;
mod service;
mod walk;

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote};
use syn::{Attribute, Expr};

use crate::options::Replacement;
use crate::roles::Roles;
pub use call::has_open_type;
pub use hints::Inference;
use scope::Scope;
pub use scope::Survey;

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

/// A name of ours for something that belongs to the user's `name`.
pub fn derived(prefix: &str, name: &Ident) -> Ident {
    private(
        &format!("{prefix}_{}", syn::ext::IdentExt::unraw(name)),
        name.span(),
    )
}

/// What holds an input: a `&T`, or a `Variable<T>` if the block may change it.
pub fn input_variable(name: &Ident) -> Ident {
    derived("input", name)
}

/// The hole that stands for an input's type.
pub fn input_hole(name: &Ident) -> Ident {
    derived("type_of", name)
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
    /// Whether calls are counted and timed, and a preview stops at them.
    pub counts_calls: bool,
    pub retries: bool,
    /// Whether noise is to be measured with the claim's own comparator.
    pub compares_noise: bool,
    /// The parameter of a pack that this code is the argument for.
    pub parameter: Option<String>,
    /// Whether this is a statement, whose calls become lines of the report and which can end the
    /// case by returning. Otherwise it is a strategy or a pack's argument.
    pub notes: bool,
    /// Whether `~=` may meet types that only a `use` knows.
    pub in_pack: bool,
    /// Whether claims change variables too, as the steps of a state do.
    pub claims_change: bool,
    /// Functions that are known to return a value, and so never yield an argument.
    pub returning: Vec<Ident>,
    /// What a first pass found. `None` in that pass, whose code may be left unfinished.
    pub survey: Option<Survey>,
}

/// Where in the statement the code stands.
#[derive(Clone, Copy, Default)]
struct Position {
    /// How many closures and loops the code is in.
    depth: usize,
    in_closure: bool,
    in_strategy: bool,
    /// Whether it is in a block of the user's, past whose end no copy of ours lasts.
    in_block: bool,
    /// Whether it is in a closure of ours, from which `return` would not leave the case.
    is_enclosed: bool,
    /// Whether it may be skipped, so that its arithmetic cannot be checked ahead.
    conditional: bool,
    under_cfg: bool,
    /// Whether it may run again, or in the place of other code, so that it may move nothing.
    repeats: bool,
    /// Whether it is a step, which changes variables, and not a claim, which gets copies.
    changes: bool,
}

/// What becomes of an expression's value.
#[derive(Clone, Copy, PartialEq)]
pub enum Use {
    Value,
    Dropped,
    /// It is only the receiver of the next method.
    Receiver,
    /// It is one side of a comparison.
    Side,
    /// It is a whole claim, and so may be a comparator's.
    Claim,
}

pub struct Lower {
    context: Context,
    position: Position,
    scope: Scope,
    pub found: Survey,
    pub inference: Inference,
    /// Declarations that must come before the statement being rewritten.
    preamble: Vec<TokenStream>,
    progress: block::Progress,
    names: usize,
}

impl Lower {
    pub fn new(context: Context, tokens: &impl ToTokens) -> Self {
        Self {
            context,
            position: Position::default(),
            scope: Scope::new(tokens),
            found: Survey::default(),
            inference: Inference::default(),
            preamble: Vec::new(),
            progress: block::Progress::default(),
            names: 0,
        }
    }

    /// Runs `lower` once to learn how the names are used, and then in earnest.
    pub fn twice<T>(
        context: Context,
        tokens: &impl ToTokens,
        lower: impl Fn(&mut Self) -> T,
    ) -> (Self, T) {
        let mut first = Self::new(context.clone(), tokens);
        lower(&mut first);
        let mut second = Self::new(
            Context {
                survey: Some(first.found),
                ..context
            },
            tokens,
        );
        let code = lower(&mut second);
        (second, code)
    }

    fn fresh(&mut self, stem: &str, at: Span) -> Ident {
        self.names += 1;
        private(&format!("{stem}{}", self.names), at)
    }

    /// Runs `lower`, and gives the declarations that its result needs before it.
    pub fn declaring<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> (TokenStream, T) {
        let outer = std::mem::take(&mut self.preamble);
        let result = lower(self);
        (
            std::mem::replace(&mut self.preamble, outer)
                .into_iter()
                .collect(),
            result,
        )
    }

    pub fn value(&mut self, expression: &Expr) -> TokenStream {
        self.expression(expression, Use::Value)
    }

    /// The body of a closure that builds a strategy and hands it to `consume`.
    pub fn strategy(
        context: Context,
        strategy: &Expr,
        consume: impl FnOnce(TokenStream) -> TokenStream,
    ) -> (Survey, TokenStream) {
        let (lower, (preamble, code)) = Self::twice(context, strategy, |lower| {
            lower.position.in_strategy = true;
            lower.nested(true, |lower| lower.declaring(|lower| lower.value(strategy)))
        });
        let code = consume(code);
        (lower.found, quote!(#preamble #code))
    }

    fn at<T>(&mut self, position: Position, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.position, position);
        let result = lower(self);
        self.position = outer;
        result
    }

    /// Code in a loop or a closure.
    fn nested<T>(&mut self, is_closure: bool, lower: impl FnOnce(&mut Self) -> T) -> T {
        let Position {
            depth, in_closure, ..
        } = self.position;
        self.at(
            Position {
                depth: depth + 1,
                in_closure: in_closure || is_closure,
                ..self.position
            },
            |inner| inner.branch(lower),
        )
    }

    /// Code that may not run, and whose names end with it.
    fn branch<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let locals = self.scope.locals.len();
        let result = self.at(
            Position {
                conditional: true,
                ..self.position
            },
            lower,
        );
        self.scope.locals.truncate(locals);
        result
    }

    /// Code that its attributes may leave out, and its declarations with it.
    fn under<T>(&mut self, attributes: &[Attribute], lower: impl FnOnce(&mut Self) -> T) -> T {
        let cfg = Vec::from_iter(
            attributes
                .iter()
                .filter(|attribute| crate::forms::is_cfg(attribute)),
        );
        if cfg.is_empty() {
            return lower(self);
        }
        let earlier = self.preamble.len();
        let result = self.at(
            Position {
                conditional: true,
                under_cfg: true,
                ..self.position
            },
            lower,
        );
        self.preamble[earlier..]
            .iter_mut()
            .for_each(|declaration| *declaration = quote!(#(#cfg)* #declaration));
        result
    }

    /// Whether the code can name `case`. A user's closure may have to outlive it.
    fn has_case(&self) -> bool {
        self.context.notes && !self.position.in_closure
    }

    /// Leaves a case that has ended. A `return` poisons no lock, unlike an unwind.
    fn exit(&self, at: Span) -> TokenStream {
        if self.has_case() && !self.position.is_enclosed {
            code!(at => return)
        } else {
            code!(at => __mt::unwind())
        }
    }

    /// A block that discards the case.
    fn discard(&self, reason: &str, at: Span) -> TokenStream {
        let exit = self.exit(at);
        if self.has_case() {
            code!(at => { __mt::discarded(case, #reason); #exit })
        } else {
            code!(at => { __mt::discard(#reason) })
        }
    }
}
