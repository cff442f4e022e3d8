//! A box, moving or still, against one triangle, segment or point.
//!
//! In the box's own space it is the cube from -1 to 1. Two convex things touch unless an axis separates them, and only the
//! normals of their faces and the cross products of their edges can: Gottschalk, Lin and Manocha, "OBBTree", 1996.

use arrayvec::ArrayVec;

use super::{Measure, Touch};
use crate::bvh::{AnyNodeTest, ConvexRegion, SpatialTest};
use crate::error::{Error, Result, require_positive};
use crate::geometry::Corners;
use crate::math::{Affine, HalfSpace, Matrix4, Ray, Vec3, clip, mean, sides_of};
use crate::tolerance::{F64_ERROR, VANISHING};

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Cuboid {
    /// From the cube to the world.
    world_from_cube: Affine,
    /// The rows of its inverse.
    rows: [Vec3; 3],
    /// The ray that its centre moves along, if it moves.
    path: Option<Ray>,
    /// World half-spaces around all that it passes through.
    sides: ArrayVec<HalfSpace, 8>,
}

impl Cuboid {
    /// If it moves, the ray's origin replaces the translation.
    pub fn new(half_size: Vec3, world_from_box: Matrix4, path: Option<Ray>) -> Result<Self> {
        half_size.to_array().into_iter().try_for_each(|half| require_positive(half, "half of the box's size"))?;
        let Affine { axes, translation } = Affine::new(world_from_box, "the box's transform")?;
        let (axes, center) =
            ([0, 1, 2].map(|axis| axes[axis] * half_size[axis]), path.map_or(translation, |ray| ray.origin));
        let world_from_cube = Affine { axes, translation: center };
        let rows = world_from_cube
            .inverse_rows()
            .ok_or_else(|| Error::invalid("the box's transform", "is flat", world_from_box))?;
        let mut cuboid = Self { world_from_cube, rows, path, sides: ArrayVec::new() };
        // A still box has its six faces. A moving one sweeps a prism of six sides, which is closed behind.
        let normals = path.map_or(rows, |ray| axes.map(|axis| axis.cross(ray.direction)));
        let normals = normals
            .into_iter()
            .zip(axes)
            .filter(|(normal, axis)| path.is_none() || normal.length() > 1e-3 * axis.length());
        let mut sides: ArrayVec<_, 8> =
            normals.flat_map(|(normal, _)| [normal, -normal]).map(|it| cuboid.beyond(it, 0.0)).collect();
        sides.extend(path.filter(|ray| ray.start.is_finite()).map(|ray| cuboid.beyond(ray.direction, ray.start)));
        cuboid.sides = sides;
        Ok(cuboid)
    }

    /// How far it reaches from its centre along `normal`, times the length of that.
    fn reach_along(&self, normal: Vec3) -> f64 {
        self.world_from_cube.axes.iter().map(|axis| axis.dot(normal).abs()).sum::<f64>() * (1.0 + VANISHING)
    }

    /// The least half-space along `normal` that holds it, once it has moved that way by `distance`.
    fn beyond(&self, normal: Vec3, distance: f64) -> HalfSpace {
        let side = HalfSpace::beyond(self.origin(), normal).grown(F64_ERROR * self.origin().length());
        HalfSpace { constant: side.constant + self.reach_along(normal) - distance, ..side }
    }

    fn to_cube(&self, vector: Vec3) -> Vec3 {
        Vec3::from(self.rows.map(|row| row.dot(vector)))
    }
}

impl SpatialTest for Cuboid {
    fn in_space(&self, world_from_space: &Affine, reach: f64, run: &mut dyn FnMut(&dyn AnyNodeTest)) {
        // The distance at which its foremost corner is level with a point.
        let order = self.path.map(|ray| self.beyond(-ray.direction, 0.0) * -1.0);
        ConvexRegion { order, ..ConvexRegion::within(&self.sides) }.in_space(world_from_space, reach, run);
    }
}

impl Measure for Cuboid {
    fn origin(&self) -> Vec3 {
        self.world_from_cube.translation
    }

    fn size(&self) -> f64 {
        self.world_from_cube.spread(Vec3::splat(1.0)).length()
    }

    fn direction(&self) -> Option<Vec3> {
        self.path.map(|ray| ray.direction)
    }

    fn touch(&self, corners: &[Vec3], margin: f64, limit: f64) -> Option<Touch> {
        let (direction, start) = self.path.map_or((Vec3::ZERO, 0.0), |ray| (ray.direction, ray.start));
        let (velocity, corners) =
            (self.to_cube(direction), corners.iter().map(|&at| self.to_cube(at)).collect::<Corners>());
        let (mut first, mut last, mut last_to_close) = (start, limit, Vec3::ZERO);
        let mut narrow = |axis: Vec3| {
            let in_world = || self.rows[0] * axis.x + self.rows[1] * axis.y + self.rows[2] * axis.z;
            let reach = axis.x.abs()
                + axis.y.abs()
                + axis.z.abs()
                + if margin > 0.0 { margin * in_world().length() } else { 0.0 };
            let heights = corners.iter().map(|corner| corner.dot(axis));
            let (low, high) =
                heights.fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), it| (low.min(it), high.max(it)));
            let (low, high, rate) = (low - reach, high + reach, velocity.dot(axis));
            if rate == 0.0 {
                return low <= 0.0 && high >= 0.0;
            }
            let (closes, opens) = if rate > 0.0 { (low / rate, high / rate) } else { (high / rate, low / rate) };
            if closes > first {
                (first, last_to_close) = (closes, in_world() * -rate.signum());
            }
            last = last.min(opens);
            first <= last
        };
        let own = [Vec3::X, Vec3::Y, Vec3::Z];
        let face = if let [a, b, c] = corners[..] { (b - a).cross(c - a) } else { Vec3::ZERO };
        if !(own.into_iter().all(&mut narrow)
            && narrow(face)
            && sides_of(&corners).all(|[from, to]| own.iter().all(|axis| narrow(axis.cross(to - from)))))
        {
            return None;
        }
        // Where a face or an edge lies flat against the box, the middle of what they share stands for it.
        let around: Corners = corners.iter().map(|&corner| corner - velocity * first).collect();
        let size =
            around.iter().map(|corner| corner.abs().max_element()).fold(1.0 + (velocity * first).length(), f64::max);
        let cube = own
            .into_iter()
            .flat_map(|axis| [axis, -axis])
            .map(|gradient| HalfSpace { gradient, constant: 1.0 + 16.0 * F64_ERROR * size });
        let shared = if margin > 0.0 { Default::default() } else { clip(&around, cube) };
        let point =
            direction * first + self.world_from_cube.vector(mean(if shared.is_empty() { &around } else { &shared }));
        let normal = if last_to_close == Vec3::ZERO { direction * first - point } else { last_to_close };
        Some(Touch { distance: first, point, normal })
    }
}
