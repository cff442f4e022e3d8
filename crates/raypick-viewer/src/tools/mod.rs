//! What the pointer does in the view. raypick's [`Pointers`] turns input into events, and each goes to a tool.

mod clicking;
pub mod figures;
mod input;
mod measure;
mod moving;
pub mod navigation;
mod region;

use std::time::{Duration, Instant};

use egui::{Modifiers, Painter};
use raypick::draw::Drawing;
use raypick::interact::{Button, Event, EventKind, GizmoSpace, Grab, Input, PointerId, Pointers, Target};
use raypick::{Camera, Depth, Hit, Scene, Snap};

use self::clicking::Clicking;
use self::measure::Measure;
use self::moving::Moving;
use self::navigation::Navigation;
use self::region::{Outline, Sweep};
use crate::Orbit;
use crate::document::{Document, Figure, Gauge};

/// What the primary button does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tool {
    #[default]
    Move,
    Rotate,
    Scale,
    Box,
    Lasso,
    Measure(Gauge),
}

impl Tool {
    pub fn hint(self) -> &'static str {
        match self {
            Self::Move | Self::Rotate | Self::Scale => {
                "Click to select. Drag an object to move it, or the background to orbit."
            }
            Self::Box | Self::Lasso => {
                "Drag around what to select. Shift adds, Ctrl takes away, X-ray reaches what is covered."
            }
            Self::Measure(Gauge::Pin) => "Click a point to keep it. It snaps, unless Ctrl is held.",
            Self::Measure(Gauge::Distance) => "Click two points. They snap to corners, centres, midpoints and edges.",
            Self::Measure(Gauge::Angle) => "Click a point on one arm, then the corner, then a point on the other arm.",
            Self::Measure(Gauge::Circle) => "Click the rim of a hole or an arc, or three points on any circle.",
        }
    }

    pub fn gauge(self) -> Option<Gauge> {
        if let Self::Measure(gauge) = self { Some(gauge) } else { None }
    }
}

/// The last pick under the pointer, and how long it took.
#[derive(Clone, Copy)]
pub struct Picked {
    pub hit: Option<Hit>,
    pub time: Duration,
}

/// What a frame's events act on.
pub struct Stage<'a> {
    pub document: &'a mut Document,
    pub orbit: &'a mut Orbit,
    pub camera: &'a Camera,
    pub modifiers: Modifiers,
    /// How deep a region selects.
    pub depth: Depth,
    /// What the pointer picks in place of the document's scene, while the playground has a wrong picker.
    pub decoys: Option<Scene>,
}

impl Stage<'_> {
    /// The scene that hovering, clicking and dragging pick in.
    fn picked_scene(&self) -> &Scene {
        self.decoys.as_ref().unwrap_or(self.document.scene())
    }
}

#[derive(Default)]
pub struct Tools {
    pub tool: Tool,
    pub snaps: bool,
    pub uses_local_axes: bool,
    /// Whether the box and the lasso select points and faces, and not objects.
    pub takes_primitives: bool,
    pub picked: Option<Picked>,
    pointers: Pointers,
    clicking: Clicking,
    moving: Moving,
    measure: Option<Measure>,
    navigation: Option<Navigation>,
    sweep: Option<Sweep>,
}

impl Tools {
    /// Acts on the input so far, and gives its events.
    pub fn update(&mut self, stage: &mut Stage<'_>) -> Vec<Event> {
        self.place_gizmo(stage);
        self.measure.take_if(|measure| Some(measure.gauge) != self.tool.gauge());
        self.measure = self.measure.take().or_else(|| self.tool.gauge().map(Measure::new));
        let start = Instant::now();
        let events = self.pointers.update_with(&self.moving.gizmo, stage.picked_scene(), stage.camera);
        let time = start.elapsed();
        for event in &events {
            let is_news = match (event.kind, event.target) {
                (EventKind::Leave, Target::Gizmo(_)) => true,
                (_, Target::Gizmo(_)) => false,
                (kind, _) => matches!(kind, EventKind::Move | EventKind::DragEnd(_) | EventKind::Cancel(_)),
            };
            if is_news {
                self.picked = Some(Picked { hit: event.hit, time });
            }
            self.respond(event, stage);
        }
        self.place_gizmo(stage);
        events
    }

