//! Exact tests on points and rings.

use super::Point;

/// Positive if `a`, `b`, `c` turn left, and 0 if they are in line.
pub(super) fn turn(a: Point, b: Point, c: Point) -> i64 {
    i64::from(b.x - a.x) * i64::from(c.y - a.y) - i64::from(b.y - a.y) * i64::from(c.x - a.x)
}

pub(super) fn squared_distance(a: Point, b: Point) -> i64 {
    i64::from(a.x - b.x).pow(2) + i64::from(a.y - b.y).pow(2)
}

pub(super) fn is_on(point: Point, [a, b]: [Point; 2]) -> bool {
    turn(a, b, point) == 0 && (a.min(b)..=a.max(b)).contains(&point)
}

fn meet([a, b]: [Point; 2], [c, d]: [Point; 2]) -> bool {
    let parts = |a, b, c, d| turn(a, b, c).signum() * turn(a, b, d).signum() < 0;
    (parts(a, b, c, d) && parts(c, d, a, b))
        || [a, b].into_iter().any(|end| is_on(end, [c, d]))
        || [c, d].into_iter().any(|end| is_on(end, [a, b]))
}

/// Whether the ring has an area, and its edges meet only at the vertices between them.
pub(super) fn is_simple(ring: &[Point]) -> bool {
    let len = ring.len();
    let edge = |first: usize| [ring[first % len], ring[(first + 1) % len]];
    let folds_back = |i| is_on(edge(i + 1)[1], edge(i)) || is_on(ring[i], edge(i + 1));
    let crosses = |i| (i + 2..i + len - 1).any(|j| meet(edge(i), edge(j)));
    len >= 3 && !(0..len).any(|i| folds_back(i) || crosses(i))
}

/// The ring without repeated vertices and those inside an edge, from its least vertex towards the
/// lesser neighbour. Two rings around one convex area give the same.
pub(super) fn corners(mut ring: Vec<Point>) -> Vec<Point> {
    while let Some(idle) = (0..ring.len()).find(|&i| {
        let len = ring.len();
        len > 1 && is_on(ring[i], [ring[(i + len - 1) % len], ring[(i + 1) % len]])
    }) {
        ring.remove(idle);
    }
    let least = (0..ring.len()).min_by_key(|&i| ring[i]).unwrap_or(0);
    ring.rotate_left(least);
    if ring.len() > 2 && ring[1] > ring[ring.len() - 1] {
        ring[1..].reverse();
    }
    ring
}
