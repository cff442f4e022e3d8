//! The point of a scene that is closest to another.

use super::{Bulge, Contact, Measure, Touch};
use crate::bvh::{AnyNodeTest, SpatialTest, SphereQuery, SphereRole, Wanted};
use crate::math::{Affine, Scalar, Vec3, closest_to_origin};
use crate::query::{Hit, Query};
use crate::scene::Pass;

/// Distance from a sphere's centre.
pub(super) struct Distance(pub SphereQuery);

impl Distance {
    /// For a query about what is closest.
    pub fn from(center: Vec3) -> Self {
        Self(SphereQuery { center, role: SphereRole::Closest })
    }

    /// For a query about all that is within a radius.
    pub fn within(center: Vec3, radius: f64, wanted: Wanted) -> Self {
        Self(SphereQuery { center, role: SphereRole::Overlap { radius, wanted } })
    }
}

impl SpatialTest for Distance {
    fn in_space(&self, world_from_space: &Affine, reach: f64, run: &mut dyn FnMut(&dyn AnyNodeTest)) {
        self.0.in_space(world_from_space, reach, run);
    }
}

impl Measure for Distance {
    fn origin(&self) -> Vec3 {
        self.0.center
    }

    #[inline(always)]
    fn touch(&self, corners: &[Vec3], _limit: f64) -> Option<Touch> {
        let point = closest_to_origin(corners);
        Some(Touch { distance: point.length_of_any_size(), point, normal: -point })
    }

    fn soonest(&self, corners: &[Vec3], bulge: &Bulge) -> Option<f64> {
        Some(bulge.gap(corners, Vec3::ZERO).0)
    }

    fn is_round(&self) -> bool {
        true
    }
}

impl<'a> Query<'a> {
    /// The point of the scene that is closest to `point`. The hit's `distance` is how far that is, and `front_face` says
    /// which side of the hit's face `point` is on; [`contains`](Self::contains) tells inside from outside. Culled faces
    /// count, and blockers do not. The filter and the range are asked about the closest point of each primitive, and of
    /// each face of a shape.
    ///
    /// On a round shape that is scaled unevenly or cut, the distance is good to about 10⁻⁹ of its radius, or 10⁻⁴ where a
    /// whole circle is about equally near. A custom shape counts by its triangles, and without them by some thousands of
    /// rays.
    ///
    /// ```
    /// # use raypick::{Matrix4, Scene, Shape, Vec3};
    /// let mut scene = Scene::new();
    /// scene.insert(Shape::sphere([0.0; 3], 1.0), Matrix4::IDENTITY)?;
    /// let hit = scene.closest_point([0.0, 3.0, 0.0]).unwrap();
    /// assert_eq!((hit.point, hit.distance), (Vec3::Y, 2.0));
    /// assert!(scene.closest_point_within([0.0, 3.0, 0.0], 1.5).is_none());
    /// # Ok::<(), raypick::Error>(())
    /// ```
    #[doc(alias = "project_point", alias = "nearest_point")]
    pub fn closest_point<S: Scalar>(&self, point: impl Into<[S; 3]>) -> Option<Hit> {
        self.closest_to(Vec3::of(point), f64::INFINITY)
    }

    /// [`closest_point`](Self::closest_point), if that is no farther than `distance`. The less that is, the quicker.
    pub fn closest_point_within<S: Scalar>(&self, point: impl Into<[S; 3]>, distance: impl Into<f64>) -> Option<Hit> {
        self.closest_to(Vec3::of(point), distance.into())
    }

    fn closest_to(&self, center: Vec3, limit: f64) -> Option<Hit> {
        self.closest_contact(center, limit)?.hit(&Distance::from(center))
    }

    pub(super) fn closest_contact(&self, center: Vec3, limit: f64) -> Option<Contact<'a>> {
        let limit = (center.is_finite() && limit >= 0.0).then_some(limit.min(self.options.range[1]))?;
        self.nearest_contact(&Pass::IN_ORDER, &Distance::from(center), limit, |instance| self.takes_part(instance))
    }
}