    fn place_gizmo(&mut self, stage: &Stage<'_>) {
        self.moving.snaps = self.snaps;
        self.moving.place_gizmo(
            stage,
            self.tool,
            if self.uses_local_axes { GizmoSpace::Local } else { GizmoSpace::World },
        );
    }

    fn respond(&mut self, event: &Event, stage: &mut Stage<'_>) {
        match event.kind {
            EventKind::DragStart(grab) => self.start_drag(grab, stage),
            EventKind::Drag(_) => {
                self.navigation.iter_mut().for_each(|navigation| navigation.follow(event.pixel, stage));
                self.sweep.iter_mut().for_each(|sweep| sweep.extend(stage.camera, event.pixel));
            }
            EventKind::DragEnd(_) => {
                self.navigation = None;
                self.sweep.take().into_iter().for_each(|sweep| sweep.select(self.takes_primitives, stage));
            }
            EventKind::Cancel(_) => (self.navigation, self.sweep) = (None, None),
            EventKind::Click(Button::Primary) => match self.tool {
                Tool::Measure(_) => {}
                Tool::Box | Tool::Lasso if self.takes_primitives => clicking::select_primitive(event.hit, stage),
                _ => self.clicking.select(event.pixel, stage),
            },
            _ => {}
        }
        self.measure.iter_mut().for_each(|measure| measure.respond(event, stage));
        self.moving.respond(event, stage);
    }

    fn start_drag(&mut self, grab: Grab, stage: &mut Stage<'_>) {
        match (grab.button, self.tool, grab.target) {
            (Button::Primary, Tool::Box, _) => self.sweep = Some(Sweep::new(Outline::Box, stage.camera, grab.pixel)),
            (Button::Primary, Tool::Lasso, _) => {
                self.sweep = Some(Sweep::new(Outline::Lasso, stage.camera, grab.pixel))
            }
            (Button::Primary, Tool::Measure(_), _) | (Button::Primary, _, Target::Background) => {
                self.navigation = Some(Navigation::new(grab, stage));
            }
            (Button::Primary, ..) => self.moving.take_object(grab, stage),
            _ => self.navigation = Some(Navigation::new(grab, stage)),
        }
    }

    /// The object under the pointer.
    pub fn hovered(&self) -> Option<usize> {
        match self.pointers.hovered(PointerId::Mouse)? {
            Target::Object { id, .. } if self.navigation.is_none() && self.sweep.is_none() => Some(id as usize),
            _ => None,
        }
    }

    pub fn is_dragging(&self) -> bool {
        self.pointers.dragging(PointerId::Mouse).is_some()
    }

    /// Abandons a drag; or else a measurement in the making; or else the selection.
    pub fn step_back(&mut self, document: &mut Document) {
        if self.is_dragging() {
            self.cancel_drag(document);
        } else if !self.measure.take().is_some_and(|measure| measure.is_started()) {
            document.select_nothing();
        }
    }

    /// Puts back at once what a drag has moved.
    pub fn cancel_drag(&mut self, document: &mut Document) {
        self.pointers.push(Input::CancelAll, Duration::ZERO);
        if document.layout().is_holding() {
            document.edit(|layout| layout.cancel());
        }
    }

    /// Keeps the settings alone, for a new document.
    pub fn forget_scene(&mut self) {
        let Self { tool, snaps, uses_local_axes, takes_primitives, .. } = *self;
        *self = Self { tool, snaps, uses_local_axes, takes_primitives, ..Self::default() };
    }

    /// The gizmo, snaps and a measurement in the making, to draw over everything.
    pub fn drawing(&self, document: &Document, camera: &Camera) -> Drawing {
        self.measure.as_ref().map_or_else(|| self.moving.drawing(camera), |measure| measure.drawing(document, camera))
    }

    /// The pin or the measurement that a click would keep.
    pub fn measured(&self, document: &Document) -> Option<Figure> {
        self.measure.as_ref()?.figure(document)
    }

    /// Paints the box or lasso that is being dragged.
    pub fn paint(&self, painter: &Painter) {
        self.sweep.iter().for_each(|sweep| sweep.paint(painter));
    }
}

/// A snap's drawing without its point, which is drawn so large here that it would hide the marker's shape.
fn marker(snap: Option<Snap>, camera: &Camera) -> Drawing {
    let mut drawing = snap.map(|snap| snap.draw(camera)).unwrap_or_default();
    drawing.points.clear();
    drawing
}
