//! Moving a sphere or a box along a ray until it touches something.

use super::Measure;
use super::cuboid::Cuboid;
use super::sphere::SphereSweep;
use crate::error::{Result, require_positive};
use crate::math::{IntoMatrix, Ray, Scalar, Vec3};
use crate::query::{Hit, Query};
use crate::scene::{InstanceRef, Pass, Presence};

impl<'a> Query<'a> {
    /// What a sphere first touches as its centre moves along a ray. It meets lines and points too.
    ///
    /// The hit's `distance` is how far the centre has travelled, `point` is where it touches, and
    /// [`facing_normal`](Hit::facing_normal) is the direction in which it is held back. What it overlaps from the outset is
    /// hit at the start of the ray's range, where it is nearest to the centre. As for a ray, overlays come first, and a
    /// blocker stops it with no hit. A face lets it through if its centre starts on the culled side, unless the
    /// object is capped and has a section. A
    /// radius that is not positive is an error.
    ///
    /// ```
    /// # use raypick::{Matrix4, Points, Ray, Scene, Vec3};
    /// let mut scene = Scene::new();
    /// scene.insert(Points::new([[0.0, 0.0, 0.0]])?, Matrix4::IDENTITY)?;
    /// let hit = scene.cast_sphere(&Ray::new([0.0, 0.0, 5.0], -Vec3::Z)?, 0.5)?.unwrap();
    /// assert_eq!((hit.distance, hit.point, hit.facing_normal()), (4.5, Vec3::ZERO, Vec3::Z));
    /// # Ok::<(), raypick::Error>(())
    /// ```
    #[doc(alias = "sweep", alias = "spherecast")]
    pub fn cast_sphere(&self, ray: &Ray, radius: impl Into<f64>) -> Result<Option<Hit>> {
        let (ray, radius) = (self.options.limit(ray), radius.into());
        require_positive(radius, "the sphere's radius")?;
        Ok(self.sweep(&SphereSweep { ray, radius }, &ray))
    }

    /// [`cast_sphere`](Self::cast_sphere), for a box that reaches `half_size` from its centre along each axis of
    /// `orientation`. That may also scale or shear it, and its translation is ignored.
    #[doc(alias = "boxcast")]
    pub fn cast_box<S: Scalar, M>(
        &self,
        ray: &Ray,
        half_size: impl Into<[S; 3]>,
        orientation: impl IntoMatrix<M>,
    ) -> Result<Option<Hit>> {
        let ray = self.options.limit(ray);
        Ok(self.sweep(&Cuboid::new(Vec3::of(half_size), orientation.into_matrix(), Some(ray))?, &ray))
    }

    fn sweep(&self, measure: &impl Measure, ray: &Ray) -> Option<Hit> {
        let counts = |instance: InstanceRef<'a>| {
            ray.start <= ray.end && self.admit(instance).is_ok() && !instance.has_collapsed()
        };
        let contact =
            Pass::IN_ORDER.into_iter().find_map(|pass| self.nearest_contact(&[pass], measure, ray.end, counts))?;
        contact.hit(measure).filter(|_| contact.instance.object.presence != Presence::Blocker)
    }
}
