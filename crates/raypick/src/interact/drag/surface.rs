//! Dragging over other objects' surfaces.

use super::clearance::Clearance;
use super::grip::Grip;
use super::steps::onto_grid;
use super::{Motion, Steps};
use crate::camera::Camera;
use crate::error::Result;
use crate::interact::{Aim, Carried};
use crate::math::{Angle, Ray, Scalar, Vec3};
use crate::query::{Hit, Listener, Query};
use crate::scene::{Handle, Pass, Presence, Scene};

/// Stands an object on whatever is behind it, as when furnishing a room.
///
/// Its *foot* keeps its place beside the pointer, and rests on the surface that is drawn there, from the first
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
    /// Whether those steps put the foot on the world's grid, and are not counted from the start.
    pub on_grid: bool,
    carried: Vec<Handle>,
    grip: Grip,
    up: Option<Vec3>,
    clearance: Option<Clearance>,
    resting_on: Option<Hit>,
    motion: Motion,
}

impl SurfaceDrag {
    /// Starts at a pixel or a ray. `carried` are the objects that move, which it looks through, as it does the rest of
    /// their groups; `foot` is the world point of theirs that is to touch the surface. [`Carried`] gives both.
    pub fn new<S: Scalar>(
        carried: &[Handle],
        camera: &Camera,
        aim: impl Into<Aim>,
        foot: impl Into<[S; 3]>,
    ) -> Result<Self> {
        let (grip, carried) = (Grip::new(camera, aim.into(), Vec3::of(foot))?, carried.to_vec());
        let (steps, motion) = (Steps::NONE, Motion::NONE);
        Ok(Self { steps, on_grid: false, carried, grip, up: None, clearance: None, resting_on: None, motion })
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

    /// Sets [`on_grid`](Self::on_grid).
    #[must_use]
    pub fn with_grid(self) -> Self {
        Self { on_grid: true, ..self }
    }

    /// Also keeps what it carries out of other surfaces. One box goes around the objects and their groups, as they stand in
    /// the scene now, and is turned as the first of them is. It is an error if they are endless or have no size.
    ///
    /// Where the box does not fit, it slides to a place nearby where it does, even if that is off the steps or lifts the
    /// foot. It comes past an obstacle once there is room on the pointer's side. It may sink in by a thousandth of its
    /// longest side at most.
    #[doc(alias = "collision")]
    pub fn keeping_clear(self, scene: &Scene) -> Result<Self> {
        Ok(Self { clearance: Some(Clearance { bounds: Carried::new(scene, &self.carried).bounds()? }), ..self })
    }

    /// The motion from the start to where the pointer is now, over a [`Scene`](crate::Scene) or a [`Query`] with
    /// options.
    pub fn follow<'a>(&mut self, scene: impl Into<Query<'a>>, camera: &Camera, aim: impl Into<Aim>) -> Motion {
        let (query, aim) = (scene.into(), aim.into());
        let exclude = [query.options.exclude, &self.carried].concat();
        let is_drawn = |hit: &Hit| {
            query.scene.get(hit.object).is_some_and(|object| object.presence != Presence::PickOnly)
                && query.options.filter.is_none_or(|filter| filter(hit))
        };
        let surfaces = query.scene.query(query.options.excluding(&exclude).with_filter(&is_drawn));
        let ray = self.grip.ray(camera, aim).map(|ray| query.options.limit(&ray));
        let under = |ray| {
            self.step_near(
                surfaces.nearest(Pass::World, &ray, Listener::NOBODY)?.hit(&ray),
                ray,
                surfaces,
                (camera, aim),
            )
        };
        if let Some((hit, approach)) = ray.and_then(under) {
            let wanted = self.tilt(hit).then_moving(hit.point - self.grip.anchor);
            self.motion = self.clearance.map_or(wanted, |it| it.allow(wanted, self.motion, (hit, approach), surfaces));
            self.resting_on = Some(hit);
        }
        self.motion
    }

    /// The motion that [`follow`](Self::follow) last gave.
    pub fn motion(&self) -> Motion {
        self.motion
    }

    /// Where the foot rests, once it has found a surface; or where it would, if it were not being kept clear.
    pub fn resting_on(&self) -> Option<Hit> {
        self.resting_on
    }

    /// The point of the surface at the step nearest to a ray's hit, and the direction in which a ray reached it. `None` if
    /// that step is off the surface's edge.
    fn step_near(&self, hit: Hit, ray: Ray, surfaces: Query, (camera, aim): (&Camera, Aim)) -> Option<(Hit, Vec3)> {
        let (normal, step) = (hit.facing_normal(), self.steps.distance.abs());
        if !step.is_normal() {
            return Some((hit, ray.direction));
        }
        let (free, mut inward) = (normal.dominant_axis(), Vec3::ZERO);
        let grid_point = if self.on_grid { self.grip.anchor } else { Vec3::ZERO };
        let mut point = self.grip.anchor + onto_grid(grid_point, hit.point - self.grip.anchor, step);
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
        stepped.distance = aim.view_of(stepped.point, camera).sightline(stepped.point)?.distance;
        Some((stepped, probe.direction))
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
