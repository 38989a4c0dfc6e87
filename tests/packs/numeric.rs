use std::f64::consts::TAU;

use metamorphic::numeric::Matrix;

fn plus(a: f64, b: f64) -> f64 {
    a + b
}

fn times(a: f64, b: f64) -> f64 {
    a * b
}

fn running_sum(xs: &mut [f64]) {
    (1..xs.len()).for_each(|i| xs[i] += xs[i - 1]);
}

fn clipped(xs: &mut [f64]) {
    xs.iter_mut().for_each(|x| *x = x.clamp(-50.0, 50.0));
}

fn squares(xs: &[f64]) -> f64 {
    xs.iter().map(|x| x * x).sum()
}

fn mean(xs: &[f64]) -> f64 {
    xs.iter().sum::<f64>() / xs.len() as f64
}

fn variance(xs: &[f64]) -> f64 {
    mean(&Vec::from_iter(xs.iter().map(|x| (x - mean(xs)).powi(2))))
}

fn one_pass_variance(xs: &[f64]) -> f64 {
    squares(xs) / xs.len() as f64 - mean(xs).powi(2)
}

fn largest_from_zero(xs: &[f64]) -> f64 {
    xs.iter().copied().fold(0.0, f64::max)
}

fn product(a: &Matrix, b: &Matrix) -> Matrix {
    Matrix::from_fn(a.rows(), b.columns(), |i, j| {
        (0..a.columns()).map(|k| a[(i, k)] * b[(k, j)]).sum()
    })
}

fn accumulator_not_reset(a: &Matrix, b: &Matrix) -> Matrix {
    let right = product(a, b);
    let mut total = 0.0;
    Matrix::from_fn(a.rows(), b.columns(), |i, j| {
        total += right[(i, j)];
        total
    })
}

fn whole_number_product(a: &Matrix, b: &Matrix) -> Matrix {
    let right = product(a, b);
    Matrix::from_fn(a.rows(), b.columns(), |i, j| right[(i, j)].trunc())
}

fn convolve(signal: &[f64], kernel: &[f64], wraps_at: usize) -> Vec<f64> {
    let mut out = vec![0.0; signal.len() + kernel.len() - 1];
    for (i, x) in signal.iter().enumerate() {
        kernel
            .iter()
            .enumerate()
            .for_each(|(j, k)| out[(i + j) % wraps_at] += x * k);
    }
    out
}

proofs! { numeric:
    commutative (times), (u8::saturating_sub);
    associative (plus), (f64::midpoint);
    distributive (times, plus), (i8::saturating_mul, i8::saturating_add);
    identity (f64::max, f64::MIN), (f64::max, f64::MIN_POSITIVE);
    inverse (plus, |a| -a, 0.0), (i8::wrapping_add, |a| !a, 0);
    even (f64::cos), <i32, i32> (|x| x % 2);
    odd (f64::sin), <i32, i32> (|x| x >> 1);
    periodic (f64::sin, TAU), (|x| x % 3.0, 3.0);
    monotonic (f64::floor), <i32, i8> (|x| x as i8), <f64, f64> (|x| (x + 1.0) * (x + 1.0) * (x + 1.0) - 3.0 * x * x);
    linear (running_sum), (clipped);
    homogeneous (squares, 2), (|xs| squares(xs) + 1e-3, 2);
    norm (|xs| squares(xs).sqrt()), (squares), (largest_from_zero);
    metric (strsim::levenshtein), (|a, b| plus(a, -b)), (strsim::normalized_levenshtein), <f64, f64> (|a, b| (a - b).powi(2));
    mean_like (mean), (|xs| xs[xs.len() / 2]), (largest_from_zero), (|xs| mean(xs).floor());
    spread_like (variance, 2), (one_pass_variance, 1), (|xs| xs[xs.len() - 1] - xs[0], 1), (squares, 2);
    rounding (f64::round_ties_even), (|x| (x + 0.5).floor()), (|x| (x + 1.0).floor()), (|x| (x / 3.0).round() * 3.0);
    matrix_product (product), (accumulator_not_reset), (whole_number_product);
    convolution (|x, k| convolve(x, k, usize::MAX)), (|x, k| convolve(x, k, x.len()));
}
