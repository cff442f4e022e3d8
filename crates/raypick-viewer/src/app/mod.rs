//! The window's contents.

mod actions;
mod bars;
mod command;
mod dialogs;
mod display;
mod files;
mod framing;
mod help;
mod inspector;
mod job;
mod notes;
mod notice;
mod outliner;
mod saving;
mod screen;
mod section;
pub(crate) mod theme;
mod timeline;
mod transform;
mod triad;
mod view;

use std::path::PathBuf;
use std::sync::Arc;

use egui::mutex::RwLock;
use egui::{CentralPanel, Context, Panel, Rect, ScrollArea, Ui, ViewportCommand};
use raypick::detective::Explanation;
use raypick::doctor::Diagnosis;
use raypick::{Aabb, Camera, Vec3};

use self::files::Files;
pub(crate) use self::job::Job;
use self::notes::NoteList;
use self::notice::Notice;
use self::outliner::Outliner;
use self::screen::Screen;
use self::section::Section;
use self::timeline::Timeline;
use self::transform::TransformFields;
use crate::detective::Detective;
use crate::document::Document;
use crate::render::{Coloring, Gpu, Picture, Style};
use crate::tools::{Tools, figures};
use crate::{Error, Orbit, Up, playground};

/// Both side panels start this wide, which puts the middle of the view at the middle of the window.
const PANEL_WIDTH: f32 = 236.0;

/// The outliner's title, its search box and the playground's nine cubes.
const PLAYGROUND_LIST_HEIGHT: f32 = 244.0;

/// What holds for every file that the viewer opens.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Settings {
    /// The width of points in logical pixels, in place of [`raypick_io::Part::POINT_SIZE`]. Those of a capture keep
    /// the size that they were picked with.
    pub point_size: Option<f64>,
}

/// The whole viewer, in any egui context that paints with wgpu. [`run`](crate::run) gives it a window.
pub struct App {
    gpu: Gpu,
    settings: Settings,
    screen: Screen,
    document: Document,
    orbit: Orbit,
    /// The camera of the last frame.
    camera: Option<Camera>,
    /// The objects to frame, once the view's shape is known.
    framing: Option<Vec<usize>>,
    /// The box that the model had when it was opened. The ground lies under it.
    footing: Aabb,
    style: Style,
    coloring: Coloring,
    shows_grid: bool,
    shows_help: bool,
    section: Option<Section>,
    /// Where the last frame put controls over the picture.
    controls: Vec<Rect>,
    /// The picture to save, and whether the next frame is to make one.
    still: Option<Picture>,
    wants_still: bool,
    /// The most fields that a hit in this document has had.
    most_fields: usize,
    notes: NoteList,
    transform: TransformFields,
    tools: Tools,
    detective: Detective,
    outliner: Outliner,
    timeline: Timeline,
    files: Files,
    notice: Notice,
    title: String,
}

impl App {
    /// Starts on these files, or on the playground if there are none. `painter` is what paints `context`, on `gpu`.
    pub fn new(
        context: &Context,
        gpu: Gpu,
        painter: Arc<RwLock<egui_wgpu::Renderer>>,
        files: Vec<PathBuf>,
    ) -> Result<Self, Error> {
        Self::with_settings(context, gpu, painter, files, Settings::default())
    }

    /// [`new`](Self::new), with other settings.
    pub fn with_settings(
        context: &Context,
        gpu: Gpu,
        painter: Arc<RwLock<egui_wgpu::Renderer>>,
        files: Vec<PathBuf>,
        settings: Settings,
    ) -> Result<Self, Error> {
        gpu.check()?;
        theme::apply(context);
        let mut app = Self {
            screen: Screen::new(&gpu, painter),
            document: Document::new(&gpu, "Empty".to_owned(), Default::default())?,
            gpu,
            settings,
            orbit: Orbit::default(),
            camera: None,
            framing: None,
            footing: Aabb::EMPTY,
            style: Style::default(),
            coloring: Coloring::File,
            shows_grid: true,
            shows_help: false,
            section: None,
            controls: Vec::new(),
            still: None,
            wants_still: false,
            most_fields: 0,
            notes: NoteList::default(),
            transform: TransformFields::default(),
            tools: Tools::default(),
            detective: Detective::default(),
            outliner: Outliner::default(),
            timeline: Timeline::default(),
            files: Files::default(),
            notice: Notice::default(),
            title: String::new(),
        };
        if files.is_empty() {
            app.set_document(Document::playground(&app.gpu)?);
        }
        app.open(context, files);
        Ok(app)
    }

    /// The work of a frame that goes on while the window is hidden. Call it before each [`ui`](Self::ui) too.
    pub fn logic(&mut self, context: &Context) {
        self.follow_files(context);
    }

