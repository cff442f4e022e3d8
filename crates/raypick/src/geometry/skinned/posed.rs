//! A rig in one pose.

use std::fmt;
use std::sync::{Arc, OnceLock};

use super::skinning::Skinning;
use super::{Binding, Pose, Rig, Skin};
use crate::error::{Result, require_length};
use crate::geometry::{Detail, LocalHit, Mesh, Positions, Primitives};
use crate::math::{Aabb, Affine, Vec3};

/// A [`Rig`] in one [`Pose`]: the geometry of an animated object. Making one costs time by joints, not by vertices.
///
/// ```
/// use raypick::{Indices, Mesh, MorphTarget, Pose, Rig, Vec3};
///
/// let mesh = Mesh::new([[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]], Indices::None)?;
/// let rig = Rig::new(mesh).with_morph_targets([MorphTarget::new([[0.0, 0.0, 4.0]; 3])])?;
/// let raised = rig.posed(Pose::rest().with_morph_weights([0.5])?)?;
/// assert_eq!(raised.position(1), Some(Vec3::new(1.0, 0.0, 2.0)));
/// # Ok::<(), raypick::Error>(())
/// ```
#[derive(Clone)]
pub struct PosedMesh(Arc<PosedData>);

struct PosedData {
    rig: Rig,
    pose: Pose,
    skinning: Skinning,
    skinned: OnceLock<Mesh>,
}

impl Rig {
    /// This rig in a pose, which needs a matrix for every joint and a weight for every morph target, or none of either.
    ///
    /// Spare joint matrices are ignored, and so are morph weights if it has no targets: one pose can serve all the parts
    /// of a character.
    pub fn posed(&self, pose: Pose) -> Result<PosedMesh> {
        let (joints, needed) = (pose.joints().len(), self.skin().map_or(0, Skin::joint_count));
        if joints > 0 {
            require_length(joints.min(needed), needed, "joint matrices")?;
        }
        if !pose.morph_weights().is_empty() && !self.morph_targets().is_empty() {
            require_length(pose.morph_weights().len(), self.morph_targets().len(), "morph weights")?;
        }
        Ok(PosedMesh::new(self.clone(), pose))
    }
}

impl PosedMesh {
    /// The pose fits the rig.
    pub(crate) fn new(rig: Rig, pose: Pose) -> Self {
        Self(Arc::new(PosedData {
            skinning: Skinning::new(&rig.0.binding, &pose),
            rig,
            pose,
            skinned: OnceLock::new(),
        }))
    }

    /// The rig.
    pub fn rig(&self) -> &Rig {
        &self.0.rig
    }

    /// The pose.
    pub fn pose(&self) -> &Pose {
        &self.0.pose
    }

    /// A box around it, in the object's own space. It comes from the joints alone, so it is seldom tight.
    pub fn bounds(&self) -> Aabb {
        self.skinning().bounds.translated(self.skinning().origin)
    }

    /// A posed vertex, in the object's own space.
    pub fn position(&self, vertex: usize) -> Option<Vec3> {
        let offset = || self.skinning().position(self.binding(), vertex as u32);
        (vertex < self.rig().mesh().positions().len()).then(|| self.skinning().origin + Vec3::of(offset()))
    }

    /// A posed triangle's corners, in the object's own space.
    pub fn triangle(&self, triangle: usize) -> Option<[Vec3; 3]> {
        let corners = (triangle < self.rig().mesh().triangle_count()).then(|| self.offsets(triangle))?;
        Some(corners.map(|corner| self.skinning().origin + Vec3::of(corner)))
    }

    /// A plain mesh of the same triangles, with every vertex and normal posed.
    pub fn to_mesh(&self) -> Mesh {
        let mesh = self.skinned().clone();
        let Some(normals) = self.rig().mesh().normals() else { return mesh };
        let normal = |vertex| self.skinning().normal(self.binding(), normals, vertex as u32).to();
        let normals: Vec<[f32; 3]> = (0..normals.len()).map(normal).collect();
        mesh.with_normals(normals).expect("a pose keeps the number of vertices")
    }

    /// A triangle's posed offsets.
    #[inline(always)]
    pub(super) fn offsets(&self, triangle: usize) -> [[f32; 3]; 3] {
        let (binding, skinning) = (self.binding(), self.skinning());
        let [a, b, c] = binding.vertices(triangle);
        [skinning.position(binding, a), skinning.position(binding, b), skinning.position(binding, c)]
    }

    /// Every vertex posed, about the same origin, and kept for as long as the pose is. It has no normals.
    pub(crate) fn skinned(&self) -> &Mesh {
        self.0.skinned.get_or_init(|| {
            let (binding, skinning) = (self.binding(), self.skinning());
            let vertices = 0..binding.mesh.positions().len() as u32;
            let offsets: Vec<_> = vertices.map(|vertex| skinning.position(binding, vertex)).collect();
            let mesh = Positions::around(skinning.origin, offsets).and_then(|at| binding.mesh.with_positions(at));
            mesh.expect("the origin is finite, and a pose keeps the number of vertices")
        })
    }

    /// Skins every vertex and builds a tree for this one pose, which pays for thousands of rays. Batches do it by
    /// themselves.
    pub fn prepare(&self) {
        self.skinned().prepare();
    }

    /// A number that is the same for its clones.
    pub(crate) fn pose_identity(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    /// The skinned mesh, if it has been given a tree.
    pub(crate) fn prepared(&self) -> Option<&Mesh> {
        self.0.skinned.get().filter(|mesh| mesh.triangles().has_tree())
    }

    #[inline]
    pub(crate) fn describe(&self, local: &LocalHit, world_from_local: &Affine) -> Detail {
        let mut detail = self.rig().mesh().describe(local, world_from_local);
        if let (Detail::Triangle(hit), Some(normals)) = (&mut detail, self.rig().mesh().normals()) {
            let vertices = self.binding().vertices(hit.index as usize);
            let [a, b, c] = vertices.map(|vertex| self.skinning().normal(self.binding(), normals, vertex));
            let [u, v, w] = hit.barycentric;
            hit.smooth_normal = world_from_local.normal(a * u + b * v + c * w).normalized();
        }
        detail
    }

    #[inline(always)]
    pub(super) fn binding(&self) -> &Binding {
        &self.0.rig.0.binding
    }

    #[inline(always)]
    pub(super) fn skinning(&self) -> &Skinning {
        &self.0.skinning
    }
}

/// The rig at rest.
impl From<Rig> for PosedMesh {
    fn from(rig: Rig) -> Self {
        Self::new(rig, Pose::rest())
    }
}

impl fmt::Debug for PosedMesh {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Posed{:?}", self.rig())
    }
}
