//! Freezing a pick to look at it, and picking wrongly on purpose to see the doctor at work.

pub mod captured;
mod frozen;
mod lab;
mod mistakes;
mod picture;
mod wrong_picker;

use egui::{Color32, Context, Ui};
use raypick::detective::{Explanation, Parts, Question};
use raypick::draw::{Color, Drawing};
use raypick::{Camera, Pixel, Scene, Vec3};

use self::frozen::Frozen;
use self::lab::Lab;
use self::mistakes::Mistakes;
pub use self::picture::picture_of_pick;
use crate::document::Document;
use crate::render::{Behind, Overlay};
use crate::{Orbit, Up, text};

/// [`Color::MAGENTA`], in which the wrong picker's work is drawn.
const WRONG: Color32 = Color32::from_rgb(Color::MAGENTA.0[0], Color::MAGENTA.0[1], Color::MAGENTA.0[2]);

#[derive(Default)]
pub struct Detective {
    pub mistakes: Mistakes,
    /// Whether a key has asked to freeze the pick under the pointer.
    pub wants_freezing: bool,
    frozen: Option<Frozen>,
    parts: Parts,
    /// For this frame, while there are mistakes.
    lab: Option<Lab>,
    /// What the wrong picker finds under the pointer.
    live: Drawing,
}

impl Detective {
    /// Starts a frame. While there are mistakes, it gives the scene that the tools are to pick in.
    pub fn prepare(&mut self, context: &Context, document: &Document, camera: &Camera, orbit: &Orbit) -> Option<Scene> {
        let is_wrong = document.is_playground() && !self.mistakes.chosen.is_empty();
        self.lab = is_wrong.then(|| Lab::new(&self.mistakes.chosen, document.scene(), camera, orbit));
        self.mistakes.examine(context, self.lab.as_ref(), orbit.projection);
        self.lab.as_ref().map(|lab| lab.decoys(document.scene()))
    }

    /// Ends a frame's input. `pointer` comes with whether it is over the view and nothing else.
    pub fn follow(&mut self, context: &Context, pointer: Option<(Pixel, bool)>, document: &Document, camera: &Camera) {
        if let Some((pixel, is_free)) = pointer.filter(|_| self.wants_freezing) {
            self.freeze(pixel, if is_free { None } else { Some("the viewer's own controls") }, document, camera);
            context.request_repaint();
        }
        (self.wants_freezing, self.live) = (false, Drawing::default());
        let pixel = pointer.filter(|(_, is_free)| *is_free).map(|(pixel, _)| pixel);
        if let Some(hit) = self.lab.as_ref().zip(pixel).and_then(|(lab, pixel)| lab.pick(pixel)) {
            let normal = hit.normal.unwrap_or(Vec3::ZERO) * (40.0 * camera.pixel_size_at(hit.point).abs());
            self.live.point(hit.point, Color::MAGENTA);
            self.live.arrow(hit.point, hit.point + normal, Color::MAGENTA);
        }
        self.frozen.iter_mut().for_each(|frozen| frozen.redraw(self.parts, camera));
    }

    pub fn freeze(&mut self, pixel: Pixel, held_by: Option<&str>, document: &Document, camera: &Camera) {
        let names = |_, id| Some(text::name(document.name_of(id as usize)));
        let question = held_by.into_iter().fold(Question::at(pixel).with_names(&names), Question::held_by_ui);
        let (mut explanation, mut dissent) = (document.scene().explain(camera, question), None);
        if let Some(lab) = self.lab.as_ref().filter(|_| held_by.is_none()) {
            let hit = lab.pick(pixel);
            let found = hit.map_or_else(|| "nothing".to_owned(), |hit| text::name(document.name_of(hit.id as usize)));
            dissent = Some(format!("The wrong picker found {found}."));
            explanation = lab.ray(pixel).into_iter().fold(explanation, Explanation::with_own_ray);
            if let Some(hit) = hit {
                explanation = explanation.with_own_normal(hit.point, hit.normal.unwrap_or(Vec3::ZERO));
            }
            self.mistakes.examine_again();
        }
        let findings = document.placed().findings(document.model(), &explanation);
        self.frozen.insert(Frozen::new(explanation, findings)).dissent = dissent;
    }

    /// Starts afresh on a new document. A capture opens frozen, and seen from the side; this returns whether it did.
    pub fn open(&mut self, document: &mut Document, orbit: &mut Orbit) -> bool {
        *self = Self { parts: self.parts, ..Self::default() };
        let Some(replay) = document.replay.take() else { return false };
        let (agrees, explanation) = (replay.agrees(), replay.explanation);
        let (up, findings) = (explanation.camera.up(), explanation.findings.iter().cloned().enumerate().collect());
        let frozen = self.frozen.insert(Frozen::new(explanation, findings));
        frozen.dissent = (!agrees).then(|| match replay.recorded {
            Some(hit) => format!("The recorded answer differs: {}, at {:.3}.", hit.subject, hit.point),
            None => "The recorded answer differs: it was nothing.".to_owned(),
        });
        // A level camera's right is square to the world's up; if that fits both, the nearer one is taken.
        let right = frozen.explanation.camera.right();
        let fit = |axis: Vec3| up.dot(axis) - 10.0 * right.dot(axis).abs();
        orbit.up = if fit(Vec3::Z) > fit(Vec3::Y) { Up::Z } else { Up::Y };
        frozen.step_aside(orbit);
        true
    }

    /// Returns whether there was a frozen pick.
    pub fn clear(&mut self) -> bool {
        self.frozen.take().is_some()
    }

    pub fn frozen(&self) -> Option<&Explanation> {
        self.frozen.as_ref().map(|frozen| &frozen.explanation)
    }

    /// Whether the pointer is going by the wrong picker.
    pub fn misleads(&self) -> bool {
        self.lab.is_some()
    }

    pub fn show_panel(&mut self, ui: &mut Ui, orbit: &mut Orbit) {
        if self.lab.is_some() {
            self.mistakes.show_diagnosis(ui);
        }
        self.frozen.take_if(|frozen| !frozen.show(ui, &mut self.parts, orbit));
    }

    pub fn overlays(&self) -> impl Iterator<Item = Overlay<'_>> {
        let frozen = self.frozen.iter().flat_map(Frozen::overlays);
        frozen.chain([Overlay::new(&self.live, Behind::Shown)]).map(|overlay| Overlay { line_width: 2.0, ..overlay })
    }
}
