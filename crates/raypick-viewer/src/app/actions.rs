//! Carrying out commands.

use egui::{Button, Context, Event, Ui};

use super::App;
use super::command::{COMMANDS, Command, Switch};
use super::files::Next;
use super::section::Section;
use crate::document::{Combine, Document, Layout, Output};
use crate::tools::Tool;
use crate::{Projection, Up};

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
        let button = Button::new(name).selected(self.is_on(command));
        let button = if keys.is_empty() { button } else { button.shortcut_text(keys) };
        let mut response = ui.add_enabled(self.can(command), button);
        if command == Command::SaveAs(Output::Capture) {
            response = response.on_disabled_hover_text("First freeze a pick, with a middle click or D.");
        }
        if response.clicked() {
            self.run(ui.ctx(), command);
        }
    }

    pub(super) fn button(&mut self, ui: &mut Ui, caption: &str, command: Command) {
        if ui.add_enabled(self.can(command), Button::new(caption)).clicked() {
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
            Command::Hide | Command::Invert => self.document.selects_anything(),
            Command::ShowAll => self.document.hides_anything(),
            Command::SaveAs(Output::Notes) | Command::CopyNotes | Command::ClearNotes => {
                !self.document.notes().is_empty()
            }
            Command::SaveAs(Output::Numbers) => !self.document.selected_primitives().is_empty(),
            Command::SaveAs(Output::Capture) => self.detective.frozen().is_some(),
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
            Switch::Edges => &mut self.style.edges,
            Switch::Snap => &mut self.tools.snaps,
            Switch::LocalAxes => &mut self.tools.uses_local_axes,
            Switch::Primitives => &mut self.tools.takes_primitives,
            Switch::Help => &mut self.shows_help,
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
            Command::SaveAs(output) => self.ask_where_to_save(output),
            Command::Quit => self.leave_for(context, Next::Nothing),
            Command::Undo => document.step(Layout::undo),
            Command::Redo => document.step(Layout::redo),
            Command::CopyNotes => self.copy_notes(context),
            Command::ClearNotes => document.mark_up(|markup| markup.notes.clear()),
            Command::CopyView => self.copy_view(context),
            Command::Invert if document.selection().is_empty() => document.invert_primitives(),
            Command::SelectAll | Command::Invert => {
                let selectable = document.shown().filter(|object| !document.pose().unselectable.contains(object));
                let combine = if command == Command::Invert { Combine::Toggle } else { Combine::Replace };
                document.select(selectable.collect::<Vec<_>>(), combine);
            }
            Command::Freeze => self.detective.wants_freezing = true,
            Command::Cancel if self.section.as_mut().is_some_and(Section::cancel_drag) => {}
            Command::Cancel if !self.tools.is_dragging() && std::mem::take(&mut self.shows_help) => {}
            Command::Cancel if !self.tools.is_dragging() && self.detective.clear() => {}
            Command::Cancel => self.tools.step_back(document),
            Command::Hide => document.hide_selection(),
            Command::ShowAll => document.mark_up(|it| (it.hidden, it.hidden_primitives) = Default::default()),
            Command::FrameSelection => self.frame_selection(),
            Command::FrameAll => self.frame_all(),
            Command::Look(side) => self.look_at_side(side),
            Command::Play => self.timeline.toggle(),
            Command::Use(tool) => self.tools.tool = tool,
            Command::Toggle(Switch::Orthographic) => {
                self.orbit.projection = if was_on { Projection::Perspective } else { Projection::Orthographic };
            }
            Command::Toggle(Switch::ZUp) => self.orbit.up = if was_on { Up::Y } else { Up::Z },
            Command::Toggle(Switch::Section) => self.section = Section::through(document.bounds()).filter(|_| !was_on),
            Command::Toggle(Switch::Primitives) if !was_on => {
                self.tools.takes_primitives = true;
                if self.tools.tool != Tool::Lasso && !self.tools.is_dragging() {
                    self.tools.tool = Tool::Box;
                }
            }
            Command::Toggle(switch) => self.flag(switch).into_iter().for_each(|flag| *flag = !was_on),
        }
    }
}
