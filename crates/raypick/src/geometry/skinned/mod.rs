//! Meshes that joints and morph targets move.
//!
//! A pose touches no vertex. Bounds on clusters of triangles, moved by the pose, say which few a pick has to skin.

mod binding;
mod bounds_builder;
mod clusters;
mod morph;
mod pool;
mod pose;
mod posed;
mod skin;
mod skinned_bounds;
mod skinning;
mod traverse;

use std::fmt;
use std::sync::Arc;

use self::binding::Binding;
use self::clusters::Clusters;
pub use self::morph::MorphTarget;
pub use self::pose::Pose;
pub use self::posed::PosedMesh;
pub use self::skin::{Influence, Skin};
use super::list::FEW_PRIMITIVES;
use super::{IntoPositions, IntoVectors, Mesh};
use crate::bvh::{Indexing, Lazy, MAX_COORDINATE, SCANS_TO_EARN, TimeSlice};
use crate::error::{Result, require_length};

/// Skinning and scanning a mesh takes about this many times as long as scanning it.
const SCAN_COST: usize = 4;

/// A mesh with a skin, morph targets or both. Insert it like any geometry, and move it with
/// [`Scene::set_pose`](crate::Scene::set_pose).
///
/// Clones are cheap and share one index, so a crowd needs one rig; each object has a pose of its own.
///
/// ```
/// use raypick::{Indices, Matrix4, Mesh, Pose, Ray, Rig, Scene, Skin};
///
/// let mesh = Mesh::new([[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]], Indices::None)?;
/// let rig = Rig::new(mesh).with_skin(Skin::new(1, &[0u16, 0, 1], &[1.0; 3])?)?;
/// let mut scene = Scene::new();
/// let sail = scene.insert(rig, Matrix4::IDENTITY)?;
///
/// let ray = Ray::new([0.1, 2.0, 1.0], [0.0, 0.0, -1.0])?;
/// assert!(scene.cast(&ray).is_none());
/// scene.set_pose(sail, Pose::new([Matrix4::IDENTITY, Matrix4::from_translation([0.0, 3.0, 0.0])])?)?;
/// assert!(scene.cast(&ray).is_some());
/// # Ok::<(), raypick::Error>(())
/// ```
#[doc(alias = "SkinnedMesh", alias = "skeleton", alias = "blend_shapes")]
#[derive(Clone)]
pub struct Rig(Arc<RigData>);

struct RigData {
    binding: Binding,
    clusters: Lazy<Clusters>,
}

impl Rig {
    /// A rig of this mesh at rest, which nothing moves yet.
    pub fn new(mesh: Mesh) -> Self {
        Self::of(Binding::new(mesh, None, Arc::default()))
    }

    fn of(binding: Binding) -> Self {
        Self(Arc::new(RigData { binding, clusters: Lazy::default() }))
    }

    /// Sets the skin, which has as many vertices as the mesh.
    pub fn with_skin(self, skin: Skin) -> Result<Self> {
        require_length(skin.vertex_count(), self.mesh().positions().len(), "vertices in the skin")?;
        Ok(Self::of(Binding::new(self.mesh().clone(), Some(skin), self.0.binding.targets.clone())))
    }

    /// Sets the morph targets, which each have as many vertices as the mesh.
    pub fn with_morph_targets(self, targets: impl IntoIterator<Item = MorphTarget>) -> Result<Self> {
        let targets: Arc<[MorphTarget]> = targets.into_iter().collect();
        for target in targets.iter() {
            require_length(target.positions().len(), self.mesh().positions().len(), "offsets in a morph target")?;
        }
        Ok(Self::of(Binding { targets, ..self.0.binding.clone() }))
    }

    /// The same rig with another rest shape, of as many vertices, and with no normals.
    pub fn with_positions<S>(&self, positions: impl IntoPositions<S>) -> Result<Self> {
        let Binding { mesh, skin, targets, .. } = &self.0.binding;
        Ok(Self::of(Binding::new(mesh.with_positions(positions)?, skin.clone(), targets.clone())))
    }

    /// The same rig with other normals at rest, one for each vertex.
    pub fn with_normals(&self, normals: impl IntoVectors<3>) -> Result<Self> {
        Ok(Self::of(Binding { mesh: self.mesh().clone().with_normals(normals)?, ..self.0.binding.clone() }))
    }

    /// The same rig with a change to its mesh, which keeps the number of its vertices.
    pub(crate) fn edited(&self, edit: impl FnOnce(&mut Mesh)) -> Self {
        let Binding { mut mesh, skin, targets, .. } = self.0.binding.clone();
        edit(&mut mesh);
        Self::of(Binding::new(mesh, skin, targets))
    }

    /// The mesh at rest, with its indices, UVs and face ids.
    pub fn mesh(&self) -> &Mesh {
        &self.0.binding.mesh
    }

    /// The skin, if it has one.
    pub fn skin(&self) -> Option<&Skin> {
        self.0.binding.skin.as_ref()
    }

    /// The morph targets.
    pub fn morph_targets(&self) -> &[MorphTarget] {
        &self.0.binding.targets
    }

    /// Builds the index now, rather than once picks have earned it. It serves every pose.
    pub fn prepare(&self) {
        if self.can_be_indexed() {
            self.0.clusters.get_or_build(|| TimeSlice::run(async |time| Clusters::build(&self.0.binding, time).await));
        }
    }

    /// Whether picks have stopped skinning every vertex: its index is ready, or it is too small to need one.
    pub fn is_indexed(&self) -> bool {
        self.is_small() || self.0.clusters.get().is_some()
    }

    /// The bytes that its index holds now, beyond your own buffers and the skin.
    pub fn index_memory(&self) -> usize {
        self.0.clusters.get().map_or(0, Clusters::memory)
    }

    fn is_small(&self) -> bool {
        self.mesh().triangle_count() <= FEW_PRIMITIVES
    }

    fn can_be_indexed(&self) -> bool {
        let Binding { joint_bounds, targets, .. } = &self.0.binding;
        let mut boxes = joint_bounds.iter().chain(targets.iter().map(|target| &target.bounds));
        !self.is_small() && boxes.all(|bounds| bounds.reach() <= MAX_COORDINATE)
    }

    /// Records that every triangle was looked at, for want of clusters.
    fn note_scan(&self, indexing: Indexing) {
        if self.can_be_indexed() {
            let count = self.mesh().triangle_count();
            self.0.clusters.note_scan(
                indexing,
                SCAN_COST * count,
                (SCAN_COST * count).saturating_mul(SCANS_TO_EARN),
                || {
                    // The build holds the buffers and not the rig, so that dropping the rig cancels it.
                    let binding = self.0.binding.clone();
                    async move { Clusters::build(&binding, &mut TimeSlice::default()).await }
                },
            );
        }
    }
}

impl fmt::Debug for Rig {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (triangles, joints) = (self.mesh().triangle_count(), self.skin().map_or(0, Skin::joint_count));
        write!(f, "Rig({triangles} triangles, {joints} joints, {} morph targets)", self.morph_targets().len())
    }
}
