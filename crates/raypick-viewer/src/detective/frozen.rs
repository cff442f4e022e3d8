//! A frozen pick: its drawing, and its panel.

use egui::{Align, CollapsingHeader, Layout, Ui};
use raypick::detective::{Explanation, Finding, Part, Parts, Verdict};
use raypick::draw::{Color, Drawing};
use raypick::{Camera, Vec3};

use super::Framing;
use super::lab::Comparison;
use super::legend::Entry;
use super::verdicts::Verdicts;
use super::working::{Test, Working};
use crate::app::theme;
use crate::render::{Behind, Overlay};
use crate::text;

pub struct Frozen {
    pub explanation: Explanation,
    verdicts: Verdicts,
    working: Working,
    /// What the wrong picker made of it, if that was in use.
    pub comparison: Option<Comparison>,
    /// Another answer than raypick's, in a sentence: the wrong picker's, or the one that a capture recorded.
    pub dissent: Option<String>,
    /// The parts that `right` and `wrong` show.
    drawn: Option<Parts>,
    right: Drawing,
    wrong: Drawing,
    highlight: Drawing,
}

impl Frozen {
    /// Each finding comes with its place in the explanation's own list.
    pub fn new(explanation: Explanation, findings: Vec<(usize, Finding)>) -> Self {
        let verdicts = Verdicts::new(findings);
        let picked = verdicts.near().find(|finding| finding.verdict == Verdict::Picked);
        // A capture may ask only about other objects than the one that was picked.
        let found = (picked.and_then(|finding| Some((finding.subject.to_string(), finding.hit?))))
            .or_else(|| explanation.hit.map(|hit| (format!("object {}", hit.id), hit)));
        let mut working = Working::of(&explanation.camera, explanation.pointer, found);
        working.test = working.test.or_else(|| Test::of_miss(verdicts.near().next()?, &explanation.ray?));
        let (right, wrong, highlight) = Default::default();
        Self { explanation, verdicts, working, comparison: None, dissent: None, drawn: None, right, wrong, highlight }
    }

    /// Adds the wrong picker's work. Its ray is drawn only if it is not the right one.
    pub fn compare(mut self, comparison: Comparison) -> Self {
        let wrong = &comparison.wrong;
        self.dissent = Some(format!("The wrong picker found {}.", wrong.found.as_deref().unwrap_or("nothing")));
        if let Some(ray) = wrong.ray.filter(|&ray| Some(ray) != self.working.ray) {
            self.explanation = self.explanation.with_own_ray(ray);
        }
        if let Some(test) = wrong.test {
            let normal = if wrong.found.is_some() { test.normal } else { Vec3::ZERO };
            self.explanation = self.explanation.with_own_normal(test.point, normal);
        }
        Self { comparison: Some(comparison), ..self }
    }

    /// Where the wrong picker's ray met the plane that it tested.
    pub fn wrong_point(&self) -> Option<Vec3> {
        Some(self.comparison.as_ref()?.wrong.test?.point)
    }

    /// Keeps the drawings true to the switches, for a frame that is seen through `camera`.
    pub fn redraw(&mut self, parts: Parts, camera: &Camera) {
        // From the pick's own eye, its forward axis is a tangle in the middle of the view.
        let own = &self.explanation.camera;
        let is_behind_it = own.forward().dot(camera.forward()) > 0.999;
        let parts = if is_behind_it { parts.without(Part::Axes) } else { parts };
        // With its eye out of sight, the frustum is only stray lines across the picture.
        let eye = camera.project(own.position());
        let sees_eye = eye.is_some_and(|eye| camera.viewport().contains(eye.pixel()));
        let parts = if sees_eye { parts } else { parts.without(Part::Frustum) };
        if self.drawn.replace(parts) != Some(parts) {
            let kept = [Part::Own, Part::Labels].into_iter().filter(|&part| parts.contains(part));
            self.wrong = self.explanation.draw(kept.fold(Parts::NONE, Parts::with));
            for label in &mut self.wrong.labels {
                label.text = label.text.replace("your hit", "the wrong picker meets its plane here");
                label.text = label.text.replace("your", "wrong picker's");
            }
            self.right = self.explanation.draw(parts.without(Part::Own));
        }
    }

    /// A wrong normal often points into its cube, so it is not dimmed there.
    pub fn overlays(&self) -> [Overlay<'_>; 3] {
        let [right, highlight] = [&self.right, &self.highlight].map(|drawing| Overlay::new(drawing, Behind::Faint));
        [right, Overlay::new(&self.wrong, Behind::Shown), highlight]
    }

    /// The colours that it is drawn in now. Each of them has a point somewhere, but for the frustum's.
    pub fn legend(&self) -> impl Iterator<Item = Entry> {
        let meanings = [
            (Color::YELLOW, "the ray"),
            (Color::GREEN, "the hit: its normal, triangle and weights"),
            (Color::ORANGE, "a hit that lost to another"),
            (Color::CYAN, "the nearest miss"),
            (Color::RED, "rejected, or outside an edge"),
            (Color::MAGENTA, "the wrong picker"),
        ];
        let points = || [&self.right, &self.wrong, &self.highlight].into_iter().flat_map(|drawing| &drawing.points);
        let used = meanings.into_iter().filter(move |&(color, _)| points().any(|point| point.color == color));
        let frustum = self.drawn.is_some_and(|parts| parts.contains(Part::Frustum));
        let used = used.chain(frustum.then_some((Color::GRAY, "what the camera saw")));
        used.map(|(color, meaning)| Entry::solid(color, meaning))
    }

    /// Returns whether it is to stay.
    pub fn show(&mut self, ui: &mut Ui, parts: &mut Parts, framing: &mut Option<Framing>) -> bool {
        let mut stays = true;
        ui.horizontal(|ui| {
            ui.strong("Frozen pick");
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| stays = !ui.button("Clear").clicked());
        });
        ui.horizontal(|ui| {
            for (caption, view) in [("Look from the side", Framing::CloseUp), ("Whole ray", Framing::WholeRay)] {
                if ui.button(caption).clicked() {
                    *framing = Some(view);
                }
            }
        });
        if self.verdicts.near().next().is_none() {
            ui.label(text::sentence(&self.explanation.summary()));
        }
        if self.verdicts.show(ui) {
            let finding = self.verdicts.chosen.map(|place| &self.explanation.findings[place]);
            self.highlight = finding.map(|finding| self.explanation.draw_finding(finding)).unwrap_or_default();
            self.highlight.labels.retain(|label| !self.right.labels.contains(label));
        }
        if let Some(dissent) = &self.dissent {
            ui.colored_label(super::WRONG, dissent);
        }
        theme::heading(ui, "Its working");
        self.working.show(ui, self.comparison.as_ref().map(|comparison| &comparison.wrong));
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
}
