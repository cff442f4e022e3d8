//! Pointing the camera at things.

use raypick::Vec3;

use super::App;

/// One of the views of a technical drawing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Front,
    Back,
    Top,
    Bottom,
    Right,
    Left,
}

impl App {
    pub(super) fn frame_all(&mut self) {
        self.framing = Some(self.document.shown().collect());
    }

    /// With nothing selected, it frames all.
    pub(super) fn frame_selection(&mut self) {
        match self.document.selection() {
            selection if selection.is_empty() => self.frame_all(),
            selection => self.framing = Some(selection.iter().copied().collect()),
        }
    }

    pub(super) fn look_at_side(&mut self, side: Side) {
        let [right, up, front] = self.orbit.up.axes();
        self.look_from(match side {
            Side::Front => front,
            Side::Back => -front,
            Side::Top => up,
            Side::Bottom => -up,
            Side::Right => right,
            Side::Left => -right,
        });
    }

    pub(super) fn look_from(&mut self, direction: Vec3) {
        self.orbit.look_from(direction);
        self.frame_selection();
    }

    /// Does any framing that was asked for, in a view of this width over height. It goes by the vertices, since the corners
    /// of a box around them would leave most shapes small.
    pub(super) fn follow_framing(&mut self, aspect: f64) {
        let Some(objects) = self.framing.take() else { return };
        let bounds = self.document.tight_bounds(objects.iter().copied());
        if bounds.is_finite() {
            self.orbit.target = bounds.center();
            self.orbit.stand_back(self.document.largest(&objects, self.orbit.distance_to_show(aspect)));
        }
    }
}
