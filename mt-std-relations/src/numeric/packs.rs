//! Packs for numeric functions. Float inputs stay moderate, so that rounding raises no alarm.

use mt_core::compare::{Tolerance, rel};
use mt_core::generate::vec;

use super::inputs::{invertible, off_the_grid, positive};
use super::{
    Matrix, Number, Real, eighths, matrices, moderate, negate, operands, permute_rows, perturb,
    samples, scale, shift, transpose,
};
use crate::sequence::{concatenate, reverse, shuffle};

#[inline]
fn sum(first: Vec<f64>, second: Vec<f64>) -> Vec<f64> {
    first.iter().zip(second).map(|(a, b)| a + b).collect()
}

#[inline]
fn least(numbers: &[f64]) -> f64 {
    numbers.iter().copied().fold(f64::INFINITY, f64::min)
}

#[inline]
fn greatest(numbers: &[f64]) -> f64 {
    numbers.iter().copied().fold(f64::NEG_INFINITY, f64::max)
}

#[inline]
fn delay(signal: Vec<f64>, steps: usize) -> Vec<f64> {
    concatenate(vec![0.0; steps], signal)
}

/// How far rounding, here and in the function, may move an argument that goes from `near` to `far`.
#[inline]
fn slack(near: f64, far: f64) -> f64 {
    64.0 * f64::EPSILON * (near.abs() + far.abs())
}

/// The number that is nearest to `value` in the range that `bounds` span.
#[inline]
fn nearest(value: f64, bounds: [f64; 3]) -> f64 {
    value.max(least(&bounds)).min(greatest(&bounds))
}

fn lower<T: PartialOrd>(a: T, b: T) -> T {
    if b < a { b } else { a }
}

