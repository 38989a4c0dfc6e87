//! Rewrites, and the packs for SQL engines and geometry.

#![deny(unused)]

#[cfg(feature = "geometry")]
mod geometry;
#[cfg(feature = "geometry")]
mod plane;
mod rules;
#[cfg(feature = "sql")]
mod sql;

/// The catalogue leaves these packs to the page of their feature.
#[cfg(any(feature = "geometry", feature = "sql"))]
fn assert_documented(relations: &[metamorphic::Relation], page: &str) {
    for relation in relations {
        let name = relation.name();
        assert!(
            relation.docs().starts_with("Applies"),
            "{name} does not say when it applies"
        );
        assert!(
            page.contains(&format!("`{name}`")),
            "{name} is not in its page"
        );
    }
}
