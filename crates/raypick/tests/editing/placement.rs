//! Surface drags that keep their object clear.

use fastrand::Rng;
use raypick::interact::{Carried, Motion, Steps, SurfaceDrag};
use raypick::{
    Angle, Camera, Handle, Heightfield, Lens, Lines, Matrix4, Mesh, Object, Options, Plane, Presence, Scene, Shape,
    Sides, Vec3, Viewport,
};

use crate::support::*;

/// A crate with sides of 1 stands on the floor y = 0, with its foot at the origin.
pub struct Yard {
    pub scene: Scene,
    pub the_crate: Handle,
}

impl Yard {
    pub fn new<O: Into<Object>>(obstacles: impl IntoIterator<Item = O>) -> Self {
        let mut scene = scene_of(obstacles);
        scene.insert(quad(50.0, 0.0), Matrix4::from_rotation(Vec3::X, Angle::degrees(-90.0))).unwrap();
        let the_crate = scene.insert(cube(1.0), at(0.0, 0.5, 0.0)).unwrap();
        Self { scene, the_crate }
    }

    /// By a ray that points straight down at the foot.
    fn loose_drag(&self) -> SurfaceDrag {
        SurfaceDrag::new(&[self.the_crate], &camera(), ray(Vec3::Y * 20.0, -Vec3::Y), Vec3::ZERO).unwrap()
    }

    pub fn drag(&self) -> SurfaceDrag {
        self.loose_drag().keeping_clear(&self.scene).unwrap()
    }

    /// Where the foot goes, with the ray over a point.
    pub fn foot(&self, drag: &mut SurfaceDrag, x: f64, z: f64) -> Vec3 {
        drag.follow(&self.scene, &camera(), ray([x, 20.0, z], -Vec3::Y)).apply_to_point(Vec3::ZERO)
    }
}

/// From x = 2 to 2.2.
pub fn east_wall() -> Shape {
    Shape::cuboid([2.0, 0.0, -9.0], [2.2, 3.0, 9.0])
}

#[test]
fn a_crate_slides_along_a_wall_and_leaves_it_again() {
    let wall = Object::new(east_wall());
    for wall in [wall.clone(), wall.clone().with_presence(Presence::Blocker), wall.with_sides(Sides::Back)] {
        let yard = Yard::new([wall]);
        assert_near(yard.foot(&mut yard.loose_drag(), 1.9, 0.0), [1.9, 0.0, 0.0], 1e-12);
        let mut drag = yard.drag();
        for (x, z, expected) in [(1.0, 1.0, 1.0), (1.9, 0.0, 1.5), (1.9, 4.0, 1.5), (1.6, -7.0, 1.5), (1.4, 2.0, 1.4)] {
            assert_near(yard.foot(&mut drag, x, z), [expected, 0.0, z], 1e-9);
        }
    }
}

#[test]
fn a_mouse_drags_it_against_the_wall_too() {
    // The floor is y = -1, and the wall is z = -4. The pixel (500, 260) shows (5/3, -1, -10/3), and (490, 260) is 1/6 less.
    let mut scene = scene_of([wall()]);
    scene.insert(Shape::Plane(Plane::new(-Vec3::Y, Vec3::Y).unwrap()), Matrix4::IDENTITY).unwrap();
    let slab = scene.insert(Shape::cuboid([-1.0, 0.0, -1.0], [1.0, 0.5, 1.0]), at(0.0, -1.0, -2.0)).unwrap();
    let foot = Carried::new(&scene, &[slab]).foot(Vec3::Y).unwrap();
    let mut drag = SurfaceDrag::new(&[slab], &camera(), pixel(400, 300), foot).unwrap().keeping_clear(&scene).unwrap();
    assert_near(drag.follow(&scene, &camera(), pixel(490, 260)).apply_to_point(foot), [1.5, -1.0, -3.0], 1e-9);
    // With the pointer on the wall, it hangs in front of it.
    assert_near(drag.follow(&scene, &camera(), pixel(450, 150)).apply_to_point(foot), [1.0, 1.0, -3.0], 1e-9);

    // Tilted, it stands on the wall, and is pushed up out of the floor.
    let mut drag = drag.with_up(Vec3::Y).unwrap();
    let motion = drag.follow(&scene, &camera(), pixel(450, 240));
    assert_near(motion.apply_to_point(foot), [1.0, 0.0, -4.0], 1e-9);
    assert_near(motion.apply_to_point(foot + Vec3::Y), [1.0, 0.0, -3.0], 1e-9);
}

