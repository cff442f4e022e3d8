//! A box, moving or still, against one triangle, segment or point.
//!
//! In the box's own space it is the cube from -1 to 1. Two convex things touch unless an axis separates them, and only the
//! normals of their faces and the cross products of their edges can: Gottschalk, Lin and Manocha, "OBBTree", 1996.

use std::iter::successors;

use arrayvec::ArrayVec;

use super::{Bulge, Measure, Touch};
use crate::bvh::{AnyNodeTest, ConvexRegion, SpatialTest, Wanted};
use crate::error::{Error, Result, require_positive};
use crate::geometry::Corners;
use crate::math::{Aabb, Affine, HalfSpace, Matrix4, Ray, Vec3, clip, closest_to_origin, mean};
use crate::tolerance::{F64_ERROR, VANISHING};

const AXES: [Vec3; 3] = [Vec3::X, Vec3::Y, Vec3::Z];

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
    /// A world box around it, if it is still.
    hull: Option<Aabb>,
    wanted: Wanted,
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
            .filter(|rows| rows.iter().all(|row| row.is_finite() && *row != Vec3::ZERO))
            .ok_or_else(|| Error::invalid("the box", "is flat, or its volume is beyond what f64 holds", axes))?;
        let half = world_from_cube.spread(Vec3::splat(1.0 + VANISHING)) + center.abs() * F64_ERROR;
        let hull = path.is_none().then_some(Aabb { min: center - half, max: center + half });
        let mut cuboid = Self { world_from_cube, rows, path, sides: ArrayVec::new(), hull, wanted: Wanted::Touches };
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

    pub fn wanting(&self, wanted: Wanted) -> Self {
        Self { wanted, ..self.clone() }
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

    fn normal_to_world(&self, normal: Vec3) -> Vec3 {
        self.rows[0] * normal.x + self.rows[1] * normal.y + self.rows[2] * normal.z
    }

    /// The first distance at which no axis separates it from what some corners span, and the world normal of the last
    /// that did, if any. `margin` widens the corners along an axis of the cube's space.
    #[inline]
    fn first_overlap(&self, corners: &[Vec3], margin: impl Fn(Vec3) -> f64, limit: f64) -> Option<(f64, Option<Vec3>)> {
        let (velocity, start) = self.path.map_or((Vec3::ZERO, 0.0), |ray| (self.to_cube(ray.direction), ray.start));
        let count = corners.len();
        let [a, b, c] = [self.to_cube(corners[0]), self.to_cube(corners[count / 2]), self.to_cube(corners[count - 1])];
        let (mut first, mut last, mut last_to_close) = (start, limit, None);
        let (edges, axis_count) = ([b - a, c - b, a - c], [3, 7, 13][count - 1]);
        for number in 0..axis_count {
            let axis = match number {
                0..3 => AXES[number],
                3 => edges[0].cross(edges[1]),
                _ => AXES[(number - 4) % 3].cross(edges[(number - 4) / 3]),
            };
            let reach = axis.x.abs() + axis.y.abs() + axis.z.abs() + margin(axis);
            let heights = Vec3::new(a.dot(axis), b.dot(axis), c.dot(axis));
            let (low, high) = (-(-heights).max_element() - reach, heights.max_element() + reach);
            let rate = velocity.dot(axis);
            let (closes, opens) = if rate > 0.0 { (low / rate, high / rate) } else { (high / rate, low / rate) };
            if rate != 0.0 {
                last = last.min(opens);
                if closes > first {
                    (first, last_to_close) = (closes, Some(axis * -rate.signum()));
                }
            }
            (if rate == 0.0 { low <= 0.0 && high >= 0.0 } else { first <= last }).then_some(())?;
        }
        Some((first, last_to_close.map(|axis| self.normal_to_world(axis))))
    }

    /// The middle of what it shares with some corners, which stands for a face or an edge that lies flat against it. Both
    /// are measured from its centre, which has moved by `moved`.
    fn middle_of_overlap(&self, corners: &[Vec3], moved: Vec3) -> Vec3 {
        let corners: Corners = corners.iter().map(|&at| self.to_cube(at)).collect();
        let size = corners.iter().map(|at| at.abs().max_element()).fold(1.0 + self.to_cube(moved).length(), f64::max);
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
        // The distance at which its foremost corner is level with a point.
        let order = self.path.map(|ray| self.beyond(-ray.direction, 0.0) * -1.0);
        ConvexRegion { sides: &self.sides, order, wanted: self.wanted, hull: self.hull }.in_space(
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
        let (distance, last_to_close) = self.first_overlap(corners, |_| 0.0, limit)?;
        let center = self.direction().unwrap_or_default() * distance;
        let around: Corners = corners.iter().map(|&corner| corner - center).collect();
        // What it overlaps from the outset holds it back from the point nearest to its centre.
        let nearest = last_to_close.is_none().then(|| closest_to_origin(&around));
        let offset = nearest
            .filter(|&offset| self.to_cube(offset).abs().max_element() <= 1.0)
            .unwrap_or_else(|| self.middle_of_overlap(&around, center));
        Some(Touch { distance, point: center + offset, normal: last_to_close.unwrap_or(-nearest.unwrap_or(offset)) })
    }

    fn touches(&self, corners: &[Vec3], limit: f64) -> bool {
        self.first_overlap(corners, |_| 0.0, limit).is_some()
    }

    fn soonest(&self, corners: &[Vec3], bulge: &Bulge) -> Option<f64> {
        self.first_overlap(corners, |axis| bulge.along(self.normal_to_world(axis)), f64::INFINITY)
            .map(|(first, _)| first)
    }
}
