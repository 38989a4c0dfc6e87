//! Laws of two functions: one undoes the other, or they say the same.

use super::documented;
use super::law::{Law, law, when};
use super::names::{are_opposite, start_opposite};
use super::subject::{Subject, letters};
use crate::suggest::api::Ty;
use crate::suggest::claim::{Claim, holds};
use crate::suggest::expr::{Expr, expr, tokens};

/// `back` on the result of `forth`, if that might give the input of `forth` again.
fn round_trip(forth: &Subject<'_>, back: &Subject<'_>) -> Option<Expr> {
    when(*back.output.answer() == forth.inputs[0] && back.inputs[1..] == forth.inputs[1..])?;
    let (there, middle) = (forth.answer(), forth.output.answer());
    let is_named = are_opposite(forth, back) || documented::inverse(forth, back).is_some();
    // Among functions from a type to itself, only names and docs can single out an inverse.
    when(*middle != forth.inputs[0] || is_named || matches!(&*back.name, "sub" | "div"))?;
    let is_meant = is_named || start_opposite(forth, back);
    let mut arguments = forth.arguments.clone();
    arguments[0] = match &back.inputs[0] {
        same if same == middle => there,
        Ty::Text if is_meant && forth.has(middle, "Display") => expr!(#there.to_string()),
        Ty::List(item) if is_meant && item.is("u8") && *middle == Ty::Text => {
            expr!(#there.as_bytes().to_vec())
        }
        _ => return None,
    };
    Some(back.function.answer(back.function.call(&arguments)))
}

/// The two calls on the inputs of `f`, if both take these.
fn both(f: &Subject<'_>, g: &Subject<'_>) -> Option<(Expr, Expr)> {
    when(f.inputs == g.inputs && f.function.path != g.function.path)?;
    Some((f.call(), g.like(f)))
}

/// The same, if they give one type. Such a law stands under the later function only.
fn rivals(f: &Subject<'_>, g: &Subject<'_>) -> Option<(Expr, Expr)> {
    when(f.output == g.output)?;
    when(g.position < f.position || documented::agreement(f, g).is_some())?;
    both(f, g)
}

fn bounded(f: &Subject<'_>, g: &Subject<'_>, sign: &str) -> Option<Claim> {
    when(f.output.is_number() || f.output.is("bool"))?;
    let ((own, theirs), sign) = (rivals(f, g)?, tokens(sign));
    holds!(#own #sign #theirs)
}

/// The claim that `f` says in another type what `g` does.
fn matching(f: &Subject<'_>, g: &Subject<'_>) -> Option<Claim> {
    when(f.output != g.output)?;
    let (own, theirs) = both(f, g)?;
    match (&f.output, &g.output) {
        (Ty::Option(_), _) if g.name == "is_empty" => holds!(#own.is_none() == #theirs),
        (_, Ty::Text | Ty::List(_)) if f.name == "is_empty" => holds!(#own == #theirs.is_empty()),
        (yes, Ty::Option(_)) if yes.is("bool") => holds!(#own == #theirs.is_some()),
        (yes, Ty::Result(_)) if yes.is("bool") => holds!(#own == #theirs.is_ok()),
        (yes, number) if yes.is("bool") && number.is_integer() => holds!(#own == (#theirs == 0)),
        (Ty::Option(inner) | Ty::Result(inner), plain) if **inner == *plain => {
            f.same(plain, &f.answer(), &theirs)?.given(f.accepts())
        }
        _ => None,
    }
}

/// The claim that `g` gives one part of the tuple that `f` does.
fn part(f: &Subject<'_>, g: &Subject<'_>, index: usize) -> Option<Claim> {
    when(matches!(&f.output, Ty::Tuple(parts) if parts.get(index) == Some(&g.output)))?;
    let ((own, theirs), index) = (both(f, g)?, syn::Index::from(index));
    g.same_output(&expr!(#own.#index), &theirs)
}

fn counted(f: &Subject<'_>, g: &Subject<'_>, is_len: bool) -> Option<Claim> {
    when(g.output.is("usize") && (g.name == "len") == is_len && f.gives_an_iterator())?;
    let (own, theirs) = both(f, g)?;
    holds!(#own.count() == #theirs)
}

fn end(f: &Subject<'_>, g: &Subject<'_>, method: &str) -> Option<Claim> {
    when(matches!(g.output, Ty::Option(_)) && f.gives_an_iterator())?;
    let ((own, theirs), method) = (both(f, g)?, tokens(method));
    holds!(#own.#method() == #theirs)
}

#[rustfmt::skip]
pub const OF_A_PAIR: &[Law] = &[
    law("is_undone_by_{g}", "is undone by {g}", |f, g| {
        f.same(&f.inputs[0], &round_trip(f, g)?, &f.x())?
            .given(f.accepts())
    })
    .family("undone by {g}")
    .promised_if(are_opposite)
    .documented(documented::inverse)
    .wide(),
    // A format that rounds loses something once, and nothing after that.
    law("is_stable_through_{g}", "gives the same again for what {g} reads back", |f, g| {
        when(start_opposite(f, g))?;
        let again = f.function.answer(f.on([&round_trip(f, g)?]));
        f.same(f.output.answer(), &again, &f.answer())?
            .given(f.accepts())
    })
    .family("undone by {g}")
    .wide(),
    law("agrees_with_{g}", "agrees with {g}", |f, g| {
        let (own, theirs) = rivals(f, g)?;
        f.same_output(&own, &theirs)
    })
    .family("{g}")
    .documented(documented::agreement)
    .agreement(),
    law("contradicts_{g}", "is the opposite of {g}", |f, g| {
        when(f.output.is("bool"))?;
        let (own, theirs) = rivals(f, g)?;
        holds!(#own != #theirs)
    })
    .family("{g}"),
    law("is_at_most_{g}", "is never above {g}", |f, g| {
        bounded(f, g, "<=")
    })
    .family("{g}"),
    law("is_at_least_{g}", "is never below {g}", |f, g| {
        bounded(f, g, ">=")
    })
    .family("{g}"),
    law("has_the_letters_of_{g}", "differs only in case and punctuation from {g}", |f, g| {
        when(f.output == Ty::Text)?;
        let (own, theirs) =
            rivals(f, g).map(|(own, theirs)| (letters(&own), letters(&theirs)))?;
        holds!(#own == #theirs)
    })
    .family("{g}"),
    law("matches_{g}", "says what {g} does", matching)
        // Where one may refuse, two functions often agree by chance on the inputs that are left.
        .expected_if(|f, g| *f.output.answer() != g.output || f.name.contains(&g.name)),
    law("starts_as_{g}", "gives first what {g} does", |f, g| {
        part(f, g, 0)
    })
    .family("{g}")
    .expected(),
    law("goes_on_as_{g}", "gives second what {g} does", |f, g| {
        part(f, g, 1)
    })
    .family("{g}")
    .expected(),
    law("has_len_items", "gives as many items as {g} says", |f, g| counted(f, g, true))
        .family("count")
    .expected()
    .promised_if(|f, _| f.is_named("iter keys values")),
    law("has_{g}_items", "gives as many items as {g} says", |f, g| counted(f, g, false))
        .family("count")
    .expected(),
    law("starts_with_{g}", "starts with what {g} gives", |f, g| {
        end(f, g, "next")
    })
    .family("starts"),
    law("ends_with_{g}", "ends with what {g} gives", |f, g| {
        end(f, g, "last")
    })
    .family("ends"),
];
