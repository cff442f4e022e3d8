//! The 4×4 matrix of views, projections and model transforms.

use std::fmt;
use std::ops::Mul;

use glam::{DMat4, DQuat};

use super::{Affine, Angle, HalfSpace, Scalar, Vec3};
use crate::error::{Result, require};

/// A 4×4 matrix in `f64` that multiplies column vectors: in `a * b`, `b` acts first.
///
/// Inputs also take your own matrices: see [`IntoMatrix`](crate::IntoMatrix).
///
/// ```
/// # use raypick::{Angle, Matrix4, Vec3};
/// let world_from_local = Matrix4::from_translation([5.0, 0.0, 0.0]) * Matrix4::from_scale([2.0; 3]);
/// assert_eq!(world_from_local.transform_point([1.0, 0.0, 0.0]), Vec3::new(7.0, 0.0, 0.0));
/// ```
#[derive(Clone, Copy, PartialEq)]
pub struct Matrix4(DMat4);

impl Matrix4 {
    /// The matrix that changes nothing.
    pub const IDENTITY: Self = Self(DMat4::IDENTITY);

    /// A matrix from four columns. The translation is in the last.
    #[inline]
    pub fn from_columns<S: Scalar>(columns: [[S; 4]; 4]) -> Self {
        let widen = |[x, y, z, w]: [S; 4]| glam::dvec4(x.into(), y.into(), z.into(), w.into());
        Self(DMat4::from_cols(widen(columns[0]), widen(columns[1]), widen(columns[2]), widen(columns[3])))
    }

    /// A matrix from four rows. The translation is the last number of the first three.
    pub fn from_rows<S: Scalar>(rows: [[S; 4]; 4]) -> Self {
        Self::from_columns(rows).transposed()
    }

    /// A move by `offset`.
    pub fn from_translation<S: Scalar>(offset: impl Into<[S; 3]>) -> Self {
        Self(DMat4::from_translation(Vec3::of(offset).to()))
    }

    /// A scaling along the axes. Factors may be zero or negative.
    pub fn from_scale<S: Scalar>(factors: impl Into<[S; 3]>) -> Self {
        Self(DMat4::from_diagonal(Vec3::of(factors).to::<glam::DVec3, _>().extend(1.0)))
    }

    /// A right-handed turn about `axis`. An axis of no length gives a matrix that is refused wherever it is used.
    pub fn from_rotation<S: Scalar>(axis: impl Into<[S; 3]>, angle: Angle) -> Self {
        let (sin, cos) = libm::sincos(angle.to_radians() / 2.0);
        let Vec3 { x, y, z } = Vec3::of(axis).normalized().unwrap_or(Vec3::splat(f64::NAN)) * sin;
        Self(DMat4::from_quat(DQuat::from_xyzw(x, y, z, cos)))
    }

    /// The right-handed `view_from_world` of an eye that looks at `target`: it looks down -z, with +y up.
    pub fn look_at<A: Scalar, B: Scalar, C: Scalar>(
        eye: impl Into<[A; 3]>,
        target: impl Into<[B; 3]>,
        up: impl Into<[C; 3]>,
    ) -> Result<Self> {
        let eye = Vec3::of(eye).finite("the camera's eye")?;
        let target = Vec3::of(target).finite("the camera's target")?;
        require(eye != target, "the camera's target", "is the same point as its eye", target)?;
        let back = (eye - target).direction("the camera's view direction")?;
        let up = Vec3::of(up).direction("the camera's up")?;
        let right = up.cross(back);
        // Below this the cross product is rounding noise, and would choose the roll at random.
        require(right.length() > 8.0 * f64::EPSILON, "the camera's up", "is parallel to its view direction", up)?;
        let up = back.cross(right).direction("the camera's up")?;
        let row = |axis: Vec3| [axis.x, axis.y, axis.z, -axis.dot(eye)];
        Ok(Self::from_rows([row(up.cross(back)), row(up), row(back), [0.0, 0.0, 0.0, 1.0]]))
    }

    /// This matrix as your type, in either precision, by way of mint.
    pub fn to<T: From<mint::ColumnMatrix4<S>> + Mul<T>, S: Scalar>(self) -> T {
        T::from(self.to_columns::<S>().into())
    }

    /// The four columns, in either precision.
    #[inline]
    pub fn to_columns<S: Scalar>(self) -> [[S; 4]; 4] {
        let narrow = |v: glam::DVec4| [S::from_f64(v.x), S::from_f64(v.y), S::from_f64(v.z), S::from_f64(v.w)];
        [narrow(self.0.x_axis), narrow(self.0.y_axis), narrow(self.0.z_axis), narrow(self.0.w_axis)]
    }

    /// The four rows, in either precision.
    pub fn to_rows<S: Scalar>(self) -> [[S; 4]; 4] {
        self.transposed().to_columns()
    }

    /// Rows for columns.
    #[must_use]
    pub fn transposed(self) -> Self {
        Self(self.0.transpose())
    }

    /// The matrix that undoes this one, if there is one.
    pub fn inverse(self) -> Option<Self> {
        Some(Self(self.0.inverse())).filter(|inverse| inverse.is_finite())
    }

    /// Whether an affine matrix mirrors, so that a renderer must swap the winding of front faces. One that flattens
    /// does not, whatever sign rounding has left its determinant.
    pub fn is_mirrored(self) -> bool {
        Affine::from_upper_rows(self).is_mirrored()
    }

    /// Whether no entry is infinite or NaN.
    pub fn is_finite(self) -> bool {
        self.0.is_finite()
    }

    /// Where the origin goes, under an affine matrix.
    pub fn translation(self) -> Vec3 {
        Vec3::of(self.0.w_axis.truncate())
    }

    /// Transforms a point, and divides by w.
    pub fn transform_point<S: Scalar>(self, point: impl Into<[S; 3]>) -> Vec3 {
        let image = self.0 * Vec3::of(point).to::<glam::DVec3, _>().extend(1.0);
        Vec3::of(image.truncate()) / image.w
    }

    /// Transforms a direction or an offset: the translation does not apply.
    pub fn transform_vector<S: Scalar>(self, vector: impl Into<[S; 3]>) -> Vec3 {
        Vec3::of((self.0 * Vec3::of(vector).to::<glam::DVec3, _>().extend(0.0)).truncate())
    }

    pub(crate) fn linear_rows(self) -> [HalfSpace; 4] {
        self.to_rows().map(|[x, y, z, constant]| HalfSpace { gradient: Vec3::new(x, y, z), constant })
    }
}

impl Default for Matrix4 {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl Mul for Matrix4 {
    type Output = Self;

    fn mul(self, first: Self) -> Self {
        Self(self.0 * first.0)
    }
}

impl fmt::Debug for Matrix4 {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "rows {:?}", self.to_rows::<f64>())
    }
}
