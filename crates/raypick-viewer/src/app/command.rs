//! All that a key, a menu or a button can ask for.

use egui::{Button, Context, Event, Key, KeyboardShortcut, Modifiers, Ui};

use super::App;
use super::files::Next;
use super::section::Section;
use crate::document::{Combine, Document, Layout};
use crate::tools::Tool;
use crate::{Projection, Up};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command {
    Open,
    Playground,
    Save,
    SaveAs,
    Quit,
    Undo,
    Redo,
    SelectAll,
    Cancel,
    Hide,
    ShowAll,
    FrameSelection,
    FrameAll,
    Play,
    Freeze,
    Use(Tool),
    Toggle(Switch),
}

/// A setting that is on or off.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Switch {
    Orthographic,
    ZUp,
    Grid,
    Section,
    XRay,
    Wireframe,
    FaceNormals,
    BackFaceTint,
    Snap,
    LocalAxes,
}

const NONE: Modifiers = Modifiers::NONE;
const SHIFT: Modifiers = Modifiers::SHIFT;
const CONTROL: Modifiers = Modifiers::COMMAND;

/// Each command with its name and key. Of two on one key, the one with more modifiers comes first.
pub const COMMANDS: &[(Command, &str, Modifiers, Key)] = &[
    (Command::Open, "Open…", CONTROL, Key::O),
    (Command::Playground, "New playground", CONTROL, Key::N),
    (Command::SaveAs, "Save as .glb…", CONTROL.plus(SHIFT), Key::S),
    (Command::Save, "Save", CONTROL, Key::S),
    (Command::Quit, "Quit", CONTROL, Key::Q),
    (Command::Redo, "Redo", CONTROL.plus(SHIFT), Key::Z),
    (Command::Redo, "Redo", CONTROL, Key::Y),
    (Command::Undo, "Undo", CONTROL, Key::Z),
    (Command::SelectAll, "Select all", CONTROL, Key::A),
    (Command::Cancel, "Cancel or deselect", NONE, Key::Escape),
    (Command::Cancel, "Cancel or deselect", CONTROL, Key::Escape),
    (Command::ShowAll, "Show all", SHIFT, Key::H),
    (Command::Hide, "Hide selection", NONE, Key::H),
    (Command::FrameSelection, "Frame selection", NONE, Key::F),
    (Command::FrameAll, "Frame all", NONE, Key::A),
    (Command::Play, "Play or pause", NONE, Key::Space),
    (Command::Freeze, "Freeze the pick", NONE, Key::D),
    (Command::Use(Tool::Move), "Move", NONE, Key::W),
    (Command::Use(Tool::Rotate), "Rotate", NONE, Key::E),
    (Command::Use(Tool::Scale), "Scale", NONE, Key::R),
    (Command::Use(Tool::Box), "Box", NONE, Key::B),
    (Command::Use(Tool::Lasso), "Lasso", NONE, Key::L),
    (Command::Use(Tool::Measure), "Measure", NONE, Key::M),
    (Command::Toggle(Switch::Snap), "Snap", NONE, Key::S),
    (Command::Toggle(Switch::LocalAxes), "Local axes", NONE, Key::T),
    (Command::Toggle(Switch::XRay), "X-ray", NONE, Key::X),
    (Command::Toggle(Switch::Orthographic), "Orthographic", NONE, Key::O),
    (Command::Toggle(Switch::ZUp), "Z up", NONE, Key::U),
    (Command::Toggle(Switch::Grid), "Ground grid", NONE, Key::G),
    (Command::Toggle(Switch::Section), "Section plane", NONE, Key::C),
    (Command::Toggle(Switch::Wireframe), "Wireframe", NONE, Key::Num1),
    (Command::Toggle(Switch::FaceNormals), "Face normals", NONE, Key::Num2),
    (Command::Toggle(Switch::BackFaceTint), "Back-face tint", NONE, Key::Num3),
];

impl Command {
    /// Its name, and its keys as this system writes them.
    pub fn describe(self, context: &Context) -> (&'static str, String) {
        let &(_, name, modifiers, key) =
            COMMANDS.iter().find(|entry| entry.0 == self).expect("every command is listed");
        (name, context.format_shortcut(&KeyboardShortcut::new(modifiers, key)))
    }

    fn is_about_files(self) -> bool {
        matches!(self, Self::Open | Self::Playground | Self::Save | Self::SaveAs | Self::Quit)
    }
}

impl App {
    /// Takes this frame's keys, and gives their commands in the order of typing: those before a button came up, and
    /// those after.
    pub(super) fn take_keys(&mut self, context: &Context) -> [Vec<Command>; 2] {
        let (mut commands, mut is_after) = (<[Vec<_>; 2]>::default(), false);
        if self.files.is_asking() || egui::Popup::is_any_open(context) {
            return commands;
        }
        let is_typing = context.text_edit_focused();
        let command_of = |event: &Event| {
            let &Event::Key { key, modifiers, pressed: true, .. } = event else { return None };
            let &(command, ..) = COMMANDS.iter().find(|it| it.3 == key && modifiers.matches_logically(it.2))?;
            (!is_typing || command.is_about_files()).then_some(command)
        };
        context.input_mut(|input| {
            input.events.retain(|event| {
                is_after |= matches!(event, Event::PointerButton { pressed: false, .. });
                command_of(event).map(|command| commands[usize::from(is_after)].push(command)).is_none()
            });
        });
        commands
    }

