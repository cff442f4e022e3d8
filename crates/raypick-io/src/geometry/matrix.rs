//! Between the public matrix type and glam's, which takes matrices apart.

use glam::DMat4;
use raypick::Matrix4;

pub(crate) fn dmat4(matrix: Matrix4) -> DMat4 {
    DMat4::from_cols_array_2d(&matrix.to_columns())
}

pub(crate) fn matrix4(matrix: DMat4) -> Matrix4 {
    Matrix4::from_columns(matrix.to_cols_array_2d())
}