#[test]
fn it_stops_in_a_corner_and_against_a_slanted_or_round_wall() {
    let yard = Yard::new([east_wall(), Shape::cuboid([-9.0, 0.0, 3.0], [9.0, 3.0, 4.0])]);
    assert_near(yard.foot(&mut yard.drag(), 1.9, 2.8), [1.5, 0.0, 2.5], 1e-9);

    // The crate's corner meets x + z = 4 when its foot has x + z = 3.
    let yard = Yard::new([Shape::triangle([[22.0, -1.0, -18.0], [-18.0, -1.0, 22.0], [2.0, 9.0, 2.0]])]);
    assert_near(yard.foot(&mut yard.drag(), 2.8, 1.0), [2.4, 0.0, 0.6], 1e-9);

    let yard = Yard::new([Shape::sphere([4.0, 0.5, 0.0], 1.0)]);
    assert_near(yard.foot(&mut yard.drag(), 2.9, 0.0), [2.5, 0.0, 0.0], 1e-4);
}

#[test]
fn it_comes_past_an_obstacle_even_where_it_does_not_fit_under_the_pointer() {
    let yard = Yard::new([east_wall(), Shape::cuboid([6.0, 0.0, -9.0], [7.0, 9.0, 9.0])]);
    for (x, expected) in [(4.0, 4.0), (5.9, 5.5), (2.5, 2.7), (7.1, 7.5)] {
        let mut drag = yard.drag();
        assert_near(yard.foot(&mut drag, 1.9, 0.0), [1.5, 0.0, 0.0], 1e-9);
        assert_near(yard.foot(&mut drag, x, 1.0), [expected, 0.0, 1.0], 1e-9);
    }
}

#[test]
fn it_stays_out_of_a_gap_that_is_too_narrow_and_goes_into_one_that_just_fits() {
    for (width, x) in [(1.0, 2.7), (0.8, 1.5)] {
        let tall = |from: f64, to: f64| Shape::cuboid([from, 0.0, -9.0], [to, 19.0, 9.0]);
        let yard = Yard::new([tall(2.0, 2.2), tall(2.2 + width, 9.0)]);
        assert_near(yard.foot(&mut yard.drag(), 2.6, 0.0), [x, 0.0, 0.0], 1e-9);
    }
}

#[test]
fn on_a_slope_it_rests_on_an_edge() {
    // The slope is y = (x - 2) / 2, and its normal is (-1, 2, 0) / √5. The crate's edge is 0.5 / √5 deep in it.
    let yard = Yard::new([Shape::Plane(Plane::new([2.0, 0.0, 0.0], [-1.0, 2.0, 0.0]).unwrap())]);
    let mut drag = yard.drag();
    for (x, z) in [(6.0, 0.0), (9.0, 3.0), (4.0, -1.0)] {
        assert_near(yard.foot(&mut drag, x, z), [x - 0.1, (x - 2.0) / 2.0 + 0.2, z], 1e-9);
    }
}

#[test]
fn a_crate_that_starts_in_a_wall_is_freed_and_one_that_fits_nowhere_still_moves() {
    let yard = Yard::new([Shape::cuboid([0.3, 0.0, -9.0], [5.0, 9.0, 9.0])]);
    assert_near(yard.foot(&mut yard.drag(), 0.1, 1.0), [-0.2, 0.0, 1.0], 1e-9);

    let yard =
        Yard::new([Object::new(Shape::Plane(Plane::new(Vec3::Y * 0.8, -Vec3::Y).unwrap())).with_sides(Sides::Front)]);
    assert_near(yard.foot(&mut yard.drag(), 3.0, 1.0), [3.0, 0.0, 1.0], 1e-9);
}

#[test]
fn a_wall_comes_before_the_steps() {
    let yard = Yard::new([east_wall()]);
    let mut drag = yard.drag().with_steps(Steps::NONE.with_distance(0.9));
    assert_near(yard.foot(&mut drag, 1.9, 2.6), [1.5, 0.0, 2.7], 1e-9);
}

