//! A box, moving or still, against one triangle, segment or point.
//!
//! In the box's own space it is the cube from -1 to 1. Two convex things touch unless an axis separates them, and only the
//! normals of their faces and the cross products of their edges can: Gottschalk, Lin and Manocha, "OBBTree", 1996.

use std::iter::successors;

use fearless_simd::{Level, dispatch};

use super::{Bulge, Measure, Touch};
use crate::bvh::{AnyNodeTest, ConvexRegion, SpatialTest, Wanted};
use crate::error::{Error, Result, require_positive};
use crate::geometry::Corners;
use crate::math::{Aabb, Affine, HalfSpace, Matrix4, Ray, Vec3, clip, closest_to_origin, greater, lesser, mean};
use crate::tolerance::{F64_ERROR, VANISHING};

const AXES: [Vec3; 3] = [Vec3::X, Vec3::Y, Vec3::Z];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Cuboid {
    /// From the cube to the world.
    world_from_cube: Affine,
    /// The rows of its inverse.
    rows: [Vec3; 3],
    /// The ray that its centre moves along, if it moves.
    path: Option<Ray>,
    wanted: Wanted,
}

impl Cuboid {
    /// If it moves, the ray's origin replaces the translation.
    #[inline]
    pub fn new(half_size: Vec3, world_from_box: Matrix4, path: Option<Ray>) -> Result<Self> {
        half_size.to_array().into_iter().try_for_each(|half| require_positive(half, "half of the box's size"))?;
        let Affine { axes: [x, y, z], translation } = Affine::new(world_from_box, "the box's transform")?;
        let (axes, center) =
            ([x * half_size.x, y * half_size.y, z * half_size.z], path.map_or(translation, |ray| ray.origin));
        let world_from_cube = Affine { axes, translation: center };
        let rows = world_from_cube
            .inverse_rows()
            .filter(|rows| rows.iter().all(|row| row.is_finite() && *row != Vec3::ZERO))
            .ok_or_else(|| Error::invalid("the box", "is flat, or its volume is beyond what f64 holds", axes))?;
        Ok(Self { world_from_cube, rows, path, wanted: Wanted::Touches })
    }

    /// The least half-space along `normal` that holds it, and how deep it lies in that.
    #[inline(always)]
    fn slab(&self, normal: Vec3) -> (HalfSpace, f64) {
        let Affine { axes: [x, y, z], translation: center } = self.world_from_cube;
        let reach = (x.dot(normal).abs() + y.dot(normal).abs() + z.dot(normal).abs()) * (1.0 + VANISHING)
            + F64_ERROR * normal.abs().dot(center.abs());
        (HalfSpace { gradient: normal, constant: reach - normal.dot(center) }, 2.0 * reach)
    }

    pub fn wanting(&self, wanted: Wanted) -> Self {
        Self { wanted, ..*self }
    }

    #[inline(always)]
    fn in_cube_space(&self, vector: Vec3) -> Vec3 {
        Vec3::new(self.rows[0].dot(vector), self.rows[1].dot(vector), self.rows[2].dot(vector))
    }

    fn normal_to_world(&self, normal: Vec3) -> Vec3 {
        self.rows[0] * normal.x + self.rows[1] * normal.y + self.rows[2] * normal.z
    }

    /// The first distance at which no axis separates it from what some corners span, and the world normal of the last
    /// that did, if any. `margin` widens the corners along an axis of the cube's space.
    #[inline]
    fn first_overlap(&self, corners: &[Vec3], margin: impl Fn(Vec3) -> f64, limit: f64) -> Option<(f64, Option<Vec3>)> {
        let (velocity, start) =
            self.path.map_or((Vec3::ZERO, 0.0), |ray| (self.in_cube_space(ray.direction), ray.start));
        let count = corners.len();
        let [a, b, c] = [
            self.in_cube_space(corners[0]),
            self.in_cube_space(corners[count / 2]),
            self.in_cube_space(corners[count - 1]),
        ];
        // The cube's own axes, the normal, and each edge crossed with each of the cube's. A zero axis separates nothing.
        let (d, e, f) = (b - a, c - b, a - c);
        let n = d.cross(e);
        let x = [1.0, 0.0, 0.0, n.x, 0.0, d.z, -d.y, 0.0, e.z, -e.y, 0.0, f.z, -f.y, 0.0, 0.0, 0.0];
        let y = [0.0, 1.0, 0.0, n.y, -d.z, 0.0, d.x, -e.z, 0.0, e.x, -f.z, 0.0, f.x, 0.0, 0.0, 0.0];
        let z = [0.0, 0.0, 1.0, n.z, d.y, -d.x, 0.0, e.y, -e.x, 0.0, f.y, -f.x, 0.0, 0.0, 0.0, 0.0];
        let (axis, mut closes, mut opens) = (|lane: usize| Vec3::new(x[lane], y[lane], z[lane]), [0.0; 16], [0.0; 16]);
        // There is no branch, so that the compiler can take the axes together.
        dispatch!(Level::new(), _simd => for lane in 0..16 {
            let axis = Vec3::new(x[lane], y[lane], z[lane]);
            let reach = axis.x.abs() + axis.y.abs() + axis.z.abs() + margin(axis);
            let (a, b, c, rate) = (a.dot(axis), b.dot(axis), c.dot(axis), velocity.dot(axis));
            let (low, high) = (lesser(lesser(a, b), c) - reach, greater(greater(a, b), c) + reach);
            let forever = if (low <= 0.0) & (high >= 0.0) { f64::INFINITY } else { f64::NEG_INFINITY };
            let (one, other) = (low / rate, high / rate);
            closes[lane] = if rate == 0.0 { -forever } else { lesser(one, other) };
            opens[lane] = if rate == 0.0 { forever } else { greater(one, other) };
        });
        let (first, last) =
            (closes.into_iter().fold(start, |a, b| greater(b, a)), opens.into_iter().fold(limit, |a, b| lesser(b, a)));
        (first <= last).then(|| {
            let last_to_close = closes.iter().position(|&closes| closes == first).filter(|_| first > start).map(axis);
            (first, last_to_close.map(|axis| self.normal_to_world(axis * -velocity.dot(axis).signum())))
        })
    }

