//! Queries in world space: closest points, overlaps and sweeps.
//!
//! Each is a [`Measure`]: a node test, and a way to measure one triangle, segment or point. The rest is shared. Nothing
//! is looked at from an eye, so cut-outs do not apply, and lines, points and sprites count by their middles.

mod closest;
mod contacts;
mod cuboid;
mod custom;
mod overlap;
mod sphere;
mod sweep;

pub use self::custom::Piece;
pub use self::overlap::Volume;
use super::ray::WorldHit;
use super::{Hit, Query, Rank};
use crate::bvh::SpatialTest;
use crate::geometry::{Corners, Detail, LocalHit, OnTriangle, SpriteHit};
use crate::math::{Cone, Plane, Ray, Vec3, closest_weights, weighted};
use crate::scene::{InstanceRef, Pass};

/// Where a query comes to a triangle, segment or point.
#[derive(Clone, Copy)]
struct Touch {
    /// In the query's own measure.
    distance: f64,
    /// Measured from the query's origin.
    point: Vec3,
    /// Toward the query, of any length. It is zero where there is no telling.
    normal: Vec3,
}

trait Measure: SpatialTest {
    /// The world point that corners are measured from, so that they keep their digits far from zero.
    fn origin(&self) -> Vec3;

    /// Where it first comes within `margin` of what some corners span. It may give `None` if that is beyond `limit`.
    fn touch(&self, corners: &[Vec3], margin: f64, limit: f64) -> Option<Touch>;

    /// How far it reaches from its origin before it has gone any distance.
    fn size(&self) -> f64 {
        0.0
    }

    /// The way that it moves, if it does. Faces that are culled from there do not stop it.
    fn direction(&self) -> Option<Vec3> {
        None
    }

    /// Whether a touch is the point closest to its origin.
    fn is_closest_point(&self) -> bool {
        false
    }
}

/// What of an object was touched.
#[derive(Clone, Copy)]
enum Part<'a> {
    /// By its number, with the count of its stored corners and those.
    Primitive(u32, usize, [Vec3; 3]),
    /// An analytic surface, where its own normal is this.
    Surface(Vec3),
    Cap(&'a Plane),
}

impl Part<'_> {
    fn primitive(index: u32, stored: &[Vec3]) -> Self {
        Self::Primitive(index, stored.len(), [0, 1, 2].map(|corner| stored[corner.min(stored.len() - 1)]))
    }

    fn index(&self) -> u32 {
        if let Self::Primitive(index, ..) = *self { index } else { 0 }
    }
}

/// A touch on an object.
#[derive(Clone, Copy)]
struct Contact<'a> {
    instance: InstanceRef<'a>,
    part: Part<'a>,
    touch: Touch,
}

impl Contact<'_> {
    /// `None` on a face that the object's transform has collapsed.
    fn hit(&self, measure: &dyn Measure) -> Option<Hit> {
        let (Self { instance, touch: Touch { distance, point, normal }, .. }, origin) = (*self, measure.origin());
        let surface = match self.part {
            Part::Cap(plane) => WorldHit::on_cap(instance, plane, -normal, distance).hit_at(origin + point),
            Part::Surface(own) => {
                let front_face = instance.world_from_local().normal(own).dot(normal) >= 0.0;
                WorldHit::new(instance, LocalHit::on_shape(distance, own, front_face))?.hit_at(origin + point)
            }
            Part::Primitive(index, count, corners) => {
                let world = instance.world_corners(&corners[..count]);
                let weights = closest_weights(&world.iter().map(|&at| at - origin - point).collect::<Corners>());
                let point = weighted(&world, weights);
                if count < 3 {
                    let sprite =
                        instance.form().billboards().map(|it| Detail::Sprite(SpriteHit { index, uv: it.anchor() }));
                    let detail = sprite.unwrap_or(Detail::of_stroke(index, count, weights));
                    return Some(Hit::faceless(
                        instance,
                        point,
                        normal.normalized().unwrap_or(Vec3::Z),
                        distance,
                        detail,
                    ));
                }
                WorldHit::on_triangle(instance, index, OnTriangle { corners, weights }, -normal, distance)?
                    .hit_at(point)
            }
        };
        // A sweep that meets an edge or a corner is stopped along the normal of the contact, and not that of a face.
        let of_contact =
            measure.direction().and(normal.normalized()).map(|it| if surface.front_face { it } else { -it });
        Some(Hit { normal: of_contact.map_or(surface.normal, |normal| normal + Vec3::ZERO), ..surface })
    }

    fn rank(&self, measure: &dyn Measure) -> Rank {
        let (Touch { distance, normal, .. }, origin) = (self.touch, measure.origin());
        let normal = normal.normalized().unwrap_or(Vec3::Z);
        let ray = Ray {
            origin,
            direction: measure.direction().unwrap_or(normal),
            start: 0.0,
            end: distance,
            cone: Cone::USUAL,
        };
        let stored = if let Part::Primitive(_, _, corners) = &self.part { &corners[..] } else { &[] };
        Rank::new(self.instance, distance, self.instance.distance_error(stored, normal, &ray, distance), true, None)
    }
}

impl<'a> Query<'a> {
    /// The contact that wins among some passes, up to `limit`.
    fn nearest_contact(
        &self,
        passes: &[Pass],
        measure: &dyn Measure,
        limit: f64,
        counts: impl Fn(InstanceRef<'a>) -> bool,
    ) -> Option<Contact<'a>> {
        let nearest_on = |instance, limit| {
            let mut nearest: Option<Contact> = None;
            let key = |contact: &Contact| (contact.touch.distance, contact.part.index());
            if counts(instance) {
                self.contacts(instance, measure, limit, &mut |contact| match &nearest {
                    Some(nearest) if key(nearest) <= key(contact) => nearest.touch.distance,
                    _ => nearest.insert(*contact).touch.distance,
                });
            }
            nearest
        };
        match self.scene.only_object() {
            Some(instance) if passes.contains(&instance.placement.pass) => nearest_on(instance, limit),
            _ => self.nearest_among(passes, measure, (measure.origin(), limit), |instance, limit| {
                nearest_on(instance, limit).map(|contact| (contact, contact.rank(measure)))
            }),
        }
    }
}
