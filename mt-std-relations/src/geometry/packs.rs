//! Packs for predicates, measures, hulls, overlays and nearest neighbours.

use mt_core::compare::prefix;
use mt_core::generate::{draw, one_of};

use super::Operation::{self, Difference, Intersection, Union};
use super::plane::{corners, squared_distance};
use super::transform::{midpoint, respell};
use super::{Map, Point, Polygon, Shape};
use super::{
    add_vertex, exact_maps, point_sets, points, polygons, retype, reverse_winding, rotate_start,
    shapes,
};
use crate::sequence::{concatenate, shuffle};

fn scaled(measure: f64, map: Map, dimension: i32) -> f64 {
    measure * f64::from(map.scale).powi(dimension)
}

/// The corners of a hull. A vertex off the grid becomes one that no input has.
fn outline(vertices: Vec<[f64; 2]>) -> Vec<Point> {
    let on_grid = |value: f64| {
        if value.fract() == 0.0 && value.abs() < 1e6 {
            value as i32
        } else {
            1_000_000
        }
    };
    corners(
        vertices
            .into_iter()
            .map(|[x, y]| Point {
                x: on_grid(x),
                y: on_grid(y),
            })
            .collect(),
    )
}

fn with_a_point_between(mut set: Vec<Point>) -> Vec<Point> {
    let [a, b] = [(); 2].map(|()| draw(one_of(set.clone())));
    set.insert(draw(one_of(0..=set.len())), midpoint(a, b).unwrap_or(a));
    set
}

/// Squared, in the order given. Which of two equally near points is found does not matter.
fn distances(found: Vec<[f64; 2]>, query: Point) -> Vec<f64> {
    let [x, y] = query.into();
    found
        .into_iter()
        .map(|[a, b]| (a - x).powi(2) + (b - y).powi(2))
        .collect()
}

fn images(found: Vec<[f64; 2]>, map: Map) -> Vec<[f64; 2]> {
    found
        .into_iter()
        .map(|point| map.coordinates(point))
        .collect()
}

fn with_a_point_beyond(set: Vec<Point>, query: Point) -> Vec<Point> {
    let farthest = set
        .iter()
        .map(|point| squared_distance(*point, query))
        .max()
        .unwrap_or(0);
    let beyond = Point {
        x: query.x + farthest.isqrt() as i32 + 1,
        ..query
    };
    concatenate(vec![beyond], set)
}