    /// Lays out and draws one frame.
    pub fn ui(&mut self, ui: &mut Ui) {
        let context = ui.ctx().clone();
        // A key that follows a release in the same frame must find the drag over.
        let [before_release, after_release] = self.take_keys(&context);
        self.run_all(&context, before_release);
        Panel::top("menus").show(ui, |ui| self.show_menus(ui));
        Panel::bottom("status").show(ui, |ui| self.show_status(ui));
        Panel::left("outliner").default_size(PANEL_WIDTH).show(ui, |ui| self.show_outliner(ui));
        Panel::right("inspector").default_size(PANEL_WIDTH).show(ui, |ui| {
            ScrollArea::vertical().auto_shrink(false).show(ui, |ui| self.show_inspector(ui));
        });
        if !self.document.model().clips.is_empty() {
            Panel::bottom("timeline").show(ui, |ui| self.timeline.show(ui, &mut self.document));
        }
        CentralPanel::no_frame().show(ui, |ui| {
            if let Some(error) = self.show_view(ui).err().or(self.document.problem.take()) {
                self.notice.fail(error);
            }
            self.notice.show(ui, ui.max_rect());
        });
        self.run_all(&context, after_release);
        help::show(&context, &mut self.shows_help);
        self.show_dialog(&context);

        self.notice.follow(self.document.layout().steps_taken());
        let unsaved = if self.document.unsaved().is_empty() { "" } else { "*" };
        let title = format!("{}{unsaved} - raypick", self.document.name());
        if title != std::mem::replace(&mut self.title, title.clone()) {
            context.send_viewport_cmd(ViewportCommand::Title(title));
        }
    }

    /// The open model.
    pub fn document(&self) -> &Document {
        &self.document
    }

    /// The camera of the last frame. Its pixels are the window's.
    pub fn camera(&self) -> Option<&Camera> {
        self.camera.as_ref()
    }

    /// The object under the pointer.
    pub fn hovered(&self) -> Option<usize> {
        self.tools.hovered()
    }

    /// The frozen pick.
    pub fn frozen(&self) -> Option<&Explanation> {
        self.detective.frozen()
    }

    /// What the doctor makes of the playground's wrong picker.
    pub fn diagnosis(&self) -> Option<&Diagnosis> {
        self.detective.mistakes.diagnosis()
    }

    /// Whether a file is being read or written, or the doctor is at work.
    pub fn is_working(&self) -> bool {
        self.files.is_working() || self.detective.mistakes.is_examining()
    }

    /// The view as the last frame drew it, without labels.
    pub fn picture(&self) -> Result<Picture, Error> {
        self.screen.read()
    }

    pub(crate) fn report(&mut self, error: Error) {
        self.notice.fail(error);
    }

    /// The playground's few objects leave room below them for its stories.
    fn show_outliner(&mut self, ui: &mut Ui) {
        self.notes.hovered = None;
        if !self.document.notes().is_empty() || self.tools.tool.gauge().is_some() {
            // The list takes the room that the objects do not need.
            let share = if self.outliner.is_short() { 0.75 } else { 0.5 };
            let panel = Panel::bottom("notes").frame(egui::Frame::NONE).exact_size(share * ui.available_height());
            panel.show(ui, |ui| self.show_notes(ui));
        }
        let height = if self.document.is_playground() { PLAYGROUND_LIST_HEIGHT } else { f32::INFINITY };
        let height = height.min(ui.available_height());
        ui.allocate_ui(egui::vec2(ui.available_width(), height), |ui| {
            self.outliner.show(ui, &mut self.document, self.tools.hovered());
        });
        if self.outliner.wants_framing {
            self.frame_selection();
        }
        if self.document.is_playground() {
            ui.separator();
            ScrollArea::vertical().id_salt("stories").auto_shrink(false).show(ui, |ui| self.detective.show_stories(ui));
        }
    }

    fn show_inspector(&mut self, ui: &mut Ui) {
        self.detective.show_panel(ui);
        if !self.detective.misleads() {
            inspector::show_pick(ui, &self.document, self.tools.picked, &mut self.most_fields);
            ui.separator();
        }
        self.show_display(ui);
        section::show(ui, &mut self.section, &mut self.document);
        self.document.pick_back_faces(self.shows_back_faces());
        self.show_selection(ui);
        if let Some(figure) = self.tools.measured(&self.document) {
            theme::heading(ui, "A click keeps");
            theme::table(ui, "measurement", figures::rows(figure));
        }
    }

    /// A cut opens the inside of a solid, and the tint draws what is culled.
    fn shows_back_faces(&self) -> bool {
        self.section.is_some() || self.style.back_face_tint
    }

    fn set_document(&mut self, mut document: Document) {
        self.footing = document.tight_bounds(document.shown());
        let up = if document.model().up_axis() == Vec3::Z { Up::Z } else { Up::Y };
        (self.orbit, self.framing) = match document.is_playground() {
            true => (playground::orbit(), None),
            false => {
                (Orbit { projection: self.orbit.projection, up, ..Orbit::default() }, Some(document.shown().collect()))
            }
        };
        if self.detective.open(&mut document, &mut self.orbit) {
            self.framing = None;
        }
        self.notice.tell(String::new(), document.warnings());
        self.suit_display(&document);
        self.tools.forget_scene();
        (self.timeline, self.section, self.notes, self.transform, self.most_fields) = Default::default();
        self.outliner = Outliner::new(&document);
        self.document = document;
    }

    fn cancel_drag(&mut self) {
        self.tools.cancel_drag(&mut self.document);
    }
}
