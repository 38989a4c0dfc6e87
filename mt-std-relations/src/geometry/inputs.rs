//! Generators of shapes. All coordinates are even, so that every edge has a midpoint on the grid.

use mt_core::generate::{Gen, draw, from_fn, one_of, vec};

use super::plane::{is_simple, turn};
use super::{Point, Polygon, Shape, retype};

fn at(x: i32, y: i32) -> Point {
    Point { x: 2 * x, y: 2 * y }
}

fn step() -> i32 {
    draw(one_of(0..5))
}

/// Points of a grid of five by five.
///
/// ```
/// let relations = metamorphic::suite! { for p in metamorphic::geometry::points() { p.x % 2 == 0 } };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
pub fn points() -> Gen<Point> {
    from_fn(|| at(step(), step()))
}

/// One to forty points, which often repeat or stand in line.
///
/// ```
/// let relations = metamorphic::suite! { for set in metamorphic::geometry::point_sets() { set.len() > 0 } };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
pub fn point_sets() -> Gen<Vec<Point>> {
    from_fn(|| draw(vec(points(), 1..=draw(one_of([40, 8, 5])))))
}

fn rectangle() -> Vec<Point> {
    let (left, bottom) = (draw(one_of(0..4)), draw(one_of(0..4)));
    let (right, top) = (draw(one_of(left + 1..5)), draw(one_of(bottom + 1..5)));
    vec![
        at(left, bottom),
        at(right, bottom),
        at(right, top),
        at(left, top),
    ]
}

/// Each point goes into the first edge where the ring stays simple.
fn ring() -> Vec<Point> {
    let mut ring: Vec<Point> = Vec::new();
    for point in draw(vec(points(), 3..=7)) {
        if ring.len() < 2 && !ring.contains(&point) {
            ring.push(point);
            continue;
        }
        let with_it = |place| [&ring[..place], &[point], &ring[place..]].concat();
        if let Some(longer) = (1..=ring.len())
            .rev()
            .map(with_it)
            .find(|ring| is_simple(ring))
        {
            ring = longer;
        }
    }
    if let [a, ref rest @ ..] = ring[..]
        && rest.len() < 2
    {
        let b = rest.first().copied().unwrap_or(Point { x: a.x + 2, ..a });
        let (above, beside) = (Point { y: a.y + 2, ..a }, Point { x: a.x + 2, ..a });
        ring = vec![
            a,
            b,
            if turn(a, b, above) == 0 {
                beside
            } else {
                above
            },
        ];
    }
    ring
}

fn polygon() -> Polygon {
    let rings = match draw(one_of(0..8)) {
        0..5 => vec![ring()],
        5 | 6 => vec![rectangle()],
        _ => vec![vec![at(-1, -1), at(6, -1), at(6, 6), at(-1, 6)], ring()],
    };
    Polygon { rings }
}

/// Triangles, rectangles and other polygons, at times concave or with a hole.
///
/// ```
/// let relations = metamorphic::suite! { for p in metamorphic::geometry::polygons() { p.rings.len() <= 2 } };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
pub fn polygons() -> Gen<Polygon> {
    from_fn(polygon)
}

/// It may cross itself, double back, close or stay at a vertex, but it has a length.
fn line() -> Vec<Point> {
    let mut line = draw(vec(points(), 2..=draw(one_of([5, 2]))));
    let start = line[0];
    if line.iter().all(|point| *point == start) {
        line[0].x += 2;
    } else if draw(one_of(0..6)) == 5 {
        line.push(start);
    }
    line
}

/// Two polygons that touch at most in a point, on either side of a vertical line.
fn polygons_apart() -> Vec<Polygon> {
    let (left, mut right) = (ring(), ring());
    let end = left.iter().map(|point| point.x).max().unwrap_or(0);
    let start = right.iter().map(|point| point.x).min().unwrap_or(0);
    let may_share_an_edge = left.iter().filter(|point| point.x == end).count() > 1;
    let gap = if may_share_an_edge { 2 } else { 0 };
    right
        .iter_mut()
        .for_each(|point| point.x += end + gap - start);
    vec![
        Polygon { rings: vec![left] },
        Polygon { rings: vec![right] },
    ]
}

/// Shapes of every type.
///
/// ```
/// use metamorphic::geometry::{Shape, shapes};
///
/// let relations = metamorphic::suite! { for s in shapes() { !matches!(s, Shape::Rect(_)) } };
/// assert_eq!(relations[0].runner().seed(1).run().value("s"), Some("RECT(0 0,2 2)"));
/// ```
pub fn shapes() -> Gen<Shape> {
    from_fn(|| {
        let is_retyped = draw(one_of([false, false, true]));
        let shape = match draw(one_of(0..12)) {
            0 | 1 => Shape::Point(draw(points())),
            2..5 => Shape::LineString(line()),
            5..9 => Shape::Polygon(polygon()),
            9 => Shape::MultiPoint(draw(vec(points(), 1..=4))),
            10 => Shape::MultiLineString(draw(vec(from_fn(line), 1..=3))),
            _ => Shape::MultiPolygon(polygons_apart()),
        };
        if is_retyped { retype(shape) } else { shape }
    })
}
