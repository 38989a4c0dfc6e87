//! Data sets as inputs for learning algorithms, and transformations of them.

pub(crate) mod packs;

use mt_core::generate::{Gen, draw, from_fn, vec};

use crate::numeric::eighths;
use crate::sequence::shuffle;

/// The features of one sample.
pub type Point = Vec<f64>;
/// A sample and its class.
pub type Example = (Point, usize);
/// A user, an item and a score.
pub type Rating = (u32, u32, u8);

/// The number of classes, and of features, in generated data.
#[doc(hidden)]
pub const CLASSES: usize = 3;

/// Three tight, well-separated classes of two to six examples each. No answer on them rests on
/// a tie, which a correct algorithm may break either way.
///
/// ```
/// # use metamorphic::learning::*;
/// let relations = metamorphic::suite! {
///     for examples in blobs() {
///         examples.len() >= 6;
///     }
/// };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
#[inline]
pub fn blobs() -> Gen<Vec<Example>> {
    let offsets = vec(vec(vec(eighths(1), CLASSES), 2..=6), CLASSES);
    from_fn(move || {
        let place = |class: usize, offset: Point| {
            (0..CLASSES)
                .map(|axis| {
                    offset[axis]
                        + if axis == class {
                            20.0 + 4.0 * class as f64
                        } else {
                            0.0
                        }
                })
                .collect()
        };
        shuffle(Vec::from_iter(
            draw(&offsets)
                .into_iter()
                .enumerate()
                .flat_map(|(class, offsets)| {
                    offsets
                        .into_iter()
                        .map(move |offset| (place(class, offset), class))
                }),
        ))
    })
}

/// Random orders of `len` things.
///
/// ```
/// # use metamorphic::learning::*;
/// let relations = metamorphic::suite! {
///     for order in orders(3) {
///         metamorphic::same_elements(order, [0, 1, 2]);
///     }
/// };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
#[inline]
pub fn orders(len: usize) -> Gen<Vec<usize>> {
    from_fn(move || shuffle(Vec::from_iter(0..len)))
}

/// Element `i` of the result is element `order[i]` of `items`.
///
/// ```
/// # use metamorphic::learning::*;
/// assert_eq!(permute(&['a', 'b', 'c'], &[2, 0, 1]), ['c', 'a', 'b']);
/// ```
pub fn permute<T: Clone>(items: &[T], order: &[usize]) -> Vec<T> {
    order.iter().map(|&from| items[from].clone()).collect()
}

/// The samples without their classes.
#[inline]
pub fn points(examples: &[Example]) -> Vec<Point> {
    examples.iter().map(|(point, _)| point.clone()).collect()
}

/// With the features of every example in the given order.
///
/// ```
/// # use metamorphic::learning::*;
/// let examples = vec![(vec![1.0, 2.0], 0)];
/// assert_eq!(permute_features(examples, &[1, 0]), [(vec![2.0, 1.0], 0)]);
/// ```
#[inline]
pub fn permute_features(examples: Vec<Example>, order: &[usize]) -> Vec<Example> {
    examples
        .into_iter()
        .map(|(point, class)| (permute(&point, order), class))
        .collect()
}

/// With class `i` renamed to `names[i]`.
///
/// ```
/// # use metamorphic::learning::*;
/// let examples = vec![(vec![1.0], 0)];
/// assert_eq!(rename_classes(examples, &[1, 0]), [(vec![1.0], 1)]);
/// ```
#[inline]
pub fn rename_classes(examples: Vec<Example>, names: &[usize]) -> Vec<Example> {
    examples
        .into_iter()
        .map(|(point, class)| (point, names[class]))
        .collect()
}

/// With every feature times `factor`.
///
/// ```
/// # use metamorphic::learning::*;
/// let examples = vec![(vec![1.5], 0)];
/// assert_eq!(scale_features(examples, 2.0), [(vec![3.0], 0)]);
/// ```
#[inline]
pub fn scale_features(examples: Vec<Example>, factor: f64) -> Vec<Example> {
    examples
        .into_iter()
        .map(|(point, class)| (crate::numeric::scale(point, factor), class))
        .collect()
}

/// Turned about the origin in the plane of the first two features.
///
/// ```
/// # use metamorphic::learning::*;
/// let turned = rotate_points(vec![vec![1.0, 0.0]], std::f64::consts::PI);
/// assert_eq!(turned[0][0], -1.0);
/// ```
#[inline]
pub fn rotate_points(mut points: Vec<Point>, radians: f64) -> Vec<Point> {
    let (sine, cosine) = radians.sin_cos();
    for point in &mut points {
        if let [x, y, ..] = &mut point[..] {
            (*x, *y) = (*x * cosine - *y * sine, *x * sine + *y * cosine);
        }
    }
    points
}

/// Scores from 1 to 5 by users 0 to 4 for items 0 to 7, at most one for each pair.
///
/// ```
/// # use metamorphic::learning::*;
/// let relations = metamorphic::suite! {
///     for all in ratings() {
///         all.iter().all(|(_, _, score)| (1..=5).contains(score));
///     }
/// };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
#[inline]
pub fn ratings() -> Gen<Vec<Rating>> {
    let all = vec(
        from_fn(|| (draw(0..5u32), draw(0..8u32), draw(1..=5u8))),
        4..24,
    );
    from_fn(move || {
        let mut ratings = draw(&all);
        ratings.sort_unstable();
        ratings.dedup_by_key(|(user, item, _)| (*user, *item));
        ratings
    })
}

/// With a new user `twin` who gives the same scores as `user`.
///
/// ```
/// # use metamorphic::learning::*;
/// assert_eq!(add_twin(vec![(0, 7, 5)], 0, 9), [(0, 7, 5), (9, 7, 5)]);
/// ```
#[inline]
pub fn add_twin(mut ratings: Vec<Rating>, user: u32, twin: u32) -> Vec<Rating> {
    ratings.extend(
        ratings
            .clone()
            .into_iter()
            .filter(|rating| rating.0 == user)
            .map(|(_, item, score)| (twin, item, score)),
    );
    ratings
}
