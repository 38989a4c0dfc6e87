//! The geometry packs on geo, parry and rstar. The ignored tests print a failure for each cause.

use geo::{
    Area, BooleanOps, Contains, ConvexHull, Covers, Distance, Euclidean, Geometry, Intersects,
    MultiPoint, Relate, wkt,
};
use metamorphic::geometry::{Operation, Point, Polygon};
use metamorphic::packs::geometry as packs;
use metamorphic::{Relation, suite};
use parry2d_f64::math::Vector;

fn intersects(a: Geometry, b: Geometry) -> bool {
    a.intersects(&b)
}

fn contains(a: Geometry, b: Geometry) -> bool {
    a.contains(&b)
}

fn covers(a: Geometry, b: Geometry) -> bool {
    a.covers(&b)
}

fn relate(a: Geometry, b: Geometry) -> geo::relate::IntersectionMatrix {
    a.relate(&b)
}

fn area(shape: Geometry) -> f64 {
    shape.unsigned_area()
}

fn distance(a: Geometry, b: Geometry) -> f64 {
    Euclidean.distance(&a, &b)
}

fn hull(points: Vec<Point>) -> Vec<[f64; 2]> {
    let hull = MultiPoint::from(points).convex_hull();
    hull.exterior().coords().map(|c| [c.x, c.y]).collect()
}

fn overlay(a: geo::Polygon, b: geo::Polygon, operation: Operation) -> f64 {
    let result = match operation {
        Operation::Intersection => a.intersection(&b),
        Operation::Union => a.union(&b),
        Operation::Difference => a.difference(&b),
    };
    result.unsigned_area()
}

fn rstar_nearest(points: Vec<Point>, query: Point, k: usize) -> Vec<[f64; 2]> {
    let tree = rstar::RTree::<[f64; 2]>::bulk_load(points.into_iter().map(Into::into).collect());
    tree.nearest_neighbor_iter(query.into())
        .take(k)
        .copied()
        .collect()
}

fn rstar_nearest_after_inserts(points: Vec<Point>, query: Point, k: usize) -> Vec<[f64; 2]> {
    let mut tree = rstar::RTree::<[f64; 2]>::new();
    points
        .into_iter()
        .for_each(|point| tree.insert(point.into()));
    tree.nearest_neighbor_iter(query.into())
        .take(k)
        .copied()
        .collect()
}

fn vectors(points: &[Point]) -> Vec<Vector> {
    points
        .iter()
        .map(|p| Vector::new(p.x.into(), p.y.into()))
        .collect()
}

fn parry_hull(points: Vec<Point>) -> Vec<[f64; 2]> {
    // It asks for two distinct points.
    metamorphic::assume!(points.iter().any(|point| *point != points[0]));
    let hull = parry2d_f64::transformation::convex_hull(&vectors(&points));
    hull.iter().map(|v| [v.x, v.y]).collect()
}

/// parry only intersects, and wants counter-clockwise rings with no holes or repeated vertices.
fn parry_overlay(a: Polygon, b: Polygon, operation: Operation) -> f64 {
    metamorphic::assume!(a.rings.len() == 1 && b.rings.len() == 1);
    let signed = |ring: &[Vector]| {
        let next = ring.iter().cycle().skip(1);
        ring.iter()
            .zip(next)
            .map(|(a, b)| a.perp_dot(*b) / 2.0)
            .sum::<f64>()
    };
    let [a, b] = [a, b].map(|polygon| {
        let mut ring = vectors(&polygon.rings[0]);
        ring.dedup();
        if signed(&ring) < 0.0 {
            ring.reverse();
        }
        ring
    });
    let parts = parry2d_f64::transformation::polygons_intersection_points(&a, &b);
    metamorphic::assume!(parts.is_ok());
    let shared = parts
        .unwrap()
        .iter()
        .map(|part| signed(part).abs())
        .sum::<f64>();
    match operation {
        Operation::Intersection => shared,
        Operation::Union => signed(&a) + signed(&b) - shared,
        Operation::Difference => signed(&a) - shared,
    }
}

fn search<const N: usize>(subjects: [(&str, Vec<Relation>); N]) {
    for (subject, relations) in subjects {
        for relation in relations {
            for failure in relation.runner().seed(1).cases(2_000).failures() {
                println!("{subject}: {failure}");
            }
        }
    }
}

#[test]
#[ignore = "a search"]
fn search_geo_predicates() {
    search([
        ("intersects", suite! { use packs::predicate(intersects) }),
        ("contains", suite! { use packs::predicate(contains) }),
        ("covers", suite! { use packs::predicate(covers) }),
        ("relate", suite! { use packs::predicate(relate) }),
    ]);
}

#[test]
#[ignore = "a search"]
fn search_geo_measures() {
    search([
        ("hull", suite! { use packs::hull(hull) }),
        ("area", suite! { use packs::measure(area, 2) }),
        ("distance", suite! { use packs::distance(distance) }),
        ("overlay", suite! { use packs::overlay(overlay) }),
    ]);
}

#[test]
#[ignore = "a search"]
fn search_parry() {
    search([
        ("hull", suite! { use packs::hull(parry_hull) }),
        ("overlay", suite! { use packs::overlay(parry_overlay) }),
    ]);
}

#[test]
#[ignore = "a search"]
fn search_rstar() {
    search([
        ("in bulk", suite! { use packs::nearest(rstar_nearest) }),
        (
            "by inserts",
            suite! { use packs::nearest(rstar_nearest_after_inserts) },
        ),
    ]);
}

// Each test below asserts a wrong answer, and so fails once its fault is fixed.

#[test]
fn a_multipolygon_contains_a_multipoint_in_its_hole() {
    let frame =
        wkt!(MULTIPOLYGON(((-2. -2.,12. -2.,12. 12.,-2. 12.,-2. -2.),(0. 0.,6. 4.,0. 2.,0. 0.))));
    assert!(!frame.contains(&wkt!(POINT(2. 2.))));
    assert!(frame.contains(&wkt!(MULTIPOINT(2. 2.))));
}

#[test]
fn a_multilinestring_does_not_contain_an_edge_that_it_crosses() {
    let lines = wkt!(MULTILINESTRING((0. 2.,4. 0.,0. 0.,2. 2.)));
    assert!(!lines.contains(&wkt!(LINESTRING(0. 2.,4. 0.))));
}

#[test]
fn relate_puts_an_edge_outside_its_ring_where_a_vertex_lies_on_it() {
    let ring = wkt!(LINESTRING(0. 4.,0. 0.,1. 4.,2. 8.,2. 4.,0. 4.));
    assert!(!wkt!(LINESTRING(2. 4.,0. 4.)).relate(&ring).is_within());
}

#[test]
fn parry_leaves_an_end_out_of_the_hull_of_a_vertical_line() {
    let points = [1, 0, 2].map(|y| Point { x: 0, y });
    assert!(!parry_hull(points.into()).contains(&[0.0, 2.0]));
}

#[test]
fn parry_finds_an_intersection_larger_than_its_triangle() {
    let triangle = |x, y| Polygon {
        rings: vec![[(0, 0), (x, y), (0, 2)].map(|(x, y)| Point { x, y }).into()],
    };
    // Each has an area of 2.
    assert!(parry_overlay(triangle(2, 0), triangle(2, 4), Operation::Intersection) > 2.5);
}
