//! Freezing a pick to look at it, and picking wrongly on purpose to see the doctor at work.

pub mod captured;
mod frozen;
mod ghosts;
mod lab;
mod legend;
mod mistakes;
mod picture;
mod side_view;
mod story;
mod verdicts;
mod working;
mod wrong_picker;

use std::collections::BTreeSet;

use egui::{Color32, Context, Rect, Ui};
use raypick::detective::{Explanation, Part, Parts, Question};
use raypick::doctor::Mistake;
use raypick::draw::{Color, Drawing};
use raypick::{Camera, Pixel, Scene, Vec3};

use self::frozen::Frozen;
use self::ghosts::{Face, Ghosts};
use self::lab::{Comparison, Lab};
use self::mistakes::Mistakes;
pub use self::picture::picture_of_pick;
use crate::app::theme;
use crate::document::Document;
use crate::render::{Behind, Overlay};
use crate::{Orbit, Up, text};

/// [`Color::MAGENTA`], in which the wrong picker's work is drawn.
const WRONG: Color32 = Color32::from_rgb(Color::MAGENTA.0[0], Color::MAGENTA.0[1], Color::MAGENTA.0[2]);

/// A view that has been asked for.
#[derive(Clone, Copy)]
enum Framing {
    CloseUp,
    WholeRay,
    /// The cubes, and the ghost that is being explained.
    Story,
}

#[derive(Default)]
pub struct Detective {
    pub mistakes: Mistakes,
    /// Whether a key has asked to freeze the pick under the pointer.
    pub wants_freezing: bool,
    /// It waits until the view's shape is known.
    framing: Option<Framing>,
    frozen: Option<Frozen>,
    /// The view and the mistakes that the pick was frozen with, if the wrong picker can be asked about it.
    frozen_with: Option<(Orbit, BTreeSet<Mistake>)>,
    parts: Parts,
    /// Of this frame.
    orbit: Orbit,
    /// For this frame, while there are mistakes.
    lab: Option<Lab>,
    /// The last pick under the pointer, while there are mistakes.
    pointed: Option<Comparison>,
    /// The face that was last pointed at.
    focus: Option<Face>,
    ghosts: Ghosts,
    /// What the wrong picker finds under the pointer.
    live: Drawing,
}

impl Detective {
    /// Moves the view, which has this width over height, to where it has been asked to go.
    pub fn frame(&mut self, document: &Document, orbit: &mut Orbit, aspect: f64) {
        match (self.framing.take(), &self.frozen) {
            (Some(Framing::CloseUp), Some(frozen)) => {
                side_view::close_up(&frozen.explanation, frozen.wrong_point(), document.scene(), orbit, aspect);
            }
            (Some(Framing::WholeRay), Some(frozen)) => side_view::whole_ray(&frozen.explanation, orbit),
            (Some(Framing::Story), None) => story::frame(&self.mistakes.chosen, document.scene(), orbit, aspect),
            _ => {}
        }
    }

    /// Starts a frame. While there are mistakes, it gives the scene that the tools are to pick in.
    pub fn prepare(&mut self, context: &Context, document: &Document, camera: &Camera, orbit: &Orbit) -> Option<Scene> {
        // A frozen pick is made again when the mistakes change, so that its numbers follow them.
        if let Some((frozen, (then, mistakes))) = self.frozen.as_ref().zip(self.frozen_with.as_ref())
            && *mistakes != self.mistakes.chosen
        {
            let (pointer, camera) = (frozen.explanation.pointer, frozen.explanation.camera);
            self.orbit = *then;
            self.freeze(context, pointer, None, document, &camera);
        }
        self.orbit = *orbit;
        self.lab = self.lab_for(document, camera);
        self.mistakes.examine(context, self.lab.as_ref(), orbit.projection);
        self.lab.as_ref().map(|lab| lab.decoys(document.scene()))
    }

    fn lab_for(&self, document: &Document, camera: &Camera) -> Option<Lab> {
        let is_wrong = document.is_playground() && !self.mistakes.chosen.is_empty();
        is_wrong.then(|| Lab::new(&self.mistakes.chosen, document.scene(), camera, &self.orbit))
    }

