//! Handles that move, turn and scale a transform.

mod attachment;
mod edit;
mod layout;
mod outline;
mod part;
mod view;

use attachment::Attachment;
use edit::Held;
pub use edit::{Edit, Phase};
use layout::Layout;
pub use part::{Axis, GizmoMode, GizmoPart, GizmoSpace};

use super::{Aim, Button, Event, EventKind, PointerId, Steps, Target};
use crate::camera::Camera;
use crate::error::Result;
use crate::math::{IntoMatrix, Ray, Trs};

/// Handles that move, turn and scale a transform. It keeps its size on screen, and puts nothing into your scene.
///
/// ```
/// use std::time::Duration;
/// use raypick::interact::{Button, Gizmo, Input, PointerId::Mouse, Pointers};
/// use raypick::{Camera, Lens, Matrix4, Pixel, Scene, Shape, Vec3, Viewport};
///
/// let mut scene = Scene::new();
/// let selected = scene.insert(Shape::sphere(Vec3::ZERO, 1.0), Matrix4::IDENTITY)?;
/// let camera = Camera::look_at(Vec3::Z * 5.0, Vec3::ZERO, Vec3::Y, Lens::orthographic(4.0), Viewport::new(400, 400))?;
/// let (mut pointers, mut gizmo) = (Pointers::new(), Gizmo::new());
///
/// // The user drags the red arrow.
/// pointers.push(Input::Move(Mouse, Pixel::physical(260, 200)), Duration::ZERO);
/// pointers.push(Input::Press(Mouse, Button::Primary), Duration::ZERO);
/// pointers.push(Input::Move(Mouse, Pixel::physical(360, 230)), Duration::ZERO);
///
/// // Once a frame:
/// gizmo.attach(scene.transform(selected).unwrap())?;
/// for event in pointers.update_with(&gizmo, &scene, &camera) {
///     if let Some(edit) = gizmo.respond(&event, &camera) {
///         scene.set_transform(selected, edit.world_from_local)?;
///     }
/// }
/// let lines_and_triangles = gizmo.draw(&camera);
///
/// assert!(scene.transform(selected).unwrap().translation().distance(Vec3::X) < 1e-12);
/// # Ok::<(), raypick::Error>(())
/// ```
#[doc(alias = "manipulator", alias = "TransformControls")]
#[derive(Clone, Debug)]
pub struct Gizmo {
    /// Whether it moves, turns or scales. A handle that has been pressed keeps its own mode until it is let go.
    pub mode: GizmoMode,
    /// Whose axes it uses.
    pub space: GizmoSpace,
    /// The length of its arrows in logical pixels. The default is 100.
    pub size: f64,
    /// The steps that it goes in. They may change during a drag.
    pub steps: Steps,
    /// Whether steps of distance put its origin on the world's grid, as far as the handle allows, and are not counted from
    /// the start. It may change during a drag.
    pub on_grid: bool,
    attachment: Option<Attachment>,
    /// Oldest first. A pointer that goes from one viewport to another may enter a handle there before it leaves this one.
    hovers: Vec<Hover>,
    held: Option<Held>,
}

#[derive(Clone, Copy, Debug)]
struct Hover {
    pointer: PointerId,
    part: GizmoPart,
    aim: Aim,
}

impl Gizmo {
    /// A gizmo that moves along the world's axes, and is attached to nothing.
    pub fn new() -> Self {
        let (mode, space, steps) = (GizmoMode::Move, GizmoSpace::World, Steps::NONE);
        Self { mode, space, size: 100.0, steps, on_grid: false, attachment: None, hovers: Vec::new(), held: None }
    }

    /// Puts it at a transform's origin. For several objects, or to turn one about its middle, attach a transform that
    /// stands there and apply each [`Edit::motion`].
    ///
    /// You may call this every frame: a drag goes on from the transform that it started with.
    pub fn attach<M>(&mut self, world_from_local: impl IntoMatrix<M>) -> Result<()> {
        self.attachment = Some(Attachment::in_world(world_from_local.into_matrix())?);
        Ok(())
    }

