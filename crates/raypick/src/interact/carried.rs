//! The objects that a drag moves, as they stood at its start.

use std::collections::BTreeSet;

use super::Motion;
use crate::error::{Error, Result};
use crate::math::{Aabb, Affine, Matrix4, Scalar, Vec3};
use crate::scene::{Handle, Scene};

/// Some objects and the rest of their groups, with the transforms that they had at the start of a drag.
///
/// ```
/// use raypick::interact::{Carried, Motion};
/// use raypick::{Matrix4, Scene, Shape, Vec3};
///
/// let mut scene = Scene::new();
/// let ball = scene.insert(Shape::sphere(Vec3::ZERO, 1.0), Matrix4::IDENTITY)?;
/// let carried = Carried::new(&scene, &[ball]);
/// assert_eq!(carried.foot(Vec3::Y)?, -Vec3::Y);
///
/// scene.set_transforms(&carried.moved_by(Motion::moving(Vec3::X), &scene))?;
/// assert_eq!(scene.transform(ball).unwrap().translation(), Vec3::X);
/// # Ok::<(), raypick::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Carried {
    objects: Vec<Handle>,
    /// For each object, its `world_from_local` and its box in its own space.
    starts: Vec<(Affine, Aabb)>,
}

/// A box that need not be aligned with the world.
#[derive(Clone, Copy, Debug)]
pub(super) struct OrientedBox {
    pub center: Vec3,
    /// Of unit length, and at right angles.
    pub axes: [Vec3; 3],
    pub half_size: Vec3,
}

impl Carried {
    /// Remembers where some objects stand, and the other members of their groups. Those that have been removed are left
    /// out.
    pub fn new(scene: &Scene, objects: &[Handle]) -> Self {
        let members = objects.iter().flat_map(|&object| scene.members(object));
        let mut seen = BTreeSet::new();
        let all = objects.iter().copied().chain(members).filter(|&handle| seen.insert(handle));
        let (objects, starts) = all
            .filter_map(|handle| scene.instance(handle))
            .map(|instance| (instance.handle, (*instance.world_from_local(), instance.object.geometry.bounds())))
            .unzip();
        Self { objects, starts }
    }

    /// The objects that were named, and then the rest of their groups.
    pub fn objects(&self) -> &[Handle] {
        &self.objects
    }

    /// The new transforms of those that are still in the scene, for [`Scene::set_transforms`]. [`Motion::NONE`] puts them
    /// back.
    pub fn moved_by(&self, motion: Motion, scene: &Scene) -> Vec<(Handle, Matrix4)> {
        let left = self.objects.iter().zip(&self.starts).filter(|&(&object, _)| scene.get(object).is_some());
        left.map(|(&object, (start, _))| (object, motion.apply(start.to_matrix()))).collect()
    }

    /// The point under the middle of their box that is level with its lowest corner: a foot for a
    /// [`SurfaceDrag`](super::SurfaceDrag). It is an error if they are endless, or there is nothing to them.
    pub fn foot<S: Scalar>(&self, up: impl Into<[S; 3]>) -> Result<Vec3> {
        let (up, bounds) = (Vec3::of(up).direction("the drag's up")?, self.bounds()?);
        Ok(bounds.center - up * bounds.reach(up))
    }

    /// One box around all of them, which is turned as the first is.
    pub(super) fn bounds(&self) -> Result<OrientedBox> {
        let first = self.starts.first().map_or(Affine::IDENTITY, |start| start.0);
        let axes = squared_up(first.axes).unwrap_or(Affine::IDENTITY.axes);
        let in_box = |vector: Vec3| Vec3::from(axes.map(|axis| axis.dot(vector)));
        let each = self.starts.iter().map(|&(start, own)| {
            Affine { axes: start.axes.map(in_box), translation: in_box(start.translation - first.translation) }
                .bounds(own)
        });
        let all = each.fold(Aabb::EMPTY, Aabb::union);
        if !all.is_finite() || all.size() == Vec3::ZERO {
            return Err(Error::invalid("the carried objects", "are endless or have no size", &self.objects));
        }
        Ok(OrientedBox { center: Affine { axes, ..first }.point(all.center()), axes, half_size: all.size() * 0.5 })
    }
}

impl OrientedBox {
    /// How far it reaches from its centre along a unit direction.
    pub fn reach(&self, direction: Vec3) -> f64 {
        Vec3::from(self.axes.map(|axis| axis.dot(direction).abs())).dot(self.half_size)
    }
}

/// Unit axes at right angles, with the first along `x` and the second toward `y`.
fn squared_up([x, y, _]: [Vec3; 3]) -> Option<[Vec3; 3]> {
    let (x, z) = (x.normalized()?, x.cross(y).normalized()?);
    let y = z.cross(x).normalized()?;
    Some([x, y, x.cross(y)])
}
