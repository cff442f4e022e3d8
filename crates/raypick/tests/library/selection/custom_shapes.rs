//! A custom shape that gives no triangles is selected where its rays say that it is, and not in all of its box.

use raypick::{Aabb, Coverage, CustomShape, Cutout, Depth, Object, Plane, Ray, Region, Scene, Shape, Sides, Vec3};

use super::{ids, lasso, rectangle};
use crate::support::{CENTER, camera, pixel, scene_of, wall};

const NONE: [u64; 0] = [];

/// A flat ring at z = -4, with a hole of half its radius. With a radius of 2 it appears 100 pixels around the middle.
#[derive(Debug)]
struct Ring {
    radius: f64,
    bounds: Aabb,
}

impl CustomShape for Ring {
    fn bounds(&self) -> Aabb {
        self.bounds
    }

    fn cross(&self, ray: &Ray, crossing: &mut dyn FnMut(f64, Vec3)) {
        let distance = (-4.0 - ray.origin().z) / ray.direction().z;
        if (0.5..=1.0).contains(&(ray.at(distance).distance(Vec3::Z * -4.0) / self.radius)) {
            crossing(distance, Vec3::Z);
        }
    }
}

fn ring(radius: f64) -> Object {
    Shape::custom(Ring { radius, bounds: Aabb::new([-radius, -radius, -4.0], [radius, radius, -4.0]) }).into()
}

/// The same ring in a tight box, and in an endless one.
fn rings() -> [Scene; 2] {
    [scene_of([ring(2.0)]), scene_of([Shape::custom(Ring { radius: 2.0, bounds: Aabb::EVERYTHING })])]
}

#[test]
fn its_hole_and_the_corners_of_its_box_touch_nothing() {
    for scene in rings() {
        assert_eq!(ids(&scene, &rectangle([380, 180, 420, 220])), [NONE; 2]);
        assert_eq!(ids(&scene, &rectangle([480, 280, 520, 320])), [NONE; 2]);
        assert_eq!(ids(&scene, &lasso(&[[520, 230], [520, 320], [430, 320]])), [NONE; 2]);
        assert_eq!(ids(&scene, &rectangle([498, 0, 700, 300])), [[0]; 2]);
        assert_eq!(ids(&scene, &rectangle([470, 200, 470, 200])), [[0]; 2]);
        assert_eq!([49, 51].map(|radius| ids(&scene, &Region::circle(CENTER, radius).unwrap())[1].len()), [0, 1]);
    }
}

#[test]
fn it_is_contained_though_its_box_is_not() {
    let within = |radius| Region::circle(CENTER, radius).unwrap().with_coverage(Coverage::Contained);
    for scene in rings() {
        assert_eq!(ids(&scene, &within(101)), [[0]; 2]);
        assert_eq!(ids(&scene, &within(99)), [NONE; 2]);
    }
    // This one overhangs the viewport, but not the larger region.
    let large = scene_of([ring(4.4)]);
    assert_eq!(ids(&large, &rectangle([0, 0, 800, 400]).with_coverage(Coverage::Contained)), [NONE; 2]);
    assert_eq!(ids(&large, &within(230)), [[0]; 2]);
}

#[test]
fn through_finds_it_hidden_cut_out_or_tiny_but_not_culled_or_cut_away() {
    let through = |objects: Vec<Object>| {
        let region = Region::circle(pixel(420, 200), 70).unwrap().with_depth(Depth::Through);
        scene_of(objects).select_ids(&camera(), &region)
    };
    assert_eq!(through(vec![ring(2.0), Object::new(wall()).on_top()]), [0, 1]);
    assert_eq!(through(vec![ring(2.0).with_cutout(Cutout::below(0.5).with_factor(0.0))]), [0]);
    assert_eq!(through(vec![ring(1e-3)]), [0]);
    assert_eq!(through(vec![ring(2.0).with_sides(Sides::Back)]), NONE);
    assert_eq!(through(vec![ring(2.0).with_section(Plane::new(Vec3::X * -1.2, -Vec3::X).unwrap())]), NONE);
}
