//! Laws of a `&mut self` method `f`, as a reading method `g` of its type sees it.

use super::law::{Law, law, when};
use super::subject::Subject;
use crate::suggest::api::Ty;
use crate::suggest::claim::{Claim, Step, holds};
use crate::suggest::expr::{Expr, expr};

/// What `g` reads of the state alone.
fn reading(f: &Subject<'_>, g: &Subject<'_>) -> Option<Expr> {
    (g.inputs.len() == 1).then(|| g.on([&f.x()]))
}

fn size(f: &Subject<'_>, g: &Subject<'_>) -> Option<Expr> {
    when(g.output.is_integer())?;
    reading(f, g)
}

/// The claim, after `before` was read and the method called.
fn across(f: &Subject<'_>, before: &Expr, claim: Option<Claim>) -> Option<Claim> {
    claim?.after([Step::Let("before", before.clone()), f.step()])
}

/// The claim, after `before` was read and the method gave `result`.
fn with_result(f: &Subject<'_>, before: Expr, claim: Option<Claim>) -> Option<Claim> {
    claim?.after([Step::Let("before", before), Step::Let("result", f.call())])
}

/// Whether the method takes something out, and gives `None` if there is nothing.
fn takes(f: &Subject<'_>) -> bool {
    f.inputs.len() == 1 && matches!(f.output, Ty::Option(_))
}

/// A look-up by `g` of the key that `f` takes or gives.
struct Lookup {
    step: Step,
    value: Expr,
    is_present: Expr,
}

