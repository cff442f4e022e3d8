//! The distance between two snapped points.

use raypick::draw::{Color, Drawing};
use raypick::interact::{Button, Event, EventKind};
use raypick::{Camera, Snap, Snapping, Vec3};

use super::{Stage, marker};
use crate::app::theme::number;

#[derive(Default)]
pub struct Measure {
    /// None, one or both of its ends.
    ends: Vec<Vec3>,
    /// What a click would take.
    pointed: Option<Snap>,
}

impl Measure {
    pub fn is_started(&self) -> bool {
        !self.ends.is_empty()
    }

    pub fn respond(&mut self, event: &Event, stage: &Stage<'_>) {
        let snap = || stage.document.scene().snap(stage.camera, event.pixel, Snapping::new());
        match event.kind {
            EventKind::Move => self.pointed = snap(),
            EventKind::Leave | EventKind::DragStart(_) => self.pointed = None,
            EventKind::Click(Button::Primary) => {
                if self.ends.len() == 2 {
                    self.ends.clear();
                }
                self.ends.extend(snap().map(|snap| snap.point));
            }
            _ => {}
        }
    }

    /// Its ends. Until the second click, the second follows the pointer.
    fn span(&self) -> Option<[Vec3; 2]> {
        Some([*self.ends.first()?, self.ends.get(1).copied().or(self.pointed.map(|snap| snap.point))?])
    }

    /// The distance, and its part along each axis.
    pub fn readout(&self) -> Option<Vec<(&'static str, String)>> {
        let [from, to] = self.span()?;
        let (length, parts) = (from.distance(to), (to - from).abs());
        let rows = [("Length", length), ("Along X", parts.x), ("Along Y", parts.y), ("Along Z", parts.z)];
        Some(rows.map(|(name, value)| (name, number(value, length))).to_vec())
    }

    pub fn drawing(&self, camera: &Camera) -> Drawing {
        let mut drawing = marker(self.pointed, camera);
        self.ends.iter().for_each(|&end| drawing.point(end, Color::YELLOW));
        if let Some([from, to]) = self.span().filter(|[from, to]| from != to) {
            drawing.segment(from, to, Color::YELLOW);
            drawing.label(from.lerp(to, 0.5), number(from.distance(to), from.distance(to)), Color::YELLOW);
        }
        drawing
    }
}
