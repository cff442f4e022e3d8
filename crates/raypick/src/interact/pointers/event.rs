//! What pointers do to a scene.

use super::{Button, Gesture, PointerId};
use crate::camera::Pixel;
use crate::interact::{Aim, GizmoPart};
use crate::math::Vec3;
use crate::query::Hit;
use crate::scene::Handle;

/// What an event happens to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    /// No object: a click here usually clears the selection, and a drag turns the camera.
    Background,
    /// An object, or the leader of its group. In a `Leave` or a `Cancel` it may have been removed.
    Object {
        /// Its handle.
        handle: Handle,
        /// Your own [`id`](crate::Object::id) for it.
        id: u64,
    },
    /// One of the [`Gizmo`](crate::interact::Gizmo)'s handles.
    Gizmo(GizmoPart),
}

impl Target {
    /// The object's handle, if it is an object.
    pub fn object(self) -> Option<Handle> {
        match self {
            Self::Object { handle, .. } => Some(handle),
            _ => None,
        }
    }
}

impl From<Hit> for Target {
    fn from(hit: Hit) -> Self {
        Self::Object { handle: hit.object, id: hit.id }
    }
}

/// A press, as it was when the button went down.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Grab {
    /// The button.
    pub button: Button,
    /// What was pressed.
    pub target: Target,
    /// Where the pointer pointed. Start drags from this.
    pub aim: Aim,
    /// Where that was in the window: see [`Event::pixel`].
    pub pixel: Pixel,
    /// The hit, if an object was pressed.
    pub hit: Option<Hit>,
    /// The point that was pressed, on an object or on the gizmo.
    pub point: Option<Vec3>,
}

/// What happened.
///
/// For each pointer, an `Enter` gets one `Leave`, a `Press` one `Release` or `Cancel`, and a `DragStart` one `DragEnd`
/// or `Cancel`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum EventKind {
    /// The pointer came over an object or a gizmo handle.
    Enter,
    /// It is over it no longer.
    Leave,
    /// The pointer, or the hit under it, moved while no button was held.
    Move,
    /// A button went down. The target captures the pointer until the press ends.
    Press(Button),
    /// The button came up.
    Release(Button),
    /// The button came up and there was no drag. If the pointer has slipped off the target, the aim, the pixel and
    /// the hit are those of the press.
    Click(Button),
    /// The `Click` just before this was the second of two.
    DoubleClick(Button),
    /// The pointer went beyond the click threshold. A `Drag` follows at once.
    DragStart(Grab),
    /// The pointer or the camera moved during a drag, or the gizmo's steps changed during one of its own.
    Drag(Grab),
    /// A dragged object was let go over another, which is this event's target. `DragEnd` follows.
    Drop(Grab),
    /// A drag ended with its release.
    DragEnd(Grab),
    /// A press or drag was abandoned: undo what it did.
    Cancel(Grab),
    /// A button went down on the UI or outside the viewport. Nothing more comes of it.
    Blocked(Button),
    /// Two fingers pinch, twist and pan. It comes only if [`Pointers::gestures`](super::Pointers::gestures) is on.
    Gesture(Gesture),
}

/// Something that a pointer did.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// What happened.
    pub kind: EventKind,
    /// Which pointer did it.
    pub pointer: PointerId,
    /// What it happened to.
    pub target: Target,
    /// Where the pointer points. Drags follow this.
    pub aim: Aim,
    /// Where the pointer is in the window. For a ray, that is where the camera shows its tip: at what it touches, or else
    /// at its end. A tip that is behind the eye gets a position outside the viewport.
    pub pixel: Pixel,
    /// The object under the pointer now. In a `Leave` or during a press, that need not be the target; in a group it is
    /// the member; over the gizmo there is none.
    pub hit: Option<Hit>,
    /// While an object is dragged, what it would be dropped on: the hit under the pointer, looking through that object
    /// and its group.
    pub drop_hit: Option<Hit>,
}
