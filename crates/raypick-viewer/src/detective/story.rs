//! The two mistakes that hide at the origin, each set up with one click and told in a few words.

use std::collections::BTreeSet;

use egui::{Button, Ui};
use raypick::doctor::Mistake::{self, PlaneOffsetSign, TransformTwice};
use raypick::{Aabb, Scene, Vec3, Viewport};

use super::ghosts::Face;
use super::lab::Lab;
use crate::Orbit;
use crate::app::theme;

/// The face that a story starts on: the right side of the Sky cube, which is well away from the origin.
pub const FIRST_FACE: Face = Face { cube: 1, number: 1 };

struct Story {
    caption: &'static str,
    /// In the order of [`Mistake`].
    mistakes: &'static [Mistake],
    telling: &'static str,
    /// From here the first face's planes are seen at a slant, and side by side.
    yaw: f64,
}

static STORIES: [Story; 3] = [
    Story {
        caption: "Doubled transform",
        mistakes: &[TransformTwice],
        yaw: 0.25,
        telling: "Each cube is moved and turned twice, so the pointer finds its ghost. The cube at the origin is not \
                  moved at all, and still works.",
    },
    Story {
        caption: "Flipped sign",
        mistakes: &[PlaneOffsetSign],
        yaw: 0.15,
        telling: "Each face's plane is mirrored in the origin, so the cubes fall apart. The cube at the origin lands on \
                  itself, inside out: it still works, but its normals point inward.",
    },
    Story {
        caption: "Both",
        mistakes: &[TransformTwice, PlaneOffsetSign],
        yaw: -0.25,
        telling: "Each cube is moved twice, and then its planes are mirrored. The cube at the origin still works, so a \
                  test with that cube alone finds neither mistake.",
    },
];

fn story_of(chosen: &BTreeSet<Mistake>) -> Option<&'static Story> {
    STORIES.iter().find(|story| story.mistakes.iter().eq(chosen))
}

/// Shows the cubes and the ghost of the first face's cube, in a view of this width over height.
pub fn frame(chosen: &BTreeSet<Mistake>, scene: &Scene, orbit: &mut Orbit, aspect: f64) {
    let Some(&Story { yaw, .. }) = story_of(chosen) else { return };
    let mut view = Orbit { yaw, pitch: 0.62, projection: orbit.projection, ..Orbit::default() };
    // Ghosts are the same from any camera.
    let Ok(camera) = view.camera(Viewport::new(1, 1), Aabb::EMPTY) else { return };
    let ghosts = Lab::new(chosen, scene, &camera, &view).ghosts(Some(FIRST_FACE), false);
    let cubes = scene.iter().filter_map(|(handle, _)| scene.bounds(handle)).flat_map(Aabb::corners);
    let points: Vec<Vec3> = ghosts.bold.segments.iter().flat_map(|segment| segment.ends).chain(cubes).collect();
    view.frame_points(&points, aspect);
    *orbit = view;
}

/// Shows the buttons, and the story of the mistakes that are chosen. Returns whether a story was started.
pub fn show(ui: &mut Ui, chosen: &mut BTreeSet<Mistake>) -> bool {
    theme::heading(ui, "Break the picker");
    let (told, mut started) = (story_of(chosen), false);
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().button_padding.x = 6.0;
        for story in &STORIES {
            let is_told = told.is_some_and(|told| told.caption == story.caption);
            if ui.add(Button::new(story.caption).selected(is_told)).clicked() {
                (*chosen, started) = (story.mistakes.iter().copied().collect(), true);
            }
        }
        if ui.add_enabled(!chosen.is_empty(), Button::new("Mend it")).clicked() {
            chosen.clear();
        }
    });
    if let Some(story) = told {
        ui.label(story.telling);
        ui.weak("Point at a face to follow it. A middle click freezes the pick.");
    } else if chosen.is_empty() {
        ui.weak("Two mistakes that pass every click on a cube at the origin.");
    }
    started
}
