//! Picks with the matrices that a renderer draws with, in its own maths types.
//!
//! `cargo run -p raypick --example matrices`

use glam::{Mat4, Vec3, vec3};
use raypick::{Camera, ClipSpace, Mesh, Pixel, Scene, Viewport};

fn main() -> raypick::Result<()> {
    // What your renderer already has: buffers, a model matrix, a view and a projection.
    let positions = vec![vec3(-1.0, -1.0, 0.0), vec3(1.0, -1.0, 0.0), vec3(1.0, 1.0, 0.0), vec3(-1.0, 1.0, 0.0)];
    let indices: Vec<u16> = vec![0, 1, 2, 0, 2, 3];
    let model = Mat4::from_translation(vec3(2.0, 0.0, 1.0));
    let view = Mat4::from_translation(vec3(0.0, 0.0, -5.0));
    let projection = glam::camera::rh::proj::opengl::perspective(90f32.to_radians(), 2.0, 0.1, 100.0);

    let mut scene = Scene::new();
    scene.insert(Mesh::new(positions, indices)?, model)?;

    // A matrix cannot tell which graphics API it is for, so you name that. The window is 800 by 400 physical pixels,
    // on a display that has two of those to each logical one.
    let viewport = Viewport::new(800, 400).with_scale(2.0);
    let camera = Camera::from_matrices(view, projection, ClipSpace::OPENGL, viewport)?;

    // A pixel says which kind it is, so these are the same place.
    for pointer in [Pixel::physical(525, 200), Pixel::logical(262.5, 100.0)] {
        let hit = scene.pick(&camera, pointer).expect("the square is there");
        println!("triangle {:?} at {:.2}, {:.2} away", hit.primitive(), hit.point, hit.distance);

        // Results are in `f64`, and come back as your own type.
        let point: Vec3 = hit.point.to();
        assert!(point.abs_diff_eq(vec3(2.5, 0.0, 1.0), 1e-6));
    }
    Ok(())
}

#[test]
fn its_assertions_hold() -> raypick::Result<()> {
    main()
}
