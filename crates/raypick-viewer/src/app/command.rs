//! All that a key, a menu or a button can ask for.

use egui::{Context, Key, KeyboardShortcut, Modifiers};

use super::framing::Side;
use crate::document::{Gauge, Output};
use crate::tools::Tool;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command {
    Open,
    Playground,
    Save,
    SaveAs(Output),
    Quit,
    Undo,
    Redo,
    CopyNotes,
    ClearNotes,
    CopyView,
    SelectAll,
    Invert,
    Cancel,
    Hide,
    ShowAll,
    FrameSelection,
    FrameAll,
    Look(Side),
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
    Edges,
    Snap,
    LocalAxes,
    Primitives,
    Help,
}

const NONE: Modifiers = Modifiers::NONE;
const SHIFT: Modifiers = Modifiers::SHIFT;
const CONTROL: Modifiers = Modifiers::COMMAND;

/// Each command with its name and key. Of two on one key, the one with more modifiers comes first.
pub const COMMANDS: &[(Command, &str, Modifiers, Key)] = &[
    (Command::Open, "Open…", CONTROL, Key::O),
    (Command::Playground, "New playground", CONTROL, Key::N),
    (Command::SaveAs(Output::Scene), "Save as .glb…", CONTROL.plus(SHIFT), Key::S),
    (Command::Save, "Save", CONTROL, Key::S),
    (Command::SaveAs(Output::Numbers), "Export numbers…", CONTROL.plus(SHIFT), Key::E),
    (Command::SaveAs(Output::Notes), "Export pins…", CONTROL, Key::E),
    (Command::SaveAs(Output::Picture), "Save a picture…", CONTROL, Key::P),
    (Command::SaveAs(Output::Capture), "Save a capture…", CONTROL, Key::D),
    (Command::Quit, "Quit", CONTROL, Key::Q),
    (Command::Redo, "Redo", CONTROL.plus(SHIFT), Key::Z),
    (Command::Redo, "Redo", CONTROL, Key::Y),
    (Command::Undo, "Undo", CONTROL, Key::Z),
    (Command::SelectAll, "Select all", CONTROL, Key::A),
    (Command::Invert, "Invert selection", CONTROL, Key::I),
    (Command::Cancel, "Cancel or deselect", NONE, Key::Escape),
    (Command::Cancel, "Cancel or deselect", CONTROL, Key::Escape),
    (Command::ShowAll, "Show all", SHIFT, Key::H),
    (Command::Hide, "Hide selection", NONE, Key::H),
    (Command::FrameSelection, "Frame selection", NONE, Key::F),
    (Command::FrameAll, "Frame all", NONE, Key::A),
    (Command::Look(Side::Back), "Back view", CONTROL, Key::Num7),
    (Command::Look(Side::Front), "Front view", NONE, Key::Num7),
    (Command::Look(Side::Bottom), "Bottom view", CONTROL, Key::Num8),
    (Command::Look(Side::Top), "Top view", NONE, Key::Num8),
    (Command::Look(Side::Left), "Left view", CONTROL, Key::Num9),
    (Command::Look(Side::Right), "Right view", NONE, Key::Num9),
    (Command::Play, "Play or pause", NONE, Key::Space),
    (Command::Freeze, "Freeze the pick", NONE, Key::D),
    (Command::Use(Tool::Move), "Move", NONE, Key::W),
    (Command::Use(Tool::Rotate), "Rotate", NONE, Key::E),
    (Command::Use(Tool::Scale), "Scale", NONE, Key::R),
    (Command::Use(Tool::Box), "Box", NONE, Key::B),
    (Command::Use(Tool::Lasso), "Lasso", NONE, Key::L),
    (Command::Toggle(Switch::Primitives), "Points and faces", NONE, Key::V),
    (Command::Use(Tool::Measure(Gauge::Pin)), "Pin", NONE, Key::P),
    (Command::Use(Tool::Measure(Gauge::Distance)), "Distance", NONE, Key::M),
    (Command::Use(Tool::Measure(Gauge::Angle)), "Angle", NONE, Key::N),
    (Command::Use(Tool::Measure(Gauge::Circle)), "Circle", NONE, Key::K),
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
    (Command::Toggle(Switch::Edges), "Feature edges", NONE, Key::Num4),
    (Command::Toggle(Switch::Help), "Mouse and keys", NONE, Key::F1),
];

/// The commands that have no key, with their names.
const KEYLESS: [(Command, &str); 3] = [
    (Command::CopyNotes, "Copy pins"),
    (Command::ClearNotes, "Clear pins"),
    (Command::CopyView, "Copy the view as flags"),
];

impl Command {
    /// Its name, and its keys as this system writes them.
    pub fn describe(self, context: &Context) -> (&'static str, String) {
        if let Some(&(_, name)) = KEYLESS.iter().find(|entry| entry.0 == self) {
            return (name, String::new());
        }
        let &(_, name, modifiers, key) =
            COMMANDS.iter().find(|entry| entry.0 == self).expect("every command is listed");
        (name, context.format_shortcut(&KeyboardShortcut::new(modifiers, key)))
    }

    pub fn is_about_files(self) -> bool {
        matches!(self, Self::Open | Self::Playground | Self::Save | Self::SaveAs(_) | Self::Quit)
    }
}
