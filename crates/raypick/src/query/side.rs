//! Which side of the nearest surface a point is on. Unlike `inside.rs`, this trusts the way that faces turn.

use super::{Faces, Hit, Options, Query};
use crate::math::{Ray, Scalar, Vec3, weighted};

/// A weight or a cosine below this is too near zero to go by.
const DOUBTFUL: f64 = 1e-6;

/// How far a ray is aimed from the rim of a triangle toward its middle.
const INSET: f64 = 1.0 / 64.0;

impl Query<'_> {
    /// The distance to the [closest point](Self::closest_point), which is negative behind the surface there.
    ///
    /// For closed surfaces that face outward and do not cross, this is the [`signed_distance`](Self::signed_distance), at
    /// little more than the cost of the closest point. For a mesh that is inside out the sign is reversed.
    ///
    /// ```
    /// # use raypick::{Matrix4, Mesh, Options, Scene};
    /// let mut scene = Scene::new();
    /// scene.insert(Mesh::new([[0.0, 0.0, 0.0], [4.0, 0.0, 0.0], [0.0, 4.0, 0.0]], [0, 1, 2])?, Matrix4::IDENTITY)?;
    /// assert_eq!(scene.query(Options::new()).signed_distance_by_normals([1.0, 1.0, -2.0]), Some(-2.0));
    /// # Ok::<(), raypick::Error>(())
    /// ```
    pub fn signed_distance_by_normals<S: Scalar>(&self, point: impl Into<[S; 3]>) -> Option<f64> {
        let point = Vec3::of(point);
        Some(self.signed_by_normals(point, &self.closest_point(point)?))
    }

    pub(super) fn signed_by_normals(&self, point: Vec3, closest: &Hit) -> f64 {
        let is_behind = || self.sees_front(point, closest).map_or_else(|| self.contains(point), |front| !front);
        if closest.distance > 0.0 && is_behind() { -closest.distance } else { closest.distance }
    }

    /// Whether a point is in front of the triangles around its closest point; `None` if that is in doubt.
    fn sees_front(&self, point: Vec3, closest: &Hit) -> Option<bool> {
        if let Some(front_face) = sure_side(closest) {
            return Some(front_face);
        }
        // At an edge or a corner, the faces that meet there may disagree. The first that a ray meets is always right.
        let (instance, weights) = (self.scene.instance(closest.object)?, closest.triangle()?.barycentric);
        let inset = weighted(&closest.stored_corners(instance), weights.map(|it| it + INSET * (1.0 / 3.0 - it)));
        let target = instance.world_from_stored().point(inset);
        let ray = Ray { end: point.distance(target) * (1.0 + INSET), ..Ray::new(point, target - point).ok()? };
        let options = Options { faces: Faces::Both, range: Options::new().range, ..self.options };
        let first = self.scene.query(options).cast(&ray)?;
        sure_side(&first).filter(|_| first.normal.dot(ray.direction).abs() > DOUBTFUL)
    }
}

/// Whether a hit is on the front of a triangle, unless it is on the rim.
fn sure_side(hit: &Hit) -> Option<bool> {
    hit.triangle()?.barycentric.iter().all(|&weight| weight > DOUBTFUL).then_some(hit.front_face)
}
