//! What a window says of its pointers.

use crate::camera::Pixel;
use crate::math::Ray;

/// A mouse, a pen or a finger. Any of them may point along a ray: see [`Input::Aim`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum PointerId {
    /// The mouse or trackpad, or the crosshair that it steers.
    Mouse,
    /// A pen, by the window system's number for it; or a VR controller, by a number of your own.
    Pen(u64),
    /// A finger, by the window system's number for it.
    Touch(u64),
}

/// A pointer's button.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Button {
    /// The left button, a pen's tip, or a touch.
    Primary,
    /// The right button.
    Secondary,
    /// The wheel.
    Middle,
    /// The side button that goes back.
    Back,
    /// The side button that goes forward.
    Forward,
    /// Any other, by the window system's number for it.
    Other(u16),
}

/// One piece of input. A tap is `Move`, `Press`, `Release`, `Leave`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Input {
    /// The pointer is here now. A position that is not finite is ignored.
    Move(PointerId, Pixel),
    /// The pointer points along this ray now, as a VR controller or a crosshair does. Send it whenever the ray changes.
    /// The ray reaches as far as its range, in view or not. A change between this and `Move` cancels a press.
    #[doc(alias = "controller", alias = "crosshair", alias = "VR", alias = "XR")]
    Aim(PointerId, Ray),
    /// A button went down, where the pointer last was.
    Press(PointerId, Button),
    /// A button came up, where the pointer last was.
    Release(PointerId, Button),
    /// The pointer left the window, the finger lifted, or the controller lost its tracking. A drag goes on until its
    /// release, and so does a blocked press of a mouse or a pen.
    Leave(PointerId),
    /// Whether your own UI has the pointer. While it does, nothing is hovered and presses are blocked, but a drag goes
    /// on. It holds until you say otherwise, or the pointer leaves.
    OverUi(PointerId, bool),
    /// Abandons the pointer's press or drag.
    Cancel(PointerId),
    /// Abandons every press and drag: for Escape, or a lost focus.
    CancelAll,
}

impl Input {
    /// The pointer that it is about; `None` if it is about all of them.
    pub fn pointer(self) -> Option<PointerId> {
        match self {
            Self::Move(pointer, _) | Self::Aim(pointer, _) | Self::OverUi(pointer, _) => Some(pointer),
            Self::Press(pointer, _) | Self::Release(pointer, _) => Some(pointer),
            Self::Leave(pointer) | Self::Cancel(pointer) => Some(pointer),
            Self::CancelAll => None,
        }
    }
}
