//! Turns a mouse's moves and buttons into hovers, clicks and drags.
//!
//! `cargo run -p raypick --example events`

use std::time::Duration;

use raypick::interact::{Button, EventKind, Input, PointerId::Mouse, Pointers, Target};
use raypick::{Angle, Camera, Lens, Matrix4, Object, Pixel, Scene, Shape, Vec3, Viewport};

fn main() -> raypick::Result<()> {
    let mut scene = Scene::new();
    scene.insert(Object::new(Shape::sphere(Vec3::ZERO, 1.0)).with_id(7), Matrix4::IDENTITY)?;
    let lens = Lens::perspective(Angle::degrees(90));
    let camera = Camera::look_at([0.0, 0.0, 5.0], Vec3::ZERO, Vec3::Y, lens, Viewport::new(800, 400))?;

    // The ball is in the middle of the window. The first press slips by 2 pixels, and the second moves far off it.
    let go_to = |x| Input::Move(Mouse, Pixel::physical(x, 200));
    let (press, release) = (Input::Press(Mouse, Button::Primary), Input::Release(Mouse, Button::Primary));
    let inputs = [go_to(400), press, go_to(402), release, press, go_to(600), release];

    let (mut pointers, mut story) = (Pointers::new(), Vec::new());
    for (frame, input) in (0..).zip(inputs) {
        // Push input as it arrives, and update once a frame.
        pointers.push(input, Duration::from_millis(16 * frame));
        for event in pointers.update(&scene, &camera) {
            let Target::Object { id, .. } = event.target else { continue };
            let what = match event.kind {
                EventKind::Enter => "entered",
                EventKind::Click(_) => "clicked",
                EventKind::DragEnd(_) => "dragged",
                EventKind::Leave => "left",
                _ => continue,
            };
            println!("{what} object {id}");
            story.push(what);
        }
    }
    assert_eq!(story, ["entered", "clicked", "dragged", "left"]);
    Ok(())
}

#[test]
fn its_assertions_hold() -> raypick::Result<()> {
    main()
}
