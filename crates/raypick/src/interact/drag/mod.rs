//! From a pointer's travel to a motion in the world.

mod circle;
mod clearance;
mod constraint;
mod flat;
mod grip;
mod line;
mod motion;
mod steps;
mod surface;
mod sweep;

use circle::Circle;
pub use constraint::Constraint;
use flat::{EDGE_ON, Flat};
use grip::Grip;
pub(super) use grip::line_of_sight;
use line::Line;
pub use motion::Motion;
pub(super) use motion::invert_parent;
pub use steps::Steps;
use steps::onto_grid;
pub(super) use steps::snap;
pub use surface::SurfaceDrag;

use super::Aim;
use crate::camera::Camera;
use crate::error::{Error, Result};
use crate::math::{Angle, Scalar, Vec3};

/// Carries a point with the pointer, under a [`Constraint`]. Its motion is always finite.
///
/// ```
/// use raypick::interact::{Constraint, Drag, Steps};
/// use raypick::{Angle, Camera, Lens, Pixel, Vec3, Viewport};
///
/// let lens = Lens::perspective(Angle::degrees(90.0));
/// let camera = Camera::look_at(Vec3::ZERO, -Vec3::Z, Vec3::Y, lens, Viewport::new(800, 400))?;
///
/// let mut drag = Drag::new(Constraint::axis(Vec3::X), &camera, Pixel::physical(400, 200), [0.0, 0.0, -4.0])?
///     .with_steps(Steps::NONE.with_distance(0.5));
/// assert_eq!(drag.follow(&camera, Pixel::physical(480, 150)).translation(), Vec3::X * 1.5);
/// # Ok::<(), raypick::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Drag {
    /// The steps that it goes in. They may change on the way, as when a key is held.
    pub steps: Steps,
    /// Whether steps of distance put the anchor on the world's grid, as far as the constraint allows, and are not counted
    /// from the start. For an object's origin to land there, make that the anchor. It may change on the way.
    pub on_grid: bool,
    /// The point that goes on the grid. Only the gizmo has one that is not the anchor.
    pub(super) grid_point: Vec3,
    grip: Grip,
    track: Track,
}

/// A constraint, and how far the anchor has come on it, before snapping.
#[derive(Clone, Copy, Debug)]
enum Track {
    Flat(Flat, Vec3),
    /// A plane that is seen edge-on still counts the steps.
    Line(Line, f64, Option<Flat>),
    Circle(Circle, f64),
    /// On a ray pointer, at a fixed distance.
    Free(Vec3),
}

impl Drag {
    /// Starts at a pixel or a ray. `anchor` is the world point to carry, usually the point that was pressed; planes and axes go
    /// through it. If it is not under the pointer, it keeps its place beside it.
    pub fn new<S: Scalar>(
        constraint: Constraint,
        camera: &Camera,
        aim: impl Into<Aim>,
        anchor: impl Into<[S; 3]>,
    ) -> Result<Self> {
        let aim = aim.into();
        let grip = Grip::new(camera, aim, Vec3::of(anchor))?;
        let camera = &grip.first_view();
        let along = |direction, flat| Track::Line(Line::new(camera, grip.anchor, direction), 0.0, flat);
        let on = |flat: Flat| {
            let sight = line_of_sight(camera, grip.anchor);
            let sideways = flat.normal.cross(sight).normalized().filter(|_| flat.normal.dot(sight).abs() < EDGE_ON);
            sideways.map_or(Track::Flat(flat, Vec3::ZERO), |sideways| along(sideways, Some(flat)))
        };
        let grid = |[first, second]: [Vec3; 2]| {
            let axes = [first.direction("the drag's axis")?, second.direction("the drag's axis")?];
            Flat::spanned_by(axes).ok_or_else(|| Error::invalid("the drag's two axes", "are parallel", axes))
        };
        let track = match constraint {
            Constraint::ViewPlane if aim.is_ray() => Track::Free(Vec3::ZERO),
            Constraint::ViewPlane => on(grid([camera.right(), camera.up()])?),
            Constraint::Plane(normal) => on(Flat::facing(normal.direction("the drag's normal")?)),
            Constraint::Grid(axes) => on(grid(axes)?),
            Constraint::Axis(direction) => along(direction.direction("the drag's axis")?, None),
            Constraint::Around { pivot, axis } => {
                let (pivot, axis) = (pivot.finite("the drag's pivot")?, axis.direction("the drag's axis")?);
                Track::Circle(Circle::new(camera, grip.anchor, pivot, axis), 0.0)
            }
        };
        Ok(Self { steps: Steps::NONE, on_grid: false, grid_point: grip.anchor, grip, track })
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

    /// The motion from the start to where the pointer is now. The camera may have moved too. A drag that started at a pixel
    /// stays where it is if given a ray, and the other way round.
    pub fn follow(&mut self, camera: &Camera, aim: impl Into<Aim>) -> Motion {
        let (aim, grip, step) = (aim.into(), &self.grip, self.steps.distance);
        // Back at the start the motion is none, without a trace of rounding.
        let (at_start, on_grid) = (grip.is_at_start(camera, aim), self.on_grid.then_some(self.grid_point));
        match &mut self.track {
            Track::Flat(flat, offset) => {
                *offset = if at_start { Vec3::ZERO } else { flat.offset(grip, camera, aim).unwrap_or(*offset) };
                Motion::moving(flat.snap(*offset, step, on_grid))
            }
            Track::Line(line, distance, flat) => {
                *distance = if at_start { 0.0 } else { line.distance(grip, camera, aim).unwrap_or(*distance) };
                Motion::moving(match flat {
                    Some(flat) => flat.snap(line.direction * *distance, step, on_grid),
                    None => line.snap(*distance, step, on_grid),
                })
            }
            Track::Circle(circle, radians) => {
                *radians = circle.angle(grip, camera, aim, *radians).unwrap_or(*radians);
                let step = if at_start { std::f64::consts::TAU } else { self.steps.angle.to_radians() };
                Motion::turning(circle.center, circle.axis, Angle::radians(snap(*radians, step)))
            }
            Track::Free(offset) => {
                let held = grip.at_arms_length(camera, aim).map(|point| point - grip.anchor);
                *offset = if at_start { Vec3::ZERO } else { held.filter(|held| held.is_finite()).unwrap_or(*offset) };
                Motion::moving(onto_grid(on_grid.unwrap_or(Vec3::ZERO), *offset, step))
            }
        }
    }
}
