//! A query of your own, written with `Scene::search`: the contour where a plane cuts a scene.
//!
//! `cargo run -p raypick --example contour`

use raypick::{Aabb, Matrix4, Plane, Result, Scene, Shape, Vec3};

/// The segments in which a plane cuts the scene's surfaces, in no set order.
fn contour(scene: &Scene, plane: Plane) -> Vec<[Vec3; 2]> {
    let is_above = |point: Vec3| plane.signed_distance(point) > 0.0;
    let is_cut = |bounds: Aabb| bounds.corners().map(is_above).windows(2).any(|pair| pair[0] != pair[1]);
    let crossing = |from: Vec3, to: Vec3| {
        let [start, end] = [from, to].map(|point| plane.signed_distance(point));
        (is_above(from) != is_above(to)).then(|| from.lerp(to, start / (start - end)))
    };
    let mut segments = Vec::new();
    scene.search(
        // Open only the boxes that the plane cuts. Their order does not matter, so all cost the same.
        |bounds| is_cut(bounds).then_some(0.0),
        // A piece may come although the plane misses it, so test each one.
        |piece| {
            if let &[a, b, c] = piece.corners {
                let mut ends = [crossing(a, b), crossing(b, c), crossing(c, a)].into_iter().flatten();
                segments.extend(ends.next().zip(ends.next()).map(<[_; 2]>::from));
            }
            f64::INFINITY // Go on to the end.
        },
    );
    segments
}

fn main() -> Result<()> {
    let mut scene = Scene::new();
    scene.insert(Shape::cuboid([0.0; 3], [2.0, 4.0, 1.0]), Matrix4::IDENTITY)?;
    scene.insert(Shape::sphere([0.0; 3], 5.0), Matrix4::from_translation([10.0, 0.0, 0.0]))?;

    let segments = contour(&scene, Plane::new([0.0, 3.0, 0.0], Vec3::Y)?);
    let length: f64 = segments.iter().map(|[from, to]| from.distance(*to)).sum();
    println!("{} segments, {length:.3} long in all", segments.len());

    // A rectangle of 2 by 1, and a circle of radius 4.
    assert!((length - (6.0 + 8.0 * std::f64::consts::PI)).abs() < 0.01);
    Ok(())
}

#[test]
fn the_contour_has_the_length_worked_out_on_paper() -> Result<()> {
    main()
}
