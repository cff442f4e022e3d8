//! Three cubes in a wasm module. The page passes its pointer events to the exports, and hears back through one import.

#![cfg(target_family = "wasm")]
#![expect(unsafe_code, reason = "naming a symbol, to export or to import it, counts as unsafe")]

use std::cell::RefCell;
use std::time::Duration;

use raypick::interact::{Button, EventKind, Input, PointerId, Pointers, Target};
use raypick::{Angle, Camera, Lens, Matrix4, Object, Pixel, Result, Scene, Shape, Vec3, Viewport};

#[link(wasm_import_module = "page")]
unsafe extern "C" {
    /// The page reads the UTF-8 text from the module's memory, during the call.
    safe fn report(text: *const u8, length: usize);
}

thread_local! {
    static SCENE: Result<Scene> = cubes();
    static POINTERS: RefCell<Pointers> = RefCell::new(Pointers::new());
}

fn cubes() -> Result<Scene> {
    let mut scene = Scene::new();
    for (id, x) in (0..).zip([-3.0, 0.0, 3.0]) {
        let cube = Object::new(Shape::cuboid([-1.0; 3], [1.0; 3])).with_id(id);
        scene.insert(cube, Matrix4::from_translation([x, 0.0, -6.0]))?;
    }
    Ok(scene)
}

/// The mouse is here now, in CSS pixels from the canvas's top left corner.
#[unsafe(no_mangle)]
pub extern "C" fn pointer_move(x: f64, y: f64, milliseconds: f64) {
    push(Input::Move(PointerId::Mouse, Pixel::logical(x, y)), milliseconds);
}

/// Its button went down, or came up.
#[unsafe(no_mangle)]
pub extern "C" fn pointer_button(is_down: bool, milliseconds: f64) {
    let change = if is_down { Input::Press } else { Input::Release };
    push(change(PointerId::Mouse, Button::Primary), milliseconds);
}

/// Acts on the input so far. The canvas has `width` by `height` pixels, and is stretched over its CSS size.
#[unsafe(no_mangle)]
pub extern "C" fn frame(width: u32, height: u32, css_width: f64, css_height: f64, scale: f64) {
    let viewport = Viewport::new(width, height).with_scale(scale);
    if let Err(error) = update(viewport.shown_in(Pixel::logical(0, 0), Pixel::logical(css_width, css_height))) {
        say(&error.to_string());
    }
}

fn update(viewport: Viewport) -> Result<()> {
    let camera = Camera::look_at(Vec3::ZERO, -Vec3::Z, Vec3::Y, Lens::perspective(Angle::degrees(90.0)), viewport)?;
    SCENE.with(|scene| {
        let scene = scene.as_ref().map_err(Clone::clone)?;
        for event in POINTERS.with_borrow_mut(|pointers| pointers.update(scene, &camera)) {
            match (event.kind, event.target) {
                (EventKind::Enter, Target::Object { id, .. }) => say(&format!("entered cube {id}")),
                (EventKind::Click(_), _) => say(&scene.explain(&camera, event.pixel).summary()),
                _ => {}
            }
        }
        Ok(())
    })
}

/// The module has no clock, so the time is the event's own.
fn push(input: Input, milliseconds: f64) {
    POINTERS.with_borrow_mut(|pointers| pointers.push(input, Duration::from_millis(milliseconds as u64)));
}

fn say(text: &str) {
    report(text.as_ptr(), text.len());
}
