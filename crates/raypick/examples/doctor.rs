//! Has the doctor find the mistake in a picker that was written by hand.
//!
//! `cargo run -p raypick --example doctor`

use glam::{Mat4, Vec3, vec3};
use raypick::doctor::Doctor;
use raypick::{ClipSpace, Viewport};

/// The textbook's way from a pixel of an 800 by 400 window to a ray. Pixels count downward, and device coordinates
/// upward; `flips_y` says whether it remembers that.
fn my_ray([x, y]: [f64; 2], view: Mat4, projection: Mat4, flips_y: bool) -> (Vec3, Vec3) {
    let (across, down) = (x as f32 / 400.0 - 1.0, y as f32 / 200.0 - 1.0);
    let up = if flips_y { -down } else { down };
    let [near, far] = [-1.0, 1.0].map(|depth| (projection * view).inverse().project_point3(vec3(across, up, depth)));
    (near, far - near)
}

fn main() -> raypick::Result<()> {
    // The doctor gets the set-up that you draw with.
    let view = Mat4::from_rotation_x(0.4) * Mat4::from_translation(vec3(-1.0, -3.0, -8.0));
    let projection = glam::camera::rh::proj::opengl::perspective(60f32.to_radians(), 2.0, 0.1, 100.0);
    let doctor = Doctor::new(view, projection, ClipSpace::OPENGL, Viewport::new(800, 400));

    // It calls your function at many pixels, says how its rays differ from the right ones, and names what would do that.
    let wrong = doctor.check_rays(|pointer| my_ray(pointer.physical, view, projection, false));
    println!("{wrong}\n");
    assert!(wrong.to_string().contains("y mirrored") && !wrong.mistakes().is_empty());

    let mended = doctor.check_rays(|pointer| my_ray(pointer.physical, view, projection, true));
    println!("{mended}");
    assert_eq!(mended.outcome, raypick::doctor::Outcome::Healthy);
    Ok(())
}

#[test]
fn its_assertions_hold() -> raypick::Result<()> {
    main()
}
