//! Plain, slow and right geometry, for the packs to pass on.

use metamorphic::geometry::{Operation, Point, Polygon, Shape};

pub type Xy = [f64; 2];
pub type Segment = [Xy; 2];

/// A shape as its segments, of which a point is one of no length, and its areas.
#[derive(Default)]
pub struct Parts {
    pub segments: Vec<Segment>,
    pub areas: Vec<Polygon>,
}

pub fn edges(polygon: &Polygon) -> Vec<Segment> {
    let of = |ring: &Vec<Point>| {
        Vec::from_iter((0..ring.len()).map(|i| [ring[i].into(), ring[(i + 1) % ring.len()].into()]))
    };
    polygon.rings.iter().flat_map(of).collect()
}

impl Parts {
    pub fn of(shape: Shape) -> Self {
        let mut parts = Self::default();
        parts.add(shape);
        parts
    }

    fn add(&mut self, shape: Shape) {
        let ring = |ring| Shape::Polygon(Polygon { rings: vec![ring] });
        match shape {
            Shape::Point(point) => self.add(Shape::Line([point; 2])),
            Shape::Line(ends) => self.segments.push(ends.map(Xy::from)),
            Shape::LineString(line) => line
                .windows(2)
                .for_each(|ends| self.add(Shape::Line([ends[0], ends[1]]))),
            Shape::Triangle(corners) => self.add(ring(corners.into())),
            Shape::Rect([a, c]) => self.add(ring(vec![
                a,
                Point { x: c.x, ..a },
                c,
                Point { x: a.x, ..c },
            ])),
            Shape::Polygon(polygon) => {
                self.segments.extend(edges(&polygon));
                self.areas.push(polygon);
            }
            Shape::MultiPoint(all) => all.into_iter().for_each(|one| self.add(Shape::Point(one))),
            Shape::MultiLineString(all) => all
                .into_iter()
                .for_each(|one| self.add(Shape::LineString(one))),
            Shape::MultiPolygon(all) => all.into_iter().for_each(|one| self.add(one.into())),
            Shape::Collection(all) => all.into_iter().for_each(|one| self.add(one)),
        }
    }
}

pub fn turn(a: Xy, b: Xy, c: Xy) -> f64 {
    (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
}

pub fn apart(a: Xy, b: Xy) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

fn to_segment(p: Xy, [a, b]: Segment) -> f64 {
    let is_ahead =
        |a: Xy, b: Xy| (p[0] - a[0]) * (b[0] - a[0]) + (p[1] - a[1]) * (b[1] - a[1]) > 0.0;
    if is_ahead(a, b) && is_ahead(b, a) {
        turn(a, b, p).abs() / apart(a, b)
    } else {
        apart(p, a).min(apart(p, b))
    }
}

pub fn cross([a, b]: Segment, [c, d]: Segment) -> bool {
    turn(a, b, c) * turn(a, b, d) < 0.0 && turn(c, d, a) * turn(c, d, b) < 0.0
}

/// Where the edges pass `x`.
fn heights(edges: &[Segment], x: f64) -> impl Iterator<Item = f64> {
    let passing = edges
        .iter()
        .filter(move |[a, b]| (a[0] <= x) != (b[0] <= x));
    passing.map(move |[a, b]| a[1] + (x - a[0]) * (b[1] - a[1]) / (b[0] - a[0]))
}

fn is_inside(edges: &[Segment], [x, y]: Xy) -> bool {
    heights(edges, x).filter(|height| *height < y).count() % 2 == 1
}

pub fn distance(a: Shape, b: Shape) -> f64 {
    let (a, b) = (Parts::of(a), Parts::of(b));
    let one_way = |a: &Parts, b: &Parts| {
        let mut least = f64::MAX;
        for &segment in &a.segments {
            for &other in &b.segments {
                least = segment
                    .iter()
                    .fold(least, |least, end| least.min(to_segment(*end, other)));
                least = if cross(segment, other) { 0.0 } else { least };
            }
            if b.areas
                .iter()
                .any(|area| is_inside(&edges(area), segment[0]))
            {
                return 0.0;
            }
        }
        least
    };
    one_way(&a, &b).min(one_way(&b, &a))
}

/// By vertical slabs, within which no two edges cross.
pub fn overlay(a: Polygon, b: Polygon, operation: Operation) -> f64 {
    let (a, b) = (edges(&a), edges(&b));
    let all = [&a[..], &b].concat();
    let mut cuts = Vec::from_iter(all.iter().map(|edge| edge[0][0]));
    for &[p, q] in &a {
        for &[r, s] in b.iter().filter(|other| cross([p, q], **other)) {
            cuts.push(p[0] + (q[0] - p[0]) * turn(r, s, p) / (turn(r, s, p) - turn(r, s, q)));
        }
    }
    cuts.sort_by(f64::total_cmp);
    let slab = |ends: &[f64]| {
        let x = ends[0].midpoint(ends[1]);
        let mut ys = Vec::from_iter(heights(&all, x));
        ys.sort_by(f64::total_cmp);
        let kept = ys.windows(2).filter(|ys| {
            let [in_a, in_b] = [&a, &b].map(|edges| is_inside(edges, [x, ys[0].midpoint(ys[1])]));
            match operation {
                Operation::Intersection => in_a && in_b,
                Operation::Union => in_a || in_b,
                Operation::Difference => in_a && !in_b,
            }
        });
        kept.map(|ys| ys[1] - ys[0]).sum::<f64>() * (ends[1] - ends[0])
    };
    cuts.windows(2).map(slab).sum()
}

pub fn area(shape: Shape) -> f64 {
    let areas = Parts::of(shape).areas.into_iter();
    areas
        .map(|area| overlay(area.clone(), area, Operation::Union))
        .sum()
}

/// Andrew's monotone chain, on points that are already sorted.
pub fn chain(points: Vec<Point>) -> Vec<Xy> {
    let mut hull = Vec::new();
    for pass in [points.clone(), points.into_iter().rev().collect()] {
        let mut half: Vec<Xy> = Vec::new();
        for point in pass.into_iter().map(Xy::from) {
            while matches!(half[..], [.., a, b] if turn(a, b, point) <= 0.0) {
                half.pop();
            }
            half.push(point);
        }
        hull.extend(half);
    }
    hull
}

pub fn hull(mut points: Vec<Point>) -> Vec<Xy> {
    points.sort();
    chain(points)
}

pub fn nearest(points: Vec<Point>, query: Point, k: usize) -> Vec<Xy> {
    let mut points = Vec::from_iter(points.into_iter().map(Xy::from));
    points.sort_by(|a, b| apart(*a, query.into()).total_cmp(&apart(*b, query.into())));
    points.truncate(k);
    points
}
