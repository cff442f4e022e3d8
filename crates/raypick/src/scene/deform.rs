//! New vertex positions and normals, for every object that shares the geometry.

use super::{Handle, Scene};
use crate::error::{Error, Result};
use crate::geometry::{Geometry, IntoPositions, IntoVectors, PosedMesh, Positions};
use crate::math::{Scalar, Vec3};

impl Scene {
    /// Moves all the vertices of an object's geometry, for every object of this scene that was made from it or from a
    /// clone of it. Their number stays the same. Clones that you hold keep the old positions, and so does a
    /// [`Rig`](crate::Rig) that was made from the mesh. On a rig these are the rest positions, and each object keeps its
    /// pose.
    ///
    /// Nothing is rebuilt, so this suits geometry that changes every frame. Vertex normals are dropped: hits have no
    /// [`smooth_normal`](crate::TriangleHit::smooth_normal) until [`set_normals`](Self::set_normals) gives new ones.
    pub fn set_positions<S>(&mut self, handle: Handle, positions: impl IntoPositions<S>) -> Result<()> {
        self.deform(handle, |_| Ok(positions.into_positions()))
    }

    /// As [`set_positions`](Self::set_positions), for a run of vertices that starts at `first`.
    pub fn set_positions_from<S: Scalar, P: Into<[S; 3]> + Clone>(
        &mut self,
        handle: Handle,
        first: usize,
        positions: impl AsRef<[P]>,
    ) -> Result<()> {
        self.deform(handle, |old| old.spliced(first, positions.as_ref().iter().cloned().map(Vec3::of).collect()))
    }

    /// Gives a mesh or rig a normal for each vertex, for the objects that [`set_positions`](Self::set_positions) would
    /// move. Its index is earned again, as it is after new positions.
    pub fn set_normals(&mut self, handle: Handle, normals: impl IntoVectors<3>) -> Result<()> {
        let old = &self.get(handle).ok_or(Error::DeadHandle)?.geometry;
        let new = match old {
            Geometry::Mesh(mesh) => mesh.clone().with_normals(normals)?.into(),
            Geometry::Posed(posed) => posed.rig().with_normals(normals)?.into(),
            other => return Err(Error::invalid("the object's geometry", "has no vertex normals", other)),
        };
        self.replace_shared(old.primitives().identity(), &new);
        Ok(())
    }

    fn deform(&mut self, handle: Handle, positions: impl FnOnce(&Positions) -> Result<Positions>) -> Result<()> {
        let old = &self.get(handle).ok_or(Error::DeadHandle)?.geometry;
        let new = match old {
            Geometry::Mesh(mesh) => Geometry::Mesh(mesh.with_positions(positions(mesh.positions())?)?),
            Geometry::Posed(posed) => posed.rig().with_positions(positions(posed.rig().mesh().positions())?)?.into(),
            Geometry::Lines(lines) => lines.with_positions(positions(lines.positions())?)?.into(),
            Geometry::Points(points) => points.with_positions(positions(points.positions())?)?.into(),
            Geometry::Sprites(sprites) => sprites.with_positions(positions(sprites.positions())?)?.into(),
            other => return Err(Error::invalid("the object's geometry", "has no vertices to move", other)),
        };
        self.replace_shared(old.primitives().identity(), &new);
        Ok(())
    }

    /// Each object keeps what is its own: its pose, its drawn size or its anchor.
    fn replace_shared(&mut self, identity: Option<usize>, new: &Geometry) {
        let sharers = identity.into_iter().flat_map(|id| self.sharers.range((id, 0)..=(id, u32::MAX)));
        for slot in sharers.map(|&(_, slot)| slot).collect::<Vec<_>>() {
            if let Some(mut entry) = self.vacate(slot) {
                entry.object.geometry = match (&entry.object.geometry, new) {
                    (Geometry::Posed(old), Geometry::Posed(new)) => {
                        PosedMesh::new(new.rig().clone(), old.pose().clone()).into()
                    }
                    (Geometry::Lines(old), Geometry::Lines(new)) => new.clone().with_width(old.width()).into(),
                    (Geometry::Points(old), Geometry::Points(new)) => new.clone().with_size(old.size()).into(),
                    (Geometry::Sprites(old), Geometry::Sprites(new)) => new.clone().with_anchor(old.anchor()).into(),
                    _ => new.clone(),
                };
                self.fill(slot, entry);
            }
        }
    }
}