#[test]
fn only_drawn_surfaces_that_the_query_admits_are_in_the_way() {
    let wall = Object::new(east_wall());
    let yard = Yard::new([
        wall.clone().on_top(),
        wall.clone().with_presence(Presence::PickOnly),
        wall.clone().with_presence(Presence::Hidden),
        Object::new(Lines::strip([[2.0, 0.5, -9.0], [2.0, 0.5, 9.0]], raypick::Indices::None).unwrap()),
        wall.with_layers(2),
    ]);
    let over = ray([1.9, 20.0, 0.0], -Vec3::Y);
    let found = [1, 3].map(|layers| {
        let options = Options::new().with_layers(layers).with_range(10.0..=30.0);
        yard.drag().follow(yard.scene.query(options), &camera(), over).translation().x
    });
    assert_close(found[0], 1.9, 1e-9);
    assert_close(found[1], 1.5, 1e-9);
}

#[test]
fn the_box_is_turned_as_its_object_is() {
    let mut yard = Yard::new([east_wall()]);
    let turned = at(0.0, 0.5, 0.0) * Matrix4::from_rotation(Vec3::Y, Angle::degrees(45.0));
    yard.scene.set_transform(yard.the_crate, turned * Matrix4::from_scale([-1.0, 1.0, 1.0])).unwrap();
    assert_near(yard.foot(&mut yard.drag(), 1.9, 0.0), [2.0 - 0.5f64.sqrt(), 0.0, 0.0], 1e-9);
}

#[test]
fn what_has_no_box_is_refused_and_what_is_removed_is_not_moved() {
    let mut yard = Yard::new([east_wall()]);
    let endless = yard.scene.insert(Shape::Plane(Plane::new(Vec3::ZERO, Vec3::Y).unwrap()), Matrix4::IDENTITY).unwrap();
    let carried = Carried::new(&yard.scene, &[endless, yard.the_crate]);
    assert!(
        carried.foot(Vec3::Y).unwrap_err().to_string().starts_with("the carried objects are endless or have no size")
    );
    yard.scene.remove(yard.the_crate);
    assert!(yard.loose_drag().keeping_clear(&yard.scene).is_err());
    assert_eq!(carried.moved_by(Motion::moving(Vec3::X), &yard.scene), [(endless, at(1.0, 0.0, 0.0))]);
}

#[test]
fn among_random_pillars_it_never_sinks_in_and_is_under_the_pointer_wherever_it_fits() {
    let (mut held_off, mut free) = (0, 0);
    for seed in 0..20 {
        let random = &mut Rng::with_seed(seed);
        let pillars: Vec<[Vec3; 2]> = (0..14)
            .map(|_| (random_point(random, 6.0), random_point(random, 1.0).abs()))
            .map(|(at, half)| {
                [Vec3::new(at.x - half.x, 0.0, at.z - half.z), Vec3::new(at.x + half.x, 4.0 * half.y, at.z + half.z)]
            })
            .collect();
        // How far a crate with this foot is inside a pillar, on the axis where that is least.
        let depth = |foot: Vec3, [min, max]: [Vec3; 2]| {
            let (low, high) = (foot - Vec3::new(0.5, 0.0, 0.5), foot + Vec3::new(0.5, 1.0, 0.5));
            -(low - max).max(min - high).max_element()
        };
        let deepest = |foot| pillars.iter().map(|&pillar| depth(foot, pillar)).fold(-foot.y, f64::max);
        if deepest(Vec3::ZERO) > 0.0 {
            continue;
        }
        let yard = Yard::new(pillars.iter().map(|&[min, max]| Shape::cuboid(min, max)));
        let (mut drag, mut pointer) = (yard.drag(), Vec3::ZERO);
        for _ in 0..150 {
            pointer = (pointer + random_point(random, 1.0)).map(|at| at.clamp(-6.0, 6.0));
            let (foot, wanted) = (yard.foot(&mut drag, pointer.x, pointer.z), drag.resting_on().unwrap().point);
            assert!(deepest(foot) <= 1e-3, "seed {seed}: {foot} is {} deep", deepest(foot));
            if deepest(wanted) <= 1e-12 {
                assert_near(foot, wanted, 1e-9);
                free += 1;
            } else {
                assert!(foot.distance(wanted) < 2.0, "seed {seed}: {foot} is trapped, with the pointer at {wanted}");
                held_off += 1;
            }
        }
    }
    assert!(held_off > 300 && free > 300, "{held_off} {free}");
}

