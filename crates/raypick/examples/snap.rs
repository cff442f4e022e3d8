//! Snaps the pointer to the corners, midpoints and edges of a mesh, and measures between two snaps.
//!
//! `cargo run -p raypick --example snap`

use raypick::{Angle, Camera, Lens, Matrix4, Mesh, Pixel, Scene, SnapKind, Snapping, Vec3, Viewport};

fn main() -> raypick::Result<()> {
    // A plate of 4 by 3, which covers the pixels from (400, 80) to (560, 200).
    let corners = vec![[0.0, 0.0, 0.0], [4.0, 0.0, 0.0], [4.0, 3.0, 0.0], [0.0, 3.0, 0.0]];
    let mut scene = Scene::new();
    scene.insert(Mesh::new(corners, [0, 1, 2, 0, 2, 3])?, Matrix4::IDENTITY)?;
    let lens = Lens::perspective(Angle::degrees(90));
    let camera = Camera::look_at([0.0, 0.0, 5.0], Vec3::ZERO, Vec3::Y, lens, Viewport::new(800, 400))?;

    // The pointer need only come near. The diagonal between the two triangles is no edge, since the plate is flat.
    for (x, y, expected) in [
        (563, 77, SnapKind::Vertex),
        (483, 203, SnapKind::Midpoint),
        (440, 203, SnapKind::Edge),
        (480, 140, SnapKind::Face),
    ] {
        let snap = scene.snap(&camera, Pixel::physical(x, y), Snapping::new()).expect("the plate is in reach");
        println!("{x},{y} snaps to the {} at {:.2}", snap.kind, snap.point);
        assert_eq!(snap.kind, expected);
    }

    // So two rough clicks give an exact length.
    let corners_only = Snapping::new().with_kinds(&[SnapKind::Vertex]);
    let corner_near = |x, y| scene.snap(&camera, Pixel::physical(x, y), corners_only).expect("a corner is in reach");
    let diagonal = corner_near(397, 204).point.distance(corner_near(556, 83).point);
    println!("the diagonal is {diagonal} long");
    assert_eq!(diagonal, 5.0);
    Ok(())
}

#[test]
fn its_assertions_hold() -> raypick::Result<()> {
    main()
}