    /// Ends a frame's input. `pointer` comes with whether it is over the view and nothing else.
    pub fn follow(&mut self, context: &Context, pointer: Option<(Pixel, bool)>, document: &Document, camera: &Camera) {
        if let Some((pixel, is_free)) = pointer.filter(|_| self.wants_freezing) {
            self.freeze(context, pixel, (!is_free).then_some("the viewer's own controls"), document, camera);
        }
        (self.wants_freezing, self.live, self.ghosts) = Default::default();
        self.frozen.iter_mut().for_each(|frozen| frozen.redraw(self.parts, camera));
        let Some(lab) = &self.lab else { return self.pointed = None };
        if let Some((pixel, true)) = pointer {
            let pointed = self.pointed.insert(lab.compare(pixel, document));
            self.focus = pointed.face.or(self.focus);
            if let Some(hit) = pointed.wrong.test.filter(|_| pointed.wrong.found.is_some()) {
                let normal = hit.normal * (40.0 * camera.pixel_size_at(hit.point).abs());
                self.live.point(hit.point, Color::MAGENTA);
                self.live.arrow(hit.point, hit.point + normal, Color::MAGENTA);
            }
        }
        self.ghosts = match self.frozen.as_ref().and_then(|frozen| frozen.comparison.as_ref()) {
            Some(_) if !self.parts.contains(Part::Own) => Ghosts::default(),
            Some(frozen) => lab.ghosts(frozen.face, false),
            None => lab.ghosts(self.focus, true),
        };
        if self.frozen.is_some() && !self.parts.contains(Part::Labels) {
            self.ghosts.bold.labels.clear();
        }
    }

    pub fn freeze(
        &mut self,
        context: &Context,
        pixel: Pixel,
        held_by: Option<&str>,
        document: &Document,
        camera: &Camera,
    ) {
        let names = |_, id| Some(text::name(document.name_of(id as usize)));
        let question = held_by.into_iter().fold(Question::at(pixel).with_names(&names), Question::held_by_ui);
        let explanation = document.scene().explain(camera, question);
        let findings = document.placed().findings(document.model(), &explanation);
        let mut frozen = Frozen::new(explanation, findings);
        self.frozen_with = held_by.is_none().then(|| (self.orbit, self.mistakes.chosen.clone()));
        if let Some(lab) = self.lab_for(document, camera).filter(|_| held_by.is_none()) {
            frozen = frozen.compare(lab.compare(pixel, document));
            self.mistakes.examine_again();
        }
        self.frozen = Some(frozen);
        context.request_repaint();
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
        self.framing = Some(Framing::CloseUp);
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

    /// The playground's stories, and what the doctor makes of the one that is chosen.
    pub fn show_stories(&mut self, ui: &mut Ui) {
        if story::show(ui, &mut self.mistakes.chosen) {
            (self.framing, self.focus, self.pointed) = (Some(Framing::Story), Some(story::FIRST_FACE), None);
        }
        if self.lab.is_some() {
            ui.separator();
            self.mistakes.show_diagnosis(ui);
        }
    }

    /// The frozen pick; or else both pickers' working under the pointer, while there are mistakes.
    pub fn show_panel(&mut self, ui: &mut Ui) {
        self.frozen.take_if(|frozen| !frozen.show(ui, &mut self.parts, &mut self.framing));
        if self.frozen.is_none() && self.misleads() {
            theme::heading(ui, "Under the pointer");
            match &self.pointed {
                Some(pointed) => pointed.right.show(ui, Some(&pointed.wrong)),
                None => drop(ui.weak("Point at a cube, or at a ghost.")),
            }
            ui.separator();
        }
    }

    /// Gives the part of the view that the legend covers.
    pub fn show_legend(&self, context: &Context, view: Rect) -> Option<Rect> {
        let entries = self.frozen.iter().flat_map(Frozen::legend).chain(self.ghosts.legend);
        legend::show(context, view, &entries.collect::<Vec<_>>())
    }

    pub fn overlays(&self) -> impl Iterator<Item = Overlay<'_>> {
        let ghosts = [Overlay::new(&self.ghosts.faint, Behind::Faint), Overlay::new(&self.ghosts.bold, Behind::Shown)];
        let picks = self.frozen.iter().flat_map(Frozen::overlays).chain([Overlay::new(&self.live, Behind::Shown)]);
        ghosts.into_iter().chain(picks.map(|overlay| Overlay { line_width: 2.5, ..overlay }))
    }
}
