//! Asks why a click did not pick what it was aimed at, and mends the cause.
//!
//! `cargo run -p raypick --example explain`

use raypick::detective::{Question, Verdict};
use raypick::{Angle, Camera, Lens, Matrix4, Object, Pixel, Presence, Scene, Shape, Vec3, Viewport};

/// By id.
const NAMES: [&str; 2] = ["Vase", "Trigger zone"];

fn main() -> raypick::Result<()> {
    // The program never draws the zone around the vase, but has put it in the scene like everything else.
    let mut scene = Scene::new();
    scene.insert(Object::new(Shape::sphere(Vec3::ZERO, 1.0)).with_id(0), Matrix4::IDENTITY)?;
    let zone = scene.insert(Object::new(Shape::cuboid([-2.0; 3], [2.0; 3])).with_id(1), Matrix4::IDENTITY)?;
    let lens = Lens::perspective(Angle::degrees(90));
    let camera = Camera::look_at([0.0, 0.0, 5.0], Vec3::ZERO, Vec3::Y, lens, Viewport::new(800, 400))?;

    // Ask about the object that you expected. An explanation prints as words, and holds the same as data.
    let (pointer, names) = (Pixel::physical(400, 200), |_, id| Some(NAMES[id as usize].to_owned()));
    let explanation = scene.explain(&camera, Question::at(pointer).about_id(0).with_names(&names));
    println!("{explanation}");
    assert!(explanation.findings.iter().any(|finding| matches!(finding.verdict, Verdict::Occluded { .. })));

    scene.modify(zone, |object| object.presence = Presence::Hidden)?;
    let hit = scene.pick(&camera, pointer).expect("nothing is in the way now");
    println!("with the zone hidden, the click picks {}", NAMES[hit.id as usize]);
    assert_eq!(hit.id, 0);
    Ok(())
}

#[test]
fn its_assertions_hold() -> raypick::Result<()> {
    main()
}