    /// The middle of what it shares with some corners, which stands for a face or an edge that lies flat against it. That
    /// is measured from its centre, which has moved by `moved`.
    fn middle_of_overlap(&self, corners: &[Vec3], moved: Vec3) -> Vec3 {
        let corners: Corners = corners.iter().map(|&at| self.in_cube_space(at - moved)).collect();
        let size =
            corners.iter().map(|at| at.abs().max_element()).fold(1.0 + self.in_cube_space(moved).length(), f64::max);
        let sides = AXES.into_iter().flat_map(|axis| [axis, -axis]);
        // Rounding may have left the two just apart, and by more where the corners span a sliver.
        let margins = successors(Some(F64_ERROR * size), |margin| Some(8.0 * margin)).take(16);
        let shared = margins
            .map(|margin| clip(&corners, sides.clone().map(|gradient| HalfSpace { gradient, constant: 1.0 + margin })))
            .find(|shared| !shared.is_empty());
        self.world_from_cube.vector(mean(shared.as_deref().unwrap_or(&corners)))
    }
}

impl SpatialTest for Cuboid {
    fn in_space(&self, world_from_space: &Affine, reach: f64, run: &mut dyn FnMut(&dyn AnyNodeTest)) {
        let (Affine { axes, translation: center }, wanted) = (self.world_from_cube, self.wanted);
        let Some(ray) = &self.path else {
            let half = self.world_from_cube.spread(Vec3::splat(1.0 + VANISHING)) + center.abs() * F64_ERROR;
            let (slabs, hull) = (
                &[self.slab(self.rows[0]), self.slab(self.rows[1]), self.slab(self.rows[2])],
                Some(Aabb { min: center - half, max: center + half }),
            );
            return ConvexRegion { slabs, hull, wanted, ..ConvexRegion::default() }.in_space(
                world_from_space,
                reach,
                run,
            );
        };
        // Seen along the path, both it and a box of the index are hexagons. The sides of the larger one rule out more, and
        // at the top level, which has no primitives to reach, that is nearly always the index's.
        let [x, y, z] = if reach == 0.0 { world_from_space.axes } else { axes };
        // Where the path runs along an axis, their cross product is only rounding, and must be made square to the path again.
        let across = |axis: Vec3| {
            let side = axis.cross(ray.direction);
            self.slab(side - ray.direction * side.dot(ray.direction))
        };
        let (behind, depth) = self.slab(ray.direction);
        // The distance at which its foremost corner is level with a point.
        let order = Some(HalfSpace { constant: behind.constant - depth, ..behind });
        let closed = [HalfSpace { constant: behind.constant - ray.start, ..behind }];
        let sides = if ray.start.is_finite() { &closed[..] } else { &[] };
        ConvexRegion { sides, slabs: &[across(x), across(y), across(z)], order, wanted, hull: None }.in_space(
            world_from_space,
            reach,
            run,
        );
    }
}

impl Measure for Cuboid {
    fn origin(&self) -> Vec3 {
        self.world_from_cube.translation
    }

    fn size(&self) -> f64 {
        self.world_from_cube.spread(Vec3::splat(1.0)).length()
    }

    fn path(&self) -> Option<&Ray> {
        self.path.as_ref()
    }

    fn touch(&self, corners: &[Vec3], limit: f64) -> Option<Touch> {
        self.rough_touch(corners, limit).map(|touch| self.locate(corners, touch))
    }

    fn rough_touch(&self, corners: &[Vec3], limit: f64) -> Option<Touch> {
        let (distance, last_to_close) = self.first_overlap(corners, |_| 0.0, limit)?;
        let center = self.direction().unwrap_or_default() * distance;
        if let Some(normal) = last_to_close {
            return Some(Touch { distance, point: center, normal });
        }
        // What it overlaps from the outset holds it back from the point nearest to its centre.
        let nearest = closest_to_origin(&corners.iter().map(|&corner| corner - center).collect::<Corners>());
        let offset =
            if self.in_cube_space(nearest).reach() <= 1.0 { nearest } else { self.middle_of_overlap(corners, center) };
        Some(Touch { distance, point: center + offset, normal: -nearest })
    }

    fn locate(&self, corners: &[Vec3], touch: Touch) -> Touch {
        let has_moved = self.path.is_some_and(|ray| touch.distance > ray.start);
        if has_moved {
            Touch { point: touch.point + self.middle_of_overlap(corners, touch.point), ..touch }
        } else {
            touch
        }
    }

    #[inline]
    fn touches(&self, corners: &[Vec3], limit: f64) -> bool {
        match *corners {
            [point] if self.path.is_none() => self.in_cube_space(point).reach() <= 1.0,
            _ => self.first_overlap(corners, |_| 0.0, limit).is_some(),
        }
    }

    fn soonest(&self, corners: &[Vec3], bulge: &Bulge) -> Option<f64> {
        self.first_overlap(corners, |axis| bulge.along(self.normal_to_world(axis)), f64::INFINITY)
            .map(|(first, _)| first)
    }
}
