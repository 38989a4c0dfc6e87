//! Numeric code with different formulas, rounding and conventions.

use std::f64::consts::{PI, TAU};

use metamorphic::numeric::{Matrix, transpose};

type Binary = fn(f64, f64) -> f64;
type Statistic = fn(&[f64]) -> f64;
type Point = (f64, f64);

fn log_add(a: f64, b: f64) -> f64 {
    a.max(b) + (-(a - b).abs()).exp().ln_1p()
}

fn sum_of(xs: &[f64], term: impl Fn(f64) -> f64) -> f64 {
    xs.iter().copied().map(term).sum()
}

fn mean_of(xs: &[f64], term: impl Fn(f64) -> f64) -> f64 {
    sum_of(xs, term) / xs.len() as f64
}

fn mean(xs: &[f64]) -> f64 {
    mean_of(xs, |x| x)
}

fn variance(xs: &[f64]) -> f64 {
    let mean = mean(xs);
    mean_of(xs, |x| (x - mean).powi(2))
}

/// The running mean and the sample variance.
fn welford(xs: &[f64]) -> (f64, f64) {
    let (mut mean, mut squares) = (0.0, 0.0);
    for (seen, x) in xs.iter().enumerate() {
        let step = x - mean;
        mean += step / (seen + 1) as f64;
        squares += step * (x - mean);
    }
    (mean, squares / (xs.len() as f64 - 1.0))
}

fn sorted(xs: &[f64]) -> Vec<f64> {
    let mut xs = xs.to_vec();
    xs.sort_by(f64::total_cmp);
    xs
}

fn nearest_rank(xs: &[f64], share: f64) -> f64 {
    sorted(xs)[((share * xs.len() as f64).ceil() as usize).max(1) - 1]
}

fn interpolated(xs: &[f64], share: f64) -> f64 {
    let (xs, at) = (sorted(xs), share * (xs.len() - 1) as f64);
    xs[at as usize] + at.fract() * (xs[at.ceil() as usize] - xs[at as usize])
}

fn median_deviation(xs: &[f64]) -> f64 {
    let median = interpolated(xs, 0.5);
    interpolated(&Vec::from_iter(xs.iter().map(|x| (x - median).abs())), 0.5)
}

fn smoothed(xs: &[f64]) -> Vec<f64> {
    let step = |level: &mut f64, x: &f64| {
        *level += 0.3 * (x - *level);
        Some(*level)
    };
    xs.iter().scan(0.0, step).collect()
}

/// The discrete Fourier transform at `len` points, as real and imaginary parts.
fn spectrum(xs: &[f64], len: usize) -> Vec<Point> {
    let bin = |k: usize| {
        xs.iter().enumerate().fold((0.0, 0.0), |(re, im), (n, x)| {
            let (sin, cos) = (TAU * (k * n) as f64 / len as f64).sin_cos();
            (re + x * cos, im - x * sin)
        })
    };
    (0..len).map(bin).collect()
}

fn convolve_by_spectrum(a: &[f64], b: &[f64]) -> Vec<f64> {
    let len = a.len() + b.len() - 1;
    let pairs = spectrum(a, len).into_iter().zip(spectrum(b, len));
    let (re, im): (Vec<_>, Vec<_>) = pairs
        .map(|(a, b)| (a.0 * b.0 - a.1 * b.1, a.0 * b.1 + a.1 * b.0))
        .unzip();
    let parts = spectrum(&re, len).into_iter().zip(spectrum(&im, len));
    parts.map(|(re, im)| (re.0 + im.1) / len as f64).collect()
}

fn convolve_by_gathering(a: &[f64], b: &[f64]) -> Vec<f64> {
    let term = |n: usize, i: usize| Some(a[i] * b.get(n.checked_sub(i)?)?);
    let output = |n| (0..a.len()).filter_map(|i| term(n, i)).sum();
    (0..a.len() + b.len() - 1).map(output).collect()
}

fn convolve_by_horner(a: &[f64], b: &[f64]) -> Vec<f64> {
    a.iter().rev().fold(vec![0.0; b.len() - 1], |mut sum, x| {
        sum.insert(0, 0.0);
        sum.iter_mut().zip(b).for_each(|(sum, k)| *sum += x * k);
        sum
    })
}

fn product_by(a: &Matrix, b: &Matrix, dot: fn(&[f64], &[f64]) -> f64) -> Matrix {
    let [rows, columns] = [a.clone(), transpose(b.clone())].map(Vec::<Vec<f64>>::from);
    Matrix::from_fn(a.rows(), b.columns(), |i, j| dot(&rows[i], &columns[j]))
}

fn fused_dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).rfold(0.0, |sum, (a, b)| a.mul_add(*b, sum))
}

fn winograd_dot(a: &[f64], b: &[f64]) -> f64 {
    let pair = |(a, b): (&[f64], &[f64])| match (a, b) {
        ([a0, a1], [b0, b1]) => (a0 + b1) * (a1 + b0) - a0 * a1 - b0 * b1,
        _ => a[0] * b[0],
    };
    a.chunks(2).zip(b.chunks(2)).map(pair).sum()
}

