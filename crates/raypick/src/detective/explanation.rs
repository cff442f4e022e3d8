//! One pick, frozen.

use std::collections::BTreeMap;
use std::fmt;

use super::{Collision, Finding};
use crate::camera::{Camera, Pixel};
use crate::math::{Matrix4, Ray, Scalar, Vec3};
use crate::query::{Hit, TestedBox};
use crate::scene::{Handle, InstanceRef, Object, Placement};

/// One pick, frozen: the answer, a verdict on each object, and all that is needed to [`draw`](Self::draw) it. Later
/// changes to the scene or the camera do not touch it.
///
/// It prints as one sentence for each finding, and then the work done.
///
/// ```
/// # use raypick::{Angle, Camera, Lens, Matrix4, Object, Pixel, Scene, Shape, Vec3, Viewport};
/// # let lens = Lens::perspective(Angle::degrees(90.0));
/// # let camera = Camera::look_at(Vec3::ZERO, -Vec3::Z, Vec3::Y, lens, Viewport::new(800, 400))?;
/// let mut scene = Scene::new();
/// scene.insert(Object::new(Shape::sphere([0.0, 0.0, -3.0], 1.0)).with_id(1), Matrix4::IDENTITY)?;
/// scene.insert(Object::new(Shape::sphere([0.0, 0.0, -9.0], 1.0)).with_id(2), Matrix4::IDENTITY)?;
///
/// let explanation = scene.explain(&camera, Pixel::physical(400, 200));
/// assert_eq!(explanation.findings[1].to_string(), "object 2 is hidden behind object 1, 6 nearer");
/// # Ok::<(), raypick::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Explanation {
    /// The camera that was asked.
    pub camera: Camera,
    /// The pointer.
    pub pointer: Pixel,
    /// Its ray; `None` if the pointer is not finite.
    pub ray: Option<Ray>,
    /// The part of the UI that holds the pointer, if any does.
    pub held_by: Option<String>,
    /// What [`pick`](crate::Query::pick) answers; `None` too while the UI holds the pointer.
    pub hit: Option<Hit>,
    /// The verdicts: on the picked object, then on those under the pointer from near to far, then on the others by their
    /// distance on screen.
    pub findings: Vec<Finding>,
    /// Every place where the pointer's line meets any object, behind the camera too, in order along the line. One
    /// object has at most 64, and all together 10,000: those nearest to the camera, the ones in front of it first.
    pub collisions: Vec<Collision>,
    /// The boxes that the pick tested, up to 10,000. They depend on the indexes that exist so far.
    pub boxes: Vec<TestedBox>,
    /// How many boxes the pick tested.
    pub boxes_tested: usize,
    /// How many triangles, segments and points the pick tested.
    pub primitives_tested: usize,
    /// The transform of each object that some of the boxes are in.
    pub(super) box_spaces: BTreeMap<Handle, Matrix4>,
    /// In the order of their handles.
    pub(super) exhibits: Vec<Exhibit>,
    pub(super) own: OwnWork,
}

/// An object as it was at the time of the pick.
#[derive(Clone)]
pub(super) struct Exhibit {
    pub handle: Handle,
    pub object: Object,
    placement: Placement,
    order: u64,
}

/// What the caller's own picker worked out.
#[derive(Clone, Debug, Default)]
pub(super) struct OwnWork {
    pub rays: Vec<Ray>,
    /// Each with its normal, or zero.
    pub points: Vec<[Vec3; 2]>,
}

impl Explanation {
    /// The finding on an object, if there is one.
    pub fn finding(&self, object: Handle) -> Option<&Finding> {
        self.findings.iter().find(|finding| finding.subject.handle == Some(object))
    }

    /// Adds a ray that your own code made, to be drawn beside the right one.
    #[must_use]
    pub fn with_own_ray(mut self, ray: Ray) -> Self {
        self.own.rays.push(ray);
        self
    }

    /// Adds a point that your own code found, to be drawn beside the right ones.
    #[must_use]
    pub fn with_own_point<S: Scalar>(self, point: impl Into<[S; 3]>) -> Self {
        self.with_own_normal(point, Vec3::ZERO)
    }

    /// As [`with_own_point`](Self::with_own_point), with the normal that your code found there.
    #[must_use]
    pub fn with_own_normal<A: Scalar, B: Scalar>(
        mut self,
        point: impl Into<[A; 3]>,
        normal: impl Into<[B; 3]>,
    ) -> Self {
        self.own.points.push([Vec3::of(point), Vec3::of(normal)]);
        self
    }

    pub(super) fn exhibit(&self, object: Handle) -> Option<InstanceRef<'_>> {
        let index = self.exhibits.binary_search_by_key(&object, |exhibit| exhibit.handle).ok()?;
        Some(self.exhibits[index].instance())
    }
}

impl Exhibit {
    pub fn of(InstanceRef { handle, object, placement, order }: InstanceRef) -> Self {
        Self { handle, object: object.clone(), placement: *placement, order }
    }

    pub fn instance(&self) -> InstanceRef<'_> {
        InstanceRef { handle: self.handle, object: &self.object, placement: &self.placement, order: self.order }
    }
}

impl fmt::Debug for Exhibit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.handle.fmt(f)
    }
}
