//! Points, rays, planes, boxes and matrices, and their conversion from and to the caller's types.

mod aabb;
mod affine;
mod angle;
mod clip;
mod closest;
mod half_space;
mod into_matrix;
mod matrix;
mod place;
mod plane;
mod ray;
mod scalar;
mod trs;
mod vec3;

pub use aabb::Aabb;
pub(crate) use affine::{Affine, LocalRay};
pub use angle::Angle;
pub(crate) use clip::{Polygon, clip, crossing, mean, sides_of};
pub(crate) use closest::{closest_to_origin, closest_weights, face_normal, weighted};
pub(crate) use half_space::HalfSpace;
pub use into_matrix::IntoMatrix;
pub use matrix::Matrix4;
pub(crate) use place::{Place, edge_digest};
pub use plane::Plane;
pub(crate) use ray::Cone;
pub use ray::Ray;
pub use scalar::Scalar;
pub(crate) use scalar::{F32_ROUNDING, power_of_two};
pub(crate) use scalar::{greater, lesser, within};
pub use trs::Trs;
pub use vec3::Vec3;
