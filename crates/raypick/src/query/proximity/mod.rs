//! Queries in world space: closest points, overlaps and sweeps.
//!
//! Each is a [`Measure`]: a node test, and a way to measure one triangle, segment or point. The rest is shared. Nothing
//! is looked at from an eye, so cut-outs do not apply, and lines, points and sprites count by their middles.

mod closest;
mod contacts;
mod cuboid;
mod custom;
mod flight;
mod lanes;
mod overlap;
mod samples;
mod shapes;
mod sphere;
mod sweep;

use self::contacts::Subject;
pub use self::custom::Piece;
pub use self::overlap::Volume;
use super::ray::WorldHit;
use super::{Hit, Query, Rank};
use crate::bvh::{STOP, SpatialTest};
use crate::geometry::{Corners, Detail, LocalHit, OnTriangle, SpriteHit};
use crate::math::{Cone, Plane, Ray, Vec3, closest_to_origin, closest_weights, weighted};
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

impl Touch {
    /// What orders the touches on one object. A sweep may overlap much of it at the start, and then the nearest part leads.
    #[inline(always)]
    fn order(&self, measure: &(impl Measure + ?Sized)) -> [f64; 2] {
        [self.distance, measure.center_if_at_start(self.distance).map_or(0.0, |center| center.distance(self.point))]
    }
}

/// How far a round surface can be from its facet: the half axes of an ellipsoid.
#[derive(Clone, Copy)]
struct Bulge([Vec3; 3]);

impl Bulge {
    const NONE: Self = Self([Vec3::ZERO; 3]);

    /// How far it reaches along a direction, times the length of that.
    fn along(&self, direction: Vec3) -> f64 {
        Vec3::from(self.0.map(|axis| axis.dot(direction))).length()
    }

    /// It reaches no farther than this in any direction.
    fn most(&self) -> f64 {
        self.0.iter().map(|axis| axis.dot(*axis)).sum::<f64>().sqrt()
    }

    /// The least distance from `center` to anything within it of what some corners span, and the direction to those.
    fn gap(&self, corners: &[Vec3], center: Vec3) -> (f64, Vec3) {
        let offset = closest_to_origin(&corners.iter().map(|&corner| corner - center).collect::<Corners>());
        let toward = offset.normalized().unwrap_or_default();
        ((offset.length_of_any_size() - self.along(toward)).max(0.0), toward)
    }
}

trait Measure: SpatialTest {
    /// The world point that corners are measured from, so that they keep their digits far from zero.
    fn origin(&self) -> Vec3;

    /// Where it first comes to what some corners span. It may give `None` if that is beyond `limit`.
    fn touch(&self, corners: &[Vec3], limit: f64) -> Option<Touch>;

    /// The same, but unless it is at the start of a path, its point may be left for [`locate`](Self::locate) to find.
    #[inline(always)]
    fn rough_touch(&self, corners: &[Vec3], limit: f64) -> Option<Touch> {
        self.touch(corners, limit)
    }

    #[inline(always)]
    fn locate(&self, _corners: &[Vec3], rough: Touch) -> Touch {
        rough
    }

    /// Whether there is such a touch, up to `limit`.
    #[inline]
    fn touches(&self, corners: &[Vec3], limit: f64) -> bool {
        self.touch(corners, limit).is_some_and(|touch| touch.distance <= limit)
    }

    /// A distance before which it touches nothing within a bulge of what some corners span; `None` if it never does.
    fn soonest(&self, corners: &[Vec3], bulge: &Bulge) -> Option<f64>;

    /// How far it reaches from its origin before it has gone any distance.
    fn size(&self) -> f64 {
        0.0
    }

    /// The ray that its centre moves along, if it moves. Faces that are culled from there do not stop it.
    fn path(&self) -> Option<&Ray> {
        None
    }

    fn direction(&self) -> Option<Vec3> {
        self.path().map(|ray| ray.direction)
    }

    /// Where its centre is, measured from its origin, if it moves and this distance is the start of its path.
    fn center_if_at_start(&self, distance: f64) -> Option<Vec3> {
        self.path().filter(|ray| ray.start == distance).map(|ray| ray.direction * distance)
    }

    /// Whether it is a point or a sphere, which touches a surface where that is closest to its centre.
    fn is_round(&self) -> bool {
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
    /// The normal of its face, in its object's own space.
    fn normal(&self) -> Option<Vec3> {
        match *self {
            Self::Primitive(_, 3, [a, b, c]) => Some((b - a).cross(c - a)),
            Self::Surface(normal) => Some(normal),
            _ => None,
        }
    }

    #[inline]
    fn primitive(index: u32, stored: &[Vec3]) -> Self {
        Self::Primitive(index, stored.len(), [stored[0], stored[stored.len().min(2) - 1], stored[stored.len() - 1]])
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
    fn hit(&self, measure: &(impl Measure + ?Sized)) -> Option<Hit> {
        let (Self { instance, touch: Touch { distance, point, normal }, .. }, origin) = (*self, measure.origin());
        let surface = match self.part {
            Part::Cap(plane) => WorldHit::on_cap(instance, plane, -normal, distance).hit_at(origin + point),
            Part::Surface(own) => {
                let front_face = instance.world_from_local().normal(own).dot(normal) >= 0.0;
                WorldHit::new(instance, LocalHit::on_shape(distance, own, front_face))?.hit_at(origin + point)
            }
            Part::Primitive(index, count, corners) => {
                let ([a, b, c], placed) = (corners, instance.world_from_stored());
                let world @ [a, b, c] = [placed.point(a), placed.point(b), placed.point(c)];
                let weights = closest_weights(&[a - origin - point, b - origin - point, c - origin - point][..count]);
                let point = weighted(&world[..count], weights);
                if count < 3 {
                    let sprite =
                        instance.form().billboards().map(|it| Detail::Sprite(SpriteHit { index, uv: it.anchor() }));
                    let detail = sprite.unwrap_or(Detail::of_stroke(instance.form(), index, count, weights));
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
        measure: &impl Measure,
        limit: f64,
        counts: impl Fn(InstanceRef<'a>) -> bool,
    ) -> Option<Contact<'a>> {
        let nearest_on = |instance, limit| {
            if counts(instance) {
                Subject::new(self, instance, measure.origin()).nearest(measure, limit, STOP)
            } else {
                None
            }
        };
        match self.scene.only_object() {
            Some(instance) if passes.contains(&instance.placement.pass) => nearest_on(instance, limit),
            _ => {
                let (distance, rank) = (|it: &Contact| it.touch.distance, |it: &Contact| it.rank(measure));
                self.nearest_among(passes, measure, (measure.origin(), limit), nearest_on, (distance, rank))
            }
        }
    }
}
