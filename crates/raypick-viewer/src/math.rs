//! Between raypick's types and glam's.

use glam::{DMat4, DVec3};
use raypick::{Matrix4, Vec3};

pub fn dvec3(vector: Vec3) -> DVec3 {
    vector.to_array().into()
}

pub fn dmat4(matrix: Matrix4) -> DMat4 {
    DMat4::from_cols_array_2d(&matrix.to_columns())
}

pub fn vec3(vector: DVec3) -> Vec3 {
    vector.to_array().into()
}