#[test]
fn over_hills_it_keeps_above_the_ground_and_near_the_pointer() {
    // A grid of 81 by 81 vertices, a quarter apart, with slopes of up to 0.6 along each axis.
    let vertex = |index: u32| {
        let [x, z] = [index % 81, index / 81].map(|count| f64::from(count) / 4.0 - 10.0);
        Vec3::new(x, 0.6 * libm::sin(x) * libm::sin(z), z)
    };
    let vertices: Vec<_> = (0..81 * 81).map(vertex).collect();
    let cells = (0..80 * 81u32).filter(|index| index % 81 < 80);
    let indices: Vec<_> = cells.flat_map(|at| [at, at + 81, at + 1, at + 1, at + 81, at + 82]).collect();
    let mesh = Mesh::new(vertices.iter().map(|at| at.to_array()).collect::<Vec<_>>(), indices).unwrap();
    let field = Heightfield::new([81; 2], vertices.iter().map(|at| at.y as f32).collect::<Vec<_>>()).unwrap();
    let grounds = [
        (Object::new(mesh), Matrix4::IDENTITY),
        (field.with_spacing([0.25; 2]).unwrap().into(), at(-10.0, 0.0, -10.0)),
    ];

    let (random, hand) = (&mut Rng::with_seed(3), Vec3::new(0.0, 9.0, 9.0));
    for ((ground, place), tilts) in grounds.iter().flat_map(|ground| [(ground, false), (ground, true)]) {
        let mut scene = Scene::new();
        scene.insert(ground.clone(), place).unwrap();
        let the_crate = scene.insert(cube(1.0), at(0.0, 0.5, 0.0)).unwrap();
        let drag = SurfaceDrag::new(&[the_crate], &camera(), ray(hand, -hand), Vec3::ZERO).unwrap();
        let mut drag = if tilts { drag.with_up(Vec3::Y).unwrap() } else { drag }.keeping_clear(&scene).unwrap();
        for _ in 0..100 {
            let motion = drag.follow(&scene, &camera(), ray(hand, Vec3 { y: 0.0, ..random_point(random, 7.0) } - hand));
            let box_from_world = motion.apply(at(0.0, 0.5, 0.0)).inverse().unwrap();
            let depth = |&at| 0.5 - box_from_world.transform_point::<f64>(at).abs().max_element();
            let (deepest, wanted) = (vertices.iter().map(depth).fold(0.0, f64::max), drag.resting_on().unwrap().point);
            assert!(deepest <= 1e-3, "{deepest} deep at {wanted}: {motion:?}");
            // Lifting it by half its side times the two slopes would be enough.
            assert!(motion.apply_to_point(Vec3::ZERO).distance(wanted) <= 0.6);
        }
    }
}

#[test]
fn in_a_sharp_valley_it_stays_above_the_ground() {
    // The valley runs along x = 3, with sides at 45°.
    let ground = Heightfield::new([7, 5], [0.0, 0.0, 1.0, 0.0, 1.0, 1.0, 1.0].repeat(5)).unwrap();
    let top =
        Camera::look_at(Vec3::Y * 50.0, Vec3::ZERO, -Vec3::Z, Lens::orthographic(60), Viewport::new(600, 600)).unwrap();
    let over = |x| top.project([x, 0.0, 2.0]).unwrap().pixel();
    for steps in [Steps::NONE, Steps::NONE.with_distance(0.5)] {
        let mut scene = scene_of([ground.clone()]);
        let the_crate = scene.insert(cube(1.0), at(0.5, 0.5, 2.0)).unwrap();
        let drag = SurfaceDrag::new(&[the_crate], &top, over(0.5), [0.5, 0.0, 2.0]).unwrap().with_steps(steps);
        let motion = drag.keeping_clear(&scene).unwrap().follow(&scene, &top, over(3.0));
        let foot = motion.apply_to_point([0.5, 0.0, 2.0]);
        assert!(foot.distance(Vec3::new(3.0, 0.5, 2.0)) < 1e-2, "{foot}");
    }
}
