//! Section planes, and the caps that they leave on solids.

use std::collections::BTreeSet;

use super::Query;
use super::world_hit::WorldHit;
use crate::geometry::{LocalCast, LocalHit};
use crate::math::{LocalRay, Plane, Ray};
use crate::scene::{InstanceRef, Object};

impl<'a> Query<'a> {
    /// The planes that cut an object.
    #[inline]
    pub(crate) fn sections_of(&self, object: &'a Object) -> impl Iterator<Item = &'a Plane> + Clone + use<'a> {
        object.sections.iter().chain(if object.overlay { &[] } else { self.scene.sections() })
    }

    /// A plane that has cut a contact away. A surface that lies in a plane, to within rounding, is kept.
    #[inline]
    pub(super) fn cut_by(&self, world_hit: &WorldHit<'a>, ray: &Ray) -> Option<Plane> {
        let cuts = |plane: &&Plane| {
            let rate = plane.normal().dot(ray.direction);
            let height = plane.signed_distance(ray.origin) + rate * world_hit.crossing.distance;
            height < 0.0 && height + rate.abs() * world_hit.slack(ray) < 0.0 && world_hit.cap != Some(*plane)
        };
        self.sections_of(world_hit.instance.object).find(cuts).copied()
    }

    /// Where the ray crosses a section plane inside a capped object, before `end`.
    pub(super) fn caps(
        &self,
        instance: InstanceRef<'a>,
        ray: &Ray,
        local: &LocalRay,
        end: f64,
        mut each: impl FnMut(WorldHit<'a>),
    ) {
        for plane in self.sections_of(instance.object) {
            if let Some(distance) = plane.distance_along(&Ray { end, ..*ray })
                && local.flat_at.is_none()
                && self.is_inside(instance, ray, local, distance)
            {
                each(WorldHit::on_cap(instance, plane, ray, distance));
            }
        }
    }

    /// Whether the point at `distance` is enclosed: the surface winds around it, counted both behind and ahead. Asking
    /// for both keeps an open sheet from enclosing half of space. A crossing at the point itself counts for neither, so an
    /// outer face that lies in a section plane stays a face.
    pub(super) fn is_inside(&self, instance: InstanceRef, ray: &Ray, local: &LocalRay, distance: f64) -> bool {
        let whole_line = [f64::NEG_INFINITY, f64::INFINITY];
        let Some(cast) = LocalCast::new(local, whole_line, self.scene.indexing()) else { return false };
        let (mut windings, mut seams) = ([0i64; 2], BTreeSet::new());
        instance.object.geometry.trace(&cast, &mut |crossing: &LocalHit| {
            let gap = (crossing.distance - distance).abs();
            let is_here = WorldHit::new(instance, *crossing).is_some_and(|world_hit| gap <= world_hit.slack(ray));
            if !is_here && crossing.seam().is_none_or(|seam| seams.insert(seam)) {
                windings[usize::from(crossing.distance > distance)] += if crossing.front_face { 1 } else { -1 };
            }
            f64::INFINITY
        });
        windings[0] * windings[1] < 0
    }
}
