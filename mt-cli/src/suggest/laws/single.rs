//! Laws of one function: what it does to its own result, to two like inputs, and to a changed one.

use super::documented;
use super::law::{Law, law, when};
use super::names::works_on_a_layer;
use super::subject::{Change, Subject, joined, letters};
use crate::suggest::api::Ty;
use crate::suggest::claim::{Claim, holds};
use crate::suggest::expr::{Expr, expr, tokens};

const SYMMETRIC: &str = "distance dist similarity levenshtein damerau hamming jaro dice gcd lcm \
    union intersection min max add mul bitand bitor bitxor average midpoint disjoint";
const IDEMPOTENT: &str = "normalize normalise normalized trim clean sort sorted dedup canonical \
    canonicalize simplify abs floor ceil round trunc dedent slugify sanitize snake kebab lowercase \
    uppercase";

/// The claim that `f` of its own result is `expected`.
fn twice(f: &Subject<'_>, expected: &Expr) -> Option<Claim> {
    // Adding or taking off a layer only seems to obey these laws, on inputs that need none.
    when(*f.output.answer() == f.inputs[0] && !works_on_a_layer(f))?;
    let twice = f.function.answer(f.on([&f.answer()]));
    f.same(&f.inputs[0], &twice, expected)?.given(f.accepts())
}

