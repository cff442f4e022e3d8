//! Input in, events out.

mod clicks;
mod event;
mod gesture;
mod input;
mod pointer;
mod stage;
mod touches;

use std::collections::BTreeMap;
use std::time::Duration;

pub use clicks::Thresholds;
use clicks::{Click, Stamp};
pub use event::{Event, EventKind, Grab, Target};
use gesture::TwoFingers;
pub use gesture::{FingerMotion, Gesture};
pub use input::{Button, Input, PointerId};
use pointer::{Pointer, Round};
use stage::Stage;

use super::{Gizmo, Steps};
use crate::camera::Camera;
use crate::math::Angle;
use crate::query::{Hit, Query};

/// The pointers over one view of a scene: [`push`](Self::push) input as it comes, and [`update`](Self::update) once a
/// frame.
///
/// ```
/// use std::time::Duration;
/// use raypick::interact::{EventKind, Input, PointerId, Pointers};
/// use raypick::{Angle, Camera, Lens, Matrix4, Scene, Shape, Vec3, Viewport};
///
/// let mut scene = Scene::new();
/// let ball = scene.insert(Shape::sphere([0.0, 0.0, -5.0], 1.0), Matrix4::IDENTITY)?;
/// let viewport = Viewport::new(800, 400);
/// let camera = Camera::look_at(Vec3::ZERO, -Vec3::Z, Vec3::Y, Lens::perspective(Angle::degrees(60.0)), viewport)?;
///
/// let mut pointers = Pointers::new();
/// pointers.push(Input::Move(PointerId::Mouse, viewport.center()), Duration::ZERO);
/// let events = pointers.update(&scene, &camera);
/// assert_eq!((events[0].kind, events[0].target.object()), (EventKind::Enter, Some(ball)));
///
/// scene.remove(ball);
/// assert_eq!(pointers.update(&scene, &camera)[0].kind, EventKind::Leave);
/// # Ok::<(), raypick::Error>(())
/// ```
#[doc(alias = "hover", alias = "click", alias = "mouse", alias = "touch")]
#[derive(Clone, Debug)]
pub struct Pointers {
    /// What tells a click from a drag, and a double click from two clicks.
    pub thresholds: Thresholds,
    /// How far from a ray pointer a line or a point may be, in place of [`Options::radius`](crate::Options::radius). The
    /// default is 1°, and up to 10° works with any camera.
    pub cone: Angle,
    /// The least [`surface_radius`](crate::Options::surface_radius) of a finger, in logical pixels. With it, a finger reaches
    /// thin objects that the mouse has to hit. The default is 0.
    pub touch_radius: f64,
    /// Whether a second finger starts a [`Gesture`], which cancels the first one's press or drag. By default it does not,
    /// and each finger is a pointer of its own. A gesture that has started goes on to its end.
    #[doc(alias = "pinch", alias = "multitouch")]
    pub gestures: bool,
    pub(super) queue: Vec<(Input, Duration)>,
    inputs_taken: u64,
    /// Where winit last moved the cursor to, if no touch has come since.
    #[cfg(feature = "winit")]
    pub(super) winit_cursor: Option<winit::dpi::PhysicalPosition<f64>>,
    pointers: BTreeMap<PointerId, Pointer>,
    gesture: Option<TwoFingers>,
    last_click: Option<Click>,
    last_camera: Option<Camera>,
    /// The gizmo's steps, and whether they were on the grid.
    last_steps: (Steps, bool),
}

impl Default for Pointers {
    fn default() -> Self {
        Self {
            thresholds: Thresholds::default(),
            cone: Angle::degrees(1.0),
            touch_radius: 0.0,
            gestures: false,
            queue: Vec::new(),
            inputs_taken: 0,
            #[cfg(feature = "winit")]
            winit_cursor: None,
            pointers: BTreeMap::new(),
            gesture: None,
            last_click: None,
            last_camera: None,
            last_steps: (Steps::NONE, false),
        }
    }
}

impl Pointers {
    /// No pointers yet, and the default thresholds.
    pub fn new() -> Self {
        Self::default()
    }

    /// Queues input for the next update. `time` counts from any fixed moment; only double clicks depend on it.
    pub fn push(&mut self, input: Input, time: Duration) {
        self.queue.push((input, time));
    }

