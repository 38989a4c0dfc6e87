//! Exact maps of the plane, and other ways to write the same shape.

use mt_core::generate::{Gen, draw, from_fn, one_of};
use serde_core::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Point, Polygon, Shape};

/// A turn or a reflection of the grid, then a scaling, then a shift.
///
/// ```
/// use metamorphic::geometry::{Map, Point};
///
/// let map = Map { swaps_axes: true, flips: [true, false], scale: 2, shift: [0, 10] };
/// assert_eq!(map.point(Point { x: 1, y: 2 }), Point { x: -4, y: 12 });
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Map {
    pub swaps_axes: bool,
    pub flips: [bool; 2],
    pub scale: i32,
    pub shift: [i32; 2],
}

/// Maps that keep every coordinate an integer.
///
/// ```
/// use metamorphic::geometry::{exact_maps, points};
///
/// let relations = metamorphic::suite! {
///     for map in exact_maps(), a in points(), b in points() { (map.point(a) == map.point(b)) == (a == b) }
/// };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
pub fn exact_maps() -> Gen<Map> {
    from_fn(|| {
        let flag = || draw(one_of([false, true]));
        let shift = || draw(one_of([0, 0, 1, -4, -9, 100]));
        Map {
            swaps_axes: flag(),
            flips: [flag(), flag()],
            scale: draw(one_of([1, 1, 2, 3])),
            shift: [shift(), shift()],
        }
    })
}

/// This form is part of the pin format, and must stay readable.
impl Serialize for Map {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (self.swaps_axes, self.flips, self.scale, self.shift).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Map {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (swaps_axes, flips, scale, shift) = Deserialize::deserialize(deserializer)?;
        Ok(Self {
            swaps_axes,
            flips,
            scale,
            shift,
        })
    }
}

impl Map {
    /// Where any point goes, on the grid or not.
    pub fn coordinates(self, [x, y]: [f64; 2]) -> [f64; 2] {
        let turned = if self.swaps_axes { [y, x] } else { [x, y] };
        [0, 1].map(|axis| {
            let factor = if self.flips[axis] {
                -self.scale
            } else {
                self.scale
            };
            turned[axis] * f64::from(factor) + f64::from(self.shift[axis])
        })
    }

    /// Where a point goes.
    pub fn point(self, point: Point) -> Point {
        let [x, y] = self.coordinates(point.into()).map(|exact| exact as i32);
        Point { x, y }
    }

    /// Where each of some points goes.
    pub fn points(self, points: Vec<Point>) -> Vec<Point> {
        points.into_iter().map(|point| self.point(point)).collect()
    }

    /// The image of a polygon. A reflection changes its winding.
    pub fn polygon(self, polygon: Polygon) -> Polygon {
        let rings = polygon.rings.into_iter().map(|ring| self.points(ring));
        Polygon {
            rings: rings.collect(),
        }
    }

    /// The image of a shape.
    pub fn shape(self, mut shape: Shape) -> Shape {
        each_list(&mut shape, &mut |points, _| {
            *points = self.points(std::mem::take(points))
        });
        shape
    }
}

#[derive(Clone, Copy, PartialEq)]
enum List {
    /// The points of a set, or those of a type with no room for another.
    Loose,
    Path,
    Ring,
}

fn each_list(shape: &mut Shape, edit: &mut dyn FnMut(&mut Vec<Point>, List)) {
    let mut fixed = |points: &mut [Point]| {
        let mut list = points.to_vec();
        edit(&mut list, List::Loose);
        points.copy_from_slice(&list);
    };
    match shape {
        Shape::Point(point) => fixed(std::slice::from_mut(point)),
        Shape::Line(points) | Shape::Rect(points) => fixed(points),
        Shape::Triangle(points) => fixed(points),
        Shape::MultiPoint(points) => fixed(points),
        Shape::LineString(points) => edit(points, List::Path),
        Shape::MultiLineString(lines) => lines.iter_mut().for_each(|line| edit(line, List::Path)),
        Shape::Polygon(polygon) => polygon
            .rings
            .iter_mut()
            .for_each(|ring| edit(ring, List::Ring)),
        Shape::MultiPolygon(polygons) => {
            let rings = polygons.iter_mut().flat_map(|polygon| &mut polygon.rings);
            rings.for_each(|ring| edit(ring, List::Ring));
        }
        Shape::Collection(shapes) => shapes.iter_mut().for_each(|shape| each_list(shape, edit)),
    }
}

