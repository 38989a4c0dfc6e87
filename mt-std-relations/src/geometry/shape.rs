//! The shapes, their well-known text, and their form in pins.

use std::fmt;

use mt_core::support::fit::Convertible;
use serde_core::de::Error;
use serde_core::{Deserialize, Deserializer, Serialize, Serializer};

/// A point of the grid.
///
/// ```
/// let point = metamorphic::geometry::Point { x: 1, y: 2 };
/// assert_eq!(<[f64; 2]>::from(point), [1.0, 2.0]);
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[allow(missing_docs)]
pub struct Point {
    pub x: i32,
    pub y: i32,
}

/// A valid polygon, of either winding. A ring does not repeat its first vertex at its end.
///
/// ```
/// let relations = metamorphic::suite! { for p in metamorphic::geometry::polygons() { p.rings[0].len() >= 3 } };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
#[derive(Clone, PartialEq)]
pub struct Polygon {
    /// The exterior, and then the holes.
    pub rings: Vec<Vec<Point>>,
}

/// A geometry that is valid by the OGC's simple features. `Debug` gives well-known text.
///
/// ```
/// use metamorphic::geometry::{Point, Shape};
///
/// let line = Shape::LineString(vec![Point { x: 0, y: 0 }, Point { x: 2, y: 4 }]);
/// assert_eq!(format!("{line:?}"), "LINESTRING(0 0,2 4)");
/// ```
#[derive(Clone, PartialEq)]
#[allow(missing_docs)]
pub enum Shape {
    Point(Point),
    /// One segment.
    Line([Point; 2]),
    LineString(Vec<Point>),
    Triangle([Point; 3]),
    /// Two opposite corners.
    Rect([Point; 2]),
    Polygon(Polygon),
    MultiPoint(Vec<Point>),
    MultiLineString(Vec<Vec<Point>>),
    MultiPolygon(Vec<Polygon>),
    Collection(Vec<Shape>),
}

impl Convertible for Point {}
impl Convertible for Polygon {}
impl Convertible for Shape {}

impl From<Polygon> for Shape {
    fn from(polygon: Polygon) -> Self {
        Self::Polygon(polygon)
    }
}

impl fmt::Debug for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({} {})", self.x, self.y)
    }
}

fn bracketed(parts: impl IntoIterator<Item = String>) -> String {
    format!("({})", Vec::from_iter(parts).join(","))
}

fn path<'a>(points: impl IntoIterator<Item = &'a Point>) -> String {
    bracketed(points.into_iter().map(|Point { x, y }| format!("{x} {y}")))
}

fn rings(polygon: &Polygon) -> String {
    bracketed(
        polygon
            .rings
            .iter()
            .map(|ring| path(ring.iter().chain(ring.first()))),
    )
}

impl fmt::Debug for Polygon {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "POLYGON{}", rings(self))
    }
}

impl Shape {
    fn keyword(&self) -> &'static str {
        match self {
            Self::Point(_) => "POINT",
            Self::Line(_) => "LINE",
            Self::LineString(_) => "LINESTRING",
            Self::Triangle(_) => "TRIANGLE",
            Self::Rect(_) => "RECT",
            Self::Polygon(_) => "POLYGON",
            Self::MultiPoint(_) => "MULTIPOINT",
            Self::MultiLineString(_) => "MULTILINESTRING",
            Self::MultiPolygon(_) => "MULTIPOLYGON",
            Self::Collection(_) => "GEOMETRYCOLLECTION",
        }
    }
}

impl fmt::Debug for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let body = match self {
            Self::Point(point) => path([point]),
            Self::Line(points) | Self::Rect(points) => path(points),
            Self::Triangle(points) => path(points),
            Self::LineString(points) | Self::MultiPoint(points) => path(points),
            Self::Polygon(polygon) => rings(polygon),
            Self::MultiLineString(lines) => bracketed(lines.iter().map(path)),
            Self::MultiPolygon(polygons) => bracketed(polygons.iter().map(rings)),
            Self::Collection(shapes) => bracketed(shapes.iter().map(|shape| format!("{shape:?}"))),
        };
        write!(f, "{}{body}", self.keyword())
    }
}

// These forms are part of the pin format, and must stay readable.
impl Serialize for Point {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (self.x, self.y).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Point {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Deserialize::deserialize(deserializer).map(|(x, y)| Self { x, y })
    }
}

impl Serialize for Polygon {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.rings.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Polygon {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Deserialize::deserialize(deserializer).map(|rings| Self { rings })
    }
}

/// The keyword, the lists of lists of points, and the members of a collection.
impl Serialize for Shape {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let one = |points: &[Point]| vec![vec![points.to_vec()]];
        let (parts, members) = match self {
            Self::Point(point) => (one(&[*point]), &[][..]),
            Self::Line(points) | Self::Rect(points) => (one(points), &[][..]),
            Self::Triangle(points) => (one(points), &[][..]),
            Self::LineString(points) | Self::MultiPoint(points) => (one(points), &[][..]),
            Self::Polygon(Polygon { rings: lists }) | Self::MultiLineString(lists) => {
                (vec![lists.clone()], &[][..])
            }
            Self::MultiPolygon(all) => (
                all.iter().map(|polygon| polygon.rings.clone()).collect(),
                &[][..],
            ),
            Self::Collection(members) => (Vec::new(), &members[..]),
        };
        (self.keyword(), parts, members).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Shape {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (keyword, parts, members): (String, Vec<Vec<Vec<Point>>>, _) =
            Deserialize::deserialize(deserializer)?;
        let lists = parts.concat();
        let points = lists.concat();
        Ok(match (&*keyword, &points[..]) {
            ("POINT", &[point]) => Self::Point(point),
            ("LINE", &[a, b]) => Self::Line([a, b]),
            ("RECT", &[a, b]) => Self::Rect([a, b]),
            ("TRIANGLE", &[a, b, c]) => Self::Triangle([a, b, c]),
            ("LINESTRING", _) => Self::LineString(points),
            ("MULTIPOINT", _) => Self::MultiPoint(points),
            ("POLYGON", _) => Self::Polygon(Polygon { rings: lists }),
            ("MULTILINESTRING", _) => Self::MultiLineString(lists),
            ("MULTIPOLYGON", _) => {
                Self::MultiPolygon(parts.into_iter().map(|rings| Polygon { rings }).collect())
            }
            ("GEOMETRYCOLLECTION", _) => Self::Collection(members),
            _ => {
                return Err(D::Error::custom(format!(
                    "no shape is a {keyword:?} of {} points",
                    points.len()
                )));
            }
        })
    }
}