    /// [`attach`](Self::attach), for a node of a scene graph. Each edit then has the node's new [`local`](Edit::local)
    /// transform, which is never sheared: see [`Motion::apply_to_trs`](super::Motion::apply_to_trs). A parent that is scaled
    /// to nothing is an error.
    pub fn attach_in_parent<P>(&mut self, world_from_parent: impl IntoMatrix<P>, local: Trs) -> Result<()> {
        self.attachment = Some(Attachment::in_parent(world_from_parent.into_matrix(), local)?);
        Ok(())
    }

    /// Hides it. The next update cancels its drag, even if it has been attached to something else by then.
    pub fn detach(&mut self) {
        self.attachment = None;
        self.held.iter_mut().for_each(|held| held.is_abandoned = true);
    }

    /// Whether it has a transform to stand at.
    pub fn is_attached(&self) -> bool {
        self.attachment.is_some()
    }

    /// Whether a press on it may go on.
    pub(super) fn takes_input(&self) -> bool {
        self.is_attached() && self.held.as_ref().is_none_or(|held| !held.is_abandoned)
    }

    /// The handle that is being dragged.
    pub fn held(&self) -> Option<GizmoPart> {
        self.held.as_ref().map(|held| held.part)
    }

    /// Takes an event from [`Pointers::update_with`](super::Pointers::update_with), and says what it did to the
    /// transform. The first pointer to drag a handle with its primary button has the gizmo until it lets go.
    pub fn respond(&mut self, event: &Event, camera: &Camera) -> Option<Edit> {
        let Target::Gizmo(part) = event.target else { return None };
        let (mine, follows) = (|held: &mut Held| held.pointer == event.pointer, self.takes_input());
        let (held, phase) = match event.kind {
            EventKind::DragStart(grab) if grab.button == Button::Primary && self.held.is_none() => {
                let stand = (self.attachment?, self.layout(part.mode(), &self.camera_for(grab.aim, camera))?);
                let held = Held::new((event.pointer, part), stand, camera, (grab.aim, grab.point?))?;
                (&*self.held.insert(held), Phase::Start)
            }
            EventKind::Drag(_) => {
                let held = self.held.as_mut().filter(|held| held.pointer == event.pointer)?;
                held.follow(camera, event.aim, self.steps, self.on_grid);
                (&*held, Phase::Change)
            }
            EventKind::DragEnd(_) => (&self.held.take_if(mine)?, Phase::Finish),
            EventKind::Cancel(_) => (&self.held.take_if(mine)?, Phase::Cancel),
            _ => {
                self.note_hover(event, part, camera);
                return None;
            }
        };
        let edit = held.edit(phase);
        if follows && let Ok(moved) = held.start.moved(edit.motion) {
            self.attachment = Some(moved);
        }
        Some(edit)
    }

    fn note_hover(&mut self, event: &Event, part: GizmoPart, camera: &Camera) {
        let is_same = |hover: &Hover| (hover.pointer, hover.part) == (event.pointer, part);
        match (event.kind, self.hovers.iter().position(is_same)) {
            (EventKind::Enter, _) => {
                self.hovers.retain(|hover| hover.pointer != event.pointer || !hover.aim.is_in(camera));
                self.hovers.push(Hover { pointer: event.pointer, part, aim: event.aim });
            }
            (EventKind::Leave, Some(oldest)) => _ = self.hovers.remove(oldest),
            (EventKind::Move, _) => {
                self.hovers
                    .iter_mut()
                    .rfind(|hover| is_same(hover))
                    .into_iter()
                    .for_each(|hover| hover.aim = event.aim);
            }
            _ => {}
        }
    }

    /// The camera that it is laid out for. Behind the eye it has no size, so for a ray the camera turns to face it.
    fn camera_for(&self, aim: Aim, camera: &Camera) -> Camera {
        let pivot = self.attachment.map(|attachment| attachment.world_from_local.translation);
        let behind = pivot.filter(|&pivot| aim.is_ray() && camera.project(pivot).is_none());
        let toward = behind.and_then(|pivot| Ray::new(camera.position, pivot - camera.position).ok());
        toward.map_or(*camera, |ray| camera.along(&ray))
    }

    fn layout(&self, mode: GizmoMode, camera: &Camera) -> Option<Layout> {
        let space = if mode == GizmoMode::Scale { GizmoSpace::Local } else { self.space };
        Layout::new(&self.attachment.as_ref()?.world_from_local, space, self.size, camera)
    }
}

impl Default for Gizmo {
    fn default() -> Self {
        Self::new()
    }
}
