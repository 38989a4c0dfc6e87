//! The constructors and methods that might be parts of a type's recipe.

use super::api::{Function, OwnType, Syntax, Ty};
use super::binder::{Binder, Source};
use super::expr::{Expr, expr, names_in};
use super::inputs::{Breadth, Inputs};
use super::recipe::{Maker, Recipe, Step};

const MOST_MAKERS: usize = 12;
/// The steps that only read, and so show what the others did.
const MOST_READERS: usize = 3;

fn maker(
    inputs: &Inputs<'_>,
    own: &OwnType,
    position: usize,
    follows_examples: bool,
) -> Option<Maker> {
    let function = &inputs.api.functions[position];
    let binders = inputs.binders(
        function,
        Breadth {
            is_wide: true,
            follows_examples,
        },
    );
    let argument = |(index, binder): (usize, &Binder)| {
        let strategy = binder.strategy();
        let drawn = expr!(draw(#strategy));
        match &function.parameters[index].1 {
            _ if own.lifetimes == 0 || !function.is_borrowed[index] => {
                function.argument(index, &drawn)
            }
            // The value outlives the function that draws what it borrows.
            ty if ty.is_sequence() => expr!(&*#drawn.leak()),
            _ => expr!(&*Box::leak(Box::new(#drawn))),
        }
    };
    let call = function.call(&Vec::from_iter(
        binders.ok()?.iter().enumerate().map(argument),
    ));
    let value = match function.output {
        Ty::Result(_) => expr!(accepted(|| #call.ok())),
        Ty::Option(_) => expr!(accepted(|| #call)),
        _ => call,
    };
    Some(Maker {
        value,
        function: Some(position),
    })
}

/// The ways in which a value might be made, the likeliest to be varied first.
pub fn makers(inputs: &Inputs<'_>, own: &OwnType, usable: &[usize]) -> Vec<Maker> {
    let functions = &inputs.api.functions;
    let mut positions = Vec::from_iter(usable.iter().copied().filter(|&at| {
        let function = &functions[at];
        *function.output.answer() == own.ty
            && !function.changes_its_receiver()
            && function.view.is_none()
    }));
    positions.sort_by_key(|&at| {
        (
            functions[at].types() != [&Ty::Text],
            functions[at].is_standard,
        )
    });
    let mut makers = Vec::new();
    if !own.constants.is_empty() && own.traits.contains("Clone") {
        let constants = own.constants.iter().map(|path| Expr::atom(path));
        let value = expr!(draw(generate::one_of([#(#constants),*])));
        makers.push(Maker {
            value,
            function: None,
        });
    }
    for position in positions {
        makers.extend(maker(inputs, own, position, true));
        if !functions[position].output.is_fallible() {
            makers.extend(maker(inputs, own, position, false));
        }
    }
    makers.dedup_by(|a, b| a.value == b.value);
    makers.truncate(MOST_MAKERS);
    makers
}

fn step(inputs: &Inputs<'_>, recipe: &Recipe, position: usize) -> Option<Step> {
    let function = &inputs.api.functions[position];
    let mut binders = inputs.binders(function, Breadth::MODERATE).ok()?;
    let call = function.call(&Vec::from_iter(binders.iter().map(Binder::variable)));
    binders.remove(0);
    let own = names_in(recipe.values());
    for binder in &mut binders {
        if recipe.is_clone && binder.strategy() == recipe.values() {
            binder.source = Source::Strategy(recipe.new_values());
        } else if names_in(binder.strategy()).is_superset(&own) {
            return None;
        }
    }
    Some(Step {
        binders,
        call,
        function: position,
    })
}

/// The methods that might be steps of the recipe at this position.
pub fn steps(inputs: &Inputs<'_>, position: usize, usable: &[usize]) -> Vec<Step> {
    let (functions, recipe) = (&inputs.api.functions, &inputs.recipes[position]);
    let is_later = |ty: &&Ty| {
        inputs.recipes[position + 1..]
            .iter()
            .any(|one| one.ty == **ty)
    };
    let methods = usable.iter().copied().filter(|&at| {
        let function = &functions[at];
        function.syntax == Syntax::Method
            && *function.types()[0].owned() == recipe.ty
            && !function.types().iter().any(is_later)
    });
    let (changing, mut reading): (Vec<_>, Vec<_>) =
        methods.partition(|&at| functions[at].changes_its_receiver());
    let is_plain = |function: &Function| {
        let shows = matches!(
            function.output.answer(),
            Ty::Primitive(_) | Ty::Text | Ty::List(_)
        );
        function.is_borrowed[0] && shows && !function.is_named("capacity")
    };
    reading.retain(|&at| recipe.is_clone && !changing.is_empty() && is_plain(&functions[at]));
    reading.sort_by_key(|&at| !functions[at].is_named("len count size get contains peek"));
    reading.truncate(MOST_READERS);
    let all = changing.into_iter().chain(reading);
    all.filter_map(|at| step(inputs, recipe, at)).collect()
}
