//! The Mistakes menu, and the doctor's diagnosis of what it has switched on.

use std::collections::BTreeSet;
use std::task::Poll;

use egui::containers::menu::{MenuButton, MenuConfig};
use egui::{CollapsingHeader, Context, PopupCloseBehavior, ScrollArea, Ui};
use raypick::doctor::Diagnosis;
use raypick::doctor::Mistake::{self, *};

use super::lab::Lab;
use crate::app::{Job, theme};
use crate::{Orbit, Projection};

/// The menu's groups, each folded until it is opened.
const MENU: [(&str, &[(Mistake, &str)]); 3] = [
    (
        "In the pixel",
        &[
            (CornerLeftOut, "Corner left out"),
            (CornerTakenOffTwice, "Corner taken off twice"),
            (LogicalForPhysical, "Logical for physical"),
            (PhysicalForLogical, "Physical for logical"),
            (FlippedY, "Y not flipped"),
        ],
    ),
    (
        "In the camera",
        &[
            (StaleAspect, "Stale aspect ratio"),
            (WrongFov, "Wrong field of view"),
            (DegreesForRadians, "Degrees for radians"),
            (WrongDepthConvention, "Depth reversed"),
            (PerspectiveOnOrthographic, "Eye rays in orthographic"),
            (StalePose, "Stale pose"),
            (PoseNotInverted, "Pose not inverted"),
            (Transposed, "Projection transposed"),
            (WrongOrder, "Matrices in the wrong order"),
            (NoDivideByW, "No divide by w"),
        ],
    ),
    (
        "In the cubes",
        &[
            (TransformTwice, "Transform applied twice"),
            (TransformLeftOut, "Transform left out"),
            (PlaneOffsetSign, "Plane offset's sign"),
            (ReversedWinding, "Reversed winding"),
            (F32FarFromOrigin, "f32 far from the origin"),
        ],
    ),
];

/// Room for ten mistakes.
const GROUP_HEIGHT: f32 = 240.0;

#[derive(Default)]
pub struct Mistakes {
    pub chosen: BTreeSet<Mistake>,
    open_group: Option<usize>,
    /// The mistakes and the projection that the doctor was last called for.
    examined: Option<(BTreeSet<Mistake>, Projection)>,
    examination: Option<Job<raypick::Result<Diagnosis>>>,
    diagnosis: Option<Result<Diagnosis, String>>,
}

impl Mistakes {
    /// It stays open, so that several can be chosen. A mistake that needs one projection switches to it.
    pub fn show_menu(&mut self, ui: &mut Ui, orbit: &mut Orbit) {
        let config = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
        MenuButton::new("Mistakes").config(config).ui(ui, |ui| {
            ui.set_width(220.0);
            ui.vertical(|ui| ui.weak("Pick with a deliberately wrong picker, and let the doctor find out why."));
            // One group is open at a time, and it scrolls, so the menu is short however many mistakes there are.
            for (group, (title, mistakes)) in MENU.into_iter().enumerate() {
                let ticked = mistakes.iter().filter(|(mistake, _)| self.chosen.contains(mistake)).count();
                let heading = if ticked == 0 { title.to_owned() } else { format!("{title} ({ticked})") };
                let is_open = self.open_group == Some(group);
                let fold = CollapsingHeader::new(heading).id_salt(title).open(Some(is_open)).show(ui, |ui| {
                    ScrollArea::vertical().max_height(GROUP_HEIGHT).min_scrolled_height(GROUP_HEIGHT).show(ui, |ui| {
                        mistakes.iter().for_each(|&(mistake, caption)| self.switch(ui, mistake, caption, orbit));
                    });
                });
                if fold.header_response.clicked() {
                    self.open_group = (!is_open).then_some(group);
                }
            }
            if ui.add_enabled(!self.chosen.is_empty(), egui::Button::new("Mend them all")).clicked() {
                self.chosen.clear();
                ui.close();
            }
        });
    }

    fn switch(&mut self, ui: &mut Ui, mistake: Mistake, caption: &str, orbit: &mut Orbit) {
        let mut is_on = self.chosen.contains(&mistake);
        if ui.checkbox(&mut is_on, caption).changed() && !self.chosen.remove(&mistake) {
            self.chosen.insert(mistake);
            orbit.projection = match mistake {
                PerspectiveOnOrthographic => Projection::Orthographic,
                DegreesForRadians | NoDivideByW => Projection::Perspective,
                _ => orbit.projection,
            };
        }
    }

    /// Calls the doctor, off the UI thread, when the mistakes have changed.
    pub fn examine(&mut self, context: &Context, lab: Option<&Lab>, projection: Projection) {
        let patient = lab.map(|_| (self.chosen.clone(), projection));
        if patient != self.examined {
            (self.examined, self.diagnosis) = (patient, None);
            self.examination = lab.cloned().map(|lab| Job::start(context, move || lab.diagnose()));
            context.request_repaint();
        }
        if let Some(Poll::Ready(result)) = self.examination.as_ref().map(Job::poll) {
            let result = result.map(|result| result.map_err(|error| error.to_string()));
            self.diagnosis = Some(result.unwrap_or_else(|| Err("an internal error stopped the doctor".to_owned())));
            self.examination = None;
            context.request_repaint();
        }
    }

    /// Has the doctor look again, at the view as it is now.
    pub fn examine_again(&mut self) {
        self.examined = None;
    }

    pub fn is_examining(&self) -> bool {
        self.examination.is_some()
    }

    pub fn diagnosis(&self) -> Option<&Diagnosis> {
        self.diagnosis.as_ref()?.as_ref().ok()
    }

    pub fn show_diagnosis(&self, ui: &mut Ui) {
        theme::heading(ui, "The doctor");
        ui.weak("It sees the wrong picker's answers, and not the menu.");
        match &self.diagnosis {
            Some(Ok(diagnosis)) => show_words(ui, diagnosis),
            Some(Err(error)) => drop(ui.colored_label(ui.visuals().error_fg_color, error)),
            None => drop(ui.label("Examining…")),
        }
    }
}

/// Where there is a cause, the measurements are folded away below it, so that they do not push it out of sight.
fn show_words(ui: &mut Ui, diagnosis: &Diagnosis) {
    let folded = if diagnosis.causes.is_empty() { String::new() } else { diagnosis.measured.to_string() };
    for line in diagnosis.to_string().lines().filter(|&line| !folded.lines().any(|other| other == line)) {
        match line.strip_prefix("- ") {
            Some(cause) => ui.colored_label(theme::ACCENT, format!("• {cause}")),
            None => ui.label(line),
        };
    }
    if !folded.is_empty() {
        CollapsingHeader::new("What it measured").show_unindented(ui, |ui| ui.label(folded));
    }
}