crate::pack! {
    /// For a relation between two shapes, such as `intersects`, `contains` or a DE-9IM matrix.
    pub predicate<R: PartialEq>(holds: fn(Shape, Shape) -> R) {
        for a: Shape in shapes(), b: Shape in shapes() {
            for map: Map in exact_maps() {
                /// Applies if the answer has no direction and no length in it.
                ignores_exact_maps: holds(map.shape(a), map.shape(b)) == holds(a, b);
            }
            /// Applies to every predicate on sets of points.
            ignores_the_start: holds(rotate_start(a), rotate_start(b)) == holds(a, b);
            /// Applies if rings may have either winding.
            ignores_winding: { holds(reverse_winding(a), b) == holds(a, b); holds(a, reverse_winding(b)) == holds(a, b) }
            /// Applies to every predicate on sets of points.
            ignores_an_added_vertex: { holds(add_vertex(a), b) == holds(a, b); holds(a, add_vertex(b)) == holds(a, b) }
            /// Applies if every type is supported.
            ignores_the_type: { holds(retype(a), b) == holds(a, b); holds(a, retype(b)) == holds(a, b) }
        }
    }

    /// For a length, with a `dimension` of 1, or an area, with one of 2.
    pub measure(size: fn(Shape) -> f64, dimension: i32) {
        for a: Shape in shapes() {
            for map: Map in exact_maps() {
                /// Applies to a measure without a sign.
                follows_exact_maps: size(map.shape(a)) ~= scaled(size(a), map, dimension);
            }
            /// Applies to a measure without a sign.
            ignores_start_and_winding: size(reverse_winding(rotate_start(a))) ~= size(a);
            /// Applies to every measure.
            ignores_an_added_vertex: size(add_vertex(a)) ~= size(a);
            /// Applies if every type is supported.
            ignores_the_type: size(retype(a)) ~= size(a);
        }
    }

    /// For the least distance between two shapes.
    pub distance(between: fn(Shape, Shape) -> f64) {
        for a: Shape in shapes(), b: Shape in shapes() {
            /// Applies always.
            is_symmetric: between(b, a) ~= between(a, b);
            for map: Map in exact_maps() {
                /// Applies in the plane.
                follows_exact_maps: between(map.shape(a), map.shape(b)) ~= scaled(between(a, b), map, 1);
            }
            /// Applies if rings may have either winding.
            ignores_start_and_winding: between(reverse_winding(rotate_start(a)), b) ~= between(a, b);
            /// Applies if edges count, and not only vertices.
            ignores_an_added_vertex: between(add_vertex(a), b) ~= between(a, b);
            /// Applies if every type is supported.
            ignores_the_type: between(retype(a), b) ~= between(a, b);
        }
    }

    /// For a convex hull, given as its vertices in order. It may be closed, and keep points on its edges.
    pub hull(vertices: fn(Vec<Point>) -> Vec<[f64; 2]>) {
        for set: Vec<Point> in point_sets() {
            /// Applies always.
            ignores_order: outline(vertices(shuffle(set))) == outline(vertices(set));
            /// Applies always: the new point is between two others, or repeats one.
            ignores_an_inner_point: outline(vertices(with_a_point_between(set))) == outline(vertices(set));
            for map: Map in exact_maps() {
                /// Applies in the plane.
                follows_exact_maps: outline(vertices(map.points(set))) == corners(map.points(outline(vertices(set))));
            }
        }
    }

    /// For the area of what a boolean operation makes of two polygons.
    #[mt(tolerance = 1e-5)]
    pub overlay(area: fn(Polygon, Polygon, Operation) -> f64) {
        for a: Polygon in polygons(), b: Polygon in polygons() {
            /// Applies always.
            commutes: { area(b, a, Intersection) ~= area(a, b, Intersection); area(b, a, Union) ~= area(a, b, Union) }
            /// Applies always: the union is the intersection and the two differences.
            parts_add_up: area(a, b, Intersection) + area(a, b, Difference) + area(b, a, Difference) ~= area(a, b, Union);
            /// Applies always.
            difference_is_the_rest: area(a, b, Difference) + area(a, b, Intersection) ~= area(a, a, Intersection);
            for operation: Operation in one_of([Intersection, Union, Difference]) {
                /// Applies if rings may have either winding.
                ignores_spelling: area(respell(a), respell(b), operation) ~= area(a, b, operation);
                for map: Map in exact_maps() {
                    /// Applies if rings may have either winding.
                    follows_exact_maps: scaled(area(map.polygon(a), map.polygon(b), operation), map, -2) ~= area(a, b, operation);
                }
            }
        }
    }

    /// For an index that gives the `k` points nearest to a query, the nearest first.
    pub nearest(find: fn(Vec<Point>, Point, usize) -> Vec<[f64; 2]>) {
        for set: Vec<Point> in point_sets(), query: Point in points(), k: usize in 1..=set.len() {
            /// Applies to an exact search.
            ignores_order: distances(find(shuffle(set), query, k), query) == distances(find(set, query, k), query);
            /// Applies to an exact search.
            is_a_prefix: prefix(distances(find(set, query, k), query), distances(find(set, query, set.len()), query));
            /// Applies to an exact search.
            ignores_a_far_point: distances(find(with_a_point_beyond(set, query), query, k), query) == distances(find(set, query, k), query);
            /// Applies if equal points are all kept.
            finds_the_query_first: distances(find(concatenate(set, vec![query]), query, k + 1), query) == concatenate(vec![0.0], distances(find(set, query, k), query));
            for map: Map in exact_maps() {
                /// Applies to Euclidean distance.
                follows_exact_maps: distances(find(map.points(set), map.point(query), k), map.point(query)) == distances(images(find(set, query, k), map), map.point(query));
            }
        }
    }
}
