//! Taking the snapped points of a pin or a measurement.

use raypick::draw::{Color, Drawing};
use raypick::interact::{Button, Event, EventKind};
use raypick::{Camera, Circle, Pixel, Snap, SnapKind, Snapping, Vec3};

use super::{Stage, figures, marker};
use crate::document::{Anchor, Document, Figure, Gauge};

/// How near the pointer must come to the foot of a perpendicular to take it, in logical pixels.
const FOOT_RADIUS: f64 = 10.0;

/// A snap at a foot confirms it if it lands within this many pixels.
const SAME_PLACE: f64 = 0.01;

/// A pin or a measurement in the making.
pub struct Measure {
    pub gauge: Gauge,
    /// The points so far.
    taken: Vec<Anchor>,
    /// What a click would take.
    pointed: Option<Pointed>,
}

#[derive(Clone, Copy)]
struct Pointed {
    snap: Snap,
    /// Whether the line from the first point meets its edge or face at a right angle.
    is_foot: bool,
}

impl Measure {
    pub fn new(gauge: Gauge) -> Self {
        Self { gauge, taken: Vec::new(), pointed: None }
    }

    pub fn is_started(&self) -> bool {
        !self.taken.is_empty()
    }

    pub fn respond(&mut self, event: &Event, stage: &mut Stage<'_>) {
        match event.kind {
            EventKind::Move => self.pointed = self.point_at(event.pixel, stage),
            EventKind::Leave | EventKind::DragStart(_) => self.pointed = None,
            EventKind::Click(Button::Primary) => {
                self.point_at(event.pixel, stage).into_iter().for_each(|it| self.take(it.snap, stage.document));
                self.pointed = None;
            }
            _ => {}
        }
    }

    fn point_at(&self, pixel: Pixel, stage: &Stage<'_>) -> Option<Pointed> {
        let snap =
            |kinds: &[SnapKind]| stage.document.scene().snap(stage.camera, pixel, Snapping::new().with_kinds(kinds));
        let found = if stage.modifiers.command {
            // A cloud has no faces, and nothing but its points to take.
            snap(&[SnapKind::Face]).or_else(|| snap(&[SnapKind::Vertex]))
        } else if self.gauge != Gauge::Circle {
            snap(&SnapKind::ALL)
        } else {
            // Only the vertices of a tessellated arc lie on it, so those come before the points of its chords.
            let whole = (!self.is_started() && !stage.modifiers.shift).then(|| snap(&[SnapKind::Center])).flatten();
            whole.or_else(|| snap(&[SnapKind::Vertex, SnapKind::Edge, SnapKind::Face]))
        }?;
        let foot = match (self.gauge, &self.taken[..]) {
            (Gauge::Distance, [first]) if !stage.modifiers.command => {
                foot(stage.document.place_of(first), found, pixel, stage)
            }
            _ => None,
        };
        Some(Pointed { snap: foot.unwrap_or(found), is_foot: foot.is_some() })
    }

    /// The points that a click on a snap gives: three of a whole circle, or else its own.
    fn points_of(&self, snap: Snap) -> Vec<Vec3> {
        match snap.circle.filter(|_| self.gauge == Gauge::Circle) {
            Some(Circle { center, axis, radius, .. }) => {
                let [u, v] = figures::across(axis).map(|direction| direction * radius);
                vec![center + u, center + v, center - u]
            }
            None => vec![snap.point],
        }
    }

    /// A point that was taken already is passed over, and so is a last one that leaves nothing to measure.
    fn take(&mut self, snap: Snap, document: &mut Document) {
        let (mut taken, places) = (self.taken.clone(), document.places_of(&self.taken));
        let anchors =
            self.points_of(snap).into_iter().filter_map(|at| document.anchor(snap.object, snap.primitive, at));
        taken.extend(anchors.filter(|anchor| !places.contains(&document.place_of(anchor))));
        if taken.len() < self.gauge.points() {
            self.taken = taken;
        } else if self.gauge.measure(&document.places_of(&taken)).is_some() {
            self.taken.clear();
            document.add_note(self.gauge, taken);
        }
    }

    /// The points so far, and then those that a click would add.
    fn points(&self, document: &Document) -> Vec<Vec3> {
        let pointed = self.pointed.into_iter().flat_map(|pointed| self.points_of(pointed.snap));
        document.places_of(&self.taken).into_iter().chain(pointed).collect()
    }

    /// What a click would keep.
    pub fn figure(&self, document: &Document) -> Option<Figure> {
        self.gauge.measure(&self.points(document))
    }

    pub fn drawing(&self, document: &Document, camera: &Camera) -> Drawing {
        let mut drawing = marker(self.pointed.map(|pointed| pointed.snap), camera);
        if self.pointed.is_some_and(|pointed| pointed.is_foot) {
            drawing.labels.iter_mut().for_each(|label| label.text = "perpendicular".to_owned());
        }
        document.places_of(&self.taken).into_iter().for_each(|point| drawing.point(point, Color::YELLOW));
        match (self.figure(document), &self.points(document)[..]) {
            (Some(Figure::Pin(_)), _) => {}
            (Some(figure), _) => figures::draw(&mut drawing, figure, "", Color::YELLOW, camera),
            (None, &[from, to]) => drawing.segment(from, to, Color::YELLOW),
            _ => {}
        }
        drawing
    }
}

/// The point of a snap's edge or face that is nearest to `from`, if the pointer is near it. That is what measures a wall.
fn foot(from: Vec3, snap: Snap, pointer: Pixel, stage: &Stage<'_>) -> Option<Snap> {
    let (foot, kind) = match (snap.edge, snap.normal) {
        (Some([start, end]), _) => {
            let along = (end - start).normalized()?;
            (start + along * (from - start).dot(along), SnapKind::Edge)
        }
        (None, Some(normal)) => (from + normal * (snap.point - from).dot(normal), SnapKind::Face),
        (None, None) => return None,
    };
    let (camera, tolerance) = (stage.camera, SAME_PLACE * stage.camera.pixel_size_at(foot).abs());
    let (seen, [x, y]) = (camera.project(foot)?, camera.viewport().logical(pointer));
    if (seen.logical[0] - x).hypot(seen.logical[1] - y) > FOOT_RADIUS || foot.distance(from) <= tolerance {
        return None;
    }
    // The edge or the face may end short of the foot.
    let mut there = stage.document.scene().snap(camera, seen.pixel(), Snapping::new().with_kinds(&[kind]))?;
    (std::mem::replace(&mut there.point, foot).distance(foot) <= tolerance).then_some(there)
}
