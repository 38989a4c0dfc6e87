//! The code of `states!`: a closure for the start, and one for each step.
//!
//! A step takes the state by value and gives it back, so that its parts can be inputs like any other.

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::visit_mut::{self, VisitMut};
use syn::{Attribute, Error, Expr, Pat, Result, Stmt};

use super::strategy::{self, Strategy, typed_strategy};
use super::{body, inputs, types};
use crate::forms::bound_names;
use crate::model::Relation;
use crate::resolve::Scope;
use crate::syntax::{Binder, Item, Kind, Statement};
use crate::text::{first_span, text};
use crate::tokens::{code, for_the_compiler, input_hole};
use crate::tree::{Origin, Setting};
use crate::{emit, parse, passes};

/// Stands in a step's text where a value will be shown.
const PLACE: &str = "__mt_place_";

/// The text of `tokens` as a list of `Piece`s. `written` is the code at each place.
fn pieces(tokens: &TokenStream, written: &[String]) -> TokenStream {
    let whole = text(tokens);
    let mut parts = whole.split(PLACE);
    let first = parts.next().unwrap_or_default();
    let rest = parts.map(|part| {
        let (position, after) = part.split_once('_').unwrap_or_default();
        let position: usize = position.parse().unwrap_or_default();
        let code = &written[position];
        quote!(__mt::Piece::Value(#position, #code), __mt::Piece::Code(#after))
    });
    quote!(&[__mt::Piece::Code(#first), #(#rest),*])
}

fn place(position: usize, at: Span) -> Ident {
    Ident::new(&format!("{PLACE}{position}_"), at)
}

/// Puts a place where a binder's name stands for its value, and not for a field or a method.
fn with_places(tokens: TokenStream, inputs: &[Binder]) -> TokenStream {
    let mut dots = 0;
    let replace = |token: TokenTree| {
        let is_member = dots == 1;
        dots = if matches!(&token, TokenTree::Punct(dot) if dot.as_char() == '.') {
            dots + 1
        } else {
            0
        };
        match token {
            TokenTree::Ident(name) if !is_member => {
                let position = inputs.iter().position(|input| input.name == name);
                position
                    .map_or(name.clone(), |position| place(position, name.span()))
                    .into()
            }
            TokenTree::Group(group) => {
                let mut replaced =
                    proc_macro2::Group::new(group.delimiter(), with_places(group.stream(), inputs));
                replaced.set_span(group.span());
                replaced.into()
            }
            other => other,
        }
    };
    tokens.into_iter().map(replace).collect()
}

fn step_text(statement: &Statement, inputs: &[Binder]) -> TokenStream {
    let mut shown = TokenStream::new();
    for (position, input) in inputs.iter().enumerate() {
        let place = place(position, input.name.span());
        shown.extend(
            input
                .pattern
                .as_ref()
                .map(|pattern| quote!(let #pattern = #place;)),
        );
    }
    let before_condition = statement
        .tokens
        .clone()
        .into_iter()
        .take_while(|token| !matches!(token, TokenTree::Ident(word) if word == "where"));
    shown.extend(with_places(before_condition.collect(), inputs));
    pieces(&shown, &Vec::from_iter(inputs.iter().map(Binder::label)))
}

/// Replaces each `draw` of the start, in the order in which they run.
struct Draws<F>(F);

impl<F: FnMut(&Expr) -> TokenStream> VisitMut for Draws<F> {
    fn visit_expr_mut(&mut self, expression: &mut Expr) {
        match expression {
            Expr::Call(call) if text(&call.func).rsplit("::").next() == Some("draw") => {
                *expression = Expr::Verbatim(self.0(expression))
            }
            Expr::Closure(_) => {}
            _ => visit_mut::visit_expr_mut(self, expression),
        }
    }
}

/// The start's text and its code.
fn start(pattern: &Pat, start: &Expr) -> TokenStream {
    let at = first_span(start);
    let mut written = Vec::new();
    let mut shown = start.clone();
    Draws(|draw: &Expr| {
        written.push(text(draw));
        place(written.len() - 1, at).into_token_stream()
    })
    .visit_expr_mut(&mut shown);
    let pieces = pieces(&quote!(let #pattern = #shown;), &written);
    let mut built = start.clone();
    Draws(|draw: &Expr| code!(at => _turn.shows(#draw))).visit_expr_mut(&mut built);
    let ty = if let Pat::Type(typed) = pattern {
        Some(&typed.ty)
    } else {
        None
    }
    .into_iter();
    code!(at => #pieces, move |_turn| #(-> #ty)* { #built })
}

/// The pattern without `mut` or a type, which is also the expression that puts the state together.
fn plain(pattern: &Pat, part: &dyn Fn(&Ident) -> TokenStream) -> Result<TokenStream> {
    match pattern {
        Pat::Ident(binding) if binding.by_ref.is_none() && binding.subpat.is_none() => {
            Ok(part(&binding.ident))
        }
        Pat::Type(typed) => plain(&typed.pat, part),
        Pat::Tuple(tuple) => {
            let parts = tuple
                .elems
                .iter()
                .map(|inner| plain(inner, part))
                .collect::<Result<Vec<_>>>()?;
            Ok(quote!((#(#parts,)*)))
        }
        other => Err(Error::new_spanned(
            other,
            "a state is a name or a tuple of names, as in `let (mut cache, mut model) = …;`",
        )),
    }
}

/// A binder's value, or `None` if the step is to be passed over.
fn drawn(input: &Binder, earlier: &[Ident]) -> TokenStream {
    let (at, hole) = (input.name.span(), input_hole(&input.name));
    let Some(written) = &input.strategy else {
        return code!(at => turn.default_value((&&&&&#hole).generator().optional()));
    };
    let Strategy {
        preamble, built, ..
    } = strategy::of(written, &Scope::default().with(earlier, Origin::Outer));
    let built = typed_strategy(written, &hole, built);
    code!(at => turn.value(|| { #preamble #hole.is(__mt::draw(#built)) }))
}

struct Machine {
    pattern: Pat,
    names: Vec<Ident>,
}

impl Machine {
    fn step(&self, relation: &Relation) -> Result<TokenStream> {
        let (names, at) = (&self.names, relation.statement.span);
        let (tree, inputs) = body::resolved(
            relation,
            Scope::default().with(names, Origin::State),
            Setting::StateStep,
        );
        let plan = passes::run(tree, types::settings(&inputs));
        let whole = plain(&self.pattern, &|name| quote!(#name))?;
        let given_back = plain(&self.pattern, &|name| emit::value_of(&plan, name))?;
        let holes = Vec::from_iter(names.iter().map(input_hole));
        let mut draws = types::settle(&inputs, &plan, Span::call_site());
        let mut earlier = names.clone();
        for input in &inputs {
            let value = drawn(input, &earlier);
            draws.extend(
                code!(input.name.span() => let __mt::Some(value) = #value else { return #whole };),
            );
            draws.extend(inputs::bind(input, &code!(input.name.span() => value)));
            earlier.extend(input.names());
        }
        let variables =
            [Origin::State, Origin::Input].map(|origin| emit::declarations(&plan, origin));
        let code = |opening: TokenStream, at_last_result: Option<TokenStream>| {
            let body = emit::step(&plan, at_last_result);
            code!(at =>
                let case = turn.case;
                #(let #holes = __mt::Hole::of(&#names);)*
                #draws
                #(#variables)*
                turn.run(|| { #opening #body });
                #given_back
            )
        };
        // An item would be another one in each copy, and a lock may be the same.
        let has_item = (relation.statement.steps.iter()).any(|step| matches!(step, Stmt::Item(_)));
        let has_result = passes::steps::last_result(&plan.tree).is_some();
        let code = if has_result && !has_item && plan.locks.is_empty() {
            // Results may borrow, so only code that holds both can compare them by `==`.
            let equality = code!(at => (&&__mt::Hole::of(&value)).equality());
            let compare = code!(at => turn.compared(#equality.of(first, &value)););
            let on_second = code(quote!(), Some(compare));
            code(
                code!(at => let on_second = __mt::second_run(_second, |#whole, turn, first| { #on_second });),
                Some(
                    code!(at => if #equality.exists() { turn.beside(_second, &value, on_second); }),
                ),
            )
        } else {
            code(quote!(), None)
        };
        let written = text(&relation.statement.tokens);
        let pieces = step_text(&relation.statement, &inputs);
        Ok(code!(at => steps.add(#written, #pieces, move |#whole, turn, _second| { #code });))
    }

    fn items(
        &self,
        items: &[Item],
        binders: Option<&[Binder]>,
        cfg: &[Attribute],
    ) -> Result<TokenStream> {
        let mut code = TokenStream::new();
        for item in items {
            let (own, others): (Vec<_>, Vec<_>) = item
                .attributes
                .iter()
                .cloned()
                .partition(crate::forms::is_cfg);
            if let Some(other) = others.iter().find(|other| !other.path().is_ident("doc")) {
                return Err(Error::new_spanned(
                    other,
                    "a step takes only `cfg`; options go on the relation that uses the states",
                ));
            }
            let cfg = [cfg, &own].concat();
            code.extend(match &item.kind {
                Kind::Relation(statement) => {
                    let relation = Relation {
                        statement: Statement::clone(statement),
                        text: String::new(),
                        labels: String::new(),
                        binders: binders.map(<[Binder]>::to_vec),
                    };
                    let step = self.step(&relation)?;
                    quote!(#(#cfg)* #step)
                }
                Kind::Group {
                    binders: None,
                    items,
                } => self.items(items, binders, &cfg)?,
                Kind::Group {
                    binders: Some(inner),
                    items,
                } => {
                    let binders = [binders.unwrap_or_default(), inner].concat();
                    let mut names = self.names.clone();
                    for name in binders.iter().flat_map(Binder::names) {
                        if names.contains(&name) {
                            return Err(Error::new(
                                name.span(),
                                format!("`{name}` is already a name here; choose another"),
                            ));
                        }
                        names.push(name);
                    }
                    self.items(items, Some(&binders), &cfg)?
                }
                Kind::Use(used) => {
                    return Err(Error::new(
                        used.span,
                        "a pack is no step; use it in `metamorphic!`",
                    ));
                }
            });
        }
        Ok(code)
    }
}

fn states(tokens: TokenStream, errors: &mut Vec<Error>) -> Result<TokenStream> {
    let written = parse::machine(tokens, errors)?;
    let machine = Machine {
        names: bound_names(&written.pattern),
        pattern: written.pattern.clone(),
    };
    let start = start(&written.pattern, &written.start);
    let steps = for_the_compiler(machine.items(&written.items, None, &[])?);
    Ok(code!(Span::call_site() => __mt::states(#start, |steps| { #steps })))
}

pub fn expand(tokens: TokenStream, runtime: &TokenStream, errors: &mut Vec<Error>) -> TokenStream {
    match states(tokens, errors) {
        Ok(states) => code!(Span::call_site() => use #runtime::{self as __mt, levels::*}; #states),
        Err(error) => {
            errors.push(error);
            quote!(#runtime::never())
        }
    }
}
