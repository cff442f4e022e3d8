//! The real app, worked with the mouse and the keyboard.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use egui::{Event, Key, Modifiers, PointerButton, Pos2, Vec2, pos2, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable as _;
use raypick::{Matrix4, Vec3};
use raypick_viewer::{App, Figure, Settings};

use super::screenshot::{MARGIN, Painter};
use crate::common::gpu;

/// Inside the view, and over nothing.
pub const SKY: Pos2 = pos2(270.0, 87.0);

pub struct Driver {
    pub harness: Harness<'static, Running>,
    pub folder: tempfile::TempDir,
    pub painter: Painter,
    modifiers: Modifiers,
}

#[derive(Default)]
pub struct Running {
    app: Option<App>,
}

impl Driver {
    pub fn playground() -> Self {
        Self::start(Vec::new(), 1.0)
    }

    /// Opens files of these names and contents, from the test's own folder.
    pub fn with_files(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
        let paths = files.iter().map(|(name, _)| folder.path().join(name)).collect();
        Self { folder, ..Self::start(paths, 1.0) }
    }

    pub fn start(files: Vec<PathBuf>, scale: f32) -> Self {
        Self::start_with(files, scale, Settings::default())
    }

    pub fn start_with(files: Vec<PathBuf>, scale: f32, settings: Settings) -> Self {
        let painter = Painter::new();
        let shared = painter.0.clone();
        let frame = move |ui: &mut egui::Ui, running: &mut Running| {
            let app = running.app.get_or_insert_with(|| {
                App::with_settings(ui.ctx(), gpu().clone(), shared.clone(), files.clone(), settings).unwrap()
            });
            app.logic(&ui.ctx().clone());
            app.ui(ui);
        };
        let builder = Harness::builder().with_size(vec2(900.0, 447.0)).with_pixels_per_point(scale);
        let harness = builder
            .renderer(painter.clone())
            .with_max_steps(60)
            .with_step_dt(0.05)
            .build_ui_state(frame, Running::default());
        let mut driver = Self { harness, folder: tempfile::tempdir().unwrap(), painter, modifiers: Modifiers::NONE };
        driver.settle();
        driver
    }

    /// Makes the window as large as the viewer's own, and frames a file again.
    pub fn at_full_size(mut self) -> Self {
        self.harness.set_size(vec2(1280.0, 800.0) + Vec2::splat(2.0 * MARGIN as f32));
        self.settle();
        if !self.app().document().is_playground() {
            self.key(Key::A);
        }
        self
    }

    pub fn app(&self) -> &App {
        self.harness.state().app.as_ref().unwrap()
    }

    /// Ends the program with no request to close, as Quit does on macOS.
    pub fn exit(&mut self) -> Option<String> {
        self.harness.state_mut().app.as_mut().unwrap().exit()
    }

    /// Runs frames until the app asks for no more. One that never rests fails the test.
    pub fn settle(&mut self) {
        let start = Instant::now();
        self.harness.step();
        while self.app().is_working() {
            assert!(start.elapsed() < Duration::from_secs(300), "the work never ended");
            std::thread::sleep(Duration::from_millis(20));
            self.harness.step();
        }
        self.harness.run();
    }

    pub fn send(&mut self, event: Event) {
        self.harness.event(event);
        self.harness.step();
    }

    pub fn hold(&mut self, modifiers: Modifiers) {
        self.modifiers = modifiers;
        self.send(Event::ModifiersChanged(modifiers));
    }

    pub fn move_to(&mut self, at: Pos2) {
        self.send(Event::PointerMoved(at));
    }

    pub fn press(&mut self, button: PointerButton, pos: Pos2) {
        self.move_to(pos);
        self.send(Event::PointerButton { pos, button, pressed: true, modifiers: self.modifiers });
    }

    pub fn release(&mut self, button: PointerButton, pos: Pos2) {
        self.move_to(pos);
        self.send(Event::PointerButton { pos, button, pressed: false, modifiers: self.modifiers });
        self.settle();
    }

