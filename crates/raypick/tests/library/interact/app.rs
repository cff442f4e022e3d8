//! A program to feed with input, and its events in words.

use std::time::Duration;

use raypick::interact::{Button, Edit, Event, EventKind, Gizmo, Input, PointerId, Pointers, Target};
use raypick::{Camera, Scene};

use crate::support::{camera, pixel};

pub const MOUSE: PointerId = PointerId::Mouse;
pub const DOWN: Input = Input::Press(MOUSE, Button::Primary);
pub const UP: Input = Input::Release(MOUSE, Button::Primary);

pub fn to(x: impl Into<f64>, y: impl Into<f64>) -> Input {
    Input::Move(MOUSE, pixel(x, y))
}

/// A program that uses the module as the docs say.
pub struct App {
    pub scene: Scene,
    pub camera: Camera,
    pub pointers: Pointers,
    pub gizmo: Gizmo,
    pub time: Duration,
    pub edits: Vec<Edit>,
}

impl App {
    pub fn new(scene: Scene) -> Self {
        let (pointers, gizmo) = (Pointers::new(), Gizmo::new());
        Self { scene, camera: camera(), pointers, gizmo, time: Duration::ZERO, edits: Vec::new() }
    }

    /// One frame, with all of this input.
    pub fn frame(&mut self, inputs: &[Input]) -> Vec<Event> {
        inputs.iter().for_each(|&input| self.pointers.push(input, self.time));
        let events = self.pointers.update_with(&self.gizmo, &self.scene, &self.camera);
        self.edits.extend(events.iter().filter_map(|event| self.gizmo.respond(event, &self.camera)));
        events
    }

    /// A frame for each input.
    pub fn play(&mut self, inputs: &[Input]) -> Vec<Event> {
        inputs.iter().flat_map(|&input| self.frame(&[input])).collect()
    }
}

/// The events as words, each with its object's id, leaving out plain moves.
pub fn story(events: &[Event]) -> String {
    let words = events.iter().filter(|event| event.kind != EventKind::Move).map(|event| {
        let kind = format!("{:?}", event.kind);
        let kind = kind.split('(').next().unwrap();
        match event.target {
            Target::Background => kind.to_owned(),
            Target::Object { id, .. } => format!("{kind} {id}"),
            Target::Gizmo(part) => format!("{kind} {part:?}"),
        }
    });
    words.collect::<Vec<_>>().join(", ")
}
