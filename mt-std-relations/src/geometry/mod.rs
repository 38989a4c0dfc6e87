//! Points, lines and polygons on a small grid, where they touch, overlap and line up.
//!
//! Coordinates are small integers, so that each transformation is exact in floats too. With
//! `From`, a shape becomes the matching type of `geo-types`.

mod conversions;
mod inputs;
pub(crate) mod packs;
mod plane;
mod shape;
mod transform;

pub use inputs::{point_sets, points, polygons, shapes};
pub use shape::{Point, Polygon, Shape};
pub use transform::{Map, add_vertex, exact_maps, retype, reverse_winding, rotate_start};

/// What an overlay makes of two polygons.
///
/// ```
/// use metamorphic::geometry::Operation;
///
/// fn keeps(operation: Operation, in_first: bool, in_second: bool) -> bool {
///     match operation {
///         Operation::Intersection => in_first && in_second,
///         Operation::Union => in_first || in_second,
///         Operation::Difference => in_first && !in_second,
///     }
/// }
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    /// What is in both.
    Intersection,
    /// What is in either.
    Union,
    /// What is in the first and not in the second.
    Difference,
}
