//! The objects of one id, by themselves.

use crate::geometry::Geometry;
use crate::math::{Aabb, Matrix4, Vec3};
use crate::scene::{Object, Scene};

/// They are whole and two-sided, whatever hides or cuts them in their own scene.
pub(in crate::doctor) struct Alone {
    pub scene: Scene,
    pub bounds: Aabb,
    /// The transform that the last of them has in its own scene.
    pub model: Matrix4,
}

impl Alone {
    pub fn new(original: &Scene, id: u64, place: impl Fn(Matrix4) -> Matrix4) -> Self {
        let (mut scene, mut bounds, mut model) = (Scene::new(), Aabb::EMPTY, Matrix4::IDENTITY);
        scene.set_indexing(original.indexing());
        for placed in original.instances().filter(|placed| placed.object.id == id) {
            model = placed.placement.world_from_local.to_matrix();
            let inserted = scene.insert(Object::new(placed.object.geometry.clone()), place(model)).ok();
            bounds = bounds.union(inserted.and_then(|handle| scene.bounds(handle)).unwrap_or(Aabb::EMPTY));
        }
        Self { scene, bounds, model }
    }

    /// From the nearest point of their surface to a point; `None` if there is no surface or the point is not finite.
    pub fn offset_of(&self, point: Vec3) -> Option<Vec3> {
        Some(point - self.scene.closest_point(point)?.point)
    }

    /// The corners of their meshes' triangles, in the world.
    pub fn triangles(&self) -> impl Iterator<Item = [Vec3; 3]> {
        let meshes = self.scene.instances().filter_map(|placed| match &placed.object.geometry {
            Geometry::Mesh(mesh) => Some((mesh, placed.placement.world_from_local.to_matrix())),
            _ => None,
        });
        meshes.flat_map(|(mesh, model)| {
            (0..mesh.triangle_count())
                .filter_map(move |triangle| Some(mesh.triangle(triangle)?.map(|corner| model.transform_point(corner))))
        })
    }

    pub fn touches(&self, point: Vec3, tolerance: f64) -> bool {
        self.offset_of(point).is_some_and(|offset| offset.length() <= tolerance)
    }
}