/// The claim that compares the size of the result with that of the input.
fn size(f: &Subject<'_>, sign: &str) -> Option<Claim> {
    let (x, result, sign) = (f.x(), f.answer(), tokens(sign));
    match (&f.inputs[0], f.output.answer()) {
        (a, b) if a == b && a.is_number() => holds!(#result #sign #x),
        (a, b) if a.is_sequence() && b.is_sequence() => holds!(#result.len() #sign #x.len()),
        (a, b) if a.is_sequence() && b.is("usize") && f.inputs.len() == 1 => {
            holds!(#result #sign #x.len())
        }
        _ => None,
    }?
    .given(f.accepts())
}

/// Its first two inputs, if they have one type.
fn two(f: &Subject<'_>) -> Option<(Expr, Expr)> {
    when(f.inputs.get(1) == Some(&f.inputs[0]))?;
    Some((f.x(), f.arguments[1].clone()))
}

fn tells_apart(f: &Subject<'_>, sign: &str) -> Option<Claim> {
    let (a, b) = two(f).filter(|_| f.inputs[0].is_sequence() && f.output.is_number())?;
    let (different, equal, sign) = (f.call(), f.on([&a, &a]), tokens(sign));
    holds!(#different #sign #equal)?
        .given(Some(expr!(#a != #b)))?
        .allowing("constant_output")
}

fn is_monotonic(f: &Subject<'_>, g: &Subject<'_>, sign: &str) -> Option<Claim> {
    let is_ordered = f.output.is_number() || f.output.is("bool") || f.has(&f.output, "PartialOrd");
    when(is_ordered && matches!(g.change?, Change::Longer | Change::Larger))?;
    let (source, follow_up, sign) = (f.call(), g.call(), tokens(sign));
    holds!(#follow_up #sign #source)
}

#[rustfmt::skip]
pub const OF_ONE_INPUT: &[Law] = &[
    law("is_as_documented", "is equivalent to the code in its documentation", |f, _| {
        f.same_output(&f.call(), &documented::equivalent_code(f)?)
    })
    .documented(documented::equivalence),
    law("is_idempotent", "leaves its own result as it is", |f, _| {
        twice(f, &f.answer())
    })
    .family("twice")
    .expected()
    .promised_if(|f, _| f.is_named(IDEMPOTENT) && f.inputs.len() == 1)
    .documented(|f, _| f.function.docs.promise("is idempotent")),
    law("undoes_itself", "is its own inverse", |f, _| {
        twice(f, &f.x())
    })
    .family("twice")
    .expected()
    .promised_if(|f, _| f.is_named("reverse reversed invert negate transpose"))
    .documented(|f, _| f.function.docs.promise("its own inverse|is an involution")),
    law("keeps_the_letters", "keeps the letters and digits of ASCII text", |f, _| {
        when(f.inputs[0] == Ty::Text && f.output == Ty::Text)?;
        let (after, before) = (letters(&f.on([&expr!(ascii)])), letters(&expr!(ascii)));
        holds!(#after == #before)
    }),
    law("keeps_the_size", "gives something as large as `{x}`", |f, _| size(f, "=="))
        .family("size"),
    law("never_shrinks", "gives something at least as large as `{x}`", |f, _| size(f, ">="))
        .family("size"),
    law("never_grows", "gives something at most as large as `{x}`", |f, _| size(f, "<="))
        .family("size"),
    law("works_piecewise", "treats each part of its input alone", |f, _| {
        when(f.inputs == [Ty::Text] && f.output.is_sequence())?;
        let (first, second) = (f.call(), f.on([&f.more(0)]));
        let whole = f.on([&joined(&f.x(), &f.more(0))]);
        holds!(#whole[..] == [&#first[..], &#second[..]].concat()[..])
    })
    .family("{x}_longer"),
    law("is_additive", "of a sum is the sum of its results", |f, _| {
        let can_be_added = f.output.is_number() || f.has(&f.output, "Add");
        when(can_be_added && f.inputs.len() == 1 && f.inputs[0].is_integer())?;
        let (x, y) = (f.x(), f.more(0));
        let (first, second) = (f.call(), f.on([&y]));
        f.same_output(&f.on([&expr!(#x + #y)]), &expr!(#first + #second))
    })
    .family("{x}_larger"),
    // A pattern, a range or a requirement that is read from a value's text accepts that value.
    law("accepts_its_source", "accepts the value whose text it was read from", |f, _| {
        let [pattern, value] = &f.inputs[..] else {
            return None;
        };
        when(pattern != value && f.output.is("bool"))?;
        when(f.has(pattern, "FromStr") && f.has(value, "Display"))?;
        let value = &f.arguments[1];
        let call = f.on([&expr!(#value.to_string().parse::<#pattern>()?)]);
        holds!(#call)
    }),
];

#[rustfmt::skip]
pub const OF_TWO_INPUTS: &[Law] = &[
    law("is_symmetric", "does not depend on the order of its arguments", |f, _| {
        let (a, b) = two(f)?;
        f.same_output(&f.call(), &f.on([&b, &a]))
    })
    .family("symmetry")
    .expected()
    .promised_if(|f, _| {
        // A result of several parts may have one for each argument.
        let is_whole =
            f.output.answer().is_number() || f.output.is("bool") || f.output == f.inputs[0];
        is_whole && (f.is_named(SYMMETRIC) || f.function.docs.is_about("distance similarity"))
    })
    .documented(documented::symmetry),
    law("is_associative", "can be grouped either way", |f, _| {
        let ((a, b), c) = (two(f).filter(|_| f.output == f.inputs[0])?, f.more(0));
        f.same_output(&f.on([&f.call(), &c]), &f.on([&a, &f.on([&b, &c])]))
    })
    .documented(|f, _| f.function.docs.promise("is associative")),
    law("absorbs_a_repeat", "of a value and itself is that value", |f, _| {
        let (a, _) = two(f).filter(|_| f.output == f.inputs[0])?;
        f.same_output(&f.on([&a, &a]), &a)
    })
    .family("diagonal"),
    law("ties_alike", "gives one result for any value and itself", |f, _| {
        let (a, b) = two(f)?;
        f.same_output(&f.on([&a, &a]), &f.on([&b, &b]))?
            .allowing("constant_output")
    })
    .family("diagonal"),
    law("ignores_a_common_start", "ignores what both texts start with", |f, _| {
        let ((a, b), start) = (two(f).filter(|_| f.inputs[0] == Ty::Text)?, f.more(0));
        f.same_output(&f.on([&joined(&start, &a), &joined(&start, &b)]), &f.call())
    }),
    law("scales", "doubles when both arguments do", |f, _| {
        let (a, b) = two(f).filter(|_| f.output.is_integer() && f.output == f.inputs[0])?;
        let (doubled, source) = (f.on([&expr!(2 * #a), &expr!(2 * #b)]), f.call());
        holds!(#doubled == 2 * #source)
    }),
    law("counts_what_is_added", "counts the characters that are appended", |f, _| {
        let (a, b) = two(f).filter(|_| f.inputs[0] == Ty::Text && f.output.is("usize"))?;
        let count = f.on([&a, &joined(&a, &b)]);
        holds!(#count == #b.chars().count())
    })
    .expected(),
    law("is_least_on_equals", "tells different inputs from equal ones", |f, _| tells_apart(f, ">"))
        .expected(),
    law("is_greatest_on_equals", "tells different inputs from equal ones", |f, _| {
        tells_apart(f, "<")
    })
    .expected(),
];

/// Here `g` is `f` with one argument changed.
#[rustfmt::skip]
pub const OF_A_FOLLOW_UP: &[Law] = &[
    law("same_with_{g}", "gives the same when {g}", |f, g| {
        f.same_output(&g.call(), &f.call())
    })
    .family("{g}")
    .documented(documented::any_order),
    law("rises_with_{g}", "does not fall when {g}", |f, g| {
        is_monotonic(f, g, ">=")
    })
    .family("{g}"),
    law("falls_with_{g}", "does not rise when {g}", |f, g| {
        is_monotonic(f, g, "<=")
    })
    .family("{g}"),
    law("extends_with_{g}", "only adds to its result when {g}", |f, g| {
        when(g.change? == Change::Longer && f.output.is_sequence())?;
        let (source, follow_up) = (f.call(), g.call());
        holds!(prefix(#source, #follow_up))
    })
    .family("{g}"),
    law("negates_with_{g}", "is negated when {g}", |f, g| {
        when(g.change? == Change::Sign && f.output.is_signed())?;
        let source = f.call();
        f.same_output(&g.call(), &expr!(-#source))
    })
    .family("{g}"),
];
