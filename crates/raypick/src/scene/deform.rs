//! New vertex positions, normals and heights, for every object that shares the geometry.

use super::{Fit, Handle, Scene};
use crate::error::{Error, Result, require, require_length};
use crate::geometry::{Geometry, Heightfield, IntoPositions, IntoVectors, check_range};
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
        let new = match self.geometry(handle)? {
            Geometry::Mesh(mesh) => Geometry::Mesh(mesh.with_positions(positions)?),
            Geometry::Posed(posed) => posed.rig().with_positions(positions)?.into(),
            Geometry::Lines(lines) => lines.with_positions(positions)?.into(),
            Geometry::Points(points) => points.with_positions(positions)?.into(),
            Geometry::Sprites(sprites) => sprites.with_positions(positions)?.into(),
            Geometry::Splats(splats) => splats.with_positions(positions)?.into(),
            other => return Err(has_no_vertices(other)),
        };
        self.edit_shared(handle, |geometry| geometry.share(Some(&new)));
        Ok(())
    }

    /// As [`set_positions`](Self::set_positions), for some vertices in any order: those under a brush, say. If one is named
    /// twice, its last position counts.
    ///
    /// This takes time only for what it touches, and a little for each instance.
    /// The index follows the edit, and the other vertices keep their normals. Hits
    /// on the triangles around a moved one have no smooth normal until [`set_normals_at`](Self::set_normals_at) gives it one.
    ///
    /// Some edits cost a pass over all the vertices. The first after you have kept a clone or a shared buffer copies them, and
    /// the index, so that yours stays as it was. One that moves more than a sixteenth of them, or moves one to or from a
    /// position that is not finite, has to earn the index again; and so does any edit of a rig.
    ///
    /// ```
    /// use raypick::{Matrix4, Mesh, Ray, Scene};
    ///
    /// let corners = [[0.0, 0.0, 0.0], [4.0, 0.0, 0.0], [0.0, 4.0, 0.0]];
    /// let mut scene = Scene::new();
    /// let clay = scene.insert(Mesh::new(corners, [0, 1, 2])?, Matrix4::IDENTITY)?;
    /// scene.set_positions_at(clay, [2, 1], [[0.0, 4.0, 2.0], [4.0, 0.0, 2.0]])?;
    ///
    /// let hit = scene.cast(&Ray::new([1.0, 1.0, 5.0], [0.0, 0.0, -1.0])?).unwrap();
    /// assert_eq!(hit.point.z, 1.0);
    /// # Ok::<(), raypick::Error>(())
    /// ```
    #[doc(alias = "sculpt", alias = "refit")]
    pub fn set_positions_at<S: Scalar, P: Into<[S; 3]> + Clone>(
        &mut self,
        handle: Handle,
        vertices: impl AsRef<[u32]>,
        positions: impl AsRef<[P]>,
    ) -> Result<()> {
        let (vertices, positions) = (vertices.as_ref(), positions.as_ref());
        require_length(positions.len(), vertices.len(), "positions")?;
        check_range(vertices, self.vertex_count(handle)?)?;
        let moves: Vec<_> = vertices.iter().copied().zip(positions.iter().cloned().map(Vec3::of)).collect();
        self.edit_shared(handle, |geometry| geometry.move_vertices(&moves));
        Ok(())
    }

    /// As [`set_positions_at`](Self::set_positions_at), for a run of vertices that starts at `first`.
    pub fn set_positions_from<S: Scalar, P: Into<[S; 3]> + Clone>(
        &mut self,
        handle: Handle,
        first: usize,
        positions: impl AsRef<[P]>,
    ) -> Result<()> {
        let (run, count) = (first..first.saturating_add(positions.as_ref().len()), self.vertex_count(handle)?);
        require(run.end <= count, "the range of vertices", "goes past the last", format_args!("{run:?}, of {count}"))?;
        self.set_positions_at(handle, run.map(|vertex| vertex as u32).collect::<Vec<_>>(), positions)
    }

    /// Gives a mesh or rig a normal for each vertex, for the objects that [`set_positions`](Self::set_positions) would
    /// move. A mesh keeps its index.
    pub fn set_normals(&mut self, handle: Handle, normals: impl IntoVectors<3>) -> Result<()> {
        let normals = normals.into_vectors();
        require_length(normals.len(), self.normal_count(handle)?, "normals")?;
        self.edit_shared(handle, |geometry| geometry.edit_mesh(|mesh| mesh.set_normals(normals)));
        Ok(())
    }

    /// The same for some vertices in any order. The others keep the normals that they have, or stay without any.
    pub fn set_normals_at(
        &mut self,
        handle: Handle,
        vertices: impl AsRef<[u32]>,
        normals: impl IntoVectors<3>,
    ) -> Result<()> {
        let (vertices, normals) = (vertices.as_ref(), normals.into_vectors());
        require_length(normals.len(), vertices.len(), "normals")?;
        check_range(vertices, self.normal_count(handle)?)?;
        let changes = vertices.iter().copied().zip(normals.iter().copied());
        self.edit_shared(handle, |geometry| geometry.edit_mesh(|mesh| mesh.set_normals_at(changes)));
        Ok(())
    }

    /// Replaces a rectangle of a [`Heightfield`]'s heights, for the objects that [`set_positions`](Self::set_positions) would
    /// move. `corner` is the column and the row of the first, `size` is how many columns and rows there are, and they come
    /// row by row. If they are refused, nothing changes.
    ///
    /// This takes time only for what it touches. But the first edit after you have kept a clone or a shared buffer copies the
    /// heights, so that yours stay as they were.
    ///
    /// ```
    /// use raypick::{Heightfield, Matrix4, Ray, Scene};
    ///
    /// let mut scene = Scene::new();
    /// let ground = scene.insert(Heightfield::new([9, 9], vec![0.0; 81])?, Matrix4::IDENTITY)?;
    /// scene.set_heights(ground, [3, 4], [2, 2], [5.0; 4])?;
    ///
    /// let hit = scene.cast(&Ray::new([3.5, 9.0, 4.25], [0.0, -1.0, 0.0])?).unwrap();
    /// assert_eq!(hit.point.y, 5.0);
    /// # Ok::<(), raypick::Error>(())
    /// ```
    pub fn set_heights(
        &mut self,
        handle: Handle,
        corner: [u32; 2],
        size: [u32; 2],
        heights: impl AsRef<[f32]>,
    ) -> Result<()> {
        let heights = heights.as_ref();
        let vertices = self.heightfield(handle)?.check_heights(corner, size, heights)?;
        self.edit_shared(handle, |geometry| geometry.edit_heightfield(|field| field.set_heights(&vertices, heights)));
        Ok(())
    }

    /// As [`set_heights`](Self::set_heights), for some vertices in any order: those that a brush has selected, say.
    pub fn set_heights_at(
        &mut self,
        handle: Handle,
        vertices: impl AsRef<[u32]>,
        heights: impl AsRef<[f32]>,
    ) -> Result<()> {
        let (field, vertices, heights) = (self.heightfield(handle)?, vertices.as_ref(), heights.as_ref());
        require_length(heights.len(), vertices.len(), "heights")?;
        check_range(vertices, field.heights().len())?;
        Heightfield::check_values(heights)?;
        self.edit_shared(handle, |geometry| geometry.edit_heightfield(|field| field.set_heights_at(vertices, heights)));
        Ok(())
    }

    /// As [`set_heights`](Self::set_heights), for a rectangle of cells: each becomes a hole, or stops being one.
    pub fn set_holes(
        &mut self,
        handle: Handle,
        corner: [u32; 2],
        size: [u32; 2],
        holes: impl AsRef<[bool]>,
    ) -> Result<()> {
        let holes = holes.as_ref();
        let cells = self.heightfield(handle)?.check_holes(corner, size, holes)?;
        self.edit_shared(handle, |geometry| geometry.edit_heightfield(|field| field.set_holes(&cells, holes)));
        Ok(())
    }

    /// An object's heightfield, as the edits so far have left it. An object of another kind is an error.
    pub fn heightfield(&self, handle: Handle) -> Result<&Heightfield> {
        match self.geometry(handle)? {
            Geometry::Heightfield(field) => Ok(field),
            other => Err(Error::invalid("the object's geometry", "is not a heightfield", other)),
        }
    }

    fn geometry(&self, handle: Handle) -> Result<&Geometry> {
        Ok(&self.get(handle).ok_or(Error::DeadHandle)?.geometry)
    }

    fn vertex_count(&self, handle: Handle) -> Result<usize> {
        let geometry = self.geometry(handle)?;
        require(geometry.translucent().is_none(), "the object's splats", "can only be moved all at once", geometry)?;
        geometry.movable_vertices().ok_or_else(|| has_no_vertices(geometry))
    }

    fn normal_count(&self, handle: Handle) -> Result<usize> {
        let geometry = self.geometry(handle)?;
        let mesh = geometry
            .attributes()
            .ok_or_else(|| Error::invalid("the object's geometry", "has no vertex normals", geometry))?;
        Ok(mesh.positions().len())
    }

    /// Edits a live object's geometry, and hands the result to all the objects that shared it. They let go of it meanwhile,
    /// so that it need not be copied.
    fn edit_shared(&mut self, handle: Handle, edit: impl FnOnce(&mut Geometry)) {
        let Some(mut entry) = self.vacate(handle.slot) else { return };
        let (geometry, identity) = (&mut entry.object.geometry, |it: &Geometry| it.primitives().identity());
        let old = identity(geometry);
        let sharers = old.into_iter().flat_map(|id| self.sharers.range((id, 0)..=(id, u32::MAX)));
        let others: Vec<_> = sharers.map(|&(_, slot)| slot).collect();
        if !others.is_empty() {
            let mut hollow = geometry.clone();
            hollow.share(None);
            others.iter().for_each(|&slot| self.change_geometry(slot, |other| other.share(Some(&hollow))));
        }
        edit(geometry);
        let renamed = old.zip(identity(geometry)).filter(|(old, new)| old != new);
        for slot in others {
            self.change_geometry(slot, |other| other.share(Some(geometry)));
            self.fit_to_geometry(slot);
            if let Some((old, new)) = renamed {
                self.sharers.remove(&(old, slot));
                self.sharers.insert((new, slot));
            }
        }
        self.fill(handle.slot, entry, Fit::Quick);
    }
}

fn has_no_vertices(geometry: &Geometry) -> Error {
    Error::invalid("the object's geometry", "has no vertices to move", geometry)
}
