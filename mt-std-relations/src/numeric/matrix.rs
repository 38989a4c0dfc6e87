//! A dense matrix of `f64`.

use std::fmt::{self, Debug};
use std::ops::{Add, Index};

use mt_core::compare::{Approx, Tolerance, Verdict};
use mt_core::generate::{Gen, draw, from_fn, vec};
use mt_core::support::fit::Convertible;
use proptest::arbitrary::Arbitrary;
use serde_core::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Numeric, eighths};

/// A matrix with at least one row and one column. A function may take any type that is
/// `From<Matrix>`, such as `Vec<Vec<f64>>`.
#[derive(Clone, PartialEq)]
pub struct Matrix(Vec<Vec<f64>>);

impl Matrix {
    /// The matrix whose entry in each row and column is `entry(row, column)`.
    pub fn from_fn(
        rows: usize,
        columns: usize,
        mut entry: impl FnMut(usize, usize) -> f64,
    ) -> Self {
        Self(
            (0..rows)
                .map(|row| (0..columns).map(|column| entry(row, column)).collect())
                .collect(),
        )
    }

    /// The identity matrix of this size.
    #[inline]
    pub fn identity(size: usize) -> Self {
        Self::from_fn(size, size, |row, column| f64::from(u8::from(row == column)))
    }

    /// The number of rows.
    #[inline]
    pub fn rows(&self) -> usize {
        self.0.len()
    }

    /// The number of columns.
    #[inline]
    pub fn columns(&self) -> usize {
        self.0.first().map_or(0, Vec::len)
    }
}

/// Matrices of this shape, whose entries are [`eighths`].
///
/// ```
/// # use metamorphic::numeric::*;
/// let relations = metamorphic::suite! {
///     for m in matrices(2, 3) {
///         (m.rows(), m.columns()) == (2, 3);
///     }
/// };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
#[inline]
pub fn matrices(rows: usize, columns: usize) -> Gen<Matrix> {
    let entries = vec(vec(eighths(8), columns), rows);
    from_fn(move || Matrix(draw(&entries)))
}

/// Rows become columns.
///
/// ```
/// # use metamorphic::numeric::*;
/// let relations = metamorphic::suite! {
///     for m in matrices(2, 3) {
///         transpose(transpose(m)) == m;
///     }
/// };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
#[inline]
pub fn transpose(matrix: Matrix) -> Matrix {
    Matrix::from_fn(matrix.columns(), matrix.rows(), |row, column| {
        matrix[(column, row)]
    })
}

/// Row `i` of the result is row `order[i]` of the matrix.
///
/// ```
/// # use metamorphic::numeric::*;
/// let relations = metamorphic::suite! {
///     for m in matrices(2, 2) {
///         permute_rows(permute_rows(m, &[1, 0]), &[1, 0]) == m;
///     }
/// };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
#[inline]
pub fn permute_rows(matrix: Matrix, order: &[usize]) -> Matrix {
    Matrix::from_fn(order.len(), matrix.columns(), |row, column| {
        matrix[(order[row], column)]
    })
}

/// Column `i` of the result is column `order[i]` of the matrix.
///
/// ```
/// # use metamorphic::numeric::*;
/// let relations = metamorphic::suite! {
///     for m in matrices(2, 2) {
///         permute_columns(m, &[1, 0]) == transpose(permute_rows(transpose(m), &[1, 0]));
///     }
/// };
/// assert!(relations[0].runner().seed(1).run().passed());
/// ```
#[inline]
pub fn permute_columns(matrix: Matrix, order: &[usize]) -> Matrix {
    transpose(permute_rows(transpose(matrix), order))
}

impl Arbitrary for Matrix {
    type Parameters = ();
    type Strategy = Gen<Self>;

    #[inline]
    fn arbitrary_with((): ()) -> Gen<Self> {
        from_fn(|| draw(matrices(draw(1..=6usize), draw(1..=6usize))))
    }
}

impl Index<(usize, usize)> for Matrix {
    type Output = f64;

    #[inline]
    fn index(&self, (row, column): (usize, usize)) -> &f64 {
        &self.0[row][column]
    }
}

impl Add for Matrix {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self::from_fn(self.rows(), self.columns(), |row, column| {
            self[(row, column)] + other[(row, column)]
        })
    }
}

impl Numeric for Matrix {
    type Scalar = f64;

    #[inline]
    fn each(self, change: &dyn Fn(f64) -> f64) -> Self {
        Self(self.0.each(change))
    }
}

impl Approx for Matrix {
    #[inline]
    fn approx(&self, other: &Self, tolerance: &Tolerance) -> Verdict {
        self.0.approx(&other.0, tolerance)
    }
}

impl Debug for Matrix {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Convertible for Matrix {}

impl From<Matrix> for Vec<Vec<f64>> {
    #[inline]
    fn from(matrix: Matrix) -> Self {
        matrix.0
    }
}

impl From<Vec<Vec<f64>>> for Matrix {
    #[inline]
    fn from(rows: Vec<Vec<f64>>) -> Self {
        Self(rows)
    }
}

impl Serialize for Matrix {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Matrix {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Vec::deserialize(deserializer).map(Self)
    }
}
