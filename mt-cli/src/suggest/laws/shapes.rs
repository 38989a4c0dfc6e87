//! The packs that fit a function's signature, and the laws of an order.

use super::law::{Law, law, when};
use super::subject::Subject;
use crate::suggest::api::Ty;
use crate::suggest::claim::{Claim, Test, holds};
use crate::suggest::expr::{Expr, expr, tokens};

fn using(f: &Subject<'_>, pack: &str, ty: Option<&Ty>, closure: Expr) -> Option<Claim> {
    let (pack, ty) = (tokens(pack), ty.into_iter());
    let mut claim = Claim::new(Test::Pack(expr!(packs::#pack #(::<#ty>)* (#closure))));
    claim.generator = f.recipe().map(|one| (one.written.clone(), one.values()));
    Some(claim)
}

fn pack(f: &Subject<'_>, pack: &str, ty: Option<&Ty>) -> Option<Claim> {
    let (names, call) = (f.binders.iter().map(|one| tokens(&one.name)), f.call());
    using(f, pack, ty, expr!(|#(#names),*| #call))
}

/// For a function from a list to one of the same type, or to any list.
fn on_a_list(f: &Subject<'_>, name: &str, keeps_the_type: bool) -> Option<Claim> {
    let ([Ty::List(item)], Ty::List(result)) = (&f.inputs[..], &f.output) else {
        return None;
    };
    when((item == result) == keeps_the_type)?;
    pack(f, name, Some(item))
}

fn on_floats(f: &Subject<'_>, name: &str) -> Option<Claim> {
    when(f.output.is_float() && matches!(&f.inputs[..], [Ty::List(item)] if item.is("f64")))?;
    pack(f, name, None)
}

/// For a function that gives an iterator, with every switch on.
fn walking(f: &Subject<'_>, name: &str) -> Option<Claim> {
    let [ty @ (Ty::Own(..) | Ty::Text | Ty::List(_)), switches @ ..] = &f.inputs[..] else {
        return None;
    };
    when(f.gives_an_iterator() && switches.iter().all(|ty| ty.is("bool")))?;
    let x = tokens(&f.binders[0].name);
    let mut arguments = vec![expr!(true); f.inputs.len()];
    arguments[0] = if f.function.is_borrowed[0] {
        f.x()
    } else {
        expr!(#x.clone())
    };
    let call = f.function.call(&arguments);
    let ty = f.recipe().map_or(ty, |recipe| &recipe.written);
    using(f, name, Some(ty), expr!(|#x: &#ty| #call))
}

/// The result of a comparison as an `Option<Ordering>`.
fn as_ordering(f: &Subject<'_>, call: &Expr) -> Option<Expr> {
    let answer = match f.output {
        Ty::Result(_) => expr!(#call.ok()),
        Ty::Option(_) => call.clone(),
        _ => expr!(Some(#call)),
    };
    match f.output.answer() {
        Ty::Standard(name) if name == "std::cmp::Ordering" => Some(answer),
        ty if ty.is_integer() && ty.is_signed() && f.is_named("cmp compare") => {
            Some(expr!(#answer.map(|sign| sign.cmp(&0))))
        }
        ty => {
            let constants = &f.known.api.own(ty)?.constants;
            let variant = |names: [&str; 3]| {
                let is_it = |path: &&String| {
                    path.rsplit("::")
                        .next()
                        .is_some_and(|name| names.contains(&name))
                };
                constants.iter().find(is_it).map(|path| tokens(path))
            };
            let less = variant(["Lt", "Less", "LessThan"])?;
            let equal = variant(["Eq", "Equal", "Same"])?;
            let greater = variant(["Gt", "Greater", "GreaterThan"])?;
            let others = (constants.len() > 3).then(|| tokens("_ => None,"));
            Some(expr!(#answer.and_then(|answer| match answer {
                #less => Some(std::cmp::Ordering::Less),
                #equal => Some(std::cmp::Ordering::Equal),
                #greater => Some(std::cmp::Ordering::Greater),
                #others
            })))
        }
    }
}

#[rustfmt::skip]
pub const OF_A_SHAPE: &[Law] = &[
    // A list holds far more triples than three inputs would.
    law("is_an_order", "is reflexive, antisymmetric and transitive", |f, _| {
        when(f.inputs.len() == 2 && f.inputs[0] == f.inputs[1])?;
        let passed = |position: usize, value| match f.function.is_borrowed[position] {
            true => value,
            false => expr!(Clone::clone(#value)),
        };
        let ordering =
            as_ordering(f, &f.on([&passed(0, expr!(this)), &passed(1, expr!(that))]))?;
        holds!(is_an_order(&values, |this, that| #ordering))?.allowing("many_discards")
    })
    .promised(),
    law("iterator", "meets the laws of an iterator", |f, _| {
        walking(f, "stateful::iterator")
    })
    .promised(),
    law("double_ended", "meets the laws of a double-ended iterator", |f, _| {
        walking(f, "stateful::double_ended")
    })
    .promised(),
    law("sorting", "meets the laws of sorting", |f, _| {
        on_a_list(f, "sequence::sorting", true)
    })
    .promised_if(|f, _| f.is_named("sort sorted")),
    law("dedup", "meets the laws of removing duplicates", |f, _| {
        on_a_list(f, "sequence::dedup", true)
    })
    .promised_if(|f, _| f.is_named("dedup unique")),
    law("filter", "meets the laws of a filter", |f, _| {
        on_a_list(f, "sequence::filter", true)
    }),
    law("map", "meets the laws of a map", |f, _| {
        on_a_list(f, "sequence::map", false)
    }),
    law("mean_like", "meets the laws of a mean", |f, _| {
        on_floats(f, "numeric::mean_like")
    })
    .promised_if(|f, _| f.is_named("mean median average")),
    law("norm", "meets the laws of a norm", |f, _| {
        on_floats(f, "numeric::norm")
    })
    .promised_if(|f, _| f.is_named("norm")),
    law("rounding", "meets the laws of rounding", |f, _| {
        when(f.inputs == [Ty::of("f64")] && f.output.is("f64"))?;
        pack(f, "numeric::rounding", None)
    })
    .promised_if(|f, _| f.is_named("round floor ceil trunc")),
    law("metric", "meets the laws of a metric", |f, _| {
        let [a, b] = &f.inputs[..] else { return None };
        when(a == b && a.is_sequence() && f.output.is_number() && !f.is_named("cmp compare"))?;
        pack(f, "numeric::metric", Some(a))
    })
    .family("symmetry")
    .promised_if(|f, _| f.is_named("distance")),
];

/// Here the first input of `f` is a value of the type, and `f` only gives the law its place.
#[rustfmt::skip]
pub const OF_A_TYPE: &[Law] = &[
    law("reads_back", "is printed as a text that parses back to the same value", |f, _| {
        let (x, ty) = (f.x(), &f.inputs[0]);
        when(f.has(ty, "Display FromStr"))?;
        f.same(ty, &expr!(#x.to_string().parse::<#ty>()?), &x)
    })
    .promised(),
    law("survives_json", "is serialised as JSON that reads back as the same value", |f, _| {
        let (x, ty) = (f.x(), &f.inputs[0]);
        when(f.has(ty, "Serialize Deserialize"))?;
        f.same(
            ty,
            &expr!(serde_json::from_str::<#ty>(&serde_json::to_string(&#x)?)?),
            &x,
        )
    })
    .promised(),
    law("order", "has an `Eq`, an `Ord` and a `Hash` that agree", |f, _| {
        when(f.has(&f.inputs[0], "Ord Hash Clone"))?;
        let (ty, values) = f.recipe().map(|one| (&one.written, one.values()))?;
        let mut claim = Claim::new(Test::Pack(expr!(packs::general::eq_ord_hash::<#ty>())));
        claim.generator = Some((ty.clone(), values));
        Some(claim)
    })
    .promised(),
    law("is_an_order", "has a `PartialOrd` that is antisymmetric and transitive", |f, _| {
        when(f.has(&f.inputs[0], "PartialOrd Clone"))?;
        holds!(is_an_order(&values, |this, that| PartialOrd::partial_cmp(
            this, that
        )))?
        .allowing("many_discards")
    })
    .promised(),
    // What a clone shows may differ in spare capacity, which no name promises.
    law("clone", "has a clone that behaves like its original", |f, _| {
        let recipe = f
            .recipe()
            .filter(|one| one.is_clone && f.known.shows_its_state(one))?;
        let values = recipe.values();
        Some(Claim::new(Test::Pack(
            expr!(packs::stateful::copying(#values, Clone::clone)),
        )))
    })
    .expected(),
];
