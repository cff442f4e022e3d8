//! A posed rig is selected and snapped to as a plain mesh is whose vertices were skinned beforehand, by the book.

use fastrand::Rng;
use raypick::{Camera, Coverage, Depth, Geometry, Lens, Matrix4, Mesh, Object, Pixel, Plane, Scene, Sides, SnapKind};
use raypick::{Snapping, Vec3, Viewport};

use super::brute_force::{Area, SIZE};
use super::parts;
use crate::character::{Character, slight_move};
use crate::support::{lens, manual_scene, random_point, random_transform};

/// One character in one pose.
struct Case {
    /// With the rig scanned, with its clusters, and with a tree for the pose.
    posed: [Scene; 3],
    plain: Scene,
    camera: Camera,
}

impl Case {
    fn random(random: &mut Rng) -> Self {
        let character = Character::random(random, 8);
        // Far from the origin, the posed vertices are measured from a point of their own.
        let place = random_point(random, 1.0) * random.choice([0.0, 1e6]).unwrap();
        let pose = character.random_pose(random);
        // A vanished joint piles vertices up, and their order is then a matter of rounding.
        let joints = pose.joints().map(|joint| match joint.transform_vector(Vec3::X) {
            Vec3::ZERO => slight_move(random),
            _ => joint,
        });
        let moved = raypick::Pose::new(joints.map(|joint| Matrix4::from_translation(place) * joint));
        let pose = moved.unwrap().with_morph_weights(pose.morph_weights()).unwrap();

        let [scanned, clustered, baked] = [(); 3].map(|()| character.rig().posed(pose.clone()).unwrap());
        clustered.rig().prepare();
        baked.prepare();
        let plain = Mesh::new(character.skin(&pose), character.indices.clone()).unwrap();

        let world_from_local = random_transform(random, 0.3);
        let middle = world_from_local.transform_vector(place);
        let sides = random.choice([Sides::Both, Sides::Front, Sides::Back]).unwrap();
        let section =
            random.bool().then(|| Plane::new(middle + random_point(random, 0.3), random_point(random, 1.0)).unwrap());
        let scene = |geometry: Geometry| {
            let mut scene = manual_scene(Object::new(geometry).with_sides(sides), world_from_local);
            scene.set_sections(section);
            scene
        };
        let eye = middle + random_point(random, 1.0).normalized().unwrap() * 2.2;
        let lens = if random.bool() { lens() } else { Lens::orthographic(3.0) };
        Self {
            posed: [scanned, clustered, baked].map(|posed| scene(posed.into())),
            plain: scene(plain.into()),
            camera: Camera::look_at(eye, middle, Vec3::Y, lens, Viewport::new(SIZE[0], SIZE[1])).unwrap(),
        }
    }
}

#[test]
fn selections_match_those_of_the_skinned_mesh() {
    let mut compared = 0;
    for seed in 0..40 {
        let random = &mut Rng::with_seed(seed);
        let Case { posed, plain, camera } = Case::random(random);
        let (_, region) = Area::random(random, &camera);
        for depth in [Depth::Visible, Depth::Through] {
            for coverage in [Coverage::Touching, Coverage::Contained] {
                let region = region.clone().with_depth(depth).with_coverage(coverage);
                let select = |scene: &Scene| {
                    let (triangles, vertices) =
                        (scene.select_primitives(&camera, &region), scene.select_vertices(&camera, &region));
                    (scene.select(&camera, &region), parts(triangles), parts(vertices))
                };
                let expected = select(&plain);
                for (route, scene) in posed.iter().enumerate() {
                    assert_eq!(select(scene), expected, "seed {seed}, route {route}, {depth:?}, {coverage:?}");
                }
                compared += expected.1.len() + expected.2.len();
            }
        }
    }
    assert!(compared > 2000, "{compared}");
}

#[test]
fn snaps_match_those_of_the_skinned_mesh() {
    let kinds = SnapKind::ALL.into_iter().filter(|&kind| Snapping::new().takes(kind));
    let mut compared = [0; SnapKind::ALL.len()];
    for seed in 0..40 {
        let random = &mut Rng::with_seed(seed);
        let Case { posed, plain, camera } = Case::random(random);
        for kind in kinds.clone().cycle().take(24) {
            let pointer = Pixel::Physical(SIZE.map(|size| (0.25 + 0.5 * random.f64()) * f64::from(size)));
            let snap = |scene: &Scene| scene.snap(&camera, pointer, Snapping::new().with_kinds(&[kind]).with_radius(4));
            let (found, expected) = (posed.each_ref().map(snap), snap(&plain));
            assert_eq!(found, [found[0]; 3], "seed {seed}, {pointer:?}");
            assert_eq!(found[0].is_some(), expected.is_some(), "seed {seed}, {kind}, {pointer:?}");
            if let Some((found, expected)) = found[0].zip(expected) {
                // Where an edge comes out of hiding is found to 1/256 of a pixel, which is 1/16 of a unit or so.
                let tolerance = if kind == SnapKind::Edge { 2e-3 } else { 1e-4 };
                assert!(found.point.distance(expected.point) < tolerance, "seed {seed}: {found:?}, {expected:?}");
                compared[kind as usize] += 1;
            }
        }
    }
    assert!(kinds.clone().all(|kind| compared[kind as usize] > 50), "{compared:?}");
}
