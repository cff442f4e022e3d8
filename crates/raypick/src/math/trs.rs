//! A transform as scene graphs store it.

use glam::{DMat4, DQuat};

use super::{Angle, IntoMatrix, Matrix4, Scalar, Vec3};
use crate::error::{Result, require};

/// A scale, then a rotation, then a translation: a node's `parent_from_local` in glTF, Bevy, Godot or Blender. It cannot
/// shear. It passes wherever a matrix does.
///
/// ```
/// use raypick::interact::Trs;
///
/// let local = Trs::new(glam::Vec3::X, glam::Quat::IDENTITY, glam::Vec3::splat(2.0));
/// assert_eq!(local.to_matrix().transform_point([1.0, 0.0, 0.0]).x, 3.0);
/// let rotation: glam::Quat = local.to_quaternion();
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(alias = "Transform")]
pub struct Trs {
    /// Where its origin is, in its parent's space.
    pub translation: Vec3,
    /// A quaternion, as `[x, y, z, w]`. Its length does not matter, unless that is zero.
    pub rotation: [f64; 4],
    /// The factors along its own axes. They may be zero or negative.
    pub scale: Vec3,
}

impl Trs {
    /// The transform that changes nothing.
    pub const IDENTITY: Self =
        Self { translation: Vec3::ZERO, rotation: [0.0, 0.0, 0.0, 1.0], scale: Vec3::splat(1.0) };

    /// From your own types. The rotation is `[x, y, z, w]`, or the quaternion of a maths crate with its `mint` feature on.
    pub fn new<A: Scalar, B: Scalar, C: Scalar>(
        translation: impl Into<[A; 3]>,
        rotation: impl Into<mint::Quaternion<B>>,
        scale: impl Into<[C; 3]>,
    ) -> Self {
        let rotation = <[B; 4]>::from(rotation.into()).map(Into::into);
        Self { translation: Vec3::of(translation), rotation, scale: Vec3::of(scale) }
    }

    /// [`rotation`](Self::rotation) as your type, in either precision, by way of mint.
    pub fn to_quaternion<T: From<mint::Quaternion<S>>, S: Scalar>(self) -> T {
        T::from(self.rotation.map(S::from_f64).into())
    }

    /// The same transform as a matrix. A rotation of no length gives one that is refused wherever it is used.
    pub fn to_matrix(self) -> Matrix4 {
        Matrix4::from_translation(self.translation) * self.rotation_matrix() * Matrix4::from_scale(self.scale)
    }

    pub(crate) fn rotation_matrix(self) -> Matrix4 {
        Matrix4::from_columns(DMat4::from_quat(self.unit_rotation()).to_cols_array_2d())
    }

    /// With a further right-handed turn, about a direction in its parent's space. Its origin stays where it is.
    pub(crate) fn turned(self, axis: Vec3, angle: Angle) -> Self {
        let (sin, cos) = libm::sincos(angle.to_radians() / 2.0);
        let Vec3 { x, y, z } = axis * (sin / axis.length());
        Self { rotation: (DQuat::from_xyzw(x, y, z, cos) * self.unit_rotation()).to_array(), ..self }
    }

    pub(crate) fn check(self) -> Result<()> {
        self.translation.finite("the local translation")?;
        self.scale.finite("the local scale")?;
        require(self.unit_rotation().is_finite(), "the local rotation", "is zero or not finite", self.rotation)
    }

    fn unit_rotation(self) -> DQuat {
        let rotation = DQuat::from_array(self.rotation);
        rotation / rotation.length()
    }
}

impl Default for Trs {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl IntoMatrix<Trs> for Trs {
    fn into_matrix(self) -> Matrix4 {
        self.to_matrix()
    }
}