crate::pack! {
    /// For an operation whose operands can be swapped.
    pub commutative<T, R: PartialEq>(op: fn(T, T) -> R) {
        for a: T in operands(), b: T in operands() {
            /// Applies to sums, products, maxima, greatest common divisors and the like.
            swaps: op(a, b) ~= op(b, a);
        }
    }

    /// For an operation whose grouping does not matter.
    pub associative<T: PartialEq>(op: fn(T, T) -> T) {
        for a: T in operands(), b: T in operands(), c: T in operands() {
            /// Applies to whatever may be folded in parallel.
            regroups: op(op(a, b), c) ~= op(a, op(b, c));
        }
    }

    /// For a product that distributes over a sum.
    pub distributive<T: PartialEq>(times: fn(T, T) -> T, plus: fn(T, T) -> T) {
        for a: T in operands(), b: T in operands(), c: T in operands() {
            /// Applies in every ring and every distributive lattice.
            from_the_left: times(a, plus(b, c)) ~= plus(times(a, b), times(a, c));
            /// Applies as `from_the_left` does, and differs where the product does not commute.
            from_the_right: times(plus(a, b), c) ~= plus(times(a, c), times(b, c));
        }
    }

    /// For an operation with a neutral element.
    pub identity<T: PartialEq>(op: fn(T, T) -> T, neutral: T) {
        for a: T in operands() {
            /// Applies if the element is neutral on the left. Skip it for subtraction.
            on_the_left: op(neutral, a) ~= a;
            /// Applies if the element is neutral on the right.
            on_the_right: op(a, neutral) ~= a;
        }
    }

    /// For the operation of a group, its inverse and its neutral element.
    pub inverse<T: PartialEq>(op: fn(T, T) -> T, invert: fn(T) -> T, neutral: T) {
        for a: T in invertible(), b: T in invertible() {
            /// Applies if every generated value has an inverse. A float is never zero here.
            #[mt(allow(constant_output, wide_tolerance))]
            cancels: op(a, invert(a)) ~= neutral;
            /// Applies in every group, commutative or not.
            of_a_product: invert(op(a, b)) ~= op(invert(b), invert(a));
        }
    }

    /// For a function that is symmetric about zero.
    pub even<T: Number, R: PartialEq>(f: fn(T) -> R) {
        for x: T in moderate() {
            /// Applies to an absolute value, a square, a cosine and the like.
            ignores_sign: f(negate(x)) ~= f(x);
        }
    }

    /// For a function that is antisymmetric about zero.
    pub odd<T: Number, R: Number>(f: fn(T) -> R) {
        for x: T in moderate() {
            /// Applies to a sine, a cube, a sign and the like.
            flips_sign: f(negate(x)) ~= negate(f(x));
        }
    }

    /// For a function that repeats.
    pub periodic(f: fn(f64) -> f64, period: f64) {
        for x: f64 in off_the_grid(), turns: i32 in -20..=20 {
            /// Applies on both sides of zero, with jumps and poles too: the argument may be off by its rounding.
            repeats: {
                let far = x + f64::from(turns) * period;
                let repeated = f(far);
                repeated == nearest(repeated, [f(x), f(x - slack(x, far)), f(x + slack(x, far))]) within 1e-9
            }
        }
    }

    /// For a function that never falls as its argument rises.
    pub monotonic<T: Number, R: PartialOrd>(f: fn(T) -> R) {
        for a: T in moderate(), b: T in moderate() {
            /// Applies on the whole range of the generator, up to rounding.
            keeps_order: f(lower(a, b)) <= f(a) within Tolerance::default();
            /// Applies if the function is monotonic to the last bit. Skip it where rounding may wobble.
            keeps_order_of_neighbours: f(lower(a, perturb(a))) <= f(a);
        }
    }

    /// For a linear map of lists, such as a filter, a transform or a running sum.
    pub linear(f: fn(Vec<f64>) -> Vec<f64>) {
        for x: Vec<f64> in samples(1..16), y: Vec<f64> in samples(x.len()), k: f64 in eighths(8) {
            /// Applies if the map adds no offset and has no threshold.
            adds: f(sum(x, y)) == sum(f(x), f(y)) within 1e-6;
            /// Applies to every linear map, for negative factors too.
            scales: f(scale(x, k)) == scale(f(x), k) within 1e-6;
        }
    }

    /// For a function that grows with a power of its input's scale: 0 for an angle, 2 for an area.
    pub homogeneous(f: fn(Vec<f64>) -> f64, degree: i32) {
        for x: Vec<f64> in samples(1..16), power: i32 in -8..=8 {
            /// Applies if the function has no built-in unit or threshold.
            scales: f(scale(x, 2f64.powi(power))) ~= f(x) * 2f64.powi(power * degree) where x.iter().any(|&part| part != 0.0);
        }
    }

    /// For the length of a vector.
    pub norm(norm: fn(Vec<f64>) -> f64) {
        for x: Vec<f64> in samples(1..16), y: Vec<f64> in samples(x.len()), k: f64 in eighths(8) {
            /// Applies to every norm.
            triangle: norm(sum(x, y)) <= norm(x) + norm(y) within 1e-9;
            /// Applies to every norm, for negative factors too.
            scales: norm(scale(x, k)) ~= k.abs() * norm(x);
            /// Applies to every norm. Skip it for a seminorm.
            positive: (norm(x) > 0.0) == x.iter().any(|&part| part != 0.0);
        }
    }

    /// For a distance between two values of any type.
    pub metric<T, D: Real>(distance: fn(T, T) -> D) {
        for a: T in operands(), b: T in operands(), c: T in operands() {
            /// Applies to every metric.
            #[mt(allow(wide_tolerance))]
            zero_to_itself: distance(a, a).real() == 0.0 within 1e-9;
            /// Applies to every metric.
            not_negative: distance(a, b).real() >= 0.0;
            /// Applies to every metric. Skip it for a divergence.
            symmetric: distance(a, b).real() ~= distance(b, a).real();
            /// Applies to a true metric. Skip it for a squared or a normalised distance.
            triangle: distance(a, c).real() <= distance(a, b).real() + distance(b, c).real() within rel(1e-6);
        }
    }

    /// For a mean, a median, a midrange or another measure of location. Only `shifts` mixes signs, on which a harmonic mean has no meaning.
    pub mean_like<R: Real>(centre: fn(Vec<f64>) -> R) {
        for x: Vec<f64> in vec(positive(100), 1..32), k: f64 in positive(100) {
            /// Applies if the data have no weights by position.
            ignores_order: centre(shuffle(x)).real() == centre(x).real() within 1e-9;
            /// Applies to every measure of location.
            scales: centre(scale(x, k.abs())).real() == centre(x).real() * k.abs() within 1e-7;
            /// Applies to a central measure that takes negative data. Skip it for a quantile, a lower median, and a geometric or quadratic mean.
            mirrors: centre(negate(x)).real() == -centre(x).real() within 1e-9;
            /// Applies to every measure of location.
            stays_in_range: (least(x) - 1e-9..=greatest(x) + 1e-9).contains(&centre(x).real());
        }
        for x: Vec<f64> in samples(1..32), k: f64 in eighths(100) {
            /// Applies to arithmetic measures. Skip it for a geometric, harmonic or quadratic mean.
            shifts: centre(shift(x, k)).real() == centre(x).real() + k within 1e-9;
        }
    }

    /// For a measure of spread: of degree 1 for a deviation or a range, 2 for a variance, 0 for one that is relative to the mean.
    pub spread_like<R: Real>(spread: fn(Vec<f64>) -> R, degree: i32) {
        for x: Vec<f64> in vec(positive(16), 2..32), k: f64 in positive(8) {
            /// Applies to every measure of spread.
            ignores_order: spread(shuffle(x)).real() == spread(x).real() within 1e-6;
            /// Applies to every measure of spread. The factor is positive, as quantiles by rank are not symmetric.
            scales: spread(scale(x, k.abs())).real() == spread(x).real() * k.abs().powi(degree) within 1e-6;
        }
        for x: Vec<f64> in vec(eighths(8), 2..32), k: f64 in eighths(8) {
            /// Applies to a measure that is not relative to the mean.
            ignores_a_shift: spread(shift(x, k)).real() == spread(x).real() within 1e-6;
            /// Applies to such a measure, if its formula is meant to be safe from cancellation.
            ignores_a_far_shift: spread(shift(x, 1e8)).real() == spread(x).real() within 1e-4;
        }
    }

    /// For rounding to a whole number, in any mode.
    pub rounding(round: fn(f64) -> f64) {
        for x: f64, half: f64 in eighths(100) {
            /// Applies in every mode, up to the largest floats.
            idempotent: round(round(x)) == round(x);
            /// Applies in every mode: the result is one of the two neighbours.
            stays_near: round(x) == x.floor() || round(x) == x.ceil();
            /// Applies in every mode: a step of two away from zero keeps the parity and the side.
            shifts: round(half + 2f64.copysign(half)) == round(half) + 2f64.copysign(half);
        }
    }

    /// For the product of two matrices.
    pub matrix_product(product: fn(Matrix, Matrix) -> Matrix) {
        for a: Matrix, n: usize in 1..=6, b: Matrix in matrices(a.columns(), n), c: Matrix in matrices(a.columns(), n), d: Matrix in matrices(n, 2) {
            /// Applies to every matrix product.
            associative: product(product(a, b), d) ~= product(a, product(b, d));
            /// Applies to every matrix product.
            distributive: product(a, b + c) ~= product(a, b) + product(a, c);
            /// Applies to every matrix product, square or not.
            transposes: product(transpose(b), transpose(a)) ~= transpose(product(a, b));
            /// Applies to every matrix product.
            identity: product(a, Matrix::identity(a.columns())) ~= a;
            /// Applies to every matrix product: each row is worked out on its own.
            permutes_rows: {
                let order = shuffle(Vec::from_iter(0..a.rows()));
                product(permute_rows(a, order), b) ~= permute_rows(product(a, b), order)
            }
        }
    }

    /// For the full convolution of a signal with a kernel.
    pub convolution(convolve: fn(Vec<f64>, Vec<f64>) -> Vec<f64>) {
        for signal: Vec<f64> in samples(1..16), kernel: Vec<f64> in samples(1..6), steps: usize in 1..5 {
            /// Applies if the signal is taken to be zero beyond its ends.
            commutes_with_translation: convolve(delay(signal, steps), kernel) == delay(convolve(signal, kernel), steps) within 1e-6;
            /// Applies to a convolution, and not to a correlation.
            commutative: convolve(signal, kernel) == convolve(kernel, signal) within 1e-6;
            /// Applies if both ends are treated alike.
            mirrors: convolve(reverse(signal), reverse(kernel)) == reverse(convolve(signal, kernel)) within 1e-6;
        }
    }
}
