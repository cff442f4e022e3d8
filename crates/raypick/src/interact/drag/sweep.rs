//! Sliding a box along the surfaces of a scene.
//!
//! The box that is swept is smaller than the true one by a thin skin. So what the true box only touches, such as the floor
//! under it, does not stop it. After a hit it is put back by that skin, which leaves the true box flush with the obstacle.

use std::sync::Mutex;

use crate::geometry::Detail;
use crate::interact::carried::OrientedBox;
use crate::math::{Affine, HalfSpace, Ray, Vec3, power_of_two};
use crate::query::{Faces, Hit, Listener, Options, Query};
use crate::scene::{Pass, Presence};

/// The skin, as a share of half the box's longest side.
const SKIN: f64 = power_of_two(-10);
/// A slide or a push ends where it is after this many hits.
const MOST_HITS: usize = 8;

/// A box that keeps its size and orientation, and may be put anywhere.
pub(super) struct Sweeper<'a> {
    pub skin: f64,
    /// The box without its skin.
    core: OrientedBox,
    surfaces: Query<'a>,
}

impl<'a> Sweeper<'a> {
    pub fn new(bounds: OrientedBox, surfaces: Query<'a>) -> Self {
        let skin = SKIN * bounds.half_size.max_element();
        // Even a flat object needs some thickness to be swept.
        let core = OrientedBox { half_size: bounds.half_size.map(|half| (half - skin).max(skin)), ..bounds };
        // A wall is solid from both sides, and the options' range is measured from the pointer, not along a sweep.
        let options = Options { faces: Faces::Both, range: Options::new().range, ..surfaces.options };
        Self { skin, core, surfaces: surfaces.scene.query(options) }
    }

    /// Whether it overlaps nothing, with its centre here.
    pub fn fits(&self, center: Vec3) -> bool {
        self.overlap(center).is_none()
    }

    /// Where its centre comes to if it is pushed out of what it overlaps, one surface at a time. It may not fit there either.
    pub fn push_out(&self, mut center: Vec3) -> Vec3 {
        for _ in 0..MOST_HITS {
            let Some(hit) = self.overlap(center) else { break };
            let normal = hit.facing_normal();
            center += normal * (self.core.reach(normal) + self.skin_along(normal) - normal.dot(center - hit.point));
        }
        center
    }

    /// Whether no surface lies between two points.
    pub fn sees(&self, from: Vec3, to: Vec3) -> bool {
        Ray::between(from, to).ok().and_then(|ray| self.surfaces.nearest(Pass::World, &ray, Listener::NOBODY)).is_none()
    }

    /// Where its centre comes to rest on the way from a place where it fits toward a goal.
    pub fn slide(&self, start: Vec3, goal: Vec3) -> Vec3 {
        // Each hit confines the centre to a half-space, which is measured from the goal.
        let (mut center, mut allowed) = (start, Vec::new());
        for _ in 0..MOST_HITS {
            // Three are enough for a corner, and older ones have been left behind.
            let latest = &allowed[allowed.len().saturating_sub(3)..];
            let Some(end) = nearest_to_zero(latest, self.skin * SKIN).map(|offset| goal + offset) else { break };
            let Ok(path) = Ray::between(center, end) else { break };
            let Some(hit) = self.first_hit(&path) else {
                center = end;
                break;
            };
            let normal = hit.facing_normal();
            let skin = self.skin_along(normal);
            allowed.push(HalfSpace::beyond(path.at(hit.distance) + normal * skin - goal, normal));
            center = path.at((hit.distance - skin / normal.dot(path.direction).abs()).max(0.0));
        }
        if center.distance(goal) <= start.distance(goal) + self.skin { center } else { start }
    }

    /// How much farther than the core the true box reaches along a unit direction.
    fn skin_along(&self, direction: Vec3) -> f64 {
        OrientedBox { half_size: Vec3::splat(self.skin), ..self.core }.reach(direction)
    }

    /// A surface that the core overlaps, where that is nearest to its centre.
    fn overlap(&self, center: Vec3) -> Option<Hit> {
        self.first_hit(&Ray { end: 0.0, ..Ray::new(center, Vec3::X).ok()? })
    }

    /// The first surface that the core touches along a path. Overlays, lines, points, sprites and splats are not in the way.
    fn first_hit(&self, path: &Ray) -> Option<Hit> {
        let Query { scene, options } = self.surfaces;
        // A sweep that a blocker stops gives no hit, so the nearest on a blocker is noted as the filter sees it.
        let on_blocker = Mutex::new(None::<Hit>);
        let is_in_the_way = |hit: &Hit| {
            let Some(object) = scene.get(hit.object).filter(|object| !object.overlay) else { return false };
            let counts =
                !matches!(hit.detail, Detail::Segment(_) | Detail::Point(_) | Detail::Sprite(_) | Detail::Splat(_))
                    && options.filter.is_none_or(|filter| filter(hit));
            if counts
                && object.presence == Presence::Blocker
                && let Ok(mut nearest) = on_blocker.lock()
                && hit.distance <= nearest.map_or(path.end, |nearest| nearest.distance)
            {
                *nearest = Some(*hit);
            }
            counts
        };
        let orientation = Affine { axes: self.core.axes, translation: Vec3::ZERO }.to_matrix();
        let hit = scene.query(options.with_filter(&is_in_the_way)).cast_box(path, self.core.half_size, orientation);
        hit.ok()?.or(on_blocker.into_inner().ok()?)
    }
}

/// The point nearest to zero that is in each of up to three half-spaces with unit gradients, to within `rounding`. It is
/// zero itself, or lies on one of their planes, on a line where two meet, or at the corner of all three.
fn nearest_to_zero(allowed: &[HalfSpace], rounding: f64) -> Option<Vec3> {
    let mut points = vec![Vec3::ZERO];
    for (index, &first) in allowed.iter().enumerate() {
        points.push(first.gradient * -first.constant);
        points.extend(allowed[..index].iter().filter_map(|&second| {
            HalfSpace::common_zero([
                first,
                second,
                HalfSpace::beyond(Vec3::ZERO, first.gradient.cross(second.gradient)),
            ])
        }));
    }
    points.extend(allowed.try_into().ok().and_then(HalfSpace::common_zero));
    points.retain(|&point| allowed.iter().all(|side| side.at(point) >= -rounding));
    points.into_iter().min_by(|a, b| a.length().total_cmp(&b.length()))
}
