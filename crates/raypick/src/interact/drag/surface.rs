//! Dragging over other objects' surfaces.

use super::grip::Grip;
use super::steps::snap;
use super::{Motion, Steps};
use crate::camera::{Camera, Pixel};
use crate::error::Result;
use crate::math::{Angle, Ray, Scalar, Vec3};
use crate::query::{Hit, Listener, Query};
use crate::scene::{Handle, Pass, Presence};

/// Stands an object on whatever is behind it, as when furnishing a room.
///
/// Its *foot* keeps its place on screen beside the pointer, and rests on the surface that is drawn there, from the first
/// [`follow`](Self::follow) on. So it stands on blockers, and not on pick-only proxies or overlays. Over nothing, it
/// stays where it last was.
///
/// ```
/// use raypick::interact::SurfaceDrag;
/// use raypick::{Camera, Lens, Matrix4, Pixel, Plane, Scene, Shape, Vec3, Viewport};
///
/// let mut scene = Scene::new();
/// scene.insert(Shape::Plane(Plane::new(Vec3::ZERO, Vec3::Y)?), Matrix4::IDENTITY)?;
/// let lamp = scene.insert(Shape::sphere(Vec3::Y, 1.0), Matrix4::IDENTITY)?;
/// let camera = Camera::look_at(Vec3::Y * 9.0, Vec3::ZERO, -Vec3::Z, Lens::orthographic(4.0), Viewport::new(400, 400))?;
///
/// let mut drag = SurfaceDrag::new(&[lamp], &camera, Pixel::physical(210, 200), Vec3::ZERO)?;
/// let motion = drag.follow(&scene, &camera, Pixel::physical(310, 200));
/// assert!(motion.translation().distance(Vec3::X) < 1e-12);
/// # Ok::<(), raypick::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct SurfaceDrag {
    /// The steps that it goes in, along the two world axes that lie most nearly in the surface.
    pub steps: Steps,
    carried: Vec<Handle>,
    grip: Grip,
    up: Option<Vec3>,
    resting_on: Option<Hit>,
}

impl SurfaceDrag {
    /// Starts at a pixel. `carried` are the objects that move, which it looks through; `foot` is the world point of
    /// theirs that is to touch the surface.
    pub fn new<S: Scalar>(carried: &[Handle], camera: &Camera, pixel: Pixel, foot: impl Into<[S; 3]>) -> Result<Self> {
        let grip = Grip::new(camera, pixel, Vec3::of(foot))?;
        Ok(Self { steps: Steps::NONE, carried: carried.to_vec(), grip, up: None, resting_on: None })
    }

    /// Also tilts the object, so that what starts as the world direction `up` points out of the surface.
    pub fn with_up<S: Scalar>(self, up: impl Into<[S; 3]>) -> Result<Self> {
        Ok(Self { up: Some(Vec3::of(up).direction("the drag's up")?), ..self })
    }

    /// Sets [`steps`](Self::steps).
    #[must_use]
    pub fn with_steps(self, steps: Steps) -> Self {
        Self { steps, ..self }
    }

    /// The motion from the start to where the pointer is now, over a [`Scene`](crate::Scene) or a [`Query`] with
    /// options.
    pub fn follow<'a>(&mut self, scene: impl Into<Query<'a>>, camera: &Camera, pixel: Pixel) -> Motion {
        let query = scene.into();
        let exclude = [query.options.exclude, &self.carried].concat();
        let is_drawn = |hit: &Hit| {
            query.scene.get(hit.object).is_some_and(|object| object.presence != Presence::PickOnly)
                && query.options.filter.is_none_or(|filter| filter(hit))
        };
        let surfaces = query.scene.query(query.options.excluding(&exclude).with_filter(&is_drawn));
        let ray = self.grip.ray(camera, pixel).map(|ray| query.options.limit(&ray));
        let under = ray.and_then(|ray| Some(surfaces.nearest(Pass::World, &ray, Listener::NOBODY)?.hit(&ray)));
        self.resting_on = under.and_then(|hit| self.step_near(hit, surfaces, camera)).or(self.resting_on);
        self.resting_on.map_or(Motion::NONE, |hit| self.tilt(hit).then_moving(hit.point - self.grip.anchor))
    }

    /// Where the foot rests, once it has found a surface.
    pub fn resting_on(&self) -> Option<Hit> {
        self.resting_on
    }

    /// The point of the surface at the step nearest to a hit; `None` if that is off its edge.
    fn step_near(&self, hit: Hit, surfaces: Query, camera: &Camera) -> Option<Hit> {
        let (normal, step) = (hit.facing_normal(), self.steps.distance.abs());
        if !step.is_normal() {
            return Some(hit);
        }
        let (free, mut inward) = (normal.dominant_axis(), Vec3::ZERO);
        let mut point = self.grip.anchor + (hit.point - self.grip.anchor).map(|offset| snap(offset, step));
        (point[free], inward[free]) = (hit.point[free], -normal[free]);
        // Half a step on each of two axes, on slopes of at most 1, changes the height by at most one step.
        let probe = Ray::new(point, inward).and_then(|ray| ray.with_range(-1.5 * step..=1.5 * step)).ok()?;
        let crossings = surfaces
            .all_hits(Pass::World, &probe, usize::MAX)
            .into_iter()
            .flatten()
            .map(|world_hit| world_hit.hit(&probe));
        let same_side = crossings.filter(|crossing| crossing.front_face == hit.front_face);
        let mut stepped = same_side.min_by(|a, b| a.distance.abs().total_cmp(&b.distance.abs()))?;
        let sight = camera.ray(camera.project(stepped.point)?.pixel()).ok()?;
        stepped.distance = (stepped.point - sight.origin()).dot(sight.direction());
        Some(stepped)
    }

    fn tilt(&self, hit: Hit) -> Motion {
        let Some(up) = self.up else { return Motion::NONE };
        let normal = hit.facing_normal();
        let (hinge, cosine) = (up.cross(normal), up.dot(normal));
        // On a ceiling the cross product is only rounding, and any level hinge will do.
        let axis = if hinge.length() > f64::EPSILON.sqrt() { hinge } else { up.any_perpendicular() };
        Motion::turning(self.grip.anchor, axis, Angle::radians(libm::atan2(hinge.length(), cosine)))
    }
}