/// Starts each ring, triangle and set of points at another vertex.
///
/// ```
/// # use metamorphic::geometry::*;
/// let relations = metamorphic::suite! { for p in polygons() { rotate_start(p.clone().into()) != Shape::Polygon(p) } };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
pub fn rotate_start(mut shape: Shape) -> Shape {
    each_list(&mut shape, &mut |points, kind| {
        if kind != List::Path && points.len() > 1 {
            let start = draw(one_of(1..points.len()));
            points.rotate_left(start);
        }
    });
    shape
}

/// Runs through each ring and line the other way.
///
/// ```
/// # use metamorphic::geometry::*;
/// let relations = metamorphic::suite! { for s in shapes() { reverse_winding(reverse_winding(s)) == s } };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
pub fn reverse_winding(mut shape: Shape) -> Shape {
    each_list(&mut shape, &mut |points, _| points.reverse());
    shape
}

/// Adds a vertex on an edge of each ring and line string: its midpoint, or at times its start again.
///
/// ```
/// # use metamorphic::geometry::*;
/// let relations = metamorphic::suite! { for p in polygons() { add_vertex(p.clone().into()) != Shape::Polygon(p) } };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
pub fn add_vertex(mut shape: Shape) -> Shape {
    each_list(&mut shape, &mut |points, kind| {
        if kind != List::Loose {
            let edge = draw(one_of(
                0..points.len().saturating_sub(usize::from(kind == List::Path)),
            ));
            let (a, b) = (points[edge], points[(edge + 1) % points.len()]);
            let repeats = draw(one_of([false, false, false, true]));
            points.insert(edge + 1, midpoint(a, b).filter(|_| !repeats).unwrap_or(a));
        }
    });
    shape
}

pub(super) fn midpoint(a: Point, b: Point) -> Option<Point> {
    let (x, y) = (a.x + b.x, a.y + b.y);
    (x % 2 == 0 && y % 2 == 0).then_some(Point { x: x / 2, y: y / 2 })
}

fn rectangle([a, c]: [Point; 2]) -> Vec<Point> {
    vec![a, Point { x: c.x, y: a.y }, c, Point { x: a.x, y: c.y }]
}

/// The same shape in the most general type for one part, if it has only one.
fn plain(shape: Shape) -> Shape {
    match shape {
        Shape::Line(ends) => Shape::LineString(ends.into()),
        Shape::Triangle(corners) => Polygon {
            rings: vec![corners.into()],
        }
        .into(),
        Shape::Rect(corners) => Polygon {
            rings: vec![rectangle(corners)],
        }
        .into(),
        Shape::MultiPoint(points) if points.len() == 1 => Shape::Point(points[0]),
        Shape::MultiLineString(mut lines) if lines.len() == 1 => Shape::LineString(lines.remove(0)),
        Shape::MultiPolygon(mut polygons) if polygons.len() == 1 => polygons.remove(0).into(),
        Shape::Collection(mut shapes) if shapes.len() == 1 => plain(shapes.remove(0)),
        shape => shape,
    }
}

/// The same set of points as another type, such as a `Rect` for a polygon of four right angles.
///
/// ```
/// # use metamorphic::geometry::*;
/// let relations = metamorphic::suite! { for s in shapes() { retype(s) != s } };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
pub fn retype(shape: Shape) -> Shape {
    let plain = plain(shape.clone());
    let mut forms = vec![plain.clone()];
    match &plain {
        Shape::Point(point) => forms.push(Shape::MultiPoint(vec![*point])),
        Shape::LineString(points) => {
            forms.extend(points[..].try_into().map(Shape::Line));
            forms.push(Shape::MultiLineString(vec![points.clone()]));
        }
        Shape::Polygon(polygon) => {
            if let [ring] = &polygon.rings[..] {
                forms.extend(ring[..].try_into().map(Shape::Triangle));
                if let [a, _, c, _] = ring[..]
                    && rectangle([a, c]).iter().all(|corner| ring.contains(corner))
                    && a.x != c.x
                    && a.y != c.y
                {
                    forms.push(Shape::Rect([a, c]));
                }
            }
            forms.push(Shape::MultiPolygon(vec![polygon.clone()]));
        }
        _ => {}
    }
    forms.push(Shape::Collection(vec![plain]));
    forms.retain(|form| *form != shape);
    draw(one_of(forms))
}

/// A polygon from another start, in either winding, and at times with one more vertex.
pub(super) fn respell(polygon: Polygon) -> Polygon {
    let mut shape = rotate_start(polygon.into());
    for change in [reverse_winding, add_vertex] {
        if draw(one_of([false, true])) {
            shape = change(shape);
        }
    }
    match shape {
        Shape::Polygon(polygon) => polygon,
        _ => unreachable!("these changes keep the type"),
    }
}
