//! A frozen pick: its drawing, and the panel of its verdicts.

use egui::{Button, CollapsingHeader, ScrollArea, Ui};
use raypick::Camera;
use raypick::detective::{Explanation, Finding, Part, Parts};
use raypick::draw::Drawing;

use crate::app::theme;
use crate::render::{Behind, Overlay};
use crate::{Orbit, text};

/// More verdicts than this could not be read.
const MOST_LISTED: usize = 100;

pub struct Frozen {
    pub explanation: Explanation,
    /// Each with its place in the explanation's own list.
    findings: Vec<(usize, Finding)>,
    /// What the wrong picker said, if it was in use.
    pub dissent: Option<String>,
    chosen: Option<usize>,
    /// The parts that `right` and `wrong` show.
    drawn: Option<Parts>,
    right: Drawing,
    wrong: Drawing,
    highlight: Drawing,
}

impl Frozen {
    pub fn new(explanation: Explanation, mut findings: Vec<(usize, Finding)>) -> Self {
        // A capture's names are whole.
        findings
            .iter_mut()
            .flat_map(|(_, finding)| &mut finding.subject.name)
            .for_each(|name| *name = text::name(name));
        let (right, wrong, highlight) = Default::default();
        Self { explanation, findings, dissent: None, chosen: None, drawn: None, right, wrong, highlight }
    }

    /// Keeps the drawings true to the switches, for a frame that is seen through `camera`.
    pub fn redraw(&mut self, parts: Parts, camera: &Camera) {
        // From the pick's own eye, its forward axis is a tangle in the middle of the view.
        let own = &self.explanation.camera;
        let is_behind_it = own.forward().dot(camera.forward()) > 0.999;
        let parts = if is_behind_it { parts.without(Part::Axes) } else { parts };
        if self.drawn.replace(parts) != Some(parts) {
            let kept = [Part::Own, Part::Labels].into_iter().filter(|&part| parts.contains(part));
            self.wrong = self.explanation.draw(kept.fold(Parts::NONE, Parts::with));
            self.right = self.explanation.draw(parts.without(Part::Own));
        }
    }

    /// A wrong normal often points into its cube, so it is not dimmed there.
    pub fn overlays(&self) -> [Overlay<'_>; 3] {
        let [right, highlight] = [&self.right, &self.highlight].map(|drawing| Overlay::new(drawing, Behind::Faint));
        [right, Overlay::new(&self.wrong, Behind::Shown), highlight]
    }

    /// Moves the view to where all of the drawing can be seen.
    pub fn step_aside(&self, orbit: &mut Orbit) {
        let (eye, target) = self.explanation.side_view();
        orbit.look(eye, target);
    }

    /// Returns whether it is to stay.
    pub fn show(&mut self, ui: &mut Ui, parts: &mut Parts, orbit: &mut Orbit) -> bool {
        theme::heading(ui, "Frozen pick");
        let mut stays = true;
        ui.horizontal(|ui| {
            if ui.button("Look from the side").clicked() {
                self.step_aside(orbit);
            }
            stays = !ui.button("Clear").clicked();
        });
        if let Some(dissent) = &self.dissent {
            ui.colored_label(super::WRONG, dissent);
        }
        if self.findings.is_empty() {
            ui.label(text::sentence(&self.explanation.summary()));
        }
        ScrollArea::vertical().id_salt("verdicts").max_height(240.0).show(ui, |ui| self.show_verdicts(ui));
        ui.weak(self.explanation.work_done());
        CollapsingHeader::new("What to draw").show_unindented(ui, |ui| {
            for &part in Part::ALL {
                let caption = if part == Part::Own { "The wrong picker" } else { part.caption() };
                if ui.checkbox(&mut parts.contains(part), caption).changed() {
                    *parts = parts.toggled(part);
                }
            }
        });
        ui.separator();
        stays
    }

    fn show_verdicts(&mut self, ui: &mut Ui) {
        for &(place, ref finding) in self.findings.iter().take(MOST_LISTED) {
            let row = Button::selectable(self.chosen == Some(place), text::sentence(&finding.to_string())).wrap();
            if ui.add(row.min_size(egui::vec2(ui.available_width(), 0.0))).clicked() {
                self.chosen = Some(place).filter(|&place| self.chosen != Some(place));
                let finding = self.chosen.map(|place| &self.explanation.findings[place]);
                self.highlight = finding.map(|finding| self.explanation.draw_finding(finding)).unwrap_or_default();
                self.highlight.labels.retain(|label| !self.right.labels.contains(label));
            }
        }
        if self.findings.len() > MOST_LISTED {
            ui.weak(format!("and {} more", self.findings.len() - MOST_LISTED));
        }
    }
}
