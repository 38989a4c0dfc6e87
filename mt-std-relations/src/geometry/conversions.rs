//! Shapes as the types of `geo-types`.

use geo_types::{
    Coord, Geometry, GeometryCollection, Line, LineString, MultiLineString, MultiPolygon, Rect,
    Triangle,
};

use super::{Point, Polygon, Shape};

impl From<Point> for [f64; 2] {
    fn from(point: Point) -> Self {
        [point.x.into(), point.y.into()]
    }
}

impl From<Point> for Coord {
    fn from(point: Point) -> Self {
        <[f64; 2]>::from(point).into()
    }
}

impl From<Point> for geo_types::Point {
    fn from(point: Point) -> Self {
        Self(point.into())
    }
}

impl From<Polygon> for geo_types::Polygon {
    fn from(polygon: Polygon) -> Self {
        let mut rings = polygon.rings.into_iter().map(LineString::from);
        let exterior = rings.next().unwrap_or_else(|| LineString::new(Vec::new()));
        Self::new(exterior, rings.collect())
    }
}

impl From<Shape> for Geometry {
    fn from(shape: Shape) -> Self {
        match shape {
            Shape::Point(point) => Self::Point(point.into()),
            Shape::Line([a, b]) => Self::Line(Line::new(a, b)),
            Shape::LineString(points) => Self::LineString(points.into()),
            Shape::Triangle([a, b, c]) => {
                Self::Triangle(Triangle::new(a.into(), b.into(), c.into()))
            }
            Shape::Rect([a, b]) => Self::Rect(Rect::new(a, b)),
            Shape::Polygon(polygon) => Self::Polygon(polygon.into()),
            Shape::MultiPoint(points) => Self::MultiPoint(points.into()),
            Shape::MultiLineString(lines) => {
                Self::MultiLineString(MultiLineString::from_iter(lines))
            }
            Shape::MultiPolygon(polygons) => Self::MultiPolygon(MultiPolygon::from_iter(polygons)),
            Shape::Collection(shapes) => {
                Self::GeometryCollection(GeometryCollection::from_iter(shapes))
            }
        }
    }
}