    /// Runs commands until one of them opens a dialog.
    pub(super) fn run_all(&mut self, context: &Context, commands: Vec<Command>) {
        for command in commands {
            if !self.files.is_asking() {
                self.run(context, command);
            }
        }
    }

    pub(super) fn menu_item(&mut self, ui: &mut Ui, command: Command) {
        let (name, keys) = command.describe(ui.ctx());
        let button = Button::new(name).selected(self.is_on(command)).shortcut_text(keys);
        if ui.add_enabled(self.can(command), button).clicked() {
            self.run(ui.ctx(), command);
        }
    }

    pub(super) fn tool_button(&mut self, ui: &mut Ui, command: Command) {
        let (name, keys) = command.describe(ui.ctx());
        if ui.selectable_label(self.is_on(command), name).on_hover_text(format!("Key: {keys}")).clicked() {
            self.run(ui.ctx(), command);
        }
    }

    fn can(&self, command: Command) -> bool {
        match command {
            // Another view would throw what is dragged.
            Command::Toggle(Switch::ZUp | Switch::Orthographic) => !self.tools.is_dragging(),
            Command::Cancel | Command::Toggle(_) => true,
            _ if self.tools.is_dragging() => false,
            Command::Undo => self.document.layout().can_undo(),
            Command::Redo => self.document.layout().can_redo(),
            Command::Hide => !self.document.selection().is_empty(),
            Command::ShowAll => !self.document.hidden().is_empty(),
            Command::Play => !self.document.model().clips.is_empty(),
            _ => true,
        }
    }

    fn is_on(&mut self, command: Command) -> bool {
        match command {
            Command::Use(tool) => self.tools.tool == tool,
            Command::Toggle(Switch::Orthographic) => self.orbit.projection == Projection::Orthographic,
            Command::Toggle(Switch::ZUp) => self.orbit.up == Up::Z,
            Command::Toggle(Switch::Section) => self.section.is_some(),
            Command::Toggle(switch) => self.flag(switch).is_some_and(|flag| *flag),
            _ => false,
        }
    }

    fn flag(&mut self, switch: Switch) -> Option<&mut bool> {
        Some(match switch {
            Switch::Grid => &mut self.shows_grid,
            Switch::XRay => &mut self.style.x_ray,
            Switch::Wireframe => &mut self.style.wireframe,
            Switch::FaceNormals => &mut self.style.face_normals,
            Switch::BackFaceTint => &mut self.style.back_face_tint,
            Switch::Snap => &mut self.tools.snaps,
            Switch::LocalAxes => &mut self.tools.uses_local_axes,
            Switch::Orthographic | Switch::ZUp | Switch::Section => return None,
        })
    }

    fn run(&mut self, context: &Context, command: Command) {
        if !self.can(command) {
            return;
        }
        context.request_repaint();
        let was_on = self.is_on(command);
        let document = &mut self.document;
        match command {
            Command::Open => self.ask_what_to_open(),
            Command::Playground => match Document::playground(&self.gpu) {
                Ok(document) => self.leave_for(context, Next::Document(Box::new(document), Vec::new())),
                Err(error) => self.notice.fail(error),
            },
            Command::Save => self.save(context),
            Command::SaveAs => self.ask_where_to_save(),
            Command::Quit => self.leave_for(context, Next::Nothing),
            Command::Undo => document.step(Layout::undo),
            Command::Redo => document.step(Layout::redo),
            Command::SelectAll => {
                let selectable = document.shown().filter(|object| !document.pose().unselectable.contains(object));
                document.select(selectable.collect::<Vec<_>>(), Combine::Replace);
            }
            Command::Freeze => self.detective.wants_freezing = true,
            Command::Cancel if !self.tools.is_dragging() && self.detective.clear() => {}
            Command::Cancel => self.tools.step_back(document),
            Command::Hide => {
                document.hide_only(document.hidden() | document.selection());
                document.select([], Combine::Replace);
            }
            Command::ShowAll => document.hide_only(Default::default()),
            Command::FrameSelection => self.frame_selection(),
            Command::FrameAll => self.framing = Some(document.tight_bounds(document.shown())),
            Command::Play => self.timeline.toggle(),
            Command::Use(tool) => self.tools.tool = tool,
            Command::Toggle(Switch::Orthographic) => {
                self.orbit.projection = if was_on { Projection::Perspective } else { Projection::Orthographic };
            }
            Command::Toggle(Switch::ZUp) => self.orbit.up = if was_on { Up::Y } else { Up::Z },
            Command::Toggle(Switch::Section) => self.section = Section::through(document.bounds()).filter(|_| !was_on),
            Command::Toggle(switch) => self.flag(switch).into_iter().for_each(|flag| *flag = !was_on),
        }
    }

    pub(super) fn frame_selection(&mut self) {
        let document = &self.document;
        self.framing = Some(match document.selection() {
            selection if selection.is_empty() => document.tight_bounds(document.shown()),
            selection => document.tight_bounds(selection.iter().copied()),
        });
    }
}
