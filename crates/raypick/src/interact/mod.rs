//! Hover, click and drag: state machines that take plain input, and need no window, clock or thread.
//!
//! - [`Pointers`] turns [`Input`] into [`Event`]s on the objects of a scene.
//! - [`Drag`] and [`SurfaceDrag`] turn a pointer's travel into a [`Motion`].
//! - [`Gizmo`] moves, turns and scales a transform by its handles.
//!
//! None of them changes the scene: that is left to you.
//!
//! ```
//! use std::time::Duration;
//! use raypick::interact::{Button, Constraint, Drag, EventKind, Input, PointerId::Mouse, Pointers};
//! use raypick::{Angle, Camera, Lens, Matrix4, Pixel, Scene, Shape, Vec3, Viewport};
//!
//! let mut scene = Scene::new();
//! let cube = scene.insert(Shape::cuboid([-1.0, -1.0, -6.0], [1.0, 1.0, -4.0]), Matrix4::IDENTITY)?;
//! let lens = Lens::perspective(Angle::degrees(90.0));
//! let camera = Camera::look_at(Vec3::ZERO, -Vec3::Z, Vec3::Y, lens, Viewport::new(800, 400))?;
//! let (mut pointers, mut held) = (Pointers::new(), None);
//!
//! // As the window reports it:
//! pointers.push(Input::Move(Mouse, Pixel::physical(400, 200)), Duration::ZERO);
//! pointers.push(Input::Press(Mouse, Button::Primary), Duration::from_millis(100));
//! pointers.push(Input::Move(Mouse, Pixel::physical(500, 200)), Duration::from_millis(200));
//!
//! // Once a frame:
//! for event in pointers.update(&scene, &camera) {
//!     match (event.kind, &mut held) {
//!         (EventKind::DragStart(grab), _) => {
//!             let Some(hit) = grab.hit else { continue };
//!             let drag = Drag::new(Constraint::ViewPlane, &camera, grab.pixel, hit.point)?;
//!             held = scene.transform(hit.object).map(|start| (hit.object, start, drag));
//!         }
//!         (EventKind::Drag(_), Some((object, start, drag))) => {
//!             scene.set_transform(*object, drag.follow(&camera, event.pixel).apply(*start))?;
//!         }
//!         (EventKind::Cancel(_), Some((object, start, _))) => {
//!             scene.set_transform(*object, *start)?;
//!             held = None;
//!         }
//!         (EventKind::DragEnd(_), _) => held = None,
//!         _ => {}
//!     }
//! }
//! assert!(scene.transform(cube).unwrap().translation().distance(Vec3::X * 2.0) < 1e-12);
//! # Ok::<(), raypick::Error>(())
//! ```

mod drag;
mod gizmo;
mod pointers;
#[cfg(feature = "winit")]
mod window;

pub use drag::{Constraint, Drag, Motion, Steps, SurfaceDrag};
pub use gizmo::{Axis, Edit, Gizmo, GizmoMode, GizmoPart, GizmoSpace, Phase};
pub use pointers::{Button, Event, EventKind, Grab, Input, PointerId, Pointers, Target, Thresholds};
