//! Handles that move, turn and scale a transform.

mod edit;
mod layout;
mod outline;
mod part;
mod view;

use edit::Held;
pub use edit::{Edit, Phase};
use layout::Layout;
pub use part::{Axis, GizmoMode, GizmoPart, GizmoSpace};

use super::{Button, Event, EventKind, PointerId, Steps, Target};
use crate::camera::Camera;
use crate::error::Result;
use crate::math::{Affine, IntoMatrix};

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
    world_from_local: Option<Affine>,
    hovered: Vec<(PointerId, GizmoPart)>,
    held: Option<Held>,
}

impl Gizmo {
    /// A gizmo that moves along the world's axes, and is attached to nothing.
    pub fn new() -> Self {
        let (mode, space, steps) = (GizmoMode::Move, GizmoSpace::World, Steps::NONE);
        Self { mode, space, size: 100.0, steps, world_from_local: None, hovered: Vec::new(), held: None }
    }

    /// Puts it at a transform's origin. For several objects, or to turn one about its middle, attach a transform that
    /// stands there and apply each [`Edit::motion`].
    ///
    /// You may call this every frame: a drag goes on from the transform that it started with.
    pub fn attach<M>(&mut self, world_from_local: impl IntoMatrix<M>) -> Result<()> {
        self.world_from_local = Some(Affine::new(world_from_local.into_matrix(), "the gizmo's transform")?);
        Ok(())
    }

    /// Hides it. The next update cancels its drag, even if it has been attached to something else by then.
    pub fn detach(&mut self) {
        self.world_from_local = None;
        self.held.iter_mut().for_each(|held| held.is_abandoned = true);
    }

    /// Whether it has a transform to stand at.
    pub fn is_attached(&self) -> bool {
        self.world_from_local.is_some()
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
        let edit = match event.kind {
            EventKind::Enter | EventKind::Leave => {
                self.hovered.retain(|&(pointer, _)| pointer != event.pointer);
                self.hovered.extend((event.kind == EventKind::Enter).then_some((event.pointer, part)));
                return None;
            }
            EventKind::DragStart(grab) if grab.button == Button::Primary && self.held.is_none() => {
                let stand = (self.world_from_local?, self.layout(part.mode(), camera)?);
                let held = Held::new((event.pointer, part), stand, camera, (grab.pixel, grab.point?))?;
                self.held.insert(held).edit(Phase::Start)
            }
            EventKind::Drag(_) => {
                let held = self.held.as_mut().filter(|held| held.pointer == event.pointer)?;
                held.follow(camera, event.pixel, self.steps);
                held.edit(Phase::Change)
            }
            EventKind::DragEnd(_) => self.held.take_if(mine)?.edit(Phase::Finish),
            EventKind::Cancel(_) => self.held.take_if(mine)?.edit(Phase::Cancel),
            _ => return None,
        };
        if follows {
            self.attach(edit.world_from_local).ok();
        }
        Some(edit)
    }

    fn layout(&self, mode: GizmoMode, camera: &Camera) -> Option<Layout> {
        let space = if mode == GizmoMode::Scale { GizmoSpace::Local } else { self.space };
        Layout::new(self.world_from_local.as_ref()?, space, self.size, camera)
    }
}

impl Default for Gizmo {
    fn default() -> Self {
        Self::new()
    }
}
