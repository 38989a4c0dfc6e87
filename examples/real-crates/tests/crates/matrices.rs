//! nalgebra's products, norms, statistics and convolution.

use metamorphic::numeric::Matrix;
use metamorphic::prelude::*;
use nalgebra::{DMatrix, DVector};

fn dense(matrix: &Matrix) -> DMatrix<f64> {
    DMatrix::from_fn(matrix.rows(), matrix.columns(), |row, column| {
        matrix[(row, column)]
    })
}

fn product(a: &Matrix, b: &Matrix) -> Matrix {
    let product = dense(a) * dense(b);
    Matrix::from_fn(product.nrows(), product.ncols(), |row, column| {
        product[(row, column)]
    })
}

/// nalgebra wants the kernel to be no longer than the signal.
fn convolve(signal: Vec<f64>, kernel: Vec<f64>) -> Vec<f64> {
    let (long, short) = if kernel.len() <= signal.len() {
        (signal, kernel)
    } else {
        (kernel, signal)
    };
    DVector::from(long)
        .convolve_full(DVector::from(short))
        .data
        .into()
}

fn singular_values(matrix: &Matrix) -> Vec<f64> {
    dense(matrix).singular_values().data.into()
}

metamorphic! {
    use packs::numeric::matrix_product(product);
    euclidean: use packs::numeric::norm(|x| DVector::from(x).norm());
    cubic: use packs::numeric::norm(|x| DVector::from(x).lp_norm(3));
    mean: use packs::numeric::mean_like(|x| DVector::from(x).mean());
    variance: use packs::numeric::spread_like(|x| DVector::from(x).variance(), 2);
    use packs::numeric::convolution(convolve);
    singular_values(metamorphic::numeric::transpose(m)) == singular_values(m) within 1e-6;
}
