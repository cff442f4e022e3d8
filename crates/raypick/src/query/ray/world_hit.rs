//! A hit on a surface, in the world's terms.

use crate::bvh::GO_ON;
use crate::geometry::{Detail, LocalHit, OnTriangle};
use crate::math::{Plane, Ray, Vec3};
use crate::query::{Hit, Rank};
use crate::scene::{InstanceRef, Presence, Winding};

/// All that a [`Hit`] is made from. Most are compared and dropped, so their details are not yet worked out.
#[derive(Clone, Copy)]
pub(crate) struct WorldHit<'a> {
    pub instance: InstanceRef<'a>,
    /// With its world distance, and the object's winding applied.
    pub local: LocalHit,
    /// Of unit length, in world space.
    pub normal: Vec3,
    /// The section plane, for a hit on a cap.
    pub cap: Option<&'a Plane>,
}

impl<'a> WorldHit<'a> {
    /// `None` for a face that the object's transform has collapsed.
    #[inline(always)]
    pub fn new(instance: InstanceRef<'a>, local: LocalHit) -> Option<Self> {
        Self::with_normal(instance, local, instance.world_from_local().normal(local.normal))
    }

    #[inline(always)]
    fn with_normal(instance: InstanceRef<'a>, mut local: LocalHit, mut normal: Vec3) -> Option<Self> {
        if instance.object.winding == Winding::Clockwise && local.triangle.is_some() {
            (local.normal, normal, local.front_face) = (-local.normal, -normal, !local.front_face);
        }
        // Adding zero turns -0 into 0.
        Some(Self { instance, local, normal: normal.normalized()? + Vec3::ZERO, cap: None })
    }

    /// A hit at a point of the triangle or facet with these stored corners, which is looked at along `sight`.
    #[inline]
    pub fn on_triangle(
        instance: InstanceRef<'a>,
        primitive: u32,
        on: OnTriangle,
        sight: Vec3,
        distance: f64,
    ) -> Option<Self> {
        let [a, b, c] = on.corners;
        let normal = (b - a).cross(c - a);
        let in_world = instance.world_from_local().normal(normal);
        let (front_face, triangle) = (in_world.dot(sight) <= 0.0, instance.form().has_own_triangles().then_some(on));
        let is_numbered = triangle.is_some() || instance.form().analytic().is_none();
        Self::with_normal(
            instance,
            LocalHit { distance, normal, front_face, primitive, is_numbered, triangle },
            in_world,
        )
    }

    /// Where a ray crosses the cap that a section plane leaves. A cap faces the part that was cut away.
    pub fn on_cap(instance: InstanceRef<'a>, plane: &'a Plane, sight: Vec3, distance: f64) -> Self {
        let normal = Vec3::ZERO - plane.normal();
        let local = LocalHit::on_shape(distance, normal, normal.dot(sight) < 0.0);
        Self { instance, local, normal, cap: Some(plane) }
    }

    #[inline(always)]
    pub fn hit(&self, ray: &Ray) -> Hit {
        self.hit_at(ray.at(self.local.distance))
    }

    #[inline(always)]
    pub fn hit_at(&self, point: Vec3) -> Hit {
        let (InstanceRef { handle, object, placement, .. }, LocalHit { distance, front_face, .. }) =
            (self.instance, self.local);
        let detail = match self.cap {
            Some(&plane) => Detail::Cap(plane),
            None => object.geometry.describe(&self.local, &placement.world_from_local, point),
        };
        let (id, normal, part) = (object.id, self.normal, object.part_at(self.number()));
        Hit { object: handle, id, point, normal, distance, pixels: 0.0, front_face, part, detail }
    }

    /// What a pick gives when this is the nearest: nothing, on a blocker.
    #[inline(always)]
    pub fn answer(&self, ray: &Ray) -> Option<Hit> {
        if self.instance.object.presence == Presence::Blocker { None } else { Some(self.hit(ray)) }
    }

    /// Takes the place of its object's nearest hit so far, if it comes first. Returns the distance beyond which none can.
    #[inline(always)]
    pub fn keep_if_nearer(&self, nearest: &mut Option<Self>) -> f64 {
        match nearest {
            Some(nearest) if !self.local.precedes(&nearest.local) => GO_ON,
            _ => nearest.insert(*self).local.biased_distance(),
        }
    }

    /// The number of its primitive, if it has one.
    #[inline]
    pub fn number(&self) -> Option<u32> {
        self.local.number()
    }

    /// The stored corners of its triangle, if it has one.
    #[inline]
    pub fn corners(&self) -> &[Vec3] {
        self.local.triangle.as_ref().map_or(&[], |on| &on.corners)
    }

    /// How far along the ray rounding may have moved it.
    #[inline]
    pub fn distance_error(&self, ray: &Ray) -> f64 {
        self.instance.distance_error(self.corners(), self.normal, ray, self.local.distance)
    }

    #[inline]
    pub fn rank(&self, ray: &Ray) -> Rank {
        let LocalHit { distance, front_face, primitive, .. } = self.local;
        Rank::new(self.instance, distance, self.distance_error(ray), front_face, Some(primitive))
    }
}
