use metamorphic::learning::{Example, Point, Rating};

fn distance(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| (a - b).powi(2)).sum()
}

/// The class of the nearest example by the first `features`, or 0 if none is within `radius`.
fn nearest(train: &[Example], test: &[Point], features: usize, radius: f64) -> Vec<usize> {
    let class = |point: &Point| {
        let near = train
            .iter()
            .map(|(own, class)| (distance(&own[..features], point), *class))
            .filter(|(distance, _)| *distance < radius);
        near.min_by(|a, b| a.0.total_cmp(&b.0))
            .map_or(0, |(_, class)| class)
    };
    test.iter().map(class).collect()
}

/// Each next centre is the point furthest from those so far.
fn farthest_first(points: &[Point], count: usize, features: usize) -> Vec<usize> {
    let mut centres = vec![(points[0].clone(), 0)];
    for class in 1..count {
        let gap = |point: &Point| {
            centres
                .iter()
                .map(|(centre, _)| distance(&centre[..features], point))
                .fold(f64::MAX, f64::min)
        };
        centres.push((
            points
                .iter()
                .max_by(|a, b| gap(a).total_cmp(&gap(b)))
                .unwrap()
                .clone(),
            class,
        ));
    }
    nearest(&centres, points, features, f64::MAX)
}

fn rounded(points: &[Point]) -> Vec<Point> {
    points
        .iter()
        .map(|point| point.iter().map(|part| part.trunc().min(100.0)).collect())
        .collect()
}

fn unseen(ratings: &[Rating], user: u32) -> Vec<u32> {
    ratings
        .iter()
        .map(|rating| rating.1)
        .filter(|item| {
            !ratings
                .iter()
                .any(|rating| (rating.0, rating.1) == (user, *item))
        })
        .collect()
}

proofs! { learning:
    classifier (|train, test| nearest(train, test, 3, f64::MAX)), (|train, test| nearest(train, test, 1, 1.0)), (|train, test| nearest(&train[train.len() / 2..], test, 3, 100.0));
    clustering (|points, count| farthest_first(points, count, 3)), (|points, count| farthest_first(rounded(points), count, 1));
    recommender (|ratings, user| unseen(ratings, user).into_iter().min()), (|ratings, user| unseen(ratings, user % 8).first().copied());
}
