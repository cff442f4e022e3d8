//! The gizmo's modes and handles.

use crate::draw::Color;

/// What a gizmo does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum GizmoMode {
    /// Arrows, a square for each plane, and a dot that moves in the view plane.
    #[default]
    Move,
    /// A ring around each axis, and one around the line of sight.
    Rotate,
    /// A knob on each of the object's own axes, and one for all three. Any other axes would shear it.
    Scale,
}

/// Whose axes a gizmo moves along and turns around.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum GizmoSpace {
    /// The world's.
    #[default]
    World,
    /// The object's own.
    Local,
}

/// One of a gizmo's axes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Axis {
    /// The red one.
    X,
    /// The green one.
    Y,
    /// The blue one.
    Z,
}

/// One of a gizmo's handles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum GizmoPart {
    /// The arrow that moves along an axis.
    Move(Axis),
    /// The square that moves in the plane of the other two axes.
    MoveAcross(Axis),
    /// The dot that moves in the view plane.
    MoveInView,
    /// The ring that turns around an axis.
    Rotate(Axis),
    /// The outer ring, which turns around the line of sight.
    RotateInView,
    /// The knob that scales along an axis.
    Scale(Axis),
    /// The knob in the middle: drag right or up to grow.
    ScaleEvenly,
}

impl GizmoMode {
    /// Its handles, in the order in which they are drawn: a later one covers an earlier one.
    pub(super) fn parts(self) -> Vec<GizmoPart> {
        let each = |part: fn(Axis) -> GizmoPart| [Axis::X, Axis::Y, Axis::Z].map(part);
        match self {
            Self::Move => [&each(GizmoPart::MoveAcross)[..], &each(GizmoPart::Move), &[GizmoPart::MoveInView]].concat(),
            Self::Rotate => [&[GizmoPart::RotateInView][..], &each(GizmoPart::Rotate)].concat(),
            Self::Scale => [&each(GizmoPart::Scale)[..], &[GizmoPart::ScaleEvenly]].concat(),
        }
    }
}

impl GizmoPart {
    /// Its axis, unless it belongs to the view.
    pub fn axis(self) -> Option<Axis> {
        match self {
            Self::Move(axis) | Self::MoveAcross(axis) | Self::Rotate(axis) | Self::Scale(axis) => Some(axis),
            Self::MoveInView | Self::RotateInView | Self::ScaleEvenly => None,
        }
    }

    /// The mode that it belongs to.
    pub fn mode(self) -> GizmoMode {
        match self {
            Self::Move(_) | Self::MoveAcross(_) | Self::MoveInView => GizmoMode::Move,
            Self::Rotate(_) | Self::RotateInView => GizmoMode::Rotate,
            Self::Scale(_) | Self::ScaleEvenly => GizmoMode::Scale,
        }
    }

    pub(super) fn color(self) -> Color {
        self.axis().map_or(Color::WHITE, |axis| [Color::RED, Color::GREEN, Color::BLUE][axis as usize])
    }
}
