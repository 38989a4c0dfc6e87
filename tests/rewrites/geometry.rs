//! Each relation of the geometry packs passes on right code, and fails on plausible wrong code.

use metamorphic::geometry::{Operation, Point, Polygon, Shape, polygons, shapes};
use metamorphic::packs::geometry as packs;
use metamorphic::{Relation, suite};

use crate::plane::{self, Parts, Xy, apart, cross, edges, turn};

fn intersects(a: Shape, b: Shape) -> bool {
    plane::distance(a, b) == 0.0
}

fn right() -> Vec<Relation> {
    suite! {
        #[mt(strict)] use packs::predicate(intersects);
        #[mt(strict)] use packs::measure(plane::area, 2);
        #[mt(strict)] use packs::distance(plane::distance);
        #[mt(strict)] use packs::hull(plane::hull);
        #[mt(strict)] use packs::overlay(plane::overlay);
        #[mt(strict)] use packs::nearest(plane::nearest);
    }
}

/// Looks only at the start of each segment, as if rings and lines were all closed and dense.
fn between_vertices(a: Shape, b: Shape) -> f64 {
    let (a, b) = (Parts::of(a).segments, Parts::of(b).segments);
    let all = a
        .iter()
        .flat_map(|[p, _]| b.iter().flatten().map(|q| apart(*p, *q)));
    all.fold(f64::MAX, f64::min)
}

/// Has a fast path for a lone point, with a half-open box.
fn intersects_by_box(a: Shape, b: Shape) -> bool {
    match a {
        Shape::Point(p)
            if Parts::of(b.clone())
                .segments
                .iter()
                .flatten()
                .all(|q| q[0] <= f64::from(p.x)) =>
        {
            false
        }
        _ => intersects(a, b),
    }
}

/// Forgets the edge that closes a ring.
fn open_rings(shape: Shape) -> Shape {
    match shape {
        Shape::Polygon(polygon) => Shape::MultiLineString(polygon.rings),
        shape => shape,
    }
}

/// Takes the first corner of a polygon for its winding.
fn area_by_first_turn(shape: Shape) -> f64 {
    let Shape::Polygon(polygon) = shape else {
        return plane::area(shape);
    };
    let edges = edges(&polygon);
    let signed = edges
        .iter()
        .map(|[a, b]| turn([0.0; 2], *a, *b) / 2.0)
        .sum::<f64>();
    if turn(edges[0][0], edges[0][1], edges[1][1]) > 0.0 {
        signed
    } else {
        -signed
    }
}

fn width(shape: Shape) -> f64 {
    Parts::of(shape)
        .segments
        .iter()
        .map(|[a, b]| (a[0] - b[0]).abs())
        .sum()
}

fn hull_sorted_by_x(mut points: Vec<Point>) -> Vec<Xy> {
    points.sort_by_key(|point| point.x);
    plane::chain(points)
}

/// Takes polygons whose edges do not cross to be apart, and then trusts the first one's start.
fn overlay_by_crossings(a: Polygon, b: Polygon, operation: Operation) -> f64 {
    let crosses = edges(&a)
        .iter()
        .any(|one| edges(&b).iter().any(|other| cross(*one, *other)));
    let starts_inside = intersects(Shape::Point(a.rings[0][0]), b.clone().into());
    match operation {
        Operation::Intersection if !crosses => {
            if starts_inside {
                plane::area(a.into())
            } else {
                0.0
            }
        }
        _ => plane::overlay(a, b, operation),
    }
}

fn overlay_in_one_quadrant(a: Polygon, b: Polygon, operation: Operation) -> f64 {
    let is_positive = a.rings[0].iter().all(|point| point.x >= 0);
    if is_positive {
        plane::overlay(a, b, operation)
    } else {
        0.0
    }
}

/// Searches only a window of the points, as they are sorted by `x`.
fn nearest_in_a_window(mut points: Vec<Point>, query: Point, k: usize) -> Vec<Xy> {
    points.sort_by_key(|point| (point.x - query.x).abs());
    points.truncate(k + 1);
    plane::nearest(points, query, k)
}

fn nearest_in_first_leaf(points: Vec<Point>, query: Point, k: usize) -> Vec<Xy> {
    plane::nearest(points.into_iter().take(k.max(4)).collect(), query, k)
}

fn wrong() -> Vec<Relation> {
    [
        suite! { use packs::predicate(|a, b| between_vertices(a, b) == 0.0) },
        suite! { use packs::predicate(intersects_by_box) },
        suite! { use packs::predicate(|a, b| intersects(open_rings(a), b)) },
        suite! { use packs::measure(area_by_first_turn, 2) },
        suite! { use packs::measure(width, 1) },
        suite! { use packs::distance(between_vertices) },
        suite! { use packs::distance(|a, b| plane::distance(open_rings(a), b).powi(2)) },
        suite! { use packs::hull(hull_sorted_by_x) },
        suite! { use packs::overlay(overlay_by_crossings) },
        suite! { use packs::overlay(overlay_in_one_quadrant) },
        suite! { use packs::nearest(nearest_in_a_window) },
        suite! { use packs::nearest(nearest_in_first_leaf) },
    ]
    .concat()
}

#[test]
fn right_code_passes() {
    for relation in right() {
        let outcome = relation.runner().seed(1).run();
        assert!(outcome.passed(), "{outcome}");
    }
    crate::assert_documented(&right(), include_str!("../../docs/geometry.md"));
}

#[test]
fn every_relation_catches_wrong_code() {
    let wrong = wrong();
    let is_caught = |relation: &Relation| {
        let twins = wrong
            .iter()
            .filter(|twin| (twin.name(), twin.pack()) == (relation.name(), relation.pack()));
        let mut outcomes = twins.map(|twin| twin.runner().seed(1).cases(1_000).run());
        outcomes.any(|outcome| outcome.is_violated() && !outcome.to_string().contains("panicked"))
    };
    let missed = Vec::from_iter(
        right()
            .iter()
            .filter(|each| !is_caught(each))
            .map(|each| (each.pack(), each.name())),
    );
    assert_eq!(missed, []);
}

fn stored(shape: &Shape) -> Shape {
    serde_json::from_str(&serde_json::to_string(shape).unwrap()).unwrap()
}

fn has_crossing_edges(polygon: &Polygon) -> bool {
    let edges = edges(polygon);
    edges
        .iter()
        .any(|one| edges.iter().any(|other| cross(*one, *other)))
}

metamorphic::metamorphic! {
    #[mt(seed = 1, allow(constant_output))]
    for polygon in polygons() {
        polygons_are_valid: !has_crossing_edges(polygon) && plane::area(Shape::Polygon(polygon)) > 0.0;
    }

    #[mt(seed = 1)]
    for shape in shapes() {
        a_shape_is_stored_whole: stored(shape) == shape;
    }
}

#[test]
fn a_shape_stored_in_format_1_opens() {
    let json = r#"["GEOMETRYCOLLECTION",[],[["POLYGON",[[[[0,0],[2,0],[0,2]]]],[]]]]"#;
    let shape: Shape = serde_json::from_str(json).unwrap();
    assert_eq!(
        format!("{shape:?}"),
        "GEOMETRYCOLLECTION(POLYGON((0 0,2 0,0 2,0 0)))"
    );
}
