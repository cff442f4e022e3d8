//! winit's window events as pointer input.

use std::time::Duration;

use winit::event::{ElementState, MouseButton, Touch, TouchPhase, WindowEvent};

use super::{Button, Input, PointerId, Pointers};
use crate::camera::Pixel;

impl Pointers {
    /// [`push`](Self::push)es what a winit event says of the mouse or of a touch, and returns whether it said anything:
    /// if so, ask for a frame. Losing the focus cancels every press, because its release may never come.
    ///
    /// Positions are physical. Thresholds and radii are logical, by the [`Viewport`](crate::Viewport)'s scale.
    pub fn push_winit(&mut self, event: &WindowEvent, time: Duration) -> bool {
        match *event {
            WindowEvent::CursorMoved { position, .. } => self.winit_cursor = Some(position),
            WindowEvent::Touch(Touch { location, .. }) if self.winit_cursor.take() == Some(location) => {
                self.retract_cursor_move(Pixel::physical(location.x, location.y), time);
            }
            _ => {}
        }
        let inputs = inputs_of(event);
        inputs.iter().for_each(|&input| self.push(input, time));
        !inputs.is_empty()
    }

    /// On X11 the cursor follows the first finger. winit reports that as a move of the mouse, just before the touch and
    /// to exactly its position, and nothing else tells it from a real one.
    fn retract_cursor_move(&mut self, pixel: Pixel, time: Duration) {
        if let Some(index) = self.queue.iter().rposition(|&(input, _)| input == Input::Move(PointerId::Mouse, pixel)) {
            self.queue.remove(index);
        }
        // The cursor has left what it hovered, and an update may have taken the move already.
        self.push(Input::Leave(PointerId::Mouse), time);
    }
}

fn inputs_of(event: &WindowEvent) -> Vec<Input> {
    match *event {
        WindowEvent::CursorMoved { position, .. } => {
            vec![Input::Move(PointerId::Mouse, Pixel::physical(position.x, position.y))]
        }
        WindowEvent::CursorLeft { .. } => vec![Input::Leave(PointerId::Mouse)],
        WindowEvent::MouseInput { state, button, .. } => vec![match state {
            ElementState::Pressed => Input::Press(PointerId::Mouse, button.into()),
            ElementState::Released => Input::Release(PointerId::Mouse, button.into()),
        }],
        WindowEvent::Touch(Touch { id, phase, location, .. }) => {
            let finger = PointerId::Touch(id);
            let moved = Input::Move(finger, Pixel::physical(location.x, location.y));
            match phase {
                TouchPhase::Started => vec![moved, Input::Press(finger, Button::Primary)],
                TouchPhase::Moved => vec![moved],
                TouchPhase::Ended => vec![moved, Input::Release(finger, Button::Primary), Input::Leave(finger)],
                TouchPhase::Cancelled => vec![Input::Cancel(finger), Input::Leave(finger)],
            }
        }
        WindowEvent::Focused(false) => vec![Input::CancelAll],
        _ => Vec::new(),
    }
}

impl From<MouseButton> for Button {
    fn from(button: MouseButton) -> Self {
        match button {
            MouseButton::Left => Self::Primary,
            MouseButton::Right => Self::Secondary,
            MouseButton::Middle => Self::Middle,
            MouseButton::Back => Self::Back,
            MouseButton::Forward => Self::Forward,
            MouseButton::Other(number) => Self::Other(number),
        }
    }
}
