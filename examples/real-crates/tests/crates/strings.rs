//! strsim's distances and similarities.

use metamorphic::prelude::*;

metamorphic! {
    levenshtein: use packs::numeric::metric(strsim::levenshtein);
    damerau: use packs::numeric::metric(strsim::damerau_levenshtein);
    // Optimal string alignment is known to be no true metric.
    #[mt(skip(triangle))]
    alignment: use packs::numeric::metric(strsim::osa_distance);
    jaro: use packs::numeric::commutative(strsim::jaro);
    jaro_winkler: use packs::numeric::commutative(strsim::jaro_winkler);
    dice: use packs::numeric::commutative(strsim::sorensen_dice);
}