audit! { numeric:
    commutative = commutative(op: Binary) { (f64::hypot); (f64::max); (f64::midpoint); (log_add); }
    associative = associative(op: Binary) { (f64::hypot); (f64::min); (|a, b| a + b - a * b); (log_add); }
    distributive = distributive(times: Binary, plus: Binary) {
        (f64::min, f64::max);
        (|a, b| a + b, f64::min);
        (|a, b| a + b, log_add);
    }
    identity = identity(op: Binary, neutral: f64) {
        (|a, b| a * b, 1.0);
        (log_add, f64::NEG_INFINITY);
        (|a, b| a - b, 0.0) skip(on_the_left);
    }
    inverse = inverse(op: Binary, invert: fn(f64) -> f64, neutral: f64) {
        (|a, b| a * b, f64::recip, 1.0);
        (|a, b| a + b - 0.1, |a| 0.2 - a, 0.1);
        (|a, b| (a.powi(3) + b.powi(3)).cbrt(), |a| -a, 0.0);
    }
    even = even(f: fn(f64) -> f64) { (f64::cosh); (|x| x.abs().ln()); (|x| (-x * x).exp()); (|x| x.exp() + (-x).exp()); }
    odd = odd(f: fn(f64) -> f64) { (f64::signum); (f64::recip); (f64::round); (f64::tan); (|x| 2.0 / (1.0 + (-x).exp()) - 1.0); }
    periodic = periodic(f: fn(f64) -> f64, period: f64) {
        (|x| x.rem_euclid(TAU), TAU);
        (|x| x.rem_euclid(0.01), 0.01);
        (|x| (TAU * x).sin().signum(), 1.0);
        (f64::tan, PI);
        (|x| x.sin().recip(), TAU);
        (|x| 32767.0 * (TAU * 440.0 * x).sin(), 1.0 / 440.0);
    }
    monotonic = monotonic(f: fn(f64) -> f64) {
        (f64::ceil);
        (|x| x.clamp(-1.0, 1.0));
        (|x| x.exp() / (1.0 + x.exp())) skip(keeps_order_of_neighbours);
        (|x| x / (1.0 + x.abs())) skip(keeps_order_of_neighbours);
    }
    linear = linear(f: fn(&[f64]) -> Vec<f64>) {
        (smoothed);
        (|xs| xs.windows(2).map(|pair| pair[1] - pair[0]).collect());
        (|xs| spectrum(xs, xs.len()).into_iter().flat_map(<[f64; 2]>::from).collect());
    }
    homogeneous = homogeneous(f: Statistic, degree: i32) {
        (variance, 2);
        (|xs| nearest_rank(xs, 0.9), 1);
        (|xs| (xs[0] / sum_of(xs, |x| x * x).sqrt()).acos(), 0);
        (|xs| sum_of(xs, f64::abs).recip(), -1);
    }
    norm = norm(norm: Statistic) {
        (|xs| sum_of(xs, f64::abs));
        (|xs| xs.iter().copied().fold(0.0, f64::hypot));
        (|xs| sum_of(xs, |x| x.abs().powf(3.5)).powf(1.0 / 3.5));
        (|xs| variance(xs).sqrt()) skip(positive);
    }
    metric = metric(distance: fn(Point, Point) -> f64) {
        (|a, b| ((a.0 - b.0).powi(2) + (a.1 - b.1).powi(2)).sqrt());
        (|a, b| (a.0 - b.0).abs() + (a.1 - b.1).abs());
        (|a, b| f64::from(a != b));
        (|a, b| (a.0 - b.0).powi(2) + (a.1 - b.1).powi(2)) skip(triangle);
    }
    mean_like = mean_like(centre: Statistic) {
        (|xs| welford(xs).0);
        (|xs| interpolated(xs, 0.5));
        (|xs| nearest_rank(xs, 0.9)) skip(mirrors);
        (|xs| mean_of(xs, f64::recip).recip()) skip(shifts);
        (|xs| mean_of(xs, f64::ln).exp()) skip(shifts, mirrors);
        (|xs| mean_of(xs, |x| x * x).sqrt()) skip(shifts, mirrors);
    }
    spread_like = spread_like(spread: Statistic, degree: i32) {
        (|xs| welford(xs).1, 2);
        (median_deviation, 1);
        (|xs| nearest_rank(xs, 0.75) - nearest_rank(xs, 0.25), 1);
        (|xs| interpolated(xs, 0.75) - interpolated(xs, 0.25), 1);
        (|xs| variance(xs).sqrt() / mean(xs), 0) skip(ignores_a_shift, ignores_a_far_shift);
    }
    rounding = rounding(round: fn(f64) -> f64) { (f64::floor); (f64::trunc); (f64::round); (|x| x.abs().ceil().copysign(x)); }
    matrix_product = matrix_product(product: fn(&Matrix, &Matrix) -> Matrix) {
        (|a, b| product_by(a, b, fused_dot));
        (|a, b| product_by(a, b, winograd_dot));
        (|a, b| product_by(a, b, |a, b| a.iter().zip(b).map(|(a, b)| ((a + b).powi(2) - (a - b).powi(2)) / 4.0).sum()));
    }
    convolution = convolution(convolve: fn(&[f64], &[f64]) -> Vec<f64>) { (convolve_by_spectrum); (convolve_by_gathering); (convolve_by_horner); }
}
