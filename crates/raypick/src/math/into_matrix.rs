//! The caller's matrix types.

use std::ops::Mul;

use mint::{ColumnMatrix4, RowMatrix4};

use super::{Matrix4, Scalar};

/// A 4×4 matrix in either precision: [`Matrix4`], a mint matrix, or the matrix of any maths crate with its `mint`
/// feature on (glam of any version, nalgebra, cgmath); or a reference to one of these. An affine type or an isometry
/// has to become its crate's 4×4 matrix first.
///
/// A bare array does not say whether it holds columns or rows, so it goes through [`Matrix4::from_columns`] or
/// [`Matrix4::from_rows`]. The compiler infers `Via`.
///
/// ```compile_fail
/// raypick::Scene::new().insert(raypick::Shape::sphere([0.0; 3], 1.0), [[0.0; 4]; 4]);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a matrix that raypick can read",
    note = "it takes 4×4 matrices: turn on your maths crate's `mint` or `mint-05` feature, or pass `Matrix4::from_columns(..)` or `Matrix4::from_rows(..)`"
)]
pub trait IntoMatrix<Via> {
    /// The same matrix in `f64`.
    fn into_matrix(self) -> Matrix4;
}

impl IntoMatrix<Matrix4> for Matrix4 {
    #[inline]
    fn into_matrix(self) -> Matrix4 {
        self
    }
}

// Arrays convert into mint's matrices too. Asking for multiplication keeps them out.
#[diagnostic::do_not_recommend]
impl<S: Scalar, T: Into<ColumnMatrix4<S>> + Mul<T>> IntoMatrix<[S; 16]> for T {
    #[inline]
    fn into_matrix(self) -> Matrix4 {
        Matrix4::from_columns(self.into().into())
    }
}

#[diagnostic::do_not_recommend]
impl<Via, T: IntoMatrix<Via> + Copy> IntoMatrix<(Via,)> for &T {
    #[inline]
    fn into_matrix(self) -> Matrix4 {
        T::into_matrix(*self)
    }
}

impl<S: Scalar> IntoMatrix<ColumnMatrix4<S>> for ColumnMatrix4<S> {
    #[inline]
    fn into_matrix(self) -> Matrix4 {
        Matrix4::from_columns(self.into())
    }
}

impl<S: Scalar> IntoMatrix<RowMatrix4<S>> for RowMatrix4<S> {
    #[inline]
    fn into_matrix(self) -> Matrix4 {
        Matrix4::from_rows(self.into())
    }
}
