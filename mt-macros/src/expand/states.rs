//! The code of `states!`: a closure for the start, and one for each step.
//!
//! A step takes the state by value and gives it back, so that its parts can be inputs like any other.

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::visit_mut::{self, VisitMut};
use syn::{Attribute, Error, Expr, Pat, Result};

use super::body::{settle_types, typed_strategy, untyped};
use super::inputs::destructured;
use crate::lower::{Context, Lower, code, derived, input_hole, input_variable};
use crate::model::Relation;
use crate::parse::{self, bound_names};
use crate::syntax::{Binder, Item, Kind, Statement};
use crate::text::{first_span, text};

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
fn plain(pattern: &Pat) -> Result<TokenStream> {
    match pattern {
        Pat::Ident(binding) if binding.by_ref.is_none() && binding.subpat.is_none() => {
            Ok(derived("state", &binding.ident).into_token_stream())
        }
        Pat::Type(typed) => plain(&typed.pat),
        Pat::Tuple(tuple) => {
            let parts = tuple.elems.iter().map(plain).collect::<Result<Vec<_>>>()?;
            Ok(quote!((#(#parts,)*)))
        }
        other => Err(Error::new_spanned(
            other,
            "a state is a name or a tuple of names, as in `let (mut cache, mut model) = …;`",
        )),
    }
}

/// Gives a binder its value, or passes over the step.
fn draw_input(input: &Binder, earlier: Vec<Ident>) -> TokenStream {
    let at = input.name.span();
    let hole = input_hole(&input.name);
    let drawn = match &input.strategy {
        Some(strategy) => {
            let context = Context {
                inputs: earlier,
                ..Context::default()
            };
            let (_, build) = Lower::strategy(context, strategy, |built| {
                let typed = typed_strategy(strategy, &hole, built);
                code!(at => __mt::draw(#typed))
            });
            code!(at => turn.value(|| #hole.is({ #build })))
        }
        None => code!(at => turn.default_value((&&&&&#hole).generator().optional())),
    };
    let value = derived("value", &input.name);
    let variable = input_variable(&input.name);
    let parts = input
        .pattern
        .as_ref()
        .map(|pattern| destructured(input, pattern));
    code!(at => let __mt::Some(#value) = #drawn else { break 'step }; let #variable = &#value; #parts)
}

struct Machine {
    names: Vec<Ident>,
    whole: TokenStream,
}

impl Machine {
    fn step(&self, relation: &Relation) -> TokenStream {
        let statement = &relation.statement;
        let Statement {
            steps,
            condition,
            span,
            ..
        } = statement;
        let names = &self.names;
        // The state outlives the step, so no use in it is the last.
        let all_tokens = quote!(#(#steps)* #condition #(#names #names)*);
        let declared = relation.binders.iter().flatten().flat_map(Binder::names);
        let mut context = Context {
            inputs: names.iter().cloned().chain(declared).collect(),
            open: relation.binders.is_none(),
            notes: true,
            claims_change: true,
            ..Context::default()
        };
        let mut first = Lower::new(context.clone(), &all_tokens);
        first.statement(statement);
        let survey = first.found;
        let used = Vec::from_iter(
            survey
                .inputs
                .iter()
                .filter(|name| !names.contains(name))
                .cloned(),
        );
        let inputs = if context.open {
            used.iter().map(Binder::free).collect()
        } else {
            relation.needed(&used)
        };
        context.inputs = names
            .iter()
            .cloned()
            .chain(inputs.iter().flat_map(Binder::names))
            .collect();
        context.untyped = untyped(&inputs);
        let changed = survey.changed_inputs.clone();
        context.survey = Some(survey);
        let mut lower = Lower::new(context, &all_tokens);
        let body = lower.statement(statement);
        let inputs_code = self.inputs(&inputs, &lower);
        let (lend, give_back) = self.changeable(&changed);
        let text = step_text(statement, &inputs);
        let whole = &self.whole;
        let states = Vec::from_iter(names.iter().map(|name| derived("state", name)));
        let variables = Vec::from_iter(names.iter().map(input_variable));
        let holes = names.iter().map(input_hole);
        let keeps = states
            .iter()
            .zip(names)
            .filter(|(_, name)| changed.contains(name))
            .map(|(state, _)| state);
        let keeps = Vec::from_iter(keeps);
        code!(*span => steps.add(#text, move |#whole, turn| {
            let case = turn.case;
            #(let mut #keeps = #keeps;)*
            'step: {
                #(let #variables = &#states; let #holes = __mt::Hole::of(#variables);)*
                __mt::forget((case, #(#variables),*));
                if false { break 'step }
                #inputs_code
                #lend
                turn.run(|| { #body });
                #give_back
            }
            #whole
        });)
    }

    fn inputs(&self, inputs: &[Binder], lower: &Lower) -> TokenStream {
        let mut code = settle_types(inputs, lower, Span::call_site());
        let mut earlier = self.names.clone();
        for input in inputs {
            code.extend(draw_input(input, earlier.clone()));
            earlier.extend(input.names());
        }
        code
    }

    /// The code that moves what a step may change into `Variable`s, and the state out again.
    fn changeable(&self, changed: &[Ident]) -> (TokenStream, TokenStream) {
        let mut lend = TokenStream::new();
        let mut give_back = TokenStream::new();
        // The state comes last, as the copies may still borrow from it.
        for name in changed.iter().filter(|name| !self.names.contains(name)) {
            let variable = input_variable(name);
            lend.extend(code!(name.span() => let mut #variable = __mt::Variable::new(__mt::Clone::clone(#variable));));
        }
        for name in changed.iter().filter(|name| self.names.contains(name)) {
            let variable = input_variable(name);
            let state = derived("state", name);
            lend.extend(code!(name.span() => let mut #variable = __mt::Variable::new(#state);));
            give_back.extend(code!(name.span() => #state = #variable.exclusive.shared.value;));
        }
        (lend, give_back)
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
                    let step = self.step(&relation);
                    quote!(#(#cfg)* #step)
                }
                Kind::Group {
                    binders: inner,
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
        whole: plain(&written.pattern)?,
    };
    let start = start(&written.pattern, &written.start);
    let steps = machine.items(&written.items, None, &[])?;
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
