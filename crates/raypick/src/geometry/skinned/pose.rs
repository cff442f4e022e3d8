//! Joint matrices and morph weights.

use std::sync::Arc;

use crate::error::{Result, require};
use crate::math::{Affine, IntoMatrix, Matrix4};

/// The joint matrices and morph weights that a [`Rig`](super::Rig) is drawn with. Clones are cheap, so the parts of one
/// character can share a pose.
///
/// With no joint matrices the skin is at rest, and with no morph weights they are all zero.
///
/// ```
/// use raypick::{Matrix4, Pose};
///
/// let pose = Pose::new([Matrix4::IDENTITY, Matrix4::from_translation([8.0, 0.0, 0.0])])?.with_morph_weights([0.5])?;
/// assert_eq!((pose.joints().len(), pose.morph_weights()), (2, &[0.5][..]));
/// # Ok::<(), raypick::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pose {
    pub(super) local_from_rest: Arc<Vec<Affine>>,
    morph_weights: Arc<[f32]>,
}

impl Pose {
    /// The pose that moves nothing.
    pub fn rest() -> Self {
        Self::default()
    }

    /// From the matrices that your vertex shader blends: each joint's transform times its inverse bind matrix.
    ///
    /// The object's own transform is applied after them. So if they lead all the way to world space, as in glTF and
    /// Bevy, insert the object with the identity.
    pub fn new<M>(local_from_rest: impl IntoIterator<Item = impl IntoMatrix<M>>) -> Result<Self> {
        let matrices = local_from_rest.into_iter();
        let mut joints = Vec::with_capacity(matrices.size_hint().0);
        for matrix in matrices {
            joints.push(Affine::new(matrix.into_matrix(), "a joint's matrix")?);
        }
        Ok(Self { local_from_rest: joints.into(), morph_weights: Arc::default() })
    }

    /// Sets a weight for each morph target. They may be negative, or above 1.
    pub fn with_morph_weights(self, weights: impl AsRef<[f32]>) -> Result<Self> {
        let weights = weights.as_ref();
        weights.iter().try_for_each(|weight| require(weight.is_finite(), "a morph weight", "is not finite", weight))?;
        Ok(Self { morph_weights: weights.into(), ..self })
    }

    /// The joint matrices.
    pub fn joints(&self) -> impl ExactSizeIterator<Item = Matrix4> {
        self.local_from_rest.iter().map(|joint| joint.to_matrix())
    }

    /// The morph weights.
    #[inline]
    pub fn morph_weights(&self) -> &[f32] {
        &self.morph_weights
    }
}
