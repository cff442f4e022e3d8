//! Selects objects with a box or a lasso: those that can be seen in it, or all that are in it.
//!
//! `cargo run -p raypick --example marquee`

use raypick::{Angle, Camera, Coverage, Depth, Lens, Matrix4, Object, Pixel, Region, Scene, Shape, Vec3, Viewport};

fn main() -> raypick::Result<()> {
    // Ball 1 is hidden behind ball 0, and ball 2 is to their right.
    let mut scene = Scene::new();
    for (id, place) in (0..).zip([[0.0, 0.0, 0.0], [0.0, 0.0, -5.0], [4.0, 0.0, 0.0]]) {
        scene.insert(Object::new(Shape::sphere(Vec3::ZERO, 1.0)).with_id(id), Matrix4::from_translation(place))?;
    }
    let lens = Lens::perspective(Angle::degrees(90));
    let camera = Camera::look_at([0.0, 0.0, 5.0], Vec3::ZERO, Vec3::Y, lens, Viewport::new(800, 400))?;

    // The box holds the first two, and ends in the middle of the third.
    let marquee = Region::rectangle(Pixel::physical(300, 100), Pixel::physical(560, 300))?;
    let lasso = Region::lasso([(500, 100), (700, 200), (500, 300)].map(|(x, y)| Pixel::physical(x, y)))?;

    for (how, region, expected) in [
        ("seen in the box", marquee.clone(), vec![0, 2]),
        ("through the box", marquee.clone().with_depth(Depth::Through), vec![0, 1, 2]),
        ("wholly within the box", marquee.with_coverage(Coverage::Contained), vec![0]),
        ("seen in the lasso", lasso, vec![2]),
    ] {
        let ids = scene.select_ids(&camera, &region);
        println!("{how}: {ids:?}");
        assert_eq!(ids, expected);
    }
    Ok(())
}

#[test]
fn its_assertions_hold() -> raypick::Result<()> {
    main()
}
