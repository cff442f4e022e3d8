//! The cubes as a wasm module. `page/main.js` calls the exports; the module answers through two imports.

#![cfg(target_family = "wasm")]
#![expect(unsafe_code, reason = "naming a symbol, to export or to import it, counts as unsafe")]

mod app;
mod page;

use std::cell::RefCell;
use std::time::Duration;

use app::App;
use raypick::interact::{Button, Input, PointerId};
use raypick::{Pixel, Viewport};

thread_local! {
    static APP: RefCell<raypick::Result<App>> = RefCell::new(App::new());
}

/// A pointer is here now, in CSS pixels from the canvas's top left corner.
#[unsafe(no_mangle)]
pub extern "C" fn pointer_move(kind: u32, id: u32, x: f64, y: f64, milliseconds: f64) {
    push(Input::Move(pointer(kind, id), Pixel::logical(x, y)), milliseconds);
}

/// A button went down.
#[unsafe(no_mangle)]
pub extern "C" fn pointer_press(kind: u32, id: u32, number: u16, milliseconds: f64) {
    push(Input::Press(pointer(kind, id), button(number)), milliseconds);
}

/// A button came up.
#[unsafe(no_mangle)]
pub extern "C" fn pointer_release(kind: u32, id: u32, number: u16, milliseconds: f64) {
    push(Input::Release(pointer(kind, id), button(number)), milliseconds);
}

/// A pointer left the canvas, or a finger lifted.
#[unsafe(no_mangle)]
pub extern "C" fn pointer_leave(kind: u32, id: u32, milliseconds: f64) {
    push(Input::Leave(pointer(kind, id)), milliseconds);
}

/// Abandons every drag.
#[unsafe(no_mangle)]
pub extern "C" fn cancel(milliseconds: f64) {
    push(Input::CancelAll, milliseconds);
}

/// Walks round the cubes, to the right for positive steps.
#[unsafe(no_mangle)]
pub extern "C" fn walk(steps: i8) {
    with_app(|app| {
        app.orbit.walk(steps);
        Ok(())
    });
}

/// Acts on the input, and draws. The canvas has `width` by `height` pixels, and is stretched over its CSS size.
#[unsafe(no_mangle)]
pub extern "C" fn frame(width: u32, height: u32, css_width: f64, css_height: f64, scale: f64) {
    let viewport = Viewport::new(width, height).with_scale(scale);
    with_app(|app| app.frame(viewport.shown_in(Pixel::logical(0, 0), Pixel::logical(css_width, css_height))));
}

/// The module has no clock, so the time is the event's own.
fn push(input: Input, milliseconds: f64) {
    with_app(|app| {
        app.picking.pointers.push(input, Duration::from_millis(milliseconds as u64));
        Ok(())
    });
}

fn with_app(act: impl FnOnce(&mut App) -> raypick::Result<()>) {
    if let Err(error) = APP.with_borrow_mut(|app| act(app.as_mut().map_err(|error| error.clone())?)) {
        page::report(&error.to_string());
    }
}

/// `kind` is an index into `POINTER_KINDS` in `page/main.js`.
fn pointer(kind: u32, id: u32) -> PointerId {
    match kind {
        1 => PointerId::Pen(id.into()),
        2 => PointerId::Touch(id.into()),
        _ => PointerId::Mouse,
    }
}

/// From a pointer event's `button`.
fn button(number: u16) -> Button {
    match number {
        0 => Button::Primary,
        1 => Button::Middle,
        2 => Button::Secondary,
        _ => Button::Other(number),
    }
}