    /// Too long after the last one to make a double click.
    pub fn click(&mut self, at: Pos2) {
        self.harness.input_mut().time = Some(self.harness.ctx.input(|input| input.time) + 1.0);
        self.press(PointerButton::Primary, at);
        self.harness.input_mut().time = None;
        self.release(PointerButton::Primary, at);
    }

    pub fn drag_with(&mut self, button: PointerButton, path: &[Pos2]) {
        self.press(button, path[0]);
        path[1..].iter().for_each(|&at| self.move_to(at));
        self.release(button, path[path.len() - 1]);
    }

    pub fn drag(&mut self, from: Pos2, by: Vec2) {
        self.drag_with(PointerButton::Primary, &[from, from + 0.5 * by, from + by]);
    }

    pub fn key(&mut self, key: Key) {
        self.chord(Modifiers::NONE, key);
    }

    pub fn chord(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.settle();
    }

    pub fn choose(&mut self, label: &str) {
        self.press_button(label);
        self.settle();
    }

    /// Clicks a button, and runs no frame.
    pub fn press_button(&mut self, label: &str) {
        self.harness.get_by_role_and_label(egui::accesskit::Role::Button, label).click();
    }

    /// What an action puts on the clipboard.
    pub fn copied(&mut self, action: impl FnOnce(&mut Self)) -> String {
        action(self);
        self.harness.step();
        let copied = self.harness.output().platform_output.commands.iter().find_map(|command| match command {
            egui::OutputCommand::CopyText(text) => Some(text.clone()),
            _ => None,
        });
        self.settle();
        copied.expect("nothing was copied")
    }

    /// Types over the field that has this label or holds this text, and presses Enter.
    pub fn type_in(&mut self, field: &str, text: &str) {
        let role = egui::accesskit::Role::TextInput;
        let labelled = self.harness.query_by_role_and_label(role, field);
        let holding = || self.harness.get_all_by_role(role).find(|it| it.value().as_deref() == Some(field));
        labelled.or_else(holding).expect(field).focus();
        self.settle();
        self.chord(Modifiers::COMMAND, Key::A);
        text.chars().for_each(|letter| self.harness.input_mut().events.push(Event::Text(letter.to_string())));
        self.harness.step();
        self.key(Key::Enter);
    }

    /// Plays the first clip for some frames, and gives the time at which it stopped.
    pub fn play_a_while(&mut self) -> f64 {
        self.harness.key_press(Key::Space);
        self.harness.run_steps(8);
        self.key(Key::Space);
        self.app().document().moment().unwrap().seconds
    }

    /// What the pins and measurements read.
    pub fn figures(&self) -> Vec<Figure> {
        self.app().document().figures().map(|(_, figure)| figure.unwrap()).collect()
    }

    pub fn unfold(&mut self, title: &str) {
        self.harness.get_by_label(title).click();
        self.settle();
    }

    /// Where an object's row is in the outliner.
    pub fn row(&self, name: &str) -> Pos2 {
        self.harness.get_by_role_and_label(egui::accesskit::Role::Button, name).rect().center()
    }

    /// Types a path into the open dialog, and presses Enter.
    pub fn enter_path(&mut self, path: &Path) {
        self.send(Event::Text(path.display().to_string()));
        self.key(Key::Enter);
    }

    pub fn shows(&self, text: &str) -> bool {
        self.harness.query_all_by_label_contains(text).next().is_some()
    }

    /// Where a world point is in the window.
    pub fn on_screen(&self, point: impl Into<[f64; 3]>) -> Pos2 {
        let [x, y] = self.app().camera().unwrap().project(point).unwrap().logical;
        pos2(x as f32, y as f32)
    }

    pub fn transform(&self, node: usize) -> Matrix4 {
        self.app().document().pose().world_from_node[node]
    }

    pub fn place(&self, node: usize) -> Vec3 {
        self.transform(node).translation()
    }

    /// Where a node's origin is in the window.
    pub fn over(&self, node: usize) -> Pos2 {
        self.on_screen(self.place(node))
    }

    pub fn selection(&self) -> Vec<usize> {
        self.app().document().selection().iter().copied().collect()
    }
}

#[track_caller]
pub fn assert_near(found: Pos2, expected: Pos2) {
    assert!(found.distance(expected) < 0.05, "{found:?} is not {expected:?}");
}