fn lookup(f: &Subject<'_>, g: &Subject<'_>) -> Option<Lookup> {
    let [_, key] = &g.inputs[..] else { return None };
    when(g.output.is("bool") || matches!(g.output, Ty::Option(_)))?;
    let (step, key) = if f.output == *key {
        (Step::Let("result", f.call()), expr!(result))
    } else {
        when(f.inputs.get(1) == Some(key))?;
        (f.step(), f.arguments[1].clone())
    };
    let value = g.on([&f.x(), &key]);
    let is_present = if g.output.is("bool") {
        value.clone()
    } else {
        expr!(#value.is_some())
    };
    Some(Lookup {
        step,
        value,
        is_present,
    })
}

/// Whether `g` knows the key that `f` takes.
fn presence(f: &Subject<'_>, g: &Subject<'_>) -> Option<Expr> {
    lookup(f, g)
        .filter(|_| f.output != g.inputs[1])
        .map(|one| one.is_present)
}

/// Whether `result` says yes.
fn said(f: &Subject<'_>) -> Option<Expr> {
    match &f.output {
        Ty::Option(_) => Some(expr!(result.is_some())),
        ty => ty.is("bool").then(|| expr!(result)),
    }
}

#[rustfmt::skip]
pub const OF_AN_OBSERVED_METHOD: &[Law] = &[
    law("clears_{g}", "zeroes {g}", |f, g| {
        size(f, g).and_then(|n| holds!(#n == 0)?.after([f.step()]))
    })
    .family("{g}"),
    law("keeps_{g}", "keeps {g}", |f, g| {
        size(f, g).and_then(|n| across(f, &n, holds!(#n == before)))
    })
    .family("{g}"),
    law("increments_{g}", "adds one to {g}", |f, g| {
        size(f, g).and_then(|n| across(f, &n, holds!(#n == before + 1)))
    })
    .family("{g}"),
    law("decrements_{g}", "takes one, if it can, from {g}", |f, g| {
        size(f, g).and_then(|n| across(f, &n, holds!(#n == before.saturating_sub(1))))
    })
    .family("{g}"),
    law("never_lowers_{g}", "never lowers {g}", |f, g| {
        size(f, g).and_then(|n| across(f, &n, holds!(#n >= before)))
    })
    .family("{g}"),
    law("never_raises_{g}", "never raises {g}", |f, g| {
        size(f, g).and_then(|n| across(f, &n, holds!(#n <= before)))
    })
    .family("{g}"),
    law("drains_{g}", "gives `None` just when there is nothing in {g}", |f, g| {
        when(takes(f) && g.name == "len")?;
        with_result(f, reading(f, g)?, holds!(result.is_some() == (before > 0)))
    })
    .expected()
    .promised_if(|f, _| f.is_named("pop dequeue")),
    // As text, since one of them borrows what the other gives.
    law("gives_{g}", "gives what was shown by {g}", |f, g| {
        when(takes(f) && g.output == f.output)?;
        let shown = reading(f, g)?;
        with_result(f, expr!(format!("{:?}", #shown)), holds!(format!("{:?}", result) == before))
    })
    .expected(),
    law("is_seen_by_eq", "leaves an equal value only if it leaves the items", |f, g| {
        when(g.name == "iter" && f.inputs.len() > 1 && f.has(&f.inputs[0], "PartialEq Clone"))?;
        let (x, now, then) = (f.x(), reading(f, g)?, g.on([&expr!(before)]));
        let [now, then] = [now, then].map(|items| expr!(#items.collect::<Vec<_>>()));
        across(f, &expr!(#x.clone()), holds!(#x != before || same_elements(#now, #then)))
    })
    .promised(),
    law("follows_{g}", "gives as many items as were counted by {g}", |f, g| {
        when(g.name == "len" && f.inputs == g.inputs && f.gives_an_iterator())?;
        let items = f.call();
        holds!(#items.count() == before)?.after([Step::Let("before", g.like(f))])
    }),
    law("follows_{g}", "does in place the work of {g}", |f, g| {
        when(f.inputs.len() > 1 && f.inputs == g.inputs && g.output == f.inputs[0])?;
        let x = f.x();
        across(f, &g.like(f), holds!(#x == before))
    })
    .family("in place"),
    law("stores_{g}", "stores what is then given by {g}", |f, g| {
        when(matches!(&g.output, Ty::Option(value) if f.inputs[1..].last() == Some(value)))?;
        let (Lookup { step, value, .. }, stored) = (lookup(f, g)?, f.arguments.last()?);
        holds!(#value == Some(&#stored))?.after([step])
    })
    .family("after {g}")
    .expected_if(|f, _| f.is_named("insert put")),
    law("adds_{g}", "makes its key known to {g}", |f, g| {
        let Lookup { step, is_present, .. } = lookup(f, g)?;
        holds!(#is_present)?.after([step])
    })
    .family("after {g}")
    .expected_if(|f, _| f.is_named("insert put")),
    law("removes_{g}", "makes its key unknown to {g}", |f, g| {
        let Lookup { step, is_present, .. } = lookup(f, g)?;
        holds!(!#is_present)?.after([step])
    })
    .family("after {g}")
    .expected_if(|f, _| f.is_named("remove")),
    law("preserves_{g}", "changes nothing for {g}", |f, g| {
        presence(f, g).and_then(|known| across(f, &known, holds!(#known == before)))
    })
    .family("after {g}"),
    law("flips_{g}", "turns around the answer of {g}", |f, g| {
        presence(f, g).and_then(|known| across(f, &known, holds!(#known != before)))
    })
    .family("after {g}"),
    law("reports_{g}", "reports what was known to {g}", |f, g| {
        with_result(f, presence(f, g)?, said(f).and_then(|yes| holds!(#yes == before)))
    })
    .family("result {g}"),
    law("reports_news_{g}", "reports what was unknown to {g}", |f, g| {
        with_result(f, presence(f, g)?, said(f).and_then(|yes| holds!(#yes != before)))
    })
    .family("result {g}"),
];

pub const OF_A_METHOD: &[Law] = &[law(
    "can_be_repeated",
    "has nothing left to do the second time",
    |f, _| {
        let recipe = f.recipe().filter(|one| one.is_clone)?;
        let (x, values) = (f.x(), recipe.values());
        let mut steps = vec![f.step(), Step::Let("before", expr!(#x.clone())), f.step()];
        if !f.has(&recipe.ty, "PartialEq") {
            when(f.known.shows_its_state(recipe))?;
            return holds!(metamorphic::behave_alike(#x, before, #values))?.after(steps);
        }
        // An `==` that sees no change at all would make any method seem so.
        steps.insert(0, Step::Let("original", expr!(#x.clone())));
        steps.push(Step::Do(expr!(cover(0.01, "changed", before != original))));
        holds!(#x == before)?.after(steps)
    },
)
.documented(|f, _| f.function.docs.promise("is idempotent"))];
