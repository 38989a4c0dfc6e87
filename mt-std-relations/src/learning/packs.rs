//! Packs for learning algorithms. Fix the algorithm's own seed, or add `pass_rate`.

use mt_core::compare::same_partition;

use super::{
    CLASSES, Example, Point, Rating, add_twin, blobs, orders, permute, permute_features, points,
    ratings, rename_classes, rotate_points, scale_features,
};
use crate::numeric::{scale, shift};
use crate::sequence::{concatenate, shuffle};

crate::pack! {
    /// For a function that trains on examples, and gives the class of each of some points.
    pub classifier(classify: fn(Vec<Example>, Vec<Point>) -> Vec<usize>) {
        for train: Vec<Example> in blobs(), test: Vec<Example> in blobs(), order: Vec<usize> in orders(CLASSES), power: i32 in -6..=6 {
            /// Applies if training does not depend on the order of the rows.
            ignores_row_order: classify(shuffle(train), points(test)) == classify(train, points(test));
            /// Applies if all features are treated alike.
            ignores_feature_order: classify(permute_features(train, order), points(permute_features(test, order))) == classify(train, points(test));
            /// Applies if classes are only names, with no order.
            follows_renamed_classes: classify(rename_classes(train, order), points(test)) == permute(order, classify(train, points(test)));
            /// Applies if the model has no fixed length, such as a kernel width or a penalty.
            ignores_scale: classify(scale_features(train, 2f64.powi(power)), points(scale_features(test, 2f64.powi(power)))) == classify(train, points(test));
            /// Applies if only the shares of the examples count.
            ignores_duplicates: classify(concatenate(train, train), points(test)) == classify(train, points(test));
        }
    }

    /// For a function that puts points into a given number of clusters, and gives each one's label.
    pub clustering(cluster: fn(Vec<Point>, usize) -> Vec<usize>) {
        for data: Vec<Example> in blobs(), order: Vec<usize> in orders(data.len()), offset: f64 in -1000.0..1000.0, radians: f64 in 0.1..6.2, power: i32 in -6..=6 {
            /// Applies if the start does not decide the result on well-separated data.
            ignores_order: same_partition(cluster(permute(points(data), order), CLASSES), permute(cluster(points(data), CLASSES), order));
            /// Applies to clustering by distance, and not by angle.
            ignores_translation: same_partition(cluster(shift(points(data), offset), CLASSES), cluster(points(data), CLASSES));
            /// Applies to clustering by Euclidean distance.
            ignores_rotation: same_partition(cluster(rotate_points(points(data), radians), CLASSES), cluster(points(data), CLASSES));
            /// Applies if the algorithm has no fixed radius.
            ignores_scale: same_partition(cluster(scale(points(data), 2f64.powi(power)), CLASSES), cluster(points(data), CLASSES));
        }
    }

    /// For a function that recommends items to a user from everybody's ratings.
    pub recommender<R: PartialEq>(recommend: fn(Vec<Rating>, u32) -> R) {
        for all: Vec<Rating> in ratings(), user: u32 in 0..5 {
            /// Applies if ties are broken by item, and ratings have no time.
            ignores_rating_order: recommend(shuffle(all), user) == recommend(all, user);
            /// Applies if nothing but a user's ratings is known of them.
            same_ratings_same_advice: { let with_twin = add_twin(all, user, 99); recommend(with_twin, 99) == recommend(with_twin, user) }
        }
    }
}