    /// Turns the queued input into events on a [`Scene`](crate::Scene), or on a [`Query`] with options. A run of moves
    /// is reported as its last one.
    ///
    /// Call it even when there is no input: hover then follows a scene or camera that moves under a still pointer.
    pub fn update<'a>(&mut self, scene: impl Into<Query<'a>>, camera: &Camera) -> Vec<Event> {
        self.run(scene.into(), camera, None)
    }

    /// [`update`](Self::update), with a gizmo on top of the scene. Pass each event on to [`Gizmo::respond`].
    pub fn update_with<'a>(&mut self, gizmo: &Gizmo, scene: impl Into<Query<'a>>, camera: &Camera) -> Vec<Event> {
        self.run(scene.into(), camera, Some(gizmo))
    }

    /// The object or gizmo handle that a pointer hovers. During a press, that is the one it pressed.
    pub fn hovered(&self, pointer: PointerId) -> Option<Target> {
        self.pointers.get(&pointer)?.hovered
    }

    /// The hit under a pointer at the last update.
    pub fn hit(&self, pointer: PointerId) -> Option<Hit> {
        self.pointers.get(&pointer)?.hit
    }

    /// The press that a pointer is dragging from, if it is dragging.
    pub fn dragging(&self, pointer: PointerId) -> Option<Grab> {
        self.pointers.get(&pointer).filter(|pointer| pointer.is_dragging())?.grab()
    }

    fn run(&mut self, query: Query, camera: &Camera, gizmo: Option<&Gizmo>) -> Vec<Event> {
        let stage = Stage { query, camera, gizmo, cone: self.cone, touch_radius: self.touch_radius };
        let steps = stage.gizmo.map_or((Steps::NONE, false), |gizmo| (gizmo.steps, gizmo.on_grid));
        let new_camera = self.last_camera.replace(*stage.camera) != Some(*stage.camera);
        let new_steps = std::mem::replace(&mut self.last_steps, steps) != steps;
        self.pointers.values_mut().for_each(|pointer| pointer.see_changes(new_camera, new_steps));
        let mut round = Round { stage, events: Vec::new() };
        for (input, time) in std::mem::take(&mut self.queue) {
            self.inputs_taken += 1;
            self.take(input, Stamp { time, number: self.inputs_taken }, &mut round);
        }
        self.pointers.retain(|_, pointer| {
            pointer.settle(&mut round);
            !pointer.is_gone()
        });
        self.gesture.iter_mut().for_each(|gesture| gesture.settle(&mut round));
        round.events
    }

    fn take(&mut self, input: Input, stamp: Stamp, round: &mut Round) {
        self.end_gesture(input, round);
        let Some(id) = input.pointer() else {
            return self.pointers.values_mut().for_each(|pointer| pointer.cancel(round));
        };
        let pointer = self.pointers.entry(id).or_insert_with(|| Pointer::new(id));
        match input {
            Input::Move(_, pixel) => {
                pointer.move_to(pixel.into(), &self.thresholds, round);
                self.move_gesture(round);
            }
            Input::Aim(_, ray) => pointer.move_to(ray.into(), &self.thresholds, round),
            Input::OverUi(_, over_ui) => pointer.over_ui = over_ui,
            Input::Leave(_) => pointer.leave(),
            Input::Cancel(_) | Input::CancelAll => pointer.cancel(round),
            Input::Press(_, button) => {
                let has_joined = button == Button::Primary && self.join_gesture(id, round);
                if !has_joined && let Some(pointer) = self.pointers.get_mut(&id) {
                    pointer.press(button, stamp, round);
                }
            }
            Input::Release(_, button) => {
                // Whatever else a release ends, such as a drag, comes between two clicks and parts them.
                let first = self.last_click.take();
                let Some((event, grab)) = pointer.release(button, round) else { return };
                // A first click often brings up the gizmo under the pointer. The second is still meant for the object.
                let is_covered =
                    matches!(grab.target, Target::Gizmo(_)) && first.is_some_and(|it| it.grab.hit.is_some());
                let covered = is_covered.then(|| round.stage.pick(id, grab.aim, round.stage.query.options)).flatten();
                let (target, hit) =
                    covered.map_or((grab.target, event.hit), |hit| (round.stage.target_of(hit), Some(hit)));
                let click = Click { pointer: id, grab, pressed: pointer.pressed, released: stamp };
                let second = Click { grab: Grab { target, ..grab }, ..click };
                if first.is_some_and(|first| second.doubles(&first, round.stage.camera.viewport(), &self.thresholds)) {
                    round.events.push(Event { kind: EventKind::DoubleClick(button), target, hit, ..event });
                } else {
                    self.last_click = Some(click);
                }
            }
        }
    }
}
