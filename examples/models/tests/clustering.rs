//! linfa's clustering: `cargo test --no-default-features --features clustering`.
//!
//! The relations marked `warn` are really violated. They report, and pass.

use linfa::DatasetBase;
use linfa::traits::{Fit, Predict, Transformer};
use linfa_clustering::{Dbscan, KMeans, KMeansInit};
use metamorphic::learning::{Point, orders, permute};
use metamorphic::prelude::*;
use ndarray::Array2;

fn table(points: &[Point]) -> Array2<f64> {
    Array2::from_shape_fn((points.len(), points[0].len()), |(row, column)| {
        points[row][column]
    })
}

fn k_means(points: &[Point], clusters: usize) -> Vec<usize> {
    KMeans::params(clusters)
        .fit(&DatasetBase::from(table(points)))
        .unwrap()
        .predict(&table(points))
        .to_vec()
}

fn k_means_from_one_random_start(points: &[Point], clusters: usize) -> Vec<usize> {
    let parameters = KMeans::params(clusters)
        .init_method(KMeansInit::Random)
        .n_runs(1);
    parameters
        .fit(&DatasetBase::from(table(points)))
        .unwrap()
        .predict(&table(points))
        .to_vec()
}

fn dbscan(places: &[u8]) -> Vec<Option<usize>> {
    let points = Vec::from_iter(places.iter().map(|place| vec![f64::from(*place)]));
    Dbscan::params(4)
        .tolerance(1.5)
        .transform(&table(&points))
        .unwrap()
        .to_vec()
}

metamorphic! {
    #[mt(seed = 1, cases = 64)]
    use packs::learning::clustering(k_means);

    #[mt(warn, seed = 1, cases = 64)]
    use packs::learning::clustering(k_means_from_one_random_start);

    /// A point on the border of two clusters goes to the one that is found first.
    #[mt(warn, seed = 1, cases = 5000)]
    for places in vec(0..7u8, 7..12), order in orders(places.len()) {
        dbscan_ignores_order: same_partition(dbscan(permute(places, order)), permute(dbscan(places), order));
    }
}
