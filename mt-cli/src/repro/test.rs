//! Puts the test together: its imports, its inputs, the steps of their states, and the statement.

use std::collections::BTreeSet;

use mt_core::model::record::Relation;
use proc_macro2::TokenStream;
use quote::quote;
use syn::parse::Parser;
use syn::{Expr, Pat, Stmt, parse_quote};

use super::sources::Sources;
use super::statement::Rewriter;
use super::transcript::{Calls, History, Input, Step, Transcript};
use super::types::{Speller, is_copy};
use super::writer::Writer;
use super::{clauses, moves, pack};

/// A variable of the code around a statement, and its `type_name`.
type Variable = (String, String);

/// The variables of a binder, which may be a tuple of names.
fn variables_of(binder: &str, ty: &str) -> Vec<Variable> {
    let text = |tokens: TokenStream| tokens.to_string().replace(' ', "");
    match (Pat::parse_single.parse_str(binder), syn::parse_str(ty)) {
        (Ok(Pat::Tuple(names)), Ok(syn::Type::Tuple(types))) => {
            (names.elems.iter().zip(&types.elems))
                .flat_map(|(name, ty)| variables_of(&quote!(#name).to_string(), &text(quote!(#ty))))
                .collect()
        }
        _ => vec![(binder.into(), ty.into())],
    }
}

/// The statement in plain Rust, after the `let`s of what it drew.
fn plain(
    writer: &mut Writer<'_>,
    text: &str,
    calls: &Calls,
    variables: &[Variable],
    is_step: bool,
) -> Vec<Stmt> {
    let Some(mut statements) = clauses::statements(text) else {
        let gap = writer.gap(format!("this cannot be written as plain Rust: {text}"));
        return vec![parse_quote!(#gap;)];
    };
    if let (true, Some(Stmt::Expr(_, end))) = (is_step, statements.last_mut()) {
        end.get_or_insert_default();
    }
    let names = |keep: fn(&str) -> bool| {
        Vec::from_iter(
            variables
                .iter()
                .filter(|(_, ty)| keep(ty))
                .map(|(name, _)| name.to_string()),
        )
    };
    let mut rewriter = Rewriter {
        writer,
        calls,
        text: text.replace(' ', ""),
        owned: names(|ty| !is_copy(ty)),
        values: names(|ty| !ty.starts_with('&')),
        hoisted: Vec::new(),
        met: Default::default(),
        is_step,
        in_claim: false,
        in_closure: false,
        repeats: false,
    };
    let body = rewriter.block(&statements, true);
    // One transformation may have been the argument of another.
    let is_used = |hoisted: &Stmt| {
        bound(hoisted)
            .iter()
            .any(|name| moves::mentions(quote!(#(#body)*), name) > 0)
    };
    rewriter.hoisted.retain(is_used);
    [rewriter.hoisted, body].concat()
}

/// The names that a `let` binds.
fn bound(statement: &Stmt) -> Vec<String> {
    struct Names(Vec<String>);

    impl syn::visit::Visit<'_> for Names {
        fn visit_pat_ident(&mut self, name: &syn::PatIdent) {
            self.0.push(name.ident.to_string());
        }
    }

    let mut names = Names(Vec::new());
    if let Stmt::Local(local) = statement {
        syn::visit::Visit::visit_pat(&mut names, &local.pat);
    }
    names.0
}

/// A step's `let`s for its values, and then its code.
fn step(writer: &mut Writer<'_>, step: &Step) -> Vec<Stmt> {
    let mut statements = Vec::new();
    let mut variables = Vec::new();
    for (position, name) in step.names.iter().enumerate() {
        let Ok(variable) = syn::parse_str::<syn::Ident>(name) else {
            continue;
        };
        statements.push(match step.values.get(position) {
            Some(value) => {
                variables.push((name.clone(), value.ty.clone()));
                let (ty, value) = (writer.speller.spelled(&value.ty), writer.value(name, value));
                parse_quote!(let #variable: #ty = #value;)
            }
            None => {
                let gap = writer.gap(format!("`{name}` was not drawn in this case"));
                parse_quote!(let #variable = #gap;)
            }
        });
    }
    statements.extend(plain(writer, &step.code, &step.calls, &variables, true));
    statements
}

/// A block that takes the steps, and gives the state.
fn reached(writer: &mut Writer<'_>, history: &History) -> Option<Expr> {
    let (start, steps) = history.steps.split_first()?;
    let start = step(writer, start);
    let names = Vec::from_iter(
        bound(start.last()?)
            .iter()
            .map(|name| quote::format_ident!("{name}")),
    );
    let steps = Vec::from_iter(steps.iter().map(|taken| match &step(writer, taken)[..] {
        [only @ (Stmt::Expr(..) | Stmt::Macro(_))] => quote!(#only),
        several => quote!({ #(#several)* }),
    }));
    let state = match &names[..] {
        [name] => quote!(#name),
        names => quote!((#(#names),*)),
    };
    syn::parse2(quote!({ #(#start)* #(#steps)* #state })).ok()
}

fn input(writer: &mut Writer<'_>, input: &Input) -> Stmt {
    let pattern = Pat::parse_single
        .parse_str(&input.name)
        .unwrap_or(parse_quote!(_));
    let ty = input.value.as_ref().map_or("_", |value| &value.ty);
    let by_steps = match &input.histories[..] {
        [history] if history.state_type == ty => reached(writer, history),
        [.., history] if input.value.is_none() => reached(writer, history),
        _ => None,
    };
    let value = match (by_steps, &input.value) {
        (Some(steps), _) => steps,
        (None, Some(value)) => writer.value(&input.name, value),
        (None, None) => writer.gap("the case ended before it had its inputs".into()),
    };
    let ty = writer.speller.spelled(ty);
    parse_quote!(let #pattern: #ty = #value;)
}

fn statement(writer: &mut Writer<'_>, relation: &Relation, transcript: &Transcript) -> Vec<Stmt> {
    if let Some(pack) = &relation.pack
        && writer.parameters.is_none()
    {
        let gap = writer.gap(format!(
            "the pack `{pack}` states, with {}: {}",
            relation.generators, relation.statement
        ));
        return vec![parse_quote!(#gap;)];
    }
    // A case that failed in a step of a state never reached the statement.
    let failed_earlier = writer
        .failed
        .as_ref()
        .is_some_and(|claim| !relation.statement.replace(' ', "").contains(claim));
    if failed_earlier || transcript.inputs.iter().any(|input| input.value.is_none()) {
        return Vec::new();
    }
    let variables = transcript
        .inputs
        .iter()
        .filter_map(|input| Some(variables_of(&input.name, &input.value.as_ref()?.ty)))
        .flatten();
    plain(
        writer,
        &relation.statement,
        &transcript.calls,
        &Vec::from_iter(variables),
        false,
    )
}

pub fn write(
    relation: &Relation,
    transcript: &Transcript,
    sources: &Sources,
) -> Result<String, String> {
    let mut writer = Writer {
        speller: Speller {
            sources,
            imports: BTreeSet::new(),
        },
        gaps: Vec::new(),
        notes: Vec::new(),
        parameters: relation
            .pack
            .as_ref()
            .and_then(|_| pack::parameters(relation, sources)),
        failed: transcript
            .claim
            .as_ref()
            .map(|claim| claim.replace(' ', "")),
        sides: &transcript.sides,
    };
    let claims = statement(&mut writer, relation, transcript);
    let keeps_all = relation.pack.is_some() && writer.parameters.take().is_none();
    let mut body = Vec::new();
    for found in &transcript.inputs {
        let mut declared = input(&mut writer, found);
        let is_used = |name: &String| moves::mentions(quote!(#(#claims)*), name) > 0;
        if keeps_all || bound(&declared).iter().any(is_used) {
            body.push(declared);
        } else if let Stmt::Local(syn::Local {
            pat: Pat::Type(typed),
            ..
        }) = &mut declared
            && !found.histories.is_empty()
        {
            // One of its steps may be what fails.
            *typed.pat = parse_quote!(_);
            body.push(declared);
        }
    }
    body.extend(claims);
    let has_added_mut = moves::settle(&mut body);
    let code = quote!(#(#body)*);
    let is_needed = |path: &&String| {
        path.rsplit("::")
            .next()
            .is_some_and(|name| moves::mentions(code.clone(), name) > 0)
    };
    let imports = writer
        .speller
        .imports
        .iter()
        .filter(is_needed)
        .filter_map(|path| path.parse::<TokenStream>().ok());
    let name = relation.path.rsplit("::").next().unwrap_or_default();
    let name = quote::format_ident!("{}_repro", name.trim_start_matches("r#"));
    let allowed = has_added_mut.then(|| quote!(#[allow(unused_mut)]));
    let test = quote!(#[test] #allowed fn #name() { #(use #imports;)* #code });
    let file = syn::parse2(test)
        .map_err(|error| format!("cannot write {} as plain Rust: {error}", relation.path))?;
    let text = prettyplease::unparse(&file);
    let comments = (1..)
        .zip(&writer.gaps)
        .filter(|(number, _)| text.contains(&format!("\"gap {number}\"")));
    let comments =
        comments.map(|(number, gap)| format!("// gap {number}: {}\n", gap.replace('\n', " ")));
    writer.notes.dedup();
    let notes = writer.notes.iter().map(|note| format!("// {note}\n"));
    Ok(String::from_iter(comments.chain(notes)) + &text)
}
