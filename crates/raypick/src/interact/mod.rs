//! Hover, click and drag: state machines that take plain input, and need no window, clock or thread.
//!
//! - [`Pointers`] turns [`Input`] into [`Event`]s on the objects of a scene. A pointer has a pixel or a ray: its [`Aim`].
//! - [`Drag`] and [`SurfaceDrag`] turn a pointer's travel into a [`Motion`], for a matrix, a [`Trs`] or all that is
//!   [`Carried`].
//! - [`Gizmo`] moves, turns and scales a transform by its handles.
//!
//! None of them changes the scene: that is left to you.
//!
//! ```
//! use std::{collections::HashMap, time::Duration};
//! use raypick::interact::{Button, Constraint, Drag, EventKind, Grab, Input, PointerId::Mouse, Pointers};
//! use raypick::{Angle, Camera, Lens, Matrix4, Pixel, Scene, Shape, Vec3, Viewport};
//!
//! let mut scene = Scene::new();
//! let cube = scene.insert(Shape::cuboid([-1.0, -1.0, -6.0], [1.0, 1.0, -4.0]), Matrix4::IDENTITY)?;
//! let lens = Lens::perspective(Angle::degrees(90.0));
//! let camera = Camera::look_at(Vec3::ZERO, -Vec3::Z, Vec3::Y, lens, Viewport::new(800, 400))?;
//! // Each finger may hold an object of its own.
//! let (mut pointers, mut held) = (Pointers::new(), HashMap::new());
//!
//! // As the window reports it:
//! pointers.push(Input::Move(Mouse, Pixel::physical(400, 200)), Duration::ZERO);
//! pointers.push(Input::Press(Mouse, Button::Primary), Duration::from_millis(100));
//! pointers.push(Input::Move(Mouse, Pixel::physical(500, 200)), Duration::from_millis(200));
//! # let finger = raypick::interact::PointerId::Touch(1);
//! # let [land, slide] = [50, 90].map(|x| Input::Move(finger, Pixel::physical(x, 350)));
//! # for input in [land, Input::Press(finger, Button::Primary), slide] { pointers.push(input, Duration::ZERO); }
//! # for is_removed in [false, true] {
//! # if is_removed { scene.remove(cube); }
//!
//! // Once a frame:
//! for event in pointers.update(&scene, &camera) {
//!     match event.kind {
//!         EventKind::DragStart(Grab { button: Button::Primary, hit: Some(hit), aim, .. }) => {
//!             let drag = Drag::new(Constraint::ViewPlane, &camera, aim, hit.point)?;
//!             held.extend(scene.transform(hit.object).map(|start| (event.pointer, (hit.object, start, drag))));
//!         }
//!         EventKind::Drag(_) => {
//!             if let Some((object, start, drag)) = held.get_mut(&event.pointer) {
//!                 scene.set_transform(*object, drag.follow(&camera, event.aim).apply(*start))?;
//!             }
//!         }
//!         EventKind::DragEnd(_) => _ = held.remove(&event.pointer),
//!         EventKind::Cancel(_) => {
//!             // Removing an object also cancels its drag.
//!             if let Some((object, start, _)) = held.remove(&event.pointer) && scene.get(object).is_some() {
//!                 scene.set_transform(object, start)?;
//!             }
//!         }
//!         _ => {}
//!     }
//! }
//! # if is_removed { assert!(held.is_empty()); break; }
//! assert!(scene.transform(cube).unwrap().translation().distance(Vec3::X * 2.0) < 1e-12);
//! # }
//! # Ok::<(), raypick::Error>(())
//! ```

mod aim;
mod carried;
mod drag;
mod gizmo;
mod pointers;
#[cfg(feature = "winit")]
mod window;

pub use aim::Aim;
pub use carried::Carried;
pub use drag::{Constraint, Drag, Motion, Steps, SurfaceDrag};
pub use gizmo::{Axis, Edit, Gizmo, GizmoMode, GizmoPart, GizmoSpace, Phase};
pub use pointers::{Button, Event, EventKind, Grab, Input, PointerId, Pointers, Target, Thresholds};
pub use pointers::{FingerMotion, Gesture};

pub use crate::math::Trs;
