//! egui's events as raypick's pointer input.

use std::time::Duration;

use egui::{Event, PointerButton, Pos2};
use raypick::Pixel;
use raypick::interact::PointerId::Mouse;
use raypick::interact::{Button, Input};

use super::Tools;

impl Tools {
    /// Takes this frame's input. egui reports a finger as a mouse. `is_free` says where no other UI lies over the view.
    pub fn feed(&mut self, context: &egui::Context, is_free: impl Fn(Pos2) -> bool) {
        let (events, time, last) =
            context.input(|input| (input.events.clone(), input.time, input.pointer.latest_pos()));
        let mut push = |input| self.pointers.push(input, Duration::from_secs_f64(time));
        let move_to = |at: Pos2| [Input::Move(Mouse, Pixel::logical(at.x, at.y)), Input::OverUi(Mouse, !is_free(at))];
        for event in events {
            match event {
                Event::PointerMoved(at) => move_to(at).into_iter().for_each(&mut push),
                Event::PointerButton { pos, button, pressed, .. } => {
                    move_to(pos).into_iter().for_each(&mut push);
                    push(if pressed { Input::Press } else { Input::Release }(Mouse, button_of(button)));
                }
                Event::PointerGone => push(Input::Leave(Mouse)),
                Event::WindowFocused(false) => push(Input::CancelAll),
                _ => {}
            }
        }
        // A dialog may open or close under a still pointer.
        last.into_iter().for_each(|at| push(Input::OverUi(Mouse, !is_free(at))));
    }
}

fn button_of(button: PointerButton) -> Button {
    match button {
        PointerButton::Primary => Button::Primary,
        PointerButton::Secondary => Button::Secondary,
        PointerButton::Middle => Button::Middle,
        PointerButton::Extra1 => Button::Back,
        PointerButton::Extra2 => Button::Forward,
    }
}
